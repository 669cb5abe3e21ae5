"""Indexes that keep the queue quick in a large collection, and leave imported history out."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("users", sa.Column("stamp", sa.Text(), nullable=True))

    for name in ("user_id_id", "card_id", "batch_id", "question_id"):
        op.drop_index(f"ix_events_{name}", "events")
    with op.batch_alter_table("events") as events:
        for name in ("user_id_request_id", "user_id_card_id_seq", "undoes_id"):
            events.drop_constraint(f"uq_events_{name}", type_="unique")
        events.create_unique_constraint("uq_events_card_id_user_id_seq", ["card_id", "user_id", "seq"])
    _index_where("import_id IS NULL", "ix_events_own", "events", ["user_id", "id"])
    _index_where("request_id IS NOT NULL", "uq_events_request", "events", ["request_id", "user_id"])
    _index_where("undoes_id IS NOT NULL", "uq_events_undoes", "events", ["undoes_id"])
    _index_where("batch_id IS NOT NULL", "ix_events_batch", "events", ["batch_id"])
    _index_where("question_id IS NOT NULL", "ix_events_question", "events", ["question_id"])

    for name in ("due_day", "due_at"):
        op.drop_index(f"ix_states_user_id_{name}", "states")
    ranked = ["card_id", "buried_until", "last_review_day", "stability"]
    op.create_index("ix_states_by_due_day", "states", ["user_id", "due_day", "suspended", *ranked])
    _index_where("due_at IS NOT NULL", "ix_states_learning", "states", ["user_id", "due_at"])

    _index_where("kind = 'exercise'", "ix_notes_exercises", "notes", ["id"])
    op.drop_index("ix_cards_deck_id_position", "cards")
    op.add_column("cards", sa.Column("is_started", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute(
        "UPDATE cards SET is_started = true WHERE EXISTS (SELECT 1 FROM notes, states "
        "WHERE notes.id = cards.note_id AND states.user_id = notes.owner_id AND states.card_id = cards.id "
        "AND (stability IS NOT NULL OR due_day IS NOT NULL))"
    )
    op.create_index("ix_cards_by_deck", "cards", ["deck_id", "retired_at", "is_started", "position"])


def _index_where(condition: str, name: str, table: str, columns: list[str]) -> None:
    where, is_unique = sa.text(condition), name.startswith("uq_")
    op.create_index(name, table, columns, unique=is_unique, sqlite_where=where, postgresql_where=where)
