"""What imports of every format share: one transaction, a report, and a record that can be undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.core.names import tidy_name
from ardoise.services.library import deck_tree, rendering
from ardoise.services.library.deck_sync import Changes
from ardoise.services.questions.samples import PrintedQuestion
from ardoise.services.transfer import bad_formulas, exercise_samples
from ardoise.store import imports, notes
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, DeckRow, ImportRow, NoteRow
from ardoise_cards.exchange.messages import Conflict, Skipped
from ardoise_cards.exchange.tables.choices import NO_CHOICES, Choices
from ardoise_cards.exchange.tables.reading import Reading
from ardoise_cards.notes.deck_file import DeckFile, deck_name
from ardoise_cards.notes.faces import Faces
from ardoise_cards.notes.note import Kind
from ardoise_messages import Message

# Some queries list all of a learner's decks. SQLite accepts 32,766 values, and PostgreSQL 65,535.
MAX_DECKS = 10_000
_SAMPLES = 3
_MANY_ROWS = 1000
_RESTORED = Message("You had deleted this file’s deck. Its cards come back, with their history.")

Advance = Callable[[int, int], None]
"""A progress callback, which is given the amount done and the total."""


def ignore_progress(_done: int, _total: int) -> None:
    """Unlike a lambda, this lets a request be sent to another process."""


@dataclass(frozen=True)
class Request:
    file_name: str
    now: datetime
    dry_run: bool = False
    deck: str | None = None
    """The deck for cards whose file does not name one."""
    with_history: bool = True
    replace_edits: bool = False
    """Whether the file wins a conflict with the learner's own text."""
    skip_invalid: bool = False
    """Whether a deck file's valid notes are kept when others have faults."""
    fold: bool = False
    """Whether a bank's copies that differ only in their numbers become one exercise."""
    format: str | None = None
    """The name of the format in which to read a text, whatever it looks like."""
    path: Path | None = None
    """The file that a text came from. A deck file's images are beside it."""
    merge_histories: bool = False
    """Whether the learner vouches for a package's reviews, even if they look like someone else's."""
    table: Choices = NO_CHOICES
    advance: Advance = ignore_progress


@dataclass
class Report(Changes):
    reviews_added: int = 0
    schedules_added: int = 0
    merged_cards: set[int] = field(default_factory=set)
    """The ids of the cards that were already here, and gained reviews or a schedule."""
    unrelated_cards: int = 0
    """How many cards have one history here and another in a package that may be someone else's."""
    skipped: list[Skipped] = field(default_factory=list)
    decks: dict[str, int] = field(default_factory=dict)
    """How many cards were added to each deck."""
    added: list[Faces] = field(default_factory=list)
    """Samples of the added notes. `changed` holds samples of the changed ones."""
    changed: list[Faces] = field(default_factory=list)
    exercises: list[PrintedQuestion] = field(default_factory=list)
    """In a preview, a question from each added or changed exercise."""
    faulty: list[DeckFile] = field(default_factory=list)
    """The deck files or replies whose invalid notes were left out. `skipped` lists these notes too."""
    changes_anything: bool = False
    """An importer sets this if its origins must be saved even though no note has changed."""
    import_id: int | None = None
    """None if nothing was saved."""
    foldable: list[tuple[str, int]] = field(default_factory=list)
    """The name and size of each set of copies that `Request.fold` makes into one exercise."""
    format: str | None = None
    """The name of the format in which a text was read."""
    table: Reading | None = None
    """How the columns were read, if the file held a table."""
    course_notes: str = ""
    """The file's text, if the file held course notes."""

    @property
    def conflicts(self) -> list[Conflict]:
        return [each for each in self.skipped if isinstance(each, Conflict)]

    @property
    def skipped_by_reason(self) -> dict[Message, list[str]]:
        """What was skipped, grouped by reason. Conflicts are left out."""
        grouped: dict[Message, list[str]] = {}
        for each in self.skipped:
            if not isinstance(each, Conflict):
                grouped.setdefault(each.reason, []).append(each.what)
        return grouped

    @property
    def merge_counts(self) -> dict[str, int]:
        """Those that are not zero."""
        counts = {"merged": len(self.merged_cards), "unrelated": self.unrelated_cards}
        return {name: count for name, count in counts.items() if count}

    @property
    def counts(self) -> dict[str, int]:
        return {
            "notes": self.notes_added,
            "cards": self.cards_added,
            "reviews": self.reviews_added,
            "media": self.media_added,
            "updated": self.notes_updated,
            "unchanged": self.notes_unchanged,
        }


