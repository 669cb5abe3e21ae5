"""Settings by deck, plans, and events that are undone together."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "deck_settings",
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("deck", sa.Text(), nullable=False),
        sa.Column("new_per_day", sa.Integer(), nullable=True),
        sa.Column("reviews_per_day", sa.Integer(), nullable=True),
        sa.Column("is_off", sa.Boolean(), nullable=False),
        sa.Column("exam_day", sa.Integer(), nullable=True),
        sa.Column("revision_day", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_deck_settings_user_id"),
        sa.PrimaryKeyConstraint("user_id", "deck", name="pk_deck_settings"),
    )
    for name in ("more_day", "more_new_until", "more_reviews_until", "catch_up_minutes", "catch_up_last_day"):
        op.add_column("users", sa.Column(name, sa.Integer(), nullable=True))
    op.add_column("events", sa.Column("batch_id", sa.Integer(), nullable=True))
    op.create_index("ix_events_batch_id", "events", ["batch_id"])
    op.create_index("ix_events_user_id_id", "events", ["user_id", "id"])
