"""The order of today's cards."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice

from ardoise_cards.scheduling.policy import LEARN_AHEAD


@dataclass(frozen=True)
class Entry:
    card_id: int
    note_id: int
    is_exercise: bool
    due_at: datetime | None = None


def order(
    learning: Sequence[Entry],
    reviews: Iterable[Entry],
    new: Iterable[Entry],
    now: datetime,
    last_card_id: int | None,
) -> Iterator[Entry]:
    """Steps that are due, reviews, new cards, then steps that are nearly due. Each group comes sorted.

    The card just answered goes last. An exercise is never served early straight after itself.
    """
    due = [entry for entry in learning if entry.due_at and entry.due_at <= now]
    early = [entry for entry in learning if entry.due_at and now < entry.due_at <= now + LEARN_AHEAD]
    just_answered = []
    for entry in chain(due, reviews, new, early):
        if entry.card_id != last_card_id:
            yield entry
        elif not (entry.is_exercise and entry in early):
            just_answered.append(entry)
    yield from just_answered


def within_limit(entries: Iterable[Entry], limit: int) -> Iterator[Entry]:
    """One card a note, since siblings give each other away."""
    seen: set[int] = set()

    def is_first(entry: Entry) -> bool:
        is_new = entry.note_id not in seen
        seen.add(entry.note_id)
        return is_new

    return islice(filter(is_first, entries), limit)
