"""The day at a glance: what is left, and what was done."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from sqlalchemy import func, select

from ardoise.services.core import deck_settings, decks
from ardoise.services.core.deck_settings import DeckSettings
from ardoise.services.core.learners import Learner
from ardoise.services.library import deck_tree, lessons, rendering
from ardoise.services.studying import exam_plans, goals, pace, plans, queue, queue_cache
from ardoise.services.studying.deck_counts import DeckCounts, count_decks
from ardoise.services.studying.queue import Selection
from ardoise.store import leeches, log
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, EventRow, StateRow
from ardoise_cards.scheduling.queue import QueuedCard
from ardoise_cards.scheduling.state import EventKind, Rating

MORE_NEW = 10
MORE_REVIEWS = 20
_WEAK_POINTS = 3
_MOST_CARDS_TIMED = 500


@dataclass(frozen=True)
class Workload:
    cards: int
    exercises: int
    minutes: int


@dataclass(frozen=True)
class HeldBack:
    """The numbers of cards that "study more today" can add."""

    new: int
    reviews: int


@dataclass(frozen=True)
class DayByDeck:
    """The day's one queue, by deck id. Unlike `DeckCounts`, these counts add up to the day's."""

    studied: frozenset[int]
    left: Counter[int]
    answered: Counter[int]


@dataclass(frozen=True)
class Overview:
    workload: Workload
    held_back: HeldBack
    by_deck: DayByDeck
    backlog: plans.Backlog | None
    goal: goals.Goal | None
    exams: list[exam_plans.ExamPlan]
    """The plans of the dates set in decks' options."""
    suspended: int
    to_rewrite: int
    is_first_visit: bool
    """Whether the learner has neither studied nor made a plan, and has the course in front of them."""


@dataclass(frozen=True)
class DeckDay:
    title: str
    workload: Workload
    settings: DeckSettings
    exam: exam_plans.ExamPlan | None
    off_above: dict[str, str]
    """The titles of the deck's ancestors that are switched off, by name."""


@dataclass(frozen=True)
class Miss:
    prompt: str
    """The prompt is HTML."""
    lesson: lessons.PassageLink | None


@dataclass(frozen=True)
class Summary:
    answers: int
    minutes: int
    claimed: int
    """The cards that were marked as known today, and still wait for their check."""
    weak_points: list[Miss]
    """The cards missed most today."""
    returning_soon: int
    left_elsewhere: int
    held_back: HeldBack
    tomorrow: Workload


def overview(database: Database, learner: Learner, now: datetime) -> Overview:
    has_history = has_studied(database, learner)
    with database.reading() as session:
        today = queue.StudyDay(session, learner, now)
        groups = queue_cache.current(database, session, learner, Selection(), now, today).groups
        exams = exam_plans.upcoming(today)
        live = select(func.count()).where(CardRow.retired_at.is_(None))
        if learner.is_course_away:
            live = live.where(CardRow.deck_id.in_(decks.listed_ids(session, learner, None)))
        is_suspended = (
            (StateRow.card_id == CardRow.id) & (StateRow.user_id == learner.id) & StateRow.suspended
        )
        return Overview(
            workload=_workload(today, groups),
            held_back=_held_back(today, Selection(), groups),
            by_deck=DayByDeck(
                frozenset(today.deck_ids()),
                Counter(entry.deck_id for entry in (*groups.learning, *groups.reviews, *groups.new)),
                sum(today.answered.values(), Counter[int]()),
            ),
            backlog=plans.backlog(today, exams),
            goal=goals.of_day(today, exams),
            exams=[plan for plan in exams if not plan.is_goal],
            suspended=session.execute(live.where(is_suspended)).scalar_one(),
            to_rewrite=session.execute(live.where(leeches.needs_rewriting(learner.id))).scalar_one(),
            is_first_visit=bool(groups.new)
            and not (has_history or today.goal or exams or learner.is_course_away),
        )


def deck_counts(database: Database, learner: Learner, now: datetime) -> list[DeckCounts]:
    with database.reading() as session:
        return count_decks(
            queue.StudyDay(session, learner, now), deck_tree.tree(session, learner, even_if_away=True)
        )


