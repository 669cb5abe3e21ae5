"""Decks and what they hold.

The levels of the name `a::b` are `a` and `a::b`. A level is in use while a live deck is at it or below it.
"""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session, selectinload

from ardoise.store import visibility
from ardoise.store.tables import CardRow, DeckRow, DeckSettingRow, NoteRow, PassageRow
from ardoise_cards.notes.note import Passage

LIVE = (
    select(DeckRow)
    .where(visibility.of_deck(bindparam("user")), DeckRow.retired_at.is_(None))
    .order_by(DeckRow.id)
)
"""Selects the live decks that the parameter `user` can see, oldest first."""
_PASSAGES = (
    select(PassageRow)
    .where(PassageRow.deck_id.in_(bindparam("decks")))
    .order_by(PassageRow.deck_id, PassageRow.position)
)


class Origin(StrEnum):
    """Where a deck comes from. Decks of different origins share nothing, even under one name."""

    COURSE = "course"
    PUBLISHED = "published"
    OWN = "own"


def origin_of(deck: DeckRow) -> Origin:
    if deck.owner_id is not None:
        return Origin.OWN
    return Origin.COURSE if deck.publication_id is None else Origin.PUBLISHED


def levels(name: str) -> list[str]:
    """`a::b` gives `a`, then `a::b`."""
    parts = name.split("::")
    return ["::".join(parts[: depth + 1]) for depth in range(len(parts))]


def levels_of(names: Iterable[str]) -> set[str]:
    return {level for name in names for level in levels(name)}


def live(session: Session, user_id: int) -> Sequence[DeckRow]:
    return session.scalars(LIVE, {"user": user_id}).all()


def shared(session: Session, user_id: int) -> list[DeckRow]:
    return [row for row in live(session, user_id) if row.owner_id is None]


def shared_titles(session: Session, user_id: int) -> dict[str, dict[str, str]]:
    """The title of each shared deck that the learner sees, by name. Of two namesakes, the older counts."""
    query = select(DeckRow.name, DeckRow.title).filter_by(owner_id=None, retired_at=None)
    return dict(session.execute(query.where(visibility.of_deck(user_id)).order_by(DeckRow.id.desc())).all())


def notes_in(session: Session, deck_ids: Collection[int]) -> Sequence[NoteRow]:
    """The notes that have a live card in these decks, with all their cards loaded."""
    inside = select(CardRow.note_id).where(CardRow.deck_id.in_(deck_ids), CardRow.retired_at.is_(None))
    query = select(NoteRow).where(NoteRow.id.in_(inside)).options(selectinload(NoteRow.cards))
    return session.scalars(query).all()


def passages_in(session: Session, deck_ids: Sequence[int]) -> Sequence[PassageRow]:
    """The lessons of these decks, each in reading order."""
    return session.scalars(_PASSAGES, {"decks": deck_ids}).all()


def lesson(session: Session, deck_id: int) -> list[Passage]:
    return [Passage(row.anchor, row.fields, tuple(row.tags)) for row in passages_in(session, [deck_id])]


def delete_lessons(session: Session, deck_ids: Collection[int]) -> None:
    session.execute(delete(PassageRow).where(PassageRow.deck_id.in_(deck_ids)))


def deleted_with_settings(session: Session, user_id: int) -> set[str]:
    """The deleted decks whose settings are kept for a restore. A new deck of that name must not get them."""
    found = set(session.scalars(select(DeckSettingRow.deck).filter_by(user_id=user_id, origin=Origin.OWN)))
    return found and found - levels_of(row.name for row in live(session, user_id) if row.owner_id)


def delete_settings(session: Session, user_id: int, names: Collection[str]) -> None:
    if names:
        own = delete(DeckSettingRow).filter_by(user_id=user_id, origin=Origin.OWN)
        session.execute(own.where(DeckSettingRow.deck.in_(names)))
