"""Making, renaming and deleting the learner's decks. What is done to a deck is done to those below it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete as delete_rows
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session, selectinload

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services import deck_settings, decks
from ardoise.services.learners import Learner
from ardoise.services.notes import sound_deck_name
from ardoise.store import notes
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, DeckRow, NoteRow, PassageRow


@dataclass(frozen=True)
class OwnDeck:
    name: str
    title: str
    cards: int
    """With those of the decks below."""


def listing(database: Database, learner: Learner) -> list[OwnDeck]:
    query = (
        select(CardRow.deck_id, func.count()).where(CardRow.retired_at.is_(None)).group_by(CardRow.deck_id)
    )
    with database.reading() as session:
        rows, counts = under(session, learner, None), dict(session.execute(query).all())
    filled = [(row.name, counts[row.id]) for row in rows if row.id in counts]
    return [
        OwnDeck(
            row.name,
            decks.title(row, learner.language),
            sum(count for name, count in filled if decks.is_under(name, row.name)),
        )
        for row in rows
    ]


def under(session: Session, learner: Learner, name: str | None) -> list[DeckRow]:
    """With no name, all of them."""
    rows = session.scalars(select(DeckRow).filter_by(owner_id=learner.id, retired_at=None))
    found = [row for row in rows if name is None or decks.is_under(row.name, name)]
    if name is not None and not found:
        raise NotFoundError("You have no deck of your own named “%(name)s”.", name=name)
    return sorted(found, key=lambda row: (row.name.casefold().split("::"), row.name))


def create(database: Database, learner: Learner, name: str) -> None:
    """Asking twice makes one."""
    name = sound_deck_name(name)
    with database.writing() as session:
        notes.deck_named(session, learner.id, name)


def rename(database: Database, learner: Learner, old: str, new: str) -> None:
    new = sound_deck_name(new)
    with database.writing() as session:
        rows = under(session, learner, old)
        if new == old:
            return
        names = {row.id: sound_deck_name(new + row.name.removeprefix(old)) for row in rows}
        # Whichever way the decks shift, each name is vacated before it is taken.
        for row in sorted(rows, key=lambda row: len(row.name), reverse=len(new) > len(old)):
            _vacate(session, learner, names[row.id], row)
            if row.name == old:  # Pages show a title in place of the name.
                row.title = session.scalar(select(DeckRow.title).filter_by(owner_id=None, name=new)) or {}
            row.name = names[row.id]
            session.flush()
        course = session.scalars(select(DeckRow.name).filter_by(owner_id=None))
        if not any(decks.is_under(name, old) for name in course):  # Else the settings are the course's too.
            deck_settings.follow_renaming(session, learner, old, new)


def delete(database: Database, learner: Learner, name: str, now: datetime) -> int:
    """Returns how many notes went with it. Each can be restored."""
    with database.writing() as session:
        rows = under(session, learner, name)
        inside = notes_in(session, rows)
        for note in inside:
            notes.retire(note, now)
        for row in rows:
            row.retired_at = now
        return len(inside)


def notes_in(session: Session, rows: Sequence[DeckRow]) -> Sequence[NoteRow]:
    live = CardRow.deck_id.in_([row.id for row in rows]) & CardRow.retired_at.is_(None)
    query = select(NoteRow).where(NoteRow.id.in_(select(CardRow.note_id).where(live)))
    return session.scalars(query.options(selectinload(NoteRow.cards))).all()


def _vacate(session: Session, learner: Learner, name: str, heir: DeckRow) -> None:
    """A deleted deck gives up its name, and leaves its deleted cards to the deck that takes it."""
    holder = session.scalar(select(DeckRow).filter_by(owner_id=learner.id, name=name))
    if holder is None:
        return
    if holder.retired_at is None:
        raise RefusalError("You already have a deck named “%(name)s”. Choose another name.", name=name)
    session.execute(update(CardRow).filter_by(deck_id=holder.id).values(deck_id=heir.id))
    session.execute(delete_rows(PassageRow).filter_by(deck_id=holder.id))
    session.delete(holder)
    session.flush()
