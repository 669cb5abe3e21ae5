"""What sets an attempt at an assignment apart from other quizzes. These steps run inside a transaction.

With feedback after the close, handing in only locks the attempt: the quiz gets its `finished_at`, but its
questions stay open, and their credit goes to `marks` alone. Nothing that shows closed questions can then
reveal a key or a mark early.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import Session

from ardoise.services.library import choice_cards
from ardoise.store.tables import (
    AssignmentRow,
    ExtraTimeRow,
    ItemRow,
    MarkRow,
    QuestionRow,
    QuizRow,
    SubmissionRow,
)
from ardoise.store.tables.exercises import HOMEWORK
from ardoise_engine.answers.verdict import Status
from ardoise_engine.marking import Mark, Marks
from ardoise_engine.standing import credit


@dataclass(frozen=True)
class Homework:
    assignment_id: int
    title: str
    is_timed: bool
    is_trial: bool
    marks_at: datetime | None
    """When the marks come, if the attempt is handed in and waits for them."""


def describe(session: Session, quiz: QuizRow) -> Homework | None:
    if quiz.kind != HOMEWORK or (submission := session.get(SubmissionRow, quiz.id)) is None:
        return None
    assignment = session.get_one(AssignmentRow, submission.assignment_id)
    is_waiting = quiz.finished_at is not None and submission.released_at is None and withholds(session, quiz)
    marks_at = last_close(session, assignment) if is_waiting else None
    return Homework(assignment.id, assignment.title, bool(assignment.minutes), submission.is_trial, marks_at)


def last_close(session: Session, assignment: AssignmentRow) -> datetime:
    """When the assignment closes for everyone, extra time included."""
    return session.execute(select(last_close_column()).where(AssignmentRow.id == assignment.id)).scalar_one()


def last_close_column() -> ColumnElement[datetime]:
    """`last_close`, for a query on assignments."""
    later = select(func.max(ExtraTimeRow.closes_at)).where(
        ExtraTimeRow.assignment_id == AssignmentRow.id, ExtraTimeRow.closes_at > AssignmentRow.closes_at
    )
    return func.coalesce(later.correlate(AssignmentRow).scalar_subquery(), AssignmentRow.closes_at)


def withholds(session: Session, quiz: QuizRow) -> bool:
    """Whether handing in this quiz only locks it."""
    if quiz.kind != HOMEWORK or not quiz.feedback_at_end:
        return False
    submission = session.get(SubmissionRow, quiz.id)
    return submission is not None and not submission.is_trial


def is_no_trial() -> ColumnElement[bool]:
    """The condition that leaves out a teacher's trials, in which they may well err on purpose."""
    return ~exists().where(SubmissionRow.quiz_id == QuestionRow.quiz_id, SubmissionRow.is_trial)


def is_locked(row: QuestionRow) -> bool:
    return bool(row.outcome is None and row.quiz and row.quiz.kind == HOMEWORK and row.quiz.finished_at)


def record_mark(session: Session, row: QuestionRow, tries: Sequence[Marks]) -> None:
    record_marks(session, {row: tries})


def record_marks(session: Session, tries_by_question: Mapping[QuestionRow, Sequence[Marks]]) -> None:
    """A teacher's trial has no marks to keep. The last try of a question that is still open is its draft."""
    rows = {row.id: row for row in tries_by_question}
    for mark in session.scalars(select(MarkRow).where(MarkRow.question_id.in_(rows))).all():
        row = rows[mark.question_id]
        tries = tries_by_question[row]
        made = [(part, each.mistake) for tried in tries for part, each in tried.items() if each.mistake]
        question = row.question
        if row.family.startswith(choice_cards.KEY_PREFIX):
            [part] = question.parts
            typed = [each.typed for each in row.attempts] or (row.draft or {}).get("by_part", {}).values()
            made = [(part.id, name) for name in choice_cards.wrong_options(question, typed)]
        mark.credit = credit(question, tries, row.tries_before_hint)
        mark.mistakes = [list(pair) for pair in dict.fromkeys(made)]
        last = tries[-1] if tries and row.draft else {}
        mark.of_draft = None if row.outcome else {part: asdict(each) for part, each in last.items()}


def kept_marks(session: Session, quiz_id: int) -> dict[int, Marks]:
    """The marks of a locked attempt's drafts, by question id. An earlier release of Ardoise kept none."""
    kept = select(MarkRow.question_id, MarkRow.of_draft).filter_by(quiz_id=quiz_id)
    return {
        question_id: {part: _mark(**fields) for part, fields in marks.items()}
        for question_id, marks in session.execute(kept)
        if marks is not None
    }


def _mark(status: str | None, mistake: str | None, followed: bool, boxes: list[dict[str, Any]]) -> Mark:
    return Mark(Status(status) if status else None, mistake, followed, tuple(_mark(**box) for box in boxes))


def corrections(session: Session, quiz: QuizRow) -> dict[int, float | None]:
    """The marks that a teacher overrode, by question id. None stands for a question that is dropped."""
    if quiz.kind != HOMEWORK:
        return {}
    changed = (
        select(MarkRow.question_id, MarkRow.override, ItemRow.is_dropped)
        .join(ItemRow, ItemRow.id == MarkRow.item_id)
        .where(MarkRow.quiz_id == quiz.id, MarkRow.override.is_not(None) | ItemRow.is_dropped)
    )
    return {key: None if is_dropped else override for key, override, is_dropped in session.execute(changed)}
