"""Taking a placement test: a quiz with one try at each question, whose next question follows each answer.

Nothing is stored but the quiz. What the test believes is worked out again from its answers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil
from random import Random

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, NotFoundError, RefusalError
from ardoise.services.core import card_events
from ardoise.services.core.card_events import Action
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver
from ardoise.services.questions import (
    attempts,
    drafts,
    hand_in,
    new_questions,
    placement_stock,
    question_view,
    quiz_plan,
)
from ardoise.services.questions.attempts import Answers
from ardoise.services.questions.placement_stock import BUDGET_SECONDS, Asked
from ardoise.services.questions.question_view import QuestionView
from ardoise.store.database import Database
from ardoise.store.tables import QuestionRow, QuizRow
from ardoise.store.tables.exercises import PLACEMENT
from ardoise_cards.placement.terms import Result
from ardoise_engine.answers.specification import Typed
from ardoise_engine.marking import is_readable, mark_submission
from ardoise_engine.question import Question
from ardoise_engine.standing import Standing, final_standing

# The question that is open when the test is stopped ends with none of these, unless it was answered.
_RESULTS: Mapping[str | None, Result] = {
    Standing.UNAIDED: Result.RIGHT,
    Standing.ROUNDED: Result.RIGHT,
    Standing.MISSED: Result.WRONG,
    Standing.SHOWN: Result.PASSED,
}
_REMINDED_FOR = timedelta(days=3)


@dataclass(frozen=True)
class Offer:
    decks: dict[str, str]
    """The titles of the decks that a new test would cover, by name, or none if it has nothing to ask."""
    skills: int
    latest_id: int | None
    is_under_way: bool
    is_all_started: bool
    minutes: int = BUDGET_SECONDS // 60


@dataclass(frozen=True)
class Step:
    question: QuestionView
    number: int
    share_done: float
    minutes_left: int


def offer(database: Database, learner: Learner, now: datetime) -> Offer:
    with database.reading() as session:
        stock = placement_stock.load(session, learner, now, Random(0))
        latest = session.scalar(_tests(learner).limit(1))
    covered = [stock.skills[place] for place in sorted(stock.open_places)] if stock.keys else []
    titles = {skill.deck: skill.deck_title for skill in covered}
    is_under_way = latest is not None and latest.finished_at is None
    is_all_started = bool(stock.skills) and not (
        stock.open_places or stock.untested_decks or stock.skills_left_out
    )
    return Offer(titles, len(covered), latest.id if latest else None, is_under_way, is_all_started)


def paused_id(database: Database, learner: Learner, now: datetime) -> int | None:
    """The test that was begun lately and left unfinished. An older one is taken to be given up."""
    paused = _tests(learner).where(QuizRow.finished_at.is_(None), QuizRow.created_at > now - _REMINDED_FOR)
    with database.reading() as session:
        return session.scalar(paused.with_only_columns(QuizRow.id))


def start(database: Database, learner: Learner, request_id: str, now: datetime, rng: Random) -> int:
    """Returns the quiz's id. A test that is under way is taken up again, so there is never a second one."""
    existing = _tests(learner).where((QuizRow.request_id == request_id) | QuizRow.finished_at.is_(None))
    with database.reading() as session:
        if quiz := session.scalar(existing):
            return quiz.id
    question = _next_question(database, learner, [], now, rng)
    if question is None:
        raise RefusalError(
            "There is nothing to ask: no skill with new cards has an exercise or a multiple-choice card."
        )
    with database.writing(learner.id, keep_queue_cache=True) as session:
        if quiz := session.scalar(existing):
            return quiz.id
        if session.scalar(select(QuizRow.id).filter_by(user_id=learner.id, request_id=request_id)):
            raise card_events.reused_request()
        quiz = QuizRow(
            user_id=learner.id, request_id=request_id, kind=PLACEMENT, feedback_at_end=True, created_at=now
        )
        _append(quiz, learner, question, now)
        session.add(quiz)
    return quiz.id


