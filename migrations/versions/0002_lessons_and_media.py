"""Lessons and images."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "passages",
        sa.Column("deck_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("anchor", sa.Text(), nullable=False),
        sa.Column("fields", sa.JSON(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["deck_id"], ["decks.id"], name="fk_passages_deck_id"),
        sa.PrimaryKeyConstraint("deck_id", "position", name="pk_passages"),
    )
    op.create_table(
        "media",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("owner_id", sa.Integer(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], name="fk_media_import_id"),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_media_owner_id"),
        sa.PrimaryKeyConstraint("id", name="pk_media"),
        sa.UniqueConstraint("name", "owner_id", name="uq_media_name_owner_id"),
    )
    bundled = sa.text("owner_id IS NULL")
    op.create_index(
        "uq_media_bundled", "media", ["name"], unique=True, sqlite_where=bundled, postgresql_where=bundled
    )
