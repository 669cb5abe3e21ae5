"""Drawing from a stored definition. What was read is cached by its text, so an edit takes effect at once."""

import logging
from dataclasses import dataclass
from functools import lru_cache

from ardoise.errors import RefusalError
from ardoise_authoring import definition, drawing, redrawing
from ardoise_authoring.definition import Definition
from ardoise_cards.notes.sections import definition_entries
from ardoise_engine.question import Question
from ardoise_engine.text import Text
from ardoise_messages import Message

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Drawer:
    """Draws a question from a seed. Two are equal if they draw the same questions."""

    key: str
    text: str

    def __call__(self, seed: int) -> Question:
        read = _read(self.text)
        try:
            return drawing.question(read, self.key, seed)
        except RefusalError as error:
            problem = with_line(error.message)
        except Exception:  # A fault that one author's text brings out must not take a whole page with it.
            _log.exception("Drawing %s with the seed %s failed.", self.key, seed)
            problem = Message("Ardoise has a fault, which is in its log.")
        raise RefusalError(
            "No question could be drawn for this exercise. %(problem)s "
            "Edit the exercise, or suspend its card.",
            problem=problem,
        )


def redrawn(text: str, before: Question) -> Question | None:
    """The question that this text asks with the numbers of `before`, or None if it cannot give them."""
    return redrawing.question(_read(text), before)


# A list of topics needs every title, and titles are far smaller than what they are read from.
@lru_cache(maxsize=4096)
def title(text: str) -> Text | Message:
    """The exercise's title, or the reason why its definition no longer reads."""
    try:
        return _read(text).title
    except RefusalError as error:
        return Message(
            "This exercise can no longer be read. %(problem)s Edit the exercise, or suspend its card.",
            problem=with_line(error.message),
        )


@lru_cache(maxsize=256)
def _read(text: str) -> Definition:
    return definition.read(definition_entries(text))


def with_line(problem: Message) -> Message:
    return Message("Line %(number)s: %(problem)s", number=problem.line or 1, problem=problem)
