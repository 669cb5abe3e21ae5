"""Importing the rows of Anki's text export as notes in its format, which a package may also bring."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from ardoise.services.library import decks
from ardoise.services.transfer import anki_import
from ardoise.services.transfer.import_job import Job
from ardoise.services.transfer.table_matching import Placed
from ardoise.store import anki_notes, notes
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange.anki import templates
from ardoise_cards.exchange.anki.model import AnkiCard, AnkiNote
from ardoise_cards.exchange.messages import DELETED, Reason
from ardoise_cards.exchange.tables import anki_rows, entries
from ardoise_cards.exchange.tables.columns import Layout

# A row has no date. With this one, the same note in a package is newer, and brings its real type.
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def take(job: Job, rows: Sequence[Placed], layout: Layout) -> None:
    reader, incoming = _Reader(job, layout), {}
    for position, row in enumerate(rows):
        note = reader.note(row, position)
        if isinstance(note, Reason) or note.guid in incoming:
            job.report.skipped.append(row.entry.skipped(note if isinstance(note, Reason) else entries.TWICE))
        else:
            incoming[note.guid] = note
    anki_import.take_notes(job, list(incoming.values()))


class _Reader:
    def __init__(self, job: Job, layout: Layout) -> None:
        self._job, self._layout = job, layout
        query = select(NoteRow).where(NoteRow.owner_id == job.learner.id, NoteRow.anki_guid.is_not(None))
        rows = job.session.scalars(query.order_by(NoteRow.id).options(selectinload(NoteRow.cards)))
        self._known = {str(row.anki_guid): row for row in rows}
        self._by_deck: dict[tuple[str, str], str] = {}
        self._by_text: dict[tuple[str, ...], str] = {}
        names = decks.names(job.session, job.learner)
        for guid, row in self._known.items():
            texts = [*map(entries.tidy_cell, self._texts(row)[:2]), ""]
            self._by_deck[names.get(notes.first_card(row).deck_id, ""), texts[0]] = guid
            self._by_text[texts[0], texts[1]] = guid

    def note(self, row: Placed, position: int) -> AnkiNote | Reason:
        entry, guid = row.entry, self._guid(row)
        note_type, simple_fields = anki_rows.stand_in(entry)
        fields: Sequence[str] = simple_fields
        known, tags, deck = self._known.get(guid), entry.tags or (), row.deck
        revised = _LONG_AGO if entry.id else self._job.request.now
        slots = templates.slots(note_type, fields)
        if known is None:
            if not note_type.is_cloze and not any(fields[1:]):
                return entries.NO_ANSWER
        elif known.retired_at:
            return DELETED
        else:
            own_type, deck = anki_notes.note_type(self._job.session, known), notes.first_card(known).deck.name
            revised = known.revised_at + timedelta(seconds=1)
            tags = tuple(known.tags) if entry.tags is None or {*tags} == {*known.tags} else tags
            if not anki_rows.is_stand_in(own_type):
                former = self._texts(known)
                note_type, fields = own_type, anki_rows.own_fields(entry, self._layout, former)
                # A card that was deleted in Anki stays away.
                gone = {*templates.slots(own_type, former)} - {card.slot for card in known.cards}
                slots = [slot for slot in templates.slots(own_type, fields) if slot not in gone]
        if not slots:
            return entries.NO_QUESTION
        return AnkiNote(guid, note_type, fields, tags, revised, [AnkiCard(s, deck, position) for s in slots])

    def _guid(self, row: Placed) -> str:
        """Without one, a note is known by its first field, as in Anki."""
        front, back = row.entry.texts["question"], row.entry.texts.get("answer", "")
        return (
            row.entry.id
            or self._by_deck.get((row.deck, front))
            or self._by_text.get((front, back))
            or entries.derived_id(row.deck if row.is_deck_named else "", front)
        )

    def _texts(self, row: NoteRow) -> list[str]:
        return anki_notes.texts(anki_notes.note_type(self._job.session, row), row.fields)
