"""Joining, signing in and changing a password. Each of these returns the secret of a new session."""

import unicodedata
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.errors import RefusalError
from ardoise.services.access import credentials, passwords
from ardoise.services.access.credentials import Kind
from ardoise.services.access.passwords import PasswordAttempt
from ardoise.services.core import learners, names
from ardoise.services.core.learners import Learner
from ardoise.store.database import ACCOUNTS, Database
from ardoise.store.tables import UserRow

MAX_NAME_CHARACTERS = 60


@dataclass(frozen=True)
class Link:
    """An invitation, or a link to set an existing user's password."""

    is_invitation: bool
    name: str | None
    """The user's name, or None if the person who follows the link must choose one."""


def link(database: Database, secret: str, now: datetime) -> Link:
    with database.reading() as session:
        row = credentials.find_link(session, secret, now)
        is_invitation = row.kind == Kind.INVITATION
        return Link(is_invitation, None if is_invitation else session.get_one(UserRow, row.user_id).name)


def follow_link(database: Database, secret: str, name: str, password: str, now: datetime) -> str:
    """Creates an account or resets a password. A reset keeps the name, and revokes sessions and tokens."""
    link(database, secret, now)  # A bad link is refused before the slow password hash.
    password_hash = passwords.hash_password(password)
    with database.writing(ACCOUNTS) as session:
        row = credentials.find_link(session, secret, now)
        if row.kind == Kind.INVITATION:
            user, row.uses_left = create(session, name, password_hash, now), (row.uses_left or 0) - 1
            if not row.uses_left:
                session.delete(row)
        else:
            user = session.get_one(UserRow, row.user_id)
            credentials.revoke_all(session, user.id, [Kind.SESSION, Kind.RESET, Kind.TOKEN])
            _set_sign_in(session, user, user.name or _available_name(session, name), password_hash)
        return credentials.open_session(session, user.id, now)


def create(session: Session, name: str, password_hash: str, now: datetime) -> UserRow:
    """The caller holds the lock on accounts, and has checked the link that allows this one."""
    user = learners.new_user(now, is_admin=False)
    _set_sign_in(session, user, _available_name(session, name), password_hash)
    return user


def sign_in(database: Database, name: str, attempt: PasswordAttempt) -> str:
    with database.reading() as session:
        user = find_by_name(session, name)
    if passwords.verify(database, name_key(name), user.password_hash if user else None, attempt) and user:
        with database.writing(ACCOUNTS) as session:
            if has_same_password(session, user):
                return credentials.open_session(session, user.id, attempt.now)
    raise RefusalError("This name and this password do not match.")


def change_password(database: Database, learner: Learner, current: PasswordAttempt, new: str) -> str:
    """Every other browser is signed out."""
    password_hash = passwords.hash_password(new)
    user = confirm(database, learner, current)
    with database.writing(ACCOUNTS) as session:
        if not has_same_password(session, user):
            raise RefusalError("This is not your current password.")
        session.get_one(UserRow, user.id).password_hash = password_hash
        credentials.revoke_all(session, user.id, [Kind.SESSION, Kind.RESET])
        return credentials.open_session(session, user.id, current.now)


def confirm(database: Database, learner: Learner, attempt: PasswordAttempt) -> UserRow:
    """Checks the password again before a sensitive action, in case the browser was left open."""
    with database.reading() as session:
        user = session.get_one(UserRow, learner.id)
    if not passwords.verify(database, user.name_key or "", user.password_hash, attempt):
        raise RefusalError("This is not your current password.")
    return user


def is_erased(database: Database, namespace: str) -> bool:
    with database.reading() as session:
        return session.scalar(select(UserRow.id).filter_by(namespace=namespace)) is None


def find_by_name(session: Session, name: str) -> UserRow | None:
    return session.scalar(select(UserRow).filter_by(name_key=name_key(name)))


def name_key(name: str) -> str:
    """The form in which names are compared. It ignores case, accents, extra spaces and curly apostrophes."""
    letters = unicodedata.normalize("NFKD", " ".join(name.split())).casefold().replace("’", "'")
    return "".join(letter for letter in letters if letter.isprintable() and not unicodedata.combining(letter))


def _set_sign_in(session: Session, user: UserRow, name: str, password_hash: str) -> None:
    """Saves the user with this name and password, and forgets the wrong passwords tried under that name."""
    user.name, user.name_key, user.password_hash = name, name_key(name), password_hash
    session.add(user)
    session.flush()
    passwords.clear_attempts(session, name_key(name))


def _available_name(session: Session, typed: str) -> str:
    for character in typed:
        if unicodedata.category(character) == "Cn":  # Unassigned: a later Python could change the name's key.
            raise names.forbidden_character_error(character)
    name = names.valid_name(typed, MAX_NAME_CHARACTERS)
    if find_by_name(session, name):
        raise RefusalError("The name “%(name)s” is taken. Choose another.", name=name)
    return name


def has_same_password(session: Session, user: UserRow) -> bool:
    """The password was checked outside the lock, and may have been reset meanwhile."""
    return session.scalar(select(UserRow.password_hash).filter_by(id=user.id)) == user.password_hash
