"""What must be written for the shared copy to match an edition. All of it is worked out before the lock."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from ardoise.services.publishing import editions, renamed_decks
from ardoise.services.publishing.editions import Edition
from ardoise.services.publishing.renamed_decks import Renaming
from ardoise.services.transfer import anki_update
from ardoise.store import anki_notes, notes, overlays, search
from ardoise.store.overlays import Wording
from ardoise.store.tables import CardRow, DeckRow, NoteRow, PublicationRow
from ardoise.store.visibility import PUBLISHED_PREFIX
from ardoise_cards.exchange.anki import schema_11
from ardoise_cards.exchange.anki.model import guid
from ardoise_cards.notes.note import ANY_LANGUAGE, Kind, read_alike

Columns = dict[str, Any]

_OF_NOTE = ("kind", "fields", "tags", "note_type_id", "media_names", "anki_guid", "revised_at", "reworded_at")
_OF_CARD = ("slot", "deck_id", "position", "retired_at")


@dataclass(frozen=True)
class AddedNote:
    columns: Columns
    words: str
    """Its text in the search index."""
    note: editions.Note


@dataclass(frozen=True)
class ChangedNote:
    columns: Columns
    words: str
    wording: Wording
    former_kind: str
    has_new_tags: bool


@dataclass(frozen=True)
class Changes:
    edition: Edition
    renaming: Renaming
    deck_ids: dict[str, int]
    """By name. Until it is written, a new deck has a negative id, here and in the cards below."""
    added_notes: list[AddedNote] = field(default_factory=list)
    changed_notes: list[ChangedNote] = field(default_factory=list)
    restored_note_ids: list[int] = field(default_factory=list)
    added_cards: list[Columns] = field(default_factory=list)
    """The new cards of notes that were published before."""
    changed_cards: dict[int, Columns] = field(default_factory=dict)
    """By id. A card's slot is given only if it changes."""
    former_deck_ids: set[int] = field(default_factory=set)
    """The decks in which the edition's notes were, some of which may belong to another publication."""


def find(
    session: Session,
    publication: PublicationRow,
    edition: Edition,
    type_ids: Mapping[int, int],
    now: datetime,
) -> Changes:
    """It edits the shared rows in memory and compares. `type_ids` gives each note type's shared copy."""
    namespace = PUBLISHED_PREFIX + publication.publisher
    query = notes.in_namespace(None, namespace).options(selectinload(NoteRow.cards))
    copies = {row.permanent_id: row for row in session.scalars(query)}
    session.expunge_all()
    decks = select(DeckRow.name, DeckRow.id).filter_by(publication_id=publication.id)
    deck_ids = {deck.name: -place for place, deck in enumerate(edition.decks, 1)}
    deck_ids.update(session.connection().execute(decks).all())
    changes = Changes(edition, renamed_decks.find(session, publication, edition, copies), deck_ids)
    before = {card: _columns(card, _OF_CARD) for row in copies.values() for card in row.cards}
    placed = set[CardRow]()
    for note in edition.notes:
        content = _content(namespace, note, type_ids.get(note.type_id or 0))
        if (row := copies.get(note.id)) is None:
            wording = Wording(0, None, note.fields, note.tags, now, is_html=note.kind == Kind.ANKI)
            changes.added_notes.append(
                AddedNote(content | {"revised_at": now}, search.text_of(wording), note)
            )
            continue
        changes.former_deck_ids.update(card.deck_id for card in row.cards if card.retired_at is None)
        if any(getattr(row, name) != value for name, value in content.items()):
            note_type = edition.note_types.get(note.type_id or 0)
            changes.changed_notes.append(_change_note(session, row, content, note_type, now))
        if row.retired_at:
            changes.restored_note_ids.append(row.id)
        placed.update(_place_cards(row, note, deck_ids, now))
    inside = set(deck_ids.values())
    for row in copies.values():
        for card in row.cards:
            if card.deck_id in inside and card not in placed:
                card.retired_at = card.retired_at or now
            _compare_card(changes, row, card, before.get(card))
    return changes


def _compare_card(changes: Changes, note: NoteRow, card: CardRow, before: Columns | None) -> None:
    after = _columns(card, _OF_CARD)
    if before is None:
        changes.added_cards.append(after | {"note_id": note.id})
    elif after != before:
        if card.slot == before["slot"]:
            del after["slot"]
        changes.changed_cards[card.id] = after


def _columns(row: NoteRow | CardRow, names: tuple[str, ...]) -> Columns:
    return {name: getattr(row, name) for name in names}


def _content(namespace: str, note: editions.Note, type_id: int | None) -> Columns:
    """The columns of the note's shared copy."""
    return {
        "namespace": namespace,
        "permanent_id": note.id,
        "kind": note.kind,
        "fields": note.fields,
        "tags": note.tags,
        "note_type_id": type_id,
        "media_names": note.media_names,
        # The original's guid is not used, since a reader may have imported the same Anki deck.
        "anki_guid": guid(namespace, note.id, note.kind, ANY_LANGUAGE) if type_id else None,
    }


def _change_note(
    session: Session, row: NoteRow, content: Columns, note_type: dict[str, Any] | None, now: datetime
) -> ChangedNote:
    former_kind, has_new_tags = row.kind, row.tags != content["tags"]
    if note_type and row.note_type_id not in (None, content["note_type_id"]):
        new_type = schema_11.to_note_type(note_type)
        anki_update.follow_templates(row, anki_notes.note_type(session, row), new_type)
    if not read_alike(row.fields, content["fields"]):
        row.reworded_at = now
    row.revised_at = notes.next_revision_time(row.revised_at, now)
    for name, value in content.items():
        setattr(row, name, value)
    wording = overlays.wording(row)
    columns = _columns(row, ("id", *_OF_NOTE))
    return ChangedNote(columns, search.text_of(wording), wording, former_kind, has_new_tags)


def _place_cards(
    row: NoteRow, note: editions.Note, deck_ids: Mapping[str, int], now: datetime
) -> list[CardRow]:
    """Places and returns the edition's cards of a note. An Anki note may have more in another publication."""
    if note.kind != Kind.ANKI:
        if row.retired_at:  # If the note returns as another kind, its first card keeps the history.
            notes.first_card(row).retired_at = None
        notes.sync_cards(row, deck_ids[note.cards[0].deck], note.cards[0].position, now)
    row.retired_at = None
    cards = {card.slot: card for card in row.cards}
    for wanted in note.cards:
        if (card := cards.get(wanted.slot)) is None:
            row.cards.append(card := cards.setdefault(wanted.slot, CardRow(slot=wanted.slot)))
        card.deck_id, card.position, card.retired_at = deck_ids[wanted.deck], wanted.position, None
    return [cards[wanted.slot] for wanted in note.cards]
