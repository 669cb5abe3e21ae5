"""The members of a class: their real names and student numbers, and who comes and goes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services.access import accounts
from ardoise.services.core import names
from ardoise.services.core.learners import Learner
from ardoise.services.teaching import roles
from ardoise.store import classes
from ardoise.store.database import Database
from ardoise.store.tables import MemberRow, UserRow

MAX_NAME_CHARACTERS = 100
MAX_NUMBER_CHARACTERS = 40


@dataclass(frozen=True)
class Details:
    """What was typed about a member. An empty real name stands for the name of their account."""

    real_name: str = ""
    student_number: str = ""


@dataclass(frozen=True)
class Member:
    user_id: int
    account: str
    is_teacher: bool
    real_name: str
    student_number: str | None
    joined_at: datetime


def members(database: Database, teacher: Learner, class_id: int) -> list[Member]:
    query = select(MemberRow, UserRow.name).join(UserRow).where(MemberRow.class_id == class_id)
    with database.reading() as session:
        roles.taught_class(session, teacher, class_id)
        found = [_member(row, account) for row, account in session.execute(query)]
    return sorted(found, key=lambda each: (accounts.name_key(each.real_name), each.user_id))


def member(database: Database, learner: Learner, class_id: int, user_id: int) -> Member:
    with database.reading() as session:
        return _member(_managed(session, learner, class_id, user_id), session.get_one(UserRow, user_id).name)


def correct(database: Database, learner: Learner, class_id: int, user_id: int, details: Details) -> None:
    with classes.changing_members(database, learner.id) as session:
        describe(_managed(session, learner, class_id, user_id), session.get_one(UserRow, user_id), details)


def remove(database: Database, learner: Learner, class_id: int, user_id: int) -> None:
    """A member leaves, or a teacher removes them. Their marks are kept, and count again if they return."""
    member(database, learner, class_id, user_id)  # An outsider must not take another user's lock.
    with classes.changing_members(database, user_id) as session:
        row = _managed(session, learner, class_id, user_id)
        if row.is_teacher and not classes.has_other_teacher(session, row):
            raise RefusalError("A class needs a teacher. Add another one first, or delete the class.")
        session.delete(row)


def add_teacher(database: Database, teacher: Learner, class_id: int, account: str, now: datetime) -> None:
    """Someone who had joined as a student becomes a teacher of the class instead."""
    with database.reading() as session:
        roles.taught_class(session, teacher, class_id)
        user_id = _teacher_named(session, account).id
    with classes.changing_members(database, user_id) as session:
        roles.taught_class(session, teacher, class_id)
        user = _teacher_named(session, account)
        row = session.get(MemberRow, (class_id, user.id)) or new_member(class_id, user, now, is_teacher=True)
        row.is_teacher, row.student_number = True, None
        session.add(row)


def new_member(class_id: int, user: UserRow, now: datetime, *, is_teacher: bool) -> MemberRow:
    return MemberRow(
        class_id=class_id, user_id=user.id, is_teacher=is_teacher, real_name=user.name or "", joined_at=now
    )


def describe(row: MemberRow, user: UserRow, details: Details) -> None:
    number = names.tidy_name(details.student_number)
    if len(number) > MAX_NUMBER_CHARACTERS:
        raise RefusalError("A student number has at most %(most)s characters.", most=MAX_NUMBER_CHARACTERS)
    row.real_name = names.valid_name(details.real_name.strip() or user.name or "", MAX_NAME_CHARACTERS)
    row.student_number = number or None


def teacher_names(session: Session, class_id: int) -> list[str]:
    query = select(MemberRow.real_name).filter_by(class_id=class_id, is_teacher=True)
    return sorted(session.scalars(query), key=accounts.name_key)


def student_names(session: Session, class_id: int) -> dict[int, str]:
    """By id, in the roster's order. Namesakes are told apart by their numbers, or else by their accounts."""
    return {user_id: name for user_id, name, _ in _students(session, class_id, shows_numbers=False)}


def numbered_students(session: Session, class_id: int) -> list[tuple[int, str, str | None]]:
    """Each student's id, name and number, for a page that shows both. No name then repeats its number."""
    return list(_students(session, class_id, shows_numbers=True))


def count_students(session: Session, class_id: int) -> int:
    query = select(func.count()).where(MemberRow.class_id == class_id, ~MemberRow.is_teacher)
    return session.execute(query).scalar_one()


def _students(session: Session, class_id: int, shows_numbers: bool) -> Iterator[tuple[int, str, str | None]]:
    query = select(MemberRow.user_id, MemberRow.real_name, MemberRow.student_number, UserRow.name)
    query = query.join(UserRow).where(MemberRow.class_id == class_id, ~MemberRow.is_teacher)
    by_name = defaultdict(list)
    for row in session.execute(query.order_by(MemberRow.user_id)):
        by_name[accounts.name_key(row.real_name)].append(row)
    for _, namesakes in sorted(by_name.items()):
        numbers = Counter(row.student_number for row in namesakes)
        for user_id, name, number, account in namesakes:
            has_own_number = bool(number) and numbers[number] == 1
            is_clear = len(namesakes) == 1 or (has_own_number and shows_numbers)
            yield user_id, name if is_clear else f"{name} ({number if has_own_number else account})", number


def _managed(session: Session, learner: Learner, class_id: int, user_id: int) -> MemberRow:
    """A member manages their own entry, and a teacher every entry."""
    if user_id == learner.id:
        return roles.membership(session, learner, class_id)
    roles.taught_class(session, learner, class_id)
    row = session.get(MemberRow, (class_id, user_id))
    if row is None:
        raise NotFoundError("This person is not in the class.")
    return row


def _teacher_named(session: Session, account: str) -> UserRow:
    user = accounts.find_by_name(session, account)
    if not (user and user.may_teach):
        raise RefusalError(
            "No teacher signs in as “%(name)s”. An administrator must first give them that role.",
            name=account[:MAX_NAME_CHARACTERS],
        )
    return user


def _member(row: MemberRow, account: str | None) -> Member:
    return Member(
        row.user_id, account or "", row.is_teacher, row.real_name, row.student_number, row.joined_at
    )
