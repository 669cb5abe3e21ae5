"""Review and cram. A script drives the cards and the exercises."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.services.core import decks
from ardoise.services.progress import course_map, learnt, streak
from ardoise.services.studying import goals, last_action, next_cards, study, today
from ardoise.web.context import database, learner, now, rng
from ardoise.web.pages import chosen_selection, form_action, form_id, query_number, see_other, selection_query
from ardoise.web.undo_notice import undo_notice, undo_sentences
from ardoise_cards.scheduling.state import EventKind

blueprint = Blueprint("review", __name__, url_prefix="/review")
blueprint.add_app_template_filter(undo_notice)
blueprint.add_app_template_global(undo_sentences)


@blueprint.get("")
def show() -> ResponseReturnValue:
    decks.require(database(), learner(), chosen_selection().deck)
    _cram_since()  # The script reads the address by itself, but one that is wrong is refused here.
    return render_template("review.html", explain=not today.has_studied(database(), learner()))


@blueprint.get("/cram")
def cram() -> ResponseReturnValue:
    return redirect(
        url_for(".show", cram=next_cards.start_of_cram(database(), learner()), **selection_query())
    )


@blueprint.get("/done")
def done() -> ResponseReturnValue:
    selection, since = chosen_selection(), _cram_since()
    if since is not None:
        return render_template(
            "cram_done.html",
            cram=since,
            progress=next_cards.in_cram(database(), learner(), selection, since, now(), ahead=0).progress,
            last_action=last_action.find(database(), learner(), selection, now(), since),
        )
    goal = goals.current(database(), learner(), now())
    return render_template(
        "done.html",
        goal=goal,
        map=course_map.summary(database(), learner(), now()) if goal and goal.plan else None,
        learnt=learnt.today(database(), learner(), now()),
        streak=streak.current(database(), learner(), now()),
        summary=today.summary(database(), learner(), selection, now()),
        standing=next_cards.review_status(database(), learner(), selection, now()),
    )


@blueprint.post("/now")
def without_waiting() -> ResponseReturnValue:
    """The pages of earlier releases send no `in_review`, and get the question's own page."""
    question = next_cards.without_waiting(database(), learner(), chosen_selection(), now(), rng())
    if question is None:
        return _back_to_review()
    if "in_review" in request.form:
        return see_other(".show", card=question.card_id, **selection_query())
    return see_other("question.show", question_id=question.id, **selection_query())


@blueprint.post("/more")
def more() -> ResponseReturnValue:
    study.allow_more(database(), learner(), form_id("new"), form_id("reviews"), now())
    return _back_to_review()


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    study.undo(database(), learner(), form_action(), form_id("event_id"))
    return _back_to_review()


# The exercise pages of earlier releases post to the next three addresses.
@blueprint.post("/bury")
def bury() -> ResponseReturnValue:
    study.change(database(), learner(), [form_id("card_id")], EventKind.BURY, form_action())
    return _back_to_review()


@blueprint.post("/suspend")
def suspend() -> ResponseReturnValue:
    study.change(database(), learner(), [form_id("card_id")], EventKind.SUSPEND, form_action())
    return _back_to_review()


@blueprint.post("/known")
def known() -> ResponseReturnValue:
    study.change(database(), learner(), [form_id("card_id")], EventKind.KNOWN, form_action())
    return _back_to_review()


def _cram_since() -> int | None:
    return query_number("cram", 0) if "cram" in request.args else None


def _back_to_review() -> ResponseReturnValue:
    return see_other(".show", cram=_cram_since(), **selection_query())
