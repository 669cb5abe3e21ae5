"""Thousands of ids as one parameter. Given one by one, they take longer to prepare than to look up."""

import json
from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, Dialect, Integer, Text, TypeDecorator, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class _Ids(TypeDecorator[Iterable[int]]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Iterable[int] | None, dialect: Dialect) -> str:
        return json.dumps(list(value or ()))


class _Listed(FunctionElement[int]):
    type = Integer()
    inherit_cache = True


@compiles(_Listed)
def _in_sql(listed: _Listed, compiler: SQLCompiler, **options: Any) -> str:
    ids = compiler.process(listed.clauses, **options)
    if compiler.dialect.name == "sqlite":
        return f"(SELECT value FROM json_each({ids}))"
    return f"(SELECT value::integer FROM json_array_elements_text({ids}::json))"


def is_listed(column: Any, name: str) -> ColumnElement[bool]:
    """The condition that a column is among the ids in the statement's parameter of this name."""
    condition: ColumnElement[bool] = column.bool_op("IN")(_Listed(bindparam(name, type_=_Ids())))
    return condition
