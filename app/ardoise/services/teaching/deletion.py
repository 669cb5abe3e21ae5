"""Deleting an assignment or a class. Students keep their quizzes, and the cards that homework gave them."""

from datetime import datetime

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError
from ardoise.services.core import learners
from ardoise.services.core.learners import Learner
from ardoise.services.questions import hand_in
from ardoise.services.teaching import missed, release, roles
from ardoise.store import classes
from ardoise.store.database import ASSIGNMENTS, Database
from ardoise.store.tables import AssignmentRow, ItemRow, SubmissionRow, UserRow


def delete_assignment(
    database: Database, teacher: Learner, assignment_id: int, now: datetime, request_id: str | None = None
) -> int:
    """Returns the id of its class.

    `request_id` is that of the request which created the assignment. SQLite reuses ids, so without it an old
    page could delete a later assignment.
    """
    with database.reading() as session:
        if request_id not in (roles.taught_assignment(session, teacher, assignment_id).request_id, None):
            raise NotFoundError("There is no assignment %(id)s.", id=assignment_id)
    assignments = select(AssignmentRow.id).filter_by(id=assignment_id)
    _end_attempts(database, assignments, now)

    def write(session: Session) -> int:
        class_id = roles.taught_assignment(session, teacher, assignment_id).class_id
        _keep_exercises(session, assignments)
        classes.remove_assignments(session, assignments)
        return class_id

    return database.write_jointly(ASSIGNMENTS, write)


def delete_class(database: Database, teacher: Learner, class_id: int, now: datetime) -> None:
    with database.reading() as session:
        roles.taught_class(session, teacher, class_id)
    assignments = select(AssignmentRow.id).filter_by(class_id=class_id)
    _end_attempts(database, assignments, now)

    def write(session: Session) -> None:
        roles.taught_class(session, teacher, class_id)
        _keep_exercises(session, assignments)
        classes.remove(session, class_id)

    database.write_jointly(ASSIGNMENTS, write)


def _end_attempts(database: Database, assignments: Select[int], now: datetime) -> None:
    """Hands in and marks every attempt, since nothing would unlock one once its assignment is gone."""
    # A student who has not come back since a close is still owed the cards of what they missed.
    for _, student in _unreleased(database, assignments):
        hand_in.end_overdue(database, student, now)
        release.release_due(database, student, now)
    for quiz_id, student in _unreleased(database, assignments):
        hand_in.hand_in(database, student, quiz_id, now)
        with database.writing(student.id) as session:
            hand_in.close_locked(session, student, quiz_id)


def _unreleased(database: Database, assignments: Select[int]) -> list[tuple[int, Learner]]:
    """The quiz and the student of each attempt whose marks are not released."""
    query = (
        select(SubmissionRow.quiz_id, UserRow)
        .join(UserRow, UserRow.id == SubmissionRow.user_id)
        .where(SubmissionRow.assignment_id.in_(assignments), SubmissionRow.released_at.is_(None))
    )
    with database.reading() as session:
        return [(quiz_id, learners.from_row(user)) for quiz_id, user in session.execute(query)]


def _keep_exercises(session: Session, assignments: Select[int]) -> None:
    classes.join_students(session, assignments)
    items = session.scalars(select(ItemRow).where(ItemRow.assignment_id.in_(assignments))).all()
    missed.keep_exercises(session, items)
