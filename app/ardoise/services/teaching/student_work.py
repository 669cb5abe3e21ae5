"""One student's answer to one question as a teacher sees it, and the mark that a teacher gives it by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, NotFoundError, RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.questions import attempts, part_view, question_view
from ardoise.services.questions.attempts import Answers
from ardoise.services.questions.part_view import PartView
from ardoise.services.questions.question_view import Diagnosis
from ardoise.services.questions.wording import Writer
from ardoise.services.teaching import items, mark_changes, mark_sheet, missed, roles, roster, scores
from ardoise.services.teaching.mark_changes import Change
from ardoise.services.teaching.mark_sheet import Attempt, Cell
from ardoise.store.database import Database
from ardoise.store.tables import (
    AssignmentRow,
    AttemptRow,
    ItemRow,
    MarkRow,
    MemberRow,
    QuestionRow,
    SubmissionRow,
)
from ardoise_engine.marking import is_begun
from ardoise_engine.question import Question


@dataclass(frozen=True)
class Try:
    at: datetime | None
    """None for what is typed in the boxes, but was not sent as a try."""
    parts: Sequence[PartView]
    mistakes: Sequence[Diagnosis]


@dataclass(frozen=True)
class Work:
    """The statement and the solution are HTML."""

    assignment_id: int
    assignment: str
    student: str
    item_id: int
    item_ids: Sequence[int]
    is_dropped: bool
    title: str
    statement: str
    solution: str
    keys: Sequence[PartView]
    tries: Sequence[Try]
    hints_used: int
    cell: Cell
    changes: Sequence[Change]
    attempt: Attempt
    attempts: Sequence[Attempt]
    counted: Attempt


def show(database: Database, teacher: Learner, assignment_id: int, question_id: int) -> Work:
    with database.reading() as session:
        assignment = roles.taught_assignment(session, teacher, assignment_id)
        mark, member = _find(session, assignment, question_id)
        row, item = session.get_one(QuestionRow, question_id), session.get_one(ItemRow, mark.item_id)
        own = mark_sheet.attempts_by_student(session, assignment, member.user_id)[member.user_id]
        changes, sent = mark_changes.of_question(session, question_id), attempts.submissions(row)
        names = roster.student_names(session, assignment.class_id)
    [attempt] = [each for each in own if each.quiz_id == mark.quiz_id]
    question = row.question
    writer = Writer.of(question, teacher.language)
    tries = [_try(question, tried, next(iter(tried.values())).at, writer) for tried in sent]
    if (draft := attempts.draft_of(row)) and row.outcome is None and _is_unsent(draft, sent):
        tries.append(_try(question, _as_try(row, draft), None, writer))
    return Work(
        assignment_id=assignment.id,
        assignment=assignment.title,
        student=names.get(member.user_id, member.real_name),
        item_id=item.id,
        item_ids=[each.id for each in assignment.items],
        is_dropped=item.is_dropped,
        title=items.label(item, teacher.language),
        statement=writer.block(question.statement, question.figure),
        solution=writer.block(question.solution, question.solution_figure),
        keys=[part_view.blank(part, True, writer) for part in question.parts],
        tries=tries,
        hints_used=row.hints_used,
        cell=attempt.marks[item.id],
        changes=changes,
        attempt=attempt,
        attempts=own,
        counted=scores.best(own),
    )


def override(
    database: Database,
    teacher: Learner,
    assignment_id: int,
    question_id: int,
    mark: float | None,
    reason: str,
    changes_seen: int,
    now: datetime,
) -> None:
    """Gives a mark from 0 to 1, or with None goes back to the marker's.

    `changes_seen` is how many changes the form showed, so that an old form cannot undo a later change.
    """
    with database.reading() as session:
        _, student = _find(session, roles.taught_assignment(session, teacher, assignment_id), question_id)
    with database.writing(student.user_id) as session:
        row, _ = _find(session, roles.taught_assignment(session, teacher, assignment_id), question_id)
        if mark is not None and not 0 <= mark <= 1:
            raise RefusalError("A question’s mark is a number from 0 to 1.")
        if row.override == mark:
            return
        if session.get_one(ItemRow, row.item_id).is_dropped:
            raise ConflictError("This question is dropped, so its marks do not count. Restore it first.")
        if changes_seen != len(mark_changes.of_question(session, question_id)):
            raise ConflictError("This mark has changed since the page was opened. Check it, and try again.")
        before, row.override = scores.mark_of(row), mark
        after = scores.mark_of(row)
        mark_changes.record(session, row, before, after, mark_changes.tidy_reason(reason), now)
        if after < before:
            missed.follow_lower_mark(session, row, now)


def _find(session: Session, assignment: AssignmentRow, question_id: int) -> tuple[MarkRow, MemberRow]:
    """Only what a student of the roster did for this assignment is found."""
    mark = session.get(MarkRow, question_id)
    submission = mark and session.get(SubmissionRow, mark.quiz_id)
    if mark and submission and submission.assignment_id == assignment.id and not submission.is_trial:
        member = session.get(MemberRow, (assignment.class_id, mark.user_id))
        if member and not member.is_teacher:
            return mark, member
    raise NotFoundError("This assignment has no such answer.")


def _is_unsent(draft: Answers, sent: Sequence[attempts.Submission]) -> bool:
    last = {name: attempt.typed for name, attempt in sent[-1].items()} if sent else {}
    return any(is_begun(typed) and typed != last.get(name) for name, typed in draft.by_part.items())


def _as_try(row: QuestionRow, draft: Answers) -> attempts.Submission:
    """The draft as it would be recorded. These rows are never stored."""
    shown = {}
    for part_id, mark in attempts.mark_draft(row).marks.items():
        shown[part_id] = AttemptRow(typed=draft.by_part[part_id], language=draft.language)
        attempts.set_mark(shown[part_id], mark)
    return shown


def _try(question: Question, tried: attempts.Submission, at: datetime | None, writer: Writer) -> Try:
    answered = [part for part in question.parts if part.id in tried]
    parts = [part_view.with_answer(part, True, tried[part.id], None, writer) for part in answered]
    return Try(at, parts, question_view.diagnoses(question, [tried], True, writer))
