"""Importing an Anki package. A note is known by its guid, and replaced only by a newer version."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

from sqlalchemy import bindparam, select, union
from sqlalchemy.orm import selectinload

from ardoise.services.core.learners import Learner
from ardoise.services.library import deck_tree
from ardoise.services.transfer import anki_histories, anki_update, import_job
from ardoise.services.transfer.anki_histories import Histories
from ardoise.services.transfer.anki_media import IncomingMedia
from ardoise.services.transfer.duplicate_guids import DuplicateGuids
from ardoise.services.transfer.import_job import Job, Report, Request
from ardoise.store import (
    anki_notes,
    new_notes,
    note_copies,
    overlays,
    visibility,
)
from ardoise.store.database import Database
from ardoise.store.new_notes import Place
from ardoise.store.note_copies import Identity
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange.anki import display, hiding, note_types, templates
from ardoise_cards.exchange.anki.model import AnkiCard, AnkiNote, NoteType, origin
from ardoise_cards.exchange.anki.reader import Package, open_package
from ardoise_cards.exchange.messages import DELETED, Skipped
from ardoise_cards.notes.deck_file import nearest_deck_name
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling.state import State
from ardoise_messages import Message

_NOTES_AT_ONCE = 500
# Rendering a card reads its whole note, so the work grows with the note's length times its cards.
_MAX_CHARACTERS_TIMES_CARDS = 20_000_000
_NAMED = (
    select(NoteRow)
    .where(NoteRow.namespace.in_(bindparam("namespaces")), NoteRow.permanent_id.in_(bindparam("ids")))
    .options(selectinload(NoteRow.cards))
)
_STORED = (
    _NAMED.where(NoteRow.owner_id.is_(None), visibility.of_note(bindparam("user"))),
    _NAMED.where(NoteRow.owner_id == bindparam("user")),
)
_NAMESPACES = union(
    select(NoteRow.namespace).filter_by(owner_id=None),
    select(NoteRow.namespace).filter_by(owner_id=bindparam("user")),
)
_TOO_LONG = Message("This note is too long for so many cards. Split it in Anki.")
_NO_CARD = Message("This note has no card.")
_TWICE = Message("This note is in the file twice. The first is kept.")
_EDITED_IN_ANKI = Message("This note of Ardoise was edited in Anki. Its text here is kept.")
_BLANK = Message("This card’s front is blank, in Anki too. It is imported suspended.")
_OCCLUSION = Message("Image occlusion cannot be shown. The card is imported suspended.")
_CANNOT_BE_SHOWN = Message(
    "This card’s front is only speech or a drawing, which cannot be shown. It is suspended."
)
_SCRIPT = Message("This note type has scripts, which are never run. Its cards show without them.")
_HIDES = Message(
    "This note type’s styling hides text in a way that is not followed here. "
    "Check that the fronts of its cards do not show their answers."
)


def import_package(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    with open_package(path) as package, import_job.running(database, learner, request) as job:
        duplicates = DuplicateGuids(job)
        incoming = _with_unique_guids(job, package, duplicates)
        import_notes(job, incoming, package.counts["notes"], package, duplicates.given)
    return job.report


def _with_unique_guids(job: Job, package: Package, duplicates: DuplicateGuids) -> Iterator[AnkiNote]:
    """Yields the package's notes. Those that share a guid come last, since they are compared as a group."""
    waiting = defaultdict(list)
    shared = package.shared_guids() | duplicates.shared_guids
    for note in package.notes(job.learner.policy, job.request.now, job.request.with_history):
        # A guid that Ardoise made always stands for one note, so it is never renamed.
        if note.guid in shared and note.cards and not origin(note.guid):
            waiting[anki_notes.with_short_guid(note).guid].append(note)
        else:
            yield note
    for guid, sharing in waiting.items():
        guids = duplicates.guids(guid, [note.fields for note in sharing])
        yield from (replace(note, guid=own) for note, own in zip(sharing, guids, strict=True))


