"""Deleting a card or a note looks for what refers to it, among the rows of every learner."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_index("ix_questions_card_id", "questions", ["card_id"])
    op.create_index("ix_overlays_note_id", "overlays", ["note_id"])
