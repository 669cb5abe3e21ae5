"""Bringing a note that came from Anki up to date with a later package."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from ardoise.services.transfer.import_job import Job
from ardoise.store import anki_notes, notes, overlays
from ardoise.store.tables import CardRow, NoteRow
from ardoise_cards.exchange.anki import templates
from ardoise_cards.exchange.anki.model import AnkiNote, Field, NoteType, Template, ordinal

# Beyond any template that a package may use, for a card whose own has gone.
_FIRST_SPARE_SLOT = 100_000


@dataclass(frozen=True)
class Outcome:
    is_changed: bool = False
    has_same_slots: bool = True
    """False for a package with an older type, whose cards cannot be told apart here."""
    replaces_an_edit: bool = False


def revise(job: Job, row: NoteRow, note: AnkiNote, type_id: int) -> Outcome:
    """Anki dates a note anew for a mere tag, and not at all when its type is reshaped."""
    former = anki_notes.note_type(job.session, row)
    is_newer, is_retyped = note.revised > row.revised_at, type_id != row.note_type_id
    has_newer_type = note.note_type.id == former.id and note.note_type.modified > former.modified
    if not is_newer and not (is_retyped and has_newer_type):
        return Outcome(has_same_slots=not is_retyped)
    ours = anki_notes.texts(former, row.fields)
    is_edited_here = anki_notes.digest(ours) != row.anki_digest
    is_edited_there = is_newer and anki_notes.digest(note.fields) != row.anki_digest
    kept = _carried(ours, former, note.note_type) if is_edited_here and not is_edited_there else None
    result = replace(note, fields=kept or note.fields, tags=note.tags if is_newer else row.tags)
    content = anki_notes.content(result, type_id)
    if all(getattr(row, name) == content[name] for name in ("note_type_id", "fields", "tags")):
        return Outcome()
    is_reworded = anki_notes.digest(result.fields) != anki_notes.digest(ours)
    _follow_cards(job, row, templates.Card(former, ours, ""), result)
    # What is kept must stay newer than Anki's, for an export to bring it there.
    latest = max(row.revised_at, note.revised)
    content["revised_at"] = notes.after(latest, job.request.now) if kept else latest
    content["anki_digest"] = anki_notes.digest(note.fields)
    for name, value in content.items():
        setattr(row, name, value)
    row.reworded_at = job.request.now if is_reworded else row.reworded_at
    notes.index(job.session, [overlays.wording(row)])
    return Outcome(is_changed=True, replaces_an_edit=is_edited_here and is_reworded)


def _carried(texts: Sequence[str], former: NoteType, new: NoteType) -> list[str] | None:
    """None if some text would have no field to go to."""
    carried = [""] * len(new.fields)
    for field, text in zip(former.fields, texts, strict=True):
        if (place := _place(field, new.fields)) is not None:
            carried[place] = text
        elif text:
            return None
    return carried


def _place(part: Field | Template, among: Sequence[Field | Template]) -> int | None:
    """By id, or by name, since older clients give no ids."""
    by_id = (place for place, each in enumerate(among) if part.id and each.id == part.id)
    by_name = (place for place, each in enumerate(among) if each.name == part.name)
    return next(by_id, next(by_name, None))


def _follow_cards(job: Job, row: NoteRow, before: templates.Card, note: AnkiNote) -> None:
    """Each card follows its template, leaves if it has no question any more, and returns with it."""
    moves = []
    for card in row.cards:
        slot = _new_slot(card.slot, before.note_type, note.note_type)
        has_question = slot and templates.has_question(templates.Card(note.note_type, note.fields, slot))
        if has_question and not templates.has_question(replace(before, slot=card.slot)):
            card.retired_at = None
        elif not has_question and all(slot != each.slot for each in note.cards):
            card.retired_at = card.retired_at or job.request.now
        moves.append((card, slot or _spare_slot(card)))
    notes.reslot(job.session, moves)


def follow_templates(session: Session, row: NoteRow, former: NoteType, new: NoteType) -> None:
    """Only moves each card to its template's new place."""
    notes.reslot(session, [(c, _new_slot(c.slot, former, new) or _spare_slot(c)) for c in row.cards])


def _spare_slot(card: CardRow) -> str:
    return f"t{_FIRST_SPARE_SLOT + card.id}"


def _new_slot(slot: str, former: NoteType, new: NoteType) -> str | None:
    if ordinal(slot) >= _FIRST_SPARE_SLOT:
        return None
    place, template = ordinal(slot), former.template(slot)
    if former.id != new.id or former.is_cloze or new.is_cloze or template is None:
        return new.slot(place) if new.is_cloze or place < len(new.templates) else None
    if (moved := _place(template, new.templates)) is not None:
        return new.slot(moved)
    # With no id, a renamed template is the one in its place, unless that is another's.
    taken = {_place(each, new.templates) for each in former.templates}
    return slot if not template.id and place < len(new.templates) and place not in taken else None
