"""Adding and editing one note. No edit loses a card's history."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, NotFoundError, RefusalError
from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.services.library import anki_editing, deck_tree, drafts, exercise_resolver, own_copies
from ardoise.services.library.exercise_resolver import MissingExercise
from ardoise.services.library.notes import valid_deck_name
from ardoise.store import leeches, new_notes, notes, overlays, search, tags
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, DeckRow, NoteRow, OverlayRow
from ardoise_cards.notes.draft import Draft, tag_faults
from ardoise_cards.notes.note import ANY_LANGUAGE, LANGUAGES, Fields, Kind, read_alike
from ardoise_messages import Message

_MOST_TAGS_SUGGESTED = 500


@dataclass(frozen=True)
class Note:
    """A note as one learner sees it, with their own edits applied."""

    id: int
    kind: Kind
    fields: Fields
    tags: list[str]
    deck: str
    deck_title: str
    card_ids: list[int]
    version: str
    is_own: bool
    is_edited: bool
    is_deleted: bool
    needs_rewriting: bool


@dataclass(frozen=True)
class Suggestions:
    decks: dict[str, str]
    """The titles of the decks, by name."""
    tags: list[str]
    last_deck: str | None


@dataclass(frozen=True)
class Duplicate:
    """A card that already asks a draft's question."""

    card_id: int
    deck_title: str


def get(database: Database, learner: Learner, note_id: int) -> Note:
    with database.reading() as session:
        return _note(session, learner, _find(session, learner, note_id))


def why_missing(database: Database, learner: Learner, note_id: int) -> Message | None:
    """What to say of a note that names a family which is not installed."""
    with database.reading() as session:
        row = _find(session, learner, note_id)
        exercise = exercise_resolver.resolve(row) if _is_built_in(row.kind, row.fields) else None
    return exercise.message if isinstance(exercise, MissingExercise) else None


def suggestions(database: Database, learner: Learner) -> Suggestions:
    own = (DeckRow.owner_id == learner.id) & DeckRow.retired_at.is_(None)
    latest = select(DeckRow.name).join(CardRow).where(own).order_by(CardRow.id.desc()).limit(1)
    with database.reading() as session:
        in_use, last_deck = tags.in_use(session, learner.id, _MOST_TAGS_SUGGESTED), session.scalar(latest)
    return Suggestions(deck_tree.titles(database, learner), in_use, last_deck)


def add(
    database: Database, learner: Learner, draft: Draft, deck: str, request_id: str, now: datetime
) -> Note:
    if draft.kind == Kind.ANKI:
        raise RefusalError(anki_editing.WRONG_KIND)
    name, permanent_id = valid_deck_name(deck), _permanent_id(request_id)
    drafts.require_valid(database, learner, draft)
    with database.writing(learner.id) as session:
        row, name = _own_note(session, learner, permanent_id), deck_tree.resolve_name(session, learner, name)
        row = row or new_notes.add_one(session, learner.id, permanent_id, draft, name, now)
        return _note(session, learner, row)


def edit(
    database: Database,
    learner: Learner,
    note_id: int,
    version: str,
    draft: Draft,
    deck: str,
    now: datetime,
) -> Note:
    """Returns the saved note. If a shared note had to be copied, this is the copy, with another id."""
    name = valid_deck_name(deck)
    if _keeps_exercise(database, learner, note_id, draft):
        drafts.refuse_first(list(tag_faults(draft.tags)))
    else:
        drafts.require_valid(database, learner, draft, note_id)
    with database.writing(learner.id) as session:
        row, name = _find(session, learner, note_id), deck_tree.resolve_name(session, learner, name)
        # A copy is named after the version that it replaces, so a repeated request finds it.
        copy_id = own_copies.copy_id(row, _permanent_id(f"{note_id}/{version}"))
        copy = _own_note(session, learner, copy_id)
        note = _note(session, learner, copy or row)
        if note.is_deleted:
            raise ConflictError("This note was deleted. Restore it to edit it.")
        # The editor shows a deck of the course by its title, which may also be the name of another deck.
        name = note.deck if deck == decks.as_typed(note.deck, learner.language) else name
        if _is_unchanged(note, draft, name):
            return note
        _require_version(note, version)
        if not note.is_own and name != note.deck:
            raise RefusalError("Only your own notes can change deck.")
        if Kind.ANKI in (note.kind, draft.kind):
            anki_editing.save(session, learner, row, draft, name, now)
            return _note(session, learner, row)
        is_built_in = _is_built_in(note.kind, note.fields) or _is_built_in(draft.kind, draft.fields)
        if is_built_in and not read_alike(note.fields, draft.fields):
            raise RefusalError("This exercise is built into Ardoise, so it has no text to edit.")
        if _needs_copy(row, draft):
            # The copy gets the learner's history. The shared note gets its own text back, and is suspended.
            original = Draft(Kind(row.kind), row.fields)
            copy = own_copies.copy_shared_note(session, learner.id, row, copy_id, original, now)
            notes.index(session, [notes.reword(session, learner.id, row, row.fields, row.tags, now)])
            row = copy
        notes.index(session, [notes.reword(session, learner.id, row, draft.fields, draft.tags, now)])
        if row.owner_id is not None:
            row.kind = draft.kind
            notes.sync_cards(row, notes.deck_named(session, learner.id, name).id, notes.position_of(row), now)
        return _note(session, learner, row)


def delete(database: Database, learner: Learner, note_id: int, now: datetime) -> Note:
    with database.writing(learner.id) as session:
        row = _find(session, learner, note_id)
        if row.owner_id is None:
            raise RefusalError("Only your own notes can be deleted. Suspend this one’s cards instead.")
        if row.retired_at is None:
            notes.retire(row, now)
        return _note(session, learner, row)


