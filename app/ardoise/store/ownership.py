"""Whose each row is. Downloading and erasing a user's data both follow this one declaration."""

from sqlalchemy import ColumnElement, TableClause, false, select

from ardoise.store import search
from ardoise.store.base import Base
from ardoise.store.tables import CardRow, DeckRow, NoteRow, PassageRow, TagRow, UserRow

_WITH_AN_OWNER = ("decks", "media", "media_names", "note_types", "notes")
_WITH_A_USER = (
    "attempts",
    "credentials",
    "deck_settings",
    "events",
    "fits",
    "imports",
    "overlays",
    "questions",
    "quizzes",
    "states",
)
# What lets people in. It stays on the server.
ACCESS = ("credentials", "facts", "guesses")


def rows_of(user_id: int | None) -> dict[TableClause, ColumnElement[bool]]:
    """By table, parents first. With no user, the content that everyone shares."""
    tables = Base.metadata.tables
    notes, decks = (select(row.id).where(row.owner_id == user_id) for row in (NoteRow, DeckRow))
    tags_of_notes = TagRow.user_id.is_(None) & TagRow.note_id.in_(notes)
    rows: dict[str, ColumnElement[bool]] = {
        **{name: tables[name].c.owner_id == user_id for name in _WITH_AN_OWNER},
        **{name: tables[name].c.user_id == user_id for name in _WITH_A_USER},
        "users": UserRow.id == user_id,
        "cards": CardRow.note_id.in_(notes),
        "passages": PassageRow.deck_id.in_(decks),
        "tags": tags_of_notes if user_id is None else tags_of_notes | (TagRow.user_id == user_id),
        "facts": false(),
        "guesses": false(),  # They go by a name, which may be nobody's: `passwords.forgive` removes them.
    }
    declared: dict[TableClause, ColumnElement[bool]] = {
        table: rows[table.name] for table in Base.metadata.sorted_tables
    }
    return declared | {search.INDEX: search.rows_of(notes, user_id)}
