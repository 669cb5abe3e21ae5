"""Databases that last for one test, on the server that libpq's variables name."""

from contextlib import contextmanager
from uuid import uuid4

import psycopg


@contextmanager
def scratch_database(like=None, options="ENCODING 'UTF8'"):
    """Yields its URL. `like` is the URL of one to copy."""
    name = f"ardoise_test_{uuid4().hex}"
    _run(f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2] if like else 'template0'} {options}")
    try:
        yield f"postgresql:///{name}"
    finally:
        _run(f"DROP DATABASE {name} WITH (FORCE)")


def _run(statement):
    with psycopg.connect(dbname="postgres", autocommit=True) as connection:
        connection.execute(statement)