def import_notes(
    job: Job,
    incoming: Iterator[AnkiNote],
    total: int,
    package: Package | None = None,
    shared_guids: Container[str] = (),
) -> None:
    """Adds or updates the notes. Without a package, they bring no media files.

    Only a note that Ardoise exported, or that has one of `shared_guids`, may come twice.
    """
    importer, done = _Importer(job, package, shared_guids), 0
    while batch := list(islice(incoming, _NOTES_AT_ONCE)):
        importer.import_batch(batch)
        job.advance(done := done + len(batch), total)
    importer.histories.finish()


def why_unusable(note: AnkiNote, card: AnkiCard) -> Message | None:
    if "::image-occlusion:" in " ".join(note.fields):
        return _OCCLUSION
    shown = templates.Card(note.note_type, note.fields, card.slot, note.tags, card.deck)
    if not templates.has_question(shown):
        return _BLANK
    return _CANNOT_BE_SHOWN if display.loses_its_question(shown) else None


def _is_own_import(row: NoteRow, note: AnkiNote) -> bool:
    """Whether the learner imported this note from Anki. A package may change no other note."""
    return row.owner_id is not None and row.anki_guid == note.guid


class _Importer:
    def __init__(self, job: Job, package: Package | None, shared_guids: Container[str]) -> None:
        self._job, self._session, self._report = job, job.session, job.report
        self._media, self.histories = IncomingMedia(job, package), Histories(job)
        self._shared_guids = shared_guids
        self._first_position = job.plan.next_position()
        self._swaps = note_copies.identity_swaps(job.session, job.learner.id)
        self._stored_namespaces = set(job.session.scalars(_NAMESPACES, {"user": job.learner.id}))
        self._seen: set[Identity] = set()
        # For each note that may come twice, the ids of the cards that this import adds, by slot.
        self._new_cards: dict[Identity, dict[str, int]] = defaultdict(dict)
        self._respell = deck_tree.respelling(job.session, job.learner)
        self._type_id, self._deck_id = cache(self._store_type), cache(self._store_deck)

    def import_batch(self, batch: Sequence[AnkiNote]) -> None:
        batch = list(map(anki_notes.with_short_guid, batch))
        known, added = self._stored_notes(batch), []
        cards: dict[int, tuple[AnkiNote, Sequence[AnkiCard]]] = {}
        found: list[anki_histories.Match] = []
        repeated = []
        for note in batch:
            identity = anki_notes.identity(note.guid)
            row = known.get(identity)
            if not note.cards or identity in self._seen:
                self._skip(note, _TWICE if note.cards else _NO_CARD)
                repeated.append(note)
            elif sum(map(len, note.fields)) * len(note.cards) > _MAX_CHARACTERS_TIMES_CARDS:
                self._skip(note, _TOO_LONG)
            elif row is None:
                added.append((self._media.fetch(note), self._type_id(note.note_type)))
            elif row.retired_at and not self._job.restore(row):
                self._skip(note, DELETED)
            elif self._update(row, note):
                found += self._matches(note, row)
                cards[row.id] = note, self._missing_cards(row, note)
            self._seen.add(identity)
        ids = anki_notes.add(self._job.plan, added)
        self._report.notes_added += len(ids)
        self._add_cards(cards | {ids[note.guid]: (note, note.cards) for note, _ in added})
        # A note exported in both languages comes twice, and both may have been studied.
        for note in repeated:
            found += self._matches(note, known.get(anki_notes.identity(note.guid)))
        self.histories.merge(found)

    def _matches(self, note: AnkiNote, row: NoteRow | None) -> list[anki_histories.Match]:
        card_ids = self._new_cards.get(anki_notes.identity(note.guid), {})
        if row and not row.retired_at:
            card_ids = {card.slot: card.id for card in row.cards} | card_ids
        return anki_histories.matches(note, card_ids, bool(row and row.kind == Kind.EXERCISE))

    def _stored_notes(self, batch: Sequence[AnkiNote]) -> dict[Identity, NoteRow]:
        """The batch's notes that are already stored, keyed by the identity that they have in Anki."""
        identities = {self._swapped(anki_notes.identity(note.guid)) for note in batch}
        namespaces, ids = map(set, zip(*identities, strict=True))
        if self._stored_namespaces.isdisjoint(namespaces):
            return {}
        asked = {"namespaces": list(namespaces), "ids": list(ids), "user": self._job.learner.id}
        rows = (row for query in _STORED for row in self._session.scalars(query, asked))
        return {self._swapped((row.namespace, row.permanent_id)): row for row in rows}

    def _swapped(self, identity: Identity) -> Identity:
        return self._swaps.get(identity, identity)

    def _update(self, row: NoteRow, note: AnkiNote) -> bool:
        """Returns whether the incoming cards can be matched with the stored ones by slot."""
        if not _is_own_import(row, note):
            if note.revised > overlays.seen_by(self._session, self._job.learner.id, row).revised_at:
                self._skip(note, _EDITED_IN_ANKI)
            else:
                self._report.notes_unchanged += 1
            return True
        type_id, is_newer = self._type_id(note.note_type), anki_update.is_newer(self._job, row, note)
        note = self._media.fetch(note, only_missing=not is_newer and type_id == row.note_type_id)
        anki_update.update_note(self._job, row, note, type_id)
        return row.note_type_id == type_id

    def _missing_cards(self, row: NoteRow, note: AnkiNote) -> list[AnkiCard]:
        """The incoming cards that the note lacks, except those that its stored text would leave blank."""
        here = {card.slot for card in row.cards}
        missing = [card for card in note.cards if card.slot not in here]
        if not missing or not _is_own_import(row, note):
            return []
        asked = templates.slots(note.note_type, anki_notes.texts(note.note_type, row.fields))
        return [card for card in missing if card.slot in asked]

    def _add_cards(self, by_note: dict[int, tuple[AnkiNote, Sequence[AnkiCard]]]) -> None:
        cards = {
            (key, card.slot): self._suspended_if_unusable(note, card)
            for key, (note, own) in by_note.items()
            for card in own
        }
        places = {
            key: Place(
                self._deck_id(c.deck), self._first_position + c.position, bool(c.state and c.state.is_started)
            )
            for key, c in cards.items()
        }
        ids, may_repeat = new_notes.add_cards(self._job.plan, places), set()
        self._report.cards_added += len(ids)
        for (note_id, slot), card_id in ids.items():
            guid = by_note[note_id][0].guid
            if guid in self._shared_guids or origin(guid):
                self._new_cards[anki_notes.identity(guid)][slot] = card_id
                may_repeat.add(card_id)
        self.histories.add({ids[key]: card for key, card in cards.items()}, may_repeat)

    def _suspended_if_unusable(self, note: AnkiNote, card: AnkiCard) -> AnkiCard:
        """A card that cannot be studied is kept all the same, so that an export gives everything back."""
        if (reason := why_unusable(note, card)) is None:
            return card
        self._skip(note, reason)
        return replace(card, state=replace(card.state or State(), suspended=True))

    def _store_type(self, note_type: NoteType) -> int:
        if any("<script" in (each.front + each.back).lower() for each in note_type.templates):
            self._report.skipped.append(Skipped(note_type.name[:80], _SCRIPT))
        stylings = (hiding.styling(note_type.css, each.front) for each in note_type.templates)
        if not note_types.is_own(note_type) and not all(each.is_understood for each in stylings):
            self._report.skipped.append(Skipped(note_type.name[:80], _HIDES))
        return anki_notes.type_id(self._job.plan, note_type)

    def _store_deck(self, name: str) -> int:
        return self._job.deck_id(self._respell(nearest_deck_name(name) or "Anki"))

    def _skip(self, note: AnkiNote, reason: Message) -> None:
        self._report.skipped.append(Skipped(anki_update.first_words(note), reason))
