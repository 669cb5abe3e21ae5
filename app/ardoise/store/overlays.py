"""A note as one learner reads it: a shared one, under whatever that learner has changed."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, SQLColumnExpression, select
from sqlalchemy.orm import Session

from ardoise.store.tables import CardRow, NoteRow, OverlayRow
from ardoise_cards.notes.note import Fields


@dataclass(frozen=True)
class Wording:
    note_id: int
    user_id: int | None
    """None for the note's own wording."""
    fields: Fields
    tags: list[str]
    revised_at: datetime
    is_edited: bool = False
    is_html: bool = False


def seen_by(session: Session, user_id: int, note: NoteRow) -> Wording:
    return wording(note, session.get(OverlayRow, (user_id, note.id)) if note.owner_id is None else None)


def wording(note: NoteRow, overlay: OverlayRow | None = None) -> Wording:
    if overlay is None:
        return Wording(note.id, None, note.fields, note.tags, note.revised_at, is_html=note.format == "anki")
    return Wording(
        note.id,
        overlay.user_id,
        note.fields if overlay.fields is None else overlay.fields,
        note.tags if overlay.tags is None else overlay.tags,
        max(overlay.revised_at, note.revised_at),
        is_edited=overlay.fields is not None or overlay.tags is not None,
        is_html=note.format == "anki",
    )


def is_edited(user_id: int) -> ColumnElement[bool]:
    """True of a card."""
    differs = OverlayRow.fields.is_not(None) | OverlayRow.tags.is_not(None)
    return CardRow.note_id.in_(select(OverlayRow.note_id).where(OverlayRow.user_id == user_id, differs))


def applies(
    user_id: int, note_id: SQLColumnExpression[Any], indexed_for: SQLColumnExpression[Any]
) -> ColumnElement[bool]:
    """An index holds each note's own wording and each overlay's. True of the one that this learner reads."""
    overlaid = select(OverlayRow.note_id).where(OverlayRow.user_id == user_id)
    return (indexed_for == user_id) | (indexed_for.is_(None) & note_id.not_in(overlaid))
