"""Extra time for a named student: more minutes on the timer, a later close, or both."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.questions.quizzes import MAX_MINUTES
from ardoise.services.teaching import assignment_changes, assignments, roster
from ardoise.store.database import Database
from ardoise.store.tables import AssignmentRow, ExtraTimeRow, MemberRow


@dataclass(frozen=True)
class Extra:
    minutes: int = 0
    closes_at: datetime | None = None


@dataclass(frozen=True)
class Student:
    user_id: int
    name: str
    student_number: str | None
    extra: Extra | None


def students(session: Session, assignment: AssignmentRow) -> list[Student]:
    """Every student of the class, by name."""
    given = {
        row.user_id: Extra(row.minutes, row.closes_at)
        for row in session.scalars(select(ExtraTimeRow).filter_by(assignment_id=assignment.id))
    }
    listed = roster.numbered_students(session, assignment.class_id)
    return [Student(user_id, name, number, given.get(user_id)) for user_id, name, number in listed]


def give(
    database: Database, teacher: Learner, assignment_id: int, user_id: int, extra: Extra, now: datetime
) -> None:
    """Giving only minutes keeps the student's later close, and giving only a close keeps their minutes."""
    with assignment_changes.changing(database, teacher, assignment_id, now) as (session, assignment):
        member = session.get(MemberRow, (assignment.class_id, user_id))
        if member is None or member.is_teacher:
            raise NotFoundError("This student is no longer in the class.")
        _require_more_time(assignment, extra, now)
        if had := session.get(ExtraTimeRow, {"assignment_id": assignment_id, "user_id": user_id}):
            extra = Extra(extra.minutes or had.minutes, extra.closes_at or had.closes_at)
        session.merge(ExtraTimeRow(assignment_id=assignment_id, user_id=user_id, **vars(extra)))


def take_back(database: Database, teacher: Learner, assignment_id: int, user_id: int, now: datetime) -> None:
    with assignment_changes.changing(database, teacher, assignment_id, now) as (session, _):
        session.execute(delete(ExtraTimeRow).filter_by(assignment_id=assignment_id, user_id=user_id))


def _require_more_time(assignment: AssignmentRow, extra: Extra, now: datetime) -> None:
    if extra == Extra():
        raise RefusalError("Give extra minutes or a later closing time.")
    if not 0 <= extra.minutes <= MAX_MINUTES:
        raise RefusalError("Extra time adds up to %(most)s minutes to the timer.", most=MAX_MINUTES)
    if extra.minutes and not assignment.minutes:
        raise RefusalError("This assignment has no timer. Give a later closing time instead.")
    if extra.closes_at:
        assignments.require_plausible_date(extra.closes_at, now)
        if extra.closes_at <= max(now, assignment.closes_at):
            raise RefusalError(
                "A student’s own closing time must be in the future, and after that of the class."
            )
