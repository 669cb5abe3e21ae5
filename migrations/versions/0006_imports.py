"""What an import replaced and added, and the names that Anki notes know their files by."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for name in ("counts", "replaced", "origins"):
        op.add_column("imports", sa.Column(name, sa.JSON(none_as_null=True), nullable=True))
    op.add_column("imports", sa.Column("revised_until", sa.DateTime(), nullable=True))
    op.add_column("notes", sa.Column("anki_digest", sa.Text(), nullable=True))
    op.add_column("events", sa.Column("anki_figures", sa.JSON(none_as_null=True), nullable=True))
    op.create_table(
        "media_names",
        sa.Column("owner_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("stored_name", sa.Text(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_media_names_owner_id"),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], name="fk_media_names_import_id"),
        sa.PrimaryKeyConstraint("owner_id", "name", name="pk_media_names"),
    )
    # Or deleting each card of an import would read the whole log, to check that nothing refers to it.
    for table in ("events", "states"):
        op.create_index(f"ix_{table}_card_id", table, ["card_id"])
