"""Exam plans: the work that an exam needs, and the recall to expect under the learner's limits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import groupby, zip_longest
from math import ceil
from statistics import fmean

from ardoise.services.core import deck_settings, decks
from ardoise.services.core.learners import Learner
from ardoise.services.core.settings import MAX_PER_DAY
from ardoise.services.studying import queue
from ardoise.services.studying.pace import in_minutes
from ardoise.store import card_sample
from ardoise.store.database import Database
from ardoise.store.tables import UserRow
from ardoise_cards.scheduling.exam import Exam
from ardoise_cards.scheduling.forecast import DailyLimit, ExamForecast, SampledCard, Simulation
from ardoise_cards.scheduling.state import Phase

MOST_MINUTES_A_DAY = 240
# A forecast is an average, so a limit proposed from it leaves room for bad luck.
_MARGIN = 1.25


@dataclass(frozen=True)
class ExamPlan:
    """The plan for the goal, or for all decks with the same exam date. It assumes the present limits."""

    titles: dict[str, str]
    """The titles of the decks whose options hold the date, by name. The goal has none."""
    day: date
    days_left: int
    cards: int
    unseen: int
    seconds_by_day: list[float]
    minutes_in_all: int
    """The average minutes a day, including the exams of other dates."""
    most_minutes: int
    """The minutes on the busiest day, including the exams of other dates."""
    most_minutes_needed: int
    """The minutes on the busiest day, including the nearer exams, if the limits were high enough."""
    recall: float
    """The mean recall on the exam's day if the plan is followed. An unseen card counts as zero."""
    new_per_day: int | None
    """This field and the next are the limits that the plan needs, or None if the present one is enough."""
    reviews_per_day: int | None

    @property
    def deck(self) -> str:
        """The name of one of the plan's decks, which is enough to identify the plan."""
        return next(iter(self.titles))

    @property
    def is_goal(self) -> bool:
        return not self.titles

    @property
    def fits(self) -> bool:
        return not (self.is_too_late or self.is_too_long)

    @property
    def minutes(self) -> int:
        return in_minutes(fmean(self.seconds_by_day))

    @property
    def is_too_late(self) -> bool:
        return self.unseen > 0 and self.days_left == 1

    @property
    def is_too_long(self) -> bool:
        return self.most_minutes_needed > MOST_MINUTES_A_DAY


@dataclass(frozen=True)
class _Target:
    deck: str | None
    exam: Exam
    deck_ids: set[int]
    new_needed: int
    """The new cards needed each day, including those of nearer exams, which are served first."""
    limited_ids: set[int]
    """The decks for which the learner's limits may be too low. The goal sees to the others."""


def upcoming(today: queue.StudyDay) -> list[ExamPlan]:
    """One plan for the goal and one for each other date, nearest first."""
    if not (targets := _targets(today)):
        return []
    sample, new_limits = _sample(today, targets), today.limits(Phase.NEW)
    planned_ids = {deck_id for target in targets for deck_id in target.deck_ids}
    review_limits = [each for each in today.limits(Phase.REVIEW) if not planned_ids.isdisjoint(each.deck_ids)]

    def simulate(new: Sequence[DailyLimit], reviews: Sequence[DailyLimit]) -> list[ExamForecast]:
        simulation = Simulation(sample, today.date, today.learner.policy, today.usual_pace)
        return simulation.before_exams([(target.exam, target.deck_ids) for target in targets], new, reviews)

    enough = [_raised_limit(limit, targets) for limit in new_limits]
    unlimited = simulate(enough, [])
    most_reviews = max(by_day(forecast.reviews for forecast in unlimited))
    is_limited = enough != new_limits or any(most_reviews > limit.per_day for limit in review_limits)
    served = simulate(new_limits, review_limits) if is_limited else unlimited
    groups = groupby(
        range(len(targets)), key=lambda place: (targets[place].exam.day, not targets[place].deck)
    )
    return [_plan(today, list(places), targets, unlimited, served) for _, places in groups]


def raise_limits(database: Database, learner: Learner, deck: str, now: datetime) -> None:
    """Raises the learner's limits, and those of related decks, to what the deck's exam needs."""
    with database.reading() as session:
        today = queue.StudyDay(session, learner, now)
        plan = next(
            (plan for plan in upcoming(today) if any(_is_deck(each, deck) for each in plan.titles)), None
        )
    if plan is None:
        return
    related = [
        each.name for each in today.settings if any(_are_nested(each.name, one) for one in plan.titles)
    ]
    with database.writing(learner.id) as session:
        user = session.get_one(UserRow, learner.id)
        rows = [row for path, row in deck_settings.rows(session, learner).items() if path in related]
        for name in ("new_per_day", "reviews_per_day"):
            if needed := getattr(plan, name):
                setattr(user, name, max(needed, getattr(learner.policy, name)))
                for row in (row for row in rows if getattr(row, name) is not None):
                    setattr(row, name, max(needed, getattr(row, name)))


