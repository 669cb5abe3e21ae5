"""The order of today's cards, and the limits on how many."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import chain
from math import inf
from typing import NamedTuple

from ardoise_cards.scheduling.policy import LEARN_AHEAD


class QueuedCard(NamedTuple):
    card_id: int
    note_id: int
    deck_id: int
    family: str | None = None
    """The family of an exercise, or None for any other card."""
    due_at: datetime | None = None


Source = Callable[[Collection[int]], Iterable[QueuedCard]]
"""A function that gives the cards waiting in the given decks, most urgent first."""


def from_list(entries: Sequence[QueuedCard]) -> Source:
    """A source that keeps the list's order, and looks only at the decks that are asked for."""
    places: dict[int, list[int]] = {}
    for place, entry in enumerate(entries):
        places.setdefault(entry.deck_id, []).append(place)
    return lambda deck_ids: [
        entries[at] for at in sorted(chain(*(places.get(each, ()) for each in deck_ids)))
    ]


@dataclass(eq=False)
class Limit:
    deck_ids: Collection[int]
    left: int


class Allowance:
    """Hands out cards while every limit on their deck has room."""

    def __init__(self, limits: Sequence[Limit]) -> None:
        self._limits, self._at_start = limits, [limit.left for limit in limits]
        self._cards: set[int] = set()
        self._notes: set[int] = set()
        self._over = cache(lambda deck_id: [limit for limit in limits if deck_id in limit.deck_ids])

    def room(self, deck_id: int) -> int:
        return min(limit.left for limit in self._over(deck_id))

    def room_in(self, deck_ids: Collection[int]) -> int:
        """How many more cards these decks can get between them."""
        trial = Allowance([replace(limit) for limit in self._limits])
        return trial.count(dict.fromkeys(deck_ids, self.most()), deck_ids)

    def most(self) -> int:
        """An upper bound on the number of cards that any deck can still get."""
        return max((limit.left for limit in self._limits if limit.deck_ids), default=0)

    def take(
        self, source: Source, deck_ids: Collection[int], most: float = inf, siblings_wait: bool = True
    ) -> list[QueuedCard]:
        """Take cards within the limits: by default one per note, as siblings give each other away."""
        taken: list[QueuedCard] = []
        cards, notes = self._cards, self._notes
        while len(taken) < most and (with_room := [each for each in deck_ids if self.room(each) > 0]):
            for entry in source(with_room):
                card_id, note_id, deck_id, _, _ = entry
                if card_id in cards or (siblings_wait and note_id in notes):
                    continue
                taken.append(entry)
                cards.add(card_id)
                notes.add(note_id)
                is_full = False
                for limit in self._over(deck_id):
                    limit.left -= 1
                    is_full |= limit.left <= 0
                if is_full or len(taken) >= most:
                    break  # Asking again without a full deck is quicker than reading past its cards.
            else:
                break
        return taken

    def count(self, waiting: Mapping[int, int], deck_ids: Collection[int]) -> int:
        """Like `take`, from the number of cards in each deck. Limits nest, so any order will do."""
        total = 0
        for deck_id in deck_ids:
            taken = min(waiting[deck_id], self.room(deck_id))
            total += taken
            for limit in self._over(deck_id):
                limit.left -= taken
        return total

    def restart(self) -> None:
        """Takes back every card that was handed out."""
        self._cards, self._notes = set(), set()
        for limit, left in zip(self._limits, self._at_start, strict=True):
            limit.left = left


def order(
    learning: Sequence[QueuedCard],
    reviews: Iterable[QueuedCard],
    new: Iterable[QueuedCard],
    now: datetime,
    last: QueuedCard | None,
) -> Iterator[QueuedCard]:
    """Yield the learning steps that are due, the reviews, the new cards, then the steps that are nearly due.

    Each group must already be sorted. The card just answered goes last, as does any exercise of its family.
    Such an exercise is left out if it is not yet due.
    """
    due = [entry for entry in learning if entry.due_at and entry.due_at <= now]
    early = [entry for entry in learning if entry.due_at and now < entry.due_at <= now + LEARN_AHEAD]
    just_seen = []
    for entry in chain(due, reviews, new, early):
        if last is None or (entry.family or entry.card_id) != (last.family or last.card_id):
            yield entry
        elif not (entry.family and entry in early):
            just_seen.append(entry)
    yield from just_seen
