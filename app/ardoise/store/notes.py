"""Selecting and changing notes, their cards and their overlays, with the indexes in step."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError
from ardoise.store import merge_bases, overlays, saving, search, tags, visibility
from ardoise.store.overlays import Wording
from ardoise.store.tables import CardRow, DeckRow, NoteRow, OverlayRow
from ardoise_cards.notes.course import COURSE_NAMESPACE
from ardoise_cards.notes.note import Fields, read_alike, slots_of


def in_namespace(owner_id: int | None, namespace: str) -> Select[NoteRow]:
    """Selects the notes of a namespace, retired ones too. Each has a different permanent id."""
    return select(NoteRow).filter_by(owner_id=owner_id, namespace=namespace)


def live_ids(session: Session, owner_id: int | None, namespace: str) -> set[str]:
    """The permanent ids of a namespace's notes, without the retired ones."""
    live = in_namespace(owner_id, namespace).filter_by(retired_at=None)
    return set(session.scalars(live.with_only_columns(NoteRow.permanent_id)))


def homes_of_links(note: NoteRow) -> list[tuple[int | None, str]]:
    """The owners and namespaces in which an exercise's `See` is looked up, before the course."""
    original = [(None, note.copy_of.partition("/")[0])] if note.copy_of else []
    return [(note.owner_id, note.namespace), *original]


def linked(
    session: Session, user_id: int, homes: Sequence[tuple[int | None, str]], permanent_id: str
) -> NoteRow | None:
    """The note that a `See` names. A retired note of the course counts, as stored questions may name it."""
    for home in [*homes, (None, COURSE_NAMESPACE)]:
        note = session.scalar(
            in_namespace(*home).filter_by(permanent_id=permanent_id).where(visibility.of_note(user_id))
        )
        if note and (note.namespace == COURSE_NAMESPACE or not note.retired_at):
            return note
    return None


def visible_to(user_id: int) -> Select[NoteRow]:
    """Selects a learner's own notes and the shared ones, retired ones too."""
    return select(NoteRow).where(visibility.of_note(user_id))


def index(session: Session, wordings: Sequence[Wording]) -> None:
    if wordings:
        search.index(session.connection(), wordings)
        tags.index(session.connection(), wordings)


def next_revision_time(revised_at: datetime, now: datetime) -> datetime:
    """The date of a new revision. Anki accepts a correction only if it is at least a second newer."""
    return max(now, revised_at + timedelta(seconds=1))


def first_card(note: NoteRow) -> CardRow:
    """The note's first card. A card whose cloze gap was removed is skipped."""
    return next((card for card in note.cards if card.retired_at == note.retired_at), note.cards[0])


def position_of(note: NoteRow) -> int:
    return first_card(note).position


def deck_named(session: Session, owner_id: int, name: str) -> DeckRow:
    """Finds the learner's deck or, as `Plan.deck` does, creates it."""
    query = select(DeckRow).filter_by(owner_id=owner_id, name=name, retired_at=None)
    if deck := session.scalar(query):
        return deck
    with saving.at_once(session, owner_id) as plan:
        plan.deck(name)
    return session.scalars(query).one()


def sync_cards(note: NoteRow, deck_id: int, first_position: int, now: datetime) -> int:
    """Gives the note one live card for each slot and retires the others. Returns how many were added."""
    wanted, cards = slots_of(note.kind, note.fields), {card.slot: card for card in note.cards}
    first = next((card for card in note.cards if card.retired_at is None), None)
    if first and wanted[0] not in cards and (first.slot == "forward") != (wanted[0] == "forward"):
        # A question rewritten as a cloze, or the reverse, tests the same memory, so it keeps its card.
        cards[wanted[0]] = cards.pop(first.slot)
        first.slot = wanted[0]
    missing = [slot for slot in wanted if slot not in cards]
    note.cards += [CardRow(slot=slot) for slot in missing]
    for card in note.cards:
        card.deck_id = deck_id
        if card.slot in wanted:
            card.position, card.retired_at = first_position + wanted.index(card.slot), None
        else:
            card.retired_at = card.retired_at or now
    return len(missing)


def reword(
    session: Session, user_id: int, note: NoteRow, fields: Fields, tag_list: Sequence[str], now: datetime
) -> Wording:
    """Saves a learner's edit, as an overlay if the note is shared. Outside a plan, index the result."""
    seen = overlays.seen_by(session, user_id, note)
    revised_at, is_reworded = next_revision_time(seen.revised_at, now), not read_alike(seen.fields, fields)
    if note.owner_id is not None:
        merge_bases.keep_first(session, note)
        note.reworded_at = now if is_reworded else note.reworded_at
        note.fields, note.tags, note.revised_at = dict(fields), list(tag_list), revised_at
        return overlays.wording(note)
    _hold_published(session, note)
    overlay = session.get(OverlayRow, (user_id, note.id)) or OverlayRow(user_id=user_id, note_id=note.id)
    overlay.fields = None if read_alike(fields, note.fields) else dict(fields)
    overlay.tags = None if set(tag_list) == set(note.tags) else list(tag_list)
    overlay.revised_at = revised_at
    overlay.reworded_at = now if is_reworded else overlay.reworded_at
    session.add(overlay)
    return overlays.wording(note, overlay)


def _hold_published(session: Session, note: NoteRow) -> None:
    """On PostgreSQL a note may be republished during an edit. Publishing must see the edit, or it fails."""
    if note.namespace != COURSE_NAMESPACE and session.get_bind().dialect.name == "postgresql":
        held = select(NoteRow.revised_at).filter_by(id=note.id).with_for_update(read=True, skip_locked=True)
        if session.connection().scalar(held) != note.revised_at:
            raise ConflictError("This card is being published again. Try again in a moment.")


def retire(note: NoteRow, now: datetime) -> None:
    """Retires a note and its live cards with one date, which tells them from cards retired earlier."""
    earlier = (card.retired_at + timedelta(microseconds=1) for card in note.cards if card.retired_at)
    note.retired_at = max([now, *earlier])
    for card in note.cards:
        card.retired_at = card.retired_at or note.retired_at


def can_be_restored(card: CardRow) -> bool:
    """Whether the card was retired with its note or, if the note lives on in other decks, with its deck."""
    return card.retired_at is not None and card.retired_at == (card.note.retired_at or card.deck.retired_at)


def restore(*notes: NoteRow) -> None:
    for card in [card for note in notes for card in note.cards if can_be_restored(card)]:
        card.retired_at = card.deck.retired_at = None
    for note in notes:
        note.retired_at = None
