"""The record of an import: what it replaced, and what the learner has done with its cards since."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from ardoise.store import bulk, decks, log, saving
from ardoise.store.plan import Plan
from ardoise.store.tables import (
    CardRow,
    DeckRow,
    EventRow,
    ImportRow,
    NoteRow,
    PassageRow,
    QuestionRow,
    UserRow,
)
from ardoise.store.turns import LongWrite
from ardoise_cards.scheduling.state import EventKind

_SETTING_ASIDE = (EventKind.SUSPEND, EventKind.RESUME, EventKind.BURY)


class Version(NamedTuple):
    """Tells whether a learner's data is still as it was when a plan was made."""

    content: str | None
    """Changes at every write except an answer."""
    last_event_id: int
    unfinished_import_id: int | None


def version(session: Session, user_id: int) -> Version:
    query = select(UserRow.cache_version, UserRow.unfinished_import_id).filter_by(id=user_id)
    content, unfinished = session.execute(query).first() or (None, None)
    return Version(content, log.last_own_id(session, user_id), unfinished)


def replaced_by(plan: Plan) -> dict[str, Any]:
    """The values that a finished plan overwrites, as its import's record keeps them."""
    replaced: dict[str, Any] = {
        table: {
            str(key): {name: v.isoformat() if isinstance(v, datetime) else v for name, v in row.items()}
            for key, row in rows.items()
        }
        for table, rows in plan.former.items()
    }
    if any(list(lesson) != decks.lesson(plan.session, key) for key, lesson in plan.lessons.items()):
        query = select(PassageRow.__table__).join(DeckRow).where(DeckRow.owner_id == plan.owner_id)
        in_order = query.order_by(PassageRow.deck_id, PassageRow.position)
        replaced["passages"] = [list(row) for row in plan.session.execute(in_order)]
    return replaced


def last_revision(plan: Plan, added: datetime | None) -> datetime | None:
    """The latest revision date of the learner's notes once the plan is saved. `added` is its new notes'."""
    stored = plan.session.scalar(select(func.max(NoteRow.revised_at)).filter_by(owner_id=plan.owner_id))
    changed = (row.get("revised_at") for row in plan.changes.get(NoteRow.__tablename__, {}).values())
    return max(filter(None, (stored, added, *changed)), default=None)


def save(write: LongWrite, plan: Plan, record: bulk.Batch, advance: Callable[[int, int], None]) -> int:
    """Returns the import's id. Its record goes first, since undoing an unfinished import needs it."""
    [import_id] = bulk.insert_batch(write.session.connection(), ImportRow.__table__, record, with_ids=True)
    write.run(import_id, saving.steps(write.session, plan, import_id), saving.count_steps(plan), advance)
    return import_id


def deleted_with_their_deck(session: Session, user_id: int) -> frozenset[int]:
    """The ids of the notes that were deleted with a deck, rather than by themselves."""
    query = (
        select(CardRow.note_id)
        .join(CardRow.deck)
        .join(CardRow.note)
        .where(DeckRow.owner_id == user_id, DeckRow.retired_at.is_not(None))
        .where(NoteRow.retired_at >= DeckRow.retired_at)
    )
    return frozenset(session.scalars(query))


def was_studied(session: Session, record: ImportRow) -> bool:
    """Whether the learner has since studied a card that the import added or gave reviews to."""
    own_events = select(EventRow.id).where(EventRow.user_id == record.user_id, EventRow.import_id.is_(None))
    is_added = EventRow.card_id.in_(select(CardRow.id).filter_by(import_id=record.id))
    # Setting an added card aside is no work to lose. A card that the undo keeps would come back into review.
    acted = [own_events.where(is_added, log.is_not_undone(), EventRow.kind.not_in(_SETTING_ASIDE))]
    if first_id := first_event_id(session, record):
        since = own_events.where(EventRow.id > first_id, EventRow.card_id.in_(merged_cards(record)))
        acted.append(since.where(log.is_not_undone() | (EventRow.undoes_id < first_id)))
    return any(session.scalar(query.limit(1)) for query in acted) or was_opened(session, record)


def was_opened(session: Session, record: ImportRow) -> bool:
    """Whether the learner has opened a question of an exercise that the import added."""
    opened = select(QuestionRow.id).filter_by(user_id=record.user_id, drawn_from=None)
    return bool(session.scalar(opened.join(CardRow).where(CardRow.import_id == record.id).limit(1)))


def has_merged(session: Session, record: ImportRow) -> bool:
    """Whether the import gave progress to cards that were already here."""
    return session.scalar(merged_cards(record).limit(1)) is not None


def was_edited(session: Session, record: ImportRow) -> bool:
    """Whether the learner has edited one of the import's notes, or deleted a note that it changed."""
    is_edited = (NoteRow.reworded_at > record.created_at) | (
        NoteRow.revised_at > max(record.created_at, record.revised_until or record.created_at)
    )
    was_deleted = NoteRow.retired_at.is_not(None) & NoteRow.import_id.is_distinct_from(record.id)
    query = select(NoteRow.id, NoteRow.import_id).where(
        NoteRow.owner_id == record.user_id, is_edited | was_deleted
    )
    replaced = (record.replaced or {}).get("notes", {})
    return any(origin == record.id or str(note_id) in replaced for note_id, origin in session.execute(query))


def first_event_id(session: Session, record: ImportRow) -> int | None:
    """A learner's writes take turns, so their events from before the import all have lower ids."""
    return session.scalar(select(func.min(EventRow.id)).filter_by(import_id=record.id))


def merged_cards(record: ImportRow) -> Select[int]:
    """The cards that the import did not add, but logged events for."""
    given_history = select(EventRow.card_id).filter_by(import_id=record.id)
    is_kept = CardRow.import_id.is_distinct_from(record.id)
    return select(CardRow.id).where(CardRow.id.in_(given_history.correlate(None)), is_kept).correlate(None)
