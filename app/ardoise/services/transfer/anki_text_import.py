"""Importing Anki's text export. Its rows become notes in Anki's format, which a later package can update."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from ardoise.services.core import decks
from ardoise.services.transfer import anki_import, anki_update, learner_edits, row_matching
from ardoise.services.transfer.duplicate_guids import DuplicateGuids
from ardoise.services.transfer.import_job import Job
from ardoise.services.transfer.row_matching import Candidates, Found, NoteVersion, TableRow
from ardoise.store import anki_notes, notes
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange.anki import templates
from ardoise_cards.exchange.anki.model import AnkiCard, AnkiNote
from ardoise_cards.exchange.messages import DELETED
from ardoise_cards.exchange.tables import anki_rows, entries
from ardoise_cards.exchange.tables.columns import Layout
from ardoise_cards.notes.characters import plain_lines
from ardoise_cards.notes.draft import Draft
from ardoise_messages import Message

# A row has no date. This one makes the same note in a package newer, so the package brings its real type.
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def import_rows(job: Job, rows: Sequence[TableRow], layout: Layout) -> None:
    reader, incoming = _Reader(job, layout), {}
    found = reader.by_guid(rows)
    found |= reader.by_first_field(rows, {each.id for each in found.values()})
    for position, row in enumerate(rows):
        match = found[position]
        note = reader.note(row, str(match.note.anki_guid) if match.note else match.id, position)
        if isinstance(note, Message) or note.guid in incoming:
            job.report.skipped.append(row.entry.skipped(note if isinstance(note, Message) else entries.TWICE))
            continue
        incoming[note.guid] = note
        if match.remark:
            job.report.skipped.append(row.entry.skipped(match.remark))
    anki_import.import_notes(job, iter(incoming.values()), len(incoming))


class _Reader:
    def __init__(self, job: Job, layout: Layout) -> None:
        self._job, self._layout, self._decks = job, layout, decks.names(job.session, job.learner)
        query = select(NoteRow).where(NoteRow.owner_id == job.learner.id, NoteRow.anki_guid.is_not(None))
        rows = job.session.scalars(query.order_by(NoteRow.id).options(selectinload(NoteRow.cards)))
        self._known = {str(row.anki_guid): row for row in rows}

    def by_guid(self, rows: Sequence[TableRow]) -> dict[int, Found]:
        duplicates, sharing = DuplicateGuids(self._job), defaultdict(list)
        # Earlier releases kept a zero-width space before a guid.
        as_stored = {plain_lines(guid): guid for guid in self._known}
        for place, row in enumerate(rows):
            if guid := row.entry.id:
                sharing[guid if guid in self._known else as_stored.get(guid, guid)].append(place)
        found: dict[int, Found] = {}
        for guid, places in sharing.items():
            guids = [guid]
            if places[1:] or guid in duplicates.shared_guids:
                guids = duplicates.guids(guid, [anki_rows.stand_in(rows[place].entry)[1] for place in places])
            found |= dict(zip(places, map(Found, guids), strict=True))
        return found

    def by_first_field(self, rows: Sequence[TableRow], taken: set[str]) -> dict[int, Found]:
        """Matches the rows that have no guid by their first field, as Anki does."""
        # A column of decks gives their names in Anki, which the learner may have changed here.
        is_named = bool(self._job.request.deck) or "deck" not in self._layout.columns
        others = {
            place: replace(row, is_deck_named=row.is_deck_named and is_named)
            for place, row in enumerate(rows)
            if not row.entry.id
        }
        free = [note for guid, note in self._known.items() if guid not in taken]
        return row_matching.find(others, Candidates(free, self._versions, self._made_by), len(rows))

    def note(self, row: TableRow, guid: str, position: int) -> AnkiNote | Message:
        entry = row.entry
        note_type, simple_fields = anki_rows.stand_in(entry)
        fields: Sequence[str] = simple_fields
        known, tags, deck = self._known.get(guid), entry.tags or (), row.deck
        revised = _LONG_AGO if entry.id else self._job.request.now
        slots = templates.slots(note_type, fields)
        if known is None:
            if not note_type.is_cloze and not any(fields[1:]):
                return entries.NO_ANSWER
        elif known.retired_at and not self._job.restore(known):
            return DELETED
        else:
            stored_type, deck = (
                anki_notes.note_type(self._job.session, known),
                notes.first_card(known).deck.name,
            )
            revised, base = known.revised_at + timedelta(seconds=1), self._base(known)
            tags = base.tags if entry.tags is None or {*tags} == {*base.tags} else tags
            if not anki_rows.is_stand_in(stored_type):
                ours, before = (anki_notes.texts(stored_type, each.fields) for each in (known, base))
                note_type, fields = stored_type, anki_rows.own_fields(entry, self._layout, before, ours)
                # A card that was deleted in Anki stays away.
                gone = {*templates.slots(stored_type, ours)} - {card.slot for card in known.cards}
                slots = [slot for slot in templates.slots(stored_type, fields) if slot not in gone]
        if not slots:
            return entries.NO_QUESTION
        return AnkiNote(guid, note_type, fields, tags, revised, [AnkiCard(s, deck, position) for s in slots])

    def _made_by(self, row: TableRow, suffix: Sequence[str]) -> Found:
        # Earlier releases left the deck out of the guid, unless it was named.
        older = None if suffix else self._known.get(entries.derived_id("", row.cells[0]))
        guid = entries.derived_id(row.written_deck, row.cells[0], *suffix)
        return Found(guid, older if older and self._deck(older) == row.deck else self._known.get(guid))

    def _versions(self, note: NoteRow) -> list[NoteVersion]:
        stored_type = anki_notes.note_type(self._job.session, note)
        versions = ([*anki_notes.texts(stored_type, each.fields), ""] for each in (note, self._base(note)))
        return [
            NoteVersion(note, self._deck(note), (entries.tidy_cell(front), entries.tidy_cell(back)))
            for front, back, *_ in versions
        ]

    def _base(self, note: NoteRow) -> Draft:
        return learner_edits.base_draft(self._job.session, note, anki_update.SOURCE)

    def _deck(self, note: NoteRow) -> str:
        return self._decks.get(notes.first_card(note).deck_id, "")
