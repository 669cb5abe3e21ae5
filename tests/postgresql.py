"""Databases that last for one test, on the server that libpq's variables name."""

import atexit
from contextlib import contextmanager
from functools import cache
from uuid import uuid4

import psycopg


@contextmanager
def scratch_database(like=None, options="ENCODING 'UTF8'"):
    """Yields its URL. `like` is the URL of one to copy."""
    name = f"ardoise_test_{uuid4().hex}"
    template = like.rpartition("/")[2] if like else "template0"
    _server().execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY {options}")
    try:
        yield f"postgresql:///{name}"
    finally:
        _server().execute(f"DROP DATABASE {name} WITH (FORCE)")


@cache
def _server():
    connection = psycopg.connect(dbname="postgres", autocommit=True)
    atexit.register(connection.close)
    return connection
