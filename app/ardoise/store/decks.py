"""Decks by name. A level of a name is in use while a deck that is not deleted stands at it or below it."""

from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from ardoise.store.tables import DeckRow, DeckSettingRow


def levels(name: str) -> list[str]:
    """`a::b` gives `a`, then `a::b`."""
    parts = name.split("::")
    return ["::".join(parts[: depth + 1]) for depth in range(len(parts))]


def levels_of(names: Iterable[str]) -> set[str]:
    return {level for name in names for level in levels(name)}


def is_visible(user_id: int) -> ColumnElement[bool]:
    return DeckRow.owner_id.is_(None) | (DeckRow.owner_id == user_id)


def live(session: Session, user_id: int) -> Sequence[DeckRow]:
    """The course's and the learner's, oldest first."""
    query = select(DeckRow).where(is_visible(user_id), DeckRow.retired_at.is_(None))
    return session.scalars(query.order_by(DeckRow.id)).all()


def forget_former_settings(session: Session, user_id: int, names: Iterable[str]) -> None:
    """Settings outlive their deck so that it can be restored. Called before another deck takes its name."""
    mine = DeckSettingRow.user_id == user_id
    if found := set(session.scalars(select(DeckSettingRow.deck).where(mine))) & levels_of(names):
        former = found - levels_of(row.name for row in live(session, user_id))
        session.execute(delete(DeckSettingRow).where(mine, DeckSettingRow.deck.in_(former)))
