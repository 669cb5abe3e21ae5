"""Writing notes from deck files. A note keeps its cards, and so its history, through every edit."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session, selectinload

from ardoise.store.search import search_text
from ardoise.store.tables import CardRow, DeckRow, MediaRow, NoteRow, PassageRow
from ardoise_cards.notes.course import teaching_order
from ardoise_cards.notes.deck_file import DeckFile, DeckFileError
from ardoise_cards.notes.note import Note, Passage, slots

COURSE_NAMESPACE = "ardoise"
# Learners' own new cards queue behind the course, however much it grows.
_FIRST_OWN_POSITION = 1_000_000


@dataclass
class Changes:
    notes_added: int = 0
    cards_added: int = 0
    notes_updated: int = 0
    media_added: int = 0


class Shelf:
    """The notes of one owner and namespace."""

    def __init__(
        self,
        session: Session,
        owner_id: int | None,
        namespace: str,
        now: datetime,
        import_id: int | None = None,
        changes: Changes | None = None,
    ) -> None:
        self._session = session
        self._owner_id = owner_id
        self._namespace = namespace
        self._now = now
        self._import_id = import_id
        self._changes = changes or Changes()
        query = select(NoteRow).filter_by(owner_id=owner_id, namespace=namespace)
        self._rows = {
            row.permanent_id: row for row in session.scalars(query.options(selectinload(NoteRow.cards)))
        }

    def store(self, decks: Sequence[DeckFile], first_position: int) -> None:
        deck_ids: dict[str, int] = {}
        lessons: dict[int, list[Passage]] = {}
        for deck in decks:
            deck_id = self._store_deck(deck)
            deck_ids |= dict.fromkeys(deck.sections, deck_id)
            if deck.lesson:
                lessons.setdefault(deck_id, []).extend(deck.lesson)
            self._store_media(deck)
        for deck_id, lesson in lessons.items():
            self._store_lesson(deck_id, lesson)
        position = first_position
        for note in teaching_order([note for deck in decks for note in deck.notes]):
            self._store_cards(self._store_note(note), slots(note), deck_ids[note.id], position)
            position += len(slots(note))

    def retire_all_but(self, kept: set[str]) -> None:
        for row in self._rows.values():
            if row.permanent_id not in kept and row.retired_at is None:
                row.retired_at = self._now
                for card in row.cards:
                    card.retired_at = card.retired_at or self._now

    def refuse_clashes(self, decks: Sequence[DeckFile]) -> None:
        """An id known from another deck with another text is more likely a coincidence than a move."""
        if self._namespace == COURSE_NAMESPACE:
            raise DeckFileError(
                [f"{decks[0].path}: the namespace {COURSE_NAMESPACE} is reserved; choose another"]
            )
        problems = [
            f"{deck.path}:{deck.sections[note.id].line}: the id {note.id} belongs to a different note in "
            f"{row.cards[0].deck.name}; choose another id, or move the note first and edit it afterwards"
            for deck in decks
            for note in deck.notes
            if (row := self._rows.get(note.id))
            and row.fields != note.fields
            and row.cards[0].deck.name != deck.name
        ]
        if problems:
            raise DeckFileError(problems)

    def place_for(self, decks: Sequence[DeckFile]) -> int:
        """Where these decks already stand among new cards, else at the end."""
        known = [self._rows[name] for deck in decks for name in deck.sections if name in self._rows]
        last = self._session.scalar(select(func.max(CardRow.position))) or 0
        return min(
            (card.position for row in known for card in row.cards), default=max(last + 1, _FIRST_OWN_POSITION)
        )

    def _store_deck(self, deck: DeckFile) -> int:
        row = self._session.scalar(select(DeckRow).filter_by(owner_id=self._owner_id, name=deck.name))
        row = row or DeckRow(owner_id=self._owner_id, name=deck.name, import_id=self._import_id)
        row.title = dict(deck.title)
        self._session.add(row)
        self._session.flush()
        return row.id

    def _store_lesson(self, deck_id: int, lesson: Sequence[Passage]) -> None:
        self._session.execute(delete(PassageRow).filter_by(deck_id=deck_id))
        self._session.add_all(
            PassageRow(deck_id=deck_id, position=place, anchor=part.id, fields=part.fields, tags=part.tags)
            for place, part in enumerate(lesson)
        )

    def _store_media(self, deck: DeckFile) -> None:
        for name, path in deck.media.items():
            if not self._session.scalar(select(MediaRow.id).filter_by(name=name, owner_id=self._owner_id)):
                row = MediaRow(owner_id=self._owner_id, name=name, content=path.read_bytes())
                row.import_id = self._import_id
                self._session.add(row)
                self._changes.media_added += 1

    def _store_note(self, note: Note) -> NoteRow:
        row = self._rows.get(note.id)
        if row is None:
            row = NoteRow(owner_id=self._owner_id, namespace=self._namespace, permanent_id=note.id)
            row.import_id, row.revised_at = self._import_id, note.revised or self._now
            self._session.add(row)
            self._changes.notes_added += 1
        else:
            changed = (row.kind, row.fields, row.tags) != (note.kind, note.fields, list(note.tags))
            self._changes.notes_updated += changed
            if note.revised and note.revised > row.revised_at:
                row.revised_at = note.revised
            elif changed:
                # The file kept its date. Anki takes a correction only if it is newer, to the second.
                row.revised_at = max(self._now, row.revised_at + timedelta(seconds=1))
        row.kind, row.fields, row.retired_at = note.kind, dict(note.fields), None
        row.tags, row.needs = list(note.tags), list(note.needs)
        row.search_text = search_text(
            [*note.tags, *(t for texts in note.fields.values() for t in texts.values())]
        )
        return row

    def _store_cards(self, row: NoteRow, wanted: list[str], deck_id: int, first_position: int) -> None:
        cards = {card.slot: card for card in row.cards}
        for position, slot in enumerate(wanted, first_position):
            card = cards.pop(slot, None)
            if card is None:
                card = CardRow(slot=slot, import_id=self._import_id)
                row.cards.append(card)
                self._changes.cards_added += 1
            card.deck_id, card.position, card.retired_at = deck_id, position, None
        for card in cards.values():
            card.deck_id, card.retired_at = deck_id, card.retired_at or self._now
