"""Undoing an import. The rows that it added carry its id; the values that it replaced are kept with it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Text, cast, delete, exists, select, update
from sqlalchemy.orm import Session

from ardoise.store import bulk, decks, imports, log, saving, search
from ardoise.store.base import Base, Moment
from ardoise.store.plan import CHANGEABLE, Values
from ardoise.store.tables import (
    CardRow,
    DeckRow,
    EventRow,
    ImportRow,
    MediaNameRow,
    MediaRow,
    NoteRow,
    NoteTypeRow,
    OverlayRow,
    PassageRow,
    QuestionRow,
    StateRow,
    TagRow,
)
from ardoise.store.turns import LongWrite
from ardoise_cards.notes.images import STORED_NAME


@dataclass(frozen=True)
class Undo:
    """What is left to undo. It is read without the write lock, and can be read again after a crash."""

    user_id: int
    import_id: int
    first_event_id: int
    merged_cards: Sequence[int]
    added_cards: Sequence[int]
    added_notes: Sequence[int]
    unused_files: Sequence[int]
    former: Values
    lessons: list[list[Any]] | None


def prepare(session: Session, record: ImportRow) -> Undo:
    """The import must be the learner's latest, and neither studied nor edited since."""

    def added(table: type[CardRow | NoteRow]) -> Sequence[int]:
        return session.scalars(select(table.id).filter_by(import_id=record.id).order_by(table.id)).all()

    in_use = _images_used_since(session, record)
    files = session.execute(select(MediaRow.id, MediaRow.name).filter_by(import_id=record.id))
    return Undo(
        record.user_id,
        record.id,
        imports.first_event_id(session, record) or 0,
        session.scalars(imports.merged_cards(record)).all(),
        added(CardRow),
        added(NoteRow),
        [key for key, name in files if name not in in_use],
        _former_values(session, record),
        (record.replaced or {}).get("passages"),
    )


def run(
    write: LongWrite, undo: Undo, advance: Callable[[int, int], None] = lambda _done, _total: None
) -> None:
    in_batches = (undo.merged_cards, undo.added_cards, undo.added_notes)
    total = sum(len(_batches(ids)) for ids in in_batches) + len(undo.unused_files)
    total += saving.count_change_steps(undo.former)
    write.run(undo.import_id, _steps(write.session, undo), total, advance)


def _steps(session: Session, undo: Undo) -> Iterator[None]:
    def execute(statement: Any) -> None:
        session.connection().execute(statement)

    for some in _batches(undo.merged_cards):
        log.truncate(session, undo.user_id, some, undo.first_event_id)
        yield
    for some in _batches(undo.added_cards):
        for table in (StateRow, EventRow, QuestionRow):
            execute(delete(table).where(table.card_id.in_(some)))
        execute(delete(CardRow).where(CardRow.id.in_(some)))
        yield
    yield from saving.change(session, undo.former)
    for some in _batches(undo.added_notes):
        search.unindex(session.connection(), undo.user_id, some)
        execute(delete(TagRow).where(TagRow.note_id.in_(some)))
        execute(delete(NoteRow).where(NoteRow.id.in_(some)))
        yield
    for key in undo.unused_files:
        execute(delete(MediaRow).filter_by(id=key))
        yield
    _restore_lessons(session, undo)
    for added in (NoteTypeRow, MediaNameRow):
        execute(delete(added).filter_by(import_id=undo.import_id))
    # A deck or an image that the learner has used since stays.
    holds_cards = exists().where(CardRow.deck_id == DeckRow.id)
    execute(delete(DeckRow).where(DeckRow.import_id == undo.import_id, ~holds_cards))
    holds_live_cards = holds_cards.where(CardRow.retired_at.is_(None))
    execute(update(DeckRow).where(DeckRow.owner_id == undo.user_id, holds_live_cards).values(retired_at=None))
    for kept in (DeckRow, MediaRow):
        execute(update(kept).filter_by(import_id=undo.import_id).values(import_id=None))
    execute(delete(ImportRow).filter_by(id=undo.import_id))


def _batches(ids: Sequence[int]) -> list[Sequence[int]]:
    return log.batches(ids, bulk.ROWS_AT_ONCE)


def _former_values(session: Session, record: ImportRow) -> Values:
    own_decks = set(session.scalars(select(DeckRow.id).filter_by(owner_id=record.user_id)))
    return {
        table.__tablename__: {
            int(key): _with_moments(table, row)
            for key, row in (record.replaced or {}).get(table.__tablename__, {}).items()
            # A deleted deck disappears when another takes its name.
            if "deck_id" not in row or row["deck_id"] in own_decks
        }
        for table in CHANGEABLE
    }


def _with_moments(table: type[Base], row: dict[str, Any]) -> dict[str, Any]:
    moments = (
        name for name, value in row.items() if value and isinstance(table.__table__.c[name].type, Moment)
    )
    return row | {name: datetime.fromisoformat(row[name]) for name in moments}


def _restore_lessons(session: Session, undo: Undo) -> None:
    if undo.lessons is not None:
        own_decks = set(session.scalars(select(DeckRow.id).filter_by(owner_id=undo.user_id)))
        decks.delete_lessons(session, own_decks)
        rows = (dict(zip(PassageRow.__table__.c.keys(), row, strict=True)) for row in undo.lessons)
        bulk.insert(
            session.connection(), PassageRow.__table__, (row for row in rows if row["deck_id"] in own_decks)
        )


def _images_used_since(session: Session, record: ImportRow) -> set[str]:
    """The import's own notes do not count, and neither does the text that it gave to other notes."""
    if not session.scalar(select(MediaRow.id).filter_by(import_id=record.id).limit(1)):
        return set()
    own = select(NoteRow.id, cast(NoteRow.fields, Text)).where(
        NoteRow.owner_id == record.user_id,
        NoteRow.revised_at >= record.created_at,
        NoteRow.import_id.is_distinct_from(record.id),
    )
    replaced = (record.replaced or {}).get("notes", {})
    texts = [text for key, text in session.execute(own) if "fields" not in replaced.get(str(key), ())]
    edits = select(cast(OverlayRow.fields, Text)).where(OverlayRow.user_id == record.user_id)
    added_cards = select(CardRow.id).filter_by(import_id=record.id)
    asked = select(cast(QuestionRow.content, Text)).where(
        QuestionRow.user_id == record.user_id,
        QuestionRow.created_at >= record.created_at,
        QuestionRow.card_id.is_(None) | QuestionRow.card_id.not_in(added_cards),
    )
    texts += session.scalars(edits.union_all(asked))
    return {name for text in texts for name in STORED_NAME.findall(text or "")}
