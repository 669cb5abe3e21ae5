"""Classes, their assignments, and the marks of each attempt. A learner's other rows never refer to these."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ardoise.store.base import Base


class ClassRow(Base):
    __tablename__ = "classes"

    id: Mapped[int] = mapped_column(primary_key=True)
    # The namespace of the teacher who made it, then the id of their request.
    request_key: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    created_at: Mapped[datetime]
    # What its join link is computed from, and the link's SHA-256. Both are null while the link is closed.
    link_salt: Mapped[str | None]
    link_digest: Mapped[str | None] = mapped_column(unique=True)
    # While it has no teacher: the namespace of its last one, who gets it back with the role.
    last_teacher: Mapped[str | None]


class MemberRow(Base):
    """A student or a teacher of a class."""

    __tablename__ = "members"

    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    is_teacher: Mapped[bool]
    real_name: Mapped[str]
    student_number: Mapped[str | None]
    joined_at: Mapped[datetime]


class AssignmentRow(Base):
    __tablename__ = "assignments"
    __table_args__ = (UniqueConstraint("class_id", "request_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id"))
    request_id: Mapped[str]
    title: Mapped[str]
    opens_at: Mapped[datetime]
    closes_at: Mapped[datetime]
    minutes: Mapped[int | None]
    most_attempts: Mapped[int]
    feedback_at_once: Mapped[bool]
    # Until then, its items follow the notes that they were taken from.
    frozen_at: Mapped[datetime | None] = mapped_column(index=True)
    created_at: Mapped[datetime]

    items: Mapped[list["ItemRow"]] = relationship(order_by="ItemRow.position")


class ItemRow(Base):
    """One question of an assignment. Every student is asked it, each with their own numbers."""

    __tablename__ = "items"

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    position: Mapped[int]
    # The key of the exercise or card that it was taken from, and the namespace of the teacher who took it.
    key: Mapped[str]
    taken_by: Mapped[str]
    # A copy of that note's kind and fields. No student may ever read them.
    kind: Mapped[str]
    fields: Mapped[dict[str, Any]]
    # Whether that note is the course's or a published one.
    is_shared: Mapped[bool] = mapped_column(default=False)
    # The request that added it to an assignment which was already set.
    request_id: Mapped[str | None]
    # These two are by language. The skill is HTML.
    title: Mapped[dict[str, Any]]
    skill: Mapped[dict[str, Any]]
    is_dropped: Mapped[bool] = mapped_column(default=False)
    # How often it was corrected, dropped or restored. A form that is sent again names an earlier revision.
    revision: Mapped[int] = mapped_column(default=0)


class AssignmentImageRow(Base):
    """A copy of an item's image. Only the class's teachers, and whoever has an attempt, see it."""

    __tablename__ = "assignment_images"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True, index=True)
    content: Mapped[bytes]


class ExtraTimeRow(Base):
    __tablename__ = "extra_times"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    # These minutes are added to the timer.
    minutes: Mapped[int]
    # This takes the place of the assignment's closing time.
    closes_at: Mapped[datetime | None]


class SubmissionRow(Base):
    """One attempt at an assignment. Its questions and answers are those of an ordinary quiz."""

    __tablename__ = "submissions"
    __table_args__ = (Index(None, "assignment_id", "user_id"),)

    quiz_id: Mapped[int] = mapped_column(ForeignKey("quizzes.id"), primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    # A teacher's own try, which no mark sheet counts.
    is_trial: Mapped[bool]
    # When the student was first able to see its marks and its right answers.
    released_at: Mapped[datetime | None]


class MarkRow(Base):
    """What a teacher sees of one question of a submission. A mark sheet reads no stored question."""

    __tablename__ = "marks"

    question_id: Mapped[int] = mapped_column(ForeignKey("questions.id"), primary_key=True)
    quiz_id: Mapped[int] = mapped_column(ForeignKey("submissions.quiz_id"), index=True)
    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    # From 0 to 1. It is null until the question is finished or its attempt is handed in.
    credit: Mapped[float | None]
    # A teacher's own mark, which takes the place of the credit.
    override: Mapped[float | None]
    # The named mistakes that were made, as pairs of a part's id and a mistake's name.
    mistakes: Mapped[list[Any] | None]
    # While the attempt is locked, the mark of each part of its draft: {part id: the fields of a `Mark`}.
    of_draft: Mapped[dict[str, Any] | None]


class MarkChangeRow(Base):
    """A mark that a teacher changed, kept so that the student is told why."""

    __tablename__ = "mark_changes"

    id: Mapped[int] = mapped_column(primary_key=True)
    question_id: Mapped[int] = mapped_column(ForeignKey("marks.question_id"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    # Null stands for a question that is dropped.
    before: Mapped[float | None]
    after: Mapped[float | None]
    reason: Mapped[str]
    at: Mapped[datetime]
    seen_at: Mapped[datetime | None]


class KeptExerciseRow(Base):
    """The exercise behind a card that homework gave, once its class is deleted. No student may read it."""

    __tablename__ = "kept_exercises"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    definition: Mapped[str]
