"""Moving, deleting, restoring and tagging notes. Each function returns how many notes it changed."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy.orm import Session, selectinload

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.core.names import tidy_name
from ardoise.services.library import deck_tree
from ardoise.store import notes, overlays
from ardoise.store.database import Database
from ardoise.store.tables import NoteRow
from ardoise_cards.notes import draft
from ardoise_cards.notes.deck_file import MAX_NAME_CHARACTERS, deck_name
from ardoise_cards.notes.section_reader import MAX_FIELD_CHARACTERS, MAX_TAG_CHARACTERS


def move(database: Database, learner: Learner, note_ids: Collection[int], deck: str) -> int:
    """Creates the deck if it does not exist. Shared notes are not moved."""
    name = valid_deck_name(deck)
    with database.writing(learner.id) as session:
        rows = [row for row in _rows(session, learner, note_ids) if row.owner_id and not row.retired_at]
        if not rows:
            return 0
        deck_id = notes.deck_named(session, learner.id, deck_tree.resolve_name(session, learner, name)).id
        moved = [row for row in rows if any(card.deck_id != deck_id for card in row.cards)]
        for row in moved:
            for card in row.cards:
                card.deck_id = deck_id
        return len(moved)


def delete(database: Database, learner: Learner, note_ids: Collection[int], now: datetime) -> int:
    """The history is kept for `restore`. Shared notes are not deleted: they can only be suspended."""
    with database.writing(learner.id) as session:
        rows = [row for row in _rows(session, learner, note_ids) if row.owner_id and not row.retired_at]
        for row in rows:
            notes.retire(row, now)
        return len(rows)


def restore(database: Database, learner: Learner, note_ids: Collection[int]) -> int:
    """Restoring a note also restores its deck, if the deck was deleted."""
    with database.writing(learner.id) as session:
        rows = [row for row in _rows(session, learner, note_ids) if row.owner_id]
        rows = [row for row in rows if any(map(notes.can_be_restored, row.cards))]
        notes.restore(*rows)
        return len(rows)


def retag(
    database: Database,
    learner: Learner,
    note_ids: Collection[int],
    add: Sequence[str],
    remove: Sequence[str],
    now: datetime,
) -> int:
    """On a shared note, the new tags are stored in the learner's overlay."""
    added, removed = draft.tidy_tags(add), {tag.lower() for tag in draft.tidy_tags(remove)}
    changed = []
    with database.writing(learner.id) as session:
        for row in _rows(session, learner, note_ids):
            seen = overlays.seen_by(session, learner.id, row)
            held = {tag.lower() for tag in seen.tags}
            new = {tag.lower(): tag for tag in added if tag.lower() not in held}
            tags = [tag for tag in (*seen.tags, *new.values()) if tag.lower() not in removed]
            if tags == seen.tags:
                continue
            if any(draft.tag_faults(tags)):
                raise RefusalError(
                    "A tag has at most %(each)s characters, and a note’s tags %(total)s in all.",
                    each=MAX_TAG_CHARACTERS,
                    total=MAX_FIELD_CHARACTERS,
                )
            changed.append(notes.reword(session, learner.id, row, seen.fields, tags, now))
        notes.index(session, changed)
    return len(changed)


def valid_deck_name(typed: str) -> str:
    name = deck_name(tidy_name(typed))
    if name is None:
        raise RefusalError(
            "A deck needs a name of 1 to %(most)s characters, with text on both sides of each “::”.",
            most=MAX_NAME_CHARACTERS,
        )
    return name


def _rows(session: Session, learner: Learner, note_ids: Collection[int]) -> Sequence[NoteRow]:
    query = notes.visible_to(learner.id).where(NoteRow.id.in_(note_ids))
    return session.scalars(query.options(selectinload(NoteRow.cards))).all()
