"""Marking a question: each part, then where the learner stands after each submission."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from ardoise_engine.answers.messages import UnreadableError
from ardoise_engine.answers.specification import Typed, read
from ardoise_engine.answers.verdict import Status, compare
from ardoise_engine.question import Mistake, Part, Question

_TRIES = 2


@dataclass(frozen=True)
class Mark:
    status: Status | None
    """None for a readable part left unmarked because another was unreadable."""
    mistake: str | None = None


class Standing(StrEnum):
    UNANSWERED = "unanswered"
    UNREADABLE = "unreadable"
    IMPRECISE = "imprecise"
    RETRY = "retry"
    # The rest close the question.
    UNAIDED = "unaided"
    RETRIED = "retried"
    HINTED = "hinted"
    MISSED = "missed"
    SHOWN = "shown"

    @property
    def is_closed(self) -> bool:
        return self not in (Standing.UNANSWERED, Standing.UNREADABLE, Standing.IMPRECISE, Standing.RETRY)


def mark_submission(question: Question, answers: Mapping[str, Typed], language: str) -> dict[str, Mark]:
    """A mark for each required part, and for each step that was typed."""
    marks = {}
    for part in question.parts:
        typed = answers.get(part.id, "")
        if not part.step or "".join(typed).strip():
            marks[part.id] = mark_part(part, typed, language)
    if any(mark.status is Status.INVALID for mark in marks.values()):
        # This submission is free, so it must not tell which of the other parts are right.
        return {name: mark if mark.status is Status.INVALID else Mark(None) for name, mark in marks.items()}
    return marks


def mark_part(part: Part, typed: Typed, language: str) -> Mark:
    try:
        answer = read(part.expected, typed, language)
        status = compare(part.expected, answer)
        if status is Status.CORRECT:
            return Mark(status)
        likeness = [(compare(replace(part.expected, key=m.value), answer), m) for m in part.mistakes]
    except UnreadableError:
        return Mark(Status.INVALID)
    suspects: list[Mistake] = [mistake for match, mistake in likeness if match is Status.CORRECT]
    if status is Status.INCORRECT:
        suspects += [mistake for match, mistake in likeness if match is Status.IMPRECISE]
    return Mark(Status.INCORRECT, suspects[0].name) if suspects else Mark(status)


def standing(question: Question, submissions: Sequence[Mapping[str, Mark]], hinted: bool) -> Standing:
    """Unreadable text never counts, and too few digits is free once per part. Two misses end it."""
    required = [part.id for part in question.parts if not part.step]
    result, misses = Standing.UNANSWERED, 0
    warned: set[str] = set()
    for marks in submissions:
        if any(mark.status is Status.INVALID for mark in marks.values()):
            result = Standing.UNREADABLE
            continue
        unmet = {name for name in required if marks[name].status is not Status.CORRECT}
        coarse = {name for name in required if marks[name].status is Status.IMPRECISE}
        if not unmet:
            return Standing.HINTED if hinted else Standing.RETRIED if misses else Standing.UNAIDED
        if unmet <= coarse - warned:
            result = Standing.IMPRECISE
        else:
            result, misses = Standing.RETRY, misses + 1
        if misses == _TRIES:
            return Standing.MISSED
        warned |= coarse
    return result
