"""The cards that an exam still needs: those never seen, and those that lack their last review."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date
from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Integer,
    bindparam,
    exists,
    func,
    or_,
    select,
    true,
    type_coerce,
    union_all,
)

from ardoise.store.due import DAY, IS_UNSTARTED, OWN_STATE, USER, Decks, WaitingCards, is_live_in
from ardoise.store.tables import CardRow, EventRow, StateRow
from ardoise_cards.scheduling.queue import QueuedCard
from ardoise_cards.scheduling.state import EventKind, Phase

_MOST_TO_SORT = 15_000
# "+ 0" keeps SQLite off an index, so that it starts from the other table of a join.
_DECK_ID, _DUE_DAY = CardRow.deck_id + 0, type_coerce(StateRow.due_day, Integer) + 0
_IS_PUT_OFF = StateRow.stability.is_(None) & (StateRow.due_day > DAY)
_IS_UNSEEN = (StateRow.stability.is_(None) & StateRow.due_day.is_(None)) | _IS_PUT_OFF
_WAS_ONLY_INTRODUCED = exists().where(
    EventRow.user_id == USER,
    EventRow.card_id == CardRow.id,
    EventRow.day == StateRow.last_review_day,
    EventRow.kind == EventKind.REVIEW,
    EventRow.phase_before == Phase.NEW,
)


class Coverage(NamedTuple):
    unseen: int = 0
    seen: int = 0
    unrevised: int = 0
    """The seen cards that still need a review in an exam's last round."""
    introduced: int = 0
    """The unrevised cards that were first seen today."""


def unseen(cards: WaitingCards, decks: Decks) -> Iterator[QueuedCard]:
    """The new cards, and the unseen ones that were put off to a later date."""
    places = select(CardRow.id.label("id"), CardRow.position.label("position"))
    either = union_all(
        places.where(is_live_in(decks), IS_UNSTARTED, cards.narrowing),
        places.join(StateRow, OWN_STATE).where(_DECK_ID.in_(decks), CardRow.is_started, _IS_PUT_OFF),
    ).subquery()
    return cards.as_new(select(either.c.id).order_by(either.c.position, either.c.id), decks, _IS_UNSEEN)


def decks_with_put_off(cards: WaitingCards) -> set[int]:
    return set(
        cards.run(select(CardRow.deck_id).join(StateRow, OWN_STATE).where(_IS_PUT_OFF).distinct()).scalars()
    )


def unrevised(cards: WaitingCards, since: date, seen: int, decks: Decks) -> Iterator[QueuedCard]:
    """The cards that an exam's last round still needs, with the latest due date first.

    The decks have `seen` cards. A few are sorted, and many are read in order from the index by due day.
    """
    deck_id, due_day = (CardRow.deck_id, _DUE_DAY) if seen <= _MOST_TO_SORT else (_DECK_ID, StateRow.due_day)
    ready = cards.active(select(CardRow.id)).where(deck_id.in_(decks), StateRow.due_at.is_(None))
    ready = ready.where(StateRow.last_review_day < DAY, _is_unrevised(since))
    return cards.as_reviews(ready.order_by(due_day.desc().nulls_last(), CardRow.id), decks)


def count_unrevised(cards: WaitingCards, since: date, card_ids: Collection[int]) -> int:
    """Counts the given cards for which an answer today would count towards an exam's last round."""
    query = cards.active(select(func.count())).where(CardRow.id.in_(bindparam("cards")))
    # Coalescing keeps the join outer, so that SQLite starts from these cards and not from every state.
    query = query.where(func.coalesce(StateRow.last_review_day, DAY) < DAY, _is_unrevised(since))
    return int(cards.run(query, cards=list(card_ids)).scalar_one())


def coverage(cards: WaitingCards, since: date, decks: Decks) -> dict[int, Coverage]:
    """Nearly all started cards are seen and unrevised, so an index counts them. Only the others are read."""
    by_deck = (
        select(CardRow.deck_id).where(CardRow.retired_at.is_(None), cards.narrowing).group_by(CardRow.deck_id)
    )
    started = by_deck.add_columns(func.count()).where(
        CardRow.deck_id.in_(decks), CardRow.is_started == true()
    )
    found = dict.fromkeys(decks, Coverage())
    found |= {deck_id: Coverage(seen=count, unrevised=count) for deck_id, count in cards.run(started)}

    is_active, is_unrevised = StateRow.suspended.is_not(True), _is_unrevised(since)
    conditions = (
        is_active & StateRow.stability.is_(None),
        is_active & StateRow.stability.is_not(None),
        is_active & is_unrevised,
        is_active & (StateRow.last_review_day >= DAY) & is_unrevised,
    )
    counted = by_deck.add_columns(*(func.count().filter(each) for each in conditions))
    counted = counted.outerjoin(StateRow, OWN_STATE).where(cards.planned)
    is_unusual = or_(
        StateRow.suspended,
        StateRow.stability.is_(None),
        StateRow.last_review_day.is_(None),
        StateRow.last_review_day >= min(since, cards.day),
    )
    unusual = select(StateRow.card_id).where(StateRow.user_id == USER, is_unusual).correlate(None)
    for deck_id, *counts in cards.run(counted.where(CardRow.deck_id.in_(decks), IS_UNSTARTED)):
        found[deck_id] = added([found[deck_id], Coverage(*counts)])
    others = counted.add_columns(func.count()).where(CardRow.id.in_(unusual), CardRow.is_started)
    for deck_id, *counts, assumed in cards.run(others.where(_DECK_ID.in_(decks))):
        found[deck_id] = added(
            [found[deck_id], Coverage(*counts), Coverage(seen=-assumed, unrevised=-assumed)]
        )
    return found


def added(parts: Iterable[Coverage]) -> Coverage:
    return Coverage(*map(sum, zip(*parts, strict=True)))


def _is_unrevised(since: date) -> ColumnElement[bool]:
    return (StateRow.last_review_day < since) | _WAS_ONLY_INTRODUCED
