"""The learner's goal: one date over any set of decks, with one plan."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from sqlalchemy import delete
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, RefusalError
from ardoise.services.core import checks, course_additions, deck_settings, deck_switches, decks, exams
from ardoise.services.core.decks import Deck
from ardoise.services.core.learners import Learner
from ardoise.services.studying import exam_plans, queue
from ardoise.services.studying.exam_plans import ExamPlan
from ardoise.store.database import Database
from ardoise.store.decks import Origin
from ardoise.store.tables import GoalRow, UserRow
from ardoise_cards.scheduling.exam import Exam

CLOSING_DAYS = 14
"""For so many days after its date, a goal is still shown, with what it achieved."""


@dataclass(frozen=True)
class Goal:
    day: date
    days_left: int
    """Zero on the day itself, and negative after it."""
    decks: list[Deck]
    """The decks that count: those that hold cards and are switched on."""
    switched_off: list[Deck]
    has_whole_course: bool
    leaves_decks_out: bool
    """Whether some deck that is on is outside the goal."""
    leaves_additions_out: bool
    """Whether a release has added cards to its decks since the goal was set."""
    deck_ids: frozenset[int]
    cards: int
    """Suspended cards are left out."""
    unseen: int
    new_per_day: int
    """The new cards a day with which every card is introduced before the last round."""
    plan: ExamPlan | None
    """None from the goal's day on, or if no card is left to cover."""

    @property
    def deck_keys(self) -> list[str]:
        return [deck.key for deck in self.decks]

    def is_wider_than(self, former: "Goal | None") -> bool:
        """Whether it covers a deck that no goal ahead covered before."""
        return former is None or former.days_left <= 0 or not self.deck_ids <= former.deck_ids

    @property
    def seen(self) -> int:
        return self.cards - self.unseen


def current(database: Database, learner: Learner, now: datetime) -> Goal | None:
    with database.reading() as session:
        today = queue.StudyDay(session, learner, now)
        return of_day(today, exam_plans.upcoming(today)) if today.goal else None


def of_day(today: queue.StudyDay, plans: Sequence[ExamPlan]) -> Goal | None:
    if today.goal is None or (days_left := today.goal.calendar.days_left(today.date)) < -CLOSING_DAYS:
        return None
    studied, filled = (
        today.goal.deck_ids.intersection(today.deck_ids()),
        decks.visible(today.session, today.learner),
    )
    coverage = today.coverage(today.goal.calendar, studied)
    chosen = [deck for deck in filled if not today.goal.deck_ids.isdisjoint(deck.ids)]
    others = [deck for deck in filled if today.goal.deck_ids.isdisjoint(deck.ids)]
    course = [deck for deck in filled if deck.origin is Origin.COURSE]
    return Goal(
        day=today.goal.day,
        days_left=days_left,
        decks=[deck for deck in chosen if not studied.isdisjoint(deck.ids)],
        switched_off=[deck for deck in chosen if studied.isdisjoint(deck.ids)],
        has_whole_course=bool(course) and all(studied.issuperset(deck.ids) for deck in course),
        leaves_decks_out=not set(today.deck_ids()).isdisjoint(each for deck in others for each in deck.ids),
        leaves_additions_out=course_additions.are_waiting(today.learner, today.date)
        and coverage != today.coverage(today.goal.calendar, studied, today.cards.on_request),
        deck_ids=studied,
        cards=coverage.unseen + coverage.seen,
        unseen=coverage.unseen,
        new_per_day=today.goal_new_per_day,
        plan=next((plan for plan in plans if plan.is_goal), None),
    )


def decks_under(
    database: Database, learner: Learner, levels: Sequence[str] | None, now: datetime
) -> list[str]:
    """The paths of the decks with cards at or below these names. None means every deck that is on."""
    with database.reading() as session:
        filled = decks.visible(session, learner)
        if levels is None:
            settings = deck_settings.load(session, learner, learner.policy.day(now))
            studied = set(deck_settings.studied_ids(session, learner, settings, None))
            return [deck.path for deck in filled if not studied.isdisjoint(deck.ids)]
        paths = []
        for level in dict.fromkeys(levels):
            found = [deck for deck in filled if decks.is_within(deck.path, level)]
            if not found:
                raise _without_cards(session, learner, level)
            # Naming one's own "stats" must not bring back a course that was put away.
            in_view = [
                deck for deck in found if not (learner.is_course_away and deck.origin is Origin.COURSE)
            ]
            paths += [deck.path for deck in in_view or found]
        return paths


def preview(database: Database, learner: Learner, day: date, paths: Collection[str], now: datetime) -> Goal:
    """What `choose` would give. It stores nothing."""
    with database.reading() as session:
        today = queue.StudyDay(session, learner, now)
        dates = _calendar(session, learner, day, paths, today.date)
        today.suppose(exams.as_goal(session, learner, dates, paths))
        goal = of_day(today, exam_plans.upcoming(today))
    assert goal
    return goal


def choose(database: Database, learner: Learner, day: date, paths: Collection[str], now: datetime) -> Goal:
    """Replaces the goal, and switches its decks on. Each path stands for that deck alone."""
    with database.writing(learner.id) as session:
        dates = _calendar(session, learner, day, paths, learner.policy.day(now))
        chosen, before = sorted(set(paths)), exams.ahead(session, learner, learner.policy.day(now))
        row = session.get(GoalRow, learner.id)
        if row is None or (row.day, row.decks) != (day, chosen):
            exams.take_over_goal(session, learner.id, learner.policy.day(now))
        session.merge(GoalRow(user_id=learner.id, day=day, revision_day=dates.revision_day, decks=chosen))
        deck_switches.switch_on_only(session, learner, chosen)
        checks.follow_dates(session, learner, before, now)
        is_course_away = session.get_one(UserRow, learner.id).is_course_away
    goal = current(database, replace(learner, is_course_away=is_course_away, additions=None), now)
    if goal is None:
        raise ConflictError("No goal is set.")  # Another request has just removed it.
    return goal


def remove(database: Database, learner: Learner, now: datetime) -> None:
    with database.writing(learner.id) as session:
        before = exams.ahead(session, learner, learner.policy.day(now))
        exams.take_over_goal(session, learner.id, learner.policy.day(now))
        session.execute(delete(GoalRow).filter_by(user_id=learner.id))
        checks.follow_dates(session, learner, before, now)


def _calendar(session: Session, learner: Learner, day: date, paths: Collection[str], today: date) -> Exam:
    """Checks a choice. Choosing the same goal again keeps its calendar, so the last round does not slip."""
    dates = exams.calendar(day, today)
    if not paths:
        raise RefusalError("Choose at least one deck for the goal.")
    if missing := set(paths) - {deck.path for deck in decks.visible(session, learner)}:
        raise _without_cards(session, learner, min(missing))
    row = session.get(GoalRow, learner.id)
    return Exam(day, row.revision_day) if row and row.day == day and set(paths) <= set(row.decks) else dates


def _without_cards(session: Session, learner: Learner, deck: str) -> RefusalError:
    """The refusal of an empty deck. Looking for its title refuses an unknown one."""
    return RefusalError(
        "The deck “%(name)s” has no cards to plan for.", name=decks.title_of(session, learner, deck)
    )
