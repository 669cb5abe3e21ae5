"""The copies of notes that an assignment asks. They follow their notes until it opens, and never after.

No timer runs, so `freeze_due` is called before anything that may change a note. It is in this layer because
start-up must call it before the course is upgraded.
"""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from html import escape
from typing import Any

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from ardoise.services.core import learners
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver, pictures, skills
from ardoise.services.library.exercise_resolver import Exercise
from ardoise.store import note_copies, overlays
from ardoise.store.database import ACCOUNTS, Database
from ardoise.store.tables import AssignmentImageRow, AssignmentRow, CardRow, ItemRow, UserRow
from ardoise_cards.notes import images
from ardoise_cards.notes.note import ANY_LANGUAGE, LANGUAGES, Kind

_DUE = select(AssignmentRow).where(
    AssignmentRow.frozen_at.is_(None), AssignmentRow.opens_at <= bindparam("now")
)
_FOLLOWING = select(AssignmentRow).where(
    AssignmentRow.frozen_at.is_(None),
    AssignmentRow.id.in_(select(ItemRow.assignment_id).filter_by(taken_by=bindparam("teacher"))),
)


@dataclass(frozen=True)
class Copy:
    """The columns of an item that come from its note."""

    key: str
    taken_by: str
    kind: str
    fields: dict[str, Any]
    title: dict[str, str]
    skill: dict[str, str]
    is_shared: bool


def take(session: Session, teacher: Learner, keys: Collection[str]) -> dict[str, Copy]:
    """A copy of each of these exercises and multiple-choice cards that the teacher can still ask, by key."""
    cards = {key: card for key in keys if (card := _card(session, teacher, key))}
    deck_ids = {card.deck_id for card in cards.values()}
    outlines = [skills.Outline(session, replace(teacher, language=each), deck_ids) for each in LANGUAGES]
    installed = [key for key in keys if exercise_resolver.note_id_in(key) is None]
    copies = {
        key: _of_family(teacher, exercise)
        for key, exercise in exercise_resolver.available(session, teacher, installed).items()
    }
    for key, card in cards.items():
        note = card.note
        is_choice = note.kind == Kind.CHOICE
        found = (
            exercise_resolver.of_choice_card(session, teacher, card)
            if is_choice
            else exercise_resolver.resolve(note)
        )
        if isinstance(found, Exercise):
            copies[key] = Copy(
                key=found.key,
                taken_by=teacher.namespace,
                kind=note.kind,
                fields=dict(overlays.seen_by(session, teacher.id, note).fields if is_choice else note.fields),
                title={language: found.title[language] for language in LANGUAGES},
                skill={outline.language: _skill(session, outline, card) for outline in outlines},
                is_shared=note.owner_id is None,
            )
    return copies


def freeze_due(database: Database, now: datetime) -> None:
    """Takes the last copies for each assignment that has opened."""
    with database.reading() as session:
        if session.scalar(_DUE, {"now": now}) is None:
            return
    with database.writing(ACCOUNTS) as session:
        for assignment in session.scalars(_DUE, {"now": now}).all():
            follow(session, assignment, now)


def follow(session: Session, assignment: AssignmentRow, now: datetime) -> None:
    """Copies the notes again, unless the assignment is frozen."""
    if assignment.frozen_at:
        return
    _copy_again(session, assignment)
    if assignment.opens_at <= now:
        assignment.frozen_at = now


def before_import(database: Database, teacher: Learner) -> None:
    """Brings the teacher's copies up to date, for an assignment that opens while their import is saved."""
    with database.reading() as session:
        if session.scalar(_FOLLOWING, {"teacher": teacher.namespace}) is None:
            return
    with database.writing(ACCOUNTS) as session:
        for assignment in session.scalars(_FOLLOWING, {"teacher": teacher.namespace}).all():
            _copy_again(session, assignment)


def _copy_again(session: Session, assignment: AssignmentRow) -> None:
    """An item keeps its copy if its note is gone, or if its teacher's import is only half saved."""
    for teacher in _teachers_of(session, assignment.items):
        if teacher.has_unfinished_import:
            continue
        taken = [item for item in assignment.items if item.taken_by == teacher.namespace]
        copies = take(session, teacher, dict.fromkeys(item.key for item in taken))
        for item in taken:
            for column, value in vars(copies[item.key]).items() if item.key in copies else ():
                setattr(item, column, value)
    keep_images(session, assignment)


def keep_images(session: Session, assignment: AssignmentRow) -> None:
    """Copies the images that the items show. Call it whenever an item's fields change."""
    its_own = AssignmentImageRow.assignment_id == assignment.id
    wanted = {name for item in assignment.items for name in image_names(item)}
    held = set(session.scalars(select(AssignmentImageRow.name).where(its_own)))
    # A question that was drawn before a correction still shows the images of the earlier text.
    if not assignment.frozen_at and held - wanted:
        session.execute(delete(AssignmentImageRow).where(its_own, AssignmentImageRow.name.in_(held - wanted)))
    in_class = select(AssignmentImageRow.content).join(AssignmentRow).filter_by(class_id=assignment.class_id)
    for name in sorted(wanted - held):
        teachers = _teachers_of(session, [item for item in assignment.items if name in image_names(item)])
        content = next(filter(None, (pictures.content_of(session, each, name) for each in teachers)), None)
        # An item that was taken from an earlier assignment may have outlived its note and its author.
        if content := content or session.scalar(in_class.where(AssignmentImageRow.name == name).limit(1)):
            session.add(AssignmentImageRow(assignment_id=assignment.id, name=name, content=content))


def image_names(item: ItemRow) -> set[str]:
    return set(images.STORED_NAME.findall(json.dumps(item.fields, ensure_ascii=False)))


def _teachers_of(session: Session, items: Sequence[ItemRow]) -> list[Learner]:
    """The teachers who put these items in an assignment, unless their accounts are erased."""
    query = select(UserRow).where(UserRow.namespace.in_({item.taken_by for item in items}))
    return [learners.from_row(user) for user in session.scalars(query)]


def _card(session: Session, teacher: Learner, key: str) -> CardRow | None:
    """Editing a shared exercise gives the teacher a note of their own, which then stands for it."""
    card = exercise_resolver.card_of(session, teacher, key)
    if card and card.note.owner_id is None and exercise_resolver.note_id_in(key):
        edited = note_copies.copies_of(teacher.id, card.note.namespace, card.note.permanent_id)
        if note := session.scalar(edited.filter_by(kind=card.note.kind).limit(1)):
            return exercise_resolver.card_of(session, teacher, exercise_resolver.key_of(note))
    return card if card and card.note.kind in (Kind.EXERCISE, Kind.CHOICE) else None


def _skill(session: Session, outline: skills.Outline, card: CardRow) -> str:
    """The title is HTML. An assignment may mix decks, so a deck's other cards go by the deck's title."""
    label = session.scalars(
        select(outline.label).select_from(CardRow).join(CardRow.note).where(CardRow.id == card.id)
    )
    skill = outline.skill_of(card.deck_id, label.one())
    return escape(outline.deck_title(card.deck_id)) if skill.key == skills.REMAINING else outline.title(skill)


def _of_family(teacher: Learner, exercise: Exercise) -> Copy:
    """A family that no card names is a skill by itself."""
    title = {language: exercise.title[language] for language in LANGUAGES}
    skill = {language: escape(text) for language, text in title.items()}
    fields = {"family": {ANY_LANGUAGE: exercise.key}}
    return Copy(exercise.key, teacher.namespace, Kind.EXERCISE, fields, title, skill, is_shared=True)