def by_day(series: Iterable[Sequence[float]]) -> list[float]:
    """Adds up daily series that all start today."""
    return [sum(values) for values in zip_longest(*series, fillvalue=0.0)]


def _targets(today: queue.StudyDay) -> list[_Target]:
    targets, studied, counted = [], set(today.deck_ids()), set[int]()
    for planned in today.exams():
        exam, deck_ids = planned.calendar, studied & planned.deck_ids
        if not any(today.coverage(exam, deck_ids)):
            continue
        # The goal brings its cards in by its own day, which is too late only for a nearer exam.
        in_hand = today.goal_ids if today.goal and today.goal.day <= exam.day else frozenset()
        limited = deck_ids - in_hand
        counted = (counted | limited) - in_hand
        # The cards introduced today have used up part of today's limit.
        introduced = sum(n for deck_id, n in today.answered[Phase.NEW].items() if deck_id not in in_hand)
        to_fit = (
            today.coverage(exam, counted).unseen + introduced if today.coverage(exam, limited).unseen else 0
        )
        needed = ceil(to_fit / max(1, exam.introduction_days(today.date)))
        targets.append(_Target(planned.deck, exam, deck_ids, needed, limited))
    return targets


def _sample(today: queue.StudyDay, targets: Sequence[_Target]) -> list[SampledCard]:
    """Inner decks are sampled first, so that each has cards in the sample and no card counts twice."""
    sample, sampled = [], set[int]()
    for target in sorted(targets, key=lambda target: len(target.deck_ids)):
        sample += card_sample.sample(today.cards, target.deck_ids - sampled, supposed=today.supposed_states)
        sampled |= target.deck_ids
    return sorted(sample, key=lambda card: card.position)


def _raised_limit(limit: DailyLimit, targets: Sequence[_Target]) -> DailyLimit:
    needs = (target.new_needed for target in targets if not target.limited_ids.isdisjoint(limit.deck_ids))
    return replace(limit, per_day=max((limit.per_day, *needs)))


def _plan(
    today: queue.StudyDay,
    places: Sequence[int],
    targets: Sequence[_Target],
    unlimited: Sequence[ExamForecast],
    served: Sequence[ExamForecast],
) -> ExamPlan:
    day = targets[places[0]].exam.day
    own, forecasts = [targets[place] for place in places], [served[place] for place in places]
    deck_ids, days_left = {each for target in own for each in target.deck_ids}, (day - today.date).days
    in_all = by_day(each.seconds for each in served)[:days_left]
    so_far = unlimited[: places[-1] + 1]
    # A deck inside another with the same date is already counted in the outer deck's recall.
    whole = [served[at] for at in places if not any(targets[at].deck_ids < target.deck_ids for target in own)]
    new_needed = max(target.new_needed for target in own)
    limited_ids = {each for target in own for each in target.limited_ids}
    limited = (
        each for target, each in zip(targets, so_far, strict=False) if target.deck_ids - today.goal_ids
    )
    reviews_needed = ceil(max(by_day(each.reviews for each in limited), default=0))
    coverage = today.coverage(own[-1].exam, deck_ids)
    return ExamPlan(
        titles={
            target.deck: decks.title_of(today.session, today.learner, target.deck)
            for target in own
            if target.deck
        },
        day=day,
        days_left=days_left,
        cards=coverage.unseen + coverage.seen,
        unseen=coverage.unseen,
        seconds_by_day=by_day(each.seconds for each in forecasts),
        minutes_in_all=in_minutes(fmean(in_all)),
        most_minutes=in_minutes(max(in_all)),
        most_minutes_needed=in_minutes(max(by_day(each.seconds for each in so_far))),
        recall=fmean([each.recall for each in whole], [each.cards for each in whole]),
        new_per_day=_higher_limit(today.limits(Phase.NEW), limited_ids, new_needed),
        reviews_per_day=_higher_limit(today.limits(Phase.REVIEW), limited_ids, reviews_needed, _MARGIN),
    )


def _higher_limit(
    limits: Sequence[DailyLimit], deck_ids: set[int], needed: int, margin: float = 1
) -> int | None:
    lowest = min(
        (limit.per_day for limit in limits if not deck_ids.isdisjoint(limit.deck_ids)), default=MAX_PER_DAY
    )
    return min(MAX_PER_DAY, ceil(margin * needed)) if min(MAX_PER_DAY, needed) > lowest else None


def _is_deck(path: str, chosen: str) -> bool:
    return chosen in (path, decks.split(path)[1])


def _are_nested(one: str, other: str) -> bool:
    return decks.is_under(one, other) or decks.is_under(other, one)
