"""Importing a file of any format, and undoing it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, NotFoundError, RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import item_copies
from ardoise.services.transfer import (
    anki_import,
    course_notes_import,
    deck_import,
    import_job,
    table_import,
    text_formats,
)
from ardoise.services.transfer.import_job import Advance, OutdatedPlanError, Report, Request
from ardoise.services.transfer.text_formats import TextFormat
from ardoise.store import imports, undoing
from ardoise.store.database import Database
from ardoise.store.tables import ImportRow
from ardoise_cards.exchange.text import NOT_TEXT, read_text

MAX_FILE_BYTES = 2 * 10**9
MAX_TEXT_BYTES = max(each.most_bytes for each in text_formats.FORMATS)

_BY_SUFFIX: dict[str, Callable[[Database, Learner, Path, Request], Report]] = {
    ".apkg": anki_import.import_package,
    ".colpkg": anki_import.import_package,
    ".pdf": course_notes_import.import_pdf,
    ".xlsx": table_import.import_table,
    ".zip": deck_import.import_archive,
}
# The format of a text that has the signs of none.
_DEFAULT_FORMATS = {
    ".csv": text_formats.TABLE,
    ".tsv": text_formats.TABLE,
    ".md": text_formats.NOTES,
    ".markdown": text_formats.NOTES,
    ".txt": text_formats.NOTES,
    ".xml": text_formats.MOODLE_XML,
    ".gift": text_formats.GIFT,
}
SUFFIXES = (*_BY_SUFFIX, *_DEFAULT_FORMATS)
_BINARY_STARTS = (b"PK\x03\x04", b"%PDF-", b"\xd0\xcf\x11\xe0")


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
    return import_job.until_current(database, learner, lambda: _import(database, learner, path, request))


def _import(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    if request.deck:
        request = replace(request, deck=import_job.typed_deck(database, learner, request.deck))
    if path.is_dir():
        return deck_import.import_decks(database, learner, path, request)
    _require_at_most(MAX_FILE_BYTES, path)
    return _BY_SUFFIX.get(path.suffix.lower(), _import_text)(database, learner, path, request)


def _import_text(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    """The format is the one that the user chose, else the one that the text shows, else the suffix's."""
    suffix = path.suffix.lower()
    if default := _DEFAULT_FORMATS.get(suffix):
        _require_at_most(MAX_TEXT_BYTES, path)
    if (text := _text_of(path)) is None:
        if default == text_formats.TABLE:  # The table reader says what the file is instead.
            return table_import.import_table(database, learner, path, request)
        raise RefusalError(NOT_TEXT) if default else _unknown_format(request)
    if default and default != text_formats.TABLE and not text.strip():
        raise RefusalError("This file is empty.")
    chosen = _chosen_format(request)
    found = text_formats.recognise(text, chosen, suffix)
    if not chosen and default == text_formats.NOTES:
        found = text_formats.for_learner(database, learner, found)
    if not (text_format := chosen or found.format or default):
        raise _unknown_format(request)
    _require_at_most(text_format.most_bytes, path)
    report = text_format.import_text(database, learner, found.text, replace(request, path=path))
    return replace(report, format=text_format.name, skipped=[*found.skipped, *report.skipped])


def _text_of(path: Path) -> str | None:
    """None if the file is not text, or is larger than any format of text allows."""
    if path.stat().st_size > MAX_TEXT_BYTES or (content := path.read_bytes()).startswith(_BINARY_STARTS):
        return None
    try:
        return read_text(content)
    except RefusalError:
        return None


def _chosen_format(request: Request) -> TextFormat | None:
    if request.format:
        return text_formats.named(request.format)
    return text_formats.TABLE if request.table.is_stated else None


def _unknown_format(request: Request) -> RefusalError:
    return RefusalError(
        "“%(name)s” cannot be imported. Its name must end in one of: %(suffixes)s.",
        name=request.file_name,
        suffixes=", ".join(SUFFIXES),
    )


def _require_at_most(most_bytes: int, path: Path) -> None:
    if path.stat().st_size > most_bytes:
        raise RefusalError("This file is over %(most)s MB. Split it.", most=most_bytes // 10**6)


def history(database: Database, learner: Learner, limit: int, offset: int = 0) -> History:
    """A page of the learner's imports, latest first."""
    own = (ImportRow.user_id == learner.id) & ImportRow.counts.is_not(None)
    query = select(ImportRow.id, ImportRow.file_name, ImportRow.created_at, ImportRow.counts).where(own)
    with database.reading() as session:
        rows = session.execute(query.order_by(ImportRow.id.desc()).limit(limit).offset(offset))
        past = [PastImport(key, name, at, counts or {}) for key, name, at, counts in rows]
        return History(session.execute(select(func.count()).where(own)).scalar_one(), past)


def undo(
    database: Database, learner: Learner, import_id: int, advance: Advance = import_job.ignore_progress
) -> None:
    import_job.until_current(database, learner, lambda: _undo(database, learner, import_id, advance))


def _undo(database: Database, learner: Learner, import_id: int, advance: Advance) -> None:
    with database.reading() as session:
        planned_on = imports.version(session, learner.id)
        if planned_on.unfinished_import_id:
            raise OutdatedPlanError(import_job.OUTDATED)
        record = _undoable(session, learner, import_id)
        prepared = undoing.prepare(session, record)
    item_copies.before_import(database, learner)
    with database.writing_long(learner.id) as write:
        has_changed = imports.version(write.session, learner.id) != planned_on
        if has_changed or imports.was_opened(write.session, record):  # An opened question changes no version.
            raise OutdatedPlanError(import_job.OUTDATED)
        undoing.run(write, prepared, advance)


def _undoable(session: Session, learner: Learner, import_id: int) -> ImportRow:
    record = session.scalar(select(ImportRow).filter_by(user_id=learner.id, id=import_id))
    if record is None or record.replaced is None:
        raise NotFoundError("There is no import %(id)s to undo.", id=import_id)
    if session.scalar(select(func.max(ImportRow.id)).filter_by(user_id=learner.id)) != import_id:
        raise ConflictError("A later import may rest on this one. Undo that first.")
    if imports.was_studied(session, record) or imports.was_edited(session, record):
        if imports.has_merged(session, record):  # Its decks hold the learner's own work too.
            raise ConflictError(
                "You have studied or edited cards of this import, and undoing it would erase that work. "
                "To correct a card’s schedule, set its due date or reset it."
            )
        raise ConflictError(
            "You have studied or edited cards of this import, and undoing it would erase that work. "
            "Delete its decks instead."
        )
    return record
