"""Correcting, dropping and restoring an item. Each changes the marks of every attempt, or of none."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload, selectinload

from ardoise.errors import ConflictError, RefusalError
from ardoise.services.core import learners
from ardoise.services.core.card_events import Action
from ardoise.services.core.learners import Learner
from ardoise.services.library import item_copies
from ardoise.services.questions import attempts as tries
from ardoise.services.questions import homework
from ardoise.services.teaching import attempts, correctable, mark_changes, missed, scores
from ardoise.services.teaching.correctable import Edit
from ardoise.services.teaching.remarking import Remarked, Remarker
from ardoise.store import classes
from ardoise.store.database import ASSIGNMENTS, Database
from ardoise.store.tables import AssignmentRow, ItemRow, MarkRow, QuestionRow, UserRow
from ardoise_cards.notes.note import read_alike
from ardoise_engine.stored_question import to_stored

_Answer = tuple[MarkRow, QuestionRow]


@dataclass(frozen=True)
class Preview:
    answers: int
    rising: int
    falling: int
    overridden: int
    digest: str
    """It names the text that was tried, since a note can be edited before the correction is applied."""


def preview(
    database: Database, teacher: Learner, assignment_id: int, item_id: int, edit: Edit, now: datetime
) -> Preview:
    item, fields = _prepare(database, teacher, assignment_id, item_id, edit, now)
    if read_alike(item.fields, fields):
        raise RefusalError("This is the question as it stands. Change its key first.")
    remarked = _remark_all(database, item, Remarker(item, fields))
    moves = [(after.credit or 0) - (mark.credit or 0) for mark, after in remarked if mark.override is None]
    rising, falling = sum(move > 0 for move in moves), sum(move < 0 for move in moves)
    return Preview(len(remarked), rising, falling, len(remarked) - len(moves), _digest(fields))


def correct(
    database: Database,
    teacher: Learner,
    assignment_id: int,
    item_id: int,
    edit: Edit,
    reason: str,
    revision: int,
    now: datetime,
    previewed: str | None = None,
) -> None:
    """`revision` is the item's when the teacher read it, and `previewed` the digest of their preview.

    Every answer is marked before the write lock is taken. Under the lock, the answers are read again, and
    only those that were given meanwhile are still to mark.
    """
    item, fields = _prepare(database, teacher, assignment_id, item_id, edit, now)
    if read_alike(item.fields, fields):
        return
    reason = mark_changes.tidy_reason(reason)
    if previewed not in (None, _digest(fields)):
        raise _changed_meanwhile()
    remarker = Remarker(item, fields)
    _remark_all(database, item, remarker)

    def write(session: Session) -> None:
        assignment, item = correctable.find(session, teacher, assignment_id, item_id)
        if read_alike(item.fields, fields):
            return
        _revise(session, item, revision)
        item.fields = fields
        item_copies.keep_images(session, assignment)
        missed.follow_correction(session, item, now)
        for mark, row in _answers(session, item):
            before = scores.mark_of(mark)
            _store(session, row, remarker.remark(row), now)
            if (after := scores.mark_of(mark)) != before and not item.is_dropped:
                mark_changes.record(session, mark, before, after, reason, now)
                if after < before:
                    missed.follow_lower_mark(session, mark, now)

    database.write_jointly(ASSIGNMENTS, write)


def set_dropped(
    database: Database,
    teacher: Learner,
    assignment_id: int,
    item_id: int,
    is_dropped: bool,
    reason: str,
    revision: int,
    now: datetime,
) -> None:
    """A dropped item keeps its marks, so restoring it gives them back."""

    def write(session: Session) -> None:
        _, item = correctable.find(session, teacher, assignment_id, item_id)
        if item.is_dropped == is_dropped:
            return
        tidy_reason = mark_changes.tidy_reason(reason)
        _revise(session, item, revision)
        item.is_dropped = is_dropped
        missed.follow_drop(session, item, now)
        for mark in session.scalars(select(MarkRow).filter_by(item_id=item.id)).all():
            earned = scores.mark_of(mark)
            before, after = (earned, None) if is_dropped else (None, earned)
            mark_changes.record(session, mark, before, after, tidy_reason, now)
            if not is_dropped and earned < 1:
                missed.follow_lower_mark(session, mark, now)

    database.write_jointly(ASSIGNMENTS, write)


def _prepare(
    database: Database, teacher: Learner, assignment_id: int, item_id: int, edit: Edit, now: datetime
) -> tuple[ItemRow, dict[str, Any]]:
    if not correctable.show(database, teacher, assignment_id, item_id, now).is_frozen:
        raise ConflictError("Until the assignment opens, this question follows its card. Edit the card.")
    attempts.settle(database, assignment_id, now)
    with database.reading() as session:
        _, item = correctable.find(session, teacher, assignment_id, item_id)
        fields = correctable.edited_fields(session, teacher, item, edit)
    correctable.require_valid(fields)
    return item, fields


def _remark_all(database: Database, item: ItemRow, remarker: Remarker) -> list[tuple[MarkRow, Remarked]]:
    with database.reading() as session:
        answers = _answers(session, item)
    return [(mark, remarker.remark(row)) for mark, row in answers]


def _answers(session: Session, item: ItemRow) -> Sequence[_Answer]:
    query = (
        select(MarkRow, QuestionRow)
        .join(QuestionRow, QuestionRow.id == MarkRow.question_id)
        .where(MarkRow.item_id == item.id)
        .options(selectinload(QuestionRow.attempts), joinedload(QuestionRow.quiz))
        .order_by(QuestionRow.id)
    )
    return [(mark, row) for mark, row in session.execute(query)]


def _store(session: Session, row: QuestionRow, remarked: Remarked, now: datetime) -> None:
    row.content = to_stored(remarked.question)
    for stored, marks in zip(tries.submissions(row), remarked.tries, strict=True):
        for part_id, attempt in stored.items():
            tries.set_mark(attempt, marks[part_id])
    if remarked.outcome and row.outcome is None:
        student = learners.from_row(session.get_one(UserRow, row.user_id))
        tries.close(session, student, row, remarked.outcome, Action(None, now))
    if remarked.outcome:
        row.outcome, row.credit = remarked.outcome, remarked.credit
    if remarked.credit is not None:
        homework.record_mark(session, row, remarked.counted)


def _revise(session: Session, item: ItemRow, revision: int) -> None:
    """Call it before any student's rows are changed."""
    if item.revision != revision:
        raise _changed_meanwhile()
    classes.join_students(session, select(AssignmentRow.id).filter_by(id=item.assignment_id))
    item.revision += 1


def _changed_meanwhile() -> ConflictError:
    return ConflictError("This question has changed since the page was opened. Check it, and try again.")


def _digest(fields: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:16]
