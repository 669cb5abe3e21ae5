"""The first schema: users, content, the study log and exercises."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "users",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("namespace", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("time_zone", sa.Text(), nullable=True),
        sa.Column("rollover_hour", sa.Integer(), nullable=True),
        sa.Column("retention", sa.Double(), nullable=True),
        sa.Column("new_per_day", sa.Integer(), nullable=True),
        sa.Column("reviews_per_day", sa.Integer(), nullable=True),
        sa.Column("max_interval_days", sa.Integer(), nullable=True),
        sa.Column("fsrs_parameters", sa.JSON(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_users"),
        sa.UniqueConstraint("namespace", name="uq_users_namespace"),
    )
    op.create_table(
        "imports",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("file_name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_imports_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_imports"),
    )
    op.create_table(
        "quizzes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("feedback_at_end", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("deadline", sa.DateTime(), nullable=True),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_quizzes_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_quizzes"),
        sa.UniqueConstraint("user_id", "request_id", name="uq_quizzes_user_id_request_id"),
    )
    op.create_index("ix_quizzes_user_id_finished_at", "quizzes", ["user_id", "finished_at"])
    op.create_table(
        "decks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("owner_id", sa.Integer(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("title", sa.JSON(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], name="fk_decks_import_id"),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_decks_owner_id"),
        sa.PrimaryKeyConstraint("id", name="pk_decks"),
        sa.UniqueConstraint("owner_id", "name", name="uq_decks_owner_id_name"),
    )
    op.create_index(
        "uq_decks_bundled",
        "decks",
        ["name"],
        unique=True,
        sqlite_where=sa.text("owner_id IS NULL"),
        postgresql_where=sa.text("owner_id IS NULL"),
    )
    op.create_table(
        "note_types",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("owner_id", sa.Integer(), nullable=False),
        sa.Column("definition", sa.JSON(), nullable=False),
        sa.Column("import_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], name="fk_note_types_import_id"),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_note_types_owner_id"),
        sa.PrimaryKeyConstraint("id", name="pk_note_types"),
    )
    op.create_table(
        "notes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("owner_id", sa.Integer(), nullable=True),
        sa.Column("namespace", sa.Text(), nullable=False),
        sa.Column("permanent_id", sa.Text(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("note_type_id", sa.Integer(), nullable=True),
        sa.Column("anki_guid", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("fields", sa.JSON(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("needs", sa.JSON(), nullable=False),
        sa.Column("search_text", sa.Text(), nullable=False),
        sa.Column("revised_at", sa.DateTime(), nullable=False),
        sa.Column("retired_at", sa.DateTime(), nullable=True),
        sa.Column("import_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], name="fk_notes_import_id"),
        sa.ForeignKeyConstraint(["note_type_id"], ["note_types.id"], name="fk_notes_note_type_id"),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_notes_owner_id"),
        sa.PrimaryKeyConstraint("id", name="pk_notes"),
        sa.UniqueConstraint("owner_id", "anki_guid", name="uq_notes_owner_id_anki_guid"),
        sa.UniqueConstraint(
            "owner_id", "namespace", "permanent_id", name="uq_notes_owner_id_namespace_permanent_id"
        ),
    )
    op.create_index(
        "uq_notes_bundled",
        "notes",
        ["namespace", "permanent_id"],
        unique=True,
        sqlite_where=sa.text("owner_id IS NULL"),
        postgresql_where=sa.text("owner_id IS NULL"),
    )
    op.create_table(
        "cards",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("note_id", sa.Integer(), nullable=False),
        sa.Column("slot", sa.Text(), nullable=False),
        sa.Column("deck_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("retired_at", sa.DateTime(), nullable=True),
        sa.Column("import_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["deck_id"], ["decks.id"], name="fk_cards_deck_id"),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], name="fk_cards_import_id"),
        sa.ForeignKeyConstraint(["note_id"], ["notes.id"], name="fk_cards_note_id"),
        sa.PrimaryKeyConstraint("id", name="pk_cards"),
        sa.UniqueConstraint("note_id", "slot", name="uq_cards_note_id_slot"),
    )
    op.create_index("ix_cards_deck_id_position", "cards", ["deck_id", "position"])
    op.create_index("ix_cards_position", "cards", ["position"])
    op.create_table(
        "overlays",
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("note_id", sa.Integer(), nullable=False),
        sa.Column("fields", sa.JSON(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("revised_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["note_id"], ["notes.id"], name="fk_overlays_note_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_overlays_user_id"),
        sa.PrimaryKeyConstraint("user_id", "note_id", name="pk_overlays"),
    )
    op.create_table(
        "questions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("card_id", sa.Integer(), nullable=True),
        sa.Column("quiz_id", sa.Integer(), nullable=True),
        sa.Column("position", sa.Integer(), nullable=True),
        sa.Column("origin_id", sa.Integer(), nullable=True),
        sa.Column("family", sa.Text(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("draft", sa.JSON(), nullable=True),
        sa.Column("hints_used", sa.Integer(), nullable=False),
        sa.Column("tries_before_hint", sa.Integer(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("credit", sa.Double(), nullable=True),
        sa.Column("closed_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["card_id"], ["cards.id"], name="fk_questions_card_id"),
        sa.ForeignKeyConstraint(["origin_id"], ["questions.id"], name="fk_questions_origin_id"),
        sa.ForeignKeyConstraint(["quiz_id"], ["quizzes.id"], name="fk_questions_quiz_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_questions_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_questions"),
        sa.UniqueConstraint("quiz_id", "position", name="uq_questions_quiz_id_position"),
    )
    op.create_index("ix_questions_origin_id", "questions", ["origin_id"])
    op.create_index("ix_questions_user_id_closed_at", "questions", ["user_id", "closed_at"])
    op.create_index(
        "uq_questions_one_open_per_card",
        "questions",
        ["user_id", "card_id"],
        unique=True,
        sqlite_where=sa.text("card_id IS NOT NULL AND outcome IS NULL"),
        postgresql_where=sa.text("card_id IS NOT NULL AND outcome IS NULL"),
    )
    op.create_table(
        "states",
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("card_id", sa.Integer(), nullable=False),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("phase", sa.Text(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("stability", sa.Double(), nullable=True),
        sa.Column("difficulty", sa.Double(), nullable=True),
        sa.Column("due_at", sa.DateTime(), nullable=True),
        sa.Column("due_day", sa.Integer(), nullable=True),
        sa.Column("interval_days", sa.Integer(), nullable=False),
        sa.Column("last_review_day", sa.Integer(), nullable=True),
        sa.Column("reviews", sa.Integer(), nullable=False),
        sa.Column("lapses", sa.Integer(), nullable=False),
        sa.Column("suspended", sa.Boolean(), nullable=False),
        sa.Column("buried_until", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["card_id"], ["cards.id"], name="fk_states_card_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_states_user_id"),
        sa.PrimaryKeyConstraint("user_id", "card_id", name="pk_states"),
    )
    op.create_index("ix_states_user_id_due_at", "states", ["user_id", "due_at"])
    op.create_index("ix_states_user_id_due_day", "states", ["user_id", "due_day"])
    op.create_table(
        "attempts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=True),
        sa.Column("part_id", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("typed", sa.JSON(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=True),
        sa.Column("mistake", sa.Text(), nullable=True),
        sa.Column("followed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["question_id"], ["questions.id"], name="fk_attempts_question_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_attempts_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_attempts"),
        sa.UniqueConstraint(
            "user_id", "request_id", "part_id", name="uq_attempts_user_id_request_id_part_id"
        ),
    )
    op.create_index("ix_attempts_question_id", "attempts", ["question_id"])
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("card_id", sa.Integer(), nullable=False),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=True),
        sa.Column("duration_ms", sa.Integer(), nullable=True),
        sa.Column("phase_before", sa.Text(), nullable=True),
        sa.Column("state", sa.JSON(), nullable=True),
        sa.Column("undoes_id", sa.Integer(), nullable=True),
        sa.Column("question_id", sa.Integer(), nullable=True),
        sa.Column("import_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["card_id"], ["cards.id"], name="fk_events_card_id"),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], name="fk_events_import_id"),
        sa.ForeignKeyConstraint(["question_id"], ["questions.id"], name="fk_events_question_id"),
        sa.ForeignKeyConstraint(["undoes_id"], ["events.id"], name="fk_events_undoes_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_events_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
        sa.UniqueConstraint("undoes_id", name="uq_events_undoes_id"),
        sa.UniqueConstraint("user_id", "card_id", "seq", name="uq_events_user_id_card_id_seq"),
        sa.UniqueConstraint("user_id", "request_id", name="uq_events_user_id_request_id"),
    )
    op.create_index("ix_events_question_id", "events", ["question_id"])
    op.create_index("ix_events_user_id_day", "events", ["user_id", "day"])
