"""Applying one change to many cards: the ticked cards, or all the matches of a search."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, RefusalError
from ardoise.services.browsing import card_search
from ardoise.services.core import card_events, card_lookup
from ardoise.services.core.card_events import Action, Changed
from ardoise.services.core.learners import Learner
from ardoise.services.library import notes
from ardoise.services.studying import study
from ardoise.store import card_states, log
from ardoise.store.card_states import CardState
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, NoteRow
from ardoise_cards.scheduling import claims
from ardoise_cards.scheduling.state import EventKind, State


class Change(StrEnum):
    KNOWN = "known"
    SUSPEND = "suspend"
    RESUME = "resume"
    BURY = "bury"
    RESCHEDULE = "reschedule"
    RESET = "reset"
    MOVE = "move"
    TAG = "tag"
    UNTAG = "untag"
    DELETE = "delete"
    RESTORE = "restore"


_SCHEDULE_CHANGES = {Change(kind) for kind in study.CHANGES}
_ONLY_FOR_OWN_NOTES = {Change.MOVE, Change.DELETE, Change.RESTORE}


@dataclass(frozen=True)
class BulkEdit:
    change: Change
    due_day: date | None = None
    deck: str = ""
    tags: Sequence[str] = ()


@dataclass(frozen=True)
class AllMatches:
    wanted: card_search.Filter
    expected_count: int
    """The number of matches that the learner was shown."""


@dataclass(frozen=True)
class Outcome:
    """The counts are of cards for a change of schedule, and of notes for any other change."""

    change: Change
    changed: int
    needless: int = 0
    bundled: int = 0
    event_id: int | None = None
    """Undoing this event undoes the whole change."""


def offered_for_list(wanted: card_search.Filter) -> list[Change]:
    of_deleted = wanted.state == CardState.DELETED
    return [change for change in Change if (change is Change.RESTORE) == of_deleted]


def offered_for_card(card: card_search.FoundCard, today: date) -> list[Change]:
    return [
        change
        for change in offered_for_list(card_search.Filter(state=card.state))
        if (card.is_own or change not in _ONLY_FOR_OWN_NOTES) and _would_alter(change, card.schedule, today)
    ]


def apply(
    database: Database, learner: Learner, chosen: Sequence[int] | AllMatches, edit: BulkEdit, action: Action
) -> Outcome:
    """Safe to retry: a change of schedule is recognised by its request id, and the rest are idempotent."""
    if edit.change in _SCHEDULE_CHANGES:
        return _change_schedules(database, learner, chosen, edit, action)
    with database.reading() as session:
        card_ids = _card_ids(session, learner, chosen, action.now)
        query = select(NoteRow.id, NoteRow.owner_id).join(NoteRow.cards).where(CardRow.id.in_(card_ids))
        owners = dict(session.execute(query).all())
    changed = _change_notes(database, learner, list(owners), edit, action.now)
    bundled = list(owners.values()).count(None) if edit.change in _ONLY_FOR_OWN_NOTES else 0
    return Outcome(edit.change, changed, len(owners) - changed - bundled, bundled)


def _change_schedules(
    database: Database, learner: Learner, chosen: Sequence[int] | AllMatches, edit: BulkEdit, action: Action
) -> Outcome:
    kind, today = EventKind(edit.change), learner.policy.day(action.now)
    with database.reading() as session:
        # A retry is detected before searching, since the first request may have changed the matches.
        if done := card_events.event_of_request(session, learner, action, kind, None):
            asked = chosen.expected_count if isinstance(chosen, AllMatches) else len(set(chosen))
            changed = log.batch_size(session, done)
            return Outcome(edit.change, changed, max(0, asked - changed), event_id=done.id)
        card_ids = _card_ids(session, learner, chosen, action.now)
        live = select(CardRow.id).where(CardRow.id.in_(card_ids), CardRow.retired_at.is_(None))
        states = log.states(session, learner.id, session.scalars(live.order_by(CardRow.id)).all())
    altered = [card_id for card_id, state in states.items() if _would_alter(edit.change, state, today)]
    result = (
        study.change(database, learner, altered, kind, action, edit.due_day) if altered else Changed(None, 0)
    )
    event_id = result.receipt.event_id if result.receipt else None
    return Outcome(edit.change, result.changed, len(card_ids) - result.changed, event_id=event_id)


def _change_notes(
    database: Database, learner: Learner, note_ids: Sequence[int], edit: BulkEdit, now: datetime
) -> int:
    match edit.change:
        case Change.MOVE:
            return notes.move(database, learner, note_ids, edit.deck)
        case Change.DELETE:
            return notes.delete(database, learner, note_ids, now)
        case Change.RESTORE:
            return notes.restore(database, learner, note_ids)
    if not edit.tags:
        raise RefusalError("Type the tag to add or remove.")
    add, remove = (edit.tags, ()) if edit.change is Change.TAG else ((), edit.tags)
    return notes.retag(database, learner, note_ids, add, remove, now)


def _card_ids(
    session: Session, learner: Learner, chosen: Sequence[int] | AllMatches, now: datetime
) -> Sequence[int]:
    most = study.MAX_CARDS_AT_ONCE
    asked = chosen.expected_count if isinstance(chosen, AllMatches) else len(chosen)
    if not 1 <= asked <= most:
        raise RefusalError("Choose from 1 to %(most)s cards.", most=most)
    if not isinstance(chosen, AllMatches):
        card_lookup.require_cards(session, learner, chosen)
        return sorted(set(chosen))
    found = card_search.ids(
        session, card_search.search_conditions(session, learner, chosen.wanted, now), asked + 1
    )
    if len(found) > asked:
        raise ConflictError("More cards match than when the list was shown. Check it, then apply again.")
    return found


def _would_alter(change: Change, state: State, today: date) -> bool:
    is_buried = card_states.is_buried(state, today)
    return {
        Change.KNOWN: claims.can_claim(state),
        Change.SUSPEND: not state.suspended,
        Change.RESUME: state.suspended or is_buried,
        Change.BURY: not is_buried,
        Change.RESET: state != State(suspended=state.suspended),
    }.get(change, True)
