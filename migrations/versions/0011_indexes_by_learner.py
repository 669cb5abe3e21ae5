"""Words and tags are indexed under their note's owner, and a few rare kinds of row get their own index."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_PER_USER = 2**32


def upgrade() -> None:
    op.drop_column("notes", "format")  # A note's kind says the same.

    op.drop_index("ix_tags_tag_note_id_user_id", "tags")
    op.execute(
        "UPDATE tags SET user_id = (SELECT owner_id FROM notes WHERE id = note_id) WHERE user_id IS NULL"
    )
    op.create_index("ix_tags_user_id_tag_note_id", "tags", ["user_id", "tag", "note_id"])
    op.execute(
        f"INSERT INTO note_words (rowid, words) SELECT owner_id * {_PER_USER} + id, words "
        "FROM notes JOIN note_words ON note_words.rowid = id WHERE owner_id IS NOT NULL ORDER BY 1"
    )
    op.execute("DELETE FROM note_words WHERE rowid IN (SELECT id FROM notes WHERE owner_id IS NOT NULL)")
    if op.get_bind().dialect.name == "sqlite":  # Or every search would read the deleted rows too.
        op.execute("INSERT INTO note_words (note_words) VALUES ('optimize')")

    _index_where("lapses >= 8", "ix_states_lapsing", "states", ["user_id", "lapses", "card_id"])
    _index_where("undoes_id IS NOT NULL", "ix_events_undone", "events", ["user_id", "undoes_id"])


def _index_where(condition: str, name: str, table: str, columns: list[str]) -> None:
    where = sa.text(condition)
    op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)
