"""Changing an assignment that is already set."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from random import Random

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import item_copies
from ardoise.services.questions.quiz_plan import Scope
from ardoise.services.teaching import assignments, attempts, items, roles
from ardoise.services.teaching.assignments import Terms
from ardoise.store.database import ASSIGNMENTS, Database
from ardoise.store.tables import AssignmentRow, ItemRow, SubmissionRow


@contextmanager
def changing(
    database: Database, teacher: Learner, assignment_id: int, now: datetime
) -> Iterator[tuple[Session, AssignmentRow]]:
    """A write that no student's start can overlap. Afterwards, running attempts follow the new times."""
    with database.reading() as session:
        roles.taught_assignment(session, teacher, assignment_id)
    attempts.settle(database, assignment_id, now)  # More time must not revive an attempt that has run out.
    with database.writing(ASSIGNMENTS) as session:
        row = roles.taught_assignment(session, teacher, assignment_id)
        yield session, row
        attempts.follow_times(session, row)


def change(
    database: Database,
    teacher: Learner,
    assignment_id: int,
    terms: Terms,
    now: datetime,
    seen: str | None = None,
) -> None:
    """`seen` is the fingerprint of the terms that the form showed, so that an old page undoes nothing."""
    with changing(database, teacher, assignment_id, now) as (session, row):
        before = assignments.terms_of(row)
        assignments.set_terms(row, terms, now)
        after = assignments.terms_of(row)
        if seen not in (None, before.fingerprint) and after != before:
            raise ConflictError(
                "The times or options have changed since this page was opened. "
                "Check them below, then make your change again."
            )
        if _fixed_by_a_start(before) != _fixed_by_a_start(after) and _is_started(session, row):
            raise ConflictError(
                "A student has started, so the opening time, the timer and the feedback can no longer change."
            )
        if row.opens_at > now:
            row.frozen_at = None
        item_copies.follow(session, row, now)


def add_items(
    database: Database,
    teacher: Learner,
    assignment_id: int,
    scope: Scope,
    count: int,
    request_id: str,
    now: datetime,
    rng: Random,
) -> None:
    """Exercises that are not asked yet come first. A fixed question is never asked twice."""
    same_request = select(
        exists().where(ItemRow.assignment_id == assignment_id, ItemRow.request_id == request_id)
    )
    with database.reading() as session:
        row = roles.taught_assignment(session, teacher, assignment_id)
        if session.scalar(same_request):
            return
        _require_room(session, row, count)
        asked = {item.key for item in row.items}
    offered = items.choose(database, teacher, row.class_id, scope, count + len(asked), rng)
    usable = [copy for copy in offered if copy.key not in asked or not items.is_fixed(copy, rng)]
    if not usable:
        raise RefusalError("The assignment already asks every question of this topic. Choose another.")
    # The sort is stable, and the plan asks each exercise once before it repeats any.
    chosen = sorted(usable, key=lambda copy: copy.key in asked)[:count]
    with changing(database, teacher, assignment_id, now) as (session, row):
        if session.scalar(same_request):
            return
        _require_room(session, row, count)
        if {item.key for item in row.items} - asked:
            raise ConflictError("Other questions were added meanwhile. Check the list, then try again.")
        items.append(session, row, chosen, request_id)


def remove_item(
    database: Database, teacher: Learner, assignment_id: int, item_id: int, now: datetime
) -> None:
    with changing(database, teacher, assignment_id, now) as (session, row):
        item = next((item for item in row.items if item.id == item_id), None)
        if item is None:  # The form was sent twice.
            return
        _require_unstarted(session, row)
        if len(row.items) == 1:
            raise RefusalError("An assignment needs a question. Add another before you remove this one.")
        session.delete(item)
        session.flush()
        session.expire(row, ["items"])
        for position, kept in enumerate(row.items):
            kept.position = position


def _fixed_by_a_start(terms: Terms) -> tuple[object, ...]:
    return terms.opens_at, terms.minutes, terms.feedback_at_end


def _is_started(session: Session, row: AssignmentRow) -> bool:
    by_students = exists().where(SubmissionRow.assignment_id == row.id, ~SubmissionRow.is_trial)
    return bool(session.scalar(select(by_students)))


def _require_unstarted(session: Session, row: AssignmentRow) -> None:
    if _is_started(session, row):
        raise ConflictError(
            "A student has started, so questions can no longer be added or removed. "
            "You can still correct or drop one, from the mark sheet."
        )


def _require_room(session: Session, row: AssignmentRow, count: int) -> None:
    _require_unstarted(session, row)
    items.require_length(count)
    items.require_length(len(row.items) + count)
