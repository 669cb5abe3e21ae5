"""Starting a quiz, and listing its questions."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property
from itertools import chain
from random import Random

from sqlalchemy import select

from ardoise.errors import ConflictError, NotFoundError, RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver
from ardoise.services.questions import (
    drafts,
    hand_in,
    homework,
    interview,
    new_questions,
    question_view,
    quiz_plan,
    results,
    weak_points,
)
from ardoise.services.questions.drafts import Readiness
from ardoise.services.questions.homework import Homework
from ardoise.services.questions.question_view import QuestionView
from ardoise.services.questions.quiz_plan import Scope
from ardoise.store.database import Database
from ardoise.store.tables import QuestionRow, QuizRow
from ardoise.store.tables.exercises import HOMEWORK, PLACEMENT
from ardoise_engine.question import Question

MAX_MINUTES = 600


class Kind(StrEnum):
    PRACTICE = "practice"
    WEAK = "weak"
    """The quiz asks the learner's weak points, whatever the scope."""
    EXAM = "exam"
    """An exam always gives its feedback at the end."""
    INTERVIEW = interview.KIND
    """A round of spoken questions and calculations. It always gives its feedback after each one."""
    PLACEMENT = PLACEMENT
    """It draws each question after the last is answered, so `placement.start` starts it."""
    HOMEWORK = HOMEWORK
    """An attempt at an assignment, which decides its questions and its deadline."""


KINDS_TO_SET_UP = [kind for kind in Kind if kind not in (Kind.PLACEMENT, Kind.HOMEWORK)]


@dataclass(frozen=True)
class QuizOptions:
    kind: Kind
    scope: Scope
    length: int
    feedback_at_end: bool = False
    minutes: int | None = None
    minutes_each: int = 0
    """In place of `minutes`, a time for each question, since a quiz may be shorter than `length`."""

    @property
    def is_marked_at_end(self) -> bool:
        return self.kind is Kind.EXAM or (self.feedback_at_end and self.kind is not Kind.INTERVIEW)

    def minutes_for(self, length: int) -> int | None:
        return length * self.minutes_each or self.minutes


@dataclass(frozen=True)
class QuizItem:
    """Most requests need few titles and few readinesses, so each is worked out when it is asked for."""

    _row: QuestionRow
    _language: str
    number: int

    @property
    def question_id(self) -> int:
        return self._row.id

    @property
    def is_closed(self) -> bool:
        return self._row.outcome is not None

    @property
    def title(self) -> str:
        return self._row.question.title[self._language]

    @property
    def view(self) -> QuestionView:
        return question_view.view(self._row, self._language)

    @cached_property
    def readiness(self) -> Readiness:
        return drafts.view(self._row).readiness


@dataclass(frozen=True)
class Outline:
    """A quiz's questions, with nothing that reveals whether an answer is right."""

    id: int
    kind: Kind
    feedback_at_end: bool
    seconds_left: float | None
    """This is negative during the grace period that follows the deadline."""
    items: list[QuizItem]
    deadline: datetime | None
    homework: Homework | None
    grace_seconds: float = hand_in.GRACE.total_seconds()

    @property
    def resume_at(self) -> QuizItem | None:
        """The question to continue with, or None once the quiz has ended."""
        if self.homework and self.homework.marks_at:
            return None
        left = [item for item in self.items if not item.is_closed]
        unanswered = (item for item in left if self.feedback_at_end and item.readiness is not Readiness.READY)
        return next(chain(unanswered, left), None)


def start(
    database: Database, learner: Learner, options: QuizOptions, request_id: str, now: datetime, rng: Random
) -> int:
    """Returns the quiz's id. A retry with the same `request_id` returns the same quiz."""
    quiz_plan.require_length(options.length)
    if (minutes := options.minutes_for(options.length)) is not None and not 1 <= minutes <= MAX_MINUTES:
        raise RefusalError("A timer runs for 1 to %(most)s minutes.", most=MAX_MINUTES)
    same_request = select(QuizRow.id).filter_by(user_id=learner.id, request_id=request_id)
    with database.reading() as session:
        if quiz_id := session.scalar(same_request):
            return quiz_id
    questions = _questions(database, learner, options, now, rng)
    minutes = options.minutes_for(len(questions))
    quiz = QuizRow(
        user_id=learner.id,
        request_id=request_id,
        kind=options.kind,
        feedback_at_end=options.is_marked_at_end,
        created_at=now,
        deadline=now + timedelta(minutes=minutes) if minutes else None,
    )
    for position, question in enumerate(questions):
        quiz.questions.append(new_questions.new_row(learner, question, now))
        quiz.questions[-1].position = position
    with database.writing(learner.id) as session:
        if quiz_id := session.scalar(same_request):
            return quiz_id
        session.add(quiz)
    return quiz.id


def redo_misses(
    database: Database, learner: Learner, quiz_id: int, request_id: str, now: datetime, rng: Random
) -> int:
    """Starts a practice quiz on the missed families, with new numbers. A round is redone as a round."""
    past = results.show(database, learner, quiz_id, now)
    if past.homework and past.homework.marks_at:
        raise ConflictError("This attempt is not marked until its assignment has closed for everyone.")
    misses, kind = past.misses, Kind.INTERVIEW if past.kind == Kind.INTERVIEW else Kind.PRACTICE
    with database.reading() as session:
        available = exercise_resolver.available(session, learner, {question.family for question in misses})
    families = [question.family for question in misses if question.family in available]
    if not misses:
        raise RefusalError("This quiz has no misses to redo.")
    if not families:
        raise RefusalError("The exercises that you missed are no longer among your cards. Start a new quiz.")
    options = QuizOptions(kind, Scope(families=families), len(families))
    return start(database, learner, options, request_id, now, rng)


def outline(database: Database, learner: Learner, quiz_id: int, now: datetime) -> Outline:
    hand_in.end_overdue(database, learner, now)
    with database.reading() as session:
        quiz = hand_in.find_quiz(session, learner, quiz_id)
        assigned = homework.describe(session, quiz)
    items = [QuizItem(row, learner.language, number) for number, row in enumerate(quiz.questions, 1)]
    seconds_left = (quiz.deadline - now).total_seconds() if quiz.deadline and not quiz.finished_at else None
    return Outline(
        quiz.id, Kind(quiz.kind), quiz.feedback_at_end, seconds_left, items, quiz.deadline, assigned
    )


def deadline(database: Database, learner: Learner, quiz_id: int) -> datetime | None:
    """An open page of homework asks for this every minute, so it reads one row and hands nothing in."""
    with database.reading() as session:
        quiz = session.get(QuizRow, quiz_id)
        if quiz is None or quiz.user_id != learner.id:
            raise NotFoundError("There is no quiz %(id)s.", id=quiz_id)
        return None if quiz.finished_at else quiz.deadline


def _questions(
    database: Database, learner: Learner, options: QuizOptions, now: datetime, rng: Random
) -> list[Question]:
    scope, length = options.scope, options.length
    if options.kind is Kind.INTERVIEW and not scope.families:
        return interview.questions(database, learner, scope.deck, length, now, rng)
    if options.kind is Kind.WEAK:
        scope = Scope(families=weak_points.for_quiz(database, learner, length, now, options.is_marked_at_end))
    else:
        scope = quiz_plan.without_switched_off(database, learner, scope, now)
    if options.is_marked_at_end:
        quiz_plan.require_written(scope)
    return quiz_plan.questions(database, learner, scope, length, rng)
