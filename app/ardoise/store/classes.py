"""What happens to classes when a member, a role or a whole class goes."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Select, delete, exists, select, update
from sqlalchemy.orm import Session

from ardoise.store import postgresql
from ardoise.store.database import ACCOUNTS, Database, join_write
from ardoise.store.tables import (
    AssignmentImageRow,
    AssignmentRow,
    AudienceRow,
    ClassRow,
    ExtraTimeRow,
    ItemRow,
    MarkChangeRow,
    MarkRow,
    MemberRow,
    SubmissionRow,
    UserRow,
)


@contextmanager
def changing_members(database: Database, user_id: int) -> Iterator[Session]:
    """A write to one user's roles or classes. All such writes take turns, so each can count the members."""
    with database.writing(user_id) as session:
        postgresql.lock_user(session.connection(), ACCOUNTS)
        yield session


def join_students(session: Session, assignments: Select[int]) -> None:
    """Lets the current write change the rows of everyone who has started one of these assignments."""
    started = select(SubmissionRow.user_id).where(SubmissionRow.assignment_id.in_(assignments))
    join_write(session, set(session.scalars(started)))


def has_other_teacher(session: Session, member: MemberRow) -> bool:
    others = (MemberRow.class_id == member.class_id) & (MemberRow.user_id != member.user_id)
    return bool(session.scalar(select(exists().where(others, MemberRow.is_teacher))))


def follow_role(session: Session, user: UserRow) -> None:
    """Someone who may no longer teach leaves their classes. One that nobody else teaches waits for them."""
    if not user.may_teach:
        _stop_teaching(session, user)
        return
    for row in session.scalars(select(ClassRow).filter_by(last_teacher=user.namespace)).all():
        row.last_teacher = None
        session.add(
            MemberRow(
                class_id=row.id,
                user_id=user.id,
                is_teacher=True,
                real_name=user.name,
                joined_at=row.created_at,
            )
        )


def forget(session: Session, user: UserRow) -> None:
    """Before an erasure. A class that only this user taught goes too, unless it has students or marks."""
    _stop_teaching(session, user)
    for row in session.scalars(select(ClassRow).filter_by(last_teacher=user.namespace)).all():
        row.last_teacher = None
        members = select(MemberRow).filter_by(class_id=row.id)
        work = select(SubmissionRow).join(AssignmentRow).filter_by(class_id=row.id)
        if not session.scalar(select(members.exists() | work.where(~SubmissionRow.is_trial).exists())):
            remove(session, row.id)
    session.flush()


def remove(session: Session, class_id: int) -> None:
    """Deletes a class with its assignments and marks."""
    remove_assignments(session, select(AssignmentRow.id).filter_by(class_id=class_id))
    for statement in (
        *(delete(row).filter_by(class_id=class_id) for row in (AudienceRow, MemberRow)),
        delete(ClassRow).filter_by(id=class_id),
    ):
        session.execute(statement, execution_options={"synchronize_session": False})


def remove_assignments(session: Session, assignments: Select[int]) -> None:
    """Deletes them with their marks. The quizzes are the students' own, and stay."""
    quizzes = select(SubmissionRow.quiz_id).where(SubmissionRow.assignment_id.in_(assignments))
    questions = select(MarkRow.question_id).where(MarkRow.quiz_id.in_(quizzes))
    session.flush()
    for statement in (
        delete(MarkChangeRow).where(MarkChangeRow.question_id.in_(questions)),
        delete(MarkRow).where(MarkRow.quiz_id.in_(quizzes)),
        *(
            delete(row).where(row.assignment_id.in_(assignments))
            for row in (SubmissionRow, ExtraTimeRow, ItemRow, AssignmentImageRow)
        ),
        delete(AssignmentRow).where(AssignmentRow.id.in_(assignments.correlate(None))),
    ):
        session.execute(statement, execution_options={"synchronize_session": False})


def _stop_teaching(session: Session, user: UserRow) -> None:
    for member in session.scalars(select(MemberRow).filter_by(user_id=user.id, is_teacher=True)).all():
        if not has_other_teacher(session, member):
            waiting = update(ClassRow).filter_by(id=member.class_id)
            session.execute(waiting.values(link_salt=None, link_digest=None, last_teacher=user.namespace))
        session.delete(member)
