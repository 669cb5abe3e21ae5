"""The questions of an assignment: choosing them, and drawing from their copies."""

import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from datetime import datetime
from functools import partial
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import (
    authored,
    choice_cards,
    exercise_resolver,
    homework_exercises,
    item_copies,
)
from ardoise.services.library.exercise_resolver import Exercise
from ardoise.services.library.item_copies import Copy
from ardoise.services.questions import quiz_plan
from ardoise.services.questions.quiz_plan import Scope
from ardoise.store.database import ACCOUNTS, Database
from ardoise.store.tables import AssignmentRow, ItemRow
from ardoise_cards.notes.note import LANGUAGES, Kind, field_text
from ardoise_engine.question import Question
from ardoise_engine.text import Text
from ardoise_messages import Message

MAX_LENGTH = quiz_plan.MAX_LENGTH
_LONGEST_LABEL = 60
# A multiple-choice card is titled after its deck, and the name of a teacher's own deck is not for students.
_PRIVATE_CHOICE_TITLE = Text(*(Message("Multiple choice").text(language) for language in LANGUAGES))
# An image, the signs around a formula, code or bold text, and the backslash before a sign that is kept.
_MARKUP = re.compile(r"!\[[^][]*\]\([^()]*\)|[$`]|\*\*|\\([^\w\s])")


def exercise(item: ItemRow | Copy) -> Exercise:
    """What draws the item's questions. It reads the copy alone, and never the note."""
    if "family" in item.fields:
        return exercise_resolver.by_key(item.key)
    title = Text(*(item.title[language] for language in LANGUAGES))
    if item.kind == Kind.CHOICE:
        title = title if item.is_shared else _PRIVATE_CHOICE_TITLE
        return Exercise(item.key, title, partial(choice_cards.question, item.fields, item.key, title))
    draw = authored.Drawer(item.key, field_text(item.fields, "definition", ""))
    return Exercise(item.key, title, draw if item.is_shared else partial(_without_links, draw))


def is_fixed(item: ItemRow | Copy, rng: Random) -> bool:
    """Whether every student gets the same question."""
    return quiz_plan.draw(exercise(item), rng).is_fixed


def label(item: ItemRow, language: str) -> str:
    """What a teacher knows it by. A card's title names only its deck, so its first words are used."""
    question = field_text(item.fields, "question", language) if item.kind == Kind.CHOICE else ""
    words = " ".join(_MARKUP.sub(r"\1", question).split())
    if len(words) > _LONGEST_LABEL:
        words = words[:_LONGEST_LABEL].rsplit(" ", 1)[0] + "…"
    return words or item.title[language]


def redrawn(item: ItemRow, before: Question) -> Question | None:
    """What a corrected item asks with the numbers of `before`, or None if it cannot give them."""
    if item.kind == Kind.CHOICE:
        return exercise(item).draw(before.seed)
    after = authored.redrawn(field_text(item.fields, "definition", ""), before)
    return after if after is None or item.is_shared else homework_exercises.without_links(after)


def refresh_copies(database: Database, assignment_id: int, now: datetime) -> None:
    """Call it before the items are read. It copies their notes again, unless they are frozen."""
    unfrozen = select(AssignmentRow).filter_by(id=assignment_id, frozen_at=None)
    with database.reading() as session:
        if session.scalar(unfrozen) is None:
            return
    with database.writing(ACCOUNTS) as session:
        if assignment := session.scalar(unfrozen):
            item_copies.follow(session, assignment, now)


def require_length(length: int) -> None:
    if not 1 <= length <= MAX_LENGTH:
        raise RefusalError("An assignment has from 1 to %(most)s questions.", most=MAX_LENGTH)


def choose(
    database: Database, teacher: Learner, class_id: int, scope: Scope, length: int, rng: Random
) -> list[Copy]:
    """Plans a quiz and keeps its exercises. A fixed question is asked once, so there may be too few."""
    require_length(length)
    if scope.families:
        with database.reading() as session:
            copies = _named(session, teacher, class_id, scope.families)
        exercises = {key: exercise(copy) for key, copy in copies.items()}
        by_key = {copy.key: copy for copy in copies.values()}
        return [by_key[each.family] for each in quiz_plan.among(database, teacher, exercises, length, rng)]
    if not scope.deck:
        raise RefusalError("Choose the deck that the questions come from.")
    keys = [question.family for question in quiz_plan.questions(database, teacher, scope, length, rng)]
    with database.reading() as session:
        copies = _named(session, teacher, class_id, keys)
    return [copies[key] for key in keys]


def append(
    session: Session, assignment: AssignmentRow, copies: Sequence[Copy], request_id: str | None = None
) -> None:
    for position, copy in enumerate(copies, len(assignment.items)):
        assignment.items.append(ItemRow(position=position, request_id=request_id, **vars(copy)))
    session.flush()
    item_copies.keep_images(session, assignment)


def _named(session: Session, teacher: Learner, class_id: int, keys: Sequence[str]) -> dict[str, Copy]:
    """A key may also be one that the class was already asked, from a colleague's note or a deleted one."""
    copies = item_copies.take(session, teacher, dict.fromkeys(keys))
    asked = select(ItemRow).join(AssignmentRow).filter_by(class_id=class_id).order_by(ItemRow.id.desc())
    for key in keys:
        if key not in copies:
            item = session.scalar(asked.where(ItemRow.key == key).limit(1))
            if item is None:
                raise NotFoundError("This exercise is no longer among your cards. Choose another.")
            copies[key] = Copy(**{each.name: getattr(item, each.name) for each in fields(Copy)})
    return {key: copies[key] for key in keys}


def _without_links(draw: Callable[[int], Question], seed: int) -> Question:
    return homework_exercises.without_links(draw(seed))
