"""Adding notes with their cards. Every new note comes through here, alone or among thousands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy.orm import Session

from ardoise.store import notes, saving, search, tags
from ardoise.store.overlays import Wording
from ardoise.store.plan import Columns, Plan
from ardoise.store.tables import CardRow, NoteRow, TagRow, UserRow
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import Kind, slots_of


@dataclass(frozen=True)
class NewNote:
    """A note in Markdown, which has one card for each of its slots."""

    namespace: str
    permanent_id: str
    draft: Draft
    deck_id: int
    needs: Sequence[str] = ()
    revised: datetime | None = None
    position: int | None = None
    """Its first card's place in the queue of new cards. By default the notes queue last, in order."""


class Place(NamedTuple):
    deck_id: int
    position: int
    is_started: bool = False


def add_one(
    session: Session, user_id: int, permanent_id: str, draft: Draft, deck: str, now: datetime
) -> NoteRow:
    """Stores a note in the learner's own namespace, and its deck if that does not exist."""
    namespace = session.get_one(UserRow, user_id).namespace
    deck_id = notes.deck_named(session, user_id, deck).id
    with saving.at_once(session, user_id) as plan:
        add(plan, [NewNote(namespace, permanent_id, draft, deck_id)], now)
    query = notes.in_namespace(user_id, namespace).filter_by(permanent_id=permanent_id)
    return session.scalars(query).one()


def add(plan: Plan, added: Sequence[NewNote], now: datetime) -> int:
    """Adds the notes with their cards, and returns how many cards were made."""
    rows = [
        {"namespace": note.namespace, "permanent_id": note.permanent_id, "kind": note.draft.kind}
        | {"fields": dict(note.draft.fields), "tags": list(note.draft.tags), "needs": list(note.needs)}
        | {"revised_at": note.revised or now}
        for note in added
    ]
    position, places = plan.next_position(), {}
    for note, note_id in zip(added, add_rows(plan, rows), strict=True):
        position = position if note.position is None else note.position
        for slot in slots_of(note.draft.kind, note.draft.fields):
            places[note_id, slot] = Place(note.deck_id, position)
            position += 1
    return len(add_cards(plan, places))


def add_rows(plan: Plan, rows: Sequence[Columns], search_texts: Sequence[str] | None = None) -> Sequence[int]:
    """Adds and indexes notes given as columns. Returns their provisional ids, in order."""
    shared: Columns = {"owner_id": plan.owner_id, "import_id": plan.import_id, "needs": []}
    ids = plan.add(NoteRow.__table__, [{**shared, **row} for row in rows])
    if not plan.is_preview:
        wordings = [
            Wording(
                key,
                plan.owner_id,
                row["fields"],
                row["tags"],
                row["revised_at"],
                is_html=row["kind"] == Kind.ANKI,
            )
            for key, row in zip(ids, rows, strict=True)
        ]
        texts = zip(ids, search_texts or map(search.text_of, wordings), strict=True)
        plan.add(search.INDEX, [{"rowid": key, "words": text} for key, text in texts])
        plan.add(TagRow.__table__, tags.rows_of(wordings))
    return ids


def add_cards(plan: Plan, places: Mapping[tuple[int, str], Place]) -> dict[tuple[int, str], int]:
    """`places` is keyed by a note's id and a slot. Returns the cards' provisional ids by the same keys."""
    rows = [
        {
            "note_id": note_id,
            "slot": slot,
            "deck_id": deck_id,
            "position": position,
            "is_started": is_started,
            "import_id": plan.import_id,
        }
        for (note_id, slot), (deck_id, position, is_started) in places.items()
    ]
    return dict(zip(places, plan.add(CardRow.__table__, rows), strict=True))
