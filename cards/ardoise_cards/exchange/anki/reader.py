"""Reading an .apkg or a .colpkg, note by note, without Anki."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, date, datetime, timedelta
from functools import cache
from itertools import groupby, islice
from lzma import LZMAError
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from zstandard import ZstdError

from ardoise_cards.exchange.anki import progress, protobuf, schema_11
from ardoise_cards.exchange.anki.container import Container
from ardoise_cards.exchange.anki.model import AnkiCard, AnkiNote, Field, NoteType, Template
from ardoise_cards.scheduling.policy import Policy
from ardoise_cards.scheduling.state import PastReview
from ardoise_messages import RefusalError

MAX_ROWS = {"notes": 1_000_000, "cards": 1_000_000, "revlog": 10_000_000}
MAX_NOTE_CHARACTERS = 5_000_000
_MAX_ORDINAL = 65_535
_MAX_TYPE_ID = 2**63 - 2**32  # An export may give a type one of the next ids.
_SEPARATOR = "\x1f"
# A corrupt package makes zipfile, sqlite3 or json raise one of these, as does a value of the wrong type.
_CORRUPTION_ERRORS = (
    *(BadZipFile, EOFError, zlib.error, ZstdError, LZMAError, RuntimeError, sqlite3.Error),
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError),
)

# A card in a filtered deck keeps its original deck in `odid` and its original due date in `odue`.
_DUE = "iif(c.odid AND c.odue, c.odue, c.due)"
_CARDS = f"""
    SELECT n.id, n.guid, n.mid, n.mod, CAST(n.tags AS TEXT), n.flds, c.id, c.ord, iif(c.odid, c.odid, c.did),
        c.type, c.queue, {_DUE}, c.ivl, c.factor, c.reps, c.lapses, c."left", c.data
    FROM notes n LEFT JOIN cards c ON c.nid = n.id ORDER BY n.id, c.ord
"""
# SQLite does not enforce column types, so each value is cast.
_INTEGER = "ifnull(CAST({} AS INTEGER), 0)".format
# An export writes these columns back, and Anki reads them as 32-bit integers.
_FIGURES = ", ".join(
    f"max({least}, min({_INTEGER(column)}, {2**31 - 1}))"
    for column, least in (("ivl", -(2**31)), ("lastIvl", -(2**31)), ("factor", 0))
)
_REVIEW = f"cid, {_INTEGER('id')}, {_INTEGER('ease')}, {_FIGURES}, {_INTEGER('time')}, {_INTEGER('type')}"
# The driver is slow with each value, so the rows come as one JSON text.
_LOG = f"""
    SELECT json_group_array(json_array({_REVIEW})) FROM revlog WHERE cid IN (SELECT value FROM json_each(?))
