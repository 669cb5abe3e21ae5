"""Connecting to PostgreSQL."""

from collections.abc import Collection
from functools import partial
from typing import Any

from sqlalchemy import Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from ardoise.errors import StorageError
from ardoise.store.base import as_json

ALL_BUT_IMPORTS = -1
"""In place of a user's id, for a write that locks out every other write except those of imports."""

# An advisory lock is named by two numbers. The first is one of these, and the second a user id or _EVERYONE.
_WRITES, _IMPORTS, _EVERYONE = int.from_bytes(b"Ardo"), int.from_bytes(b"Ardi"), -1
# JIT compilation of Ardoise's queries takes far longer than running them.
_NO_JIT = "SET LOCAL jit = off"


def engine(url: str, lock_wait_seconds: float) -> Engine:
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        address = None
    # With an @ that was not written %40, the end of the password would be printed as the host.
    if (
        address is None
        or address.get_backend_name() not in ("postgresql", "postgres")
        or "@" in f"{address.host}{address.database}"
    ):
        raise StorageError(
            "A database URL must read postgresql://USER:PASSWORD@HOST/DATABASE. "
            "Write an @ of the password as %%40."
        )
    try:
        made = create_engine(
            address.set(drivername="postgresql+psycopg"),
            # _begin opens transactions, which spares the driver a round trip for each.
            connect_args={"client_encoding": "UTF8", "autocommit": True},
            json_serializer=as_json,
            hide_parameters=True,
            pool_pre_ping=True,
        )
    except ImportError:
        raise StorageError(
            "PostgreSQL needs an extra. In Ardoise’s folder, run: pip install '.[postgresql]'"
        ) from None
    event.listen(made, "connect", _require_utf8)
    event.listen(made, "begin", partial(_begin, round(1000 * lock_wait_seconds)))
    return made


def lock_user(connection: Connection, user_id: int) -> None:
    """Also locks this user in the current write. SQLite needs nothing, since its one lock covers everyone."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SELECT {_lock(_WRITES, user_id)}")


def join_unless_importing(connection: Connection, user_ids: Collection[int]) -> int | None:
    """Locks these users in the current write. If one of them is saving an import, it returns that one."""
    users, values = "FROM unnest(%s::integer[]) AS id", (sorted(user_ids),)
    is_free = f"pg_try_advisory_xact_lock_shared({_IMPORTS}, id)"
    importing: int | None = connection.exec_driver_sql(
        f"SELECT id {users} WHERE NOT {is_free}", values
    ).scalar()
    if importing is None and connection.get_execution_options()["user_id"] != ALL_BUT_IMPORTS:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITES}, id) {users}", values)
    return importing


def _require_utf8(connection: Any, _record: object) -> None:
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise StorageError(
            "The database %(name)s is encoded in %(encoding)s, which cannot hold all text. "
            "Make one with: createdb --encoding=UTF8 --locale=C --template=template0 NAME",
            name=connection.info.dbname,
            encoding=encoding,
        )


def _begin(lock_wait_ms: int, connection: Connection) -> None:
    """Gives the same guarantees as SQLite: a reader sees one snapshot, and a writer has exclusive access."""
    options = connection.get_execution_options()
    if options.get("one_statement"):
        return
    if not options.get("writes"):
        connection.exec_driver_sql(f"BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY; {_NO_JIT}")
        return
    locks = ", ".join(_locks(options["user_id"], options.get("is_import", False)))
    # A writer takes no snapshot, because the snapshot would date from before its wait for the lock.
    connection.exec_driver_sql(
        f"BEGIN ISOLATION LEVEL READ COMMITTED; {_NO_JIT}; "
        f"SET LOCAL lock_timeout = {lock_wait_ms}; SELECT {locks}"
    )


def _locks(user_id: int | None, is_import: bool) -> list[str]:
    """Whoever must wait for an import does so first, while holding no lock that other writes need."""
    if user_id is None:
        return [_lock(_IMPORTS, _EVERYONE), _lock(_WRITES, _EVERYONE)]
    if user_id == ALL_BUT_IMPORTS:
        return [_lock(_WRITES, _EVERYONE)]
    if is_import:
        return [_shared_lock(_IMPORTS, _EVERYONE), _lock(_IMPORTS, user_id)]
    return [_shared_lock(_IMPORTS, user_id), _shared_lock(_WRITES, _EVERYONE), _lock(_WRITES, user_id)]


def _lock(kind: int, user_id: int) -> str:
    return f"pg_advisory_xact_lock({kind}, {user_id:d})"


def _shared_lock(kind: int, user_id: int) -> str:
    return f"pg_advisory_xact_lock_shared({kind}, {user_id:d})"
