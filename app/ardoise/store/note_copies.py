"""A learner's own copies of shared notes. Each copy names its original in `copy_of`."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ardoise.store.tables import NoteRow

Identity = tuple[str, str]
"""A note's namespace and permanent id."""


def reference(namespace: str, permanent_id: str) -> str:
    """What `copy_of` holds in the copies of this shared note."""
    return f"{namespace}/{permanent_id}"


def copies_of(user_id: int, namespace: str, permanent_id: str) -> Select[NoteRow]:
    """Selects the learner's live copies of this shared note."""
    original = reference(namespace, permanent_id)
    return select(NoteRow).filter_by(owner_id=user_id, copy_of=original, retired_at=None)


def identity_swaps(session: Session, user_id: int) -> dict[Identity, Identity]:
    """Maps each copy to its original, and the reverse. Of two copies of one note, only the first counts.

    Anki may already hold the shared note, with the learner's history. In Ardoise that history passes to the
    copy, so the two notes swap identities in an export. The copy then updates the note that Anki already has.
    """
    query = select(NoteRow.namespace, NoteRow.permanent_id, NoteRow.copy_of).order_by(NoteRow.id)
    query = query.filter_by(owner_id=user_id, retired_at=None).where(NoteRow.copy_of.is_not(None))
    copies: dict[Identity, Identity] = {}
    for namespace, name, copy_of in session.execute(query):
        shared_namespace, _, shared_name = str(copy_of).rpartition("/")
        copies.setdefault((shared_namespace, shared_name), (namespace, name))
    return copies | {copy: original for original, copy in copies.items()}
