"""Putting a backup in place of the database, and moving from SQLite to PostgreSQL."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from sqlalchemy import Connection

from ardoise.config import Config, bundled
from ardoise.errors import RefusalError
from ardoise.services.access import administration, personal_data
from ardoise.services.core import learners
from ardoise.services.library import course
from ardoise.services.maintenance import backups
from ardoise.store import database_copy, migrate, snapshots, sqlite
from ardoise.store.database import FILE_NAME, Database

REPLACED = "replaced"


@dataclass(frozen=True)
class Restored:
    name: str
    people: int
    kept_aside: Path | None


@dataclass(frozen=True)
class Copied:
    name: str
    rows: int


def restore(
    config: Config, backup: Path, now: datetime, confirm: Callable[[str], None] = lambda _name: None
) -> Restored:
    """Nothing changes until a copy of the backup has been checked, upgraded and opened.

    If there is a database to replace, `confirm` is then given its name, and raises to spare it.
    """
    live = config.folder / FILE_NAME
    if not (backup.is_file() and os.access(backup, os.R_OK)):
        raise RefusalError("%(path)s is not a file that you can read.", path=backup)
    with snapshots.writing_to(live):
        if not config.database_url and live.exists() and backup.samefile(live):
            raise RefusalError("%(path)s is the database itself. Choose a backup.", path=backup)
        config.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with snapshots.scratch(live) as file:
        snapshots.copy_backup(backup, file)
        with _upgraded(file, backup) as copy:
            # Do what start-up does, because a service on PostgreSQL may keep running through a restore.
            learners.ensure_solo(copy, now)
            course.load(copy, bundled("cards/decks"), now)
            people = administration.count_users(copy)
            if config.database_url:
                with closing(Database(config.folder, config.database_url)) as target:
                    return Restored(target.name, people, _replace_rows(target, copy, now, confirm))
        return Restored(str(live), people, _replace_file(live, file, now, confirm))


def copy_to(folder: Path, url: str) -> Copied:
    """Copies the folder's SQLite database to PostgreSQL, in one transaction. The file is not changed."""
    live = folder / FILE_NAME
    if not url:
        raise RefusalError("A database URL must read postgresql://USER:PASSWORD@HOST/DATABASE.")
    if not live.exists():
        raise snapshots.no_data_error(live)
    # The lock keeps the service out, since an answer given during the copy would be lost.
    with closing(Database(folder, url)) as target, snapshots.scratch(live) as file, _exclusive_lock(live):
        snapshots.of_sqlite(live, file)
        with _upgraded(file, live) as copy, target.writing() as session:
            migrate.revision(session.connection(), target.name)
            migrate.upgrade(session.connection())
            if personal_data.has_user_data(session):
                raise RefusalError(
                    "The database %(path)s has been used, so nothing was copied. Name an empty one; "
                    "or, to replace what it holds, use “ardoise backup” and then “ardoise restore”.",
                    path=target.name,
                )
            return Copied(target.name, _copy_rows(session.connection(), copy))


@contextmanager
def _upgraded(file: Path, origin: Path) -> Iterator[Database]:
    with closing(Database(file.parent)) as copy:
        copy.name = str(origin)
        migrate.migrate(copy)
        with copy.writing():  # A write for everyone first undoes any import that the copy caught half done.
            pass
        yield copy


def _replace_file(live: Path, file: Path, now: datetime, confirm: Callable[[str], None]) -> Path | None:
    """The old file is moved unopened, since it may be damaged."""
    snapshots.finalize(file)
    with _exclusive_lock(live):
        parts = [live.with_name(live.name + suffix) for suffix in ("", "-wal", "-journal", "-shm")]
        parts = [part for part in parts if part.exists()]
        if not parts:
            snapshots.move(file, live)
            return None
        confirm(str(live))
        aside = _path_for_replaced(live.parent, now)
        with ExitStack() as undo:
            for part in parts:
                undo.callback(part.rename(aside.with_name(part.name)).rename, part)
            snapshots.move(file, live)
            undo.pop_all()
        return aside


def _replace_rows(
    target: Database, copy: Database, now: datetime, confirm: Callable[[str], None]
) -> Path | None:
    """Saves the old rows and replaces them under one global lock, so that no write is lost in between."""
    with target.reading() as session:
        is_installed = migrate.revision(session.connection(), target.name) is not None
    if is_installed:  # Ask before taking the lock, or every writer would wait for the reply.
        confirm(target.name)
    with target.writing() as session:
        connection, aside = session.connection(), None
        if revision := migrate.revision(connection, target.name):
            with snapshots.scratch(target.folder / REPLACED) as file:
                snapshots.of_postgresql(connection, revision, file)
                snapshots.finalize(file)
                snapshots.move(file, aside := _path_for_replaced(target.folder, now))
        migrate.upgrade(connection)
        _copy_rows(connection, copy)
        return aside


def _copy_rows(postgresql: Connection, copy: Database) -> int:
    with copy.reading() as session:
        tables = database_copy.tables_of(session.connection())
        rows = database_copy.replace_all(session.connection(), postgresql, tables)
    database_copy.reset_sequences_and_analyze(postgresql, tables)
    return rows


def _path_for_replaced(folder: Path, now: datetime) -> Path:
    (folder / REPLACED).mkdir(mode=0o700, exist_ok=True)
    return Path(mkdtemp(prefix=f"{backups.timestamp(now)}-", dir=folder / REPLACED)) / FILE_NAME


def _exclusive_lock(live: Path) -> ExitStack:
    try:
        return sqlite.lock(live, is_shared=False)
    except sqlite3.OperationalError as error:
        if not sqlite.is_busy(error):
            raise
        raise RefusalError(
            "Ardoise is running on %(path)s, so nothing was changed. Stop it, then try again.", path=live
        ) from None
