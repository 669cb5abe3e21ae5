"""Deck files: checking them, loading the course, importing one's own."""

from datetime import datetime
from pathlib import Path

from ardoise.config import bundled
from ardoise.services.learners import Learner
from ardoise.store.database import Database
from ardoise.store.shelf import COURSE_NAMESPACE, Changes, Shelf
from ardoise.store.tables import ImportRow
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
    decks = read_course(folder)
    with database.writing() as session:
        shelf = Shelf(session, None, COURSE_NAMESPACE, now)
        shelf.store(decks, first_position=0)
        shelf.retire_all_but({note.id for deck in decks for note in deck.notes})


def import_decks(
    database: Database, learner: Learner, path: Path, now: datetime, dry_run: bool = False
) -> Changes:
    """Add or update the learner's own notes, all or nothing. Notes missing from the files are kept."""
    decks = check(path)
    changes = Changes()
    with database.writing() as session:
        record = ImportRow(user_id=learner.id, file_name=path.name, created_at=now)
        session.add(record)
        session.flush()
        for namespace in dict.fromkeys(deck.namespace for deck in decks):
            files = [deck for deck in decks if deck.namespace == namespace]
            shelf = Shelf(session, learner.id, namespace or learner.namespace, now, record.id, changes)
            shelf.refuse_clashes(files)
            shelf.store(files, shelf.place_for(files))
        if dry_run:
            session.rollback()
    return changes
