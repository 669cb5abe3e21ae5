"""The cards at the head of a queue, ready to show."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.services import contents, decks, exercises, grading, lessons, queue, study
from ardoise.services.learners import Learner
from ardoise.services.question_view import QuestionView
from ardoise.services.queue import Selection
from ardoise.store import due, leeches, log
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, EventRow
from ardoise_cards.notes.faces import Faces
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling import scheduler
from ardoise_cards.scheduling.queue import Entry
from ardoise_cards.scheduling.state import EventKind, Rating

UPCOMING = 3


@dataclass(frozen=True)
class StudyCard:
    id: int
    note_id: int
    seq: int
    kind: str
    deck: str
    deck_title: str
    phase: str
    front: str
    back: str
    intervals: dict[Rating, timedelta]
    lesson: lessons.PassageLink | None
    needs_rewriting: bool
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
    now: datetime


def in_review(
    database: Database,
    learner: Learner,
    selection: Selection,
    now: datetime,
    rng: Random,
    ahead: int = UPCOMING,
) -> NextUp:
    """An exercise gets its numbers when it reaches the head, and keeps them until it is answered."""
    with database.reading() as session:
        entries, standing = _line_up(session, learner, selection, now)
        cards = [_study_card(session, learner, entry.card_id, now) for entry in entries[: 1 + ahead]]
    head = cards[0] if cards else None
    if head and head.kind == Kind.EXERCISE:
        question = exercises.question_for_card(database, learner, head.id, now, rng)
        head = replace(head, front=question.statement, question=question)
    return NextUp(head, cards[1:], standing, now)


def progress(database: Database, learner: Learner, selection: Selection, now: datetime) -> Progress:
    with database.reading() as session:
        return _line_up(session, learner, selection, now)[1]


def start_of_cram(database: Database, learner: Learner) -> int:
    """A cram is stored nowhere: it is whatever is crammed after this event."""
    with database.reading() as session:
        return session.scalar(select(func.max(EventRow.id)).filter_by(user_id=learner.id)) or 0


def in_cram(
    database: Database,
    learner: Learner,
    selection: Selection,
    since: int,
    now: datetime,
    ahead: int = UPCOMING,
) -> NextUp:
    with database.reading() as session:
        waiting = due.Waiting(session, learner.id, learner.policy.day(now), selection.tag)
        entries = list(waiting.to_cram(since, decks.ids_under(session, learner, selection.deck)))
        crammed = log.undoable(learner.id).where(EventRow.id > since, EventRow.kind == EventKind.CRAM)
        answered = session.execute(select(func.count()).select_from(crammed.subquery())).scalar_one()
        last = session.scalar(crammed.limit(1))
        cards = [_study_card(session, learner, entry.card_id, None) for entry in entries[: 1 + ahead]]
    standing = Progress(answered, len(entries), last.id if last else None)
    return NextUp(cards[0] if cards else None, cards[1:], standing, now)


def _line_up(
    session: Session, learner: Learner, selection: Selection, now: datetime
) -> tuple[list[Entry], Progress]:
    today = queue.Day(session, learner, now)
    groups = queue.waiting(today, selection)
    entries = queue.ordered(today, groups, now)
    return entries, Progress(groups.answered, len(entries), study.undoable_today(session, learner, now))


def _study_card(session: Session, learner: Learner, card_id: int, answered_at: datetime | None) -> StudyCard:
    """Without a time it has no intervals, as in a cram."""
    card = session.get_one(CardRow, card_id)
    seq, state = log.current(session, learner.id, card_id)
    kind = Kind(card.note.kind)
    shown = Faces("", "") if kind is Kind.EXERCISE else contents.card_faces(session, learner, card)
    intervals = {}
    if answered_at:
        outcomes = grading.outcomes(session, learner, card, state, answered_at)
        intervals = {rating: scheduler.wait(outcome, answered_at) for rating, outcome in outcomes.items()}
    return StudyCard(
        id=card_id,
        note_id=card.note_id,
        seq=seq,
        kind=kind,
        deck=card.deck.name,
        deck_title=decks.title(card.deck, learner.language),
        phase=state.phase,
        front=shown.front,
        back=shown.back,
        intervals=intervals,
        lesson=lessons.passage_of(session, card, learner.language),
        needs_rewriting=leeches.is_flagged(session, learner.id, card_id, state.lapses),
    )
