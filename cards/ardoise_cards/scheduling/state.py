"""Where one learner stands with one card, and the log that leads there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import IntEnum, StrEnum
from functools import partial
from typing import NamedTuple


class Rating(IntEnum):
    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4


class Phase(StrEnum):
    NEW = "new"
    LEARNING = "learning"
    REVIEW = "review"
    RELEARNING = "relearning"


class EventKind(StrEnum):
    REVIEW = "review"
    UNDO = "undo"
    RESET = "reset"
    SUSPEND = "suspend"
    RESUME = "resume"
    BURY = "bury"
    RESCHEDULE = "reschedule"
    CRAM = "cram"
    SNAPSHOT = "snapshot"
    KNOWN = "known"
    ADVANCE = "advance"
    """The check of a card marked as known was moved, because an exam's date changed."""


@dataclass(frozen=True)
class State:
    phase: Phase = Phase.NEW
    step: int = 0
    stability: float | None = None
    difficulty: float | None = None
    due_at: datetime | None = None
    """The due time, which is set while the card is in learning or relearning."""
    due_day: date | None = None
    """The due day, which is set once the card is in review."""
    interval_days: int = 0
    last_review_day: date | None = None
    reviews: int = 0
    lapses: int = 0
    suspended: bool = False
    buried_until: date | None = None
    is_claimed: bool = False
    """The card was marked as known and has not been answered since, so its memory is only assumed."""

    @property
    def is_started(self) -> bool:
        """Whether the card has been seen or given a date, so that it no longer waits among the new cards."""
        return self.stability is not None or self.due_day is not None

    def comes_after(self, day: date) -> bool:
        """Whether the card is due after this day, or is new and so has no day yet."""
        return self.due_day > day if self.due_day else not self.is_started


class PastReview(NamedTuple):
    """A review that is being imported or exported. It is a tuple because millions may be made."""

    at: datetime
    rating: Rating | None
    """A reset has no rating."""
    phase_before: Phase | None
    """A cram or a reset has no phase."""
    duration_ms: int
    after: State | None = None
    """The resulting state, which is known only for a review made in Ardoise."""
    anki_figures: Sequence[int] | None = None

    @property
    def kind(self) -> EventKind:
        return EventKind.REVIEW if self.phase_before else EventKind.CRAM if self.rating else EventKind.RESET


past_review = partial(tuple.__new__, PastReview)
"""Makes a review from a tuple of all its fields, in half the time that calling the class takes."""


@dataclass(frozen=True)
class LoggedEvent:
    id: int
    state: State | None
    """The resulting state. A cram has none, nor has an imported review, since a snapshot follows it."""
    undoes_id: int | None = None


def replay(events: Iterable[LoggedEvent]) -> State:
    """Fold one card's events, in order. The scheduler is not run again: settings change over time."""
    states: dict[int, State] = {}
    for event in events:
        if event.undoes_id is not None:
            states.pop(event.undoes_id, None)
        elif event.state is not None:
            states[event.id] = event.state
    return next(reversed(states.values()), State())
