"""Drawn questions, what was typed for them, and quizzes."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ardoise.store.base import Base, index_where
from ardoise.store.packed_questions import PackedQuestion
from ardoise_engine.question import Question
from ardoise_engine.stored_question import from_stored

PLACEMENT = "placement"
"""The kind of a quiz that only measures: its answers change no schedule, weak point or count of mistakes."""
HOMEWORK = "homework"
"""The kind of a quiz that is an attempt at an assignment."""
_IN_REVIEW = "card_id IS NOT NULL AND outcome IS NULL AND replaced_at IS NULL"


class QuizRow(Base):
    __tablename__ = "quizzes"
    __table_args__ = (UniqueConstraint("user_id", "request_id"), Index(None, "user_id", "finished_at"))

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    request_id: Mapped[str]
    kind: Mapped[str]
    feedback_at_end: Mapped[bool]
    created_at: Mapped[datetime]
    deadline: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]

    questions: Mapped[list["QuestionRow"]] = relationship(
        order_by="QuestionRow.position", back_populates="quiz"
    )


class QuestionRow(Base):
    """A question drawn for a scheduled card, for a quiz, or as extra practice after another question."""

    __tablename__ = "questions"
    __table_args__ = (
        UniqueConstraint("quiz_id", "position"),
        index_where(_IN_REVIEW, "uq_questions_one_open_per_card", "user_id", "card_id", unique=True),
        Index(None, "user_id", "closed_at"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    card_id: Mapped[int | None] = mapped_column(ForeignKey("cards.id"), index=True)
    quiz_id: Mapped[int | None] = mapped_column(ForeignKey("quizzes.id"))
    position: Mapped[int | None]
    # For extra practice: the scheduled or quiz question that the learner set out from.
    origin_id: Mapped[int | None] = mapped_column(ForeignKey("questions.id"), index=True)
    family: Mapped[str]
    # Stored whole, since a seed no longer reproduces a question once its family or numpy changes.
    content: Mapped[dict[str, Any]] = mapped_column(PackedQuestion)
    created_at: Mapped[datetime]
    # For a question drawn in advance, until it is opened or answered: a digest of the exercise as it was.
    drawn_from: Mapped[str | None]
    # When such a question gave way to another. It keeps its card, since a device may hold an answer to it.
    replaced_at: Mapped[datetime | None]
    # When the question's own timer started, or when a question drawn in advance was first shown.
    # The first question of timed homework also has it, from when the attempt was first shown.
    opened_at: Mapped[datetime | None]
    # When the links of a spoken question were shown.
    revealed_at: Mapped[datetime | None]
    # What the boxes hold, marked or not: {"by_part": {part id: text or texts}, "language": ...}.
    draft: Mapped[dict[str, Any] | None]
    # When each box of the draft was last typed in: {part id: seconds since 1970, for each cell}.
    typed_at: Mapped[dict[str, Any] | None]
    hints_used: Mapped[int] = mapped_column(default=0)
    tries_before_hint: Mapped[int | None]
    outcome: Mapped[str | None]
    # From 0 to 1. It is null while the question is open, or if an earlier release could not read it.
    credit: Mapped[float | None]
    closed_at: Mapped[datetime | None]

    quiz: Mapped[QuizRow | None] = relationship(back_populates="questions")
    attempts: Mapped[list["AttemptRow"]] = relationship(
        order_by="AttemptRow.id", cascade="all, delete-orphan"
    )

    @property
    def question(self) -> Question:
        """The content, which is read once for as long as it is not replaced."""
        read: tuple[object, Question] | None = self.__dict__.get("_read")
        if read is None or read[0] is not self.content:
            read = self.__dict__["_read"] = self.content, from_stored(self.content)
        return read[1]

    def note_opening(self, now: datetime) -> None:
        """From now on, a question that was drawn in advance is like any other."""
        if self.drawn_from is not None:
            self.drawn_from, self.opened_at = None, now


class AttemptRow(Base):
    """One part of one submission."""

    __tablename__ = "attempts"
    __table_args__ = (UniqueConstraint("user_id", "request_id", "part_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    question_id: Mapped[int] = mapped_column(ForeignKey("questions.id"), index=True)
    # None for a draft that was marked as its question was closed.
    request_id: Mapped[str | None]
    part_id: Mapped[str]
    at: Mapped[datetime]
    # The answer as typed: one text, or one for each cell. The language decides what a comma means.
    typed: Mapped[str | list[str]] = mapped_column(JSON)
    language: Mapped[str]
    verdict: Mapped[str | None]
    mistake: Mapped[str | None]
    followed: Mapped[bool]
    # Where the boxes of a vector or matrix differ: [{"status": ..., "followed": ...}, ...].
    boxes: Mapped[list[Any] | None]
