"""Connecting to SQLite."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc
from sqlalchemy.engine import ExceptionContext

from ardoise.errors import RefusalError, StorageError
from ardoise.store import corruption
from ardoise.store.base import as_json

# Migrations need 3.35, and writing an Anki package needs 3.36.
_OLDEST_VERSION = (3, 36)
FULL_SYNC = "fullfsync = ON"
"""Without this pragma, macOS leaves synced data in the drive's cache, which a power cut empties."""

_PRAGMAS = (
    "synchronous = FULL",
    FULL_SYNC,
    "foreign_keys = ON",
    "secure_delete = ON",
    "cache_size = -16000",  # In KiB: the indexes that the queue reads, for 100,000 cards.
)
# An import writes all over the indexes, which outgrow the usual cache. A large statement also journals the
# pages that it changes, by default in a temporary file.
_LONG_WRITE_PRAGMAS = {"cache_size": -64_000, "temp_store": "MEMORY"}
_RETRY_SECONDS = 0.002


def require_recent() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_VERSION:
        raise RefusalError(
            "Ardoise needs SQLite %(oldest)s or newer, and this Python has %(version)s: "
            "install Ardoise with a Python that has a newer one, such as uv’s.",
            oldest=".".join(map(str, _OLDEST_VERSION)),
            version=sqlite3.sqlite_version,
        )


def engine(path: Path, lock_wait_seconds: float) -> Engine:
    require_recent()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(
            "The data folder %(folder)s cannot be created (%(cause)s). "
            "Set ARDOISE_DATA to a folder that you can write to.",
            folder=path.parent,
            cause=error.strerror,
        ) from None
    made = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": lock_wait_seconds, "factory": _Connection},
        json_serializer=as_json,
        hide_parameters=True,
        pool_use_lifo=True,  # The connection used last has the warmest cache.
    )
    event.listen(made, "connect", partial(_configure, lock_wait_seconds))
    event.listen(made, "begin", partial(_begin, lock_wait_seconds))
    event.listen(made, "handle_error", partial(_raise_if_corrupt, path))
    return made


def lock(path: Path, is_shared: bool, wait_seconds: float = 0) -> ExitStack:
    """Locks a file beside `path` until the result is closed or the process ends. It works on every system."""
    with ExitStack() as held:
        file = sqlite3.connect(lock_of(path), timeout=wait_seconds, check_same_thread=False)
        held.callback(file.close)
        taking = "BEGIN; SELECT * FROM sqlite_master" if is_shared else "BEGIN EXCLUSIVE"
        file.executescript(f"PRAGMA journal_mode = OFF; {taking}")
        return held.pop_all()


def lock_of(path: Path) -> Path:
    return path.with_suffix(".lock")


def empty_log(path: Path) -> None:
    """Erases the old pages in the write-ahead log. If someone is reading, later writes overwrite them."""
    with closing(sqlite3.connect(path, timeout=1)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def with_more_memory(connection: Connection) -> Iterator[None]:
    """Lets SQLite use more memory during the block. A commit is as durable as usual."""
    driver = _driver(connection)
    usual = {name: driver.execute(f"PRAGMA {name}").fetchone()[0] for name in _LONG_WRITE_PRAGMAS}
    try:
        _set_pragmas(driver, _LONG_WRITE_PRAGMAS)
        yield
    finally:
        _set_pragmas(driver, usual)


def data_version(connection: Connection) -> int:
    """A number that changes whenever another connection commits."""
    return int(_driver(connection).execute("PRAGMA data_version").fetchone()[0])


def is_busy(error: sqlite3.Error) -> bool:
    return error.sqlite_errorname.startswith("SQLITE_BUSY")


class _Connection(sqlite3.Connection):
    """Holds a lock that stops a restore. The lock has its own file, since the database may be damaged."""

    def __init__(self, path: str, **options: Any) -> None:
        self._lock = lock(Path(path), is_shared=True, wait_seconds=options["timeout"])
        super().__init__(path, **options)

    def close(self) -> None:
        super().close()
        self._lock.close()


def _raise_if_corrupt(path: Path, context: ExceptionContext) -> None:
    if corruption.is_corruption(context.original_exception):
        raise corruption.corruption_error(path, context.original_exception)


def _configure(wait_seconds: float, connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # _begin opens transactions, not the driver.
    # All the workers want this lock at once on a new file.
    _retrying(partial(connection.execute, "PRAGMA journal_mode = WAL"), wait_seconds)
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin(wait_seconds: float, connection: Connection) -> None:
    options = connection.get_execution_options()
    if options.get("one_statement"):
        return
    if not options.get("writes"):
        connection.exec_driver_sql("BEGIN")
        return
    # A plain BEGIN that later writes fails at once if another writer came first; IMMEDIATE waits its turn.
    driver = _driver(connection)
    driver.execute("PRAGMA busy_timeout = 0")
    try:
        _retrying(partial(connection.exec_driver_sql, "BEGIN IMMEDIATE"), wait_seconds)
    finally:
        driver.execute(f"PRAGMA busy_timeout = {round(1000 * wait_seconds)}")


def _retrying(take_lock: Callable[[], object], wait_seconds: float) -> None:
    """SQLite's own wait sleeps ever longer, and misses the short gaps between another process's writes."""
    deadline = time.monotonic() + wait_seconds
    while True:
        try:
            take_lock()
            return
        except (sqlite3.OperationalError, exc.OperationalError) as error:
            if (
                not is_busy(cast(sqlite3.Error, getattr(error, "orig", None) or error))
                or time.monotonic() > deadline
            ):
                raise
        time.sleep(_RETRY_SECONDS)


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


def _set_pragmas(driver: sqlite3.Connection, values: Mapping[str, object]) -> None:
    for name, value in values.items():
        # SQLite refuses `temp_store` once a connection has altered or checked a table. Only speed suffers.
        with suppress(sqlite3.OperationalError):
            driver.execute(f"PRAGMA {name} = {value}")
