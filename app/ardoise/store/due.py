"""Which cards are waiting on a given day. Today's queue and its counts share these conditions."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from math import ceil
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    case,
    distinct,
    exists,
    false,
    func,
    select,
    true,
    type_coerce,
)
from sqlalchemy.orm import Session, aliased

from ardoise.store import log, tags
from ardoise.store.base import EPOCH
from ardoise.store.tables import CardRow, EventRow, NoteRow, StateRow
from ardoise_cards.notes.note import ANY_LANGUAGE, Kind
from ardoise_cards.scheduling.forecast import Sample
from ardoise_cards.scheduling.queue import Entry
from ardoise_cards.scheduling.state import EventKind, Phase, Rating

_SAMPLE_SIZE = 150
_IS_EXERCISE = NoteRow.kind == Kind.EXERCISE
_FAMILY = case((_IS_EXERCISE, NoteRow.fields[("family", ANY_LANGUAGE)].as_string()))
_ENTRY = select(CardRow.id, CardRow.note_id, CardRow.deck_id, _FAMILY)
_SIBLING, _SIBLING_STATE = aliased(CardRow), aliased(StateRow)

Decks = Collection[int]


@dataclass(frozen=True)
class Waiting:
    """Suspended cards wait for nothing."""

    session: Session
    user_id: int
    day: date
    tag: str | None = None
    siblings_wait: bool = True

    def learning(self, decks: Decks) -> list[Entry]:
        return list(self._entries(decks, self._is_learning(), StateRow.due_at))

    def reviews(self, decks: Decks) -> Iterator[Entry]:
        return self._entries(decks, self._is_due(), self._least_remembered())

    def new(self, decks: Decks) -> Iterator[Entry]:
        return self._entries(decks, self._is_new(), CardRow.position)

    def counts(self, decks: Decks) -> tuple[Counter[int], Counter[int], Counter[int]]:
        """New, learning and due cards by deck, before daily limits. Of siblings, one comes today."""

        def by_deck(count: ColumnElement[int], condition: ColumnElement[bool]) -> Counter[int]:
            query = self._cards(select(CardRow.deck_id, count), decks).where(condition, self._is_unburied())
            return Counter(dict(self.session.execute(query.group_by(CardRow.deck_id)).all()))

        notes = func.count(distinct(CardRow.note_id))
        return (
            by_deck(notes, self._is_new()),
            by_deck(func.count(), self._is_learning()),
            by_deck(notes, self._is_due()),
        )

    def overdue(self, decks: Decks) -> tuple[int, int]:
        """Cards, then exercises, left over from earlier days."""
        query = self._cards(select(func.count(), func.count().filter(_IS_EXERCISE)), decks).join(CardRow.note)
        total, exercises = self.session.execute(query.where(StateRow.due_day < self.day)).one()
        return total - exercises, exercises

    def for_exam(self, decks: Decks) -> Iterator[Entry]:
        """Every unseen card, even one that was put off to a later date."""
        is_unseen = StateRow.stability.is_(None) & ~self._sibling_comes_first(due_counts=True)
        return self._entries(decks, is_unseen, CardRow.position)

    def unrevised(self, since: date, decks: Decks) -> Iterator[Entry]:
        """Those that would be the last to come back by themselves go first."""
        is_ready = (StateRow.last_review_day < self.day) & StateRow.due_at.is_(None)
        condition = self._is_unrevised(since) & is_ready & ~self._sibling_comes_first(due_counts=False)
        return self._entries(decks, condition, StateRow.due_day.desc().nulls_last())

    def coverage(self, since: date, decks: Decks) -> tuple[int, int, int]:
        """Cards never seen, those seen, and among these the ones still to be reviewed from that day on."""
        counts = select(
            func.count(), func.count(StateRow.stability), func.count().filter(self._is_unrevised(since))
        )
        total, seen, unrevised = self.session.execute(self._cards(counts, decks)).one()
        return total - seen, seen, unrevised

    def to_cram(self, since_event_id: int, decks: Decks) -> Iterator[Entry]:
        """Until each has been recalled. Misses go to the back; exercises are left to quizzes."""
        crammed = (
            select(
                EventRow.card_id,
                func.max(EventRow.id).label("last_id"),
                func.max(EventRow.rating).label("best"),
            )
            .where(EventRow.id > since_event_id, EventRow.user_id == self.user_id)
            .where(EventRow.kind == EventKind.CRAM, log.stands())
            .group_by(EventRow.card_id)
            .subquery()
        )
        query = (
            self._cards(_ENTRY, decks)
            .join(CardRow.note)
            .outerjoin(crammed, crammed.c.card_id == CardRow.id)
            .where(~_IS_EXERCISE, func.coalesce(crammed.c.best, Rating.AGAIN) == Rating.AGAIN)
            .order_by(
                func.coalesce(crammed.c.last_id, 0), self._least_remembered(), CardRow.position, CardRow.id
            )
        )
        return (Entry(*row) for row in self.session.execute(query))

    def sample(self, decks: Decks, due_by: date | None = None) -> Sample:
        """Evenly spread, to keep a forecast quick in any collection."""
        rank = func.row_number().over(order_by=(CardRow.position, CardRow.id)).label("rank")
        chosen = self._cards(select(CardRow.id, rank), decks)
        ranked = chosen.where(StateRow.due_day <= due_by if due_by else true()).subquery()
        total = self.session.execute(select(func.count()).select_from(ranked)).scalar_one()
        # A step that is not whole, or every second card of a deck of reversed notes would be missed.
        ranks = {ceil(total * (place + 1) / _SAMPLE_SIZE) for place in range(_SAMPLE_SIZE)}
        query = (
            self._cards(select(StateRow, _IS_EXERCISE), decks)
            .join(CardRow.note)
            .join(ranked, ranked.c.id == CardRow.id)
            .where(ranked.c.rank.in_(ranks))
            .order_by(ranked.c.rank)
        )
        cards = [(log.state_in(row), is_exercise) for row, is_exercise in self.session.execute(query)]
        return Sample(cards, total / max(1, len(cards)))

    def _entries(self, decks: Decks, condition: ColumnElement[bool], order: Any) -> Iterator[Entry]:
        cards = self._cards(_ENTRY.add_columns(StateRow.due_at), decks).join(CardRow.note)
        query = cards.where(condition, self._is_unburied()).order_by(order, CardRow.id)
        with self.session.execute(query.execution_options(yield_per=50)) as rows:
            for row in rows:
                yield Entry(*row)

    def _cards(self, columns: Select[*tuple[Any, ...]], decks: Decks) -> Select[*tuple[Any, ...]]:
        return (
            columns.select_from(CardRow)
            .outerjoin(StateRow, (StateRow.card_id == CardRow.id) & (StateRow.user_id == self.user_id))
            .where(CardRow.deck_id.in_(decks), CardRow.retired_at.is_(None), StateRow.suspended.is_not(True))
            .where(tags.has_tag(self.user_id, self.tag) if self.tag else true())
        )

    def _least_remembered(self) -> ColumnElement[Any]:
        """Recall falls as the time elapsed grows against stability. Unseen cards come last."""
        elapsed_days = (self.day - EPOCH).days - type_coerce(StateRow.last_review_day, Integer)
        return (elapsed_days / StateRow.stability).desc().nulls_last()

    def _is_unburied(self) -> ColumnElement[bool]:
        return StateRow.buried_until.is_(None) | (StateRow.buried_until <= self.day)

    def _is_learning(self) -> ColumnElement[bool]:
        # SQLite uses the index for a range, but not for IS NOT NULL.
        return StateRow.due_at >= datetime.fromtimestamp(0, UTC)

    def _is_due(self) -> ColumnElement[bool]:
        return (StateRow.due_day <= self.day) & ~self._sibling_comes_first(due_counts=False)

    def _is_new(self) -> ColumnElement[bool]:
        """A new card that was given a date comes on that date, among the reviews."""
        is_new = StateRow.stability.is_(None) & StateRow.due_day.is_(None)
        return is_new & ~self._sibling_comes_first(due_counts=True)

    def _is_unrevised(self, since: date) -> ColumnElement[bool]:
        was_only_introduced = exists().where(
            EventRow.user_id == self.user_id,
            EventRow.card_id == CardRow.id,
            EventRow.day == StateRow.last_review_day,
            EventRow.kind == EventKind.REVIEW,
            EventRow.phase_before == Phase.NEW,
        )
        return (StateRow.last_review_day < since) | was_only_introduced

    def _sibling_comes_first(self, due_counts: bool) -> ColumnElement[bool]:
        if not self.siblings_wait:
            return false()
        sibling, state = _SIBLING, _SIBLING_STATE
        waits = state.due_at.is_not(None) | (state.due_day <= self.day if due_counts else false())
        # Nested, not joined: SQLite would start a join from all the learner's states, for each card.
        comes_first = exists().where(
            state.card_id == sibling.id,
            state.user_id == self.user_id,
            (state.last_review_day >= self.day) | (waits & ~state.suspended),
        )
        return exists().where(
            sibling.note_id == CardRow.note_id,
            sibling.id != CardRow.id,
            sibling.retired_at.is_(None),
            comes_first,
        )


def entry(session: Session, card_id: int) -> Entry:
    return Entry(*session.execute(_ENTRY.join(CardRow.note).where(CardRow.id == card_id)).one())


def answered(session: Session, user_id: int, day: date) -> dict[Phase, Counter[int]]:
    """The day's standing reviews, by the phase that the card was in and by deck."""
    query = (
        select(EventRow.phase_before, CardRow.deck_id, func.count())
        .join(CardRow, CardRow.id == EventRow.card_id)
        .where(EventRow.user_id == user_id, EventRow.day == day, EventRow.kind == EventKind.REVIEW)
        .where(EventRow.phase_before.is_not(None), log.stands())
        .group_by(EventRow.phase_before, CardRow.deck_id)
    )
    counts: dict[Phase, Counter[int]] = {phase: Counter() for phase in Phase}
    for phase, deck_id, count in session.execute(query):
        counts[Phase(str(phase))][deck_id] = count
    return counts


def load(session: Session, user_id: int, first: date, last: date) -> dict[date, int]:
    query = (
        select(StateRow.due_day, func.count())
        .where(StateRow.user_id == user_id, StateRow.due_day.between(first, last), ~StateRow.suspended)
        .group_by(StateRow.due_day)
    )
    return {day: number for day, number in session.execute(query) if day}
