"""The bundled course: loading it, and checking deck files against it."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path

from sqlalchemy import select

import ardoise_cards.notes
from ardoise.config import bundled
from ardoise.errors import RefusalError
from ardoise.services.core import course_additions
from ardoise.services.library import exercise_files, exercise_resolver, new_decks, own_copies
from ardoise.services.library.deck_sync import DeckSync
from ardoise.store import saving
from ardoise.store.database import Database
from ardoise.store.tables import MetadataRow
from ardoise_cards.notes.course import COURSE_NAMESPACE, read_course
from ardoise_cards.notes.deck_file import DeckFile
from ardoise_cards.notes.flaws import Known, flaws
from ardoise_engine.figures.course import figures


def check(path: Path | None) -> list[DeckFile]:
    """Read deck files, by default the course's, and refuse them for any flaw."""
    decks = read_course(path or bundled("cards/decks"))
    return sound(decks, {}, (), lambda _done, _total: None)


def sound(
    decks: Sequence[DeckFile],
    own_ids: Mapping[str | None, Collection[str]],
    stored_definitions: Collection[str],
    advance: Callable[[int, int], None],
    skip_invalid: bool = False,
) -> list[DeckFile]:
    """Refuse decks for any flaw or, with `skip_invalid`, return them without their flawed sections.

    `own_ids` and `stored_definitions` are what the importer already has.
    """
    # Too many exercises are refused here, before any other check is made.
    of_exercises = exercise_files.problems(decks, stored_definitions, advance, skip_invalid)
    known = Known(exercise_resolver.installed(), figures(), _note_ids(), own_ids)
    problems = flaws(decks, known) + of_exercises
    problems.sort(key=lambda problem: (Path(problem.file), problem.line))
    if problems and not skip_invalid:
        raise RefusalError(*problems)
    return [deck.without(problems) for deck in decks]


def load(database: Database, folder: Path, now: datetime) -> None:
    """Stores the course if it has changed. The write blocks every learner, so a usual start skips it."""
    loaded = MetadataRow(name="course", value=_fingerprint(folder))
    with database.reading() as session:
        if session.scalar(select(MetadataRow.value).filter_by(name=loaded.name)) == loaded.value:
            return
    decks = read_course(folder)
    with database.writing() as session:
        session.merge(loaded)
        new_decks.note_course_before_upgrade(session)
        last_card_id = course_additions.last_card_id(session)
        with saving.at_once(session, None) as plan:
            sync = DeckSync(plan, COURSE_NAMESPACE, now)
            sync.store(decks, first_position=0)
            sync.retire_all_but({note.id for deck in decks for note in deck.notes})
        own_copies.preserve_edits(session, sync.former_kinds, now)
        if course_additions.last_card_id(session) > last_card_id:
            course_additions.hold_back(session, last_card_id, now)


@cache
def _note_ids() -> tuple[str, ...]:
    return tuple(note.id for deck in read_course(bundled("cards/decks")) for note in deck.notes)


def _fingerprint(folder: Path) -> str:
    """Of the course's files and of the code that reads them, so that a usual start parses nothing."""
    files = sorted(filter(Path.is_file, folder.rglob("*"))) if folder.is_dir() else [folder]
    digest = hashlib.sha256()
    for file in (*files, *sorted(Path(ardoise_cards.notes.__file__).parent.glob("*.py"))):
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()
