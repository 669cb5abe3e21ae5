"""An item as a teacher corrects it: its text or its right option, or else the present text of its note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Any

from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, NotFoundError, RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import authored, exercise_drafts, item_copies
from ardoise.services.questions.wording import Writer
from ardoise.services.teaching import items, roles
from ardoise.store.database import Database
from ardoise.store.tables import AssignmentRow, ItemRow
from ardoise_authoring.checking import Report
from ardoise_cards.notes import lists
from ardoise_cards.notes.characters import plain_lines
from ardoise_cards.notes.note import ANY_LANGUAGE, Kind, field_text, read_alike
from ardoise_engine.text import Text

_TICK = re.compile(r"^([-*+] ?)\[[xX ]?\]", re.MULTILINE)


@dataclass(frozen=True)
class Edit:
    """One of three: an exercise's new text, the place of the right option from 0, or the note's text."""

    definition: str | None = None
    right_option: int | None = None
    takes_note: bool = False


@dataclass(frozen=True)
class Item:
    """The statement and the options are HTML. A built-in family has neither a definition nor options."""

    id: int
    assignment_id: int
    assignment: str
    number: int
    title: str
    revision: int
    is_dropped: bool
    is_frozen: bool
    definition: str | None
    statement: str
    options: Sequence[str]
    right_option: int | None
    note_differs: bool


def show(database: Database, teacher: Learner, assignment_id: int, item_id: int, now: datetime) -> Item:
    with database.reading() as session:
        find(session, teacher, assignment_id, item_id)
    items.refresh_copies(database, assignment_id, now)
    with database.reading() as session:
        assignment, item = find(session, teacher, assignment_id, item_id)
        number, of_note = assignment.items.index(item) + 1, _note_fields(session, teacher, item)
    statement, options, right_option = "", [], None
    if item.kind == Kind.CHOICE:
        question = items.exercise(item).draw(0)
        writer = Writer.of(question, teacher.language)
        listed = lists.options(field_text(item.fields, "choices", teacher.language))
        statement = writer.block(question.statement)
        options = [writer.phrase(Text(option.text, option.text)) for option in listed]
        right_option = [option.is_right for option in listed].index(True)
    return Item(
        id=item.id,
        assignment_id=assignment.id,
        assignment=assignment.title,
        number=number,
        title=items.label(item, teacher.language),
        revision=item.revision,
        is_dropped=item.is_dropped,
        is_frozen=assignment.frozen_at is not None,
        definition=field_text(item.fields, "definition", "") or None,
        statement=statement,
        options=options,
        right_option=right_option,
        note_differs=of_note is not None and not read_alike(of_note, item.fields),
    )


def find(
    session: Session, teacher: Learner, assignment_id: int, item_id: int
) -> tuple[AssignmentRow, ItemRow]:
    assignment = roles.taught_assignment(session, teacher, assignment_id)
    for item in assignment.items:
        if item.id == item_id:
            return assignment, item
    raise NotFoundError("This assignment has no such question.")


def edited_fields(session: Session, teacher: Learner, item: ItemRow, edit: Edit) -> dict[str, Any]:
    if "family" in item.fields:
        raise RefusalError(
            "This exercise is built into Ardoise, so it cannot be corrected. It can be dropped."
        )
    if edit.takes_note:
        if (fields := _note_fields(session, teacher, item)) is None:
            raise ConflictError("This exercise is no longer among your cards. Choose another.")
        return fields
    if item.kind == Kind.CHOICE:
        choices = item.fields["choices"].items()
        return item.fields | {"choices": {code: _ticked(text, edit.right_option) for code, text in choices}}
    return item.fields | {"definition": {ANY_LANGUAGE: plain_lines(edit.definition or "").strip()}}


def require_valid(fields: dict[str, Any]) -> None:
    """An exercise must pass the editor's check. It tries many draws, so no transaction may be open."""
    if "definition" in fields:
        checked = exercise_drafts.check(field_text(fields, "definition", ""))
        if not isinstance(checked, Report):
            raise RefusalError(authored.with_line(checked[0]))


def _note_fields(session: Session, teacher: Learner, item: ItemRow) -> dict[str, Any] | None:
    """None for a family, and for a note that this teacher cannot see, such as a colleague's."""
    copy = None if "family" in item.fields else item_copies.take(session, teacher, [item.key]).get(item.key)
    return copy.fields if copy and copy.kind == item.kind and "family" not in copy.fields else None


def _ticked(choices: str, right_option: int | None) -> str:
    if choices and right_option not in range(len(lists.options(choices))):
        raise RefusalError("Choose one of the answers offered.")
    places = count()
    return _TICK.sub(lambda tick: tick[1] + ("[x]" if next(places) == right_option else "[ ]"), choices)
