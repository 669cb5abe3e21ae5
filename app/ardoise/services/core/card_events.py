"""Recording what happens to a card. These steps run inside another service's transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import partial
from itertools import groupby

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError
from ardoise.services.core.card_lookup import RatedCard
from ardoise.services.core.learners import Learner
from ardoise.store import due, log, review_history
from ardoise.store.tables import CardRow, EventRow
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling import merging, scheduler
from ardoise_cards.scheduling.history import days_since
from ardoise_cards.scheduling.memory import recall_on
from ardoise_cards.scheduling.policy import Policy
from ardoise_cards.scheduling.state import EventKind, Rating, State, replay

_Card = CardRow | RatedCard
# A longer answer means that the learner walked away, so its duration is capped.
_MAX_CARD_MS = 2 * 60_000
_MAX_EXERCISE_MS = 20 * 60_000
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
_TIME_OF = select(EventRow.at).filter_by(
    user_id=bindparam("user"), card_id=bindparam("card"), seq=bindparam("seq")
)


@dataclass(frozen=True)
class Action:
    """One request from the learner. A request that is sent twice with the same id counts once."""

    request_id: str | None
    now: datetime
    duration_ms: int | None = None
    answered_at: datetime | None = None
    shown_days: Sequence[int] = ()
    """The intervals on the four buttons, so that the card comes back when its button said."""


@dataclass(frozen=True)
class Receipt:
    event_id: int
    card_id: int
    seq: int
    rating: int | None
    due_at: datetime | None
    due_day: date | None
    interval_days: int


@dataclass(frozen=True)
class Changed:
    """The result of one request about several cards."""

    receipt: Receipt | None
    """None if no card changed. Undoing its event undoes the change for all the cards."""
    changed: int
    skipped: int = 0


def receipt(event: EventRow) -> Receipt:
    state = log.state_after(event) or State()
    return Receipt(
        event.id, event.card_id, event.seq, event.rating, state.due_at, state.due_day, state.interval_days
    )


def event_of_request(
    session: Session, learner: Learner, action: Action, kind: EventKind, card_id: int | None
) -> EventRow | None:
    """The event that this request already caused, if the request is a retry."""
    return as_retried(log.by_request(session, learner.id, action.request_id), kind, card_id)


def as_retried(event: EventRow | None, kind: EventKind, card_id: int | None) -> EventRow | None:
    """Refuses a request whose id belongs to an event of another kind, or on another card."""
    if event and (event.kind != kind or card_id not in (None, event.card_id)):
        raise reused_request()
    return event


def reused_request() -> ConflictError:
    return ConflictError("This request_id was already used for something else. Send a new one.")


def require_seq(session: Session, learner: Learner, card_id: int, seq: int) -> log.Version:
    """Refuses an answer to a card that has changed since event `seq`. A cram does not count as a change."""
    current = log.current(session, learner.id, card_id)
    if seq != current[0]:
        since = select(EventRow.kind).filter_by(user_id=learner.id, card_id=card_id).where(EventRow.seq > seq)
        if set(session.scalars(since)) != {EventKind.CRAM}:
            raise ConflictError("This card has changed since it was shown, so that answer was not counted.")
    return current


def policy_for(learner: Learner, card: _Card) -> Policy:
    return learner.policy.for_exercises() if card.kind == Kind.EXERCISE else learner.policy


def review(
    session: Session,
    learner: Learner,
    card: _Card,
    rating: Rating,
    action: Action,
    question_id: int | None = None,
    before: log.Version | None = None,
) -> EventRow:
    """Schedules the card and logs the review. Pass `before` if the card's version was already read."""
    seq, state = before or log.current(session, learner.id, card.id)
    if action.answered_at is not None:
        last = session.connection().scalar(_TIME_OF, {"user": learner.id, "card": card.id, "seq": seq})
        action = as_given(action, earliest=last)
    load = partial(due.load, session, learner.id)
    event, after = scheduled(learner, card, state, rating, action, load, question_id)
    return log.append(session, event, after, (seq, state))


def scheduled(
    learner: Learner,
    card: _Card,
    state: State,
    rating: Rating,
    action: Action,
    load: scheduler.Load,
    question_id: int | None = None,
) -> tuple[EventRow, State]:
    """The event of a review at `action.now`, not logged yet, and the state that it leads to."""
    at = action.now
    outcomes = scheduler.outcomes(state, at, policy_for(learner, card), card.id, load, action.shown_days)
    after = next(outcome for each, outcome in outcomes if each == rating)
    return _review_event(learner, card, state, rating, action, at, question_id), after


