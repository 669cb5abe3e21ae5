"""Detecting a damaged SQLite file without writing to it, and naming the backup to restore."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from ardoise.errors import StorageError

BACKUPS = "backups"
# Checking a larger file would delay every start. The daily backup checks a file of any size.
_MAX_BYTES_CHECKED_AT_START = 100 * 2**20


def backups(folder: Path, kind: str = "*") -> list[Path]:
    """The automatic backups, oldest first. Each name begins with its time. Earlier releases made no gzip."""
    name = f"????-??-??-??????-{kind}.sqlite3"
    return sorted(each for pattern in (name, f"{name}.gz") for each in (folder / BACKUPS).glob(pattern))


def log_of(path: Path) -> Path:
    """The write-ahead log, which holds the latest writes until the last connection closes."""
    return path.with_name(f"{path.name}-wal")


def size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def is_corruption(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def corruption_error(path: Path, cause: object) -> StorageError:
    if found := backups(path.parent):
        return StorageError(
            "The database %(path)s is damaged (%(cause)s), and was left as it is. To go back to the latest "
            'backup, stop Ardoise and run: ardoise restore "%(backup)s"',
            path=path,
            cause=cause,
            backup=found[-1],
        )
    return StorageError(
        "The database %(path)s is damaged (%(cause)s), and was left as it is. There is no automatic backup. "
        "Run “ardoise restore FILE” with one of yours, or set ARDOISE_DATA to another folder to start again.",
        path=path,
        cause=cause,
    )


@contextmanager
def read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """Reads one snapshot. A writable connection would merge the write-ahead log into the file on closing."""
    # `as_uri` would make the server of a Windows share the URI's authority, which SQLite refuses.
    uri = f"file:{quote(bytes(path), safe='')}?mode=ro"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as connection:
            connection.execute("BEGIN")
            tables(connection)
            yield connection
    except sqlite3.DatabaseError as error:
        if is_corruption(error):
            raise corruption_error(path, error) from error
        raise


def tables(connection: sqlite3.Connection) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def is_ardoise(connection: sqlite3.Connection) -> bool:
    return {"alembic_version", "users", "notes", "cards", "events"} <= tables(connection)


def integrity_problem(connection: sqlite3.Connection, check: str = "integrity_check") -> str | None:
    (found,) = connection.execute(f"PRAGMA {check}(1)").fetchone()
    # SQLite 3.44 tries to write while it checks a full-text index.
    return None if found == "ok" or "readonly database" in found else found.splitlines()[-1]


def require_intact(path: Path) -> None:
    """Refuses a database that is damaged, or lost while it has backups. Call this before any write."""
    if size(path):
        # Other failures, such as an unreadable folder, are reported when the database is opened.
        with suppress(sqlite3.OperationalError), read_only(path) as connection:
            if size(path) <= _MAX_BYTES_CHECKED_AT_START and (
                cause := integrity_problem(connection, "quick_check")
            ):
                raise corruption_error(path, cause)
            if not tables(connection):
                _require_no_backup(path)
    elif size(log_of(path)) and not size(path):  # Another worker may have just created the file.
        raise corruption_error(path, f"0 B, {log_of(path).name}: {size(log_of(path))} B")
    else:
        _require_no_backup(path)


def _require_no_backup(path: Path) -> None:
    if found := backups(path.parent):
        raise StorageError(
            "The database %(path)s is missing or empty, but it has backups. To start again from nothing, "
            'move their folder away. To go back to the latest, run: ardoise restore "%(backup)s"',
            path=path,
            backup=found[-1],
        )
