"""Working on one drawn question, whether it is scheduled, in a quiz or extra practice."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, RefusalError, StorageError
from ardoise.services.core import card_events, card_lookup
from ardoise.services.core.card_events import Action, Receipt
from ardoise.services.core.learners import Learner
from ardoise.services.library import lessons
from ardoise.services.questions import (
    attempts,
    drafts,
    exercise_schedule,
    hand_in,
    homework,
    part_view,
    question_clock,
    question_lookup,
    question_view,
    spoken,
)
from ardoise.services.questions.attempts import Answers
from ardoise.services.questions.drafts import Box, Draft
from ardoise.services.questions.part_view import Reading
from ardoise.services.questions.question_clock import Clock
from ardoise.services.questions.question_view import QuestionView
from ardoise.services.questions.wording import Writer
from ardoise.store import log
from ardoise.store.database import Database
from ardoise.store.tables import QuestionRow
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling.state import Rating, State
from ardoise_engine.answers.specification import Typed
from ardoise_engine.marking import mark_submission
from ardoise_engine.standing import Standing, standing
from ardoise_engine.stored_question import from_stored


@dataclass(frozen=True)
class MarkedAnswer:
    question: QuestionView
    receipt: Receipt | None
    """The change that the answer made to the schedule, if any."""


@dataclass(frozen=True)
class Panel:
    """A question as it stands, with what it did to the schedule."""

    question: QuestionView
    receipt: Receipt | None
    request_id: str | None
    """The request that the receipt is for, by which a device can undo it."""
    can_raise_to_easy: bool


@dataclass(frozen=True)
class Submitted:
    """A marked answer. Its question is worded only for a caller that shows it."""

    row: QuestionRow
    is_spoken: bool
    receipt: Receipt | None

    def panel(self, language: str, request_id: str | None) -> Panel:
        is_good = self.receipt is not None and self.receipt.rating == Rating.GOOD
        return Panel(question_view.view(self.row, language), self.receipt, request_id, is_good)


@dataclass(frozen=True)
class QuestionPage:
    panel: Panel
    quiz_id: int | None
    """The quiz to return to. Extra practice has the quiz of the question that it came from."""
    schedule: State | None
    """The state of the card, for a question asked in review."""
    is_unopened: bool
    """The question was drawn in advance, and its exercise may have changed since."""
    lesson: lessons.PassageLink | None
    """The passage that explains the card, for a question asked in review."""


def show(database: Database, learner: Learner, question_id: int, now: datetime) -> QuestionPage:
    hand_in.end_overdue(database, learner, now)
    with database.reading() as session:
        row = question_lookup.find(session, learner, question_id)
        card = card_lookup.with_note_and_deck(session, row.card_id) if row.card_id else None
        return QuestionPage(
            _panel_of(session, row, learner.language),
            session.get_one(QuestionRow, row.origin_id or row.id).quiz_id,
            log.current(session, learner.id, row.card_id)[1] if row.card_id else None,
            row.drawn_from is not None,
            lessons.passage_of(session, card, learner.language) if card else None,
        )


def panel(database: Database, learner: Learner, question_id: int) -> Panel:
    with database.reading() as session:
        return _panel_of(session, question_lookup.find(session, learner, question_id), learner.language)


def _panel_of(session: Session, row: QuestionRow, language: str) -> Panel:
    event = exercise_schedule.undoable_event(session, row) if row.outcome else None
    return Panel(
        question_view.view(row, language),
        card_events.receipt(event) if event else None,
        event.request_id if event else None,
        exercise_schedule.can_raise_to_easy(session, event),
    )


def start_clock(database: Database, learner: Learner, question_id: int, now: datetime) -> Clock | None:
    """Starts the question's own timer when it is first shown, so that a reload or another tab shares it."""
    with database.reading() as session:
        row = question_lookup.find(session, learner, question_id)
    if question_clock.needs_starting(row, now):
        with suppress(StorageError), database.writing(learner.id, keep_queue_cache=True) as session:
            if question_clock.needs_starting(row := question_lookup.find(session, learner, question_id), now):
                row.opened_at = now
    return question_clock.read(row, now)


def reveal(database: Database, learner: Learner, question_id: int, now: datetime) -> None:
    """The learner has answered a spoken question aloud. A second call changes nothing."""
    with database.writing(learner.id, keep_queue_cache=True) as session:
        row = question_lookup.find(session, learner, question_id)
        question = row.question
        if not question.is_spoken:
            raise RefusalError("This question is not a spoken one, so it has no links to show.")
        if spoken.hides_links(row, question):
            _require_open(row, now)
            row.revealed_at = now


def read(database: Database, learner: Learner, question_id: int, part_id: str, typed: Typed) -> Reading:
    question = from_stored(question_lookup.content(database, learner, question_id))
    drafts.require_parts(question, [part_id])
    [part] = [part for part in question.parts if part.id == part_id]
    return part_view.reading_of(part, typed, learner.language, Writer.of(question, learner.language))


def answer_card(
    database: Database, learner: Learner, card_id: int, seq: int, answers: Mapping[str, Typed], action: Action
) -> MarkedAnswer:
    with database.reading() as session:
        if answered_id := question_lookup.answered_by(session, learner, action.request_id):
            row = session.get(QuestionRow, answered_id)
        else:
            if card_lookup.find_card(session, learner, card_id).note.kind != Kind.EXERCISE:
                raise RefusalError("This card is not an exercise: send a rating from 1 to 4.")
            card_events.require_seq(session, learner, card_id, seq)
            row = question_lookup.open_for_card(session, learner, card_id)
    if row is None:
        raise ConflictError("This exercise has no numbers yet. Ask for the next card first.")
    if row.card_id != card_id:
        raise card_events.reused_request()
    return answer(database, learner, row.id, answers, action)


