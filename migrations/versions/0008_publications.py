"""Decks that an administrator publishes to everyone."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "publications",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("publisher", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("published_at", sa.DateTime(), nullable=False),
        sa.Column("withdrawn_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_publications"),
    )
    bundled = sa.text("owner_id IS NULL AND publication_id IS NULL")
    for name in ("decks", "media"):
        op.drop_index(f"uq_{name}_bundled", name)
        with op.batch_alter_table(name) as table:
            table.add_column(sa.Column("publication_id", sa.Integer(), nullable=True))
            table.create_foreign_key(f"fk_{name}_publication_id", "publications", ["publication_id"], ["id"])
            table.create_unique_constraint(f"uq_{name}_publication_id_name", ["publication_id", "name"])
        op.create_index(
            f"uq_{name}_bundled", name, ["name"], unique=True, sqlite_where=bundled, postgresql_where=bundled
        )
    with op.batch_alter_table("note_types") as table:
        table.alter_column("owner_id", existing_type=sa.Integer(), nullable=True)
    op.add_column("notes", sa.Column("media_names", sa.JSON(), nullable=True))
