import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy.exc import IntegrityError

from ardoise.store import database
from ardoise.store.base import Base
from tests.app.installation import Installation


def test_the_migrations_build_exactly_the_declared_tables(ardoise):
    with ardoise.database.engine.connect() as connection:
        # The search index is no ordinary table, and differs between the databases.
        options = {
            "include_name": lambda name, *_: "note_words" not in (name or ""),
            "compare_server_default": True,
        }
        assert compare_metadata(MigrationContext.configure(connection, opts=options), Base.metadata) == []


def test_a_database_of_the_first_schema_opens_whole(tmp_path):
    dump = gzip.decompress((Path(__file__).parents[1] / "data/database_0001.sql.gz").read_bytes()).decode()
    with closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as old:
        old.executescript(dump)
        tables = ("users", "events", "states", "questions", "attempts", "quizzes")
        before = {table: old.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
    ardoise = Installation(tmp_path)
    for table, rows in before.items():
        assert [row[: len(rows[0])] for row in ardoise.sql(f"SELECT * FROM {table}")] == rows
    assert [card["reviews"] for card in ardoise.get("/cards", q="zebre")["cards"]] == [1, 0]
    assert ardoise.get("/quizzes/1")["questions"][0]["closed"]
    assert ardoise.next(deck="ml::svm")["lesson"]["anchor"] == "lesson.svm.hinge"
    ardoise.database.close()


@pytest.mark.sqlite
def test_connections_are_durable_and_check_foreign_keys(ardoise):
    pragmas = [
        ardoise.sql(f"PRAGMA {name}")[0][0] for name in ("journal_mode", "synchronous", "foreign_keys")
    ]
    assert pragmas == ["wal", 2, 1]


def test_a_studied_card_cannot_be_deleted_from_under_its_log(ardoise):
    card = ardoise.next()
    ardoise.answer(card, rating=3)
    with pytest.raises(IntegrityError):
        ardoise.sql("DELETE FROM cards WHERE id = ?", card["id"])


def test_two_bundled_notes_cannot_share_an_id(ardoise):
    with pytest.raises(IntegrityError):
        ardoise.sql("UPDATE notes SET permanent_id = 'same'")
