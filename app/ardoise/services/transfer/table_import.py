"""Importing a table: CSV, TSV, the text export of Anki or Quizlet, a Markdown table or .xlsx."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlalchemy.orm import Session

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import drafts
from ardoise.services.transfer import (
    anki_text_import,
    import_job,
    learner_edits,
    table_columns,
    table_decks,
    table_matching,
)
from ardoise.services.transfer.import_job import Job, Report, Request
from ardoise.services.transfer.row_matching import TableRow
from ardoise.services.transfer.table_export import anki_cells, draft_seen
from ardoise.services.transfer.table_matching import Match
from ardoise.store import merge_bases, new_notes, notes
from ardoise.store.database import Database
from ardoise.store.new_notes import NewNote
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange.merging import Base, merge
from ardoise_cards.exchange.messages import DELETED, Skipped
from ardoise_cards.exchange.tables import anki_rows, entries
from ardoise_cards.exchange.tables.columns import Layout, layout_of
from ardoise_cards.exchange.tables.entries import ParsedRow
from ardoise_cards.exchange.tables.reader import read_sheets, text_sheet
from ardoise_cards.exchange.tables.reading import MisreadError, Reading, reading_of
from ardoise_cards.exchange.tables.sheet import MAX_BYTES, Sheet
from ardoise_cards.notes.draft import Draft, faults, tidy_tags
from ardoise_cards.notes.flaws import Known
from ardoise_cards.notes.note import Kind, slots_of
from ardoise_engine.figures.course import figures
from ardoise_messages import Message

_ROWS_AT_ONCE = 500
_SHEETS_COMPARED = 50
# Correcting an export is a way to edit, so exports have a merge base apart from the note's first table.
_EXPORT = "exported table"
_HIDDEN = Message("This sheet is hidden, so it is not read.")
_NOT_OWN = Message(
    "This row differs from a note that is shared or from Anki. Change that note in the editor."
)


def import_table(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)  # Enough to tell that it is too large.
    sheets = read_sheets(content, path.suffix.lower(), learner.language, request.table)
    return import_sheets(database, learner, sheets, request)


def import_text(database: Database, learner: Learner, text: str, request: Request) -> Report:
    try:
        sheet = text_sheet(text, request.table)
    except RefusalError as refusal:
        raise MisreadError(refusal, Reading()) from None
    return import_sheets(database, learner, [sheet], request)


def import_sheets(database: Database, learner: Learner, sheets: Sequence[Sheet], request: Request) -> Report:
    visible = (sheet for sheet in sheets if not sheet.is_hidden)
    layouts = [(sheet, layout_of(sheet, request.table.of_sheet(at))) for at, sheet in enumerate(visible)]
    reading = reading_of(layouts)
    if refusal := _refusal(layouts):
        raise MisreadError(refusal, reading) if any(sheet.rows for sheet, _ in layouts) else refusal
    skipped = [Skipped(sheet.name, _HIDDEN) for sheet in sheets if sheet.is_hidden]
    read: list[ParsedRow] = []
    for sheet, layout in layouts:
        found = list(entries.entries(sheet, layout, request.table.both_directions))
        skipped += [*layout.skipped, *(each for each in found if isinstance(each, Skipped))]
        read += (each for each in found if isinstance(each, ParsedRow))
    with database.reading() as session:
        rows = list(table_decks.with_decks(session, learner, read, request))
        import_job.require_few_decks(len({row.deck for row in rows}))
        if not anki_rows.is_from_anki(sheets[0]):
            reading = _with_earlier_columns(session, learner, request, rows, layouts, reading)
    with import_job.running(database, learner, request) as job:
        job.report.skipped += skipped
        job.report.table = reading
        if anki_rows.is_from_anki(sheets[0]):
            anki_text_import.import_rows(job, rows, layouts[0][1])
        else:
            _Importer(job).import_rows(rows)
        _require_cards(job.report, reading)
    return job.report


def _with_earlier_columns(
    session: Session,
    learner: Learner,
    request: Request,
    rows: Sequence[TableRow],
    layouts: Sequence[tuple[Sheet, Layout]],
    reading: Reading,
) -> Reading:
    """Adds a doubt to each sheet whose guessed columns are not those of its earlier import."""
    sheets = list(reading.sheets)
    for at, (sheet, layout) in enumerate(layouts[:_SHEETS_COMPARED]):
        if not request.table.of_sheet(at).columns:
            own = [row for row in rows if row.entry.sheet is sheet]
            doubts = table_columns.doubts(session, learner, own, layout)
            sheets[at] = replace(sheets[at], doubts=[*doubts, *sheets[at].doubts])
    return replace(reading, sheets=sheets)


def _refusal(layouts: Sequence[tuple[Sheet, Layout]]) -> RefusalError | None:
    if not any(layout.rows for _, layout in layouts):
        return RefusalError("This table is empty.")
    if not any("question" in layout.columns for _, layout in layouts):
        return RefusalError("This table has no column of questions. Choose one.")
    return None


def _require_cards(report: Report, reading: Reading) -> None:
    has_notes = report.notes_added or report.notes_updated or report.notes_unchanged
    has_answers = any("answer" in sheet.roles for sheet in reading.sheets)
    if not has_notes and not has_answers and entries.NO_ANSWER in (each.reason for each in report.skipped):
        refusal = RefusalError(
            "This table has no column of answers. Choose one, or the sign that separates each question from "
            "its answer."
        )
        raise MisreadError(refusal, reading)


class _Importer:
    def __init__(self, job: Job) -> None:
        self._job, self._session, self._report = job, job.session, job.report
        self._known = Known(figures=figures())
        self._find_image = partial(drafts.find_image, job.session, job.learner)
        self._seen: set[object] = set()
        self._added: list[NewNote] = []

    def import_rows(self, rows: Sequence[TableRow]) -> None:
        matches = table_matching.match(self._session, self._job.learner, rows)
        for done, (row, match) in enumerate(zip(rows, matches, strict=True), 1):
            if reason := self._import_row(row, match):
                self._report.skipped.append(row.entry.skipped(reason))
            if done % _ROWS_AT_ONCE == 0 or done == len(rows):
                self._add_notes()
                self._job.advance(done, len(rows))

    def _add_notes(self) -> None:
        self._report.cards_added += new_notes.add(self._job.plan, self._added, self._job.request.now)
        self._report.notes_added += len(self._added)
        self._added = []

    def _import_row(self, row: TableRow, match: Match) -> Message | None:
        note = match.note
        if match.identity in self._seen:
            return entries.TWICE
        if note and note.retired_at and not self._job.restore(note):
            return DELETED
        former = draft_seen(self._session, self._job.learner, note) if note else None
        if note and former and note.kind in (Kind.ANKI, Kind.EXERCISE):
            is_same = note.kind == Kind.ANKI and _has_same_cells(
                row.entry, former.tags, anki_cells(self._session, note)[1]
            )
            self._report.notes_unchanged += is_same
            return None if is_same else _NOT_OWN
        if note and former and note.owner_id is not None:
            # The extra of a misread note holds what is now its answer.
            entry = (
                replace(row.entry, texts={"extra": "", **row.entry.texts}) if match.was_misread else row.entry
            )
            return self._revise(replace(entry, deck=entry.deck and row.deck), match, note, former)
        draft = entries.draft_of(row.entry, former, match.language)
        if isinstance(draft, Message):
            return draft
        if note and draft != former:
            return _NOT_OWN
        if note:
            self._report.notes_unchanged += 1
        elif fault := self._fault(draft):
            return fault
        else:
            self._added.append(NewNote(*match.identity, draft, self._job.deck_id(match.deck or row.deck)))
        self._seen.add(match.identity)
        return None

    def _revise(self, entry: ParsedRow, match: Match, note: NoteRow, ours: Draft) -> Message | None:
        source = _EXPORT if match.is_by_id else table_matching.SOURCE
        base = self._base(entry, match, note, source)
        theirs = entries.draft_of(entry, ours, match.language)
        before = base.filled_from(ours)
        said = theirs if before == ours else entries.draft_of(entry, before, match.language)
        if isinstance(theirs, Message):
            if isinstance(said, Message) or not base.has_text_of(said):
                return theirs
            theirs = said  # The row is as it was, and no longer fits what the learner made of the note.
        said = theirs if isinstance(said, Message) else said
        merged = merge(base, ours, theirs, said)
        is_changed = merged.draft != ours
        if is_changed and (fault := self._fault(merged.draft)):
            return fault
        self._seen.add(match.identity)
        what = entry.skipped(learner_edits.KEPT).what if merged.is_conflict else ""
        if not learner_edits.should_write(self._job, note, merged, what):
            return None
        if base.fields is not None:
            learner_edits.record_base(self._job, note, source, base, said)
        elif merged.is_conflict and isinstance(alone := entries.draft_of(entry, None, match.language), Draft):
            # The fields that the table lacks are still the learner's.
            learner_edits.record_base(self._job, note, source, base, alone)
        self._update(note, merged.draft if is_changed else None, entry.deck if match.is_by_id else "")
        return match.remark

    def _base(self, entry: ParsedRow, match: Match, note: NoteRow, source: str) -> Base:
        if match.is_by_id and entry.version == entries.version_of(ours := learner_edits.draft_of(note)):
            return Base.of(ours)  # The row was exported from today's text, edits included.
        if (
            not match.is_by_id
            and not entries.is_derived(note.permanent_id)
            and not merge_bases.has_base(note, source)
        ):
            return Base()  # No table made this note: it only shares the row's question.
        return merge_bases.load(self._session, note, source)[0]

    def _fault(self, draft: Draft) -> Message | None:
        fault = next(faults(draft, self._known, self._find_image), None)
        return entries.reason_for(fault) if fault else None

    def _update(self, note: NoteRow, draft: Draft | None, deck: str) -> None:
        """Saves the draft, if any. `deck` is empty unless the row has the note's id, and so may move it."""
        job, first = self._job, notes.first_card(note)
        moves = bool(deck) and deck != first.deck.name
        if not (draft or moves):
            self._report.notes_unchanged += 1
            return
        deck_id, slots = self._job.deck_id(deck) if moves else first.deck_id, slots_of(note.kind, note.fields)
        if draft:
            notes.reword(self._session, job.learner.id, note, draft.fields, draft.tags, job.request.now)
            note.kind = draft.kind
        if moves or slots != slots_of(note.kind, note.fields):
            self._report.cards_added += notes.sync_cards(note, deck_id, first.position, job.request.now)
        self._report.notes_updated += 1


def _has_same_cells(entry: ParsedRow, tags: Sequence[str], texts: dict[str, str]) -> bool:
    same_tags = entry.tags is None or set(entry.tags) == set(tidy_tags(tags))
    return same_tags and entry.texts.items() <= texts.items()