def step(database: Database, learner: Learner, quiz_id: int) -> Step | None:
    """The question to answer, or None once the test has ended."""
    with database.reading() as session:
        quiz = find(session, learner, quiz_id)
    if quiz.finished_at:
        return None
    spent = placement_stock.seconds_spent(asked_in(quiz))
    question = question_view.view(quiz.questions[-1], learner.language)
    return Step(question, len(quiz.questions), spent / BUDGET_SECONDS, ceil((BUDGET_SECONDS - spent) / 60))


def answer(
    database: Database,
    learner: Learner,
    quiz_id: int,
    question_id: int,
    typed: Mapping[str, Typed] | None,
    action: Action,
    rng: Random,
) -> None:
    """`typed` is None for "I don't know". An answer that cannot be read leaves the question open."""
    with database.reading() as session:
        quiz = find(session, learner, quiz_id)
    if (row := _still_open(quiz, question_id, typed, action)) is None:
        return
    question = row.question
    drafts.require_parts(question, typed or ())
    marks = {} if typed is None else mark_submission(question, typed, learner.language)
    outcome = None
    if typed is None:
        outcome = Standing.SHOWN
    elif is_readable(question, marks):
        outcome = final_standing(question, [marks], hinted=False)
    following = None
    if outcome:
        asked = [*asked_in(quiz), (row.family, placement_stock.probe_of(question), _RESULTS[outcome])]
        following = _next_question(database, learner, asked, action.now, rng)
    with database.writing(learner.id, keep_queue_cache=True) as session:
        quiz = find(session, learner, quiz_id)
        if (row := _still_open(quiz, question_id, typed, action)) is None:
            return
        if typed is not None:
            attempts.record(row, Answers(typed, learner.language), marks, action)
            drafts.replace(row, Answers(typed, learner.language), action.now)
        if following:  # It comes first, since closing a quiz's last open question ends the quiz.
            _append(quiz, learner, following, action.now)
        if outcome:
            attempts.close(session, learner, row, outcome, action)


def stop(database: Database, learner: Learner, quiz_id: int, now: datetime) -> None:
    with database.reading() as session:
        find(session, learner, quiz_id)
    hand_in.hand_in(database, learner, quiz_id, now)


def find(session: Session, learner: Learner, quiz_id: int) -> QuizRow:
    quiz = hand_in.find_quiz(session, learner, quiz_id)
    if quiz.kind != PLACEMENT:
        raise NotFoundError("Quiz %(id)s is not a placement test.", id=quiz_id)
    return quiz


def asked_in(quiz: QuizRow) -> list[Asked]:
    return [
        (row.family, placement_stock.probe_of(row.question), _RESULTS[row.outcome])
        for row in quiz.questions
        if row.outcome in _RESULTS
    ]


def _tests(learner: Learner) -> Select[QuizRow]:
    return select(QuizRow).filter_by(user_id=learner.id, kind=PLACEMENT).order_by(QuizRow.id.desc())


def _still_open(
    quiz: QuizRow, question_id: int, typed: Mapping[str, Typed] | None, action: Action
) -> QuestionRow | None:
    """None if the request repeats one that was carried out."""
    row = next((row for row in quiz.questions if row.id == question_id), None)
    if row is None:
        raise NotFoundError("There is no question %(id)s.", id=question_id)
    if typed is None and row.outcome == Standing.SHOWN:
        return None
    if typed is not None and any(attempt.request_id == action.request_id for attempt in row.attempts):
        return None
    if row.outcome:
        raise ConflictError("That question was already finished, so this answer was not counted.")
    return row


def _next_question(
    database: Database, learner: Learner, asked: Sequence[Asked], now: datetime, rng: Random
) -> Question | None:
    def draw(key: str) -> Question:
        with database.reading() as session:
            exercise = exercise_resolver.find(session, learner, key)
        return quiz_plan.draw(exercise, rng)

    with database.reading() as session:
        stock = placement_stock.load(session, learner, now, rng)
    return stock.next_question(asked, draw)


def _append(quiz: QuizRow, learner: Learner, question: Question, now: datetime) -> None:
    row = new_questions.new_row(learner, question, now)
    row.position = len(quiz.questions)
    quiz.questions.append(row)
