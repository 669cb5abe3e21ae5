"""Indexes of words and tags, decks that can be deleted, and overlays of the text or the tags alone."""

import sqlalchemy as sa
from alembic import op

from ardoise.store import search, tags
from ardoise.store.overlays import Wording

revision = "0004"
down_revision = "0003"

_NOTES_AT_ONCE = 2000


def upgrade() -> None:
    op.add_column("decks", sa.Column("retired_at", sa.DateTime(), nullable=True))
    for table in ("notes", "overlays"):
        op.add_column(table, sa.Column("reworded_at", sa.DateTime(), nullable=True))
    with op.batch_alter_table("notes") as notes:
        notes.drop_column("search_text")
    with op.batch_alter_table("overlays") as overlays:
        for name in ("fields", "tags"):
            overlays.alter_column(name, existing_type=sa.JSON(), nullable=True)
    op.create_table(
        "tags",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("note_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=True),
        sa.Column("tag", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["note_id"], ["notes.id"], name="fk_tags_note_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_tags_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_tags"),
    )
    op.create_index("ix_tags_note_id", "tags", ["note_id"])
    op.create_index("ix_tags_tag_note_id_user_id", "tags", ["tag", "note_id", "user_id"])
    connection = op.get_bind()
    search.create(connection)
    wordings = sa.text(
        "SELECT id, NULL, fields, tags, revised_at FROM notes "
        "UNION ALL SELECT note_id, user_id, fields, tags, revised_at FROM overlays"
    ).columns(fields=sa.JSON, tags=sa.JSON, revised_at=sa.DateTime)
    for rows in connection.execute(wordings).partitions(_NOTES_AT_ONCE):
        some = [Wording(*row) for row in rows]
        search.index(connection, some)
        tags.index(connection, some)
