"""The action that the Undo button would take back. Only the cards being reviewed are considered."""

from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, bindparam, exists, select
from sqlalchemy.orm import Session

from ardoise.services.core import card_lookup, deck_settings, decks
from ardoise.services.core.learners import Learner
from ardoise.services.library import rendering
from ardoise.services.studying.queue import Selection
from ardoise.services.studying.queue_cache import CachedQueue
from ardoise.store import log
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, EventRow
from ardoise.store.thread_safety import shared_alias
from ardoise_cards.scheduling.state import EventKind


@dataclass(frozen=True)
class LastAction:
    event_id: int
    kind: str
    rating: int | None
    front: str
    deck_title: str


_OF_QUEUES: WeakKeyDictionary[CachedQueue, LastAction | None] = WeakKeyDictionary()
"""Any new event replaces a cached queue, so its last action never changes."""


def find(
    database: Database, learner: Learner, selection: Selection, now: datetime, cram_since: int | None = None
) -> LastAction | None:
    """The last action of today's review, or of the cram that started after the event `cram_since`."""
    with database.reading() as session:
        return in_log(session, learner, selection, now, cram_since)


def of_queue(
    session: Session, learner: Learner, selection: Selection, now: datetime, cached: CachedQueue
) -> LastAction | None:
    """If the queue has just followed an answer, that is the last action, and the log need not be searched."""
    if cached not in _OF_QUEUES:
        if cached.last_rating and cached.just_answered:
            answer = cached.last_event_id, EventKind.REVIEW, cached.last_rating, cached.just_answered.card_id
            _OF_QUEUES[cached] = _described(session, learner, *answer)
        else:
            _OF_QUEUES[cached] = in_log(session, learner, selection, now)
    return _OF_QUEUES[cached]


def in_log(
    session: Session, learner: Learner, selection: Selection, now: datetime, cram_since: int | None = None
) -> LastAction | None:
    day = learner.policy.day(now)
    if cram_since is None:
        settings = deck_settings.load(session, learner, day)
        deck_ids = deck_settings.studied_ids(session, learner, settings, selection.deck)
        is_wanted = _IS_FROM_REVIEW
    else:
        deck_ids = decks.ids_under(session, learner, selection.deck)
        is_wanted = (EventRow.kind == EventKind.CRAM) & (EventRow.id > cram_since)
    is_selected = select(CardRow.id).where(
        CardRow.id == EventRow.card_id,
        CardRow.deck_id.in_(deck_ids),
        CardRow.retired_at.is_(None),
        selection.narrowing(session, learner),
    )
    latest = log.undoable(learner.id).where(is_wanted, is_selected.exists()).limit(1)
    event = session.scalar(latest, {"user": learner.id, "day": day})
    return _described(session, learner, event.id, event.kind, event.rating, event.card_id) if event else None


def _described(
    session: Session, learner: Learner, event_id: int, kind: str, rating: int | None, card_id: int
) -> LastAction:
    card = card_lookup.with_note_and_deck(session, card_id)
    front = rendering.card_faces(session, learner, card).front
    return LastAction(event_id, kind, rating, front, decks.title(card.deck, learner.language))


def _is_from_review() -> ColumnElement[bool]:
    """Leaves out quizzes and bulk changes, and any action whose card they have changed since."""
    todays, later, undo = (shared_alias(EventRow) for _ in range(3))
    # Without this subquery, SQLite reads the whole log backwards on a day with nothing to undo.
    of_today = select(todays.id).where(todays.user_id == bindparam("user"), todays.day == bindparam("day"))
    is_built_on = exists().where(
        later.card_id == EventRow.card_id,
        later.user_id == EventRow.user_id,
        later.seq > EventRow.seq,
        later.kind.not_in([EventKind.UNDO, EventKind.CRAM, EventKind.ADVANCE]),
        ~exists().where(undo.undoes_id == later.id),
    )
    is_offered = EventRow.kind.in_([EventKind.REVIEW, EventKind.BURY, EventKind.SUSPEND, EventKind.KNOWN])
    return (
        EventRow.id.in_(of_today)
        & is_offered
        & EventRow.batch_id.is_(None)
        & ~log.is_from_quiz()
        & ~is_built_on
    )


_IS_FROM_REVIEW = _is_from_review()
