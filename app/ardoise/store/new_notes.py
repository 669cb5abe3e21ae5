"""Adding many Markdown notes at once, without the cost of an object for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import insert
from sqlalchemy.orm import Session

from ardoise.store import anki_notes, notes
from ardoise.store.overlays import Wording
from ardoise.store.tables import NoteRow
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import slots_of


@dataclass(frozen=True)
class NewNote:
    namespace: str
    permanent_id: str
    draft: Draft
    deck_id: int


def add(session: Session, user_id: int, import_id: int, added: Sequence[NewNote], now: datetime) -> int:
    """Their cards queue last. Returns how many there are."""
    if not added:
        return 0
    shared = {"owner_id": user_id, "import_id": import_id, "needs": [], "revised_at": now}
    rows = [
        shared
        | {"namespace": note.namespace, "permanent_id": note.permanent_id, "kind": note.draft.kind}
        | {"fields": dict(note.draft.fields), "tags": list(note.draft.tags)}
        for note in added
    ]
    query = insert(NoteRow).returning(NoteRow.namespace, NoteRow.permanent_id, NoteRow.id)
    ids = {(namespace, name): key for namespace, name, key in session.connection().execute(query, rows)}
    position, places, wordings = notes.next_position(session), {}, []
    for note in added:
        note_id, draft = ids[note.namespace, note.permanent_id], note.draft
        wordings.append(Wording(note_id, None, draft.fields, list(draft.tags), now))
        for slot in slots_of(draft.kind, draft.fields):
            places[note_id, slot] = note.deck_id, position
            position += 1
    notes.index(session, wordings)
    return len(anki_notes.add_cards(session, import_id, places))
