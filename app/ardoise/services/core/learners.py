"""Who is studying, and with which settings."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

import tzlocal
from sqlalchemy import Row, select

from ardoise.store.database import ACCOUNTS, Database
from ardoise.store.tables import UserRow
from ardoise_cards.scheduling.policy import Policy
from ardoise_messages import machine_language

_POLICY_COLUMNS = ("rollover_hour", "retention", "new_per_day", "reviews_per_day", "max_interval_days")
COLUMNS = [
    *(column for column in UserRow.__table__.c if column.name not in ("created_at", "password_hash")),
    UserRow.may_teach,
]
"""What `from_row` needs. Every request reads it, so no object is made of it."""
_FIRST_USER = select(*COLUMNS).order_by(UserRow.id).limit(1)


@dataclass(frozen=True)
class ExtraStudy:
    """On `day`, the daily limits are lifted until this many new cards and reviews have been answered."""

    day: date
    new_until: int
    reviews_until: int


@dataclass(frozen=True)
class CatchUpPlan:
    minutes: int
    last_day: date


@dataclass(frozen=True)
class WaitingAdditions:
    """The course's cards with a greater id stay out of the learner's plans, through the last day."""

    after_card_id: int
    last_day: date


@dataclass(frozen=True)
class Learner:
    id: int
    namespace: str
    language: str
    policy: Policy
    name: str | None
    is_admin: bool
    has_language: bool
    has_time_zone: bool
    extra_study: ExtraStudy | None
    catch_up: CatchUpPlan | None
    is_course_away: bool
    additions: WaitingAdditions | None = None
    may_teach: bool = False
    has_unfinished_import: bool = False
    """If so, none of their data may be read until `Database.wait_for_import` has returned."""
    is_in_class: bool = False
    """Known only for a learner who was identified by a session or a token."""
    may_have_timed_quiz: bool = field(default=True, compare=False, repr=False)
    may_await_release: bool = field(default=True, compare=False, repr=False)
    """These two are false if identifying the learner showed that the request need not look for one."""


def new_user(now: datetime, is_admin: bool) -> UserRow:
    return UserRow(created_at=now, namespace=secrets.token_hex(8), is_admin=is_admin)


def ensure_solo(database: Database, now: datetime) -> None:
    with database.reading() as session:
        if session.scalar(_FIRST_USER):
            return
    with database.writing(ACCOUNTS) as session:
        if session.scalar(_FIRST_USER) is None:
            session.add(new_user(now, is_admin=True))


def solo(database: Database) -> Learner:
    """The one user of an installation without accounts."""
    user = database.first(_FIRST_USER)
    assert user  # The start made one.
    return from_row(user)


def from_row(user: UserRow | Row[*tuple[Any, ...]]) -> Learner:
    policy = Policy(
        zone=ZoneInfo(user.time_zone) if user.time_zone else _machine_zone(),
        fsrs_parameters=tuple(user.fsrs_parameters) if user.fsrs_parameters else None,
        **{name: value for name in _POLICY_COLUMNS if (value := getattr(user, name)) is not None},
    )
    day, last_day = user.more_day, user.catch_up_last_day
    extra_study = ExtraStudy(day, user.more_new_until or 0, user.more_reviews_until or 0) if day else None
    after, until = user.additions_after_card_id, user.additions_wait_until
    return Learner(
        id=user.id,
        namespace=user.namespace,
        language=user.language or machine_language(),
        policy=policy,
        name=user.name,
        is_admin=user.is_admin,
        has_language=bool(user.language),
        has_time_zone=bool(user.time_zone),
        extra_study=extra_study,
        catch_up=CatchUpPlan(user.catch_up_minutes or 0, last_day) if last_day else None,
        is_course_away=user.is_course_away,
        additions=WaitingAdditions(after, until) if after and until else None,
        may_teach=user.may_teach,
        has_unfinished_import=user.unfinished_import_id is not None,
    )


def _machine_zone() -> ZoneInfo:
    with suppress(LookupError, ValueError):  # A TZ variable that names no zone must not stop anyone studying.
        return tzlocal.get_localzone()
    return ZoneInfo("UTC")
