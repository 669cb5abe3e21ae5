"""Setting up a quiz, handing it in, its results, and the history."""

from contextlib import suppress

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.errors import StorageError
from ardoise.services.questions import (
    hand_in,
    interview,
    quiz_plan,
    quiz_topics,
    quizzes,
    results,
    weak_points,
)
from ardoise.services.teaching import release
from ardoise.web.arrival import arrived_at
from ardoise.web.context import config, database, learner, now, rng
from ardoise.web.pages import (
    chosen_scope,
    form_id,
    form_request_id,
    form_whole_number,
    query_number,
    see_other,
)

blueprint = Blueprint("quiz", __name__, url_prefix="/quiz")

_RECENT_QUIZZES = 5
_PAGE_SIZE = 50


@blueprint.before_app_request
def _end_overdue() -> None:
    """Before any request, hand in the learner's quizzes whose time ran out, so the schedule is up to date.

    Homework that they may now see marked is released too.
    A question's own routes are left out: they go by the request's arrival, which may have been in time.
    """
    if "learner" in g and request.blueprint not in ("question", "api_questions"):
        with suppress(StorageError):  # A full disk must not stop the pages that only read.
            hand_in.end_overdue(database(), learner(), now())
            if config().has_accounts:
                release.release_due(database(), learner(), now())


@blueprint.get("")
def set_up() -> ResponseReturnValue:
    return render_template(
        "quiz_set_up.html",
        history=results.history(database(), learner(), now(), _RECENT_QUIZZES),
        topics=quiz_topics.offered(database(), learner(), now()),
        weak=list(weak_points.weakest(database(), learner(), now()).values()),
        switched_off=quiz_plan.switched_off(database(), learner(), None, now()),
        offers_goal=quiz_plan.goal_narrows(database(), learner(), now()),
        round_topics=interview.topics(database(), learner(), now()),
        round_length=interview.USUAL_LENGTH,
        most_questions=quiz_plan.MAX_LENGTH,
    )


@blueprint.post("")
def start() -> ResponseReturnValue:
    if request.form["kind"] not in quizzes.KINDS_TO_SET_UP:
        abort(400)
    options = quizzes.QuizOptions(
        kind=quizzes.Kind(request.form["kind"]),
        scope=chosen_scope(),
        length=form_whole_number("length") or 0,
        feedback_at_end=request.form.get("feedback") == "end",
        minutes_each=form_id("minutes_each"),
    )
    if options.kind is quizzes.Kind.INTERVIEW:
        # A round has its own list of topics, and its own timers.
        deck = request.form.get("round_topic", options.scope.deck)
        options = quizzes.QuizOptions(options.kind, quiz_plan.Scope(deck), options.length)
    return _to_quiz(quizzes.start(database(), learner(), options, form_request_id(), now(), rng()))


@blueprint.get("/history")
def history() -> ResponseReturnValue:
    offset = query_number("offset", 0)
    found = results.history(database(), learner(), now(), _PAGE_SIZE, offset)
    older = offset + _PAGE_SIZE if offset + _PAGE_SIZE < found.total else None
    return render_template("quiz_history.html", history=found, older=older)


@blueprint.get("/<int:quiz_id>")
def show(quiz_id: int) -> ResponseReturnValue:
    quiz = results.show(database(), learner(), quiz_id, now())
    if not quiz.has_ended:
        if item := quizzes.outline(database(), learner(), quiz_id, now()).resume_at:
            return redirect(url_for("question.show", question_id=item.question_id))
        return _to_quiz(quiz_id)  # It ended between the two reads.
    if quiz.homework and quiz.homework.marks_at:
        return render_template("homework_handed_in.html", quiz=quiz)
    missed = [question for question in quiz.questions if question.missed_links]
    passages = results.lessons_for(database(), learner(), missed)
    repeatable = results.repeatable(database(), learner(), quiz.questions) if quiz.homework else None
    return render_template("quiz_results.html", quiz=quiz, passages=passages, repeatable=repeatable)


@blueprint.get("/<int:quiz_id>/hand-in")
def before_hand_in(quiz_id: int) -> ResponseReturnValue:
    quiz = quizzes.outline(database(), learner(), quiz_id, arrived_at())
    return render_template("quiz_hand_in.html", quiz=quiz) if quiz.resume_at else _to_quiz(quiz_id)


@blueprint.post("/<int:quiz_id>/hand-in")
def finish(quiz_id: int) -> ResponseReturnValue:
    hand_in.hand_in(database(), learner(), quiz_id, now())
    return _to_quiz(quiz_id)


@blueprint.post("/<int:quiz_id>/redo")
def redo(quiz_id: int) -> ResponseReturnValue:
    return _to_quiz(quizzes.redo_misses(database(), learner(), quiz_id, form_request_id(), now(), rng()))


def _to_quiz(quiz_id: int) -> ResponseReturnValue:
    return see_other(".show", quiz_id=quiz_id)
