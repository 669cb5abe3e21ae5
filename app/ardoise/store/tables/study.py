"""The event log, which is the truth, and each card's state, which is a cache of it."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.store.base import Base, index_where

LAPSES_TO_FLAG = 8
"""A card is a leech after this many lapses. An index repeats the number, so changing it takes a migration."""

_TALLIED = ("kind", "card_id", "rating", "elapsed_days", "predicted_recall", "question_id")
_RANKED = ("card_id", "buried_until", "last_review_day", "stability")


class EventRow(Base):
    __tablename__ = "events"
    __table_args__ = (
        UniqueConstraint("card_id", "user_id", "seq"),
        index_where("import_id IS NOT NULL", "ix_events_imported", "import_id"),
        # These partial indexes leave out imported history, which may be most of the log.
        index_where("import_id IS NULL", "ix_events_own", "user_id", "id"),
        index_where("request_id IS NOT NULL", "uq_events_request", "request_id", "user_id", unique=True),
        index_where("undoes_id IS NOT NULL", "uq_events_undoes", "undoes_id", unique=True),
        index_where("undoes_id IS NOT NULL", "ix_events_undone", "user_id", "undoes_id"),
        index_where("batch_id IS NOT NULL", "ix_events_batch", "batch_id"),
        index_where("question_id IS NOT NULL", "ix_events_question", "question_id"),
        # This index covers every column that statistics read, so they never load the wide rows.
        Index("ix_events_by_day", "user_id", "day", *_TALLIED),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    card_id: Mapped[int] = mapped_column(ForeignKey("cards.id"))
    # Counts this user's events on this card from 1, undos included.
    seq: Mapped[int]
    kind: Mapped[str]
    request_id: Mapped[str | None]
    at: Mapped[datetime]
    day: Mapped[date]
    rating: Mapped[int | None]
    duration_ms: Mapped[int | None]
    phase_before: Mapped[str | None]
    # The state that resulted. Imported history has none: a snapshot follows it.
    state: Mapped[dict[str, Any] | None]
    # For imported history, these are Anki's interval, last interval and factor, which an export gives back.
    anki_figures: Mapped[list[Any] | None]
    undoes_id: Mapped[int | None] = mapped_column(ForeignKey("events.id"))
    # Events made by one request for several cards share the first one's id, and are undone together.
    batch_id: Mapped[int | None]
    question_id: Mapped[int | None] = mapped_column(ForeignKey("questions.id"))
    import_id: Mapped[int | None] = mapped_column(ForeignKey("imports.id"))
    # Study days since the card's previous review, or 0 for its first. Imported history may lack the value.
    elapsed_days: Mapped[int | None]
    # The probability of recall that the scheduler predicted at the time, for a review on a later day.
    predicted_recall: Mapped[float | None]


class StateRow(Base):
    """A card with no row is new. Besides `seq`, the columns are the fields of scheduling's State."""

    __tablename__ = "states"
    __table_args__ = (
        # This index covers every column that is read to rank the due cards.
        Index("ix_states_by_due_day", "user_id", "due_day", "suspended", *_RANKED),
        index_where("due_at IS NOT NULL", "ix_states_learning", "user_id", "due_at"),
        index_where(f"lapses >= {LAPSES_TO_FLAG}", "ix_states_lapsing", "user_id", "lapses", "card_id"),
    )

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    card_id: Mapped[int] = mapped_column(ForeignKey("cards.id"), primary_key=True, index=True)
    seq: Mapped[int]
    phase: Mapped[str]
    step: Mapped[int]
    stability: Mapped[float | None]
    difficulty: Mapped[float | None]
    due_at: Mapped[datetime | None]
    due_day: Mapped[date | None]
    interval_days: Mapped[int]
    last_review_day: Mapped[date | None]
    reviews: Mapped[int]
    lapses: Mapped[int]
    suspended: Mapped[bool]
    buried_until: Mapped[date | None]
    is_claimed: Mapped[bool] = mapped_column(server_default=false())


class FitRow(Base):
    """One attempt to fit a learner's FSRS parameters. The columns after `at` are the fields of a `Trial`."""

    __tablename__ = "fits"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    at: Mapped[datetime]
    parameters: Mapped[list[Any]]
    trained_on: Mapped[int]
    held_out: Mapped[int]
    loss_in_force: Mapped[float]
    loss_fitted: Mapped[float]
