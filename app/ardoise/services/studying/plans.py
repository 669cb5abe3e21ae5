"""Plans to catch up after a break. The minutes a day and the number of days are fixed at the start."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from math import ceil

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.studying import exam_plans, queue
from ardoise.services.studying.exam_plans import MOST_MINUTES_A_DAY, ExamPlan
from ardoise.store import card_sample
from ardoise.store.database import Database
from ardoise.store.tables import UserRow
from ardoise_cards.scheduling.forecast import MOST_CATCH_UP_DAYS, Simulation
from ardoise_cards.scheduling.state import Phase

_USUAL_MINUTES = 20
_MINUTES_OFFERED = (10, _USUAL_MINUTES, 40, 60, 90, 120, MOST_MINUTES_A_DAY)
_OFFERS = 3


@dataclass(frozen=True)
class CatchUp:
    minutes: int
    days: int
    """Today counts as one of the days."""


@dataclass(frozen=True)
class Backlog:
    """Either a plan in force, or plans to choose from."""

    plan: CatchUp | None
    offers: list[CatchUp]
    suggested: CatchUp | None
    is_cleared: bool = False


def backlog(today: queue.StudyDay, exams: Sequence[ExamPlan]) -> Backlog | None:
    """None unless a plan is in force, or more than a short sitting is left over from earlier days."""
    if plan := today.catch_up:
        left = CatchUp(plan.minutes, (plan.last_day - today.date).days + 1)
        return Backlog(left, [], None, is_cleared=not any(today.cards.overdue(today.deck_ids())))
    usual, (cards, exercises) = today.usual_pace, today.cards.overdue(_decks_without_exams(today))
    if cards * usual.cards.seconds + exercises * usual.exercises.seconds <= 60 * _USUAL_MINUTES:
        return None
    forecast = _Forecast(today, exams)
    # The longest daily time is tried first, because a plan that never ends is the slowest to simulate.
    if not (quickest := forecast.seconds_by_day(MOST_MINUTES_A_DAY)):
        return None
    # A plan cannot take fewer minutes than the exams do, nor more than the daily limits let through.
    least, most = max(forecast.for_exams, default=0) / 60, ceil(max(quickest) / 60)
    choices = sorted({min(minutes, most) for minutes in _MINUTES_OFFERED if minutes >= least})
    workable = (CatchUp(minutes, days) for minutes in choices if (days := forecast.days(minutes)))
    offers = [offer for offer in islice(workable, _OFFERS) if offer.days != 1]
    suggested = min(offers, key=lambda offer: abs(offer.minutes - _USUAL_MINUTES), default=None)
    return Backlog(None, offers, suggested) if offers else None


def catch_up(database: Database, learner: Learner, minutes: int, now: datetime) -> None:
    """Zero minutes ends the plan. No card's date changes."""
    if not 0 <= minutes <= MOST_MINUTES_A_DAY:
        raise RefusalError("A plan takes at most %(most)s minutes a day.", most=MOST_MINUTES_A_DAY)
    last_day = None
    if minutes:
        with database.reading() as session:
            today = queue.StudyDay(session, learner, now)
            days = _Forecast(today, exam_plans.upcoming(today)).days(minutes) or MOST_CATCH_UP_DAYS
        last_day = today.date + timedelta(days - 1)
    with database.writing(learner.id) as session:
        user = session.get_one(UserRow, learner.id)
        user.catch_up_minutes, user.catch_up_last_day = minutes or None, last_day


class _Forecast:
    """The backlog gets the minutes that the exams leave, and that have not been spent today."""

    def __init__(self, today: queue.StudyDay, exams: Sequence[ExamPlan]) -> None:
        self._today, deck_ids = today, _decks_without_exams(today)
        self._sample = card_sample.sample(
            today.cards, deck_ids, due_by=today.date + timedelta(MOST_CATCH_UP_DAYS)
        )
        self.for_exams = exam_plans.by_day(exam.seconds_by_day for exam in exams)
        self._taken = exam_plans.by_day([self.for_exams, [today.seconds_spent]])
        # Where a limit holds reviews back, whether the learner's or a deck's, today shows how many it allows.
        allowed = len(today.allowance(Phase.REVIEW).take(today.cards.reviews, deck_ids))
        is_held_back = allowed < sum(today.cards.overdue(deck_ids))
        answered, limit = today.answered[Phase.REVIEW].total(), today.learner.policy.reviews_per_day
        self._reviews_per_day = min(limit, allowed + answered) if is_held_back else limit

    def seconds_by_day(self, minutes: int) -> list[float] | None:
        today = self._today
        simulation = Simulation(self._sample, today.date, today.learner.policy, today.usual_pace)
        return simulation.catch_up(minutes, self._reviews_per_day, self._taken)

    def days(self, minutes: int) -> int:
        """The plan's length, or zero if the backlog would hardly shrink at that rate."""
        return len(self.seconds_by_day(minutes) or ())


def _decks_without_exams(today: queue.StudyDay) -> list[int]:
    """Decks with an exam are left out, because their cards are served whatever the plan's minutes."""
    for_exams = {deck_id for exam in today.exams() for deck_id in exam.deck_ids}
    return [deck_id for deck_id in today.deck_ids() if deck_id not in for_exams]
