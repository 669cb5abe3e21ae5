"""Today's queue, and the cards at its head ready to show."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.services import browse, decks, exercises, grading, lessons, study
from ardoise.services.learners import Learner
from ardoise.services.question_view import QuestionView
from ardoise.store import due, log
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, EventRow
from ardoise_cards.notes.faces import Faces
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling import queue, scheduler
from ardoise_cards.scheduling.queue import Entry
from ardoise_cards.scheduling.state import EventKind, Phase, Rating

_UPCOMING = 3


@dataclass(frozen=True)
class Groups:
    """What is waiting within the daily limits, and how much of the day is used and left."""

    learning: list[Entry]
    reviews: list[Entry]
    new: list[Entry]
    answered: int
    reviews_left: int
    new_left: int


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
    lesson: lessons.PassageLink | None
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
        entries, progress = _line_up(session, learner, deck, now)
        cards = [_study_card(session, learner, entry.card_id, now) for entry in entries[: 1 + _UPCOMING]]
    head = cards[0] if cards else None
    if head and head.kind == Kind.EXERCISE:
        question = exercises.question_for_card(database, learner, head.id, now, rng)
        head = replace(head, front=question.statement, question=question)
    return NextUp(head, cards[1:], progress)


def progress(database: Database, learner: Learner, deck: str | None, now: datetime) -> Progress:
    with database.reading() as session:
        return _line_up(session, learner, deck, now)[1]


def waiting(session: Session, learner: Learner, deck: str | None, now: datetime) -> Groups:
    day = learner.policy.day(now)
    cards = due.Waiting(session, learner.id, decks.ids_under(session, learner, deck), day)
    answered = due.answered(session, learner.id, day)
    reviews_left = max(0, learner.policy.reviews_per_day - answered[Phase.REVIEW])
    new_left = max(0, learner.policy.new_per_day - answered[Phase.NEW])
    return Groups(
        learning=cards.learning(),
        reviews=list(queue.within_limit(cards.reviews(), reviews_left)),
        new=list(queue.within_limit(cards.new(), new_left)),
        answered=answered.total(),
        reviews_left=reviews_left,
        new_left=new_left,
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


def _line_up(
    session: Session, learner: Learner, deck: str | None, now: datetime
) -> tuple[list[Entry], Progress]:
    groups = waiting(session, learner, deck, now)
    entries = ordered(session, learner, groups, now)
    return entries, Progress(groups.answered, len(entries), study.undoable_today(session, learner, now))


def _study_card(session: Session, learner: Learner, card_id: int, now: datetime) -> StudyCard:
    card = session.get_one(CardRow, card_id)
    seq, state = log.current(session, learner.id, card_id)
    kind = Kind(card.note.kind)
    shown = Faces("", "") if kind is Kind.EXERCISE else browse.card_faces(card, learner.language)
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
        lesson=lessons.passage_of(session, card, learner.language),
    )
