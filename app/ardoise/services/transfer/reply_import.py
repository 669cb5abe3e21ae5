"""Importing an assistant's reply. It is stored as a deck file is, once its notes have ids of their own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import deck_tree
from ardoise.services.library.notes import valid_deck_name
from ardoise.services.transfer import deck_import, import_job, learner_edits
from ardoise.services.transfer.import_job import Job, Report, Request
from ardoise.store import notes
from ardoise.store.database import Database
from ardoise.store.decks import notes_in
from ardoise.store.tables import DeckRow, NoteRow
from ardoise_cards.exchange.assistant import matching
from ardoise_cards.exchange.assistant.matching import Match, Written
from ardoise_cards.exchange.assistant.reply import read_reply
from ardoise_cards.exchange.messages import DELETED, Skipped
from ardoise_cards.notes import definitions
from ardoise_cards.notes.deck_file import DeckFile, nearest_deck_name
from ardoise_cards.notes.note import Note, Passage
from ardoise_messages import Message

NAMESPACE = "ardoise.replies"
_MOST_PROBLEMS = 20


def import_text(database: Database, learner: Learner, text: str, request: Request) -> Report:
    default = request.deck or nearest_deck_name(PurePath(request.file_name).stem) or "Assistant"
    reply = read_reply(text, valid_deck_name(default))
    decks = deck_import.checked(database, learner, reply.decks, replace(request, skip_invalid=True))
    faults = [
        Skipped(section.id, problem.unplaced())
        for deck in decks
        for section in deck.invalid
        for problem in section.problems
    ]
    if faults and not request.skip_invalid:
        problems = [Message("Note %(id)s: %(problem)s", id=each.what, problem=each.reason) for each in faults]
        raise RefusalError(*problems[:_MOST_PROBLEMS])
    with import_job.running(database, learner, request) as job:
        query = notes.in_namespace(learner.id, NAMESPACE).options(selectinload(NoteRow.cards))
        rows = {row.permanent_id: row for row in job.session.scalars(query)}
        stored = [
            Written(
                name,
                row.cards[0].deck.name,
                learner_edits.base_draft(job.session, row, deck_import.SOURCE).fields,
            )
            for name, row in rows.items()
        ]
        if not (reply.names_a_deck or request.deck):
            decks = [replace(deck, name=_deck_of_repeats(deck, stored) or deck.name) for deck in decks]
        decks = [
            replace(deck, name=deck_tree.resolve_name(job.session, learner, deck.name)) for deck in decks
        ]
        incoming = [Written(note.id, deck.name, note.fields) for deck in decks for note in deck.notes]
        matches = dict(zip((each.id for each in incoming), matching.match(incoming, stored), strict=True))
        renamed = [_as_stored(job, deck, matches, rows) for deck in decks]
        deck_import.store(job, [deck for deck in renamed if deck.notes or deck.lesson])
        job.report.skipped += [*faults, *reply.remarks]
        job.report.faulty = [deck for deck in decks if deck.invalid]
    return job.report


def _deck_of_repeats(deck: DeckFile, stored: Sequence[Written]) -> str | None:
    """A corrected reply that has lost its header goes where its other notes went."""
    digests = {matching.digest(note.fields) for note in deck.notes}
    return next((each.deck for each in stored if matching.digest(each.fields) in digests), None)


def _as_stored(
    job: Job, deck: DeckFile, matches: Mapping[str, Match], rows: Mapping[str, NoteRow]
) -> DeckFile:
    """The deck with its new and corrected notes, under their stored ids. A reply removes nothing."""
    home = job.session.scalar(
        select(DeckRow).filter_by(owner_id=job.learner.id, name=deck.name, retired_at=None)
    )
    held = {matching.digest(row.fields) for row in notes_in(job.session, [home.id])} if home else set()
    unstored = {section.id for section in deck.invalid}

    def link(name: str) -> str | None:
        return matches[name].id if name in matches else None if name in unstored else name

    kept: dict[str, Note] = {}
    sections = {}
    for note in deck.notes:
        found = matches[note.id]
        row = rows.get(found.id)
        # Deleting a whole deck is the way to start again, so its notes do come back.
        is_revived = bool(row and row.cards[0].deck.retired_at and found.id not in kept)
        if row and row.retired_at and not is_revived:
            job.report.skipped.append(Skipped(note.id, DELETED))
        elif not is_revived and (found.is_repeated or matching.digest(note.fields) in held):
            job.report.notes_unchanged += 1
        else:
            needs = tuple(name for name in map(link, note.needs) if name and name != found.id)
            kept[found.id] = replace(
                note, id=found.id, fields=definitions.relinked(note.fields, link), needs=needs
            )
            sections[found.id] = replace(deck.sections[note.id], id=found.id)
    return replace(
        deck,
        title=home.title if home else {},
        namespace=NAMESPACE,
        notes=tuple(kept.values()),
        lesson=_extended_lesson(job, deck, home),
        sections=sections,
        invalid=(),
    )


def _extended_lesson(job: Job, deck: DeckFile, home: DeckRow | None) -> tuple[Passage, ...]:
    """The stored passages followed by the new ones, or nothing if none is new."""
    former = {matching.digest(each.fields): each for each in (job.plan.lesson(home.id) if home else ())}
    written = {matching.digest(passage.fields): passage for passage in deck.lesson}
    new = [
        replace(passage, id=f"{passage.id}.{key}") for key, passage in written.items() if key not in former
    ]
    return (*former.values(), *new) if new else ()
