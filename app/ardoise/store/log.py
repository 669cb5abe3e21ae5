"""The event log. An event is stored together with the state cached from it."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, bindparam, delete, exists, func, select, update
from sqlalchemy.orm import Session

from ardoise.store import bulk
from ardoise.store.tables import CardRow, EventRow, NoteRow, QuestionRow, StateRow
from ardoise.store.thread_safety import shared_alias
from ardoise.store.visibility import UserId
from ardoise_cards.scheduling.state import EventKind, LoggedEvent, Phase, State

Version = tuple[int, State]
"""A card's number of events, and the state that they led to."""

_STATE_FIELDS = [field.name for field in fields(State)]
_EVENT_COLUMNS = [column.name for column in EventRow.__table__.c if column.name != "id"]
_UNDO = shared_alias(EventRow)
_STATES = select(StateRow.card_id, StateRow.seq, *(getattr(StateRow, name) for name in _STATE_FIELDS)).where(
    StateRow.user_id == bindparam("user"), StateRow.card_id.in_(bindparam("cards"))
)
_SEQS = _STATES.with_only_columns(StateRow.card_id, StateRow.seq)
_BY_REQUEST = select(EventRow).filter_by(user_id=bindparam("user"), request_id=bindparam("request"))
_BY_REQUESTS = select(EventRow).where(
    EventRow.user_id == bindparam("user"), EventRow.request_id.in_(bindparam("requests"))
)
_IS_STARTED = exists().where(
    StateRow.user_id == bindparam("user"),
    StateRow.card_id == CardRow.id,
    StateRow.stability.is_not(None) | StateRow.due_day.is_not(None),
)
_MARK_STARTED = (
    update(CardRow)
    .where(CardRow.id.in_(bindparam("cards")), CardRow.is_started != _IS_STARTED)
    .where(exists().where(NoteRow.id == CardRow.note_id, NoteRow.owner_id == bindparam("user")))
    .values(is_started=_IS_STARTED)
)
_IDS_AT_ONCE = 10_000


def current(session: Session, user_id: int, card_id: int) -> Version:
    return versions(session, user_id, [card_id]).get(card_id, (0, State()))


def states(session: Session, user_id: int, card_ids: Sequence[int]) -> dict[int, State]:
    return dict.fromkeys(card_ids, State()) | stored_states(session, user_id, card_ids)


def stored_states(session: Session, user_id: int, card_ids: Sequence[int]) -> dict[int, State]:
    """The states of the given cards, leaving out any card that has no event."""
    return {card_id: state for card_id, (_, state) in versions(session, user_id, card_ids).items()}


def seqs(session: Session, user_id: int, card_ids: Sequence[int]) -> dict[int, int]:
    """The number of events of each of the given cards, leaving out any card that has none."""
    run = session.connection().execute
    return {
        key: seq for some in batches(card_ids) for key, seq in run(_SEQS, {"user": user_id, "cards": some})
    }


def state_in(row: StateRow | Row[*tuple[Any, ...]] | None) -> State:
    if row is None:
        return State()
    phase, *others = (getattr(row, name) for name in _STATE_FIELDS)
    return State(Phase(phase), *others)


def append(session: Session, event: EventRow, state: State, before: Version | None = None) -> EventRow:
    """Logs one event, which leads to `state`. Pass `before` if the card's version was already read."""
    return append_batch(session, [(event, state)], before and {event.card_id: before})


def append_batch(
    session: Session, changes: Sequence[tuple[EventRow, State]], before: Mapping[int, Version] | None = None
) -> EventRow:
    """Logs one learner's events on different cards, to be undone together, and returns the first.

    The objects are filled in but do not join the session, so a later change to them is not saved.
    """
    first, last = changes[0][0], changes[-1][0]
    before = before or versions(session, first.user_id, [event.card_id for event, _ in changes])
    append_each(session, changes, before)
    if len(changes) > 1:
        in_batch = (EventRow.user_id == first.user_id) & EventRow.id.between(first.id, last.id)
        session.execute(update(EventRow).where(in_batch).values(batch_id=first.id))
        first.batch_id = first.id
    return first


