"""Writing an edition as shared rows. A copied note keeps its cards, and so everyone's history, for good.

This runs under the lock, so it only writes, in bulk, what `changes.py` has worked out before.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ardoise.services.library import own_copies
from ardoise.services.publishing import audiences, editions, renamed_decks
from ardoise.services.publishing.changes import ChangedNote, Changes
from ardoise.store import bulk, new_notes, saving, search, tags
from ardoise.store.database import join_write
from ardoise.store.decks import delete_lessons
from ardoise.store.tables import (
    CardRow,
    DeckRow,
    NoteRow,
    NoteTypeRow,
    OverlayRow,
    PassageRow,
    PublicationRow,
)
from ardoise.store.visibility import PUBLISHED_PREFIX


def write(
    session: Session, publication: PublicationRow, publisher_id: int, changes: Changes, now: datetime
) -> None:
    changed = {note.wording.note_id: note for note in changes.changed_notes}
    followers = renamed_decks.followers(session, changes.renaming, publication) - {publisher_id}
    # These users are locked before any card is, so that none of them waits for a card while holding a lock.
    join_write(session, followers | {user_id for user_id, _ in _edits(session, changed)})
    deck_ids = _write_decks(session, publication, changes.edition.decks, now)
    renamed_decks.follow(session, changes.renaming, publication, followers, now)
    session.flush()
    _change_notes(session, changes)
    _change_cards(session, changes, {changes.deck_ids[name]: key for name, key in deck_ids.items()})
    _add_notes(session, changes, deck_ids)
    _retire_emptied_notes(session, publication, now)
    # On PostgreSQL, someone else may have saved an edit before the notes were written.
    edits = _edits(session, changed)
    join_write(session, {user_id for user_id, _ in edits})
    own_copies.preserve_edits(session, {key: changed[key].former_kind for _, key in edits}, now)
    sources = select(DeckRow.publication_id).where(DeckRow.id.in_(changes.former_deck_ids))
    others = select(PublicationRow).where(PublicationRow.id.in_(sources), PublicationRow.id != publication.id)
    for other in session.scalars(others).all():
        other.digest = None
        audiences.mark_changed(session, other)


def withdraw(session: Session, publication: PublicationRow, now: datetime) -> None:
    """Retires the publication's decks and cards. Histories and overlays stay, in case it is republished."""
    inside = CardRow.deck_id.in_(_write_decks(session, publication, [], now).values())
    cards = update(CardRow).where(inside, CardRow.retired_at.is_(None))
    session.connection().execute(cards.values(retired_at=now))
    _retire_emptied_notes(session, publication, now)
    publication.withdrawn_at = publication.withdrawn_at or now
    audiences.mark_changed(session, publication)


def _edits(session: Session, changed: Mapping[int, ChangedNote]) -> list[tuple[int, int]]:
    """The user and the note of each overlay on a note that changes."""
    query = select(OverlayRow.user_id, OverlayRow.note_id).where(OverlayRow.note_id.in_(changed))
    return [(user_id, note_id) for user_id, note_id in session.execute(query)]


def _change_notes(session: Session, changes: Changes) -> None:
    connection, changed = session.connection(), changes.changed_notes
    bulk.update(connection, NoteRow.__table__, [note.columns for note in changed])
    restored = update(NoteRow).where(NoteRow.id.in_(changes.restored_note_ids))
    connection.execute(restored.values(retired_at=None))
    search.index(connection, [note.wording for note in changed], [note.words for note in changed])
    tags.index(connection, [note.wording for note in changed if note.has_new_tags])


def _change_cards(session: Session, changes: Changes, real_deck_ids: Mapping[int, int]) -> None:
    def placed(card: dict[str, Any]) -> dict[str, Any]:
        return card | {"deck_id": real_deck_ids.get(card["deck_id"], card["deck_id"])}

    changed = {key: placed(card) for key, card in changes.changed_cards.items()}
    for _ in saving.change(session, {CardRow.__tablename__: changed}):
        pass
    bulk.insert(session.connection(), CardRow.__table__, map(placed, changes.added_cards))


def _add_notes(session: Session, changes: Changes, deck_ids: Mapping[str, int]) -> None:
    added = changes.added_notes
    with saving.at_once(session, None) as plan:
        ids = new_notes.add_rows(plan, [each.columns for each in added], [each.words for each in added])
        places = {
            (note_id, card.slot): new_notes.Place(deck_ids[card.deck], card.position)
            for note_id, each in zip(ids, added, strict=True)
            for card in each.note.cards
        }
        new_notes.add_cards(plan, places)


def _retire_emptied_notes(session: Session, publication: PublicationRow, now: datetime) -> None:
    has_cards = select(CardRow.id).where(CardRow.note_id == NoteRow.id, CardRow.retired_at.is_(None)).exists()
    copies = update(NoteRow).filter_by(owner_id=None, namespace=PUBLISHED_PREFIX + publication.publisher)
    session.connection().execute(
        copies.where(NoteRow.retired_at.is_(None), ~has_cards).values(retired_at=now)
    )


def _write_decks(
    session: Session, publication: PublicationRow, wanted: Sequence[editions.Deck], now: datetime
) -> dict[str, int]:
    rows = {
        row.name: row for row in session.scalars(select(DeckRow).filter_by(publication_id=publication.id))
    }
    delete_lessons(session, [row.id for row in rows.values()])
    for row in rows.values():
        row.retired_at = row.retired_at or now
    for deck in wanted:
        row = rows.setdefault(deck.name, DeckRow(publication_id=publication.id, name=deck.name))
        row.title, row.retired_at = deck.title, None
        session.add(row)
    session.flush()
    session.add_all(PassageRow(deck_id=rows[d.name].id, **passage) for d in wanted for passage in d.passages)
    return {name: row.id for name, row in rows.items()}


def shared_type_id(session: Session, definition: dict[str, Any]) -> int:
    """Finds or adds a shared note type. None is ever changed, since another publication may use it."""
    rows = session.scalars(select(NoteTypeRow).filter_by(owner_id=None)).all()
    row = next((row for row in rows if row.definition == definition), NoteTypeRow(definition=definition))
    session.add(row)
    session.flush()
    return row.id
