"""The mark sheet of an assignment. It is read from the marks alone, and opens no stored question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.services.core.learners import Learner
from ardoise.services.teaching import attempts, roles, roster, scores
from ardoise.services.teaching.items import label
from ardoise.store.database import Database
from ardoise.store.tables import AssignmentRow, ClassRow, MarkRow, MemberRow, QuizRow, SubmissionRow


class Progress(StrEnum):
    NOT_STARTED = "not_started"
    IN_PROGRESS = "in_progress"
    HANDED_IN = "handed_in"


class Cell(NamedTuple):
    """The mark of one question of one attempt. A sheet has thousands, and a tuple is the quickest to make."""

    question_id: int
    credit: float | None
    override: float | None

    @property
    def mark(self) -> float:
        return scores.mark(self.credit, self.override)

    @property
    def is_marked(self) -> bool:
        return self.credit is not None or self.override is not None


@dataclass(frozen=True)
class Attempt:
    quiz_id: int
    user_id: int
    finished_at: datetime | None
    marks: Mapping[int, Cell]
    """By the id of the item. Dropped items are among them, but add nothing to the score."""
    score: float
    out_of: int
    """An item that was dropped as the attempt began was not asked, so it never counts against it."""


@dataclass(frozen=True)
class Column:
    item_id: int
    number: int
    title: str
    is_dropped: bool
    average: float | None


@dataclass(frozen=True)
class Student:
    name: str
    student_number: str | None
    status: Progress
    attempts: int
    score: float
    out_of: int
    cells: Sequence[Cell | None]
    """One for each column, from the attempt that counts."""

    @property
    def total(self) -> float | None:
        """None until something is marked, since a zero would be read, and averaged, as a mark."""
        has_mark = self.status is Progress.HANDED_IN or any(cell and cell.is_marked for cell in self.cells)
        return self.score if has_mark or self.attempts > 1 else None

    @property
    def marks(self) -> list[float | None]:
        return [cell.mark if cell and cell.is_marked else None for cell in self.cells]


@dataclass(frozen=True)
class Sheet:
    """The averages are those of the counted attempts that are handed in."""

    assignment_id: int
    title: str
    class_id: int
    class_name: str
    columns: Sequence[Column]
    students: Sequence[Student]
    out_of: int
    average: float | None


def show(database: Database, teacher: Learner, assignment_id: int, now: datetime) -> Sheet:
    with database.reading() as session:
        roles.taught_assignment(session, teacher, assignment_id)
    attempts.settle(database, assignment_id, now)
    with database.reading() as session:
        return _sheet(session, roles.taught_assignment(session, teacher, assignment_id), teacher.language)


def best_attempts(session: Session, assignment: AssignmentRow) -> dict[int, Attempt]:
    """The attempt that counts, by the id of each student of the roster who has started."""
    return {user_id: scores.best(own) for user_id, own in attempts_by_student(session, assignment).items()}


def attempts_by_student(
    session: Session, assignment: AssignmentRow, only_user_id: int | None = None
) -> dict[int, list[Attempt]]:
    """The attempts of each student of the roster, oldest first. A teacher's trials are left out."""
    members = select(MemberRow.user_id).filter_by(class_id=assignment.class_id, is_teacher=False)
    if only_user_id is not None:
        members = members.filter_by(user_id=only_user_id)
    counted = select(SubmissionRow.quiz_id).filter_by(assignment_id=assignment.id, is_trial=False)
    counted = counted.where(SubmissionRow.user_id.in_(members))
    marks = select(MarkRow.quiz_id, MarkRow.item_id, MarkRow.question_id, MarkRow.credit, MarkRow.override)
    quizzes = select(QuizRow.id, QuizRow.user_id, QuizRow.finished_at).order_by(QuizRow.id)
    connection, kept = session.connection(), {item.id for item in assignment.items if not item.is_dropped}

    cells: dict[int, dict[int, Cell]] = {}
    rows = connection.execute(marks.where(MarkRow.quiz_id.in_(counted))).all()
    for quiz_id, item_id, question_id, credit, override in rows:
        cells.setdefault(quiz_id, {})[item_id] = Cell(question_id, credit, override)
    found: dict[int, list[Attempt]] = {}
    for quiz_id, user_id, finished_at in connection.execute(quizzes.where(QuizRow.id.in_(counted))):
        own = cells.get(quiz_id, {})
        score = scores.rounded(sum(cell.mark for item_id, cell in own.items() if item_id in kept))
        found.setdefault(user_id, []).append(
            Attempt(quiz_id, user_id, finished_at, own, score, len(kept & own.keys()))
        )
    return found


def _sheet(session: Session, assignment: AssignmentRow, language: str) -> Sheet:
    items, tried = assignment.items, attempts_by_student(session, assignment)
    out_of = sum(not item.is_dropped for item in items)
    students = []
    for user_id, name, number in roster.numbered_students(session, assignment.class_id):
        own = tried.get(user_id, [])
        counted = scores.best(own) if own else Attempt(0, user_id, None, {}, 0.0, out_of)
        cells = [counted.marks.get(item.id) for item in items]
        students.append(Student(name, number, _progress(own), len(own), counted.score, counted.out_of, cells))
    handed_in = [attempt for attempt in map(scores.best, tried.values()) if attempt.finished_at]
    columns = [
        Column(
            item.id,
            number,
            label(item, language),
            item.is_dropped,
            _mean([attempt.marks[item.id].mark for attempt in handed_in if item.id in attempt.marks]),
        )
        for number, item in enumerate(items, 1)
    ]
    class_name = session.get_one(ClassRow, assignment.class_id).name
    average = _mean([scores.share(attempt) * out_of for attempt in handed_in])
    return Sheet(
        assignment.id, assignment.title, assignment.class_id, class_name, columns, students, out_of, average
    )


def _progress(own: Sequence[Attempt]) -> Progress:
    if not own:
        return Progress.NOT_STARTED
    return Progress.HANDED_IN if all(attempt.finished_at for attempt in own) else Progress.IN_PROGRESS


def _mean(marks: Sequence[float]) -> float | None:
    return fmean(marks) if marks else None
