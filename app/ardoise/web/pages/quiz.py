"""Setting up a quiz, and its results."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.services import quizzes
from ardoise.web.context import database, learner, now, rng
from ardoise.web.pages import form_id, form_request_id

blueprint = Blueprint("quiz", __name__, url_prefix="/quiz")


@blueprint.get("")
def set_up() -> ResponseReturnValue:
    return render_template(
        "quiz_set_up.html",
        topics=quizzes.topics(database(), learner()),
        unfinished=quizzes.unfinished(database(), learner()),
    )


@blueprint.post("")
def start() -> ResponseReturnValue:
    length, deck = form_id("length"), request.form.get("deck")
    quiz_id = quizzes.start(database(), learner(), form_request_id(), length, now(), rng(), deck)
    return redirect(url_for(".show", quiz_id=quiz_id), 303)


@blueprint.get("/<int:quiz_id>")
def show(quiz_id: int) -> ResponseReturnValue:
    quiz = quizzes.show(database(), learner(), quiz_id)
    if quiz.current:
        return redirect(url_for("question.show", question_id=quiz.current.id))
    return render_template("quiz_results.html", quiz=quiz)


@blueprint.post("/<int:quiz_id>/redo")
def redo(quiz_id: int) -> ResponseReturnValue:
    new_id = quizzes.redo_misses(database(), learner(), quiz_id, form_request_id(), now(), rng())
    return redirect(url_for(".show", quiz_id=new_id), 303)
