"""Who is studying, and with which settings."""

import locale
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

import tzlocal
from sqlalchemy import select

from ardoise.errors import RefusalError
from ardoise.store.database import Database
from ardoise.store.tables import UserRow
from ardoise_cards.scheduling.policy import Policy

_POLICY_COLUMNS = ("rollover_hour", "retention", "new_per_day", "reviews_per_day", "max_interval_days")


@dataclass(frozen=True)
class Learner:
    id: int
    namespace: str
    language: str
    policy: Policy
    has_language: bool
    has_time_zone: bool


def ensure_solo(database: Database, now: datetime) -> None:
    with database.writing() as session:
        if session.scalar(select(UserRow.id).limit(1)) is None:
            session.add(UserRow(created_at=now, namespace=secrets.token_hex(8)))


def solo(database: Database) -> Learner:
    """The one user of an installation without accounts."""
    with database.reading() as session:
        user = session.scalars(select(UserRow).order_by(UserRow.id).limit(1)).one()
    policy = Policy(
        zone=ZoneInfo(user.time_zone) if user.time_zone else _machine_zone(),
        fsrs_parameters=tuple(user.fsrs_parameters) if user.fsrs_parameters else None,
        **{name: value for name in _POLICY_COLUMNS if (value := getattr(user, name)) is not None},
    )
    language = user.language or machine_language()
    return Learner(user.id, user.namespace, language, policy, bool(user.language), bool(user.time_zone))


def change_settings(
    database: Database, learner: Learner, language: str | None = None, time_zone: str | None = None
) -> None:
    if time_zone is not None and time_zone not in available_timezones():
        raise RefusalError("“%(name)s” is not a time zone. Give a name such as Europe/Paris.", name=time_zone)
    with database.writing() as session:
        user = session.get_one(UserRow, learner.id)
        user.language = language or user.language
        user.time_zone = time_zone or user.time_zone


def _machine_zone() -> ZoneInfo:
    with suppress(LookupError, ValueError):  # A TZ variable that names no zone must not stop anyone studying.
        return tzlocal.get_localzone()
    return ZoneInfo("UTC")


def machine_language() -> str:
    # "fr_FR", or "French_France" on Windows.
    return "fr" if locale.setlocale(locale.LC_CTYPE).lower().startswith("fr") else "en"
