"""Changing a learner's own settings."""

from dataclasses import dataclass
from functools import cache
from zoneinfo import available_timezones

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.store.database import Database
from ardoise.store.tables import UserRow
from ardoise_cards.notes.note import LANGUAGES
from ardoise_cards.scheduling.policy import LONGEST_INTERVAL_DAYS, RETENTION_RANGE

MAX_PER_DAY = 9_999


@dataclass(frozen=True)
class Settings:
    """When passed to `change`, a field of None leaves that setting as it is."""

    language: str | None = None
    time_zone: str | None = None
    rollover_hour: int | None = None
    retention: float | None = None
    new_per_day: int | None = None
    reviews_per_day: int | None = None
    max_interval_days: int | None = None


def current(learner: Learner) -> Settings:
    policy = learner.policy
    return Settings(
        learner.language,
        str(policy.zone),
        policy.rollover_hour,
        policy.retention,
        policy.new_per_day,
        policy.reviews_per_day,
        policy.max_interval_days,
    )


def change(database: Database, learner: Learner, changed: Settings) -> None:
    """The due dates that cards already have do not change."""
    _check(changed)
    with database.writing(learner.id) as session:
        user = session.get_one(UserRow, learner.id)
        for name, value in vars(changed).items():
            if value is not None:
                setattr(user, name, value)


def require_daily_limit(limit: int | None) -> None:
    if not _is_within(limit, 0, MAX_PER_DAY):
        raise RefusalError("A daily limit is a whole number from 0 to %(most)s.", most=MAX_PER_DAY)


@cache
def time_zones() -> frozenset[str]:
    """Python opens each zone's file to list them."""
    return frozenset(available_timezones())


def _check(changed: Settings) -> None:
    if changed.language not in (None, *LANGUAGES):
        raise RefusalError("The language must be French or English.")
    if changed.time_zone is not None and changed.time_zone not in time_zones():
        raise RefusalError(
            "“%(name)s” is not a time zone. Give a name such as Europe/Paris.", name=changed.time_zone
        )
    if not _is_within(changed.rollover_hour, 0, 23):
        raise RefusalError("The day starts at a whole hour, from 0 to 23.")
    if not _is_within(changed.retention, *RETENTION_RANGE):
        raise RefusalError("Retention must be between 0.70 and 0.99, that is, from 70%% to 99%%.")
    if not _is_within(changed.max_interval_days, 1, LONGEST_INTERVAL_DAYS):
        raise RefusalError("The longest interval is from 1 to %(most)s days.", most=LONGEST_INTERVAL_DAYS)
    require_daily_limit(changed.new_per_day)
    require_daily_limit(changed.reviews_per_day)


def _is_within(value: float | None, low: float, high: float) -> bool:
    return value is None or low <= value <= high