def preview(
    database: Database, learner: Learner, note_id: int | None, draft: Draft, language: str
) -> drafts.Preview:
    if note_id and _keeps_exercise(database, learner, note_id, draft):
        return drafts.Preview([], 1, list(tag_faults(draft.tags)))
    if draft.kind != Kind.ANKI:
        return drafts.preview(database, learner, draft, language)
    with database.reading() as session:
        return anki_editing.preview(session, _find(session, learner, note_id or 0), draft)


def would_copy(database: Database, learner: Learner, note_id: int, draft: Draft) -> bool:
    """Whether saving this draft would copy a shared note. The draft must be valid."""
    with database.reading() as session:
        return _needs_copy(_find(session, learner, note_id), draft)


def find_duplicate(
    database: Database, learner: Learner, note_id: int | None, draft: Draft
) -> Duplicate | None:
    """Returns None if the edited note already had this question, as the copy of a shared note does."""
    with database.reading() as session:
        rows = _with_same_question(session, learner.id, draft.fields)
        if not rows or any(row.id == note_id for row in rows):
            return None
        card = notes.first_card(rows[0])
        return Duplicate(card.id, decks.title(card.deck, learner.language))


def revert(database: Database, learner: Learner, note_id: int, version: str, now: datetime) -> Note:
    """Discards the learner's edits of a shared note's text and tags."""
    with database.writing(learner.id) as session:
        row = _find(session, learner, note_id)
        note = _note(session, learner, row)
        if note.is_own:
            raise RefusalError("This note is your own, so it has no original to go back to.")
        if note.is_edited:
            _require_version(note, version)
            notes.index(session, [notes.reword(session, learner.id, row, row.fields, row.tags, now)])
        return _note(session, learner, row)


def _is_built_in(kind: str, fields: Fields) -> bool:
    return kind == Kind.EXERCISE and "family" in fields


def _keeps_exercise(database: Database, learner: Learner, note_id: int, draft: Draft) -> bool:
    """Whether an exercise keeps its text. Its tags and deck may then change, even if it cannot be drawn."""
    if draft.kind != Kind.EXERCISE:
        return False
    with database.reading() as session:
        row = _find(session, learner, note_id)
        return row.kind == Kind.EXERCISE and read_alike(row.fields, draft.fields)


def _needs_copy(row: NoteRow, draft: Draft) -> bool:
    if row.owner_id is not None or row.kind == Kind.ANKI:
        return False
    return not (draft.kind == row.kind and own_copies.makes_same_cards(row, draft.kind, draft.fields))


def _is_unchanged(note: Note, draft: Draft, deck: str) -> bool:
    has_same_metadata = (note.kind, note.deck, tuple(note.tags)) == (draft.kind, deck, draft.tags)
    return has_same_metadata and read_alike(note.fields, draft.fields)


def _require_version(note: Note, version: str) -> None:
    if version != note.version:
        raise ConflictError("This note was changed elsewhere since you opened it, so nothing was saved.")


def _permanent_id(origin: str) -> str:
    return f"n{hashlib.sha256(origin.encode()).hexdigest()[:15]}"


def _with_same_question(session: Session, user_id: int, fields: Fields) -> Sequence[NoteRow]:
    """The notes that ask the same question in any language, with the learner's edits applied."""
    name = "text" if "text" in fields else "question"
    texts = list(fields.get(name, {}).values())

    def has_text(row: type[NoteRow] | type[OverlayRow]) -> ColumnElement[bool]:
        return or_(*(row.fields[(name, code)].as_string().in_(texts) for code in (ANY_LANGUAGE, *LANGUAGES)))

    query = (
        notes.visible_to(user_id)
        .outerjoin(OverlayRow, (OverlayRow.note_id == NoteRow.id) & (OverlayRow.user_id == user_id))
        .where(NoteRow.retired_at.is_(None))
        .where(has_text(OverlayRow) | (OverlayRow.fields.is_(None) & has_text(NoteRow)))
    )
    if not texts:
        return []
    candidates = search.may_contain(session, user_id, texts)
    return session.scalars(query.where(candidates).order_by(NoteRow.id)).all()


def _own_note(session: Session, learner: Learner, permanent_id: str) -> NoteRow | None:
    mine = notes.in_namespace(learner.id, learner.namespace)
    return session.scalar(mine.filter_by(permanent_id=permanent_id))


def _find(session: Session, learner: Learner, note_id: int) -> NoteRow:
    row = session.scalar(notes.visible_to(learner.id).filter_by(id=note_id))
    if row is None or (row.owner_id is None and row.retired_at):
        raise NotFoundError("There is no note %(id)s.", id=note_id)
    return row


def _note(session: Session, learner: Learner, row: NoteRow) -> Note:
    session.flush()
    seen = overlays.seen_by(session, learner.id, row)
    deck = session.get_one(DeckRow, notes.first_card(row).deck_id)
    cards = sorted((card for card in row.cards if card.retired_at is None), key=lambda card: card.position)
    card_ids = [card.id for card in cards]
    flagged = select(CardRow.id).where(CardRow.id.in_(card_ids), leeches.needs_rewriting(learner.id))
    everything = [row.id, row.kind, seen.fields, seen.tags, deck.name, seen.revised_at.timestamp()]
    return Note(
        id=row.id,
        kind=Kind(row.kind),
        fields=seen.fields,
        tags=seen.tags,
        deck=deck.name,
        deck_title=decks.title(deck, learner.language),
        card_ids=card_ids,
        version=hashlib.sha256(json.dumps(everything, sort_keys=True).encode()).hexdigest()[:16],
        is_own=row.owner_id is not None,
        is_edited=seen.is_edited,
        is_deleted=row.retired_at is not None,
        needs_rewriting=session.scalar(flagged.limit(1)) is not None,
    )