"""
_NOTES_AT_ONCE = 100


class Package:
    def __init__(self, container: Container, collection: sqlite3.Connection, cursors: ExitStack) -> None:
        """`cursors` closes half-read cursors, which would stop Windows from deleting the file."""
        self._container, self._collection, self._cursors = container, collection, cursors
        # A view or a trigger is a program, which could run for ever.
        if self._scalar("SELECT count(*) FROM sqlite_master WHERE type IN ('view', 'trigger')"):
            raise ValueError("it holds views or triggers")
        self.counts = {table: self._scalar(f"SELECT count(*) FROM {table}") for table in MAX_ROWS}
        if any(self.counts[table] > most for table, most in MAX_ROWS.items()):
            raise RefusalError(
                "The package holds over %(cards)s cards or %(revlog)s reviews. Export fewer decks.",
                **MAX_ROWS,
            )
        # Bytes are quicker to count than characters, and never fewer.
        long = "SELECT flds FROM notes WHERE length(CAST(flds AS BLOB)) > ?"
        with closing(collection.execute(long, [MAX_NOTE_CHARACTERS])) as rows:
            if any(len(fields) > MAX_NOTE_CHARACTERS for (fields,) in rows):
                raise RefusalError("A note is over %(most)s characters long.", most=MAX_NOTE_CHARACTERS)
        # The size is in KiB. Reviews are stored by time but read by card, which needs a large cache.
        collection.execute("PRAGMA cache_size = -32000")
        collection.execute("CREATE INDEX IF NOT EXISTS ix_revlog_cid ON revlog (cid)")
        if self._scalar("SELECT count(*) FROM sqlite_master WHERE name = 'notetypes'"):
            self._read_settings_tables()
        else:
            self._read_settings_json()
        if any(abs(each.id) > _MAX_TYPE_ID for each in self._note_types.values()):
            raise ValueError("the id of a note type is too large")
        self._members = container.media_members()
        self.media_names = list(self._members)
        places = self._rows(f"SELECT DISTINCT {_DUE} FROM cards c WHERE type = 0 ORDER BY 1")
        self._positions = {due: position for position, (due,) in enumerate(places)}

    def shared_guids(self) -> set[str]:
        """The guids that belong to more than one note."""
        with _refuse_if_corrupt():
            return {
                str(guid) for (guid,) in self._rows("SELECT guid FROM notes GROUP BY 1 HAVING count(*) > 1")
            }

    def media(self, name: str) -> bytes | None:
        """The file's content, or None if it is too large."""
        with _refuse_if_corrupt():
            return self._container.read(self._members[name])

    def notes(self, policy: Policy, now: datetime, with_progress: bool) -> Iterator[AnkiNote]:
        """A card's position is its rank among the new cards. A card that was studied has position 0."""
        with _refuse_if_corrupt():
            calendar = progress.Calendar(self._day_zero(policy), policy, now)
            cursor = self._cursors.enter_context(closing(self._collection.cursor()))
            by_note = (list(rows) for _, rows in groupby(cursor.execute(_CARDS), key=itemgetter(0)))
            note_type_of = cache(self._usable_note_type)
            while batch := list(islice(by_note, _NOTES_AT_ONCE)):
                ids = [row[6] for rows in batch for row in rows]
                reviews = self._reviews(ids, calendar) if with_progress else None
                for rows in batch:
                    _, guid, type_id, modified, tags, fields = rows[0][:6]
                    note_type = note_type_of(type_id)
                    by_ordinal = {row[7]: row for row in rows if row[6] and 0 <= row[7] <= _MAX_ORDINAL}
                    cards = [self._card(note_type, row, calendar, reviews) for row in by_ordinal.values()]
                    texts, revised = _split_fields(fields, note_type), calendar.past_moment(modified)
                    yield AnkiNote(str(guid), note_type, texts, tags.split(), revised, cards)

    def _reviews(self, card_ids: list[int], calendar: progress.Calendar) -> dict[int, list[PastReview]]:
        has_three_buttons = self._settings.get("schedVer", 1) == 1
        [(log,)] = self._rows(_LOG, json.dumps(card_ids))
        by_card = groupby(sorted(json.loads(log)), key=itemgetter(0))
        return {key: progress.read_reviews(rows, has_three_buttons, calendar) for key, rows in by_card}

    def _usable_note_type(self, type_id: int) -> NoteType:
        if (note_type := self._note_types.get(type_id)) is None:
            raise ValueError(f"the note type {type_id} is missing")
        if len({field.name for field in note_type.fields}) < max(1, len(note_type.fields)):
            raise ValueError(f"the fields of {note_type.name} have no names of their own")
        return note_type

    def _card(
        self,
        note_type: NoteType,
        row: tuple[Any, ...],
        calendar: progress.Calendar,
        reviews_by_card: dict[int, list[PastReview]] | None,
    ) -> AnkiCard:
        """Without `reviews_by_card`, the card comes without its progress."""
        card_id, ordinal, deck_id = row[6:9]
        schedule = progress.Schedule._make([*[int(number or 0) for number in row[9:-1]], str(row[-1] or "")])
        slot, deck = note_type.slot(int(ordinal)), self._decks.get(deck_id, "Default")
        position = 0 if schedule.type else self._positions.get(schedule.due, 0)
        if reviews_by_card is None:
            return AnkiCard(slot, deck, position)
        reviews = reviews_by_card.get(card_id, [])
        state, has_memory = progress.read_state(schedule, reviews, calendar)
        return AnkiCard(slot, deck, position, state, reviews, has_memory)

    def _day_zero(self, policy: Policy) -> date:
        """The date on the author's clock when the collection was made."""
        created = datetime.fromtimestamp(0, UTC) + timedelta(seconds=self._scalar("SELECT crt FROM col"))
        if (minutes_west := self._settings.get("creationOffset")) is None:
            return created.astimezone(policy.zone).date()
        return (created - timedelta(minutes=minutes_west)).date()

    def _read_settings_json(self) -> None:
        settings, types, decks = (
            json.loads(self._scalar(f"SELECT {c} FROM col")) for c in ("conf", "models", "decks")
        )
        self._settings: dict[str, Any] = settings
        self._note_types = {
            int(key): schema_11.to_note_type({**each, "id": key}) for key, each in types.items()
        }
        self._decks = {int(key): str(deck["name"]) for key, deck in decks.items()}

    def _read_settings_tables(self) -> None:
        wanted = "SELECT key, val FROM config WHERE key IN ('schedVer', 'creationOffset')"
        self._settings = {key: json.loads(value) for key, value in self._rows(wanted)}
        self._decks = {
            key: name.replace(_SEPARATOR, "::") for key, name in self._rows("SELECT id, name FROM decks")
        }
        types = self._rows("SELECT id, name, mtime_secs, config FROM notetypes")
        self._note_types = {row[0]: self._note_type(*row) for row in types}

    def _note_type(self, type_id: int, name: str, modified: int, config: bytes) -> NoteType:
        def parts(table: str) -> list[tuple[str, bytes]]:
            query = f"SELECT CAST(ifnull(name, '') AS TEXT), config FROM {table} WHERE ntid = ? ORDER BY ord"
            return self._rows(query, type_id)

        text, integer = protobuf.text, protobuf.integer
        return NoteType(
            id=int(type_id),
            name=str(name),
            fields=tuple(Field(name, integer(own, 9)) for name, own in parts("fields")),
            templates=tuple(
                Template(name, text(own, 1), text(own, 2), integer(own, 8))
                for name, own in parts("templates")
            ),
            is_cloze=integer(config, 1) == 1,
            css=text(config, 3),
            modified=int(modified),
            sort_field=integer(config, 2) or 0,
            latex_header=text(config, 5),
            latex_footer=text(config, 6),
            latex_as_svg=bool(integer(config, 7)),
            stock_kind=integer(config, 9) or 0,
        )

    def _scalar(self, query: str) -> Any:
        return self._rows(f"{query} LIMIT 1")[0][0]

    def _rows(self, query: str, *values: object) -> list[Any]:
        with closing(self._collection.cursor()) as cursor:
            return cursor.execute(query, values).fetchall()


