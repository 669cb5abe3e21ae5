"""Importing the learner's own deck files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import course, exercise_resolver
from ardoise.services.library.deck_sync import DeckSync
from ardoise.services.transfer import import_job, learner_edits
from ardoise.services.transfer.import_job import Job, Report, Request
from ardoise.store import merge_bases, notes
from ardoise.store.database import Database
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange import archive
from ardoise_cards.exchange.merging import Base, merge
from ardoise_cards.exchange.messages import Skipped
from ardoise_cards.notes import definitions
from ardoise_cards.notes.course import COURSE_NAMESPACE, read_course
from ardoise_cards.notes.deck_file import DeckFile
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import Fields, Kind, Note, field_text, read_alike
from ardoise_messages import Message

SOURCE = "deck file"


def import_decks(
    database: Database, learner: Learner, path: Path, request: Request, text: str | None = None
) -> Report:
    """Adds or updates the learner's own notes. Notes that are missing from the files are kept."""
    decks = checked(database, learner, read_course(path, request.skip_invalid, text), request)
    with import_job.running(database, learner, request) as job:
        for deck in store(job, decks):
            name = str(deck.path.relative_to(path)) if path.is_dir() else request.file_name
            job.report.skipped += [
                Skipped(f"{name}:{problem.line}: {section.id[:100]}".rstrip(": "), problem.unplaced())
                for section in deck.invalid
                for problem in section.problems
            ]
            job.report.faulty += [deck] if deck.invalid else []
    return job.report


def import_archive(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    """Imports a zip archive of deck files and their images."""
    with TemporaryDirectory() as folder:
        archive.unpack_deck_files(path, Path(folder))
        try:
            return import_decks(database, learner, Path(folder), request)
        except RefusalError as error:
            error.messages = [each.at(file=each.file.replace(folder, path.name)) for each in error.messages]
            raise


def checked(database: Database, learner: Learner, decks: list[DeckFile], request: Request) -> list[DeckFile]:
    """Refuses flawed notes or, if the request asks, moves them to `invalid`. Call this before the job."""
    import_job.require_few_decks(len({deck.name for deck in decks}))
    namespaces = {deck.namespace for deck in decks if any(s.definition for s in deck.sections.values())}
    with database.reading() as session:
        own_ids = {
            each: notes.live_ids(session, learner.id, each or learner.namespace) for each in namespaces
        }
        cards = exercise_resolver.cards(session, learner) if namespaces else []
        stored = {field_text(card.note.fields, "definition", "") for card in cards}
    return course.sound(decks, own_ids, stored, request.advance, request.skip_invalid)


def store(job: Job, decks: Sequence[DeckFile], kind_of_file: str = SOURCE) -> list[DeckFile]:
    """Stores checked decks, and returns them as stored. The caller reports their `invalid` sections."""
    stored: list[DeckFile] = []
    for namespace in dict.fromkeys(deck.namespace for deck in decks):
        files = [deck for deck in decks if deck.namespace == namespace]
        if namespace == COURSE_NAMESPACE:
            problem = Message("The namespace %(name)s is reserved. Choose another.", name=namespace)
            raise RefusalError(problem.at(file=files[0].path))
        namespace = namespace or job.learner.namespace
        sync = DeckSync(job.plan, namespace, job.request.now, job.report)
        ids = notes.live_ids(job.session, None, COURSE_NAMESPACE).union(*(deck.sections for deck in files))
        linked = {name: name for name in ids}
        files = [_with_learner_edits(job, sync, deck, linked, kind_of_file) for deck in files]
        stored += files
        files = [_with_former_passages(job, deck) for deck in files if deck.sections or not deck.invalid]
        sync.store(files, sync.place_for(files), job.advance)
    return stored


def _with_former_passages(job: Job, deck: DeckFile) -> DeckFile:
    """A file's lesson replaces the deck's, so a passage that is left out must keep its stored text."""
    if not (deck.lesson and deck.invalid):
        return deck
    stored = job.plan.lesson(job.deck_id(deck.name))
    lines = {section.id: section.line for section in (*deck.invalid, *deck.sections.values())}
    former = [each for each in stored if each.id in lines and each.id not in deck.sections]
    return replace(deck, lesson=tuple(sorted([*deck.lesson, *former], key=lambda each: lines[each.id])))


def _fields_before_export(row: NoteRow, note: Note, linked: Mapping[str, str]) -> Fields:
    """An export may drop an exercise's links or its one language. Importing it again must not drop them."""
    if "definition" in row.fields and note.revised == row.revised_at.replace(microsecond=0):
        exported = field_text(definitions.relinked(row.fields, linked.get), "definition", "")
        if field_text(note.fields, "definition", "") in (exported, definitions.for_both_languages(exported)):
            return row.fields
    return note.fields


def _with_learner_edits(
    job: Job, sync: DeckSync, deck: DeckFile, linked: Mapping[str, str], kind_of_file: str
) -> DeckFile:
    """The deck as it is to be stored: with the learner's edits, and without the notes in conflict."""
    kept, clashes = [], []
    for note in deck.notes:
        if (row := sync.rows.get(note.id)) is None:
            kept.append(note)
            continue
        ours = learner_edits.draft_of(row)
        theirs = Draft(note.kind, _fields_before_export(row, note, linked), note.tags)
        source, base = _base(job, row, note, kind_of_file)
        merged, line = merge(base, ours, theirs), deck.sections[note.id].line
        draft, home = merged.draft, row.cards[0].deck.name
        # An id known from another deck with another text is more likely a coincidence than a move.
        if home != deck.name and not read_alike(ours.fields, draft.fields):
            clashes.append(
                Message(
                    "The id %(id)s belongs to a different note in %(deck)s. "
                    "Choose another id, or move the note first and edit it afterwards.",
                    id=note.id,
                    deck=home,
                ).at(line, deck.path)
            )
        elif learner_edits.should_write(job, row, merged, f"{deck.name}: {note.id}"):
            learner_edits.record_base(job, row, source, base, theirs)
            if draft.kind == Kind.ANKI:  # It came through Anki, and has been edited here.
                job.report.notes_unchanged += 1
                continue
            # The file's date applies only if the merged note has none of the learner's edits.
            revised = (
                note.revised if Base.of(draft).has_text_of(theirs) and draft.tags == theirs.tags else None
            )
            kept.append(Note(note.id, draft.kind, draft.fields, draft.tags, note.needs, revised))
    if clashes and not job.request.skip_invalid:
        raise RefusalError(*clashes)
    return replace(deck, notes=tuple(kept)).without(clashes)


def _base(job: Job, row: NoteRow, note: Note, kind_of_file: str) -> tuple[str, Base]:
    """The merge source and base. An export of an edit is its own source, so an older file cannot undo it."""
    export, ours = f"{SOURCE} of {note.revised}", learner_edits.draft_of(row)
    source = export if merge_bases.has_base(row, export) else kind_of_file
    base = merge_bases.load(job.session, row, source)[0]
    is_edited = not base.has_text_of(ours) or base.tags != ours.tags
    if is_edited and note.revised == row.revised_at.replace(microsecond=0):
        return export, Base.of(ours)
    return source, base
