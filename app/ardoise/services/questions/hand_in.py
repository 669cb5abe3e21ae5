"""Ending a quiz, by choice or at its deadline: its drafts are marked and its questions closed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, selectinload

from ardoise.errors import ConflictError, NotFoundError
from ardoise.services.core import card_events
from ardoise.services.core.card_events import Action
from ardoise.services.core.learners import Learner
from ardoise.services.questions import attempts, exercise_schedule, homework
from ardoise.services.questions.attempts import MarkedDraft
from ardoise.store.database import Database
from ardoise.store.tables import QuestionRow, QuizRow
from ardoise.store.tables.exercises import HOMEWORK
from ardoise_engine.standing import Standing, final_standing, standing

GRACE = timedelta(seconds=5)
"""The time allowed after the deadline, so that an answer typed in time can still cross the network."""

# Every request of a learner who sits a timed quiz runs this statement, so it is built once.
_OVERDUE = (
    select(QuizRow.id)
    .filter_by(user_id=bindparam("user"), finished_at=None)
    .where(QuizRow.deadline <= bindparam("latest"))
    .where((QuizRow.kind != HOMEWORK) | (QuizRow.deadline <= bindparam("latest_homework")))
    .order_by(QuizRow.deadline, QuizRow.id)
)


def hand_in(database: Database, learner: Learner, quiz_id: int, now: datetime) -> None:
    """Does nothing to a quiz that has ended. An overdue quiz is dated at the end of its grace period."""
    with database.reading() as session:
        quiz = find_quiz(session, learner, quiz_id)
        if quiz.finished_at and homework.withholds(session, quiz):
            return
    drafts = {row.id: attempts.mark_draft(row) for row in _open_questions(quiz)}
    with database.writing(learner.id) as session:
        quiz = find_quiz(session, learner, quiz_id)
        ended_at = min(now, quiz.deadline + GRACE) if quiz.deadline else now
        if not homework.withholds(session, quiz):
            _close(session, learner, {row: drafts[row.id] for row in _open_questions(quiz)}, ended_at)
        elif quiz.finished_at is None:
            # Until its release this may lie in the grace period, since it tells which saves came in time.
            quiz.finished_at = ended_at
            tries = {row: [attempts.up_to_date(row, drafts[row.id]).marks] for row in quiz.questions}
            homework.record_marks(session, tries)


def close_locked(session: Session, learner: Learner, quiz_id: int) -> None:
    """Closes the questions of a locked attempt, with the time and the marks of its hand-in."""
    quiz = find_quiz(session, learner, quiz_id)
    if ended_at := quiz.finished_at:
        kept = homework.kept_marks(session, quiz_id)
        drafts = {row: attempts.with_marks(row, kept.get(row.id)) for row in _open_questions(quiz)}
        _close(session, learner, drafts, ended_at)


def end_overdue(database: Database, learner: Learner, now: datetime, grace: timedelta = GRACE) -> None:
    """Hands in overdue quizzes. No timer runs, so this is called on the learner's next request.

    Homework always has its whole grace period, whatever `grace` is.
    """
    if not learner.may_have_timed_quiz:
        return
    whose = {"user": learner.id, "latest": now - grace, "latest_homework": now - GRACE}
    with database.reading() as session:
        overdue = session.connection().scalars(_OVERDUE, whose).all()
    for quiz_id in overdue:
        hand_in(database, learner, quiz_id, now)


def is_late(row: QuestionRow, arrived_at: datetime) -> bool:
    return bool(row.quiz and row.quiz.deadline and row.quiz.deadline + GRACE <= arrived_at)


@contextmanager
def as_on_arrival(
    session: Session, learner: Learner, row: QuestionRow, arrived_at: datetime
) -> Iterator[None]:
    """If the quiz ended while this request waited its turn, reopens the question, then marks it again.

    No key was shown before the quiz ended, so a request that arrived earlier cannot have used one.
    """
    quiz, ended_at = row.quiz, row.closed_at
    if quiz and (locked_at := quiz.finished_at) and arrived_at < locked_at and homework.is_locked(row):
        quiz.finished_at = None
        yield
        homework.record_mark(session, row, [attempts.mark_draft(row).marks])
        quiz.finished_at = locked_at
        return
    if quiz is None or ended_at is None or ended_at <= arrived_at or not _was_handed_in(row):
        yield
        return
    finished_at, quiz.finished_at = quiz.finished_at, None
    # A family's questions share one exercise, whose events can only be undone from the latest back.
    same_family = [each for each in quiz.questions if each.family == row.family and _was_handed_in(each)]
    for each in reversed(same_family):
        _reopen(session, learner, each, ended_at)
    yield
    drafts = {each: attempts.mark_draft(each) for each in same_family if each.outcome is None}
    _close(session, learner, drafts, ended_at)
    quiz.finished_at = finished_at


def find_quiz(session: Session, learner: Learner, quiz_id: int) -> QuizRow:
    whole = selectinload(QuizRow.questions).selectinload(QuestionRow.attempts)
    quiz = session.get(QuizRow, quiz_id, options=[whole])
    if quiz is None or quiz.user_id != learner.id:
        raise NotFoundError("There is no quiz %(id)s.", id=quiz_id)
    return quiz


def _open_questions(quiz: QuizRow) -> list[QuestionRow]:
    return [row for row in quiz.questions if row.outcome is None]


def _close(
    session: Session, learner: Learner, drafts: Mapping[QuestionRow, MarkedDraft], at: datetime
) -> None:
    outcomes = {
        row: final_standing(row.question, attempts.record_draft(row, draft, at), row.hints_used > 0)
        for row, draft in drafts.items()
    }
    attempts.close_together(session, learner, outcomes, Action(None, at))


def _was_handed_in(row: QuestionRow) -> bool:
    """Whether the hand-in closed this question, and not the learner's tries or a look at the solution."""
    own = [tried for tried in attempts.submissions(row) if all(part.request_id for part in tried.values())]
    reached = standing(row.question, list(map(attempts.marks, own)), row.hints_used > 0)
    return row.outcome != Standing.SHOWN and not reached.is_closed


def _reopen(session: Session, learner: Learner, row: QuestionRow, at: datetime) -> None:
    if event := exercise_schedule.undoable_event(session, row):
        with suppress(ConflictError):  # The exercise has been studied since, and that later result stands.
            card_events.undo(session, learner, event, Action(None, at))
    row.attempts = [attempt for attempt in row.attempts if attempt.request_id]
    row.outcome = row.credit = row.closed_at = None