def of_deck(database: Database, learner: Learner, name: str, now: datetime) -> DeckDay:
    with database.reading() as session:
        today = queue.StudyDay(session, learner, now)
        name = decks.path_for(session, learner, name)
        off = deck_settings.switched_off_levels(today.settings, name)
        return DeckDay(
            decks.title_of(session, learner, name),
            _workload(today, queue.waiting(today, Selection(name))),
            next((each for each in today.settings if each.name == name), DeckSettings(name, ())),
            next((plan for plan in exam_plans.upcoming(today) if name in plan.titles), None),
            {level: decks.title_of(session, learner, level) for level in off if level != name},
        )


def has_studied(database: Database, learner: Learner) -> bool:
    with database.reading() as session:
        return session.scalar(select(EventRow.id).filter_by(user_id=learner.id).limit(1)) is not None


def summary(database: Database, learner: Learner, selection: Selection, now: datetime) -> Summary:
    with database.reading() as session:
        today, tomorrow = (queue.StudyDay(session, learner, now + timedelta(days)) for days in (0, 1))
        query = select(EventRow).filter_by(user_id=learner.id, day=today.date, kind=EventKind.REVIEW)
        events = session.scalars(query.where(log.is_not_undone()).order_by(EventRow.id)).all()
        misses = Counter(event.card_id for event in events if event.rating == Rating.AGAIN)
        weak = [session.get_one(CardRow, card_id) for card_id, _ in misses.most_common(_WEAK_POINTS)]
        passages = lessons.passages_of(session, weak, learner.language)
        claims = select(EventRow.card_id).filter_by(user_id=learner.id, day=today.date, kind=EventKind.KNOWN)
        claimed = select(func.count()).where(StateRow.user_id == learner.id, StateRow.is_claimed)
        cached = queue_cache.current(database, session, learner, Selection(), now, today)
        left = cached.groups
        selected = left if selection == Selection() else queue.waiting(today, selection)
        ready = len(cached.entries(now))
        return Summary(
            answers=len(events),
            minutes=pace.in_minutes(sum(event.duration_ms or 0 for event in events) / 1000),
            claimed=session.execute(
                claimed.where(StateRow.card_id.in_(claims), StateRow.last_review_day == today.date)
            ).scalar_one(),
            weak_points=[
                Miss(rendering.card_faces(session, learner, card).front, passages.get(card.id))
                for card in weak
            ],
            returning_soon=len(left.learning) + len(left.reviews) + len(left.new) - ready,
            left_elsewhere=ready,
            held_back=_held_back(today, selection, selected),
            tomorrow=_workload(tomorrow, queue.waiting(tomorrow, Selection())),
        )


def _held_back(today: queue.StudyDay, selection: Selection, groups: queue.Groups) -> HeldBack:
    """Extra cards are offered only when no new card or review is left."""
    if groups.new or groups.reviews:
        return HeldBack(0, 0)
    cards, deck_ids = today.cards_of(selection).on_request, today.deck_ids(selection.deck)
    new, reviews = cards.new(deck_ids), cards.reviews(deck_ids)
    return HeldBack(_count_notes(new, MORE_NEW), _count_notes(reviews, MORE_REVIEWS))


def _count_notes(entries: Iterable[QueuedCard], most: int) -> int:
    """Counts distinct notes, up to `most`, because a day serves only one card of each note."""
    notes: set[int] = set()
    for entry in entries:
        notes.add(entry.note_id)
        if len(notes) == most:
            break
    return len(notes)


def _workload(today: queue.StudyDay, groups: queue.Groups) -> Workload:
    entries = [*groups.learning, *groups.reviews, *groups.new]
    exercises = sum(bool(entry.family) for entry in entries)
    seconds = sum(_seconds(today, group) for group in (groups.learning, groups.reviews, groups.new))
    return Workload(len(entries) - exercises, exercises, pace.in_minutes(seconds))


def _seconds(today: queue.StudyDay, group: Sequence[QueuedCard]) -> float:
    """A long list of flashcards is timed from an even sample, which suits reviews in order of recall."""
    cards = [entry for entry in group if not entry.family]
    step = max(1, ceil(len(cards) / _MOST_CARDS_TIMED))
    timed = today.seconds(cards[step // 2 :: step])
    of_exercises = sum(today.seconds([entry for entry in group if entry.family]))
    return sum(timed) * (len(cards) / len(timed) if timed else 1) + of_exercises
