"""Recording why a mark changed, and telling its student once their marks are released."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.store.database import Database
from ardoise.store.tables import AssignmentRow, MarkChangeRow, MarkRow, MemberRow, QuestionRow, SubmissionRow
from ardoise.store.thread_safety import shared_alias
from ardoise_cards.notes.characters import UNFIT_FOR_A_NAME

MAX_REASON_LENGTH = 500
_EARLIER = shared_alias(SubmissionRow)


@dataclass(frozen=True)
class Change:
    id: int
    assignment_id: int
    assignment: str
    quiz_id: int
    attempt: int
    """The attempt's place among the student's own, from 1."""
    number: int
    """The question's place in its attempt, from 1."""
    before: float | None
    after: float | None
    """None stands for a question that is dropped."""
    reason: str
    at: datetime


def tidy_reason(typed: str) -> str:
    reason = " ".join(UNFIT_FOR_A_NAME.sub(" ", typed).split())
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        raise RefusalError(
            "Give a reason of at most %(most)s characters. Students will read it.", most=MAX_REASON_LENGTH
        )
    return reason


def record(
    session: Session, row: MarkRow, before: float | None, after: float | None, reason: str, now: datetime
) -> None:
    session.add(
        MarkChangeRow(
            question_id=row.question_id,
            user_id=row.user_id,
            before=before,
            after=after,
            reason=reason,
            at=now,
        )
    )


def of_assignment(database: Database, learner: Learner, assignment_id: int) -> list[Change]:
    return _told(database, learner, SubmissionRow.assignment_id == assignment_id)


def of_attempt(database: Database, learner: Learner, quiz_id: int) -> list[Change]:
    return _told(database, learner, SubmissionRow.quiz_id == quiz_id)


def unseen(database: Database, learner: Learner) -> list[Change]:
    classes = select(MemberRow.class_id).filter_by(user_id=learner.id, is_teacher=False)
    return _told(database, learner, MarkChangeRow.seen_at.is_(None), AssignmentRow.class_id.in_(classes))


def acknowledge(database: Database, learner: Learner, last_id: int, now: datetime) -> None:
    """A change that was made after the page was shown stays unseen."""
    if shown := [change.id for change in unseen(database, learner) if change.id <= last_id]:
        with database.writing(learner.id, keep_queue_cache=True) as session:
            session.execute(update(MarkChangeRow).where(MarkChangeRow.id.in_(shown)).values(seen_at=now))


def of_question(session: Session, question_id: int) -> list[Change]:
    """Every change, released or not, for a teacher to read."""
    return _changes(session, MarkChangeRow.question_id == question_id)


def _told(database: Database, learner: Learner, *conditions: ColumnElement[bool]) -> list[Change]:
    is_released = SubmissionRow.released_at.is_not(None)
    with database.reading() as session:
        changes = _changes(session, MarkChangeRow.user_id == learner.id, is_released, *conditions)
    return [change for change in changes if change.before != change.after]


def _changes(session: Session, *conditions: ColumnElement[bool]) -> list[Change]:
    place = select(func.count()).where(
        _EARLIER.assignment_id == SubmissionRow.assignment_id,
        _EARLIER.user_id == SubmissionRow.user_id,
        _EARLIER.quiz_id <= SubmissionRow.quiz_id,
    )
    query = (
        select(MarkChangeRow, AssignmentRow.id, AssignmentRow.title, MarkRow.quiz_id, QuestionRow.position)
        .add_columns(place.scalar_subquery())
        .join(MarkRow, MarkRow.question_id == MarkChangeRow.question_id)
        .join(QuestionRow, QuestionRow.id == MarkRow.question_id)
        .join(SubmissionRow, SubmissionRow.quiz_id == MarkRow.quiz_id)
        .join(AssignmentRow, AssignmentRow.id == SubmissionRow.assignment_id)
        .where(*conditions)
        .order_by(MarkChangeRow.id)
    )
    return [
        Change(
            row.id,
            assignment_id,
            title,
            quiz_id,
            attempt,
            (position or 0) + 1,
            row.before,
            row.after,
            row.reason,
            row.at,
        )
        for row, assignment_id, title, quiz_id, position, attempt in session.execute(query)
    ]
