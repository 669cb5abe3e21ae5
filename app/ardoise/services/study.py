"""What a learner does to a card during review: rate it, set it aside, undo."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, NotFoundError, RefusalError
from ardoise.services import grading
from ardoise.services.grading import Action, Receipt
from ardoise.services.learners import Learner
from ardoise.store import log
from ardoise.store.database import Database
from ardoise.store.tables import EventRow, QuestionRow, StateRow
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling.state import EventKind, Rating


def rate(
    database: Database, learner: Learner, card_id: int, seq: int, rating: int, action: Action
) -> Receipt:
    with database.writing() as session:
        event = grading.already_done(session, learner, action, EventKind.REVIEW, card_id)
        if event is None:
            card = grading.find_card(session, learner, card_id)
            if card.note.kind == Kind.EXERCISE:
                raise RefusalError("An exercise is marked by the server: send its answers, not a rating.")
            grading.require_seq(session, learner, card_id, seq)
            event = grading.review(session, learner, card, Rating(rating), action)
        return grading.receipt(event)


def suspend(database: Database, learner: Learner, card_id: int, action: Action) -> Receipt:
    return _set_aside(database, learner, card_id, EventKind.SUSPEND, action)


def bury(database: Database, learner: Learner, card_id: int, action: Action) -> Receipt:
    """Until tomorrow, with no effect on the card's memory state."""
    return _set_aside(database, learner, card_id, EventKind.BURY, action)


def resume_all(database: Database, learner: Learner, action: Action) -> None:
    with database.writing() as session:
        for card_id in session.scalars(
            select(StateRow.card_id).filter_by(user_id=learner.id, suspended=True)
        ).all():
            _, state = log.current(session, learner.id, card_id)
            event = grading.new_event(learner, card_id, EventKind.RESUME, None, action.now)
            log.append(session, event, replace(state, suspended=False))


def undo(database: Database, learner: Learner, action: Action, event_id: int | None = None) -> Receipt:
    with database.writing() as session:
        event = grading.already_done(session, learner, action, EventKind.UNDO, None)
        if event is None:
            undone = _last_action(session, learner) if event_id is None else session.get(EventRow, event_id)
            if undone is None and event_id is None:
                raise ConflictError("There is nothing to undo.")
            if undone is None or undone.user_id != learner.id:
                raise NotFoundError("There is no event %(id)s.", id=event_id)
            event = grading.undo(session, learner, undone, action)
        return grading.receipt(event)


def undoable_today(session: Session, learner: Learner, now: datetime) -> int | None:
    """The event that an Undo button offers: yesterday's work is out of sight, so it is left alone."""
    last = _last_action(session, learner)
    return last.id if last and last.day == learner.policy.day(now) else None


def _last_action(session: Session, learner: Learner) -> EventRow | None:
    """What a quiz did to the schedule was not seen in review, so review does not undo it."""
    from_quiz = exists().where(QuestionRow.id == EventRow.question_id, QuestionRow.quiz_id.is_not(None))
    return session.scalar(log.undoable(learner.id).where(~from_quiz).limit(1))


def _set_aside(
    database: Database, learner: Learner, card_id: int, kind: EventKind, action: Action
) -> Receipt:
    with database.writing() as session:
        event = grading.already_done(session, learner, action, kind, card_id)
        if event is None:
            grading.find_card(session, learner, card_id)
            _, state = log.current(session, learner.id, card_id)
            event = grading.new_event(learner, card_id, kind, action.request_id, action.now)
            if kind is EventKind.SUSPEND:
                log.append(session, event, replace(state, suspended=True))
            else:
                log.append(session, event, replace(state, buried_until=event.day + timedelta(days=1)))
        return grading.receipt(event)
