"""A card of the course, to read outside any review."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ardoise.services import browse
from ardoise.web.context import database, learner
from ardoise.web.pages import query_number

blueprint = Blueprint("course", __name__, url_prefix="/course")


@blueprint.get("/cards/<note_id>")
def card(note_id: str) -> ResponseReturnValue:
    return render_template(
        "course_card.html",
        note=browse.course_note(database(), learner(), note_id),
        question_id=query_number("from_question", 0),
        quiz_id=query_number("from_quiz", 0),
    )
