"""A backup is one SQLite file, made in a scratch folder beside its place and moved there once sound."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection

from ardoise.errors import StorageError
from ardoise.store import copying, damage
from ardoise.store.database import FILE_NAME, Database
from ardoise.store.migrate import migrate

SCRATCH_SUFFIX = ".part"
# Left free, so that a backup does not take the room that answers need.
_SPARE_BYTES = 20 * 2**20


@contextmanager
def scratch(out: Path) -> Iterator[Path]:
    """Where to make the file that is meant for `out`. Only this user can read its folder."""
    with writing_to(out), TemporaryDirectory(SCRATCH_SUFFIX, f".{out.name[:50]}.", out.parent) as folder:
        yield Path(folder) / FILE_NAME


@contextmanager
def writing_to(out: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise StorageError(
            "%(path)s cannot be written (%(cause)s). Check that its folder exists and is writable, "
            "and that the disk is not full.",
            path=out,
            cause=getattr(error, "strerror", None) or error,
        ) from error


def of_sqlite(path: Path, file: Path) -> None:
    """Page for page, so that checking the copy checks the database. Writers go on meanwhile."""
    damage.require_sound(path)
    if not damage.size(path):
        raise nothing_at(path)
    if shutil.disk_usage(file.parent).free < damage.size(path) + _SPARE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with damage.read_only(path) as source, closing(sqlite3.connect(file)) as copy:
        if not damage.is_ardoise(source):
            raise nothing_at(path)
        source.backup(copy)
        source.rollback()
        if cause := damage.flaw(copy):
            raise damage.damaged(path, cause)


def of_postgresql(source: Connection, revision: str, file: Path) -> None:
    with closing(Database(file.parent)) as copy:
        migrate(copy, revision)
        with copy.explaining_failures(), copy.writer().begin() as target:
            copying.replace_all(source, target, copying.tables_of(target))
    with damage.read_only(file) as written:
        if cause := damage.flaw(written):
            raise OSError(errno.EIO, cause)


def nothing_at(name: object) -> StorageError:
    return StorageError(
        "There is no Ardoise data in %(path)s. Check ARDOISE_DATA and ARDOISE_DATABASE_URL.", path=name
    )


def seal(file: Path) -> None:
    """Whole without a log, private, and on the disk."""
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA journal_mode = DELETE")
    file.chmod(0o600)
    with file.open("r+b") as written:
        os.fsync(written.fileno())


def move(file: Path, out: Path) -> None:
    file.replace(out)
    with suppress(OSError):  # Windows and some network drives cannot sync a folder.
        folder = os.open(out.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def take_in(backup: Path, file: Path) -> None:
    """SQLite only ever opens the copy, so the backup cannot be altered."""
    shutil.copyfile(backup, file)
    if has_log := damage.size(damage.log_of(backup)) > 0:
        shutil.copyfile(damage.log_of(backup), damage.log_of(file))
    try:
        with closing(sqlite3.connect(file)) as copy:
            if not damage.is_ardoise(copy):
                raise _no_backup(backup)
            # SQLite reads the missing end of a last page as zeros.
            is_cut = not has_log and damage.size(file) % copy.execute("PRAGMA page_size").fetchone()[0]
            is_sound = not is_cut and damage.flaw(copy) is None
    except sqlite3.DatabaseError as error:
        if not damage.is_damage(error):
            raise
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise _no_backup(backup) from None
        is_sound = False
    if not is_sound:
        raise StorageError(
            "The backup %(path)s is damaged or cut short, so nothing was changed. "
            "Copy it again, or restore an earlier one.",
            path=backup,
        )


def _no_backup(path: Path) -> StorageError:
    return StorageError(
        "%(path)s is not a backup of Ardoise, so nothing was changed. Choose a file made by "
        "“ardoise backup”; for decks, use “ardoise import”.",
        path=path,
    )
