import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy.exc import IntegrityError

from ardoise.services import startup
from ardoise.store import database
from ardoise.store.base import Base


def test_the_migrations_build_exactly_the_declared_tables(ardoise):
    with ardoise.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_database_from_before_lessons_keeps_its_reviews_and_gains_them(ardoise):
    ardoise.answer(ardoise.next(), rating=3)
    before = [ardoise.sql(f"SELECT * FROM {table}") for table in ("cards", "events", "states")]
    for statement in (
        "DROP TABLE passages",
        "DROP TABLE media",
        "UPDATE alembic_version SET version_num = '0001'",
    ):
        ardoise.sql(statement)
    startup.open_data(ardoise.database.path.parent, ardoise.now).close()
    assert [ardoise.sql(f"SELECT * FROM {table}") for table in ("cards", "events", "states")] == before
    assert ardoise.next()["lesson"]["anchor"] == "lesson.reg.model"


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


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.05)


def test_a_locked_database_never_says_saved_and_the_retry_counts(impatient, ardoise):
    card = ardoise.next()
    with closing(sqlite3.connect(ardoise.database.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "nothing was saved" in ardoise.answer(card, 503, rating=3, request_id="r")["error"]["message"]
    assert ardoise.answer(card, rating=3, request_id="r")["event"]["seq"] == 1
