"""Importing a file of any format, and undoing it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import func, select

from ardoise.errors import ConflictError, NotFoundError, RefusalError
from ardoise.services.learners import Learner
from ardoise.services.transfer import anki_import, course_notes_import, deck_import, table_import
from ardoise.services.transfer.import_job import Report, Request
from ardoise.store import imports
from ardoise.store.database import Database
from ardoise.store.tables import ImportRow

MAX_FILE_BYTES = 2 * 10**9

Importer = Callable[[Database, Learner, Path, Request], Report]

_BY_SUFFIX: dict[str, Importer] = {
    ".apkg": anki_import.import_package,
    ".colpkg": anki_import.import_package,
    ".csv": table_import.import_table,
    ".tsv": table_import.import_table,
    ".xlsx": table_import.import_table,
    ".md": course_notes_import.import_text,
    ".markdown": course_notes_import.import_text,
    ".txt": course_notes_import.import_text,
    ".zip": deck_import.import_archive,
}
SUFFIXES = tuple(_BY_SUFFIX)


@dataclass(frozen=True)
class PastImport:
    id: int
    file_name: str
    created_at: datetime
    counts: dict[str, int]


@dataclass(frozen=True)
class History:
    total: int
    imports: list[PastImport]


def import_file(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    """`path` may also be a folder of deck files."""
    if path.is_dir():
        return deck_import.import_decks(database, learner, path, request)
    if path.suffix.lower() not in _BY_SUFFIX:
        raise RefusalError(
            "“%(name)s” cannot be imported. Its name must end in one of: %(suffixes)s.",
            name=request.file_name,
            suffixes=", ".join(SUFFIXES),
        )
    if path.stat().st_size > MAX_FILE_BYTES:
        raise RefusalError("This file is over %(most)s MB. Split it.", most=MAX_FILE_BYTES // 10**6)
    if path.suffix.lower() == ".txt" and table_import.holds_table(path):
        return table_import.import_table(database, learner, path, request)
    return _BY_SUFFIX[path.suffix.lower()](database, learner, path, request)


def history(database: Database, learner: Learner, limit: int, offset: int = 0) -> History:
    """Latest first."""
    own = (ImportRow.user_id == learner.id) & ImportRow.counts.is_not(None)
    query = select(ImportRow.id, ImportRow.file_name, ImportRow.created_at, ImportRow.counts).where(own)
    with database.reading() as session:
        rows = session.execute(query.order_by(ImportRow.id.desc()).limit(limit).offset(offset))
        past = [PastImport(key, name, at, counts or {}) for key, name, at, counts in rows]
        return History(session.execute(select(func.count()).where(own)).scalar_one(), past)


def undo(database: Database, learner: Learner, import_id: int) -> None:
    with database.writing(learner.id) as session:
        own = select(ImportRow).filter_by(user_id=learner.id)
        record = session.scalar(own.filter_by(id=import_id))
        if record is None or record.replaced is None:
            raise NotFoundError("There is no import %(id)s to undo.", id=import_id)
        if session.scalar(own.where(ImportRow.id > import_id).limit(1)):
            raise ConflictError("A later import may rest on this one. Undo that first.")
        if imports.was_studied(session, record) or imports.was_edited(session, record):
            raise ConflictError(
                "You have studied or edited cards of this import, and undoing it would erase that work. "
                "Delete its decks instead."
            )
        imports.undo(session, record)
