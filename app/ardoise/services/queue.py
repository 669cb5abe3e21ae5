"""Today's queue, and the cards at its head ready to show."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.services import decks, exercises, grading, study
from ardoise.services.learners import Learner
from ardoise.services.question_view import QuestionView
from ardoise.store import due, log
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, EventRow
from ardoise_cards.notes.faces import Faces, faces
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling import queue, scheduler
from ardoise_cards.scheduling.queue import Entry
from ardoise_cards.scheduling.state import EventKind, Phase, Rating

_UPCOMING = 3


@dataclass(frozen=True)
class Groups:
    """What is waiting, within the daily limits."""

    learning: list[Entry]
    reviews: list[Entry]
    new: list[Entry]


@dataclass(frozen=True)
class StudyCard:
    id: int
    seq: int
    kind: str
    deck: str
    deck_title: str
    phase: str
    front: str
    back: str
    intervals: dict[Rating, timedelta]
    question: QuestionView | None = None


@dataclass(frozen=True)
class Progress:
    answered: int
    remaining: int
    undo_event_id: int | None


@dataclass(frozen=True)
class NextUp:
    card: StudyCard | None
    upcoming: list[StudyCard]
    progress: Progress


def next_up(database: Database, learner: Learner, deck: str | None, now: datetime, rng: Random) -> NextUp:
    """An exercise gets its numbers when it reaches the head, and keeps them until it is answered."""
    with database.reading() as session:
        entries = ordered(session, learner, waiting(session, learner, deck, now), now)
        cards = [_study_card(session, learner, entry.card_id, now) for entry in entries[: 1 + _UPCOMING]]
        progress = _progress(session, learner, len(entries), now)
    head = cards[0] if cards else None
    if head and head.kind == Kind.EXERCISE:
        question = exercises.question_for_card(database, learner, head.id, now, rng)
        head = replace(head, front=question.statement, question=question)
    return NextUp(head, cards[1:], progress)


def progress(database: Database, learner: Learner, deck: str | None, now: datetime) -> Progress:
    with database.reading() as session:
        entries = ordered(session, learner, waiting(session, learner, deck, now), now)
        return _progress(session, learner, len(entries), now)


def allowance(session: Session, learner: Learner, now: datetime) -> tuple[int, int]:
    """How many more new cards and reviews the day's limits allow."""
    answered = due.answered(session, learner.id, learner.policy.day(now))
    return (
        max(0, learner.policy.new_per_day - answered[Phase.NEW]),
        max(0, learner.policy.reviews_per_day - answered[Phase.REVIEW]),
    )


def waiting(session: Session, learner: Learner, deck: str | None, now: datetime) -> Groups:
    cards = due.Waiting(session, learner.id, decks.ids_under(session, learner, deck), learner.policy.day(now))
    new_left, reviews_left = allowance(session, learner, now)
    return Groups(
        cards.learning(),
        list(queue.within_limit(cards.reviews(), reviews_left)),
        list(queue.within_limit(cards.new(), new_left)),
    )


def ordered(session: Session, learner: Learner, groups: Groups, now: datetime) -> list[Entry]:
    last = session.scalar(
        select(EventRow).filter_by(user_id=learner.id).order_by(EventRow.id.desc()).limit(1)
    )
    kind = last.kind if last and last.day == learner.policy.day(now) else None
    card_id = last.card_id if last else None
    answered_id = card_id if kind == EventKind.REVIEW else None
    entries = list(queue.order(groups.learning, groups.reviews, groups.new, now, answered_id))
    # After an undo, the learner expects that card back.
    return sorted(entries, key=lambda entry: entry.card_id != card_id) if kind == EventKind.UNDO else entries


def _progress(session: Session, learner: Learner, remaining: int, now: datetime) -> Progress:
    answered = due.answered(session, learner.id, learner.policy.day(now)).total()
    return Progress(answered, remaining, study.undoable_today(session, learner, now))


def _study_card(session: Session, learner: Learner, card_id: int, now: datetime) -> StudyCard:
    card = session.get_one(CardRow, card_id)
    seq, state = log.current(session, learner.id, card_id)
    kind = Kind(card.note.kind)
    shown = (
        Faces("", "") if kind is Kind.EXERCISE else faces(kind, card.note.fields, card.slot, learner.language)
    )
    outcomes = grading.outcomes(session, learner, card, state, now)
    return StudyCard(
        id=card_id,
        seq=seq,
        kind=kind,
        deck=card.deck.name,
        deck_title=decks.title(card.deck, learner.language),
        phase=state.phase,
        front=shown.front,
        back=shown.back,
        intervals={rating: scheduler.wait(outcome, now) for rating, outcome in outcomes.items()},
    )
