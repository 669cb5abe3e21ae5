"""Plans: catching up after a break, and being ready for an exam."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import islice
from math import ceil

from ardoise.errors import RefusalError
from ardoise.services.learners import Learner
from ardoise.services.library import decks
from ardoise.services.settings import MAX_PER_DAY
from ardoise.services.studying import queue
from ardoise.services.studying.deck_settings import DeckSettings
from ardoise.store.database import Database
from ardoise.store.tables import DeckSettingRow, UserRow
from ardoise_cards.scheduling import forecast
from ardoise_cards.scheduling.exam import Exam
from ardoise_cards.scheduling.forecast import MOST_CATCH_UP_DAYS
from ardoise_cards.scheduling.state import Phase

MOST_MINUTES_A_DAY = 240
_USUAL_MINUTES = 20
_MINUTES_OFFERED = (10, _USUAL_MINUTES, 40, 60, 90, 120, MOST_MINUTES_A_DAY)
_OFFERS = 3
# A forecast is a mean: a limit proposed from it, and the life of a plan, leave room for bad luck.
_MARGIN = 1.25


@dataclass(frozen=True)
class CatchUp:
    minutes: int
    days: int | None
    """None if the backlog would hardly shrink at that rate."""


@dataclass(frozen=True)
class Backlog:
    """Either a plan in force, or plans to choose from."""

    plan: CatchUp | None
    offers: list[CatchUp]
    suggested: CatchUp | None


@dataclass(frozen=True)
class ExamPlan:
    deck: str
    title: str
    day: date
    days_left: int
    unseen: int
    minutes: int
    most_minutes: int
    recall: float
    """On the day, for a learner who follows the plan. An unseen card counts for zero."""
    is_too_late: bool
    is_too_long: bool
    new_per_day: int | None
    """With the next: the higher limits that the plan needs, where it needs one."""
    reviews_per_day: int | None


def backlog(today: queue.Day) -> Backlog | None:
    """None unless more than a short sitting is left over from earlier days."""
    cards, exercises = today.cards.overdue(today.deck_ids())
    usual, plan = today.usual_pace, today.learner.catch_up
    if plan and today.is_catching_up:
        return Backlog(_catch_up_in(today)(plan.minutes), [], None)
    if cards * usual.card_seconds + exercises * usual.exercise_seconds <= 60 * _USUAL_MINUTES:
        return None
    catch_up_in = _catch_up_in(today)
    if not catch_up_in(MOST_MINUTES_A_DAY).days:  # A plan that never ends is the slowest to rehearse.
        return None
    workable = (offer for offer in map(catch_up_in, _MINUTES_OFFERED) if offer.days)
    offers = [offer for offer in islice(workable, _OFFERS) if offer.days != 1]
    suggested = min(offers, key=lambda offer: abs(offer.minutes - _USUAL_MINUTES), default=None)
    return Backlog(None, offers, suggested) if offers else None


def catch_up(database: Database, learner: Learner, minutes: int, now: datetime) -> None:
    """Zero minutes ends the plan. No card's date changes."""
    if not 0 <= minutes <= MOST_MINUTES_A_DAY:
        raise RefusalError("A plan takes at most %(most)s minutes a day.", most=MOST_MINUTES_A_DAY)
    with database.reading() as session:
        today = queue.Day(session, learner, now)
        days = _catch_up_in(today)(minutes).days or MOST_CATCH_UP_DAYS
    with database.writing(learner.id) as session:
        user = session.get_one(UserRow, learner.id)
        user.catch_up_minutes = minutes or None
        user.catch_up_last_day = today.date + timedelta(ceil(_MARGIN * days) + 1) if minutes else None


def exams(today: queue.Day) -> list[ExamPlan]:
    """The nearest exam is served first, so each needs room for those before it too."""
    plans, reviews_before = [], 0
    studied, counted = set(today.deck_ids()), set[int]()
    usual, policy = today.usual_pace, today.learner.policy
    for exam, deck in today.exams():
        deck_ids = studied.intersection(deck.ids)
        if not (sample := today.cards.sample(deck_ids)).cards:
            continue
        is_apart = counted.isdisjoint(deck_ids)
        counted |= deck_ids
        new_limit, review_limit = _limits(today, deck)
        unseen, new_needed = today.coverage(exam, deck_ids).unseen, _new_needed(today, exam, counted)
        expected = forecast.before_exam(sample, exam, today.date, max(new_limit, new_needed), policy, usual)
        reviews_needed = expected.most_reviews + (reviews_before if is_apart else 0)
        reviews_before = max(reviews_before, reviews_needed)
        plans.append(
            ExamPlan(
                deck=deck.name,
                title=decks.title_of(today.session, today.learner, deck.name),
                day=exam.day,
                days_left=exam.days_left(today.date),
                unseen=unseen,
                minutes=expected.mean_minutes,
                most_minutes=expected.most_minutes,
                recall=expected.recall,
                is_too_late=unseen > 0 and exam.introduction_days(today.date) == 0,
                is_too_long=expected.most_minutes > MOST_MINUTES_A_DAY,
                new_per_day=new_needed if unseen and new_needed > new_limit else None,
                reviews_per_day=ceil(_MARGIN * reviews_needed) if reviews_needed > review_limit else None,
            )
        )
    return plans


def raise_limits(database: Database, learner: Learner, deck: str, now: datetime) -> None:
    """To what the deck's exam needs: the learner's own limits, and any on the decks concerned."""
    with database.reading() as session:
        today = queue.Day(session, learner, now)
        plan = next((plan for plan in exams(today) if plan.deck == deck), None)
    if plan is None:
        return
    related = [each.name for each in today.settings if _overlap(each.name, deck)]
    with database.writing(learner.id) as session:
        user = session.get_one(UserRow, learner.id)
        rows = [session.get_one(DeckSettingRow, (learner.id, name)) for name in related]
        for name in ("new_per_day", "reviews_per_day"):
            if needed := min(MAX_PER_DAY, getattr(plan, name) or 0):
                setattr(user, name, max(needed, getattr(learner.policy, name)))
                for row in (row for row in rows if getattr(row, name) is not None):
                    setattr(row, name, max(needed, getattr(row, name)))


def _catch_up_in(today: queue.Day) -> Callable[[int], CatchUp]:
    """From minutes a day to a plan."""
    sample = today.cards.sample(today.deck_ids(), due_by=today.date + timedelta(MOST_CATCH_UP_DAYS))
    usual, policy = today.usual_pace, today.learner.policy
    return lambda minutes: CatchUp(
        minutes, forecast.days_to_catch_up(sample, today.date, minutes, policy, usual)
    )


def _limits(today: queue.Day, deck: DeckSettings) -> tuple[int, int]:
    holders = [today.learner.policy, *(each for each in today.settings if _overlap(each.name, deck.name))]
    new, reviews = (
        min(limit for holder in holders if (limit := getattr(holder, name)) is not None)
        for name in ("new_per_day", "reviews_per_day")
    )
    return new, reviews


def _overlap(one: str, other: str) -> bool:
    return decks.is_under(one, other) or decks.is_under(other, one)


def _new_needed(today: queue.Day, exam: Exam, deck_ids: set[int]) -> int:
    """What has been introduced today has used up part of today's limit."""
    to_fit = today.coverage(exam, deck_ids).unseen + today.answered[Phase.NEW].total()
    return ceil(to_fit / max(1, exam.introduction_days(today.date)))
