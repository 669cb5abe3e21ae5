"""Finding cards by tag. The index is in lower case, so that tags that differ only by case are one."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, select, union_all
from sqlalchemy.orm import Session

from ardoise.store import bulk, overlays, visibility
from ardoise.store.base import MAX_KEY_CHARACTERS
from ardoise.store.overlays import Wording
from ardoise.store.tables import CardRow, NoteRow, TagRow, UserRow
from ardoise_cards.notes.course import COURSE_NAMESPACE

_MOST_TAGS = 100
_LEVEL_END = re.compile(r"\.|::|$")


def has_tag(user_id: int, tag: str) -> ColumnElement[bool]:
    """True of a card whose note has this tag or one below it: `trees` includes `trees.gini`.

    Several tags, separated by spaces, mean any of them.
    """
    wanted = {each[:MAX_KEY_CHARACTERS] for each in (tag.lower(), *tag.lower().split(" ")[:_MOST_TAGS])}
    tagged = select(TagRow.note_id).where(TagRow.tag.in_(sorted(wanted)))
    return CardRow.note_id.in_(union_all(*map(tagged.where, _visible_rows(user_id))))


def note_has_tag(user_id: int, tag: str) -> ColumnElement[bool]:
    """True at least of every card whose note has this tag in lower case, whatever the learner's edits say."""
    tagged = select(TagRow.note_id).where(TagRow.tag == tag[:MAX_KEY_CHARACTERS])
    return CardRow.note_id.in_(union_all(tagged.filter_by(user_id=user_id), tagged.filter_by(user_id=None)))


def in_use(session: Session, user_id: int, limit: int) -> list[str]:
    """Each tag once, as one of its notes spells it. A course that is put away is left out."""
    found: dict[str, str] = {}
    is_course_away = select(UserRow.is_course_away).filter_by(id=user_id).scalar_subquery()
    is_put_away = NoteRow.owner_id.is_(None) & (NoteRow.namespace == COURSE_NAMESPACE) & is_course_away
    for is_visible in _visible_rows(user_id):
        names = select(TagRow.tag).where(is_visible).distinct().subquery()
        # One live note proves that a tag is in use, so the others are not read.
        tagged_notes = (
            select(NoteRow.tags)
            .join_from(TagRow, NoteRow, NoteRow.id == TagRow.note_id)
            .where(is_visible, TagRow.tag == names.c.tag)
            .where(visibility.of_note(user_id), NoteRow.retired_at.is_(None), ~is_put_away)
        )
        for name, of_note in session.execute(select(names, tagged_notes.limit(1).scalar_subquery())):
            if of_note is not None:  # A tag that only an overlay has stays in lower case.
                spellings = (tag[: len(name)] for tag in of_note)
                found.setdefault(name, next((each for each in spellings if each.lower() == name), name))
    # Sorted here, since a database's own order depends on its locale.
    return [found[name] for name in sorted(found)[:limit]]


def index(connection: Connection, wordings: Sequence[Wording]) -> None:
    for user_id in {each.user_id for each in wordings}:
        note_ids = [each.note_id for each in wordings if each.user_id == user_id]
        # "+ 0" keeps SQLite from reading all of the user's tags through the index by user.
        connection.execute(delete(TagRow).where(TagRow.user_id + 0 == user_id, TagRow.note_id.in_(note_ids)))
    bulk.insert(connection, TagRow.__table__, rows_of(wordings))


def rows_of(wordings: Sequence[Wording]) -> list[dict[str, Any]]:
    return [
        {"note_id": each.note_id, "user_id": each.user_id, "tag": level}
        for each in wordings
        for level in _with_levels(tuple(each.tags))
    ]


@lru_cache(maxsize=1024)
def _with_levels(tags: tuple[str, ...]) -> list[str]:
    keys = (tag.lower()[:MAX_KEY_CHARACTERS] for tag in tags)  # Anki sets no limit.
    return sorted({tag[: end.start()] for tag in keys for end in _LEVEL_END.finditer(tag)} - {""})


def _visible_rows(user_id: int) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    """Conditions for the learner's rows and for the shared ones. Each alone reads one range of the index."""
    return (
        TagRow.user_id == user_id,
        TagRow.user_id.is_(None) & TagRow.note_id.not_in(overlays.overlaid(user_id)),
    )
