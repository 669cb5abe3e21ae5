"""Writing an .apkg: a zip that holds a collection and a list of media."""

import hashlib
import json
import sqlite3
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, time
from importlib.resources import files
from itertools import count
from typing import IO

from ardoise_cards.exchange.anki import progress, schema_11
from ardoise_cards.exchange.anki.model import AnkiNote, NoteType, ordinal
from ardoise_cards.exchange.anki.templates import without_markup
from ardoise_cards.notes.characters import unescape
from ardoise_cards.scheduling.policy import Policy

_SCHEMA = files(__package__).joinpath("schema_11.sql").read_text("utf-8")
_DAY_ZERO = date(2020, 1, 1)
_PRESET_ID = 1_790_000_000_000


def write_package(
    target: IO[bytes],
    notes: Sequence[AnkiNote],
    media: Iterable[tuple[str, bytes]],
    policy: Policy,
    now: datetime,
) -> None:
    """If any card has a state, the policy goes too, as the preset of every deck."""
    calendar, note_types = progress.Calendar(_DAY_ZERO, policy, now), _with_own_ids(notes)
    names = sorted({card.deck for note in notes for card in note.cards})
    deck_ids = {name: schema_11.DEFAULT_ID + 1 + place for place, name in enumerate(names)}
    # Anki reads an id as a creation time in milliseconds, and matches by guid and deck name instead.
    first_id = int(now.timestamp() * 1000) - sum(len(note.cards) for note in notes)
    card_ids, note_rows, card_rows, log_rows = count(first_id), [], [], []
    for note_id, note in enumerate(notes, first_id):
        note_rows.append(_note_row(note_id, note, note_types[note.note_type].id))
        for card, card_id in zip(note.cards, card_ids, strict=False):
            place = card_id, note_id, deck_ids[card.deck], ordinal(card.slot)
            card_rows.append((*place, *progress.write_schedule(card, calendar)))
            log_rows += [(card_id, *row) for row in progress.write_reviews(card.reviews)]
    has_progress = any(card.state for note in notes for card in note.cards)
    with closing(sqlite3.connect(":memory:")) as collection:
        collection.executescript(_SCHEMA)
        _insert_settings(collection, note_types.values(), deck_ids, calendar, has_progress)
        collection.executemany("INSERT INTO notes VALUES (?,?,?,?,0,?,?,?,?,0,'')", note_rows)
        collection.executemany("INSERT INTO cards VALUES (?,?,?,?,0,0,?,?,?,?,?,?,?,?,0,0,0,?)", card_rows)
        collection.executemany("INSERT INTO revlog VALUES (?,?,0,?,?,?,?,?,?)", _with_own_times(log_rows))
        collection.commit()
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("collection.anki21", collection.serialize())
            listing = {}
            for number, (listing[number], content) in enumerate(media):
                archive.writestr(str(number), content, compresslevel=1)
            archive.writestr("media", json.dumps(listing))


def _with_own_ids(notes: Iterable[AnkiNote]) -> dict[NoteType, NoteType]:
    """Two packages may have brought different types under one id. The latest keeps it."""
    renumbered: dict[NoteType, NoteType] = {}
    for note_type in sorted({note.note_type for note in notes}, key=lambda each: (-each.modified, each.name)):
        taken = {each.id for each in renumbered.values()}
        renumbered[note_type] = replace(note_type, id=next(n for n in count(note_type.id) if n not in taken))
    return renumbered


def _with_own_times(rows: Iterable[tuple[int, ...]]) -> Iterable[tuple[int, ...]]:
    """A review's id is its time, so two in one millisecond are moved apart."""
    last = 0
    for card_id, at_ms, *others in sorted(rows, key=lambda row: row[1]):
        last = max(at_ms, last + 1)
        yield last, card_id, *others


def _note_row(note_id: int, note: AnkiNote, type_id: int) -> tuple[object, ...]:
    first = unescape(without_markup(note.fields[0]))
    checksum = int(hashlib.sha1(first.encode(), usedforsecurity=False).hexdigest()[:8], 16)
    tags, fields = f" {' '.join(note.tags)} ", "\x1f".join(note.fields)
    return note_id, note.guid, type_id, int(note.revised.timestamp()), tags, fields, first, checksum


def _insert_settings(
    collection: sqlite3.Connection,
    note_types: Iterable[NoteType],
    deck_ids: Mapping[str, int],
    calendar: progress.Calendar,
    has_progress: bool,
) -> None:
    policy, seconds = calendar.policy, int(calendar.now.timestamp())
    preset_id = _PRESET_ID if has_progress else schema_11.DEFAULT_ID
    settings = (
        # Without schedVer 2, Anki takes the collection for an old one and rewrites learning ratings.
        {"schedVer": 2, "creationOffset": 0, "rollover": policy.rollover_hour},
        {each.id: schema_11.from_note_type(each) for each in note_types},
        {deck_id: schema_11.deck(deck_id, name, preset_id) for name, deck_id in deck_ids.items()},
        # Asked to import presets, Anki fails unless it finds that of each deck, the default one included.
        {key: schema_11.preset(key, policy, seconds) for key in (schema_11.DEFAULT_ID, preset_id)},
    )
    created = int(datetime.combine(calendar.day_zero, time(12), UTC).timestamp())
    collection.execute(
        "INSERT INTO col VALUES (1,?,?,?,11,0,0,0,?,?,?,?,'{}')",
        (created, 1000 * seconds, 1000 * seconds, *map(json.dumps, settings)),
    )
