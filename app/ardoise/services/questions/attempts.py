"""Recording answers to a question, and closing it. These steps run inside the caller's transaction."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.services.core.card_events import Action
from ardoise.services.core.learners import Learner
from ardoise.services.questions import exercise_schedule, homework
from ardoise.store.tables import AttemptRow, EventRow, QuestionRow
from ardoise.store.tables.exercises import HOMEWORK
from ardoise_engine.answers.specification import Typed
from ardoise_engine.answers.verdict import Status
from ardoise_engine.marking import Mark, Marks, is_readable, mark_handed_in
from ardoise_engine.standing import Standing, credit

Submission = Mapping[str, AttemptRow]


@dataclass(frozen=True)
class Answers:
    by_part: Mapping[str, Typed]
    language: str
    """The language decides whether a comma is a decimal mark."""


_BLANK = Answers({}, "")


@dataclass(frozen=True)
class MarkedDraft:
    answers: Answers
    marks: Marks
    content: Mapping[str, Any] | None = None
    """The stored question that it was marked against, which a teacher may correct."""


def draft_of(row: QuestionRow) -> Answers | None:
    return Answers(**row.draft) if row.draft else None


def mark_draft(row: QuestionRow) -> MarkedDraft:
    """This is the slow part of closing a question, so call it before taking the write lock."""
    draft = draft_of(row) or _BLANK
    return MarkedDraft(draft, mark_handed_in(row.question, draft.by_part, draft.language), row.content)


def with_marks(row: QuestionRow, known: Marks | None) -> MarkedDraft:
    """Like `mark_draft`, but without its work if the marks are known."""
    return mark_draft(row) if known is None else MarkedDraft(draft_of(row) or _BLANK, known, row.content)


def up_to_date(row: QuestionRow, marked: MarkedDraft) -> MarkedDraft:
    """Marks the draft again if a change was made while the write lock was awaited."""
    is_same = (marked.answers, marked.content) == (draft_of(row) or _BLANK, row.content)
    return marked if is_same else mark_draft(row)


def record_draft(row: QuestionRow, marked: MarkedDraft, now: datetime) -> list[Marks]:
    """Records the draft as a last try, unless it repeats the previous try. Returns the tries that count."""
    draft = up_to_date(row, marked)
    question = row.question
    counted = [tried for tried in submissions(row) if is_readable(question, marks(tried))]
    before = {name: attempt.typed for name, attempt in counted[-1].items()} if counted else {}
    if all(draft.answers.by_part[name] == before.get(name) for name in draft.marks):
        return list(map(marks, counted))
    record(row, draft.answers, draft.marks, Action(None, now))
    return [*map(marks, counted), draft.marks]


def submissions(row: QuestionRow) -> list[Submission]:
    grouped = groupby(row.attempts, key=lambda attempt: attempt.request_id)
    return [{attempt.part_id: attempt for attempt in attempts} for _, attempts in grouped]


def marks(submission: Submission) -> Marks:
    return {name: mark_of(attempt) for name, attempt in submission.items()}


def mark_of(attempt: AttemptRow) -> Mark:
    def status(stored: str | None) -> Status | None:
        return Status(stored) if stored else None

    boxes = tuple(Mark(status(box["status"]), followed=box["followed"]) for box in attempt.boxes or ())
    return Mark(status(attempt.verdict), attempt.mistake, attempt.followed, boxes)


def history(row: QuestionRow) -> list[Marks]:
    return [marks(submission) for submission in submissions(row)]


def record(row: QuestionRow, answers: Answers, marked: Marks, action: Action) -> None:
    row.note_opening(action.now)
    for part_id, mark in marked.items():
        attempt = AttemptRow(
            user_id=row.user_id,
            request_id=action.request_id,
            part_id=part_id,
            at=action.now,
            typed=answers.by_part.get(part_id, ""),
            language=answers.language,
        )
        set_mark(attempt, mark)
        row.attempts.append(attempt)


def set_mark(attempt: AttemptRow, mark: Mark) -> None:
    attempt.verdict, attempt.mistake, attempt.followed = mark.status, mark.mistake, mark.followed
    attempt.boxes = [{"status": box.status, "followed": box.followed} for box in mark.boxes] or None


def close(
    session: Session,
    learner: Learner,
    row: QuestionRow,
    outcome: Standing,
    action: Action,
) -> EventRow | None:
    """Returns the event that changed the exercise's schedule, if there is one."""
    return close_together(session, learner, {row: outcome}, action)[0]


def close_together(
    session: Session, learner: Learner, outcomes: Mapping[QuestionRow, Standing], action: Action
) -> list[EventRow | None]:
    """Closes one question, or several of the same quiz. Returns the event of each, in order."""
    tries = {row: history(row) for row in outcomes}
    for row, outcome in outcomes.items():
        row.note_opening(action.now)
        row.outcome, row.closed_at = outcome, action.now
        row.credit = credit(row.question, tries[row], row.tries_before_hint)
    if quiz := next((row.quiz for row in outcomes), None):
        if quiz.kind == HOMEWORK:
            homework.record_marks(session, tries)
        still_open = select(QuestionRow.id).filter_by(quiz_id=quiz.id, outcome=None).limit(1)
        if session.scalar(still_open) is None:
            quiz.finished_at = min(action.now, quiz.deadline or action.now)
    return exercise_schedule.update(session, learner, outcomes, action)