def answer(
    database: Database, learner: Learner, question_id: int, answers: Mapping[str, Typed], action: Action
) -> MarkedAnswer:
    sent = submit(database, learner, question_id, answers, action)
    return MarkedAnswer(question_view.view(sent.row, learner.language, action.request_id), sent.receipt)


def submit(
    database: Database, learner: Learner, question_id: int, answers: Mapping[str, Typed], action: Action
) -> Submitted:
    """The answers are marked before the write lock is taken. `action.now` is when the request arrived."""
    with database.reading() as session:
        row = question_lookup.find(session, learner, question_id)
    question = row.question
    spoken.require_revealed(row, question)
    drafts.require_parts(question, answers)
    if question.is_spoken:
        answers = spoken.with_unticked(question, answers)
    content, marks = row.content, mark_submission(question, answers, learner.language)
    with database.writing(learner.id, keep_queue_cache=True) as session:
        row, answered_id = (
            question_lookup.find(session, learner, question_id),
            question_lookup.answered_by(session, learner, action.request_id),
        )
        event = log.by_request(session, learner.id, action.request_id)
        if (answered_id != row.id) if answered_id else event:
            raise card_events.reused_request()
        if answered_id is None:
            with hand_in.as_on_arrival(session, learner, row, action.now):
                _require_feedback(row, action.now)
                if row.content != content:  # A teacher has just corrected the question.
                    question = row.question
                    marks = mark_submission(question, answers, learner.language)
                typed = Answers(answers, learner.language)
                attempts.record(row, typed, marks, action)
                outcome = standing(question, attempts.history(row), row.hints_used > 0)
                drafts.replace(row, typed, action.now)
                if outcome.is_closed:
                    event = attempts.close(session, learner, row, outcome, action)
    return Submitted(row, question.is_spoken, card_events.receipt(event) if event else None)


def save_draft(
    database: Database, learner: Learner, question_id: int, answers: Mapping[str, Typed], arrived_at: datetime
) -> None:
    """Replaces the previous draft. Nothing is marked until it is submitted or its quiz ends."""
    with database.writing(learner.id, keep_queue_cache=True) as session:
        row = question_lookup.find(session, learner, question_id)
        question = row.question
        spoken.require_revealed(row, question)
        drafts.require_parts(question, answers)
        with hand_in.as_on_arrival(session, learner, row, arrived_at):
            _require_open(row, arrived_at)
            drafts.replace(row, Answers(answers, learner.language), arrived_at)


def save_boxes(
    database: Database, learner: Learner, question_id: int, boxes: Sequence[Box], arrived_at: datetime
) -> Draft:
    """Changes these boxes of the draft. Resending a saved box succeeds even after the question has closed."""
    with database.writing(learner.id, keep_queue_cache=True) as session:
        row = question_lookup.find(session, learner, question_id)
        spoken.require_revealed(row, row.question)
        is_over = row.outcome is not None or homework.is_locked(row) or hand_in.is_late(row, arrived_at)
        if unsaved := drafts.unsaved_boxes(row, boxes, is_over):
            with hand_in.as_on_arrival(session, learner, row, arrived_at):
                _require_open(row, arrived_at)
                drafts.fill(row, unsaved, learner.language, arrived_at)
    return drafts.view(row)


def take_hint(database: Database, learner: Learner, question_id: int, number: int, now: datetime) -> None:
    """Hints are requested by number, so a retry reveals no further hint."""
    with database.writing(learner.id, keep_queue_cache=True) as session:
        row = question_lookup.find(session, learner, question_id)
        _require_feedback(row, now)
        if number and not row.hints_used:
            row.tries_before_hint = len(attempts.submissions(row))
        row.note_opening(now)
        row.hints_used = max(row.hints_used, min(number, len(row.question.hints)))


def show_solution(database: Database, learner: Learner, question_id: int, action: Action) -> None:
    """The answers that are already filled in are marked, and earn their share of the credit."""
    with database.reading() as session:
        draft = attempts.mark_draft(question_lookup.find(session, learner, question_id))
    with database.writing(learner.id, keep_queue_cache=True) as session:
        row = question_lookup.find(session, learner, question_id)
        if row.outcome is None:
            if log.by_request(session, learner.id, action.request_id):
                raise card_events.reused_request()
            _require_feedback(row, action.now)
            attempts.record_draft(row, draft, action.now)
            attempts.close(session, learner, row, Standing.SHOWN, action)


def raise_to_easy(database: Database, learner: Learner, question_id: int, now: datetime) -> None:
    with database.writing(learner.id, keep_queue_cache=True) as session:
        exercise_schedule.raise_to_easy(
            session, learner, question_lookup.find(session, learner, question_id), now
        )


def _require_open(row: QuestionRow, arrived_at: datetime) -> None:
    if hand_in.is_late(row, arrived_at):
        raise ConflictError("Time is up. What was saved before the deadline counts.")
    if row.outcome is not None:
        raise ConflictError("This question is already finished.")
    if homework.is_locked(row):
        raise ConflictError("This attempt is handed in, so its answers can no longer be changed.")


def _require_feedback(row: QuestionRow, now: datetime) -> None:
    _require_open(row, now)
    if row.quiz and row.quiz.feedback_at_end:
        raise ConflictError("This quiz gives no feedback until it is handed in. Save a draft instead.")
