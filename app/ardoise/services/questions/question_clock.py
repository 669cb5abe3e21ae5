"""The timer of one question. It only paces the learner: nothing is refused or lost when it runs out."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from ardoise.store.tables import QuestionRow
from ardoise_cards.notes.note import LANGUAGES
from ardoise_engine.question import Question

_SECONDS_TO_THINK = 20
_SECONDS_PER_LINK = 10
_SECONDS_PER_WORD = 0.5
_SECONDS_TO_READ_A_CALCULATION = 90
_SECONDS_PER_BOX = 45
_ROUNDED_TO_SECONDS = 15
_MOST_SECONDS = 360
_LEFT_AFTER = timedelta(minutes=10)
"""A learner who is this far over time has left, and gets the whole time again on their return."""


@dataclass(frozen=True)
class Clock:
    allowed_seconds: int
    spent_seconds: float
    is_running: bool

    @property
    def seconds_left(self) -> float:
        return self.allowed_seconds - self.spent_seconds


def allowed_seconds(question: Question) -> int:
    """The longer language counts, so that a change of language leaves the timer alone."""
    if question.is_spoken:
        texts = [question.statement, *(part.label for part in question.parts)]
        words = max(sum(len(text[language].split()) for text in texts) for language in LANGUAGES)
        seconds = _SECONDS_TO_THINK + _SECONDS_PER_LINK * len(question.parts) + _SECONDS_PER_WORD * words
    else:
        boxes = sum(1 if part.options else len(part.boxes) for part in question.required)
        seconds = _SECONDS_TO_READ_A_CALCULATION + _SECONDS_PER_BOX * boxes
    return min(_MOST_SECONDS, _ROUNDED_TO_SECONDS * ceil(seconds / _ROUNDED_TO_SECONDS))


def needs_starting(row: QuestionRow, now: datetime) -> bool:
    if row.revealed_at or row.outcome:
        return False
    clock = read(row, now)
    return clock is None or clock.seconds_left < -_LEFT_AFTER.total_seconds()


def read(row: QuestionRow, now: datetime) -> Clock | None:
    """The clock stops when the links are shown, since ticking them is not answering."""
    if row.opened_at is None:
        return None
    stopped_at = row.revealed_at or row.closed_at
    spent = max(0.0, ((stopped_at or now) - row.opened_at).total_seconds())
    return Clock(allowed_seconds(row.question), spent, stopped_at is None)
