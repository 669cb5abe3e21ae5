"""What each review tested, and the fits of personal parameters."""

from datetime import date
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

# No earlier release could leave FSRS-6's default forgetting curve.
_DECAY = 0.1542
_EPOCH = date(1970, 1, 1)
_EVENTS = sa.table(
    "events",
    *map(sa.column, ("id", "user_id", "card_id", "seq", "kind", "day", "import_id")),
    sa.column("state", sa.JSON()),
    sa.column("elapsed_days", sa.Integer()),
    sa.column("predicted_recall", sa.Double()),
)


def upgrade() -> None:
    op.add_column("events", sa.Column("elapsed_days", sa.Integer(), nullable=True))
    op.add_column("events", sa.Column("predicted_recall", sa.Double(), nullable=True))
    _score_reviews()
    op.drop_index("ix_events_user_id_day", "events")
    op.create_index(
        "ix_events_by_day",
        "events",
        ["user_id", "day", "kind", "card_id", "rating", "elapsed_days", "predicted_recall", "question_id"],
    )
    op.create_table(
        "fits",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("parameters", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("trained_on", sa.Integer(), nullable=False),
        sa.Column("held_out", sa.Integer(), nullable=False),
        sa.Column("loss_in_force", sa.Double(), nullable=False),
        sa.Column("loss_fitted", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_fits_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_fits"),
    )


def _score_reviews() -> None:
    """Any event, an undo included, holds the state that the card's next review started from."""
    review, previous = _EVENTS.c, _EVENTS.alias().c
    state_before = sa.select(previous.state).where(
        previous.user_id == review.user_id, previous.card_id == review.card_id, previous.seq == review.seq - 1
    )
    query = sa.select(review.id, review.day, state_before.scalar_subquery())
    rows = op.get_bind().execute(query.where(review.kind == "review", review.import_id.is_(None)))
    if scores := [{"event_id": event_id, **_score(day, state)} for event_id, day, state in rows]:
        op.get_bind().execute(_EVENTS.update().where(review.id == sa.bindparam("event_id")), scores)


def _score(day: int, before: dict[str, Any] | None) -> dict[str, float | None]:
    if before and before["stability"] and before["last_review_day"]:
        elapsed_days = day - (date.fromisoformat(before["last_review_day"]) - _EPOCH).days
        if elapsed_days > 0:
            recall = (1 + (0.9 ** (-1 / _DECAY) - 1) * elapsed_days / before["stability"]) ** -_DECAY
            return {"elapsed_days": elapsed_days, "predicted_recall": recall}
    return {"elapsed_days": 0, "predicted_recall": None}
