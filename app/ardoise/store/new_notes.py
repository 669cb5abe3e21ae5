"""Adding many notes and cards at once, without the cost of an object for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session

from ardoise.store import bulk, notes
from ardoise.store.base import as_json
from ardoise.store.overlays import Wording
from ardoise.store.tables import CardRow, NoteRow
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import Kind, slots_of

_JSON_COLUMNS = ("fields", "tags", "needs")

Place = tuple[int, int]
"""A card's deck and position."""


@dataclass(frozen=True)
class NewNote:
    namespace: str
    permanent_id: str
    draft: Draft
    deck_id: int
    needs: Sequence[str] = ()
    revised: datetime | None = None


def add(session: Session, user_id: int, import_id: int, added: Sequence[NewNote], now: datetime) -> int:
    """Of Markdown notes, whose cards queue last. Returns how many there are."""
    rows = [
        {"namespace": note.namespace, "permanent_id": note.permanent_id, "kind": note.draft.kind}
        | {"fields": dict(note.draft.fields), "tags": list(note.draft.tags), "needs": list(note.needs)}
        | {"revised_at": note.revised or now}
        for note in added
    ]
    position, places = notes.next_position(session), {}
    for note, note_id in zip(added, add_rows(session, user_id, import_id, rows), strict=True):
        for slot in slots_of(note.draft.kind, note.draft.fields):
            places[note_id, slot] = note.deck_id, position
            position += 1
    return len(add_cards(session, import_id, places))


def add_rows(session: Session, user_id: int, import_id: int, rows: Sequence[Mapping[str, Any]]) -> list[int]:
    """Inserts and indexes notes given as columns. Returns their ids, in order."""
    if not rows:
        return []
    names, shared = list(rows[0]), {"owner_id": user_id, "import_id": import_id, "needs": "[]"}
    values = [[as_json(row[name]) if name in _JSON_COLUMNS else row[name] for name in names] for row in rows]
    inserted = bulk.insert(
        session.connection(), NoteRow.__table__, names, values, shared, ("namespace", "permanent_id", "id")
    )
    by_identity = {(namespace, name): note_id for namespace, name, note_id in inserted}
    ids = [by_identity[row["namespace"], row["permanent_id"]] for row in rows]
    wordings = [
        Wording(key, user_id, row["fields"], row["tags"], row["revised_at"], is_html=row["kind"] == Kind.ANKI)
        for key, row in zip(ids, rows, strict=True)
    ]
    notes.index_new(session, wordings)
    return ids


def add_cards(
    session: Session, import_id: int, places: Mapping[tuple[int, str], Place]
) -> dict[tuple[int, str], int]:
    """Both are by note and slot."""
    names, rows = ("note_id", "slot", "deck_id", "position"), [key + place for key, place in places.items()]
    inserted = bulk.insert(
        session.connection(),
        CardRow.__table__,
        names,
        rows,
        {"import_id": import_id},
        ("note_id", "slot", "id"),
    )
    return {(note_id, slot): card_id for note_id, slot, card_id in inserted}
