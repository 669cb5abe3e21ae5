"""Connections and transactions."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DatabaseError, IntegrityError
from sqlalchemy.orm import Session

from ardoise.errors import StorageError

FILE_NAME = "ardoise.sqlite3"
_LOCK_WAIT_SECONDS = 15


class Database:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(
                "The data folder %(folder)s cannot be created (%(cause)s). "
                "Set ARDOISE_DATA to a folder that you can write to.",
                folder=folder,
                cause=error.strerror,
            ) from None
        self.path = folder / FILE_NAME
        self.engine = create_engine(
            URL.create("sqlite", database=str(self.path)),
            connect_args={"timeout": _LOCK_WAIT_SECONDS},
            json_serializer=partial(json.dumps, separators=(",", ":"), default=str),
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        self.writer = self.engine.execution_options(writes=True)

    def reading(self) -> AbstractContextManager[Session]:
        return self._transaction(self.engine)

    def writing(self) -> AbstractContextManager[Session]:
        """Holds the write lock from start to commit: do slow work before entering."""
        return self._transaction(self.writer)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise  # A fault in the program, not in the storage.
        except DatabaseError as error:
            raise StorageError(
                "The database %(path)s cannot be used (%(cause)s), so nothing was saved. Check that its "
                "folder is writable and the disk is not full, or set ARDOISE_DATA to another folder.",
                path=self.path,
                cause=error.orig,
            ) from error

    @contextmanager
    def _transaction(self, engine: Engine) -> Iterator[Session]:
        with self.explaining_failures(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # _begin opens transactions, not the driver.
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # A plain BEGIN that later writes fails at once if another writer came first; IMMEDIATE waits its turn.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    )
