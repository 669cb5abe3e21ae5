"""What a question and an attempt earn, and which attempt counts, alike for a student and for a teacher."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

from ardoise.store.tables import MarkRow


class Scored(Protocol):
    @property
    def score(self) -> float | None: ...

    @property
    def out_of(self) -> int: ...


_Attempt = TypeVar("_Attempt", bound=Scored)


def mark(credit: float | None, override: float | None) -> float:
    """A teacher's own mark takes the place of the credit. A question that is not marked yet earns 0."""
    return (credit or 0.0) if override is None else override


def mark_of(row: MarkRow) -> float:
    return mark(row.credit, row.override)


def rounded(score: float) -> float:
    """Makes three thirds equal to one, so that equal scores tie. Pages round further as they show it."""
    return round(score, 6)


def share(attempt: Scored) -> float:
    return (attempt.score or 0.0) / attempt.out_of if attempt.out_of else 0.0


def best(oldest_first: Iterable[_Attempt]) -> _Attempt:
    """The attempt with the highest share of its points counts, and the earliest among equals."""
    return max(oldest_first, key=share)