@dataclass(frozen=True)
class Job:
    session: Session
    learner: Learner
    request: Request
    id: int
    """The import's id, which every added row must carry."""
    report: Report
    restorable: frozenset[int]
    """The notes that were deleted with their deck. Importing their file again brings them back."""
    restored: set[int] = field(default_factory=set)
    origins: dict[str, object] = field(default_factory=dict)
    """What each note was made from, by its id, for a later import to compare with."""

    def restore(self, note: NoteRow) -> bool:
        """Restores a deleted note and returns True, unless the learner deleted that very note."""
        if note.id in self.restorable:
            notes.restore(note)
            self.restored.add(note.id)
        return note.id in self.restorable


def typed_deck(database: Database, learner: Learner, typed: str) -> str:
    """The stored name of a deck that was typed by its title or in another case. A bad name stays as it is."""
    if (name := deck_name(tidy_name(typed))) is None:
        return typed
    with database.reading() as session:
        return deck_tree.resolve_name(session, learner, name)


@contextmanager
def running(database: Database, learner: Learner, request: Request) -> Iterator[Job]:
    """Runs an import in one transaction. A dry run does the same work and rolls it back.

    Existing rows must be changed through the session's objects, for an undo to find their former values.
    """
    with database.writing(learner.id) as session:
        record = ImportRow(user_id=learner.id, file_name=request.file_name, created_at=request.now)
        session.add(record)
        session.flush()
        restorable = imports.deleted_with_their_deck(session, learner.id)
        job = Job(session, learner, request, record.id, Report(), restorable)
        with imports.with_more_memory(session), imports.recording(session, record):
            yield job
        _refuse_too_many_decks(job)
        _report_restored(job, record)
        if job.report.cards_added + job.report.reviews_added >= _MANY_ROWS:
            imports.analyze(session)
        record.counts, record.origins = job.report.counts, job.origins or None
        _complete_report(job, record)
        if job.report.changes_anything and not request.dry_run:
            job.report.import_id = record.id
        else:
            session.rollback()


def _refuse_too_many_decks(job: Job) -> None:
    counts = select(func.count(), func.count().filter(DeckRow.import_id == job.id))
    total, added = job.session.execute(counts.where(DeckRow.owner_id == job.learner.id)).one()
    if added and total > MAX_DECKS:
        raise RefusalError(
            "This file would bring you to over %(most)s decks. Put its cards in fewer decks.", most=MAX_DECKS
        )


def _report_restored(job: Job, record: ImportRow) -> None:
    """A restored note counts as updated, even if its importer found its text unchanged."""
    if not job.restored:
        return
    report, former = job.report, (record.replaced or {})["notes"]
    unchanged = {key for key in job.restored if former[str(key)].keys() <= {"retired_at", "bases"}}
    count = min(len(unchanged - {each.note_id for each in report.conflicts}), report.notes_unchanged)
    report.notes_unchanged -= count
    report.notes_updated += count
    report.skipped.append(Skipped(job.request.file_name, _RESTORED))


def _complete_report(job: Job, record: ImportRow) -> None:
    report, replaced = job.report, dict(record.replaced or {})
    # A note whose merge base alone has changed does not count as changed.
    changed = [int(key) for key, former in replaced.pop("notes", {}).items() if set(former) != {"bases"}]
    by_deck = select(DeckRow.name, func.count()).join(CardRow).where(CardRow.import_id == job.id)
    report.decks = dict(sorted(job.session.execute(by_deck.group_by(DeckRow.name))))
    report.added = _samples(job, CardRow.import_id == job.id)
    report.changed = _samples(job, CardRow.note_id.in_(changed[:_SAMPLES]))
    report.skipped += bad_formulas.of_import(job.session, job.learner.id, job.id, changed)
    if job.request.dry_run:
        report.exercises = exercise_samples.drawn(job.session, job.id, changed, job.learner.language)
    has_own_deck = job.session.scalar(select(DeckRow.id).filter_by(import_id=job.id).limit(1))
    added = (report.cards_added, report.reviews_added, report.media_added, report.schedules_added)
    report.changes_anything |= bool(changed or replaced or has_own_deck or any(added))


def _samples(job: Job, condition: ColumnElement[bool]) -> list[Faces]:
    firsts = (
        select(func.min(CardRow.id)).where(condition, CardRow.retired_at.is_(None)).group_by(CardRow.note_id)
    )
    query = (
        select(CardRow)
        .where(CardRow.id.in_(firsts), CardRow.note.has(NoteRow.kind != Kind.EXERCISE))
        .order_by(CardRow.position, CardRow.id)
    )
    samples = []
    for card in job.session.scalars(query.limit(_SAMPLES)).all():
        faces = rendering.card_faces(job.session, job.learner, card)
        # The back of these kinds would repeat the front.
        samples.append(Faces(faces.front, "") if card.note.kind in (Kind.ANKI, Kind.CLOZE) else faces)
    return samples
