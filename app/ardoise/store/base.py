"""The base class and the column types that all tables share."""

import json
import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import Any

from sqlalchemy import JSON, DateTime, Dialect, Double, Index, Integer, MetaData, Text, TypeDecorator, text
from sqlalchemy.orm import DeclarativeBase

EPOCH = date(1970, 1, 1)
MAX_KEY_CHARACTERS = 500
"""The longest indexed text. PostgreSQL refuses a key over 2,704 bytes, and a character takes up to four."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_JSON_ESCAPE = re.compile(r"(\\\\)|\\u0000")
_ENCODER = json.JSONEncoder(separators=(",", ":"), default=str, ensure_ascii=False, check_circular=False)


def storable(text: str) -> str:
    """PostgreSQL cannot store NUL, and neither database can store a lone surrogate."""
    try:
        text.encode()  # This is the quickest way to find a surrogate.
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", "\ufffd")


def is_indexable(text: str) -> bool:
    return len(text) <= MAX_KEY_CHARACTERS and text == storable(text)


def as_json(value: object) -> str:
    text = storable(_ENCODER.encode(value))
    # PostgreSQL would accept an escaped NUL, then fail every query that looks into that column.
    return _JSON_ESCAPE.sub(lambda found: found[1] or "\ufffd", text) if r"\u0000" in text else text


class StorableText(TypeDecorator[str]):
    """Text whose unstorable characters are replaced, both in stored values and in search terms."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite has no time zones, so no zone is stored on either database."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        value = value and value.astimezone(UTC)
        return value and datetime.combine(value, value.time())

    def bind_processor(self, dialect: Dialect) -> Callable[[datetime | None], Any] | None:
        """SQLite gets the same text as SQLAlchemy would write, in a third of the time."""
        if dialect.name != "sqlite":
            return super().bind_processor(dialect)

        def as_text(value: datetime | None) -> str | None:
            utc = value and value.astimezone(UTC)
            return datetime.combine(utc, utc.time()).isoformat(" ", "microseconds") if utc else None

        return as_text

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        # `combine` is several times as fast as `replace`.
        return value and datetime.combine(value, value.time(), UTC)


class Day(TypeDecorator[date]):
    """A study day, stored as days since 1970, because integers subtract alike on both databases."""

    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: date | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - EPOCH).days

    def process_result_value(self, value: int | None, dialect: Dialect) -> date | None:
        return None if value is None else EPOCH + timedelta(value)


def index_where(condition: str, name: str, *columns: str, unique: bool = False) -> Index:
    return Index(
        name, *columns, unique=unique, sqlite_where=text(condition), postgresql_where=text(condition)
    )


class Base(DeclarativeBase):
    # Named constraints can be altered by later migrations, on SQLite too.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        datetime: Moment,
        date: Day,
        str: StorableText,
        float: Double,
        dict[str, Any]: JSON(none_as_null=True),
        list[Any]: JSON(none_as_null=True),
    }
