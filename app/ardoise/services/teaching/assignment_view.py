"""An assignment as its teachers see it, with a sample of each question."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver
from ardoise.services.publishing import editions
from ardoise.services.questions import quiz_plan, samples
from ardoise.services.questions.samples import PrintedQuestion
from ardoise.services.teaching import assignments, extra_time, items, roles
from ardoise.services.teaching.assignments import Summary
from ardoise.store.database import Database
from ardoise.store.tables import ClassRow, ItemRow, NoteRow
from ardoise.store.visibility import PUBLISHED_PREFIX
from ardoise_cards.notes.note import Kind
from ardoise_messages import Message


@dataclass(frozen=True)
class Item:
    id: int
    title: str
    skill: str
    """The skill is HTML."""
    is_dropped: bool
    is_public: bool
    """Students may have its note among their own cards, where they can read its solution."""
    is_fixed: bool
    is_card: bool
    """It is a multiple-choice card, whose title names only its deck."""
    has_lost_note: bool
    sample: PrintedQuestion | None
    problem: Message | None
    """The reason why no sample could be drawn."""


@dataclass(frozen=True)
class View:
    summary: Summary
    class_name: str
    request_id: str
    items: list[Item]
    students: list[extra_time.Student]


def is_teacher(database: Database, learner: Learner, assignment_id: int) -> bool:
    with database.reading() as session:
        return roles.assignment(session, learner, assignment_id)[1].is_teacher


def summary(database: Database, teacher: Learner, assignment_id: int, now: datetime) -> Summary:
    with database.reading() as session:
        roles.taught_assignment(session, teacher, assignment_id)
    return assignments.show(database, teacher, assignment_id, now)


def show(database: Database, teacher: Learner, assignment_id: int, now: datetime) -> View:
    found = summary(database, teacher, assignment_id, now)
    items.refresh_copies(database, assignment_id, now)
    with database.reading() as session:
        row = roles.taught_assignment(session, teacher, assignment_id)
        class_name, asked = session.get_one(ClassRow, row.class_id).name, row.items
        published, students = _published(session, asked), extra_time.students(session, row)
        lost = set() if row.frozen_at else _lost(session, asked)
    shown = [_item(item, published, lost, teacher.language) for item in asked]
    return View(found, class_name, row.request_id, shown, students)


def _item(item: ItemRow, published: set[int], lost: set[str], language: str) -> Item:
    question, problem = None, None
    try:
        question = quiz_plan.draw(items.exercise(item), Random(item.id))
    except RefusalError as error:
        problem = error.message
    return Item(
        id=item.id,
        title=item.title[language],
        skill=item.skill[language],
        is_dropped=item.is_dropped,
        is_public=item.is_shared
        or "family" in item.fields
        or exercise_resolver.note_id_in(item.key) in published,
        is_fixed=bool(question and question.is_fixed),
        is_card=item.kind == Kind.CHOICE,
        has_lost_note=item.key in lost,
        sample=samples.printed(question, language) if question else None,
        problem=problem,
    )


def _lost(session: Session, asked: Sequence[ItemRow]) -> set[str]:
    """The keys of the items whose notes were deleted."""
    note_ids = {item.key: note_id for item in asked if (note_id := exercise_resolver.note_id_in(item.key))}
    live = select(NoteRow).where(NoteRow.id.in_(note_ids.values()), NoteRow.retired_at.is_(None))
    return note_ids.keys() - map(exercise_resolver.key_of, session.scalars(live))


def _published(session: Session, asked: Sequence[ItemRow]) -> set[int]:
    """The ids of the teachers' own notes that are published, or that are edited copies of shared ones."""
    teachers = {item.taken_by for item in asked}
    note_ids = [note_id for item in asked if (note_id := exercise_resolver.note_id_in(item.key))]
    notes = session.scalars(select(NoteRow).where(NoteRow.id.in_(note_ids))).all()
    by_published_id = {editions.published_id(note.namespace, note.permanent_id): note.id for note in notes}
    live = select(NoteRow.permanent_id).filter_by(owner_id=None, retired_at=None)
    found = live.where(
        NoteRow.namespace.in_([PUBLISHED_PREFIX + each for each in teachers]),
        NoteRow.permanent_id.in_(by_published_id),
    )
    return {by_published_id[each] for each in session.scalars(found)} | {
        note.id for note in notes if note.copy_of
    }
