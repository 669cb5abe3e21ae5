"""Writing an .apkg: a zip that holds a collection and a list of media."""

import hashlib
import html
import io
import json
import re
import sqlite3
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files
from itertools import count
from typing import Any

from ardoise_cards.exchange.anki.note_types import NOTE_TYPES, as_schema_11

_SCHEMA = files(__package__).joinpath("schema_11.sql").read_text("utf-8")
_CREATED = 1_577_880_000  # Noon UTC on 1 January 2020: Anki counts due days from it.
_DEFAULT_DECK_ID = 1


@dataclass(frozen=True)
class AnkiCard:
    slot: str
    deck: str
    position: int


@dataclass(frozen=True)
class AnkiNote:
    guid: str
    kind: str
    fields: Mapping[str, str]
    tags: Sequence[str]
    revised: datetime
    """When the text last changed. The export time would overwrite edits made in Anki."""
    cards: Sequence[AnkiCard]


def guid(namespace: str, note_id: str, kind: str, language: str) -> str:
    """Permanent, and readable so that a package leads back to its notes.

    Anki refuses to change a note's type, hence the kind, and ignores a second note with the same guid,
    hence the language.
    """
    return f"ardoise:{namespace}:{note_id}:{kind}:{language}"


def write_package(notes: Sequence[AnkiNote], media: Mapping[str, bytes], now: datetime) -> bytes:
    names = sorted({card.deck for note in notes for card in note.cards})
    deck_ids = {name: _DEFAULT_DECK_ID + 1 + place for place, name in enumerate(names)}
    # Anki reads an id as a creation time in milliseconds, and matches by guid and deck name instead.
    first_id = int(now.timestamp() * 1000) - sum(len(note.cards) for note in notes)
    card_ids = count(first_id)
    with closing(sqlite3.connect(":memory:")) as collection:
        collection.executescript(_SCHEMA)
        _insert_settings(collection, {note.kind for note in notes}, deck_ids, now)
        for note_id, note in enumerate(notes, first_id):
            collection.execute("INSERT INTO notes VALUES (?,?,?,?,0,?,?,?,?,0,'')", _note_row(note_id, note))
            collection.executemany(
                "INSERT INTO cards VALUES (?,?,?,?,0,0,0,0,?,0,0,0,0,0,0,0,0,'')",
                [
                    (next(card_ids), note_id, deck_ids[c.deck], _ordinal(c.slot), c.position + 1)
                    for c in note.cards
                ],
            )
        collection.commit()
        package = io.BytesIO()
        with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("collection.anki21", collection.serialize())
            archive.writestr("media", json.dumps(dict(enumerate(media))))
            for number, content in enumerate(media.values()):
                archive.writestr(str(number), content)
    return package.getvalue()


def _ordinal(slot: str) -> int:
    return int(slot[1:]) - 1 if slot.startswith("c") else ("forward", "reverse").index(slot)


def _note_row(note_id: int, note: AnkiNote) -> tuple[object, ...]:
    note_type = NOTE_TYPES[note.kind]
    fields = [note.fields.get(name, "") for name in note_type.fields]
    sort_field = html.unescape(re.sub(r"<[^>]*>", "", fields[0]))
    checksum = int(hashlib.sha1(sort_field.encode(), usedforsecurity=False).hexdigest()[:8], 16)
    tags = f" {' '.join(note.tags)} "
    revised = int(note.revised.timestamp())
    return note_id, note.guid, note_type.id, revised, tags, "\x1f".join(fields), sort_field, checksum


def _insert_settings(
    collection: sqlite3.Connection, kinds: set[str], deck_ids: Mapping[str, int], now: datetime
) -> None:
    # Without schedVer 2, Anki takes the collection for an old one and rewrites learning ratings.
    configuration = {"schedVer": 2, "creationOffset": 0}
    note_types = {NOTE_TYPES[kind].id: as_schema_11(NOTE_TYPES[kind]) for kind in sorted(kinds)}
    decks = {deck_id: _deck(deck_id, name) for name, deck_id in deck_ids.items()}
    milliseconds = int(now.timestamp() * 1000)
    collection.execute(
        "INSERT INTO col VALUES (1,?,?,?,11,0,0,0,?,?,?,'{}','{}')",
        (_CREATED, milliseconds, milliseconds, *map(json.dumps, (configuration, note_types, decks))),
    )


def _deck(deck_id: int, name: str) -> dict[str, Any]:
    counters = {counter: [0, 0] for counter in ("newToday", "revToday", "lrnToday", "timeToday")}
    return {
        "id": deck_id,
        "name": name,
        "desc": "",
        "mod": 0,
        "usn": 0,
        "dyn": 0,
        "conf": 1,
        "collapsed": False,
        **counters,
    }
