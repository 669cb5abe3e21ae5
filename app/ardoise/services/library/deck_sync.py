"""Planning notes from deck files. A note keeps its cards, and so its history, through every edit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy.orm import selectinload

from ardoise.store import media, merge_bases, new_notes, notes
from ardoise.store.new_notes import NewNote
from ardoise.store.plan import Plan
from ardoise.store.tables import NoteRow
from ardoise_cards.notes.course import teaching_order
from ardoise_cards.notes.deck_file import DeckFile
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import Note, Passage, read_alike, slots

_NOTES_AT_ONCE = 500


@dataclass
class Changes:
    notes_added: int = 0
    cards_added: int = 0
    notes_updated: int = 0
    notes_unchanged: int = 0
    media_added: int = 0


@dataclass
class DeckSync:
    """Brings the notes of one owner and namespace in line with deck files."""

    plan: Plan
    namespace: str
    now: datetime
    changes: Changes = field(default_factory=Changes)

    def __post_init__(self) -> None:
        self._session, self._owner_id = self.plan.session, self.plan.owner_id
        query = notes.in_namespace(self._owner_id, self.namespace).options(selectinload(NoteRow.cards))
        self.rows = {row.permanent_id: row for row in self._session.scalars(query)}
        self.former_kinds: dict[int, str] = {}
        """The kind that each changed or retired note had, by its id."""

    def store(
        self,
        decks: Sequence[DeckFile],
        first_position: int,
        advance: Callable[[int, int], None] = lambda _done, _total: None,
    ) -> None:
        """`advance` reports progress: it gets the number of new notes stored so far, and their total."""
        deck_ids: dict[str, int] = {}
        lessons: dict[int, list[Passage]] = {}
        for deck in decks:
            deck_row = self.plan.deck(deck.name)
            deck_row.title = dict(deck.title)
            deck_ids |= {note.id: deck_row.id for note in deck.notes}
            if deck.lesson:
                lessons.setdefault(deck_row.id, []).extend(deck.lesson)
            self._store_media(deck)
        self.plan.lessons |= lessons
        position = first_position
        keeps_positions = self._owner_id is not None and self._is_order_unchanged(decks)
        added = []
        for note in teaching_order([note for deck in decks for note in deck.notes]):
            deck_id = deck_ids[note.id]
            if row := self.rows.get(note.id):
                if _differs(row, note):
                    self.former_kinds[row.id] = row.kind
                position = notes.position_of(row) if keeps_positions else position
                self._update_note(row, note, deck_id, position)
            else:
                draft = Draft(note.kind, note.fields, note.tags)
                added.append(
                    NewNote(self.namespace, note.id, draft, deck_id, note.needs, note.revised, position)
                )
            position += len(slots(note))
        for start in range(0, len(added), _NOTES_AT_ONCE):
            batch = added[start : start + _NOTES_AT_ONCE]
            self.changes.cards_added += new_notes.add(self.plan, batch, self.now)
            self.changes.notes_added += len(batch)
            advance(start + len(batch), len(added))

    def retire_all_but(self, kept: set[str]) -> None:
        for row in self.rows.values():
            if row.permanent_id not in kept and row.retired_at is None:
                notes.retire(row, self.now)
                self.former_kinds[row.id] = row.kind

    def place_for(self, decks: Sequence[DeckFile]) -> int:
        """The position of these decks' first stored card, or the next free one if all notes are new."""
        known = [self.rows[note.id] for deck in decks for note in deck.notes if note.id in self.rows]
        positions = (card.position for row in known for card in row.cards)
        return min(positions, default=self.plan.next_position())

    def _is_order_unchanged(self, decks: Sequence[DeckFile]) -> bool:
        """Whether no note is new and none has changed places, so that the queue of new cards can stay."""
        if any(note.id not in self.rows for deck in decks for note in deck.notes):
            return False
        places = ([notes.position_of(self.rows[n.id]) for n in teaching_order(d.notes)] for d in decks)
        return all(positions == sorted(positions) for positions in places)

    def _store_media(self, deck: DeckFile) -> None:
        for name, path in deck.media.items():
            if name not in self.plan.new_files and not media.is_held(self._session, self._owner_id, name):
                self.plan.add_file(name, path.read_bytes())
                self.changes.media_added += 1

    def _update_note(self, row: NoteRow, note: Note, deck_id: int, position: int) -> None:
        changed = _differs(row, note)
        moves = any(card.deck_id != deck_id for card in row.cards if card.retired_at is None)
        is_updated = changed or moves or row.retired_at is not None
        self.changes.notes_updated += is_updated
        self.changes.notes_unchanged += not is_updated
        if not read_alike(row.fields, note.fields):
            row.reworded_at = self.now
        if note.revised and note.revised > row.revised_at:
            if self._owner_id is not None:
                merge_bases.keep_first(self._session, row)
            row.revised_at = note.revised
        elif changed:  # The note changed, but its date in the file did not.
            row.revised_at = notes.next_revision_time(row.revised_at, self.now)
        row.kind, row.fields, row.retired_at = note.kind, dict(note.fields), None
        row.note_type_id = row.anki_guid = None  # The note may have been imported from Anki before.
        row.tags, row.needs = list(note.tags), list(note.needs)
        self.changes.cards_added += notes.sync_cards(row, deck_id, position, self.now)


def _differs(row: NoteRow, note: Note) -> bool:
    return (row.kind, row.tags) != (note.kind, list(note.tags)) or not read_alike(row.fields, note.fields)
