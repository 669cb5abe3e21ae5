"""How a question's outcome changes the schedule. These steps run inside the caller's transaction."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError
from ardoise.services.core import card_events
from ardoise.services.core.card_events import Action
from ardoise.services.core.card_lookup import RatedCard
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver, spoken_cards
from ardoise.store import log
from ardoise.store.tables import CardRow, EventRow, QuestionRow
from ardoise.store.tables.exercises import HOMEWORK, PLACEMENT
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling.state import EventKind, Rating
from ardoise_engine.standing import Standing

_RATINGS = {
    Standing.UNAIDED: Rating.GOOD,
    Standing.RETRIED: Rating.HARD,
    Standing.ROUNDED: Rating.HARD,
    Standing.GUESSED: Rating.AGAIN,
    Standing.HINTED: Rating.AGAIN,
    Standing.MISSED: Rating.AGAIN,
    Standing.SHOWN: Rating.AGAIN,
}
_SHARE_OF_LINKS_FOR_HARD = 0.8
"""The review page proposes the same grade for a chain."""
_LEAVING_MEMORY_ALONE = (
    EventKind.CRAM,
    EventKind.ADVANCE,
    EventKind.BURY,
    EventKind.SUSPEND,
    EventKind.RESUME,
)
_UNDOABLE = log.undoable(bindparam("user")).where(EventRow.question_id == bindparam("question")).limit(1)


def update(
    session: Session, learner: Learner, outcomes: Mapping[QuestionRow, Standing], action: Action
) -> list[EventRow | None]:
    """Returns the event that each question caused, in order."""
    ratings = {row: rating for row, outcome in outcomes.items() if (rating := _rating(row, outcome))}
    of_quiz = {row.family for row in ratings if row.quiz_id is not None}
    cards, events = exercise_resolver.cards_by_key(session, learner, of_quiz), {}
    for row, rating in ratings.items():
        event = None
        # A device may still show a question that has given way to another, which has been answered since.
        if row.replaced_at and has_moved_on(session, row, row.replaced_at):
            row.card_id = None
        elif row.card_id is not None:
            scheduled = RatedCard(row.card_id, Kind.EXERCISE)
            event = card_events.review(session, learner, scheduled, rating, action, row.id)
        elif card := cards.get(row.family):
            event = _after_quiz_question(session, learner, card, row, rating, action)
        events[row] = event
    return list(map(events.get, outcomes))


def _rating(row: QuestionRow, outcome: Standing) -> Rating | None:
    """Running out of time, or an unreadable answer, says nothing of memory, and has no rating."""
    # What was missed in homework joins the daily review when the attempt is released.
    if outcome not in _RATINGS or (row.quiz and row.quiz.kind in (PLACEMENT, HOMEWORK)):
        return None
    if spoken_cards.is_key(row.family) and _SHARE_OF_LINKS_FOR_HARD <= (row.credit or 0) < 1:
        return Rating.HARD
    return _RATINGS[outcome]


def has_moved_on(session: Session, row: QuestionRow, since: datetime) -> bool:
    """Whether the question's card was studied, reset, rescheduled or marked as known after that time."""
    later = select(EventRow.id).where(
        EventRow.user_id == row.user_id,
        EventRow.card_id == row.card_id,
        EventRow.at > since,
        EventRow.kind.not_in(_LEAVING_MEMORY_ALONE),
        log.is_not_undone(),
    )
    return session.scalar(later.limit(1)) is not None


def put_off(session: Session, learner: Learner, card_id: int, question_id: int, action: Action) -> EventRow:
    """Leaves the exercise for the next day, with no effect on its memory."""
    event = card_events.new_event(learner, card_id, EventKind.BURY, action.request_id, action.now)
    event.question_id = question_id
    _, state = log.current(session, learner.id, card_id)
    return log.append(session, event, replace(state, buried_until=event.day + timedelta(days=1)))


def undoable_event(session: Session, row: QuestionRow) -> EventRow | None:
    return session.scalar(_UNDOABLE, {"user": row.user_id, "question": row.id})


def can_raise_to_easy(session: Session, event: EventRow | None) -> bool:
    return bool(
        event
        and event.rating == Rating.GOOD
        and event.seq == log.current(session, event.user_id, event.card_id)[0]
    )


def raise_to_easy(session: Session, learner: Learner, row: QuestionRow, now: datetime) -> None:
    event = undoable_event(session, row)
    if event and event.rating == Rating.EASY:
        return
    if event is None or not can_raise_to_easy(session, event):
        raise ConflictError("Only an exercise just solved first time, without hints, can be rated Easy.")
    card_events.undo(session, learner, event, Action(None, now))
    card = session.get_one(CardRow, event.card_id)
    card_events.review(session, learner, card, Rating.EASY, Action(None, event.at, event.duration_ms), row.id)


def _after_quiz_question(
    session: Session, learner: Learner, card: CardRow, row: QuestionRow, rating: Rating, action: Action
) -> EventRow | None:
    """A quiz question counts as a review if the exercise was due, or was never studied and is solved unaided.

    Otherwise an exercise that was missed or never studied is brought forward to tomorrow.
    """
    _, state = before = log.current(session, learner.id, card.id)
    today = learner.policy.day(action.now)
    tomorrow = today + timedelta(days=1)
    if state.suspended:
        return None
    is_due = (state.due_day and state.due_day <= today) or (state.due_at and state.due_at <= action.now)
    is_far = state.comes_after(tomorrow)
    is_unstudied = state.stability is None
    if is_due or (is_far and is_unstudied and rating is Rating.GOOD):
        return card_events.review(session, learner, card, rating, action, row.id, before)
    if is_far and (is_unstudied or rating is Rating.AGAIN):
        event = card_events.new_event(learner, card.id, EventKind.RESCHEDULE, action.request_id, action.now)
        event.question_id = row.id
        return log.append(session, event, replace(state, due_day=tomorrow), before)
    return None
