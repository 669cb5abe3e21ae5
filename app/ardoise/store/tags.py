"""Finding cards by tag."""

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import aliased

from ardoise.store.tables import CardRow, NoteRow


def has_tag(user_id: int, tag: str) -> ColumnElement[bool]:
    """True of a card whose note has this tag, or one below it: `trees` takes in `trees.gini`."""
    note = aliased(NoteRow)
    each = func.json_each(note.tags).table_valued("value", joins_implicitly=True)
    is_below = each.c.value.startswith(f"{tag}.", autoescape=True)
    return CardRow.note_id.in_(select(note.id).where((each.c.value == tag) | is_below))