def append_each(
    session: Session, changes: Sequence[tuple[EventRow, State]], before: Mapping[int, Version]
) -> None:
    """Logs one learner's events on different cards, each to be undone by itself."""
    for event, state in changes:
        seq, former = before.get(event.card_id, (0, State()))
        event.seq, event.phase_before, event.state = seq + 1, former.phase, as_stored(state)
    rows = [{name: getattr(event, name) for name in _EVENT_COLUMNS} for event, _ in changes]
    after = {event.card_id: (event.seq, state) for event, state in changes}
    user_id = changes[0][0].user_id
    session.flush()  # An event may refer to a row that is not stored yet.
    ids = bulk.insert(session.connection(), EventRow.__table__, rows, with_ids=True)
    _store_states(session, user_id, after)
    were_started = {key for key, (_, state) in before.items() if state.is_started}
    mark_started(
        session, user_id, [key for key, (_, s) in after.items() if s.is_started != (key in were_started)]
    )
    for (event, _), key in zip(changes, ids, strict=True):
        event.id = key


def state_rows(user_id: int | None, after: Mapping[int, Version]) -> list[dict[str, Any]]:
    return [
        {"user_id": user_id, "card_id": key, "seq": seq, **vars(state)} for key, (seq, state) in after.items()
    ]


def _store_states(session: Session, user_id: int, after: Mapping[int, Version]) -> None:
    bulk.insert(session.connection(), StateRow.__table__, state_rows(user_id, after), replace=True)


def mark_started(session: Session, user_id: int, card_ids: Sequence[int]) -> None:
    """Brings `cards.is_started` up to date after a change to these cards' states."""
    for some in batches(card_ids):
        session.connection().execute(_MARK_STARTED, {"user": user_id, "cards": some})


def truncate(session: Session, user_id: int, card_ids: Sequence[int], first_id: int) -> None:
    """Deletes the cards' events from the id `first_id` on, and gives back the states from before them."""
    for some in batches(card_ids):
        of_cards = (EventRow.user_id == user_id) & EventRow.card_id.in_(some)
        session.execute(delete(EventRow).where(of_cards, EventRow.id >= first_id))
        session.execute(delete(StateRow).where(StateRow.user_id == user_id, StateRow.card_id.in_(some)))
        last_ids = select(func.max(EventRow.id)).where(of_cards).group_by(EventRow.card_id)
        last = select(EventRow.card_id, EventRow.seq, EventRow.state).where(EventRow.id.in_(last_ids))
        after = {key: (seq, state_from(stored) or State()) for key, seq, stored in session.execute(last)}
        _store_states(session, user_id, after)
    mark_started(session, user_id, card_ids)


def move_history(session: Session, user_id: int, card_id: int, new_card_id: int) -> None:
    """Moves a learner's events and state from a card to the new card that replaces it."""
    for table in (EventRow, StateRow):
        session.execute(update(table).filter_by(user_id=user_id, card_id=card_id).values(card_id=new_card_id))
    mark_started(session, user_id, [new_card_id])


def by_request(session: Session, user_id: int, request_id: str | None) -> EventRow | None:
    if request_id is None:
        return None
    return session.scalar(_BY_REQUEST, {"user": user_id, "request": request_id})


def by_requests(
    session: Session, user_id: int, request_ids: Sequence[str | None]
) -> dict[str | None, EventRow]:
    found = session.scalars(_BY_REQUESTS, {"user": user_id, "requests": request_ids})
    return {event.request_id: event for event in found}


