"""Writing an .apkg: a zip that holds a collection and a list of media."""

import hashlib
import json
import sqlite3
import zipfile
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, time
from importlib.resources import files
from itertools import chain, count, islice, starmap
from typing import IO

from ardoise_cards.exchange.anki import progress, schema_11
from ardoise_cards.exchange.anki.model import AnkiNote, NoteType, ordinal
from ardoise_cards.exchange.anki.templates import without_markup
from ardoise_cards.notes.characters import unescape
from ardoise_cards.scheduling.policy import Policy

_SCHEMA = files(__package__).joinpath("schema_11.sql").read_text("utf-8")
_DAY_ZERO = date(2020, 1, 1)
_PRESET_ID = 1_790_000_000_000
_NOTES_AT_ONCE = 50
_LOG_COLUMNS = 8
_ROWS_AT_ONCE = 500
_REVLOG = "revlog (id, ease, ivl, lastIvl, factor, time, type, cid, usn)"


def write_package(
    target: IO[bytes],
    notes: Iterable[AnkiNote],
    card_count: int,
    media: Iterable[tuple[str, bytes]],
    policy: Policy,
    now: datetime,
) -> None:
    """`notes` is consumed before `media`. If any card has progress, the policy is written as a preset."""
    with closing(sqlite3.connect(":memory:")) as collection:
        collection.executescript(_SCHEMA)
        _fill(collection, notes, card_count, progress.Calendar(_DAY_ZERO, policy, now))
        collection.commit()
        content = collection.serialize()
    # The default compression level makes the file a sixth smaller, but takes several times as long.
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("collection.anki21", content)
        listing = {}
        for number, (listing[number], content) in enumerate(media):
            archive.writestr(str(number), content)
        archive.writestr("media", json.dumps(listing))


def _fill(
    collection: sqlite3.Connection, notes: Iterable[AnkiNote], card_count: int, calendar: progress.Calendar
) -> None:
    # Anki reads an id as a creation time in milliseconds, and matches by guid and deck name instead.
    first_id = int(calendar.now.timestamp() * 1000) - card_count
    numbered, card_ids, has_progress = enumerate(notes, first_id), count(first_id), False
    deck_ids: dict[str, int] = defaultdict(count(schema_11.DEFAULT_ID + 1).__next__)
    note_ids: dict[NoteType, list[int]] = defaultdict(list)
    log = array("q")
    while batch := list(islice(numbered, _NOTES_AT_ONCE)):
        card_values: list[object] = []
        for note_id, note in batch:
            note_ids[note.note_type].append(note_id)
            for card in note.cards:
                place = (card_id := next(card_ids)), note_id, deck_ids[card.deck], ordinal(card.slot)
                card_values += place + progress.write_schedule(card, calendar)
                log.fromlist(progress.write_reviews(card_id, card.reviews))
                has_progress |= card.state is not None
        _insert(collection, "notes", "(?,?,?,?,0,?,?,?,?,0,'')", [*chain(*starmap(_note_row, batch))])
        _insert(collection, "cards", "(?,?,?,?,0,0,?,?,?,?,?,?,?,?,0,0,0,?)", card_values)
    _insert_reviews(collection, log)
    note_types = _with_unique_ids(note_ids)
    for original, own in note_types.items():
        if own.id != original.id:
            moves = ((own.id, note_id) for note_id in note_ids[original])
            collection.executemany("UPDATE notes SET mid = ? WHERE id = ?", moves)
    _insert_settings(collection, note_types.values(), deck_ids, calendar, has_progress)


def _with_unique_ids(note_types: Iterable[NoteType]) -> dict[NoteType, NoteType]:
    """Two packages may have brought different types under one id. The latest type keeps that id."""
    renumbered: dict[NoteType, NoteType] = {}
    for note_type in sorted(note_types, key=lambda each: (-each.modified, each.name)):
        taken = {each.id for each in renumbered.values()}
        renumbered[note_type] = replace(note_type, id=next(n for n in count(note_type.id) if n not in taken))
    return renumbered


def _insert_reviews(collection: sqlite3.Connection, log: "array[int]") -> None:
    """A review's id is its time, so two reviews in one millisecond are moved apart.

    Sorting needs all the rows in memory. They lie end to end in an array, which takes a quarter of the space.
    """
    if not log:
        return
    import numpy as np  # The import is late, so that starting the service does not load numpy.

    rows = np.frombuffer(log, np.int64).reshape(-1, _LOG_COLUMNS)
    order, ranks = rows[:, 0].argsort(kind="stable"), np.arange(1, len(rows) + 1)
    # Each id is its review's time or one more than the id before, whichever is greater.
    rows[order, 0] = ranks + np.maximum.accumulate(np.maximum(rows[order, 0] - ranks, 0))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        values = rows[order[start : start + _ROWS_AT_ONCE]].ravel().tolist()
        _insert(collection, _REVLOG, "(?,?,?,?,?,?,?,?,0)", values)


def _insert(collection: sqlite3.Connection, table: str, row: str, values: Sequence[object]) -> None:
    """`values` holds the rows end to end. A statement for each row would take much longer."""
    width = row.count("?")
    for start in range(0, len(values), width * _ROWS_AT_ONCE):
        some = values[start : start + width * _ROWS_AT_ONCE]
        collection.execute(f"INSERT INTO {table} VALUES {','.join([row] * (len(some) // width))}", some)


def _note_row(note_id: int, note: AnkiNote) -> tuple[object, ...]:
    first = unescape(without_markup(note.fields[0]))
    checksum = int(hashlib.sha1(first.encode(), usedforsecurity=False).hexdigest()[:8], 16)
    tags, fields = f" {' '.join(note.tags)} ", "\x1f".join(note.fields)
    return note_id, note.guid, note.note_type.id, int(note.revised.timestamp()), tags, fields, first, checksum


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
