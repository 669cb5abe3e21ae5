"""Exercises without a connection: a question that is drawn in advance, and the one answer committed to it.

The device holds the solution, so this serves daily review only. The learner has seen that solution by the
time their answer arrives, so the answer always closes its question.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from random import Random

from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, NotFoundError, RefusalError
from ardoise.services.core import card_events
from ardoise.services.core.card_events import Action
from ardoise.services.core.learners import Learner
from ardoise.services.questions import (
    attempts,
    drafts,
    exercise_schedule,
    new_questions,
    part_view,
    question_lookup,
    question_view,
)
from ardoise.services.questions.attempts import Answers, MarkedDraft
from ardoise.services.questions.exercises import MarkedAnswer
from ardoise.services.questions.part_view import PartView
from ardoise.services.questions.wording import Writer
from ardoise.store import log
from ardoise.store.database import Database
from ardoise.store.tables import EventRow, QuestionRow
from ardoise_engine.answers.specification import Typed
from ardoise_engine.marking import Mark, is_begun, is_readable, mark_handed_in
from ardoise_engine.question import Question
from ardoise_engine.standing import Standing, final_standing
from ardoise_engine.symbols import Symbols, symbols_for
from ardoise_messages import Message


@dataclass(frozen=True)
class QuestionInAdvance:
    """The statement and the solution are HTML. The parts are empty, and have their keys."""

    id: int
    title: str
    heading: str
    statement: str
    parts: list[PartView]
    symbols: Symbols
    solution: str
    hints_left: int
    hints: Sequence[str] = ()
    standing: Standing = Standing.UNANSWERED


def draw(
    database: Database, learner: Learner, card_ids: Sequence[int], now: datetime, rng: Random
) -> dict[int, QuestionInAdvance | Message]:
    """Each exercise card's open question, which is drawn if need be, or the reason why it has none."""
    if not card_ids:
        return {}
    rows = new_questions.rows_for_cards(database, learner, card_ids, now, rng, is_opening=False)
    return {
        card_id: row if isinstance(row, Message) else _with_solution(row, learner.language)
        for card_id, row in rows.items()
    }


def commit(
    database: Database,
    learner: Learner,
    question_id: int,
    answers: Mapping[str, Typed],
    action: Action,
    language: str,
) -> MarkedAnswer:
    """Marks the only try. `action.now` is when the learner gave it, and `language` what they typed it in.

    The receipt is None if the answer could not be read: the card stays due, and gets new numbers.
    """
    with database.reading() as session:
        question = _find(session, learner, question_id).question
    drafts.require_parts(question, answers)
    blank = {part.id: Mark(None) for part in question.required}
    marked = MarkedDraft(Answers(answers, language), {**blank, **mark_handed_in(question, answers, language)})
    with database.writing(learner.id, keep_queue_cache=True) as session:
        row = _find(session, learner, question_id)
        answered_id = question_lookup.answered_by(session, learner, action.request_id)
        event = log.by_request(session, learner.id, action.request_id)
        if answered_id not in (None, row.id) or (event and event.question_id != row.id):
            raise card_events.reused_request()
        if row.outcome is None:
            action = replace(action, now=max(action.now, row.created_at))
            _prepare(session, learner, row, action.now)
            _record(row, question, marked, action)
            event = _close(session, learner, row, question, marked, action)
        elif answered_id is None and event is None:
            raise ConflictError("This question was already finished, so this answer was not counted.")
    if row.card_id is None:
        raise ConflictError("This exercise was studied or rescheduled since, so this answer was not counted.")
    shown = question_view.view(row, learner.language)
    return MarkedAnswer(shown, card_events.receipt(event) if event else None)


def _with_solution(row: QuestionRow, language: str) -> QuestionInAdvance:
    question = row.question
    writer = Writer.of(question, language)
    return QuestionInAdvance(
        id=row.id,
        title=question.title[language],
        heading=question.heading(language),
        statement=writer.block(question.statement, question.figure),
        parts=[part_view.blank(part, True, writer) for part in question.parts],
        symbols=symbols_for(question),
        solution=writer.block(question.solution, question.solution_figure),
        hints_left=len(question.hints),
    )


def _find(session: Session, learner: Learner, question_id: int) -> QuestionRow:
    try:
        row = question_lookup.find(session, learner, question_id)
    except NotFoundError:
        raise NotFoundError("This exercise is no longer among your cards, so it cannot be marked.") from None
    if row.quiz_id is not None or row.origin_id is not None:
        raise RefusalError("Only an exercise of the daily review can be answered without a connection.")
    return row


def _prepare(session: Session, learner: Learner, row: QuestionRow, answered_at: datetime) -> None:
    """Takes the question out of the schedule if its card has moved on. A check starts with no hints."""
    if exercise_schedule.has_moved_on(session, row, min(answered_at, row.replaced_at or answered_at)):
        row.card_id = None
    elif new_questions.predates_claim(session, learner, row, answered_at):
        row.hints_used, row.tries_before_hint, row.attempts = 0, None, []


def _record(row: QuestionRow, question: Question, marked: MarkedDraft, action: Action) -> None:
    """The page may have sent this request as an ordinary try, and lost the reply. It is still one try."""
    sent = {each.part_id: each for each in row.attempts if each.request_id == action.request_id}
    is_same = all(each.typed == marked.answers.by_part.get(name) for name, each in sent.items())
    if is_same and is_readable(question, attempts.marks(sent)):
        return
    attempts.record(row, marked.answers, marked.marks, replace(action, request_id=None) if sent else action)
    row.draft = asdict(marked.answers)


def _close(
    session: Session,
    learner: Learner,
    row: QuestionRow,
    question: Question,
    marked: MarkedDraft,
    action: Action,
) -> EventRow | None:
    is_hinted = row.hints_used > 0
    *earlier, last = attempts.history(row)
    counted = [marks for marks in earlier if is_readable(question, marks)]
    outcome = final_standing(question, [*counted, last], is_hinted)
    if outcome is Standing.UNFINISHED or not any(map(is_begun, marked.answers.by_part.values())):
        outcome = Standing.SHOWN
    elif is_hinted and outcome in (Standing.ROUNDED, Standing.UNMARKED):
        outcome = Standing.HINTED if outcome is Standing.ROUNDED else Standing.SHOWN
    event = attempts.close(session, learner, row, outcome, action)
    if outcome is Standing.UNMARKED and question.is_fixed and row.card_id:
        # The next draw would be the question whose solution was just shown.
        return exercise_schedule.put_off(session, learner, row.card_id, row.id, action)
    return event
