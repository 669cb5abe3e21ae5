"""Recording what happens to a card. These steps run inside another service's transaction."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, NotFoundError
from ardoise.services.learners import Learner
from ardoise.store import due, log
from ardoise.store.tables import CardRow, EventRow
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling import scheduler
from ardoise_cards.scheduling.state import EventKind, Rating, State, replay

# Past these, the learner has walked away.
_MAX_CARD_MS = 2 * 60_000
_MAX_EXERCISE_MS = 20 * 60_000
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Action:
    """One request from the learner. Sent twice with the same id, it counts once."""

    request_id: str | None
    now: datetime
    duration_ms: int | None = None
    answered_at: datetime | None = None


@dataclass(frozen=True)
class Receipt:
    event_id: int
    card_id: int
    seq: int
    rating: int | None
    due_at: datetime | None
    due_day: date | None
    interval_days: int


def receipt(event: EventRow) -> Receipt:
    state = log.state_after(event) or State()
    return Receipt(
        event.id, event.card_id, event.seq, event.rating, state.due_at, state.due_day, state.interval_days
    )


def find_card(session: Session, learner: Learner, card_id: int) -> CardRow:
    card = session.get(CardRow, card_id)
    if card is None or card.note.owner_id not in (None, learner.id):
        raise NotFoundError("There is no card %(id)s.", id=card_id)
    return card


def already_done(
    session: Session, learner: Learner, action: Action, kind: EventKind, card_id: int | None
) -> EventRow | None:
    """The event of this request, if it has arrived before."""
    event = log.by_request(session, learner.id, action.request_id)
    if event and (event.kind != kind or card_id not in (None, event.card_id)):
        raise reused_request()
    return event


def reused_request() -> ConflictError:
    return ConflictError("This request_id was already used for something else. Send a new one.")


def require_seq(session: Session, learner: Learner, card_id: int, seq: int) -> None:
    if seq != log.current(session, learner.id, card_id)[0]:
        raise ConflictError("This card has changed since it was shown, so that answer was not counted.")


def outcomes(
    session: Session, learner: Learner, card: CardRow, state: State, at: datetime
) -> dict[Rating, State]:
    policy = learner.policy.for_exercises() if card.note.kind == Kind.EXERCISE else learner.policy
    return scheduler.outcomes(state, at, policy, card.id, partial(due.load, session, learner.id))


def review(
    session: Session,
    learner: Learner,
    card: CardRow,
    rating: Rating,
    action: Action,
    question_id: int | None = None,
) -> EventRow:
    seq, state = log.current(session, learner.id, card.id)
    at = action.now
    if action.answered_at is not None:
        last = session.scalar(select(EventRow.at).filter_by(user_id=learner.id, card_id=card.id, seq=seq))
        at = min(max(action.answered_at, last or _EARLIEST), action.now)
    event = new_event(learner, card.id, EventKind.REVIEW, action.request_id, at)
    event.rating, event.question_id = rating, question_id
    if action.duration_ms is not None:
        event.duration_ms = min(action.duration_ms, _MAX_EXERCISE_MS if question_id else _MAX_CARD_MS)
    return log.append(session, event, outcomes(session, learner, card, state, at)[rating])


def undo(session: Session, learner: Learner, undone: EventRow, action: Action) -> EventRow:
    """Undo deletes nothing: it logs the state that the card had without that event."""
    latest = session.scalar(log.undoable(learner.id).where(EventRow.card_id == undone.card_id).limit(1))
    if latest is not undone:
        raise ConflictError("Only a card’s latest action can be undone, and only once.")
    history = log.history(session, learner.id, undone.card_id)
    event = new_event(learner, undone.card_id, EventKind.UNDO, action.request_id, action.now)
    event.undoes_id = undone.id
    others = [entry for entry in history if entry.id != undone.id]
    return log.append(session, event, replay(others))


def new_event(
    learner: Learner, card_id: int, kind: EventKind, request_id: str | None, at: datetime
) -> EventRow:
    day = learner.policy.day(at)
    return EventRow(user_id=learner.id, card_id=card_id, kind=kind, request_id=request_id, at=at, day=day)
