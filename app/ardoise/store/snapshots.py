"""Making and checking backups. Each is one SQLite file, perhaps gzipped, built in a scratch folder."""

import errno
import gzip
import os
import re
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection

from ardoise.errors import StorageError
from ardoise.store import corruption, database_copy, sqlite
from ardoise.store.database import FILE_NAME, Database
from ardoise.store.migrate import migrate

_SCRATCH_SUFFIX = ".part"
# This much disk space is left free, so that answers can still be saved after a backup.
_SPARE_BYTES = 20 * 2**20
# In a SQLite file's header: its signature, its page size, then 1 if it has no write-ahead log.
_BACKUP_HEADER = re.compile(rb"SQLite format 3\0..\x01", re.DOTALL)
_SQLITE_SIGNATURE, _GZIP_SIGNATURE = b"SQLite format 3\0", b"\x1f\x8b"
# Only a finished backup is synced to disk. While a large file is, the commits of answers can wait behind it.
_NO_SYNC = "PRAGMA synchronous = OFF"
_BYTES_AT_ONCE = 2**20
# Higher levels take several times as long and save little more.
_GZIP_LEVEL = 3


@contextmanager
def scratch(out: Path) -> Iterator[Path]:
    """Yields a temporary path at which to build the file meant for `out`. Its folder is private."""
    clear_abandoned(out.parent)
    with (
        writing_to(out),
        TemporaryDirectory(
            _SCRATCH_SUFFIX, f".{out.name[:50]}.", out.parent, ignore_cleanup_errors=True
        ) as made,
        sqlite.lock(file := Path(made) / FILE_NAME, is_shared=True),
    ):
        file.touch()
        yield file


def clear_abandoned(folder: Path) -> None:
    """Deletes the scratch folders of processes that were killed, and so no longer hold their lock."""
    with suppress(OSError):
        for each in folder.glob(f".*.*{_SCRATCH_SUFFIX}"):
            file = each / FILE_NAME
            with suppress(OSError, sqlite3.Error):  # The folder is in use, or belongs to another user.
                # The file is made after the lock is taken, so a folder that has only just appeared is spared.
                if file.exists() and not each.is_symlink() and all(map(_is_scratch_file, each.iterdir())):
                    sqlite.lock(file, is_shared=False).close()
                    shutil.rmtree(each)


def _is_scratch_file(path: Path) -> bool:
    return path.stem == Path(FILE_NAME).stem and not path.is_symlink()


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


