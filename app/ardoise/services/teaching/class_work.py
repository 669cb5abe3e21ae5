"""The work that a class's overview is made from: each student's counted attempt at each assignment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from ardoise.services.core.learners import Learner
from ardoise.services.teaching import attempts, mark_sheet, roles, roster
from ardoise.services.teaching.mark_sheet import Attempt
from ardoise.store.database import Database
from ardoise.store.tables import AssignmentRow, ClassRow, ItemRow


@dataclass(frozen=True)
class Scope:
    """A whole class, or one assignment. Exactly one of the two is given."""

    class_id: int | None = None
    assignment_id: int | None = None


class Answer(NamedTuple):
    user_id: int
    item: ItemRow
    question_id: int
    mark: float


@dataclass(frozen=True)
class Work:
    group: ClassRow
    assignments: Sequence[AssignmentRow]
    names: Mapping[int, str]
    """The students' real names by id, in the roster's order."""
    attempts: Mapping[int, Mapping[int, Attempt]]
    """By the id of the assignment, then by that of the student."""

    def answers(self) -> Iterator[Answer]:
        """A question that a student has yet to reach says nothing of them, and neither does a dropped one."""
        for assignment in self.assignments:
            items = [item for item in assignment.items if not item.is_dropped]
            for user_id, attempt in self.attempts[assignment.id].items():
                for item in items:
                    cell = attempt.marks.get(item.id)
                    if cell and (cell.is_marked or attempt.finished_at):
                        yield Answer(user_id, item, cell.question_id, cell.mark)


def _assignments(
    session: Session, teacher: Learner, scope: Scope, now: datetime
) -> tuple[ClassRow, Sequence[AssignmentRow]]:
    """Refuses anyone but a teacher of the class. A whole class has the assignments that have opened."""
    if scope.assignment_id is not None:
        assignment = roles.taught_assignment(session, teacher, scope.assignment_id)
        return session.get_one(ClassRow, assignment.class_id), [assignment]
    group = roles.taught_class(session, teacher, scope.class_id or 0)
    query = select(AssignmentRow).filter_by(class_id=group.id).where(AssignmentRow.opens_at <= now)
    query = query.options(selectinload(AssignmentRow.items)).order_by(AssignmentRow.id)
    return group, session.scalars(query).all()


def hand_in_overdue(database: Database, teacher: Learner, scope: Scope, now: datetime) -> None:
    """Call it before `read`, so that the attempts whose time has run out count."""
    with database.reading() as session:
        _, assignments = _assignments(session, teacher, scope, now)
    for assignment in assignments:
        attempts.settle(database, assignment.id, now)


def read(session: Session, teacher: Learner, scope: Scope, now: datetime) -> Work:
    group, assignments = _assignments(session, teacher, scope, now)
    return Work(
        group,
        assignments,
        roster.student_names(session, group.id),
        {each.id: mark_sheet.best_attempts(session, each) for each in assignments},
    )
