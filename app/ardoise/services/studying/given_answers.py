"""Recording ratings that a device sends some time after they were given, perhaps days.

Another device may have answered the same card meanwhile. On each study day, the answers of the device that
reached the server first count. Answers of different days all count, in the order in which they were given.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import Row, bindparam, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, RefusalError, StorageError
from ardoise.services.core import card_events, card_lookup
from ardoise.services.core.card_events import Action, Receipt
from ardoise.services.core.learners import Learner
from ardoise.store import due, log, review_history
from ardoise.store.database import Database
from ardoise.store.tables import EventRow
from ardoise_cards.scheduling.state import EventKind, Rating, State

_Event = Row[*tuple[Any, ...]]
_SINCE = (
    select(EventRow.id, EventRow.seq, EventRow.kind, EventRow.at, EventRow.day)
    .add_columns(EventRow.card_id, EventRow.request_id, EventRow.undoes_id)
    .where(EventRow.user_id == bindparam("user"), EventRow.card_id.in_(bindparam("cards")))
    .where(EventRow.seq >= bindparam("seq"))
)


@dataclass(frozen=True)
class GivenAnswer:
    card_id: int
    seq: int
    """The card's seq when the device fetched it."""
    after: Collection[str]
    """The request ids of what the device has done to the card since."""
    rating: Rating
    action: Action


def record(
    database: Database, learner: Learner, answers: Sequence[GivenAnswer]
) -> list[Receipt | RefusalError]:
    """The answers share one transaction. One that is refused has written nothing, and the others count."""
    results: list[EventRow | RefusalError] = []
    with database.writing(learner.id, keep_queue_cache=True) as session:
        for run in _runs(answers):
            results += _Run(session, learner, run).record()
    return [card_events.receipt(each) if isinstance(each, EventRow) else each for each in results]


def _runs(answers: Sequence[GivenAnswer]) -> Iterator[list[GivenAnswer]]:
    """Splits the answers wherever a card or a request id comes a second time."""
    run: list[GivenAnswer] = []
    for answer in answers:
        if any(
            each.card_id == answer.card_id or each.action.request_id == answer.action.request_id
            for each in run
        ):
            yield run
            run = []
        run.append(answer)
    if run:
        yield run


class _Run:
    """Answers to different cards. What they need is read at once, and their events are written together."""

    def __init__(self, session: Session, learner: Learner, answers: Sequence[GivenAnswer]) -> None:
        self._session, self._learner, self._answers = session, learner, answers
        card_ids = [answer.card_id for answer in answers]
        self._done = log.by_requests(session, learner.id, [answer.action.request_id for answer in answers])
        self._cards = card_lookup.rated_cards(session, learner, card_ids)
        self._versions = log.versions(session, learner.id, card_ids)
        values = {"user": learner.id, "cards": card_ids, "seq": min(answer.seq for answer in answers)}
        self._recent = session.connection().execute(_SINCE, values).all() if self._versions else []
        self._unwritten: list[tuple[EventRow, State]] = []

    def record(self) -> list[EventRow | RefusalError]:
        results: list[EventRow | RefusalError] = []
        for answer in self._answers:
            try:
                results.append(self._event_of(answer))
            except StorageError:
                raise
            except RefusalError as refusal:
                results.append(refusal)
        self._write()
        return results

    def _event_of(self, answer: GivenAnswer) -> EventRow:
        session, learner, card_id = self._session, self._learner, answer.card_id
        if done := card_events.as_retried(
            self._done.get(answer.action.request_id), EventKind.REVIEW, card_id
        ):
            return done
        card = card_lookup.as_rated(self._cards.get(card_id), card_id)
        seq, state = self._versions.get(card_id, (0, State()))
        if seq < answer.seq or (
            state.suspended and review_history.replaced_by_copies(session, learner.id, [card_id])
        ):
            raise ConflictError("This card has changed since it was shown, so that answer was not counted.")
        known, elsewhere = _known_and_others(self._recent, answer)
        action = card_events.as_given(answer.action, earliest=_latest(known))
        at = action.now
        if any(event.kind == EventKind.REVIEW and event.day == learner.policy.day(at) for event in elsewhere):
            raise ConflictError(
                "This card was already answered that day, in another tab or on another device, "
                "so that answer was not counted."
            )
        if (_latest(elsewhere) or at) > at:
            self._write()
            return card_events.late_review(session, learner, card, answer.rating, action)
        event, after = card_events.scheduled(learner, card, state, answer.rating, action, self._load)
        self._unwritten.append((event, after))
        return event

    def _load(self, first: date, last: date) -> dict[date, int]:
        """The earlier answers count too. This is seldom needed, as the buttons gave the intervals."""
        self._write()
        return due.load(self._session, self._learner.id, first, last)

    def _write(self) -> None:
        if self._unwritten:
            log.append_each(self._session, self._unwritten, self._versions)
        self._unwritten = []


def _known_and_others(recent: Sequence[_Event], answer: GivenAnswer) -> tuple[list[_Event], list[_Event]]:
    """The card's recent events that still count: those that the device knew of, then the others."""
    events = [event for event in recent if event.card_id == answer.card_id and event.seq >= answer.seq]
    undone = {event.undoes_id for event in events}
    counted = [e for e in events if e.id not in undone and e.kind not in (EventKind.UNDO, EventKind.CRAM)]
    known = [event for event in counted if event.seq == answer.seq or event.request_id in answer.after]
    return known, [event for event in counted if event not in known]


def _latest(events: Sequence[_Event]) -> datetime | None:
    return max((event.at for event in events), default=None)
