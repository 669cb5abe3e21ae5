"""The event log. `append` is the only writer of events and of the states cached from them."""

from dataclasses import asdict, fields
from datetime import date, datetime

from sqlalchemy import ColumnElement, Select, exists, select
from sqlalchemy.orm import Session, aliased

from ardoise.store.tables import EventRow, StateRow
from ardoise_cards.scheduling.state import EventKind, LoggedEvent, Phase, State

_STATE_FIELDS = [field.name for field in fields(State)]


def current(session: Session, user_id: int, card_id: int) -> tuple[int, State]:
    """The card's number of events, and its state."""
    row = session.get(StateRow, (user_id, card_id))
    if row is None:
        return 0, State()
    values = {name: getattr(row, name) for name in _STATE_FIELDS}
    values["phase"] = Phase(row.phase)
    return row.seq, State(**values)


def append(session: Session, event: EventRow, state: State) -> EventRow:
    """Complete the event with its place in the card's history and the state it leads to."""
    row = session.get(StateRow, (event.user_id, event.card_id))
    if row is None:
        row = StateRow(user_id=event.user_id, card_id=event.card_id, seq=0, phase=Phase.NEW)
    event.seq = row.seq = row.seq + 1
    event.phase_before = row.phase
    event.state = {name: v.isoformat() if isinstance(v, date) else v for name, v in asdict(state).items()}
    for name in _STATE_FIELDS:
        setattr(row, name, getattr(state, name))
    session.add_all([row, event])
    session.flush()
    return event


def by_request(session: Session, user_id: int, request_id: str | None) -> EventRow | None:
    if request_id is None:
        return None
    return session.scalar(select(EventRow).filter_by(user_id=user_id, request_id=request_id))


def history(session: Session, user_id: int, card_id: int) -> list[LoggedEvent]:
    rows = session.scalars(
        select(EventRow).filter_by(user_id=user_id, card_id=card_id).order_by(EventRow.seq)
    )
    return [LoggedEvent(row.id, state_after(row), row.undoes_id) for row in rows]


def stands() -> ColumnElement[bool]:
    """True of an event that is not an undo, and has not been undone."""
    undo = aliased(EventRow)
    return (EventRow.kind != EventKind.UNDO) & ~exists().where(undo.undoes_id == EventRow.id)


def undoable(user_id: int) -> Select[EventRow]:
    """The learner's own standing events, latest first."""
    own = (EventRow.user_id == user_id) & EventRow.import_id.is_(None)
    return select(EventRow).where(own, stands()).order_by(EventRow.id.desc())


def state_after(event: EventRow) -> State | None:
    stored = event.state
    if stored is None:
        return None
    values = dict(stored)
    values["phase"] = Phase(stored["phase"])
    for name in ("due_day", "last_review_day", "buried_until"):
        values[name] = stored[name] and date.fromisoformat(stored[name])
    values["due_at"] = stored["due_at"] and datetime.fromisoformat(stored["due_at"])
    return State(**values)
