"""Inserting or updating many rows in a few statements.

With SQLAlchemy's own insert, which prepares each row separately, an Anki import takes about a third more CPU
time on SQLite and two thirds more on PostgreSQL. Each value is still converted by its column's type.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

from sqlalchemy import JSON, ColumnElement, Connection, Dialect

from ardoise.store.base import Day, StorableText, as_json

ROWS_AT_ONCE = 500
"""SQLite accepts at most 32,766 values in one statement."""

Batch = dict[str, list[Any]]
"""The rows of one statement, as the values of each column, converted for the database's driver."""


def insert(
    connection: Connection,
    table: Any,
    rows: Iterable[Mapping[str, Any]],
    *,
    with_ids: bool = False,
    replace: bool = False,
) -> list[int]:
    """Each row maps column names to values. With `with_ids`, the new rows' ids are returned in order.

    With `replace`, a row overwrites the one that has the same primary key.
    """
    return [
        key
        for batch in batches(connection.dialect, table, rows)
        for key in insert_batch(connection, table, batch, with_ids=with_ids, replace=replace)
    ]


def update(connection: Connection, table: Any, rows: Iterable[Mapping[str, Any]]) -> None:
    """Each row has an `id`, and new values for some columns."""
    for batch in batches(connection.dialect, table, sorted(rows, key=tuple)):
        source, parameters = _source(table.name, batch, connection.dialect)
        changes = ", ".join(f"{name} = given.{name}" for name in batch if name != "id")
        connection.exec_driver_sql(
            f"WITH given ({', '.join(batch)}) AS ({source}) "
            f"UPDATE {table.name} SET {changes} FROM given WHERE {table.name}.id = given.id",
            parameters,
        )


def batches(dialect: Dialect, table: Any, rows: Iterable[Mapping[str, Any]]) -> Iterator[Batch]:
    """Rows that follow each other and have the same columns share a batch."""
    for names, alike in groupby(rows, key=tuple):
        while some := list(islice(alike, ROWS_AT_ONCE)):
            yield {name: _converted(table.c[name], dialect, some) for name in names}


def insert_batch(
    connection: Connection, table: Any, batch: Batch, *, with_ids: bool = False, replace: bool = False
) -> list[int]:
    source, parameters = _source(table.name, batch, connection.dialect)
    statement = f"INSERT INTO {table.name} ({', '.join(batch)}) {source}"
    statement += _on_conflict(table, list(batch)) if replace else ""
    result = connection.exec_driver_sql(statement + (" RETURNING id" if with_ids else ""), parameters)
    # Both databases number rows in the order of insertion, but may return them in any order.
    return sorted(result.scalars().all()) if with_ids else []


def _converted(column: ColumnElement[Any], dialect: Dialect, rows: Sequence[Mapping[str, Any]]) -> list[Any]:
    values = list(map(itemgetter(column.name), rows))
    if isinstance(column.type, JSON) and dialect.name == "postgresql":
        return values  # The whole row is sent as JSON.
    convert: Callable[[Any], Any] | None = column.type.dialect_impl(dialect).bind_processor(dialect)
    if convert and isinstance(column.type, Day | StorableText):
        # Most rows repeat a few days, kinds and slots, so each is converted once.
        convert = {value: convert(value) for value in set(values)}.__getitem__
    return list(map(convert, values)) if convert else values


def _source(table: str, batch: Batch, dialect: Dialect) -> tuple[str, tuple[Any, ...]]:
    """The SQL that yields the rows, and its parameters."""
    rows = list(zip(*batch.values(), strict=True))
    if dialect.name == "sqlite":
        one_row = f"({','.join('?' * len(batch))})"
        return "VALUES " + ",".join([one_row] * len(rows)), tuple(chain.from_iterable(rows))
    # PostgreSQL's driver is slow with many parameters, so all the rows go in one.
    records = as_json([dict(zip(batch, row, strict=True)) for row in rows])
    return f"SELECT {', '.join(batch)} FROM json_populate_recordset(NULL::{table}, %s)", (records,)


def _on_conflict(table: Any, names: Sequence[str]) -> str:
    key = table.primary_key.columns.keys()
    changes = ", ".join(f"{name} = excluded.{name}" for name in names if name not in key)
    return f" ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"
