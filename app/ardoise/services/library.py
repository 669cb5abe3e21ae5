"""Deck files: checking them, loading the course, importing one's own."""

import hashlib
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select

from ardoise.config import bundled
from ardoise.services import import_job
from ardoise.services.import_job import Report, Request
from ardoise.services.learners import Learner
from ardoise.store.database import Database
from ardoise.store.shelf import COURSE_NAMESPACE, Shelf
from ardoise.store.tables import FactRow
from ardoise_cards.exchange import archive
from ardoise_cards.notes.course import read_course
from ardoise_cards.notes.deck_file import DeckFile, DeckFileError
from ardoise_cards.notes.flaws import Known, flaws
from ardoise_engine.families import catalogue
from ardoise_engine.figures.course import figures


def check(path: Path | None) -> list[DeckFile]:
    """Read deck files, by default the course's, and refuse them for any flaw."""
    course = read_course(bundled("cards/decks"))
    decks = course if path is None else read_course(path)
    known = Known(catalogue(), figures(), [note.id for deck in course for note in deck.notes])
    if problems := flaws(decks, known):
        raise DeckFileError(problems)
    return decks


def load_course(database: Database, folder: Path, now: datetime) -> None:
    """Unless it is there already: starting a worker must not hold up everyone's answers."""
    decks = read_course(folder)
    content = repr([(deck.name, deck.title, deck.notes, deck.lesson) for deck in decks])
    loaded = FactRow(name="course", value=hashlib.sha256(content.encode()).hexdigest())
    with database.reading() as session:
        if session.scalar(select(FactRow.value).filter_by(name=loaded.name)) == loaded.value:
            return
    with database.writing() as session:
        session.merge(loaded)
        shelf = Shelf(session, None, COURSE_NAMESPACE, now)
        shelf.store(decks, first_position=0)
        shelf.retire_all_but({note.id for deck in decks for note in deck.notes})


def import_decks(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    """Add or update the learner's own notes. Notes missing from the files are kept."""
    decks = check(path)
    with import_job.running(database, learner, request) as job:
        for namespace in dict.fromkeys(deck.namespace for deck in decks):
            files = [deck for deck in decks if deck.namespace == namespace]
            shelf = Shelf(
                job.session, learner.id, namespace or learner.namespace, request.now, job.id, job.report
            )
            shelf.refuse_clashes(files)
            shelf.store(files, shelf.place_for(files))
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