@contextmanager
def _reading_from(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise StorageError(
            "%(path)s cannot be read (%(cause)s). Reading a database takes a little room beside it: "
            "check that its folder is writable, and that its disk is not full.",
            path=path,
            cause=getattr(error, "strerror", None) or error,
        ) from error


def of_sqlite(path: Path, file: Path) -> None:
    """Copies the database page for page, so checking the copy checks the original. Writes can go on."""
    with ExitStack() as opened:
        with _reading_from(path):
            corruption.require_intact(path)
            if not corruption.size(path):
                raise no_data_error(path)
            source = opened.enter_context(corruption.read_only(path))
        if not corruption.is_ardoise(source):
            raise no_data_error(path)
        _require_room(file.parent, corruption.size(path))
        copy = opened.enter_context(closing(sqlite3.connect(file)))
        copy.execute(_NO_SYNC)
        source.backup(copy)
        source.rollback()
        if cause := corruption.integrity_problem(copy):
            raise corruption.corruption_error(path, cause)


def _require_room(folder: Path, size_bytes: int) -> None:
    if shutil.disk_usage(folder).free < size_bytes + _SPARE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def of_postgresql(source: Connection, revision: str, file: Path) -> None:
    with closing(Database(file.parent)) as copy:
        migrate(copy, revision)
        with copy.explaining_failures(), copy.writer().begin() as target:
            database_copy.replace_all(source, target, database_copy.tables_of(target))
    with corruption.read_only(file) as written:
        if cause := corruption.integrity_problem(written):
            raise OSError(errno.EIO, cause)


def no_data_error(name: object) -> StorageError:
    return StorageError(
        "There is no Ardoise data in %(path)s. Check ARDOISE_DATA and ARDOISE_DATABASE_URL.", path=name
    )


def finalize(file: Path) -> None:
    """Makes the file complete without a write-ahead log, makes it private, and syncs it to disk."""
    _leave_wal_mode(file, f"PRAGMA {sqlite.FULL_SYNC}")
    _seal(file)


def finalize_as_gzip(file: Path) -> Path:
    """Like `finalize`, but writes a gzip beside the file. zlib releases the GIL, so requests go on."""
    _leave_wal_mode(file, _NO_SYNC)
    out = file.with_suffix(".gz")
    with file.open("rb") as source, gzip.open(out, "wb", _GZIP_LEVEL) as target:
        while block := source.read(_BYTES_AT_ONCE):
            _require_room(out.parent, len(block))
            target.write(block)
    _seal(out)
    return out


def _leave_wal_mode(file: Path, syncing: str) -> None:
    with closing(sqlite3.connect(file)) as connection:
        connection.execute(syncing)
        connection.execute("PRAGMA journal_mode = DELETE")


def _seal(file: Path) -> None:
    file.chmod(0o600)
    with file.open("r+b") as written:
        os.fsync(written.fileno())


def is_backup(path: Path) -> bool:
    """Whether the file is a finished backup. Unlike a backup, a database in use has a write-ahead log."""
    with suppress(OSError, sqlite3.Error, StorageError):
        with path.open("rb") as file:
            header = file.read(100)
        if _BACKUP_HEADER.match(header):
            with corruption.read_only(path) as connection:
                return corruption.is_ardoise(connection)
    return False


def move(file: Path, out: Path) -> None:
    file.replace(out)
    with suppress(OSError):  # Windows and some network drives cannot sync a folder.
        folder = os.open(out.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def copy_backup(backup: Path, file: Path) -> None:
    """Copies a backup and checks the copy. SQLite never opens the backup itself, so it cannot alter it."""
    _copy_uncompressed(backup, file)
    if has_log := corruption.size(corruption.log_of(backup)) > 0:
        shutil.copyfile(corruption.log_of(backup), corruption.log_of(file))
    try:
        with closing(sqlite3.connect(file)) as copy:
            if not corruption.is_ardoise(copy):
                raise _not_a_backup_error(backup)
            # SQLite reads the missing end of a last page as zeros.
            is_cut = not has_log and corruption.size(file) % copy.execute("PRAGMA page_size").fetchone()[0]
            is_intact = not is_cut and corruption.integrity_problem(copy) is None
    except sqlite3.DatabaseError as error:
        if not corruption.is_corruption(error):
            raise
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise _not_a_backup_error(backup) from None
        is_intact = False
    if not is_intact:
        raise _damaged_error(backup)


def _copy_uncompressed(backup: Path, file: Path) -> None:
    """A gzip is known by its content, since a backup may have been renamed."""
    with backup.open("rb") as raw:
        is_gzip = raw.read(len(_GZIP_SIGNATURE)) == _GZIP_SIGNATURE
    if not is_gzip:
        shutil.copyfile(backup, file)
        return
    try:
        with gzip.open(backup) as source, file.open("wb") as target:
            if source.read(len(_SQLITE_SIGNATURE)) != _SQLITE_SIGNATURE:
                raise _not_a_backup_error(backup)
            source.seek(0)
            shutil.copyfileobj(source, target, _BYTES_AT_ONCE)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise _damaged_error(backup) from None


def _damaged_error(path: Path) -> StorageError:
    return StorageError(
        "The backup %(path)s is damaged or cut short, so nothing was changed. "
        "Copy it again, or restore an earlier one.",
        path=path,
    )


def _not_a_backup_error(path: Path) -> StorageError:
    return StorageError(
        "%(path)s is not a backup of Ardoise, so nothing was changed. Choose a file made by "
        "“ardoise backup”; for decks, use “ardoise import”.",
        path=path,
    )
