"""Today's queue, cached in memory so that a review step costs the same in a collection of any size.

A cached queue is used only if the learner's cache version is unchanged, and their only new events are answers
to its own cards. Those answers are applied to it, after which it equals a queue built from the database.
A queue that `changes_with_answers` is used only until the next event.
An empty queue is always rebuilt, so that the cache can never end a learner's day.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import Row, bindparam, select
from sqlalchemy.orm import Session

from ardoise.services.core import learner_cache
from ardoise.services.core.learners import Learner
from ardoise.services.studying import queue, study
from ardoise.services.studying.queue import Groups, Selection
from ardoise.store import due, log
from ardoise.store.database import Database
from ardoise.store.tables import EventRow, QuestionRow
from ardoise_cards.scheduling.queue import QueuedCard, order
from ardoise_cards.scheduling.state import EventKind, Phase

_MOST_NEW_EVENTS = 20
_EVENTS = (
    select(EventRow.id, EventRow.kind, EventRow.card_id, EventRow.day, EventRow.rating)
    .add_columns(EventRow.phase_before, EventRow.state, QuestionRow.quiz_id)
    .outerjoin(QuestionRow, QuestionRow.id == EventRow.question_id)
    .where(log.is_own(bindparam("user")))
)
_LAST = _EVENTS.order_by(EventRow.id.desc()).limit(1)
_SINCE = _EVENTS.where(EventRow.id >= bindparam("first")).order_by(EventRow.id).limit(_MOST_NEW_EVENTS)


@dataclass(frozen=True, eq=False)
class CachedQueue:
    groups: Groups
    last_event_id: int
    undo_event_id: int | None
    just_answered: QueuedCard | None = None
    just_undone_id: int | None = None
    changes_with_answers: bool = False
    due_by_day: dict[date, int] = field(default_factory=dict)
    """The number of cards due on each coming day, for the days that have been counted so far."""
    last_rating: int | None = None
    """That of the last event, if it is an answer that was applied to this queue."""

    @property
    def is_empty(self) -> bool:
        return not (self.groups.learning or self.groups.reviews or self.groups.new)

    def entries(self, now: datetime) -> list[QueuedCard]:
        groups = self.groups
        entries = list(order(groups.learning, groups.reviews, groups.new, now, self.just_answered))
        if self.just_undone_id:  # After an undo, the learner expects to see that card again.
            entries.sort(key=lambda entry: entry.card_id != self.just_undone_id)
        return entries

    def load(self, session: Session, user_id: int, first: date, last: date) -> Mapping[date, int]:
        days = [first + timedelta(later) for later in range((last - first).days + 1)]
        if unknown := [day for day in days if day not in self.due_by_day]:
            counted = due.load(session, user_id, unknown[0], unknown[-1])
            self.due_by_day.update({day: counted.get(day, 0) for day in unknown})
        return {day: self.due_by_day[day] for day in days}


_CACHE: WeakKeyDictionary[Database, dict[int, tuple[object, CachedQueue]]] = WeakKeyDictionary()
"""For each user id, a key made of everything that the queue depends on, and the cached queue."""


def current(
    database: Database,
    session: Session,
    learner: Learner,
    selection: Selection,
    now: datetime,
    today: queue.StudyDay | None = None,
) -> CachedQueue:
    """Pass `today` if it was already read."""
    day = learner.policy.day(now)
    key = learner_cache.version(session, learner), day, selection, learner
    by_user = _CACHE.setdefault(database, {})
    kept_key, kept = by_user.get(learner.id, (None, None))
    cached = _apply_new_events(session, learner, kept, day) if kept and kept_key == key else None
    if cached is None or cached.is_empty:
        today = today or queue.StudyDay(session, learner, now)
        cached = replace(build(today, selection, now), changes_with_answers=today.changes_with_answers)
    by_user[learner.id] = key, cached
    return cached


def build(today: queue.StudyDay, selection: Selection, now: datetime) -> CachedQueue:
    session, learner = today.session, today.learner
    last = session.connection().execute(_LAST, {"user": learner.id}).first()
    cached = CachedQueue(queue.waiting(today, selection), last.id if last else 0, None)
    if last is None:
        return cached
    kind = last.kind if last.day == today.date else None
    return replace(
        cached,
        undo_event_id=study.undoable_today(session, learner, now),
        just_answered=due.entry(session, last.card_id) if kind == EventKind.REVIEW else None,
        just_undone_id=last.card_id if kind == EventKind.UNDO else None,
    )


def _apply_new_events(session: Session, learner: Learner, kept: CachedQueue, day: date) -> CachedQueue | None:
    events = session.connection().execute(_SINCE, {"user": learner.id, "first": kept.last_event_id}).all()
    # If the queue's last event is not found, this transaction's snapshot is older than the queue.
    if len(events) == _MOST_NEW_EVENTS or (kept.last_event_id and not events):
        return None
    cached: CachedQueue | None = kept
    for event in events[bool(kept.last_event_id) :]:
        if kept.changes_with_answers:
            return None
        cached = cached and _apply_answer(cached, event, day)
    return cached


def _apply_answer(cached: CachedQueue, event: Row[*tuple[Any, ...]], day: date) -> CachedQueue | None:
    """The queue after an answer to one of its cards, or None if the event calls for a rebuild.

    An answer removes its card and uses up one place in each limit, so no other card enters or leaves.
    """
    state = log.state_from(event.state)
    group = {Phase.NEW: "new", Phase.REVIEW: "reviews"}.get(event.phase_before, "learning")
    others = list(getattr(cached.groups, group))
    entry = next((entry for entry in others if entry.card_id == event.card_id), None)
    if not (entry and state and event.kind == EventKind.REVIEW and event.day == day and not event.quiz_id):
        return None
    others.remove(entry)
    groups = replace(cached.groups, answered=cached.groups.answered + 1, **{group: others})
    if state.due_at:
        learning = [*groups.learning, entry._replace(due_at=state.due_at)]
        groups = replace(groups, learning=sorted(learning, key=lambda each: (each.due_at, each.card_id)))
    due_by_day = dict(cached.due_by_day)
    if state.due_day in due_by_day:
        due_by_day[state.due_day] += 1
    answered = entry._replace(due_at=None)
    return CachedQueue(groups, event.id, event.id, answered, due_by_day=due_by_day, last_rating=event.rating)
