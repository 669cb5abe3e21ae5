"""The earlier texts of a learner's note, by which an import tells their edits from a file's corrections.

A note that never changed is its own base, and stores none. At its first change it keeps its first text. It
then keeps the text that each source, such as tables or Anki, last gave. So a correction that came from one
source counts as an edit for the others, and their older files cannot take it back.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.store.tables import ImportRow, NoteRow
from ardoise_cards.exchange.merging import Base
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import Kind

_FIRST = "first"


def load(session: Session, note: NoteRow, source: str) -> tuple[Base, datetime]:
    """The note's merge base for this source, and the date of that text."""
    if note.bases is None:
        return _first_base(session, note)
    stored = note.bases.get(source) or note.bases[_FIRST]
    kind, tags = stored["kind"] and Kind(stored["kind"]), stored["tags"]
    base = Base(kind, stored["fields"], None if tags is None else tuple(tags))
    return base, datetime.fromisoformat(stored["revised"])


def has_base(note: NoteRow, source: str) -> bool:
    return source in (note.bases or {})


def keep_first(session: Session, note: NoteRow) -> None:
    """Stores the note's first text, unless it is already stored. Call this before the note changes."""
    if not note.bases:
        note.bases = _bases(session, note)


def record(session: Session, note: NoteRow, source: str, incoming: Draft, revised: datetime) -> None:
    """Makes the incoming text the base for this source. Call this before the note changes."""
    note.bases = {**_bases(session, note), source: _stored(Base.of(incoming), revised)}


def _bases(session: Session, note: NoteRow) -> dict[str, Any]:
    return note.bases or {_FIRST: _stored(*_first_base(session, note))}


def _stored(base: Base, revised: datetime) -> dict[str, Any]:
    tags = None if base.tags is None else list(base.tags)
    return {"kind": base.kind, "fields": base.fields, "tags": tags, "revised": revised.isoformat()}


def _first_base(session: Session, note: NoteRow) -> tuple[Base, datetime]:
    """Infers the base of a note that stores none. A change that no import recorded is the learner's."""
    imported_at, revised_until = _import_dates(session, note) or (note.revised_at, note.revised_at)
    if note.reworded_at and not _was_reworded_by_an_import(session, note):
        return Base(), min(imported_at, note.revised_at)
    if note.revised_at > revised_until:  # Its tags or its kind may have been edited.
        return Base(fields=note.fields), note.revised_at
    return Base(Kind(note.kind), note.fields, tuple(note.tags)), note.revised_at


def _import_dates(session: Session, note: NoteRow) -> tuple[datetime, datetime] | None:
    """When the note was imported, and the latest revision date that this import gave to any note."""
    known: dict[int, tuple[datetime, datetime]] = session.info.setdefault("import_dates", {})
    if note.import_id and note.import_id not in known:
        query = select(ImportRow.created_at, ImportRow.revised_until).filter_by(id=note.import_id)
        at, until = session.connection().execute(query).one()
        known[note.import_id] = at, max(at, until or at)
    return known.get(note.import_id or 0)


def _was_reworded_by_an_import(session: Session, note: NoteRow) -> bool:
    known: dict[object, set[int]] = session.info.setdefault("reworded_by_imports", {})
    if (moment := (note.owner_id, note.reworded_at)) not in known:
        query = select(ImportRow.replaced).filter_by(user_id=note.owner_id, created_at=note.reworded_at)
        changes = ((replaced or {}).get("notes", {}) for replaced in session.connection().scalars(query))
        known[moment] = {int(key) for each in changes for key, former in each.items() if "fields" in former}
    return note.id in known[moment]
