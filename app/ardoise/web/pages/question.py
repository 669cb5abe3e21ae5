"""One question: the boxes to fill, then the marks and the solution.

The review shows an exercise's statement from the device. Its requests get only the panel beside that.
"""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.errors import ConflictError, RefusalError
from ardoise.services.library import exercise_resolver
from ardoise.services.questions import exercises, new_questions, quizzes, results
from ardoise.services.questions.drafts import Box
from ardoise.services.questions.exercises import Panel
from ardoise.services.teaching import attempts
from ardoise.web.arrival import arrived_at
from ardoise.web.context import database, learner, now, rng, wants_panel
from ardoise.web.pages import form_action, form_id, see_other, selection_query
from ardoise_engine.answers.specification import Typed
from ardoise_messages import Message

blueprint = Blueprint("question", __name__, url_prefix="/questions/<int:question_id>")


@blueprint.get("")
def show(question_id: int) -> ResponseReturnValue:
    if wants_panel():
        return _to_question(question_id)
    # The timer counts from the request's arrival, so a slow reply does not set it back.
    asked_at = arrived_at()
    page = exercises.show(database(), learner(), question_id, asked_at)
    question = page.panel.question
    quiz_id, card_id = question.quiz_id, question.card_id
    if (
        page.is_unopened
        and card_id
        and not new_questions.open_as_drawn(database(), learner(), card_id, question_id, asked_at)
    ):
        current = new_questions.question_for_card(database(), learner(), card_id, asked_at, rng())
        if isinstance(current, Message):
            raise RefusalError(current)
        if current.id != question_id:
            return _to_question(current.id)
    if quiz_id:
        attempts.start_timer(database(), learner(), quiz_id, now())
    quiz = quizzes.outline(database(), learner(), quiz_id, asked_at) if quiz_id else None
    if quiz and quiz.kind is quizzes.Kind.PLACEMENT and quiz.resume_at:
        return redirect(url_for("placement.test", quiz_id=quiz_id))
    if quiz and quiz.feedback_at_end:
        if not quiz.resume_at:
            return redirect(url_for("quiz.show", quiz_id=quiz_id))
        questions = [item.view for item in quiz.items]
        return render_template(
            "exam_paper.html", quiz=quiz, questions=questions, shown_id=question_id, asked_at=asked_at
        )
    is_timed = question.is_spoken or (quiz is not None and quiz.kind is quizzes.Kind.INTERVIEW)
    clock = exercises.start_clock(database(), learner(), question_id, asked_at) if is_timed else None
    if question.is_spoken:
        passages = results.lessons_for(database(), learner(), [question] if question.missed_links else [])
        return render_template(
            "spoken.html", page=page, question=question, quiz=quiz, clock=clock, passages=passages
        )
    is_marked_homework = quiz is not None and quiz.homework is not None and question.standing.is_closed
    return render_template(
        "question.html",
        **_panel_values(page.panel, page.quiz_id),
        can_repeat=not is_marked_homework or bool(results.repeatable(database(), learner(), [question])),
        asked_at=asked_at,
        page=page,
        quiz=quiz,
        clock=clock,
        lesson=page.lesson,
    )


@blueprint.post("/answer")
def answer(question_id: int) -> ResponseReturnValue:
    action = replace(form_action(), now=arrived_at())
    sent = exercises.submit(database(), learner(), question_id, form_answers(), action)
    if wants_panel():
        return _only(sent.panel(learner().language, action.request_id))
    if sent.is_spoken and sent.row.quiz_id:  # The learner has just read the links, so the round goes on.
        return see_other("quiz.show", quiz_id=sent.row.quiz_id)
    return _to_question(question_id, "feedback")


@blueprint.post("/reveal")
def reveal(question_id: int) -> ResponseReturnValue:
    exercises.reveal(database(), learner(), question_id, arrived_at())
    return _to_question(question_id)


@blueprint.post("/draft")
def draft(question_id: int) -> ResponseReturnValue:
    """Save the draft, then go to another question of the quiz or to the hand-in page."""
    _save_draft(question_id)
    if "question_id" in request.form:
        return _to_question(form_id("question_id"))
    return see_other("quiz.before_hand_in", quiz_id=form_id("quiz_id"))


@blueprint.post("/hint")
def hint(question_id: int) -> ResponseReturnValue:
    _save_draft(question_id)
    exercises.take_hint(database(), learner(), question_id, form_id("number"), now())
    return _to_question(question_id, "last-hint")


@blueprint.post("/solution")
def solution(question_id: int) -> ResponseReturnValue:
    _save_draft(question_id)
    exercises.show_solution(database(), learner(), question_id, form_action())
    return _to_question(question_id, "feedback")


@blueprint.post("/easy")
def easy(question_id: int) -> ResponseReturnValue:
    exercises.raise_to_easy(database(), learner(), question_id, now())
    return _to_question(question_id, "feedback")


@blueprint.post("/again")
def again(question_id: int) -> ResponseReturnValue:
    return _to_question(new_questions.practise_again(database(), learner(), question_id, now(), rng()))


@blueprint.errorhandler(ConflictError)
def _show_result(_error: ConflictError) -> ResponseReturnValue:
    """Show the result, not an error, when another tab or the deadline closed the question first."""
    return _to_question((request.view_args or {})["question_id"], "feedback")


def form_answers() -> dict[str, Typed]:
    return {name: cells if len(cells) > 1 else cells[0] for name, cells in _cells().items()}


def _save_draft(question_id: int) -> None:
    """Save the boxes of the form. Only a browser without scripts sends them here.

    An empty box is dated from when the page was rendered, so it cannot erase what another tab saved since.
    """
    if not (by_part := _cells()):
        return
    arrival = arrived_at()
    drawn_at = request.form.get("asked_at", arrival, type=_parse_time)
    boxes = [
        Box(part, cell, text, arrival if text else drawn_at)
        for part, cells in by_part.items()
        for cell, text in enumerate(cells)
    ]
    exercises.save_boxes(database(), learner(), question_id, boxes, arrival)


def _cells() -> dict[str, list[str]]:
    """The texts of each part. Its check boxes count as one text, such as "0,2"."""
    found = {}
    for field, texts in request.form.lists():
        kind, _, part = field.partition("-")
        if kind == "part" and part:
            found[part] = texts
        elif kind == "ticks":
            found[part] = [",".join(filter(None, texts))]
    return found


def _parse_time(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def _to_question(question_id: int, anchor: str | None = None) -> ResponseReturnValue:
    if wants_panel():
        return _only(exercises.panel(database(), learner(), question_id))
    return see_other(".show", question_id=question_id, _anchor=anchor, **selection_query())


def _only(panel: Panel) -> str:
    if panel.question.quiz_id is not None:
        raise RefusalError("A question of a quiz is shown only on its own page.")
    return render_template("question_panel.html", **_panel_values(panel), can_repeat=True, asked_at=now())


def _panel_values(panel: Panel, quiz_id: int | None = None) -> dict[str, Any]:
    question = panel.question
    may_edit = question.card_id and question.standing.is_closed
    return vars(panel) | {
        "note_id": exercise_resolver.note_to_edit(database(), learner(), question.family)
        if may_edit
        else None,
        "onward": url_for("quiz.show", quiz_id=quiz_id)
        if quiz_id
        else url_for("review.show", **selection_query()),
    }
