"""Inserting, updating or reading many rows in a few statements.

With SQLAlchemy's own insert, which prepares each row separately, an Anki import takes about a third more CPU
time on SQLite and two thirds more on PostgreSQL. Each value is still converted by its column's type.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain, groupby, islice
from typing import Any

from sqlalchemy import JSON, ColumnElement, Connection, Dialect, Select, Text, cast, func

from ardoise.store.base import Day, Moment, StorableText, as_json

ROWS_AT_ONCE = 500
"""SQLite accepts at most 32,766 values in one statement."""

Batch = dict[str, Sequence[Any]]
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
        yield from batches_of(dialect, table, names, (row.values() for row in alike))


def batches_of(
    dialect: Dialect, table: Any, names: Sequence[str], rows: Iterable[Iterable[Any]]
) -> Iterator[Batch]:
    """Each row holds the values of the named columns, in order."""
    remaining = iter(rows)
    while some := list(islice(remaining, ROWS_AT_ONCE)):
        columns = zip(names, zip(*some, strict=True), strict=True)
        yield {name: _converted(table.c[name], dialect, values) for name, values in columns}


def insert_batch(
    connection: Connection, table: Any, batch: Batch, *, with_ids: bool = False, replace: bool = False
) -> list[int]:
    source, parameters = _source(table.name, batch, connection.dialect)
    statement = f"INSERT INTO {table.name} ({', '.join(batch)}) {source}"
    statement += _on_conflict(table, list(batch)) if replace else ""
    result = connection.exec_driver_sql(statement + (" RETURNING id" if with_ids else ""), parameters)
    # Both databases number rows in the order of insertion, but may return them in any order.
    return sorted(result.scalars().all()) if with_ids else []


def read(
    connection: Connection, query: Select[*tuple[Any, ...]], values: Mapping[str, Any]
) -> list[list[Any]]:
    """The query's rows, in no given order. Its columns may hold integers, texts, moments or JSON.

    The database sends them as one JSON text, which halves the time: a driver is slow with each value, and
    each JSON value would start a decoder.
    """
    text = connection.scalar(_as_one_json(query, connection.dialect.name), values)
    rows: list[list[Any]] = json.loads(text or "[]")
    for place in (
        place for place, each in enumerate(query.selected_columns) if isinstance(each.type, Moment)
    ):
        for each in rows:
            each[place] = each[place] and datetime.fromisoformat(each[place] + "Z")
    return rows


@lru_cache(maxsize=16)
def _as_one_json(query: Select[*tuple[Any, ...]], dialect: str) -> Select[str]:
    if dialect == "sqlite":
        cells = (func.json(each) if isinstance(each.type, JSON) else each for each in query.selected_columns)
        whole = func.json_group_array(func.json_array(*cells))
    else:
        whole = func.json_agg(func.json_build_array(*query.selected_columns))
    return query.with_only_columns(cast(whole, Text))


def _converted(column: ColumnElement[Any], dialect: Dialect, values: Sequence[Any]) -> Sequence[Any]:
    if isinstance(column.type, JSON) and dialect.name == "postgresql":
        return values  # The whole row is sent as JSON.
    convert: Callable[[Any], Any] | None = column.type.dialect_impl(dialect).bind_processor(dialect)
    if convert is None:
        return values
    if all(value is values[0] for value in values):
        return [convert(values[0])] * len(values)
    if isinstance(column.type, Day | StorableText):
        # Most rows repeat a few days, kinds and slots, so each is converted once.
        convert = {value: convert(value) for value in set(values)}.__getitem__
    return list(map(convert, values))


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