def events_of(session: Session, user_id: int, card_ids: Sequence[int]) -> Sequence[EventRow]:
    query = select(EventRow).where(EventRow.user_id == user_id).order_by(EventRow.card_id, EventRow.seq)
    return [
        event
        for some in batches(card_ids)
        for event in session.scalars(query.where(EventRow.card_id.in_(some)))
    ]


def last_own_id(session: Session, user_id: int) -> int:
    """The id of the learner's latest event that was not imported, or 0 if there is none."""
    return session.scalar(select(func.max(EventRow.id)).where(is_own(user_id))) or 0


def batch_size(session: Session, event: EventRow) -> int:
    """The number of cards that the request behind this event changed."""
    if event.batch_id is None:
        return 1
    return session.execute(select(func.count()).where(EventRow.batch_id == event.batch_id)).scalar_one()


def logged(row: EventRow) -> LoggedEvent:
    # A cram does not change the state. Its stored copy is ignored, as it may come from a review since undone.
    return LoggedEvent(row.id, None if row.kind == EventKind.CRAM else state_after(row), row.undoes_id)


def is_not_undone() -> ColumnElement[bool]:
    """True of an event that is not an undo, and has not been undone."""
    return (EventRow.kind != EventKind.UNDO) & ~exists().where(_UNDO.undoes_id == EventRow.id)


def is_own(user_id: UserId) -> ColumnElement[bool]:
    """True of an event of this learner that was not imported."""
    return (EventRow.user_id == user_id) & EventRow.import_id.is_(None)


def is_from_quiz() -> ColumnElement[bool]:
    """True of an event that an answer in a quiz caused."""
    return exists().where(QuestionRow.id == EventRow.question_id, QuestionRow.quiz_id.is_not(None))


def is_failed_check() -> ColumnElement[bool]:
    """True of the answer that sent a card marked as known to learning. It was not a lapse."""
    phase_after = func.coalesce(EventRow.state["phase"].as_string(), "")
    return (EventRow.phase_before == Phase.REVIEW) & (phase_after == Phase.LEARNING)


def is_automatic_suspension() -> ColumnElement[bool]:
    """True of a suspension with no request and no batch, which copying a shared note makes."""
    return (EventRow.kind == EventKind.SUSPEND) & EventRow.request_id.is_(None) & EventRow.batch_id.is_(None)


def undoable(user_id: UserId) -> Select[EventRow]:
    """Selects the learner's events that were neither imported nor undone, latest first.

    An automatic suspension is left out, and so is a check that an exam moved.
    """
    was_asked = (EventRow.kind != EventKind.ADVANCE) & ~is_automatic_suspension()
    return select(EventRow).where(is_own(user_id), is_not_undone(), was_asked).order_by(EventRow.id.desc())


def state_after(event: EventRow) -> State | None:
    return state_from(event.state)


def state_from(stored: Mapping[str, Any] | None) -> State | None:
    if stored is None:
        return None
    values = dict(stored)
    values["phase"] = Phase(stored["phase"])
    for name in ("due_day", "last_review_day", "buried_until"):
        values[name] = stored[name] and date.fromisoformat(stored[name])
    values["due_at"] = stored["due_at"] and datetime.fromisoformat(stored["due_at"])
    return State(**values)


def as_stored(state: State) -> dict[str, Any]:
    return {name: v.isoformat() if isinstance(v, date) else v for name, v in vars(state).items()}


def versions(session: Session, user_id: int, card_ids: Sequence[int]) -> dict[int, Version]:
    """The versions of the given cards, leaving out any card that has no event."""
    return {
        card_id: (seq, State(Phase(phase), *others))
        for some in batches(card_ids)
        for card_id, seq, phase, *others in session.connection()
        .execute(_STATES, {"user": user_id, "cards": some})
        .all()
    }


def batches(ids: Sequence[int], size: int = _IDS_AT_ONCE) -> list[Sequence[int]]:
    """Splits ids into lists that are short enough for one statement."""
    return [ids[start : start + size] for start in range(0, len(ids), size)]
