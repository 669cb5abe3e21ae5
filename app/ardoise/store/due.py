"""Which cards are waiting on a given day. Today's queue and its counts share these conditions."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain
from typing import Any

from sqlalchemy import (
    ColumnElement,
    CursorResult,
    Integer,
    Row,
    Select,
    Text,
    bindparam,
    case,
    distinct,
    exists,
    false,
    func,
    literal_column,
    select,
    true,
    type_coerce,
    union_all,
)
from sqlalchemy.orm import Session

from ardoise.store import log
from ardoise.store.base import EPOCH
from ardoise.store.id_lists import is_listed
from ardoise.store.tables import CardRow, DeckRow, EventRow, NoteRow, StateRow
from ardoise.store.thread_safety import shared, shared_alias
from ardoise_cards.notes.note import ANY_LANGUAGE, Kind
from ardoise_cards.scheduling.queue import QueuedCard
from ardoise_cards.scheduling.state import EventKind, Phase

# A first page holds a little more than a usual day's new cards, or its reviews.
_NEW_PAGE, _REVIEW_PAGE, _LARGEST_PAGE = 40, 256, 20_000
_CHECKED_AT_ONCE = 4000
# The kind is a literal, since a bound parameter would not match the partial index.
EXERCISE_NOTES = select(NoteRow.id).where(NoteRow.kind == literal_column(f"'{Kind.EXERCISE}'"))
# EXERCISE_NOTES covers all learners, and suits counting many cards. A page of cards checks note by note.
_EXERCISE = EXERCISE_NOTES.where(NoteRow.id == CardRow.note_id).correlate(CardRow)
IS_EXERCISE = _EXERCISE.exists()
# An authored exercise is a family of its own.
_FAMILY = _EXERCISE.with_only_columns(
    func.coalesce(NoteRow.fields[("family", ANY_LANGUAGE)].as_string(), "note:" + NoteRow.id.cast(Text))
)
_QUEUED_CARD = select(CardRow.id, CardRow.note_id, CardRow.deck_id, _FAMILY.scalar_subquery())
# For a long list of cards, listing every exercise once costs less than reading each card's note.
_AMONG_MANY = select(
    CardRow.id,
    CardRow.note_id,
    CardRow.deck_id,
    case((CardRow.note_id.in_(EXERCISE_NOTES.correlate(None)), _FAMILY.scalar_subquery())),
)
_DUE_BY_DAY = (
    select(StateRow.due_day, func.count())
    .where(StateRow.user_id == bindparam("user"), ~StateRow.suspended)
    .where(StateRow.due_day.between(bindparam("first"), bindparam("last")))
    .group_by(StateRow.due_day)
)
_PREVIOUS = shared_alias(EventRow)
_CAME_ON_ITS_DATE = (EventRow.phase_before == Phase.NEW) & exists().where(
    (_PREVIOUS.card_id == EventRow.card_id) & (_PREVIOUS.user_id == EventRow.user_id),
    _PREVIOUS.seq == EventRow.seq - 1,
    _PREVIOUS.state["due_day"].as_string() <= bindparam("iso_day"),
)
_COUNTS_AS = case((_CAME_ON_ITS_DATE, Phase.REVIEW), else_=EventRow.phase_before).label("counts_as")
_ANSWERED = (
    select(_COUNTS_AS, CardRow.deck_id, func.count())
    .select_from(EventRow)
    .join(CardRow, CardRow.id == EventRow.card_id)
    .where(EventRow.user_id == bindparam("user"), EventRow.day == bindparam("day"))
    .where(EventRow.kind == EventKind.REVIEW, EventRow.phase_before.is_not(None), log.is_not_undone())
    .group_by(literal_column("counts_as"), CardRow.deck_id)
)

Decks = Collection[int]

USER, DAY = bindparam("user", type_=Integer), bindparam("day", type_=StateRow.due_day.type)
"""`WaitingCards.run` gives these their values, so that a condition is built only once."""
OWN_STATE = (StateRow.card_id == CardRow.id) & (StateRow.user_id == USER)
IS_UNSTARTED = CardRow.is_started == false()
_IS_ACTIVE = CardRow.retired_at.is_(None) & StateRow.suspended.is_not(True)
_IS_UNBURIED = StateRow.buried_until.is_(None) | (StateRow.buried_until <= DAY)
# A new card that was given a date comes on that date, among the reviews.
_IS_NEW = StateRow.stability.is_(None) & StateRow.due_day.is_(None)


def _no_sibling_first(if_due: bool) -> ColumnElement[bool]:
    sibling, state = shared_alias(CardRow), shared_alias(StateRow)
    waits = state.due_at.is_not(None) | (state.due_day <= DAY if if_due else false())
    # Nested, not joined: SQLite would start a join from all the learner's states, for each card.
    comes_first = exists().where(
        state.card_id == sibling.id,
        state.user_id == USER,
        ((state.last_review_day >= DAY) & ~state.is_claimed) | (waits & ~state.suspended),
    )
    return ~exists().where(
        sibling.note_id == CardRow.note_id,
        sibling.id != CardRow.id,
        sibling.retired_at.is_(None),
        comes_first,
    )


_REVIEW_HAS_ITS_TURN, _NEW_HAS_ITS_TURN = _no_sibling_first(if_due=False), _no_sibling_first(if_due=True)
_LEARNING = select(StateRow.card_id).where(StateRow.user_id == USER, StateRow.due_at.is_not(None))
_REVIEWED = select(StateRow.card_id).where(StateRow.user_id == USER, StateRow.last_review_day >= DAY)
_BUSY_NOTES = select(CardRow.note_id).where(CardRow.id.in_(union_all(_LEARNING, _REVIEWED))).correlate(None)
WAITING_FOR_A_SIBLING = (
    select(CardRow.id).where(CardRow.note_id.in_(_BUSY_NOTES), ~_REVIEW_HAS_ITS_TURN).correlate(None)
)
# For thousands of reviews, one pass over an index of states costs less than looking for each card's siblings.
_REVIEW_AMONG_MANY_HAS_ITS_TURN = CardRow.note_id.not_in(_BUSY_NOTES) | _REVIEW_HAS_ITS_TURN
_SERVED = select().select_from(CardRow).outerjoin(StateRow, OWN_STATE).where(_IS_ACTIVE, _IS_UNBURIED)
_FIRST_NEW = (
    _SERVED.add_columns(CardRow.note_id)
    .where(CardRow.deck_id == DeckRow.id, IS_UNSTARTED, _IS_NEW, _NEW_HAS_ITS_TURN)
    .distinct()
    .correlate(DeckRow)
    .limit(bindparam("most"))
)
_NEW_BY_DECK = select(
    DeckRow.id, select(func.count()).select_from(shared(_FIRST_NEW.subquery())).scalar_subquery()
).where(DeckRow.id.in_(bindparam("decks")))
_BY_DECK = _SERVED.add_columns(CardRow.deck_id).group_by(CardRow.deck_id)
_LEARNING_BY_DECK = _BY_DECK.add_columns(func.count()).where(CardRow.id.in_(_LEARNING.correlate(None)))
_DUE_BY_DECK = _BY_DECK.add_columns(func.count(distinct(CardRow.note_id))).where(
    StateRow.due_day <= DAY, CardRow.deck_id.in_(bindparam("decks")), _REVIEW_AMONG_MANY_HAS_ITS_TURN
)


@dataclass(frozen=True)
class WaitingCards:
    """Queries for one learner's cards on one day. Suspended and retired cards never wait."""

    session: Session
    user_id: int
    day: date
    narrowing: ColumnElement[bool] = field(default_factory=true)
    """A condition on every card, such as having a tag."""
    siblings_wait: bool = True
    planned: ColumnElement[bool] = field(default_factory=true)
    """A condition that leaves out the cards that are served only on request."""
    expected: int = 0
    """Before an exam, how many cards the caller may take. That many are ranked in one go."""

    @property
    def on_request(self) -> "WaitingCards":
        return replace(self, planned=true())

    def run(self, query: Select[*tuple[Any, ...]], **values: object) -> CursorResult[*tuple[Any, ...]]:
        return self.session.connection().execute(query, {"user": self.user_id, "day": self.day, **values})

    def learning(self, decks: Decks) -> list[QueuedCard]:
        return list(
            self.cards_in_decks(_LEARNING.order_by(StateRow.due_at, StateRow.card_id), decks, _IS_UNBURIED)
        )

    def reviews(self, decks: Decks) -> Iterator[QueuedCard]:
        return self.as_reviews(self._due(decks), decks)

    def checks(self, decks: Decks) -> Iterator[QueuedCard]:
        """The due cards that were marked as known, even if another card of their note comes today."""
        return self.cards_in_decks(self._due(decks).where(StateRow.is_claimed), decks, _IS_UNBURIED)

    def new(self, decks: Decks) -> Iterator[QueuedCard]:
        unstarted = select(CardRow.id).where(is_live_in(decks), IS_UNSTARTED, self.narrowing)
        return self.as_new(unstarted.order_by(CardRow.position, CardRow.id), decks, _IS_NEW)

    def as_reviews(self, ranked: Select[int], decks: Decks) -> Iterator[QueuedCard]:
        """Yields the ranked cards that are not buried, and do not wait for another card of their note.

        If any are `expected`, the query must come from `active` and keep to the decks.
        """
        is_long = self.expected > _CHECKED_AT_ONCE
        has_turn = _REVIEW_AMONG_MANY_HAS_ITS_TURN if is_long else _REVIEW_HAS_ITS_TURN
        condition = _IS_UNBURIED & (has_turn if self.siblings_wait else true())
        if not is_long:
            return self.cards_in_decks(ranked, decks, condition)
        # Nearly every card would be checked anyway, so the query that ranks them checks them too.
        checked = ranked.with_only_columns(*_AMONG_MANY.selected_columns, StateRow.due_at).where(condition)
        return map(QueuedCard._make, chain.from_iterable(self._pages(checked, _REVIEW_PAGE)))

    def as_new(
        self, ranked: Select[int], decks: Decks, condition: ColumnElement[bool]
    ) -> Iterator[QueuedCard]:
        """Like `as_reviews`, but a new card also waits for a card of its note that is due."""
        has_turn = _NEW_HAS_ITS_TURN if self.siblings_wait else true()
        return self.cards_in_decks(ranked, decks, condition & _IS_UNBURIED & has_turn, _NEW_PAGE)

    def counts(self, decks: Decks, most_new: int) -> tuple[Counter[int], ...]:
        """The numbers of new, learning and due cards by deck, before daily limits. Siblings count once.

        Neither `narrowing` nor `planned` applies.
        """
        return tuple(
            Counter(dict(self.run(query, decks=list(decks), most=most_new).all()))
            for query in (_NEW_BY_DECK, _LEARNING_BY_DECK, _DUE_BY_DECK)
        )

    def overdue(self, decks: Decks) -> tuple[int, int]:
        """How many flashcards and how many exercises are left over from earlier days."""
        counts = select(func.count(), func.count().filter(CardRow.note_id.in_(EXERCISE_NOTES)))
        total, exercises = self.run(self.in_decks(counts, decks).where(StateRow.due_day < DAY)).one()
        return total - exercises, exercises

    def least_remembered(self) -> Select[int]:
        """Selects card ids from the lowest recall to the highest. Unseen cards come last."""
        return select(StateRow.card_id).where(StateRow.user_id == USER).order_by(*self._by_recall())

    def cards_in_decks(
        self, ranked: Select[int], decks: Decks, condition: ColumnElement[bool], size: int = _REVIEW_PAGE
    ) -> Iterator[QueuedCard]:
        """Yields the ranked cards that meet the condition. The costly checks run lazily, a page at a time."""
        columns = _AMONG_MANY if self.expected > _REVIEW_PAGE else _QUEUED_CARD
        checked = self.active(columns.add_columns(StateRow.due_at))
        checked = checked.where(condition, is_listed(CardRow.id, "cards"))
        wanted = set(decks)
        for page in self._pages(ranked, size):
            for at in range(0, len(page), _CHECKED_AT_ONCE):
                ids = [card_id for (card_id,) in page[at : at + _CHECKED_AT_ONCE]]
                entries = map(QueuedCard._make, self.run(checked, cards=ids).all())
                found = {entry.card_id: entry for entry in entries if entry.deck_id in wanted}
                yield from filter(None, map(found.get, ids))

    def in_decks(self, columns: Select[*tuple[Any, ...]], decks: Decks) -> Select[*tuple[Any, ...]]:
        return self.active(columns).where(CardRow.deck_id.in_(decks))

    def active(self, columns: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
        joined = columns.select_from(CardRow).outerjoin(StateRow, OWN_STATE)
        return joined.where(_IS_ACTIVE, self.narrowing, self.planned)

    def _due(self, decks: Decks) -> Select[int]:
        if not self.expected:
            return self.least_remembered().where(StateRow.due_day <= DAY)
        # An exam's decks and the others are asked for in turn, so each list leaves the rest out early.
        due = self.in_decks(select(CardRow.id), decks).where(StateRow.due_day <= DAY)
        return due.order_by(*self._by_recall())

    def _by_recall(self) -> tuple[Any, ...]:
        elapsed_days = (self.day - EPOCH).days - type_coerce(StateRow.last_review_day, Integer)
        return (elapsed_days / StateRow.stability).desc().nulls_last(), StateRow.card_id

    def _pages(self, query: Select[*tuple[Any, ...]], size: int) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
        # Some of the cards will be passed over, such as a note's second card.
        start, size = 0, max(size, self.expected * 4 // 3) if self.siblings_wait else size + self.expected
        while rows := self.run(query.offset(start).limit(size)).all():
            yield rows
            if len(rows) < size:
                return
            start, size = start + size, min(8 * size, _LARGEST_PAGE)


def is_live_in(decks: Decks) -> ColumnElement[bool]:
    return CardRow.deck_id.in_(decks) & CardRow.retired_at.is_(None)


def entry(session: Session, card_id: int) -> QueuedCard:
    return QueuedCard(*session.execute(_QUEUED_CARD.where(CardRow.id == card_id)).one())


def answered(session: Session, user_id: int, day: date) -> dict[Phase, Counter[int]]:
    """Counts the day's reviews that were not undone, by the card's phase at the time and by deck.

    An unseen card that was given a due date is served among the reviews, and counts towards their limit.
    """
    counts: dict[Phase, Counter[int]] = {phase: Counter() for phase in Phase}
    values = {"user": user_id, "day": day, "iso_day": day.isoformat()}
    for phase, deck_id, count in session.connection().execute(_ANSWERED, values):
        counts[Phase(phase)][deck_id] = count
    return counts


def load(session: Session, user_id: int, first: date, last: date) -> dict[date, int]:
    rows = session.connection().execute(_DUE_BY_DAY, {"user": user_id, "first": first, "last": last})
    return {day: number for day, number in rows if day}
