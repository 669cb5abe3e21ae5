"""An exercise as a device keeps it, and the news of the mark that it gets after a time offline."""

from typing import Any

from flask import current_app

from ardoise.services.questions.exercises import MarkedAnswer
from ardoise.services.questions.in_advance import QuestionInAdvance
from ardoise.web.context import now
from ardoise.web.languages import translated
from ardoise_engine.standing import Standing
from ardoise_messages import Message

_TEMPLATES = {
    "front": "offline_exercise_front.html",
    "back": "offline_exercise_back.html",
    "panel": "question_panel.html",
}


def as_json(question: QuestionInAdvance) -> dict[str, Any]:
    """The HTML is for the review's scripts. Only `back` gives the answer away."""
    # The form may be shown more than once, so its script gives it a request id each time.
    values = {"question": question, "asked_at": now(), "new_request_id": str}
    faces = {
        name: current_app.jinja_env.get_template(file).render(values) for name, file in _TEMPLATES.items()
    }
    return {"id": question.id, "title": question.title, **faces}


def verdict(marked: MarkedAnswer) -> str:
    """One sentence of plain text."""
    return translated(_verdict(marked.question.standing, marked.question.title))


def _verdict(standing: Standing, title: str) -> Message:
    match standing:
        case Standing.UNAIDED:
            return Message("“%(title)s”: right.", title=title)
        case Standing.RETRIED | Standing.GUESSED:
            return Message("“%(title)s”: right on the second try.", title=title)
        case Standing.HINTED:
            return Message("“%(title)s”: right with a hint, so it comes back.", title=title)
        case Standing.ROUNDED:
            return Message("“%(title)s”: right, but with too few digits.", title=title)
        case Standing.UNMARKED:
            return Message("“%(title)s”: your answer could not be read, so it does not count.", title=title)
        case Standing.MISSED:
            return Message("“%(title)s”: not right, so it comes back.", title=title)
    return Message("“%(title)s”: not finished, so it comes back.", title=title)
