"""A large import is saved in turns, and an undo finds its events and files without reading everyone's."""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.add_column("users", sa.Column("unfinished_import_id", sa.Integer(), nullable=True))
    is_imported = sa.text("import_id IS NOT NULL")
    for table in ("events", "media"):
        op.create_index(
            f"ix_{table}_imported",
            table,
            ["import_id"],
            sqlite_where=is_imported,
            postgresql_where=is_imported,
        )
