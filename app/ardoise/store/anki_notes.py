"""Notes in Anki's HTML format: their types, their cards and the names of their files."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import Text, bindparam, cast, select
from sqlalchemy.orm import Session

from ardoise.store import new_notes, notes
from ardoise.store.base import is_indexable
from ardoise.store.plan import Plan
from ardoise.store.tables import CardRow, MediaNameRow, NoteRow, NoteTypeRow
from ardoise_cards.exchange.anki import schema_11
from ardoise_cards.exchange.anki.model import AnkiNote, NoteType, origin
from ardoise_cards.notes.note import ANY_LANGUAGE, Fields, Kind, field_text

# The namespace of notes from Anki. Its colon keeps any deck file from using it.
_NAMESPACE = "anki:"
_DEFINITION = select(cast(NoteTypeRow.definition, Text)).where(NoteTypeRow.id == bindparam("id"))


def note_type(session: Session, note: NoteRow) -> NoteType:
    return type_with_id(session, note.note_type_id)


def type_with_id(session: Session, type_id: int | None) -> NoteType:
    if type_id not in (known := _types(session)):
        known[type_id] = _parsed(session.connection().execute(_DEFINITION, {"id": type_id}).scalar_one())
    return known[type_id]


def _types(session: Session) -> dict[int | None, NoteType]:
    known: dict[int | None, NoteType] = session.info.setdefault("note_types", {})
    return known


@lru_cache(maxsize=32)
def _parsed(definition: str) -> NoteType:
    return schema_11.to_note_type(json.loads(definition))


def texts(anki_type: NoteType, fields: Fields) -> list[str]:
    return [field_text(fields, field.name, ANY_LANGUAGE) for field in anki_type.fields]


def stored_name(session: Session, note: NoteRow, name: str) -> str | None:
    if note.media_names is not None:
        return note.media_names.get(name)
    return session.scalar(select(MediaNameRow.stored_name).filter_by(owner_id=note.owner_id, name=name))


def stored_names(session: Session, user_id: int) -> dict[str, str]:
    query = select(MediaNameRow.name, MediaNameRow.stored_name).filter_by(owner_id=user_id)
    return dict(session.execute(query).all())


def type_id(plan: Plan, wanted: NoteType) -> int:
    """Finds, updates or adds the note type. One whose fields or templates have other names is a new type."""

    def shape(each: NoteType) -> object:
        names = [[part.name for part in parts] for parts in (each.fields, each.templates)]
        return each.id, each.is_cloze, names

    query = select(NoteTypeRow).filter_by(owner_id=plan.owner_id).order_by(NoteTypeRow.id)
    rows = [*plan.session.scalars(query), *plan.new_types]
    parsed = ((row, schema_11.to_note_type(row.definition)) for row in rows)
    row, known = next((each for each in parsed if shape(each[1]) == shape(wanted)), (None, wanted))
    if row is None:
        row = plan.add_type(schema_11.from_note_type(wanted))
    elif wanted.modified > known.modified and replace(known, modified=wanted.modified) != wanted:
        row.definition = schema_11.from_note_type(wanted)
    # `note_type` would not find the planned definition in the database.
    _types(plan.session).setdefault(row.id, schema_11.to_note_type(row.definition))
    return row.id


def digest(fields: Sequence[str]) -> str:
    """A hash of a note's text, which ignores the order of the fields and any empty ones."""
    return hashlib.sha256("\x1f".join(sorted(filter(None, fields))).encode()).hexdigest()[:16]


def with_short_guid(note: AnkiNote) -> AnkiNote:
    """Replaces a guid that no index can hold with its hash. Anki's own guids have ten characters."""
    return note if is_indexable(note.guid) else replace(note, guid=digest([ascii(note.guid)]))


def identity(guid: str) -> tuple[str, str]:
    """The note's namespace and permanent id. Ardoise's own exports keep them in either language."""
    return origin(guid) or (_NAMESPACE, guid)


def fields_of(note: AnkiNote) -> Fields:
    named = zip(note.note_type.fields, note.fields, strict=True)
    return {field.name: {ANY_LANGUAGE: text} for field, text in named}


def content(note: AnkiNote, note_type_id: int) -> dict[str, Any]:
    """The columns that a newer version of a note replaces."""
    return {
        "note_type_id": note_type_id,
        "fields": fields_of(note),
        "tags": list(note.tags),
        "revised_at": note.revised,
        "anki_digest": digest(note.fields),
    }


def add(plan: Plan, added: Sequence[tuple[AnkiNote, int]]) -> dict[str, int]:
    """Adds notes, each given with the id of its note type. Returns their provisional ids by guid."""
    rows = [
        {"kind": Kind.ANKI, "anki_guid": note.guid}
        | content(note, note_type_id)
        | dict(zip(("namespace", "permanent_id"), identity(note.guid), strict=True))
        for note, note_type_id in added
    ]
    ids = new_notes.add_rows(plan, rows)
    return {note.guid: note_id for (note, _), note_id in zip(added, ids, strict=True)}


def follow_edit(note: NoteRow, slots_before: Sequence[str], slots_now: Sequence[str], now: datetime) -> None:
    """Adds or retires only the cards that an edit fills or empties. A card deleted in Anki stays deleted."""
    first, cards = notes.first_card(note), {card.slot: card for card in note.cards}
    for slot in (slot for slot in slots_now if slot not in slots_before):
        if slot in cards:
            cards[slot].retired_at = None
        else:
            note.cards.append(CardRow(slot=slot, deck_id=first.deck_id, position=first.position))
    for slot in set(slots_before).difference(slots_now).intersection(cards):
        cards[slot].retired_at = now
