"""Bringing a note that came from Anki up to date with a later package."""

from collections.abc import Sequence
from dataclasses import replace

from ardoise.services.transfer import learner_edits
from ardoise.services.transfer.import_job import Job
from ardoise.store import anki_notes, merge_bases, notes
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange.anki import templates
from ardoise_cards.exchange.anki.model import AnkiNote, Field, NoteType, Template, ordinal
from ardoise_cards.exchange.merging import Base, Merged, merge
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import ANY_LANGUAGE, Fields, Kind, field_text

SOURCE = "anki"
# A card whose template was removed gets a slot from this number up, which no package can use.
_FIRST_SPARE_SLOT = 100_000


def is_newer(job: Job, row: NoteRow, note: AnkiNote) -> bool:
    """Whether the incoming note is newer than the last version from Anki, whatever was edited here since."""
    return note.revised > merge_bases.load(job.session, row, SOURCE)[1]


def update_note(job: Job, row: NoteRow, note: AnkiNote, type_id: int) -> None:
    """Merges and counts an incoming note. Anki redates a note for a mere tag, but not for a changed type."""
    former = anki_notes.note_type(job.session, row)
    has_new_date, is_retyped = is_newer(job, row, note), type_id != row.note_type_id
    has_newer_type = note.note_type.id == former.id and note.note_type.modified > former.modified
    if not has_new_date and not (is_retyped and has_newer_type):
        job.report.notes_unchanged += 1
        return
    base, base_date = merge_bases.load(job.session, row, SOURCE)
    tags = tuple(note.tags if has_new_date else base.tags or ())
    theirs = Draft(Kind.ANKI, anki_notes.fields_of(note), tags)
    merged = _merged(row, former, note, base, theirs)
    if not learner_edits.should_write(job, row, merged, first_words(note)):
        return
    ours, texts = anki_notes.texts(former, row.fields), anki_notes.texts(note.note_type, merged.draft.fields)
    result = replace(note, fields=texts, tags=merged.draft.tags)
    content = anki_notes.content(result, type_id)
    is_changed = any(getattr(row, name) != content[name] for name in ("note_type_id", "fields", "tags"))
    if is_changed or base.fields is not None:
        learner_edits.record_base(job, row, SOURCE, base, theirs, max(base_date, note.revised))
    if not is_changed:
        job.report.notes_unchanged += 1
        return
    _update_cards(job, row, templates.Card(former, ours, ""), result)
    # A note that keeps a learner's edit must be newer than Anki's, so that an export can update Anki.
    latest, keeps_an_edit = max(row.revised_at, note.revised), (texts, result.tags) != ([*note.fields], tags)
    content["revised_at"] = notes.next_revision_time(latest, job.request.now) if keeps_an_edit else latest
    content["anki_digest"] = anki_notes.digest(note.fields)
    for name, value in content.items():
        setattr(row, name, value)
    if anki_notes.digest(texts) != anki_notes.digest(ours):
        row.reworded_at = job.request.now
    job.report.notes_updated += 1


def first_words(note: AnkiNote) -> str:
    words = " ".join(templates.plain_text(" ".join(note.fields)[:2000]).split())
    return words[:80] or note.guid[:80]


def _merged(row: NoteRow, former: NoteType, note: AnkiNote, base: Base, theirs: Draft) -> Merged:
    ours = Draft(Kind.ANKI, _renamed_fields(row.fields, former, note.note_type), tuple(row.tags))
    if base.fields is not None:
        base = replace(base, fields=_renamed_fields(base.fields, former, note.note_type))
    elif anki_notes.digest(note.fields) == row.anki_digest:  # Earlier releases kept only this hash.
        base = Base(Kind.ANKI, theirs.fields)
    merged = merge(base, ours, theirs)
    fields = merged.draft.fields
    if any(field_text(fields, name, ANY_LANGUAGE) for name in fields if name not in theirs.fields):
        # The learner wrote in a field that Anki has removed.
        return Merged(replace(merged.draft, fields={n: fields.get(n, {}) for n in theirs.fields}), True)
    return merged


def _renamed_fields(fields: Fields, former: NoteType, new: NoteType) -> Fields:
    """The fields under their names in the new note type. A field that the new type lacks keeps its name."""
    places = {field.name: _index_of(field, new.fields) for field in former.fields}
    names = {name: new.fields[place].name for name, place in places.items() if place is not None}
    return {names.get(name, name): texts for name, texts in fields.items()}


def _index_of(part: Field | Template, parts: Sequence[Field | Template]) -> int | None:
    """Finds a field or a template by id, or else by name, since older Anki clients give no ids."""
    by_id = (place for place, each in enumerate(parts) if part.id and each.id == part.id)
    by_name = (place for place, each in enumerate(parts) if each.name == part.name)
    return next(by_id, next(by_name, None))


def _update_cards(job: Job, row: NoteRow, before: templates.Card, note: AnkiNote) -> None:
    """Retires the cards that lost their question, restores those that regained one, and updates slots."""
    for card in row.cards:
        slot = _new_slot(card.slot, before.note_type, note.note_type)
        has_question = slot and templates.has_question(templates.Card(note.note_type, note.fields, slot))
        if has_question and not templates.has_question(replace(before, slot=card.slot)):
            card.retired_at = None
        elif not has_question and all(slot != each.slot for each in note.cards):
            card.retired_at = card.retired_at or job.request.now
    follow_templates(row, before.note_type, note.note_type)


def follow_templates(row: NoteRow, former: NoteType, new: NoteType) -> None:
    """Moves each card to the slot that its template has in the new note type."""
    for card in row.cards:
        card.slot = _new_slot(card.slot, former, new) or f"t{_FIRST_SPARE_SLOT + card.id}"


def _new_slot(slot: str, former: NoteType, new: NoteType) -> str | None:
    if ordinal(slot) >= _FIRST_SPARE_SLOT:
        return None
    place, template = ordinal(slot), former.template(slot)
    if former.id != new.id or former.is_cloze or new.is_cloze or template is None:
        return new.slot(place) if new.is_cloze or place < len(new.templates) else None
    if (moved := _index_of(template, new.templates)) is not None:
        return new.slot(moved)
    # A template with no id may have been renamed. It keeps its position, unless another template took it.
    taken = {_index_of(each, new.templates) for each in former.templates}
    return slot if not template.id and place < len(new.templates) and place not in taken else None
