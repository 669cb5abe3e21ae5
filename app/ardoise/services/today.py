"""The day at a glance: what is left, and what was done."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.services import browse, decks, queue, study
from ardoise.services.learners import Learner
from ardoise.store import due, log
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, EventRow, StateRow
from ardoise_cards.scheduling.state import EventKind, Rating

# Rough, and enough to tell ten minutes from an hour. A new card is seen at least twice.
_REVIEW_SECONDS = 15
_NEW_CARD_SECONDS = 40
_EXERCISE_SECONDS = 120
_WEAK_POINTS = 3


@dataclass(frozen=True)
class DeckCounts:
    name: str
    title: str
    new: int
    learning: int
    due: int
    total: int


@dataclass(frozen=True)
class Workload:
    cards: int
    exercises: int
    minutes: int


@dataclass(frozen=True)
class Overview:
    workload: Workload
    decks: list[DeckCounts]
    suspended: int
    has_studied: bool


@dataclass(frozen=True)
class Summary:
    answers: int
    minutes: int
    weak_points: list[str]
    """The prompts, as HTML, of the cards missed most today."""
    returning_soon: int
    left_elsewhere: int
    tomorrow: Workload
    undo_event_id: int | None


def overview(database: Database, learner: Learner, now: datetime) -> Overview:
    with database.reading() as session:
        visible = decks.visible(session, learner)
        deck_ids = [deck_id for deck in visible for deck_id in deck.ids]
        new, learning, reviews = due.Waiting(session, learner.id, deck_ids, learner.policy.day(now)).counts()
        groups = queue.waiting(session, learner, None, now)
        counts = [
            DeckCounts(
                name=deck.name,
                title=deck.title,
                new=min(groups.new_left, sum(new[deck_id] for deck_id in deck.ids)),
                learning=sum(learning[deck_id] for deck_id in deck.ids),
                due=min(groups.reviews_left, sum(reviews[deck_id] for deck_id in deck.ids)),
                total=deck.total,
            )
            for deck in visible
        ]
        suspended = select(func.count()).select_from(StateRow).filter_by(user_id=learner.id, suspended=True)
        return Overview(
            _workload(groups),
            counts,
            session.execute(suspended).scalar_one(),
            _has_studied(session, learner),
        )


def has_studied(database: Database, learner: Learner) -> bool:
    with database.reading() as session:
        return _has_studied(session, learner)


def summary(database: Database, learner: Learner, now: datetime) -> Summary:
    with database.reading() as session:
        day = learner.policy.day(now)
        query = (
            select(EventRow).filter_by(user_id=learner.id, day=day, kind=EventKind.REVIEW).where(log.stands())
        )
        events = session.scalars(query).all()
        misses = Counter(event.card_id for event in events if event.rating == Rating.AGAIN)
        weak = [session.get_one(CardRow, card_id) for card_id, _ in misses.most_common(_WEAK_POINTS)]
        left = queue.waiting(session, learner, None, now)
        ready = len(queue.ordered(session, learner, left, now))
        return Summary(
            answers=len(events),
            minutes=ceil(sum(event.duration_ms or 0 for event in events) / 60_000),
            weak_points=[browse.card_faces(card, learner.language).front for card in weak],
            returning_soon=len(left.learning) + len(left.reviews) + len(left.new) - ready,
            left_elsewhere=ready,
            tomorrow=_workload(queue.waiting(session, learner, None, now + timedelta(days=1))),
            undo_event_id=study.undoable_today(session, learner, now),
        )


def _has_studied(session: Session, learner: Learner) -> bool:
    return session.scalar(select(EventRow.id).filter_by(user_id=learner.id).limit(1)) is not None


def _workload(groups: queue.Groups) -> Workload:
    entries = [*groups.learning, *groups.reviews, *groups.new]
    exercises = sum(entry.is_exercise for entry in entries)
    new_cards = sum(not entry.is_exercise for entry in groups.new)
    reviews = len(entries) - exercises - new_cards
    seconds = reviews * _REVIEW_SECONDS + new_cards * _NEW_CARD_SECONDS + exercises * _EXERCISE_SECONDS
    return Workload(len(entries) - exercises, exercises, ceil(seconds / 60))
