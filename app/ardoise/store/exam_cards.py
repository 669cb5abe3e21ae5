"""The cards that an exam still needs: those never seen, and those that lack their last review."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Integer,
    Text,
    exists,
    func,
    or_,
    select,
    true,
    type_coerce,
    union_all,
)

from ardoise.store.due import (
    DAY,
    IS_UNSTARTED,
    OWN_STATE,
    USER,
    WAITING_FOR_A_SIBLING,
    Decks,
    WaitingCards,
    is_live_in,
)
from ardoise.store.id_lists import is_listed
from ardoise.store.tables import CardRow, DeckRow, EventRow, StateRow
from ardoise_cards.scheduling.queue import QueuedCard
from ardoise_cards.scheduling.state import EventKind, Phase

_MOST_TO_SORT = 15_000
# "+ 0" keeps SQLite off an index, so that it starts from the other table of a join.
_DECK_ID, _DUE_DAY = CardRow.deck_id + 0, type_coerce(StateRow.due_day, Integer) + 0
_IS_PUT_OFF = StateRow.stability.is_(None) & (StateRow.due_day > DAY)
_IS_UNSEEN = (StateRow.stability.is_(None) & StateRow.due_day.is_(None)) | _IS_PUT_OFF
_OWN_DECKS = select(DeckRow.id).where(DeckRow.owner_id == USER)
_WAS_ONLY_INTRODUCED = exists().where(
    EventRow.user_id == USER,
    EventRow.card_id == StateRow.card_id,
    EventRow.day == StateRow.last_review_day,
    EventRow.kind == EventKind.REVIEW,
    # The index holds this column, so the rows of all the later reviews are never read.
    func.coalesce(EventRow.elapsed_days, 0) == 0,
    EventRow.phase_before == Phase.NEW,
)


class Coverage(NamedTuple):
    unseen: int = 0
    seen: int = 0
    unrevised: int = 0
    """The seen cards that still need a review in an exam's last round."""
    introduced: int = 0
    """The unrevised cards that were first seen today."""
    new: int = 0
    """The unseen cards that may be served as new today, if siblings do not wait."""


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


def unrevised_among(cards: WaitingCards, since: date, card_ids: Sequence[int]) -> set[int]:
    """Those of the cards for which an answer today would count towards an exam's last round."""
    query = select(CardRow.id).outerjoin(StateRow, OWN_STATE).where(is_listed(CardRow.id, "cards"))
    # Coalescing keeps the join outer, so that SQLite starts from these cards and not from every state.
    query = query.where(func.coalesce(StateRow.last_review_day, DAY) < DAY, _is_unrevised(since))
    return set(cards.run(query, cards=card_ids).scalars().all())


def unrevised_by_deck(cards: WaitingCards, since: date, decks: Decks) -> dict[int, set[int]]:
    """What `unrevised` would yield, in no order: the ids of the notes if siblings wait, else of the cards.

    Most started cards are among them, so only the others are looked for, in the indexes of states.
    """
    states = select(StateRow.card_id).where(StateRow.user_id == USER).correlate(None)
    is_ready = ~StateRow.suspended & (StateRow.last_review_day < DAY) & _is_unrevised(since)
    left_out = union_all(
        states.where((StateRow.buried_until > DAY) | (_is_unusual(cards, since) & is_ready.is_not(True))),
        states.where(StateRow.due_at.is_not(None)),
        *([WAITING_FOR_A_SIBLING] if cards.siblings_wait else []),
    )
    ids = func.aggregate_strings((CardRow.note_id if cards.siblings_wait else CardRow.id).cast(Text), ",")
    query = select(CardRow.deck_id, ids).where(cards.narrowing, CardRow.id.not_in(left_out))
    (own, shared), found = _own_and_shared(cards, decks), {deck_id: set[int]() for deck_id in decks}
    for some, has_state in ((own, CardRow.is_started == true()), (shared, exists().where(OWN_STATE))):
        if some:
            rows = cards.run(query.where(is_live_in(some), has_state).group_by(CardRow.deck_id))
            found |= {deck_id: set(json.loads(f"[{listed}]")) for deck_id, listed in rows}
    return found


def coverage(cards: WaitingCards, since: date, decks: Decks) -> dict[int, Coverage]:
    """In a learner's own decks, an index counts the cards as if all were usual. Only the others are read."""
    (own, shared), found = _own_and_shared(cards, decks), dict.fromkeys(decks, Coverage())
    is_active, is_unrevised = StateRow.suspended.is_not(True), _is_unrevised(since)
    conditions = (
        is_active & StateRow.stability.is_(None),
        is_active & StateRow.stability.is_not(None),
        is_active & is_unrevised,
        is_active & (StateRow.last_review_day >= DAY) & is_unrevised,
        is_active & _IS_UNSEEN & (StateRow.buried_until <= DAY).is_not(False),
    )
    counts = [func.count().filter(each) for each in conditions]
    by_deck = (
        select(CardRow.deck_id).where(CardRow.retired_at.is_(None), cards.narrowing).group_by(CardRow.deck_id)
    )
    if shared:
        in_full = by_deck.add_columns(*counts).outerjoin(StateRow, OWN_STATE).where(cards.planned)
        for deck_id, *exact in cards.run(in_full.where(CardRow.deck_id.in_(shared))):
            found[deck_id] = Coverage(*exact)
    if own:
        in_deck = select(func.count()).where(CardRow.deck_id == DeckRow.id, CardRow.retired_at.is_(None))
        kinds = IS_UNSTARTED, CardRow.is_started == true()
        as_usual = (in_deck.where(kind, cards.narrowing).scalar_subquery() for kind in kinds)
        for deck_id, unstarted, started in cards.run(
            select(DeckRow.id, *as_usual).where(DeckRow.id.in_(own))
        ):
            found[deck_id] = _as_usual(unstarted, started)
        others = by_deck.add_columns(*(func.count().filter(kind) for kind in kinds), *counts)
        others = others.join(StateRow, StateRow.card_id + 0 == CardRow.id)
        others = others.where(StateRow.user_id == USER, _is_unusual(cards, since), _DECK_ID.in_(own))
        for deck_id, unstarted, started, *exact in cards.run(others):
            found[deck_id] = added([found[deck_id], Coverage(*exact), _as_usual(-unstarted, -started)])
    return found


def added(parts: Iterable[Coverage]) -> Coverage:
    return Coverage(*map(sum, zip(*parts, strict=True)))


def _own_and_shared(cards: WaitingCards, decks: Decks) -> tuple[list[int], list[int]]:
    """`is_started` says nothing of a shared card, so the states of a shared deck are all read."""
    own = set(cards.run(_OWN_DECKS).scalars().all())
    return [each for each in decks if each in own], [each for each in decks if each not in own]


def _as_usual(unstarted: int, started: int) -> Coverage:
    return Coverage(unseen=unstarted, seen=started, unrevised=started, new=unstarted)


def _is_unusual(cards: WaitingCards, since: date) -> ColumnElement[bool]:
    """A usual card either has no state, or was last answered before the last round and is not suspended."""
    return or_(
        StateRow.suspended,
        StateRow.stability.is_(None),
        StateRow.last_review_day.is_(None),
        StateRow.last_review_day >= min(since, cards.day),
    )


def _is_unrevised(since: date) -> ColumnElement[bool]:
    return (StateRow.last_review_day < since) | _WAS_ONLY_INTRODUCED
