"""A student's assignments as they see them: when each closes, their attempts, and the marks released."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Select, exists, func, select
from sqlalchemy.orm import Session, aliased

from ardoise.services.core.learners import Learner
from ardoise.services.questions.homework import last_close_column
from ardoise.services.teaching import attempts, roles, scores
from ardoise.store.database import Database
from ardoise.store.tables import (
    AssignmentRow,
    ClassRow,
    ExtraTimeRow,
    ItemRow,
    MarkRow,
    MemberRow,
    QuestionRow,
    QuizRow,
    SubmissionRow,
)

_RECENT = timedelta(days=7)
"""Today shows a mark for this long."""


@dataclass(frozen=True)
class Attempt:
    quiz_id: int
    started_at: datetime
    deadline: datetime | None
    is_running: bool
    released_at: datetime | None
    score: float | None
    """None until the attempt is released."""
    out_of: int
    """An item that was dropped as the attempt began was not asked, even if it has since been restored."""


@dataclass(frozen=True)
class OwnHomework:
    """The close and the timer include the student's extra time."""

    id: int
    title: str
    class_id: int
    class_name: str
    opens_at: datetime
    closes_at: datetime
    marks_at: datetime | None
    """With feedback after the close, when the assignment closes for everyone."""
    minutes: int | None
    most_attempts: int
    length: int
    is_trial: bool
    now: datetime
    attempts: list[Attempt]

    @property
    def running(self) -> Attempt | None:
        return next((attempt for attempt in self.attempts if attempt.is_running), None)

    @property
    def best(self) -> Attempt | None:
        marked = [attempt for attempt in self.attempts if attempt.score is not None]
        return scores.best(marked) if marked else None

    @property
    def attempts_left(self) -> int:
        return max(0, self.most_attempts - len(self.attempts))

    @property
    def can_start(self) -> bool:
        is_open = self.opens_at <= self.now < self.closes_at
        return bool(self.length and not self.running and (self.is_trial or (is_open and self.attempts_left)))

    @property
    def close_cuts_timer(self) -> bool:
        return bool(self.minutes and self.now + timedelta(minutes=self.minutes) > self.closes_at)


@dataclass(frozen=True)
class Agenda:
    to_do: list[OwnHomework]
    """A running attempt comes first, then what was never begun, each by its close."""
    handed_in: list[OwnHomework]
    """What was marked lately, then what waits for its marks."""


def show(database: Database, learner: Learner, assignment_id: int, now: datetime) -> OwnHomework:
    """A teacher gets the page that a student would, with their own trials."""
    with database.reading() as session:
        roles.assignment(session, learner, assignment_id)
        [found] = _load(session, learner, now, AssignmentRow.id == assignment_id)
    return found


def of_class(database: Database, learner: Learner, class_id: int, now: datetime) -> list[OwnHomework]:
    """The assignments that have opened, the last to close first."""
    with database.reading() as session:
        found = _load(session, learner, now, ClassRow.id == class_id, AssignmentRow.opens_at <= now)
    return sorted(found, key=lambda each: (each.closes_at, each.id), reverse=True)


def can_open(database: Database, learner: Learner, assignment_id: int) -> bool:
    """A student who has left the class keeps their attempts, but not the assignment's page."""
    with database.reading() as session:
        row = session.get(AssignmentRow, assignment_id)
        return bool(row and session.get(MemberRow, (row.class_id, learner.id)))


def agenda(database: Database, learner: Learner, now: datetime) -> Agenda:
    since, own = now - _RECENT, aliased(SubmissionRow)
    has_news = exists().where(
        own.assignment_id == AssignmentRow.id,
        own.user_id == learner.id,
        own.released_at.is_(None) | (own.released_at > since),
    )
    is_current = (AssignmentRow.closes_at > now) | (ExtraTimeRow.closes_at > now) | has_news
    with database.reading() as session:
        found = _load(session, learner, now, ~MemberRow.is_teacher, AssignmentRow.opens_at <= now, is_current)
    to_do = [each for each in found if each.running or (each.can_start and not _is_perfect(each))]
    handed_in = [
        each
        for each in found
        if each not in to_do and any((attempt.released_at or now) > since for attempt in each.attempts)
    ]
    return Agenda(
        sorted(to_do, key=lambda each: (not each.running, bool(each.attempts), each.closes_at)),
        sorted(handed_in, key=lambda each: (bool(each.best), each.closes_at), reverse=True),
    )


def _is_perfect(homework: OwnHomework) -> bool:
    return bool(homework.best and homework.best.score == homework.best.out_of)


def _score() -> Select[float]:
    """A trial has no marks, so its questions' credit stands in for them."""
    return (
        select(func.sum(func.coalesce(MarkRow.override, MarkRow.credit, QuestionRow.credit)))
        .select_from(QuestionRow)
        .outerjoin(MarkRow, MarkRow.question_id == QuestionRow.id)
        .outerjoin(ItemRow, ItemRow.id == MarkRow.item_id)
        .where(QuestionRow.quiz_id == QuizRow.id, ItemRow.is_dropped.is_not(True))
    )


def _load(
    session: Session, learner: Learner, now: datetime, *conditions: ColumnElement[bool]
) -> list[OwnHomework]:
    """This is one query, with a row for each attempt."""
    length = select(func.count()).where(ItemRow.assignment_id == AssignmentRow.id, ~ItemRow.is_dropped)
    query = (
        select(AssignmentRow, ExtraTimeRow, QuizRow, SubmissionRow.released_at)
        .add_columns(ClassRow.name, MemberRow.is_teacher, length.scalar_subquery().label("length"))
        .add_columns(last_close_column().label("last_close"), _score().scalar_subquery().label("score"))
        .add_columns(_score().with_only_columns(func.count()).scalar_subquery().label("out_of"))
        .select_from(MemberRow)
        .join(ClassRow, ClassRow.id == MemberRow.class_id)
        .join(AssignmentRow, AssignmentRow.class_id == ClassRow.id)
        .outerjoin(
            ExtraTimeRow,
            (ExtraTimeRow.assignment_id == AssignmentRow.id) & (ExtraTimeRow.user_id == learner.id),
        )
        .outerjoin(
            SubmissionRow,
            (SubmissionRow.assignment_id == AssignmentRow.id) & (SubmissionRow.user_id == learner.id),
        )
        .outerjoin(QuizRow, QuizRow.id == SubmissionRow.quiz_id)
        .where(MemberRow.user_id == learner.id, *conditions)
        .order_by(QuizRow.id)
    )
    found: dict[int, OwnHomework] = {}
    for row in session.execute(query):
        assignment, extra, quiz, released_at = row[:4]
        homework = OwnHomework(
            id=assignment.id,
            title=assignment.title,
            class_id=assignment.class_id,
            class_name=row.name,
            opens_at=assignment.opens_at,
            closes_at=attempts.close_for(assignment, extra),
            marks_at=None if assignment.feedback_at_once else row.last_close,
            minutes=attempts.minutes_for(assignment, extra),
            most_attempts=assignment.most_attempts,
            length=row.length,
            is_trial=row.is_teacher,
            now=now,
            attempts=[],
        )
        listed = found.setdefault(assignment.id, homework).attempts
        if quiz:
            score = scores.rounded(row.score or 0) if released_at else None
            listed.append(
                Attempt(
                    quiz.id,
                    quiz.created_at,
                    quiz.deadline,
                    not quiz.finished_at,
                    released_at,
                    score,
                    row.out_of,
                )
            )
    return list(found.values())
