"""Where a learner stands on a question after some submissions, and the credit that they earn."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from statistics import fmean

from ardoise_engine.answers.verdict import Status
from ardoise_engine.marking import Mark, Marks, is_readable
from ardoise_engine.question import Question

_TRIES = 2
_PARTIAL = 0.5


class Standing(StrEnum):
    UNANSWERED = "unanswered"
    UNREADABLE = "unreadable"
    IMPRECISE = "imprecise"
    RETRY = "retry"
    # The rest close the question.
    UNAIDED = "unaided"
    RETRIED = "retried"
    GUESSED = "guessed"
    """Right on the second try, after missing only parts that have a handful of possible answers."""
    HINTED = "hinted"
    MISSED = "missed"
    SHOWN = "shown"
    # These three arise only when a quiz is handed in.
    ROUNDED = "rounded"
    UNFINISHED = "unfinished"
    UNMARKED = "unmarked"

    @property
    def is_closed(self) -> bool:
        return self not in (Standing.UNANSWERED, Standing.UNREADABLE, Standing.IMPRECISE, Standing.RETRY)


def standing(question: Question, submissions: Sequence[Marks], hinted: bool) -> Standing:
    result = [Standing.UNANSWERED, *_after_each(question, submissions)][-1]
    return Standing.HINTED if hinted and result in (Standing.UNAIDED, Standing.RETRIED) else result


def final_standing(question: Question, submissions: Sequence[Marks], hinted: bool) -> Standing:
    """When the quiz ends with this question still open."""
    statuses = _statuses(question, submissions[-1] if submissions else {}).values()
    for status, outcome in (
        (Status.INVALID, Standing.UNMARKED),
        (Status.INCORRECT, Standing.MISSED),
        (None, Standing.UNFINISHED),
        (Status.IMPRECISE, Standing.ROUNDED),
    ):
        if status in statuses:
            return outcome
    return standing(question, submissions, hinted)


def credit(question: Question, submissions: Sequence[Marks], tries_before_hint: int | None) -> float:
    """From 0 to 1, shared equally among the required parts, each at its best.

    A part is worth half after a hint or a miss, and nothing after a miss if it can be guessed.
    """
    best = {part.id: 0.0 for part in question.required}
    missed = False
    for index, (marks, after) in enumerate(
        zip(submissions, _after_each(question, submissions), strict=False)
    ):
        hinted = tries_before_hint is not None and index >= tries_before_hint
        for part in question.required:
            worth = 0 if missed and part.guessable else _PARTIAL if missed or hinted else 1
            best[part.id] = max(best[part.id], worth * _share(marks.get(part.id, Mark(None))))
        missed |= after is Standing.RETRY
    return fmean(best.values())


def _share(mark: Mark) -> float:
    if mark.followed or mark.status is Status.IMPRECISE:
        return _PARTIAL
    return float(mark.status is Status.CORRECT)


def _statuses(question: Question, marks: Marks) -> dict[str, Status | None]:
    return {part.id: marks[part.id].status if part.id in marks else None for part in question.required}


def _after_each(question: Question, submissions: Sequence[Marks]) -> Iterator[Standing]:
    """Unreadable text never counts, and too few digits is free once per part. Two misses end it."""
    guessable = {part.id for part in question.parts if part.guessable}
    misses: list[set[str]] = []
    warned: set[str] = set()
    for marks in submissions:
        statuses = _statuses(question, marks)
        unmet = {name for name, status in statuses.items() if status is not Status.CORRECT}
        coarse = {name for name, status in statuses.items() if status is Status.IMPRECISE}
        if not unmet:
            yield (
                Standing.UNAIDED
                if not misses
                else Standing.GUESSED
                if misses[0] <= guessable
                else Standing.RETRIED
            )
        elif not is_readable(marks):
            yield Standing.UNREADABLE
        elif unmet <= coarse - warned:
            yield Standing.IMPRECISE
        else:
            misses.append(unmet)
            yield Standing.MISSED if len(misses) >= _TRIES else Standing.RETRY
        warned |= coarse
