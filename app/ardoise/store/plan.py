"""Changes to one owner's decks and notes, worked out without writing anything. `saving.py` stores them.

A row that is already stored is changed through its object in the session, which is never flushed.
A new row gets a provisional id, which is negative, and other rows of the plan may refer to it.
"""

import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from tempfile import SpooledTemporaryFile
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import instance_state

from ardoise.store import bulk, decks
from ardoise.store.tables import CardRow, DeckRow, MediaRow, NoteRow, NoteTypeRow
from ardoise_cards.notes.note import Passage

IMPORT_ID = -1
"""The provisional id of the import that a plan belongs to."""
CHANGEABLE = (DeckRow, NoteTypeRow, NoteRow, CardRow)
_COLUMN_NAMES = {table: frozenset(table.__table__.c.keys()) for table in CHANGEABLE}
# Learners' own new cards queue behind the course, however much it grows.
_FIRST_OWN_POSITION = 1_000_000
_BYTES_IN_MEMORY = 10**7

Columns = Mapping[str, Any]
Values = dict[str, dict[int, dict[str, Any]]]
"""Values of stored rows, by table, id and column."""


class Plan:
    def __init__(
        self, session: Session, owner_id: int | None, import_id: int | None = None, is_preview: bool = False
    ) -> None:
        """A preview is never saved, so it keeps no new row."""
        self.session, self.owner_id, self.import_id = session, owner_id, import_id
        self.is_preview = is_preview
        self.on_add: Callable[[Any, Sequence[int], Sequence[Columns]], None] = lambda *_: None
        """Is given the table, the ids and the columns of the rows that are added."""
        self.new_decks: list[DeckRow] = []
        self.new_types: list[NoteTypeRow] = []
        self.lessons: dict[int, Sequence[Passage]] = {}
        """The lessons that replace the stored ones, by deck."""
        self.stale_settings: set[str] = set()
        """The deleted decks whose names are taken again, and whose settings must go."""
        self.new_files: set[str] = set()
        self.row_counts: Counter[str] = Counter()
        self.changes: Values = {}
        self.former: Values = {}
        self._last_position = 0
        self._spool = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._offsets: dict[str, list[int]] = defaultdict(list)

    def add(self, table: Any, rows: Sequence[Columns]) -> Sequence[int]:
        """Plans new rows, and returns their provisional ids."""
        first = ~self.row_counts[table.name]
        ids = range(first, first - len(rows), -1)
        self.row_counts[table.name] += len(rows)
        self.on_add(table, ids, rows)
        if not self.is_preview:
            for batch in bulk.batches(self.session.get_bind().dialect, table, rows):
                self._keep(table.name, batch)
        if table is CardRow.__table__:
            self._last_position = max([self._last_position, *(row["position"] for row in rows)])
        return ids

    def add_values(self, table: Any, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        """Plans rows that nothing refers to and no report shows. They hold the named columns, in order."""
        self.row_counts[table.name] += len(rows)
        if not self.is_preview:
            for batch in bulk.batches_of(self.session.get_bind().dialect, table, names, rows):
                self._keep(table.name, batch)

    def add_file(self, name: str, content: bytes) -> None:
        if name not in self.new_files and not self.is_preview:
            self._keep(MediaRow.__tablename__, {"name": name, "content": content})
        self.new_files.add(name)

    def add_type(self, definition: dict[str, Any]) -> NoteTypeRow:
        self.new_types.append(row := NoteTypeRow(id=~len(self.new_types), definition=definition))
        return row

    def deck(self, name: str) -> DeckRow:
        """Finds or adds the deck. A new deck with the name of a shared deck takes that deck's title.

        A deleted deck of that name is reused. It keeps its deleted cards, but loses its lesson and settings.
        """
        deck = self.decks.get(name)
        if deck and deck.retired_at is None:
            return deck
        if stale := self._settings_of_deleted_decks.intersection(decks.levels(name)):
            in_use = decks.levels_of(each.name for each in self.decks.values() if not each.retired_at)
            self.stale_settings |= stale - in_use
        if deck:
            self.lessons[deck.id] = ()
        else:
            deck = self.decks[name] = DeckRow(id=~len(self.new_decks), name=name)
            self.new_decks.append(deck)
        deck.title, deck.retired_at = self._shared_titles.get(name, {}), None
        return deck

    @cached_property
    def decks(self) -> dict[str, DeckRow]:
        """The owner's decks by name, with the deleted and the new ones."""
        stored = self.session.scalars(select(DeckRow).filter_by(owner_id=self.owner_id, publication_id=None))
        return {deck.name: deck for deck in stored}

    def lesson(self, deck_id: int) -> Sequence[Passage]:
        if deck_id in self.lessons:
            return self.lessons[deck_id]
        return decks.lesson(self.session, deck_id)

    def next_position(self) -> int:
        """The place of a new card that queues last."""
        return max(self._last_stored_position + 1, self._last_position + 1, _FIRST_OWN_POSITION)

    def finish(self) -> None:
        """Moves the changes from the session's objects into the plan. The objects keep their new values."""
        for row in sorted(
            (row for row in self.session.dirty if isinstance(row, CHANGEABLE)), key=attrgetter("id")
        ):
            stored, now, names = instance_state(row).committed_state, vars(row), _COLUMN_NAMES[type(row)]
            former = {name: value for name, value in stored.items() if name in names and value != now[name]}
            if former:
                self.former.setdefault(row.__tablename__, {})[row.id] = former
                self.changes.setdefault(row.__tablename__, {})[row.id] = {name: now[name] for name in former}
        origin = {"owner_id": self.owner_id, "import_id": self.import_id}
        self.add(DeckRow.__table__, [origin | _columns(row, "name", "title") for row in self.new_decks])
        self.add(NoteTypeRow.__table__, [origin | _columns(row, "definition") for row in self.new_types])
        cards = [
            {"note_id": card.note.id, "import_id": self.import_id}
            | _columns(card, "slot", "deck_id", "position", "retired_at")
            for card in self.session.new
            if isinstance(card, CardRow)
        ]
        self.add(CardRow.__table__, cards)

    def batches(self, table_name: str) -> Iterator[Any]:
        for offset in self._offsets[table_name]:
            self._spool.seek(offset)
            yield pickle.load(self._spool)

    def count_batches(self) -> int:
        return sum(map(len, self._offsets.values()))

    def close(self) -> None:
        self._spool.close()

    def _keep(self, table_name: str, batch: object) -> None:
        self._offsets[table_name].append(self._spool.tell())
        pickle.dump(batch, self._spool, pickle.HIGHEST_PROTOCOL)

    @cached_property
    def _last_stored_position(self) -> int:
        return self.session.scalar(select(func.max(CardRow.position))) or 0

    @cached_property
    def _shared_titles(self) -> dict[str, dict[str, str]]:
        return {} if self.owner_id is None else decks.shared_titles(self.session, self.owner_id)

    @cached_property
    def _settings_of_deleted_decks(self) -> set[str]:
        return set() if self.owner_id is None else decks.deleted_with_settings(self.session, self.owner_id)


def _columns(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
