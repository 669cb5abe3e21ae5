"""The states that a learner sees on cards, such as new or suspended, and the filters for them."""

from datetime import date
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Integer, Row, bindparam, func, select
from sqlalchemy.orm import joinedload

from ardoise.store import leeches, overlays
from ardoise.store.tables import CardRow, DeckRow, NoteRow, OverlayRow, StateRow
from ardoise_cards.scheduling.state import Phase, State

_USER = bindparam("user", type_=Integer)
SHOWN = (
    select(CardRow, StateRow, OverlayRow)
    .outerjoin(StateRow, (StateRow.card_id == CardRow.id) & (StateRow.user_id == _USER))
    .outerjoin(OverlayRow, (OverlayRow.note_id == CardRow.note_id) & (OverlayRow.user_id == _USER))
    .options(joinedload(CardRow.note), joinedload(CardRow.deck))
    .where(CardRow.id.in_(bindparam("cards")))
)
"""Selects everything needed to show cards to a learner. Its parameters are `cards` and `user`."""


class CardState(StrEnum):
    NEW = "new"
    LEARNING = "learning"
    REVIEW = "review"
    DUE = "due"
    SUSPENDED = "suspended"
    BURIED = "buried"
    CLAIMED = "claimed"
    REWRITE = "rewrite"
    EDITED = "edited"
    OWN = "own"
    DELETED = "deleted"


def classify(card: CardRow | Row[*tuple[Any, ...]], schedule: State, today: date) -> CardState:
    """The state to show for a card. Deleted, suspended and buried take precedence over its phase."""
    if card.retired_at:
        return CardState.DELETED
    if schedule.suspended:
        return CardState.SUSPENDED
    if is_buried(schedule, today):
        return CardState.BURIED
    return CardState.LEARNING if schedule.phase is Phase.RELEARNING else CardState(schedule.phase)


def is_buried(schedule: State, today: date) -> bool:
    return schedule.buried_until is not None and schedule.buried_until > today


def is_in(state: CardState | None, user_id: int, today: date) -> ColumnElement[bool]:
    """The condition that a card is in this state. Only `deleted` matches retired cards."""

    def scheduled(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        return CardRow.id.in_(select(StateRow.card_id).where(StateRow.user_id == user_id, *conditions))

    is_live, is_own = CardRow.retired_at.is_(None), NoteRow.owner_id == user_id
    if state is None:
        return is_live
    if state is CardState.DELETED:
        deck_retired_at = select(DeckRow.retired_at).where(DeckRow.id == CardRow.deck_id).correlate(CardRow)
        gone_at = func.coalesce(NoteRow.retired_at, deck_retired_at.scalar_subquery())
        is_restorable = select(NoteRow.id).where(
            NoteRow.id == CardRow.note_id, is_own, gone_at == CardRow.retired_at
        )
        return ~is_live & is_restorable.exists()
    is_buried_now = StateRow.buried_until.is_not(None) & (StateRow.buried_until > today)
    is_due = StateRow.due_at.is_not(None) | (StateRow.due_day <= today)
    conditions = {
        CardState.NEW: ~scheduled(StateRow.phase != Phase.NEW),
        CardState.LEARNING: scheduled(StateRow.phase.in_([Phase.LEARNING, Phase.RELEARNING])),
        CardState.REVIEW: scheduled(StateRow.phase == Phase.REVIEW),
        CardState.DUE: scheduled(is_due, ~StateRow.suspended, ~is_buried_now),
        CardState.SUSPENDED: scheduled(StateRow.suspended.is_(True)),
        CardState.BURIED: scheduled(is_buried_now),
        CardState.CLAIMED: scheduled(StateRow.is_claimed.is_(True)),
        CardState.REWRITE: leeches.needs_rewriting(user_id),
        CardState.EDITED: overlays.is_edited(user_id),
        CardState.OWN: CardRow.deck_id.in_(select(DeckRow.id).where(DeckRow.owner_id == user_id)),
    }
    return is_live & conditions[state]
