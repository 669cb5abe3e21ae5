"""The cards at the head of a queue, ready to show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from html import escape
from math import ceil
from random import Random

from sqlalchemy.orm import Session

from ardoise.errors import ConflictError
from ardoise.services.core.learners import Learner
from ardoise.services.questions import new_questions
from ardoise.services.questions.question_view import QuestionView
from ardoise.services.studying import last_action, listings, queue_cache, shown_cards
from ardoise.services.studying.last_action import LastAction
from ardoise.services.studying.queue import Selection
from ardoise.services.studying.shown_cards import ShownCard
from ardoise.store import log
from ardoise.store.database import Database
from ardoise.store.tables import EventRow
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling import scheduler
from ardoise_cards.scheduling.queue import QueuedCard
from ardoise_cards.scheduling.state import EventKind, Rating
from ardoise_messages import Message

UPCOMING = 3


@dataclass(frozen=True)
class StudyCard(ShownCard):
    intervals: dict[Rating, timedelta]
    question: QuestionView | None = None


@dataclass(frozen=True)
class Progress:
    answered: int
    remaining: int
    undo_event_id: int | None
    new: int
    learning: int
    """This includes a missed exercise that is not due yet, which `remaining` leaves out."""
    due: int


@dataclass(frozen=True)
class ReviewStatus:
    """Where a review stands, for the page at its end."""

    progress: Progress
    last_action: LastAction | None
    wait_seconds: int | None
    """The time until a missed exercise comes back, if nothing else is left."""


@dataclass(frozen=True)
class CardOnScreen:
    """The card on a learner's screen, as it was when they got it."""

    card_id: int
    seq: int


@dataclass(frozen=True)
class NextCards:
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
    shown: CardOnScreen | None = None,
) -> NextCards:
    """An exercise gets its numbers when it reaches the head, and keeps them until it is answered.

    The card that is `shown` stays at the head while it is unchanged, whatever has fallen due meanwhile.
    """
    with database.reading() as session:
        cached = queue_cache.current(database, session, learner, selection, now)
        entries = cached.entries(now)
        if shown and log.current(session, learner.id, shown.card_id)[0] == shown.seq:
            entries = sorted(entries, key=lambda entry: entry.card_id != shown.card_id)
        card_ids = [entry.card_id for entry in entries[: 1 + ahead]]
        cards = _study_cards(session, learner, card_ids, now, partial(cached.load, session, learner.id))
    head = cards[0] if cards else None
    if head and head.kind == Kind.EXERCISE:
        head = _with_question(database, learner, head, now, rng)
    return NextCards(head, cards[1:], _progress(cached, entries), now)


def review_status(database: Database, learner: Learner, selection: Selection, now: datetime) -> ReviewStatus:
    with database.reading() as session:
        cached = queue_cache.current(database, session, learner, selection, now)
        last = last_action.of_queue(session, learner, selection, now, cached)
    entries = cached.entries(now)
    waiting = _waiting_exercise(cached, entries)
    return ReviewStatus(
        _progress(cached, entries),
        last,
        ceil((waiting.due_at - now).total_seconds()) if waiting and waiting.due_at else None,
    )


def without_waiting(
    database: Database, learner: Learner, selection: Selection, now: datetime, rng: Random
) -> QuestionView | None:
    """The question of a missed exercise that is not due yet, if nothing else is left."""
    with database.reading() as session:
        cached = queue_cache.current(database, session, learner, selection, now)
    waiting = _waiting_exercise(cached, cached.entries(now))
    drawn = new_questions.question_for_card(database, learner, waiting.card_id, now, rng) if waiting else None
    if isinstance(drawn, Message):
        raise ConflictError(drawn)
    return drawn


def start_of_cram(database: Database, learner: Learner) -> int:
    """The id of the latest event. A cram has no row: it consists of the cram events after this id."""
    with database.reading() as session:
        return log.last_own_id(session, learner.id)


def in_cram(
    database: Database,
    learner: Learner,
    selection: Selection,
    since: int,
    now: datetime,
    ahead: int = UPCOMING,
) -> NextCards:
    with database.reading() as session:
        listing = listings.of_cram(session, learner, selection, since, now, most=1 + ahead)
        card_ids = [entry.card_id for entry in listing.entries]
        crammed = log.undoable(learner.id).where(EventRow.id > since, EventRow.kind == EventKind.CRAM)
        last = session.scalar(crammed.limit(1))
        cards = _study_cards(session, learner, card_ids, now, load=None)
    left = len(card_ids) + listing.unlisted
    counts = Progress(listing.groups.answered, left, last.id if last else None, new=0, learning=0, due=left)
    return NextCards(cards[0] if cards else None, cards[1:], counts, now)


def _with_question(
    database: Database, learner: Learner, card: StudyCard, now: datetime, rng: Random
) -> StudyCard:
    drawn = new_questions.question_for_card(database, learner, card.id, now, rng)
    if isinstance(drawn, Message):
        return replace(card, front=f"<p>{escape(drawn.text(learner.language))}</p>")
    return replace(card, front=drawn.statement, question=drawn)


def _progress(cached: queue_cache.CachedQueue, entries: Sequence[QueuedCard]) -> Progress:
    groups = cached.groups
    return Progress(
        groups.answered,
        len(entries),
        cached.undo_event_id,
        new=len(groups.new),
        learning=len(groups.learning),
        due=len(groups.reviews),
    )


def _waiting_exercise(cached: queue_cache.CachedQueue, entries: Sequence[QueuedCard]) -> QueuedCard | None:
    return None if entries else next((entry for entry in cached.groups.learning if entry.family), None)


def _study_cards(
    session: Session, learner: Learner, card_ids: Sequence[int], now: datetime, load: scheduler.Load | None
) -> list[StudyCard]:
    """A cram passes no `load`, because its cards show no intervals."""
    cards = []
    for card in shown_cards.read(session, learner, card_ids):
        outcomes = scheduler.outcomes(card.state, now, card.policy, card.id, load) if load else ()
        intervals = {rating: scheduler.wait(outcome, now) for rating, outcome in outcomes}
        cards.append(StudyCard(**vars(card), intervals=intervals))
    return cards