def late_review(session: Session, learner: Learner, card: _Card, rating: Rating, action: Action) -> EventRow:
    """Logs an answer, given at `action.now`, that later events have overtaken. They are scheduled again."""
    seq, state = log.current(session, learner.id, card.id)
    entries = review_history.entries(session, learner.id, [card.id])[card.id]
    answer = merging.Entry(EventKind.REVIEW, action.now, rating)
    before, after = merging.with_late_answer(entries, state, answer, policy_for(learner, card), card.id)
    event = _review_event(learner, card, before, rating, action, action.now, None)
    return log.append(session, event, after, (seq, before))


def as_given(action: Action, earliest: datetime | None = None) -> Action:
    """The action at the time when it was taken. A device's clock is believed from `earliest` to now."""
    at = min(max(action.answered_at or action.now, earliest or _EARLIEST), action.now)
    return replace(action, now=at, answered_at=None)


def _review_event(
    learner: Learner,
    card: _Card,
    state: State,
    rating: Rating,
    action: Action,
    at: datetime,
    question_id: int | None,
) -> EventRow:
    event = new_event(learner, card.id, EventKind.REVIEW, action.request_id, at)
    event.rating, event.question_id = rating, question_id
    event.duration_ms = time_spent(action, is_exercise=question_id is not None)
    # A check is logged like a first review: it follows no answer, so it says nothing of retention.
    event.elapsed_days = 0 if state.is_claimed else days_since(state.last_review_day, event.day)
    event.predicted_recall = recall_on(state, event.day, learner.policy) if event.elapsed_days else None
    return event


def undo(session: Session, learner: Learner, undone: EventRow, action: Action) -> EventRow:
    """Deletes nothing. For each card of the batch, logs the state it would have without its event.

    A batch is undone whole or not at all. The exception is cards marked as known, whose checks go on for
    weeks: those that were answered or changed since are left as they are.
    """
    batch = [undone]
    if undone.batch_id is not None:
        others = select(EventRow).where(EventRow.batch_id == undone.batch_id, EventRow.id != undone.id)
        batch += session.scalars(others.order_by(EventRow.id))
    rows = log.events_of(session, learner.id, [event.card_id for event in batch])
    histories = {card_id: list(events) for card_id, events in groupby(rows, key=lambda row: row.card_id)}
    stacks = [stack for target in batch if (stack := _to_undo(target, histories[target.card_id]))]
    if not stacks or (len(stacks) < len(batch) and undone.kind != EventKind.KNOWN):
        raise ConflictError("Only a card’s latest action can be undone, and only once.")
    for depth in reversed(range(max(map(len, stacks)))):
        changes = []
        for stack in (each for each in stacks if len(each) > depth):
            target = stack[depth]
            event = new_event(learner, target.card_id, EventKind.UNDO, None, action.now)
            event.undoes_id = target.id
            kept = (row for row in histories[target.card_id] if row not in stack[depth:])
            changes.append((event, replay(map(log.logged, kept))))
        changes[0][0].request_id = None if depth else action.request_id
        first = log.append_batch(session, changes)
    return first


def _to_undo(target: EventRow, history: Sequence[EventRow]) -> list[EventRow]:
    """The target and the events that go with it, or nothing if it cannot be undone.

    Only a card's latest event can be undone. Crams change no state, so that rule ignores them, and a claim
    takes with it the moves of its check.
    """
    undone = {row.undoes_id for row in history}
    if target.id in undone or target.kind == EventKind.UNDO or target.import_id is not None:
        return []
    if target.kind == EventKind.CRAM:
        return [target]
    later = [
        row
        for row in history
        if row.seq > target.seq and row.id not in undone and row.kind not in (EventKind.UNDO, EventKind.CRAM)
    ]
    return [target, *later] if all(row.kind == EventKind.ADVANCE for row in later) else []


def time_spent(action: Action, is_exercise: bool) -> int | None:
    most = _MAX_EXERCISE_MS if is_exercise else _MAX_CARD_MS
    return None if action.duration_ms is None else min(action.duration_ms, most)


def new_event(
    learner: Learner, card_id: int, kind: EventKind, request_id: str | None, at: datetime
) -> EventRow:
    day = learner.policy.day(at)
    return EventRow(user_id=learner.id, card_id=card_id, kind=kind, request_id=request_id, at=at, day=day)
