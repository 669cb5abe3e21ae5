"""Sessions, tokens and links. Each secret is shown once, and only its hash is stored."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, select, update
from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services.core import learners, names
from ardoise.services.core.learners import Learner
from ardoise.store.database import ACCOUNTS, Database
from ardoise.store.tables import CredentialRow, MemberRow, MetadataRow, QuizRow, SubmissionRow, UserRow
from ardoise_cards.notes.characters import visible

SESSION_IDLE_DAYS = 90
MOST_TOKENS = 50
MAX_LABEL_CHARACTERS = 100
_IS_LIVE = CredentialRow.expires_at.is_(None) | (CredentialRow.expires_at > bindparam("now"))
_IS_IN_CLASS = exists().where(MemberRow.user_id == UserRow.id)
_HAS_TIMED_QUIZ = exists().where(
    QuizRow.user_id == UserRow.id, QuizRow.finished_at.is_(None), QuizRow.deadline.is_not(None)
)
_AWAITS_RELEASE = exists().where(SubmissionRow.user_id == UserRow.id, SubmissionRow.released_at.is_(None))
_OWNER = (
    select(*learners.COLUMNS, CredentialRow.created_at, CredentialRow.used_at)
    .add_columns(_IS_IN_CLASS, _HAS_TIMED_QUIZ, _AWAITS_RELEASE)
    .join(CredentialRow)
    .filter_by(digest=bindparam("digest"), kind=bindparam("kind"))
    .where(_IS_LIVE)
)


class Kind(StrEnum):
    SESSION = "session"
    TOKEN = "token"
    INVITATION = "invitation"
    RESET = "reset"


@dataclass(frozen=True)
class ListedCredential:
    id: int
    label: str
    created_at: datetime
    expires_at: datetime | None
    used_at: datetime | None
    uses_left: int | None


def secret_key(database: Database) -> str:
    """The key that signs cookies. The first process that needs the key creates it."""
    with database.reading() as session:
        if stored := session.get(MetadataRow, "secret_key"):
            return stored.value
    with database.writing(ACCOUNTS) as session:
        row = session.get(MetadataRow, "secret_key") or MetadataRow(
            name="secret_key", value=secrets.token_hex(32)
        )
        session.add(row)
        return row.value


def issue(
    session: Session,
    user_id: int,
    kind: Kind,
    now: datetime,
    *,
    days: int | None = None,
    label: str = "",
    uses: int | None = None,
) -> str:
    session.execute(delete(CredentialRow).where(CredentialRow.expires_at <= now))
    # The prefix lets a secret scanner recognise a token that was committed by mistake.
    secret = ("ardoise_" if kind is Kind.TOKEN else "") + secrets.token_hex(20)
    row = CredentialRow(user_id=user_id, kind=kind, digest=digest(secret), label=label, uses_left=uses)
    row.created_at, row.expires_at = now, None if days is None else now + timedelta(days)
    session.add(row)
    return secret


def open_session(session: Session, user_id: int, now: datetime) -> str:
    return issue(session, user_id, Kind.SESSION, now, days=SESSION_IDLE_DAYS)


def find_link(session: Session, secret: str, now: datetime) -> CredentialRow:
    is_link = CredentialRow.kind.in_([Kind.INVITATION, Kind.RESET]) & _IS_LIVE
    row = session.scalar(select(CredentialRow).filter_by(digest=digest(secret)).where(is_link), {"now": now})
    if row is None:
        raise NotFoundError(
            "This link has expired or was already used. If you have an account, sign in; "
            "otherwise ask for a new link."
        )
    return row


def owner(database: Database, kind: Kind, secret: str, now: datetime) -> Learner | None:
    """The learner who owns a valid secret. Use is recorded at most daily, so that reads seldom write."""
    user = database.first(_OWNER, digest=digest(secret), kind=kind, now=now)
    if user is None:
        return None
    *_, created_at, used_at, is_in_class, has_timed_quiz, awaits_release = user
    last_use = used_at or (created_at if kind is Kind.SESSION else None)
    if last_use is None or now - last_use > timedelta(days=1):
        expires_at = now + timedelta(SESSION_IDLE_DAYS) if kind is Kind.SESSION else None
        with database.writing(ACCOUNTS) as session:
            used = update(CredentialRow).filter_by(digest=digest(secret))
            session.execute(used.values(used_at=now, expires_at=expires_at))
    return replace(
        learners.from_row(user),
        is_in_class=is_in_class,
        may_have_timed_quiz=has_timed_quiz,
        may_await_release=awaits_release,
    )


def close_session(database: Database, secret: str) -> None:
    with database.writing(ACCOUNTS) as session:
        session.execute(delete(CredentialRow).filter_by(kind=Kind.SESSION, digest=digest(secret)))


def close_all_sessions(database: Database, learner: Learner) -> None:
    with database.writing(ACCOUNTS) as session:
        revoke_all(session, learner.id, [Kind.SESSION])


def revoke_all(session: Session, user_id: int, kinds: Collection[Kind]) -> None:
    session.execute(
        delete(CredentialRow).where(CredentialRow.user_id == user_id, CredentialRow.kind.in_(kinds))
    )


def make_token(database: Database, learner: Learner, label: str, now: datetime) -> str:
    label = valid_label(label)
    with database.writing(ACCOUNTS) as session:
        own = select(func.count()).select_from(CredentialRow).filter_by(user_id=learner.id, kind=Kind.TOKEN)
        if session.execute(own).scalar_one() >= MOST_TOKENS:
            raise RefusalError("You have %(most)s tokens, which is the limit. Revoke one.", most=MOST_TOKENS)
        return issue(session, learner.id, Kind.TOKEN, now, label=label)


def listing(database: Database, learner: Learner, kind: Kind, now: datetime) -> list[ListedCredential]:
    query = select(CredentialRow).where(_managed_by(learner, kind), _IS_LIVE).order_by(CredentialRow.id)
    with database.reading() as session:
        return [
            ListedCredential(row.id, row.label, row.created_at, row.expires_at, row.used_at, row.uses_left)
            for row in session.scalars(query, {"now": now})
        ]


def revoke(database: Database, learner: Learner, kind: Kind, credential_id: int) -> None:
    with database.writing(ACCOUNTS) as session:
        row = session.scalar(
            select(CredentialRow).filter_by(id=credential_id).where(_managed_by(learner, kind))
        )
        if row is None:
            raise NotFoundError("This was already revoked.")
        session.delete(row)


def valid_label(typed: str) -> str:
    label = names.tidy_name(typed)
    if not (visible(label).strip() and len(label) <= MAX_LABEL_CHARACTERS):
        raise RefusalError("Say what it is for, in 1 to %(most)s characters.", most=MAX_LABEL_CHARACTERS)
    return label


def _managed_by(learner: Learner, kind: Kind) -> ColumnElement[bool]:
    """A learner manages their own credentials. An administrator also manages every invitation."""
    is_kind = CredentialRow.kind == kind
    if kind is Kind.INVITATION and learner.is_admin:
        return is_kind
    return is_kind & (CredentialRow.user_id == learner.id)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
