"""Starting an attempt at an assignment, and keeping its deadline. An attempt is a quiz of the student's."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from random import Random

from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, RefusalError, StorageError
from ardoise.services.core import card_events, learners
from ardoise.services.core.learners import Learner
from ardoise.services.questions import hand_in, new_questions, quiz_plan
from ardoise.services.teaching import items, roles
from ardoise.store.database import Database
from ardoise.store.tables import (
    AssignmentRow,
    ExtraTimeRow,
    ItemRow,
    MarkRow,
    MemberRow,
    QuestionRow,
    QuizRow,
    SubmissionRow,
    UserRow,
)
from ardoise.store.tables.exercises import HOMEWORK
from ardoise_engine.question import Question
from ardoise_engine.stored_question import from_stored

MOST_WAIT = timedelta(minutes=2)
"""How long a timer waits for the questions to be shown. After that it runs, even if they never are."""

# Every page of every quiz runs this statement, so it is built once.
_UNSHOWN = (
    select(QuizRow, QuestionRow, AssignmentRow, SubmissionRow.is_trial)
    .select_from(QuizRow)
    .where(QuizRow.id == bindparam("quiz"), QuizRow.user_id == bindparam("user"))
    .where(QuizRow.finished_at.is_(None))
    .join(QuizRow.questions)
    .join(SubmissionRow, SubmissionRow.quiz_id == QuizRow.id)
    .join(AssignmentRow, AssignmentRow.id == SubmissionRow.assignment_id)
    .where(QuestionRow.position == 0, QuestionRow.opened_at.is_(None), AssignmentRow.minutes.is_not(None))
)


def start(
    database: Database,
    learner: Learner,
    assignment_id: int,
    request_id: str,
    now: datetime,
    rng: Random,
    arrived_at: datetime | None = None,
) -> int:
    """Returns the quiz's id. A retry returns the same quiz, and so does any start while one is running.

    The close is checked against `arrived_at`, for a request that had to wait its turn.
    """
    arrived_at = arrived_at or now
    hand_in.end_overdue(database, learner, now)
    with database.reading() as session:
        if quiz_id := _existing(session, learner, assignment_id, request_id, now, arrived_at):
            return quiz_id
    items.refresh_copies(database, assignment_id, now)
    while True:
        with database.reading() as session:
            assignment, member = roles.assignment(session, learner, assignment_id)
            asked = _asked_items(assignment)
            earlier = _last_questions(session, learner, assignment_id)
        questions = [new_questions.new_row(learner, each, now) for each in _draw(asked, earlier, member, rng)]
        with database.writing(learner.id, keep_queue_cache=True) as session:
            if quiz_id := _existing(session, learner, assignment_id, request_id, now, arrived_at):
                return quiz_id
            assignment, member = roles.assignment(session, learner, assignment_id)
            # If a teacher corrected or dropped an item during the draw, the questions are drawn again.
            if _versions(_asked_items(assignment)) == _versions(asked):
                return _add(session, learner, assignment, member, questions, request_id, now)


def start_timer(database: Database, learner: Learner, quiz_id: int, now: datetime) -> None:
    """Call it before showing a quiz's questions. The first call dates a timed attempt's start from now.

    When a whole class starts at once, the questions come long after the tap. No student pays for that wait.
    """
    whose = {"quiz": quiz_id, "user": learner.id}
    with database.reading() as session:
        if session.execute(_UNSHOWN, whose).first() is None:
            return
    # A full disk must not hide the questions.
    with suppress(StorageError), database.writing(learner.id, keep_queue_cache=True) as session:
        for quiz, first, assignment, is_trial in session.execute(_UNSHOWN, whose).all():
            first.opened_at = now
            quiz.created_at = min(now, quiz.created_at + MOST_WAIT)
            extra = session.get(ExtraTimeRow, (assignment.id, learner.id))
            quiz.deadline = _deadline(assignment, extra, quiz.created_at, is_trial)


def settle(database: Database, assignment_id: int, now: datetime) -> None:
    """Hands in every overdue attempt, since a student may never come back to have theirs handed in.

    Each is marked outside the write lock and saved by itself, so others can write and no progress is lost.
    """
    overdue = (
        _running(assignment_id)
        .join(UserRow, UserRow.id == QuizRow.user_id)
        .where(QuizRow.deadline <= now - hand_in.GRACE)
        .with_only_columns(QuizRow.id, UserRow)
    )
    with database.reading() as session:
        found = [(quiz_id, learners.from_row(user)) for quiz_id, user in session.execute(overdue)]
    for quiz_id, student in found:
        hand_in.hand_in(database, student, quiz_id, now)


def follow_times(session: Session, assignment: AssignmentRow) -> None:
    """Moves the deadline of each running attempt. Call it once the times or the extra time have changed."""
    session.flush()
    for quiz, is_trial in session.execute(_running(assignment.id).add_columns(SubmissionRow.is_trial)).all():
        extra = session.get(ExtraTimeRow, (assignment.id, quiz.user_id))
        quiz.deadline = _deadline(assignment, extra, quiz.created_at, is_trial)


def close_for(assignment: AssignmentRow, extra: ExtraTimeRow | None) -> datetime:
    """Extra time never shortens an assignment, even if the close has since been moved past it."""
    return max(assignment.closes_at, extra.closes_at) if extra and extra.closes_at else assignment.closes_at


def minutes_for(assignment: AssignmentRow, extra: ExtraTimeRow | None) -> int | None:
    return assignment.minutes and assignment.minutes + (extra.minutes if extra else 0)


def _deadline(
    assignment: AssignmentRow, extra: ExtraTimeRow | None, started_at: datetime, is_trial: bool
) -> datetime | None:
    minutes = minutes_for(assignment, extra)
    limits = [started_at + timedelta(minutes=minutes)] if minutes else []
    return min(limits if is_trial else [*limits, close_for(assignment, extra)], default=None)


def _quizzes(assignment_id: int) -> Select[QuizRow]:
    of_assignment = select(QuizRow).join(SubmissionRow, SubmissionRow.quiz_id == QuizRow.id)
    return of_assignment.where(SubmissionRow.assignment_id == assignment_id)


def _running(assignment_id: int) -> Select[QuizRow]:
    return _quizzes(assignment_id).where(QuizRow.finished_at.is_(None))


def _existing(
    session: Session,
    learner: Learner,
    assignment_id: int,
    request_id: str,
    now: datetime,
    arrived_at: datetime,
) -> int | None:
    """The attempt to return in place of a new one. If there is none, this checks that one may start."""
    assignment, member = roles.assignment(session, learner, assignment_id)
    own = session.scalars(_quizzes(assignment_id).where(SubmissionRow.user_id == learner.id)).all()
    if retried := session.scalar(select(QuizRow).filter_by(user_id=learner.id, request_id=request_id)):
        if retried not in own:
            raise card_events.reused_request()
        return retried.id
    if running := [quiz.id for quiz in own if quiz.finished_at is None]:
        return running[0]
    if member.is_teacher:
        return None
    if now < assignment.opens_at:
        raise ConflictError("This assignment is not open yet. Its page says when it opens.")
    if arrived_at >= close_for(assignment, session.get(ExtraTimeRow, (assignment_id, learner.id))):
        raise ConflictError("This assignment has closed. Ask your teacher if you need more time.")
    if len(own) >= assignment.most_attempts:
        raise ConflictError("You have no attempt left at this assignment.")
    return None


def _asked_items(assignment: AssignmentRow) -> list[ItemRow]:
    if asked := [item for item in assignment.items if not item.is_dropped]:
        return asked
    raise ConflictError("Every question of this assignment was dropped, so there is nothing to answer.")


def _versions(asked: Sequence[ItemRow]) -> list[tuple[int, int]]:
    return [(item.id, item.revision) for item in asked]


def _last_questions(session: Session, learner: Learner, assignment_id: int) -> list[Question]:
    last = select(func.max(SubmissionRow.quiz_id)).filter_by(assignment_id=assignment_id, user_id=learner.id)
    contents = select(QuestionRow.content).where(QuestionRow.quiz_id == last.scalar_subquery())
    return [from_stored(content) for content in session.scalars(contents)]


def _draw(
    asked: Sequence[ItemRow], earlier: Sequence[Question], member: MemberRow, rng: Random
) -> list[Question]:
    drawn: list[Question] = []
    for number, item in enumerate(asked, 1):
        seen = [each.given for each in (*earlier, *drawn) if each.family == item.key and not each.is_fixed]
        try:
            drawn.append(quiz_plan.draw(items.exercise(item), rng, unlike=seen))
        except RefusalError:
            if member.is_teacher:
                raise
            # The reason may quote the exercise's definition.
            raise ConflictError(
                "Question %(number)s could not be drawn, and no attempt was used. "
                "Try again, and tell your teacher if it happens again.",
                number=number,
            ) from None
    return drawn


def _add(
    session: Session,
    learner: Learner,
    assignment: AssignmentRow,
    member: MemberRow,
    questions: list[QuestionRow],
    request_id: str,
    now: datetime,
) -> int:
    extra, is_trial = session.get(ExtraTimeRow, (assignment.id, learner.id)), member.is_teacher
    quiz = QuizRow(
        user_id=learner.id,
        request_id=request_id,
        kind=HOMEWORK,
        feedback_at_end=not assignment.feedback_at_once,
        created_at=now,
        deadline=_deadline(assignment, extra, now, is_trial),
        questions=questions,
    )
    for position, row in enumerate(quiz.questions):
        row.position = position
    session.add(quiz)
    session.flush()
    session.add(
        SubmissionRow(quiz_id=quiz.id, assignment_id=assignment.id, user_id=learner.id, is_trial=is_trial)
    )
    session.flush()
    if not is_trial:
        session.add_all(
            MarkRow(question_id=row.id, quiz_id=quiz.id, item_id=item.id, user_id=learner.id)
            for row, item in zip(quiz.questions, _asked_items(assignment), strict=True)
        )
    return quiz.id
