"""Telling a failure of the storage from a fault in the program, and saying what to do about it."""

import sqlite3

from sqlalchemy import exc

from ardoise.errors import StorageError, disk_full

# SQLite's result codes and PostgreSQL's SQLSTATEs. Each stands for all the codes that begin with it.
_LOCKED = ("SQLITE_BUSY", "55P03", "40001", "40P01")
# SQLite reports an exceeded quota or file size limit only as a failed write.
_FULL = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "53100")
_READ_ONLY_TRANSACTION = "25006"
_FORBIDDEN = ("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM", "42501", _READ_ONLY_TRANSACTION)
_NO_CONNECTION = "08"
_UNREACHABLE = (_NO_CONNECTION, "57P")
_FAILING = ("SQLITE_IOERR", "SQLITE_PROTOCOL", "SQLITE_CORRUPT", "SQLITE_NOTADB", "53", "57", "58", "XX")


def explained(error: exc.DBAPIError | exc.TimeoutError, name: str, is_writing: bool) -> StorageError | None:
    """The error to show, or None for a bug. It says "nothing was saved" only where that is certain."""
    if isinstance(error, exc.TimeoutError):
        return StorageError(
            "Every connection to the database is in use. Try again in a moment. Details: %(details)s",
            details=name,
        )
    code, details = _code(error), f"{name}, {' '.join(str(error.orig).split())}"
    if is_writing and error.connection_invalidated and error.statement is None:  # It was the COMMIT.
        return StorageError(
            "The connection to the database was lost while saving, so this may or may not have been saved. "
            "Sending an answer again is safe: it counts once. Details: %(details)s",
            details=details,
        )
    if code.startswith(_LOCKED):
        return StorageError(
            "The database is locked by an import or another program, so nothing was saved. "
            "Try again in a moment. Details: %(details)s",
            details=details,
        )
    if code.startswith(_FULL):
        return disk_full(details)
    if code.startswith(_FORBIDDEN) and (is_writing or code != _READ_ONLY_TRANSACTION):
        return forbidden(details)
    if code.startswith(_UNREACHABLE) or error.connection_invalidated:
        return StorageError(
            "The database cannot be reached. Try again in a moment; if this lasts, check PostgreSQL and "
            "ARDOISE_DATABASE_URL. Details: %(details)s",
            details=details,
        )
    if code.startswith(_FAILING):
        return StorageError(
            "The database cannot be used. Check that its disk is sound and not full. Details: %(details)s",
            details=details,
        )
    return None


def forbidden(details: str) -> StorageError:
    return StorageError(
        "The database is read-only or cannot be opened, so nothing was saved. Let Ardoise write to it, "
        "or name another in ARDOISE_DATA or ARDOISE_DATABASE_URL. Details: %(details)s",
        details=details,
    )


def _code(error: exc.DBAPIError) -> str:
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorname", "")
    # A failure before the server has answered has no SQLSTATE.
    unanswered = _NO_CONNECTION if isinstance(error, exc.OperationalError) else ""
    return getattr(error.orig, "sqlstate", None) or unanswered
