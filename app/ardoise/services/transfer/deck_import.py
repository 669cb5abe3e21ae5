"""Importing the learner's own deck files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select

from ardoise.services.learners import Learner
from ardoise.services.library import course
from ardoise.services.transfer import import_job
from ardoise.services.transfer.import_job import Job, Report, Request
from ardoise.store import new_notes, notes
from ardoise.store.database import Database
from ardoise.store.new_notes import NewNote
from ardoise.store.shelf import Shelf
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange import archive
from ardoise_cards.notes.course import teaching_order
from ardoise_cards.notes.deck_file import DeckFile, DeckFileError
from ardoise_cards.notes.draft import Draft

_NOTES_AT_ONCE = 500


def import_decks(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    """Add or update the learner's own notes. Notes missing from the files are kept."""
    decks = course.check(path)
    with import_job.running(database, learner, request) as job:
        for namespace in dict.fromkeys(deck.namespace for deck in decks):
            files = [deck for deck in decks if deck.namespace == namespace]
            _store(job, namespace or learner.namespace, files)
    return job.report


def import_archive(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    """Deck files zipped with their images."""
    with TemporaryDirectory() as folder:
        with import_job.refusing_bad_files():
            archive.unpack_deck_files(path, Path(folder))
        try:
            return import_decks(database, learner, Path(folder), request)
        except DeckFileError as error:
            raise DeckFileError([problem.replace(folder, path.name) for problem in error.problems]) from None


def _store(job: Job, namespace: str, decks: Sequence[DeckFile]) -> None:
    shelf = Shelf(job.session, job.learner.id, namespace, job.request.now, job.id, job.report)
    shelf.refuse_clashes(decks)
    known = select(NoteRow.permanent_id).filter_by(owner_id=job.learner.id, namespace=namespace)
    if set(job.session.scalars(known)).isdisjoint(note.id for deck in decks for note in deck.notes):
        shelf.store([replace(deck, notes=()) for deck in decks], first_position=0)
        _add_notes(job, namespace, decks)
    else:
        shelf.store(decks, shelf.place_for(decks))


def _add_notes(job: Job, namespace: str, decks: Sequence[DeckFile]) -> None:
    """Where none has to be compared or moved, the shelf's object for each would only cost time and memory."""
    deck_ids: dict[str, int] = {}
    for deck in decks:
        deck_id = notes.deck_named(job.session, job.learner.id, deck.name, job.id).id
        deck_ids |= {note.id: deck_id for note in deck.notes}
    ordered = teaching_order([note for deck in decks for note in deck.notes])
    for start in range(0, len(ordered), _NOTES_AT_ONCE):
        batch = [
            NewNote(namespace, n.id, Draft(n.kind, n.fields, n.tags), deck_ids[n.id], n.needs, n.revised)
            for n in ordered[start : start + _NOTES_AT_ONCE]
        ]
        job.report.cards_added += new_notes.add(job.session, job.learner.id, job.id, batch, job.request.now)
        job.report.notes_added += len(batch)
        job.request.advance(start + len(batch), len(ordered))
