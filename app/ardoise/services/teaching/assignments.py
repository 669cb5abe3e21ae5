"""Setting an assignment, and listing those of a class."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from random import Random

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.core.names import tidy_name
from ardoise.services.questions.quiz_plan import Scope
from ardoise.services.questions.quizzes import MAX_MINUTES
from ardoise.services.teaching import items, roles
from ardoise.store.database import Database
from ardoise.store.tables import AssignmentRow, ItemRow, MemberRow, SubmissionRow

MAX_TITLE_LENGTH = 200
MAX_ATTEMPTS = 20
_MOST_YEARS_AWAY = 100


@dataclass(frozen=True, kw_only=True)
class Terms:
    """Everything about an assignment but its questions."""

    title: str
    closes_at: datetime
    opens_at: datetime | None = None
    """None opens it at once."""
    minutes: int | None = None
    attempts: int = 1
    feedback_at_end: bool = False

    @property
    def fingerprint(self) -> str:
        """A form sends it back, which shows whether the terms have changed since its page was opened."""
        times = [each and each.timestamp() for each in (self.opens_at, self.closes_at)]
        values = (self.title, *times, self.minutes, self.attempts, self.feedback_at_end)
        return sha256(repr(values).encode()).hexdigest()[:16]


@dataclass(frozen=True, kw_only=True)
class Options(Terms):
    length: int
    deck: str | None = None
    keys: tuple[str, ...] = ()
    """The keys of exercises and multiple-choice cards, in place of a deck."""


@dataclass(frozen=True, kw_only=True)
class Summary(Terms):
    """What any member of the class may know. It says nothing of the questions but their number."""

    id: int
    class_id: int
    opens_at: datetime
    length: int
    state: str
    """This is "planned", "open" or "closed", for a student with no extra time."""
    started: int | None
    """How many students have started. Only a teacher is told."""


def create(
    database: Database,
    teacher: Learner,
    class_id: int,
    options: Options,
    request_id: str,
    now: datetime,
    rng: Random,
) -> int:
    """Returns the assignment's id. A retry with the same `request_id` returns the same assignment."""
    same_request = select(AssignmentRow.id).filter_by(class_id=class_id, request_id=request_id)
    with database.reading() as session:
        roles.taught_class(session, teacher, class_id)
        if assignment_id := session.scalar(same_request):
            return assignment_id
    row = AssignmentRow(class_id=class_id, request_id=request_id, created_at=now, items=[])
    set_terms(row, options, now)
    copies = items.choose(database, teacher, class_id, Scope(options.deck, options.keys), options.length, rng)
    with database.writing(teacher.id, keep_queue_cache=True) as session:
        roles.taught_class(session, teacher, class_id)
        if assignment_id := session.scalar(same_request):
            return assignment_id
        row.frozen_at = now if row.opens_at <= now else None
        session.add(row)
        items.append(session, row, copies)
    return row.id


def set_terms(row: AssignmentRow, terms: Terms, now: datetime) -> None:
    title, opens_at = tidy_name(terms.title), terms.opens_at or now
    if not 1 <= len(title) <= MAX_TITLE_LENGTH:
        raise RefusalError(
            "Give the assignment a title, of up to %(most)s characters.", most=MAX_TITLE_LENGTH
        )
    require_plausible_date(opens_at, now)
    require_plausible_date(terms.closes_at, now)
    if terms.closes_at <= now and terms.closes_at != row.closes_at:
        raise RefusalError("This closing time has passed. Choose a later one.")
    if terms.closes_at <= opens_at:
        raise RefusalError("An assignment must close after it opens.")
    if terms.minutes is not None and not 1 <= terms.minutes <= MAX_MINUTES:
        raise RefusalError("A timer runs for 1 to %(most)s minutes.", most=MAX_MINUTES)
    if not 1 <= terms.attempts <= MAX_ATTEMPTS:
        raise RefusalError("An assignment allows from 1 to %(most)s attempts.", most=MAX_ATTEMPTS)
    row.title, row.opens_at, row.closes_at = title, opens_at, terms.closes_at
    row.minutes, row.most_attempts = terms.minutes, terms.attempts
    row.feedback_at_once = not terms.feedback_at_end


def terms_of(row: AssignmentRow) -> Terms:
    return Terms(
        title=row.title,
        opens_at=row.opens_at,
        closes_at=row.closes_at,
        minutes=row.minutes,
        attempts=row.most_attempts,
        feedback_at_end=not row.feedback_at_once,
    )


def require_plausible_date(moment: datetime, now: datetime) -> None:
    if abs(moment - now) > timedelta(days=365 * _MOST_YEARS_AWAY):
        raise RefusalError("The year %(year)s is too far away. Check the date.", year=str(moment.year))


def listing(database: Database, learner: Learner, class_id: int, now: datetime) -> list[Summary]:
    """The class's assignments, the last to close first. A student sees only those that have opened."""
    with database.reading() as session:
        return _summaries(session, roles.membership(session, learner, class_id), now)


def show(database: Database, learner: Learner, assignment_id: int, now: datetime) -> Summary:
    with database.reading() as session:
        _, member = roles.assignment(session, learner, assignment_id)
        for summary in _summaries(session, member, now, id=assignment_id):
            return summary
    raise NotFoundError("There is no assignment %(id)s.", id=assignment_id)


def _summaries(session: Session, member: MemberRow, now: datetime, **only: int) -> list[Summary]:
    length = select(func.count()).where(ItemRow.assignment_id == AssignmentRow.id, ~ItemRow.is_dropped)
    started = select(func.count(SubmissionRow.user_id.distinct())).where(
        SubmissionRow.assignment_id == AssignmentRow.id, ~SubmissionRow.is_trial
    )
    query = (
        select(AssignmentRow, length.scalar_subquery(), started.scalar_subquery())
        .filter_by(class_id=member.class_id, **only)
        .order_by(AssignmentRow.closes_at.desc(), AssignmentRow.id.desc())
    )
    return [
        Summary(
            id=row.id,
            class_id=row.class_id,
            **vars(terms_of(row)),
            length=questions,
            state="planned" if now < row.opens_at else "open" if now < row.closes_at else "closed",
            started=students if member.is_teacher else None,
        )
        for row, questions, students in session.execute(query)
        if member.is_teacher or row.opens_at <= now
    ]
