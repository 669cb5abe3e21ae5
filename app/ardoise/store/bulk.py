"""Inserting many rows. SQLAlchemy takes longer to prepare each one than the database does to store it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from enum import Enum
from itertools import chain
from typing import Any

from sqlalchemy import JSON, ColumnDefault, Connection, Dialect, TableClause
from sqlalchemy.types import TypeEngine

from ardoise.store.base import Moment, as_json

_VALUES_AT_ONCE = 2000
_ROWS_AT_ONCE = 1000

_Source = tuple[str, tuple[Any, ...]]
"""SQL that yields some of the rows, and its parameters."""


def insert(
    connection: Connection,
    table: Any,
    names: Sequence[str],
    rows: Sequence[Sequence[Any]],
    shared: Mapping[str, Any] = {},
    returning: Sequence[str] = (),
) -> list[Any]:
    """Each row holds a value for each name, and `shared` those of other columns. JSON is given as text.

    The table is a Core one. What is returned is as the driver gives it, in no set order.
    """
    if not rows:
        return []
    dialect = connection.dialect
    columns = {
        name: list(_stored(table.c[name].type, dialect, values))
        for name, values in zip(names, zip(*rows, strict=True), strict=True)
    }
    for name, value in {**_defaults(table), **shared}.items():
        columns.setdefault(name, [*_stored(table.c[name].type, dialect, [value])] * len(rows))
    quote = dialect.identifier_preparer.quote
    start = f"INSERT INTO {quote(table.name)} ({', '.join(map(quote, columns))}) "
    end = f" RETURNING {', '.join(map(quote, returning))}" if returning else ""
    sources = _by_rows(columns) if dialect.name == "sqlite" else _by_columns(columns, table, dialect)
    returned: list[Any] = []
    for source, values in sources:
        result = connection.exec_driver_sql(start + source + end, values)
        returned += result.all() if returning else ()
    return returned


def _by_rows(columns: Mapping[str, list[Any]]) -> Iterator[_Source]:
    values, width = tuple(chain.from_iterable(zip(*columns.values(), strict=True))), len(columns)
    one_row, step = f"({','.join('?' * width)})", _VALUES_AT_ONCE // width * width
    for first in range(0, len(values), step):
        some = values[first : first + step]
        yield "VALUES " + ",".join([one_row] * (len(some) // width)), some


def _by_columns(columns: Mapping[str, list[Any]], table: TableClause, dialect: Dialect) -> Iterator[_Source]:
    """PostgreSQL's driver is slow with many values, so each column travels as one, in JSON."""
    names = [f"c{place}" for place in range(len(columns))]
    kinds = [table.c[name].type.compile(dialect) for name in columns]
    casts = ", ".join(f"CAST({name} AS {kind})" for name, kind in zip(names, kinds, strict=True))
    lists = ", ".join(["json_array_elements_text(%s)"] * len(columns))
    source = f"SELECT {casts} FROM ROWS FROM ({lists}) AS given ({', '.join(names)})"
    for first in range(0, max(map(len, columns.values())), _ROWS_AT_ONCE):
        yield source, tuple(as_json(own[first : first + _ROWS_AT_ONCE]) for own in columns.values())


def _defaults(table: TableClause) -> dict[str, Any]:
    defaults = {column.name: getattr(column, "default", None) for column in table.c}
    return {name: default.arg for name, default in defaults.items() if isinstance(default, ColumnDefault)}


def _stored(kind: TypeEngine[Any], dialect: Dialect, values: Sequence[Any]) -> Iterable[Any]:
    if isinstance(kind, Moment):
        return map(_as_text, values)
    convert: Callable[[Any], Any] | None = kind.dialect_impl(dialect).bind_processor(dialect)
    if convert is None or isinstance(kind, JSON):
        return values
    # Days, phases and the like come back again and again.
    return map({value: _plain(convert(value)) for value in set(values)}.__getitem__, values)


def _plain(value: object) -> object:
    """SQLite's driver takes several times as long over a value of any subclass."""
    return value.value if isinstance(value, Enum) else value


def _as_text(moment: datetime | None) -> str | None:
    """As SQLAlchemy writes it for SQLite, which compares it as text."""
    if moment is None:
        return None
    return moment.astimezone(UTC).isoformat(" ", "microseconds").removesuffix("+00:00")
