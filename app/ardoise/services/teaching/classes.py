"""Making, listing and renaming classes."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.errors import ForbiddenError, RefusalError
from ardoise.services.access import accounts
from ardoise.services.core import names
from ardoise.services.core.learners import Learner
from ardoise.services.teaching import class_links, roles, roster
from ardoise.store import classes
from ardoise.store.database import Database
from ardoise.store.tables import ClassRow, MemberRow, UserRow

MOST_CLASSES = 200
MAX_NAME_CHARACTERS = 100


@dataclass(frozen=True)
class Class:
    """A class as one of its members sees it. A student learns nothing about its link or other students."""

    id: int
    name: str
    is_teacher: bool
    teachers: list[str]
    students: int | None
    is_open: bool | None
    secret: str | None


def create(database: Database, teacher: Learner, name: str, request_id: str, now: datetime) -> Class:
    request_key = f"{teacher.namespace}:{request_id}"
    with classes.changing_members(database, teacher.id) as session:
        user = session.get(UserRow, teacher.id)
        if not (user and user.may_teach):
            raise ForbiddenError("Only a teacher can make a class. Ask an administrator for that role.")
        row = session.scalar(select(ClassRow).filter_by(request_key=request_key))
        if row is None:
            taught = select(func.count()).where(MemberRow.user_id == teacher.id, MemberRow.is_teacher)
            if session.execute(taught).scalar_one() >= MOST_CLASSES:
                raise RefusalError("You teach %(most)s classes, which is the limit.", most=MOST_CLASSES)
            row = ClassRow(request_key=request_key, name=_valid_name(name), created_at=now)
            class_links.issue(database, row)
            session.add(row)
            session.flush()
            session.add(roster.new_member(row.id, user, now, is_teacher=True))
            session.flush()
        return _seen_by(database, session, roles.membership(session, teacher, row.id))


def listing(database: Database, learner: Learner) -> list[Class]:
    with database.reading() as session:
        members = session.scalars(select(MemberRow).filter_by(user_id=learner.id)).all()
        found = [_seen_by(database, session, member) for member in members]
    return sorted(found, key=lambda each: (accounts.name_key(each.name), each.id))


def get(database: Database, learner: Learner, class_id: int) -> Class:
    with database.reading() as session:
        return _seen_by(database, session, roles.membership(session, learner, class_id))


def taught(database: Database, teacher: Learner, class_id: int) -> Class:
    with database.reading() as session:
        roles.taught_class(session, teacher, class_id)
        return _seen_by(database, session, roles.membership(session, teacher, class_id))


def rename(database: Database, teacher: Learner, class_id: int, name: str) -> None:
    with classes.changing_members(database, teacher.id) as session:
        row = roles.taught_class(session, teacher, class_id)
        row.name = _valid_name(name)


def _valid_name(typed: str) -> str:
    return names.valid_name(typed, MAX_NAME_CHARACTERS)


def _seen_by(database: Database, session: Session, member: MemberRow) -> Class:
    row = session.get_one(ClassRow, member.class_id)
    teachers = roster.teacher_names(session, row.id)
    if not member.is_teacher:
        return Class(row.id, row.name, False, teachers, None, None, None)
    students, secret = roster.count_students(session, row.id), class_links.secret_of(database, row)
    return Class(row.id, row.name, True, teachers, students, row.link_digest is not None, secret)
