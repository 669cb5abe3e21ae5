"""Which cards are waiting on a given day. Today's queue and its counts share these conditions."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Integer, Select, distinct, exists, func, select, type_coerce
from sqlalchemy.orm import Session, aliased

from ardoise.store import log
from ardoise.store.base import EPOCH
from ardoise.store.tables import CardRow, EventRow, NoteRow, StateRow
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling.queue import Entry
from ardoise_cards.scheduling.state import EventKind, Phase


@dataclass(frozen=True)
class Waiting:
    session: Session
    user_id: int
    deck_ids: Collection[int]
    day: date

    def learning(self) -> list[Entry]:
        return list(self._entries(self._is_learning(), StateRow.due_at))

    def reviews(self) -> Iterator[Entry]:
        """Least remembered first: recall falls as the time elapsed grows against stability."""
        elapsed_days = (self.day - EPOCH).days - type_coerce(StateRow.last_review_day, Integer)
        return self._entries(self._is_due(), (elapsed_days / StateRow.stability).desc())

    def new(self) -> Iterator[Entry]:
        return self._entries(self._is_new(), CardRow.position)

    def counts(self) -> tuple[Counter[int], Counter[int], Counter[int]]:
        """New, learning and due cards by deck, before daily limits. Of siblings, one comes today."""
        notes = func.count(distinct(CardRow.note_id))
        return (
            self._by_deck(notes, self._is_new()),
            self._by_deck(func.count(), self._is_learning()),
            self._by_deck(notes, self._is_due()),
        )

    def _by_deck(self, count: ColumnElement[int], condition: ColumnElement[bool]) -> Counter[int]:
        query = self._cards(select(CardRow.deck_id, count)).where(condition).group_by(CardRow.deck_id)
        return Counter(dict(self.session.execute(query).all()))

    def _entries(self, condition: ColumnElement[bool], order: Any) -> Iterator[Entry]:
        columns = select(CardRow.id, CardRow.note_id, NoteRow.kind == Kind.EXERCISE, StateRow.due_at)
        query = self._cards(columns).join(CardRow.note).where(condition).order_by(order, CardRow.id)
        with self.session.execute(query.execution_options(yield_per=50)) as rows:
            for row in rows:
                yield Entry(*row)

    def _cards(self, columns: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
        return (
            columns.select_from(CardRow)
            .outerjoin(StateRow, (StateRow.card_id == CardRow.id) & (StateRow.user_id == self.user_id))
            .where(
                CardRow.deck_id.in_(self.deck_ids),
                CardRow.retired_at.is_(None),
                StateRow.suspended.is_not(True),
                StateRow.buried_until.is_(None) | (StateRow.buried_until <= self.day),
            )
        )

    def _is_learning(self) -> ColumnElement[bool]:
        return StateRow.due_at.is_not(None)

    def _is_due(self) -> ColumnElement[bool]:
        return (StateRow.due_day <= self.day) & ~self._sibling_comes_first(due_counts=False)

    def _is_new(self) -> ColumnElement[bool]:
        is_new = func.coalesce(StateRow.phase, Phase.NEW) == Phase.NEW
        return is_new & ~self._sibling_comes_first(due_counts=True)

    def _sibling_comes_first(self, due_counts: bool) -> ColumnElement[bool]:
        sibling, state = aliased(CardRow), aliased(StateRow)
        waits = (
            state.due_at.is_not(None) | (state.due_day <= self.day)
            if due_counts
            else state.due_at.is_not(None)
        )
        return exists().where(
            sibling.note_id == CardRow.note_id,
            sibling.id != CardRow.id,
            sibling.retired_at.is_(None),
            state.card_id == sibling.id,
            state.user_id == self.user_id,
            (state.last_review_day >= self.day) | (waits & ~state.suspended),
        )


def answered(session: Session, user_id: int, day: date) -> Counter[str | None]:
    """The day's standing reviews, by the phase that the card was in."""
    query = (
        select(EventRow.phase_before, func.count())
        .filter_by(user_id=user_id, day=day, kind=EventKind.REVIEW)
        .where(log.stands())
        .group_by(EventRow.phase_before)
    )
    return Counter(dict(session.execute(query).all()))


def load(session: Session, user_id: int, first: date, last: date) -> dict[date, int]:
    query = (
        select(StateRow.due_day, func.count())
        .where(StateRow.user_id == user_id, StateRow.due_day.between(first, last), ~StateRow.suspended)
        .group_by(StateRow.due_day)
    )
    return {day: number for day, number in session.execute(query) if day}
