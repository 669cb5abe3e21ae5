"""Setting an assignment, and its page for the teachers of its class."""

from dataclasses import replace
from datetime import timedelta

from flask import Blueprint, g, render_template, request
from flask.typing import ResponseReturnValue

from ardoise.errors import RefusalError
from ardoise.services.core import decks
from ardoise.services.library import item_copies
from ardoise.services.questions import quiz_topics, quizzes
from ardoise.services.teaching import (
    assignment_changes,
    assignment_view,
    assignments,
    classes,
    deletion,
    extra_time,
    items,
)
from ardoise.services.teaching.assignments import Summary, Terms
from ardoise.web import context, identity, local_times
from ardoise.web.context import database, learner, now, rng
from ardoise.web.error_pages import shows_refusal_on
from ardoise.web.pages import chosen_scope, form_id, form_request_id, form_whole_number, homework, see_other

blueprint = Blueprint("assignment", __name__)
blueprint.before_request(identity.require_accounts)
blueprint.add_app_template_filter(local_times.as_typed, "as_typed_time")

# These change no note, and are on the path of every answer.
_ANSWERING = {"review", "question", "api_study", "api_day", "api_actions", "api_questions"}
_LIMITS = {
    "questions": items.MAX_LENGTH,
    "attempts": assignments.MAX_ATTEMPTS,
    "minutes": quizzes.MAX_MINUTES,
    "title": assignments.MAX_TITLE_LENGTH,
}
_USUAL_DAYS = 7


@blueprint.before_app_request
def _freeze_due() -> None:
    """Before a request that may change a note, freeze the assignments that have opened."""
    may_write = "learner" in g and request.method not in ("GET", "HEAD")
    if may_write and context.config().has_accounts and request.blueprint not in _ANSWERING:
        item_copies.freeze_due(database(), now())


@blueprint.app_template_global()
def assignments_of(class_id: int) -> list[Summary]:
    return assignments.listing(database(), learner(), class_id, now())


@blueprint.get("/classes/<int:class_id>/assignments/new")
def new(class_id: int) -> str:
    group = classes.taught(database(), learner(), class_id)
    in_a_week = now().astimezone(learner().policy.zone) + timedelta(_USUAL_DAYS)
    return render_template(
        "assignment_new.html",
        group=group,
        topics=_topics(),
        terms=Terms(title="", closes_at=in_a_week.replace(hour=23, minute=59)),
        most=_LIMITS,
    )


@blueprint.post("/classes/<int:class_id>/assignments/new")
@shows_refusal_on(new, "class_id")
def create(class_id: int) -> ResponseReturnValue:
    classes.taught(database(), learner(), class_id)
    scope, length = chosen_scope(), form_whole_number("length") or 0
    options = assignments.Options(
        **vars(_typed_terms()), length=length, deck=scope.deck, keys=tuple(scope.families)
    )
    made = assignments.create(database(), learner(), class_id, options, form_request_id(), now(), rng())
    is_short = assignments.show(database(), learner(), made, now()).length < length
    return see_other(".show", assignment_id=made, short="" if is_short else None)


@blueprint.get("/assignments/<int:assignment_id>")
def show(assignment_id: int) -> ResponseReturnValue:
    if assignment_view.is_teacher(database(), learner(), assignment_id):
        return _page(assignment_id)
    return homework.page(assignment_id)


def _page(assignment_id: int) -> str:
    view = assignment_view.show(database(), learner(), assignment_id, now())
    topics = [] if view.summary.started else _topics()
    return render_template("assignment.html", view=view, topics=topics, most=_LIMITS)


@blueprint.post("/assignments/<int:assignment_id>/terms")
@shows_refusal_on(_page, "assignment_id")
def change(assignment_id: int) -> ResponseReturnValue:
    shown = assignment_view.summary(database(), learner(), assignment_id, now())
    terms = _typed_terms(shown)
    if "feedback" not in request.form:  # The page disables these boxes once a student has started.
        terms = replace(
            terms, opens_at=shown.opens_at, minutes=shown.minutes, feedback_at_end=shown.feedback_at_end
        )
    elif terms.opens_at is None:
        terms = replace(terms, opens_at=min(shown.opens_at, now()))
    assignment_changes.change(database(), learner(), assignment_id, terms, now(), request.form.get("seen"))
    return see_other(".show", assignment_id=assignment_id, saved="")


@blueprint.post("/assignments/<int:assignment_id>/items")
@shows_refusal_on(_page, "assignment_id")
def add_items(assignment_id: int) -> ResponseReturnValue:
    before = assignment_view.summary(database(), learner(), assignment_id, now()).length
    count = form_whole_number("length") or 0
    assignment_changes.add_items(
        database(), learner(), assignment_id, chosen_scope(), count, form_request_id(), now(), rng()
    )
    if 0 < assignments.show(database(), learner(), assignment_id, now()).length - before < count:
        return see_other(".show", assignment_id=assignment_id, short="")
    return see_other(".show", assignment_id=assignment_id, _anchor="questions")


@blueprint.post("/assignments/<int:assignment_id>/items/<int:item_id>/remove")
@shows_refusal_on(_page, "assignment_id")
def remove_item(assignment_id: int, item_id: int) -> ResponseReturnValue:
    assignment_changes.remove_item(database(), learner(), assignment_id, item_id, now())
    return see_other(".show", assignment_id=assignment_id, _anchor="questions")


@blueprint.post("/assignments/<int:assignment_id>/extra-time")
@shows_refusal_on(_page, "assignment_id")
def give_time(assignment_id: int) -> ResponseReturnValue:
    assignment_view.summary(database(), learner(), assignment_id, now())
    closes_at = local_times.from_form("extra_closes_at", is_end=True)
    extra = extra_time.Extra(form_whole_number("extra_minutes") or 0, closes_at)
    extra_time.give(database(), learner(), assignment_id, form_id("student"), extra, now())
    return see_other(".show", assignment_id=assignment_id, _anchor="extra-time")


@blueprint.post("/assignments/<int:assignment_id>/extra-time/<int:user_id>/remove")
def take_time_back(assignment_id: int, user_id: int) -> ResponseReturnValue:
    extra_time.take_back(database(), learner(), assignment_id, user_id, now())
    return see_other(".show", assignment_id=assignment_id, _anchor="extra-time")


@blueprint.post("/assignments/<int:assignment_id>/delete")
def delete(assignment_id: int) -> ResponseReturnValue:
    class_id = deletion.delete_assignment(
        database(), learner(), assignment_id, now(), request.form.get("set_by")
    )
    return see_other("classes.show", class_id=class_id)


def _topics() -> list[quiz_topics.OfferedTopic]:
    """The course comes last, or its ninety entries would bury the bank that the teacher has just imported."""
    offered = quiz_topics.offered(database(), learner())
    return sorted(offered, key=lambda topic: decks.is_under(topic.path, decks.COURSE))


def _typed_terms(shown: Summary | None = None) -> Terms:
    closes_at = local_times.from_form("closes_at", shown.closes_at if shown else None, is_end=True)
    if closes_at is None:
        raise RefusalError("Choose when the assignment closes.")
    attempts = form_whole_number("attempts")
    return Terms(
        title=request.form["title"],
        opens_at=local_times.from_form("opens_at", shown.opens_at if shown else None),
        closes_at=closes_at,
        minutes=form_whole_number("minutes"),
        attempts=1 if attempts is None else attempts,
        feedback_at_end=request.form.get("feedback") == "end",
    )