@contextmanager
def open_package(path: Path) -> Iterator[Package]:
    with _refuse_if_corrupt():
        archive = ZipFile(path)
    with archive, TemporaryDirectory() as folder:
        unpacked = Path(folder, "collection")
        with _refuse_if_corrupt():
            container = Container(archive)
            container.unpack_collection(unpacked)
        with closing(sqlite3.connect(unpacked)) as collection, ExitStack() as cursors:
            collection.text_factory = lambda text: text.decode(errors="replace").replace("\0", "\ufffd")
            collection.create_collation(
                "unicase", lambda a, b: (a.lower() > b.lower()) - (a.lower() < b.lower())
            )
            with _refuse_if_corrupt():
                package = Package(container, collection, cursors)
            yield package


@contextmanager
def _refuse_if_corrupt() -> Iterator[None]:
    try:
        yield
    except OSError as error:  # A full disk, or an offset that leads outside the file.
        raise RefusalError(
            "This zip cannot be unpacked (%(cause)s).", cause=error.strerror or error
        ) from error
    except _CORRUPTION_ERRORS as error:
        raise RefusalError(
            "This is not a whole Anki package (%(cause)s). Download or export it again.",
            cause=str(error)[:100],
        ) from error


def _split_fields(joined: str, note_type: NoteType) -> list[str]:
    """Split into as many fields as the type has. Any surplus joins the last field, so no text is lost."""
    count, fields = len(note_type.fields), joined.split(_SEPARATOR)
    if len(fields) == count:
        return fields
    fields += [""] * (count - len(fields))
    return [*fields[: count - 1], "; ".join(fields[count - 1 :])]
