"""Decks by name. A level of a name is in use while a deck that is not deleted stands at it or below it."""

from collections.abc import Iterable, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.store import visibility
from ardoise.store.tables import DeckRow, DeckSettingRow


def levels(name: str) -> list[str]:
    """`a::b` gives `a`, then `a::b`."""
    parts = name.split("::")
    return ["::".join(parts[: depth + 1]) for depth in range(len(parts))]


def levels_of(names: Iterable[str]) -> set[str]:
    return {level for name in names for level in levels(name)}


def live(session: Session, user_id: int) -> Sequence[DeckRow]:
    """The shared ones and the learner's, oldest first."""
    query = select(DeckRow).where(visibility.of_deck(user_id), DeckRow.retired_at.is_(None))
    return session.scalars(query.order_by(DeckRow.id)).all()


def shared(session: Session, user_id: int) -> list[DeckRow]:
    return [row for row in live(session, user_id) if row.owner_id is None]


def shared_title(session: Session, user_id: int, name: str) -> dict[str, str]:
    """That of the shared deck of this name, if the learner sees one."""
    query = select(DeckRow.title).filter_by(owner_id=None, name=name, retired_at=None)
    return session.scalar(query.where(visibility.of_deck(user_id)).order_by(DeckRow.id).limit(1)) or {}


def forget_former_settings(session: Session, user_id: int, names: Iterable[str]) -> None:
    """Settings outlive their deck so that it can be restored. Called before another deck takes its name."""
    mine = DeckSettingRow.user_id == user_id
    if found := set(session.scalars(select(DeckSettingRow.deck).where(mine))) & levels_of(names):
        former = found - levels_of(row.name for row in live(session, user_id))
        session.execute(delete(DeckSettingRow).where(mine, DeckSettingRow.deck.in_(former)))
