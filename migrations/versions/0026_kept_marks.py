"""Homework keeps the marks that it got when it was handed in, so that its release marks nothing again."""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.add_column("marks", sa.Column("of_draft", sa.JSON(none_as_null=True), nullable=True))
