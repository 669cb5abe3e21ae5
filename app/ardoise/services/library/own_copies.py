"""A learner's own copy of a shared note, made when their edit no longer matches the note's cards."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.services.core import exams
from ardoise.services.library.exercise_resolver import key_of
from ardoise.store import log, new_notes, note_copies, notes, overlays
from ardoise.store.tables import CardRow, DeckRow, EventRow, NoteRow, OverlayRow, QuestionRow
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import FIELDS_OF, Fields, Kind, slots_of
from ardoise_cards.scheduling.state import EventKind, State


def makes_same_cards(note: NoteRow, kind: str, fields: Fields) -> bool:
    """Whether a note with this kind and these fields would have exactly the same cards as `note`."""
    if {Kind.EXERCISE, Kind.ANKI} & {kind, note.kind}:
        return fields == note.fields
    same_fields = FIELDS_OF[Kind(kind)] == FIELDS_OF[Kind(note.kind)]
    return same_fields and slots_of(note.kind, fields) == slots_of(note.kind, note.fields)


def copy_id(note: NoteRow, suffix: str) -> str:
    """The permanent id of a learner's own copy of a shared note. The suffix has no full stop."""
    return f"{note.permanent_id[:80]}.{suffix}"


def original_id(permanent_id: str) -> str:
    """The reverse of `copy_id`."""
    return permanent_id.rpartition(".")[0]


def copy_shared_note(
    session: Session, user_id: int, note: NoteRow, permanent_id: str, draft: Draft, now: datetime
) -> NoteRow:
    """A note of the learner's own, which inherits that learner's history of a shared note.

    Each shared card that it replaces is suspended, even a retired one, which may come back. The others stay
    in review, as does a gap that the shared note has just gained.
    """
    first = notes.first_card(note)
    deck = session.get_one(DeckRow, first.deck_id)
    copy = new_notes.add_one(session, user_id, permanent_id, draft, deck.name, now)
    _keep_in_goal(session, user_id, deck, copy)
    copy.copy_of = note_copies.reference(note.namespace, note.permanent_id)
    copy.revised_at = notes.next_revision_time(overlays.seen_by(session, user_id, note).revised_at, now)
    # If the shared note has just changed kind, its first card has changed slot.
    originals = {copy.cards[0].slot: first} | {card.slot: card for card in note.cards}
    for card in copy.cards:
        if original := originals.get(card.slot):
            card.position = original.position
            log.move_history(session, user_id, original.id, card.id)
            # The event has no request id and no batch, so Undo does not offer it.
            event = EventRow(
                user_id=user_id, card_id=original.id, kind=EventKind.SUSPEND, at=now, day=now.date()
            )
            log.append(session, event, State(suspended=True))
    if note.kind == Kind.EXERCISE:
        _move_questions(session, user_id, note, copy)
    return copy


def _keep_in_goal(session: Session, user_id: int, shared: DeckRow, copy: NoteRow) -> None:
    """The copy's deck joins a goal that covered the original, unless it would bring other cards with it."""
    own = session.get_one(DeckRow, copy.cards[0].deck_id)
    others = select(CardRow.id).filter_by(deck_id=own.id, retired_at=None).where(CardRow.note_id != copy.id)
    if session.scalar(others.limit(1)) is None:
        exams.cover_too(session, user_id, shared, own)


def preserve_edits(session: Session, former_kinds: Mapping[int, str], now: datetime) -> None:
    """After shared notes change, turns each learner's edit that no longer fits into their own note.

    `former_kinds` holds the kind that each changed note had, by its id.
    """
    query = select(NoteRow, OverlayRow).join_from(OverlayRow, NoteRow).where(NoteRow.id.in_(former_kinds))
    wordings = []
    for note, overlay in session.execute(query.order_by(NoteRow.id, OverlayRow.user_id)).all():
        former_kind = former_kinds[note.id]
        if overlay.fields and (note.retired_at or not makes_same_cards(note, former_kind, overlay.fields)):
            kept = Draft(Kind(former_kind), overlay.fields, tuple(overlays.wording(note, overlay).tags))
            name = copy_id(note, f"{overlay.revised_at:%Y%m%d%H%M%S}")
            copy_shared_note(session, overlay.user_id, note, name, kept, now)
            overlay.fields = None
        if overlay.fields is None or overlay.tags is None:
            overlay.revised_at = notes.next_revision_time(overlay.revised_at, now)
        wordings.append(overlays.wording(note, overlay))
    notes.index(session, wordings)


def _move_questions(session: Session, user_id: int, note: NoteRow, copy: NoteRow) -> None:
    """The copy takes over the exercise's open question, weak point and mistakes."""
    for row in session.scalars(select(QuestionRow).filter_by(user_id=user_id, family=key_of(note))):
        row.family = key_of(copy)
        row.content = row.content | {"family": row.family}
        row.card_id = row.card_id and copy.cards[0].id
