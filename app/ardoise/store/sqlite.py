"""Connecting to SQLite."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event

from ardoise.errors import StorageError


def engine(path: Path, lock_wait_seconds: float, as_json: Callable[[object], str]) -> Engine:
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
        connect_args={"timeout": lock_wait_seconds},
        json_serializer=as_json,
        hide_parameters=True,
    )
    event.listen(made, "connect", _configure)
    event.listen(made, "begin", _begin)
    return made


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # _begin opens transactions, not the driver.
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # A plain BEGIN that later writes fails at once if another writer came first; IMMEDIATE waits its turn.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    )
