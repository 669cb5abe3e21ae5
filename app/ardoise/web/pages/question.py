"""One question: the boxes to fill, then the marks and the solution."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.errors import ConflictError
from ardoise.services.library import lessons
from ardoise.services.questions import exercises, quizzes
from ardoise.services.studying import next_up
from ardoise.web.context import database, learner, now, rng
from ardoise.web.pages import chosen_selection, form_action, form_id, selection_query

blueprint = Blueprint("question", __name__, url_prefix="/questions/<int:question_id>")


@blueprint.get("")
def show(question_id: int) -> ResponseReturnValue:
    page = exercises.show(database(), learner(), question_id, now())
    quiz_id, card_id = page.question.quiz_id, page.question.card_id
    quiz = quizzes.outline(database(), learner(), quiz_id, now()) if quiz_id else None
    if quiz and quiz.feedback_at_end and not quiz.resume_at:
        return redirect(url_for("quiz.show", quiz_id=quiz_id))
    return render_template(
        "exam.html" if quiz and quiz.feedback_at_end else "question.html",
        page=page,
        question=page.question,
        quiz=quiz,
        progress=next_up.progress(database(), learner(), chosen_selection(), now()) if card_id else None,
        lesson=lessons.for_card(database(), learner(), card_id) if card_id else None,
    )


@blueprint.post("/answer")
def answer(question_id: int) -> ResponseReturnValue:
    exercises.answer(database(), learner(), question_id, _answers(), form_action())
    return _back(question_id, "feedback")


@blueprint.post("/draft")
def draft(question_id: int) -> ResponseReturnValue:
    """Saves, then goes to another question of the quiz or to handing it in."""
    _save_draft(question_id)
    if "question_id" in request.form:
        return _back(form_id("question_id"))
    return redirect(url_for("quiz.before_hand_in", quiz_id=form_id("quiz_id")), 303)


@blueprint.post("/hint")
def hint(question_id: int) -> ResponseReturnValue:
    _save_draft(question_id)
    exercises.take_hint(database(), learner(), question_id, form_id("number"), now())
    return _back(question_id, "last-hint")


@blueprint.post("/solution")
def solution(question_id: int) -> ResponseReturnValue:
    _save_draft(question_id)
    exercises.show_solution(database(), learner(), question_id, form_action())
    return _back(question_id, "feedback")


@blueprint.post("/easy")
def easy(question_id: int) -> ResponseReturnValue:
    exercises.raise_to_easy(database(), learner(), question_id, now())
    return _back(question_id, "feedback")


@blueprint.post("/again")
def again(question_id: int) -> ResponseReturnValue:
    return _back(exercises.practise_again(database(), learner(), question_id, now(), rng()))


@blueprint.errorhandler(ConflictError)
def _show_as_it_stands(_error: ConflictError) -> ResponseReturnValue:
    """Another tab or the deadline finished the question first: its result says more than an error would."""
    return _back((request.view_args or {})["question_id"], "feedback")


def _save_draft(question_id: int) -> None:
    """Only a browser without scripts sends the boxes here."""
    if answers := _answers():
        exercises.save_draft(database(), learner(), question_id, answers, now())


def _answers() -> dict[str, str | list[str]]:
    return {
        name.removeprefix("part-"): cells if len(cells) > 1 else cells[0]
        for name, cells in request.form.lists()
        if name.startswith("part-")
    }


def _back(question_id: int, anchor: str | None = None) -> ResponseReturnValue:
    return redirect(url_for(".show", question_id=question_id, _anchor=anchor, **selection_query()), 303)
