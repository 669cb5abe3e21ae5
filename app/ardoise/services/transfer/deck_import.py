"""Importing the learner's own deck files."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ardoise.services.learners import Learner
from ardoise.services.library import course
from ardoise.services.transfer import import_job
from ardoise.services.transfer.import_job import Report, Request
from ardoise.store.database import Database
from ardoise.store.shelf import Shelf
from ardoise_cards.exchange import archive
from ardoise_cards.notes.deck_file import DeckFileError


def import_decks(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    """Add or update the learner's own notes. Notes missing from the files are kept."""
    decks = course.check(path)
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
