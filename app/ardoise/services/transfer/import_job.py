"""What imports of every format share: a plan that writes nothing, a report, and an all-or-nothing save."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import TypeVar

from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.core.names import tidy_name
from ardoise.services.library import deck_tree, item_copies
from ardoise.services.library.deck_sync import Changes
from ardoise.services.questions.samples import PrintedQuestion
from ardoise.services.transfer.findings import Findings
from ardoise.store import anki_notes, bulk, imports, notes
from ardoise.store.database import Database
from ardoise.store.plan import IMPORT_ID, Columns, Plan
from ardoise.store.tables import ImportRow, NoteRow
from ardoise_cards.exchange.messages import Conflict, Skipped
from ardoise_cards.exchange.tables.choices import NO_CHOICES, Choices
from ardoise_cards.exchange.tables.reading import Reading
from ardoise_cards.notes.deck_file import DeckFile, deck_name
from ardoise_cards.notes.faces import Faces
from ardoise_messages import Message

# Some queries list all of a learner's decks. SQLite accepts 32,766 values, and PostgreSQL 65,535.
MAX_DECKS = 10_000
_MOST_TRIES = 5
_SHARE_OF_PLANNING = 0.6
OUTDATED = Message("Your cards kept changing meanwhile, so nothing was saved. Stop studying, and try again.")
_RESTORED = Message("You had deleted this file’s deck. Its cards come back, with their history.")

T = TypeVar("T")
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


class OutdatedPlanError(ConflictError):
    """The learner's data has changed since an import or an undo was worked out."""


@dataclass
class Job:
    plan: Plan
    learner: Learner
    request: Request
    report: Report
    restorable: frozenset[int]
    """The notes that were deleted with their deck. Importing their file again brings them back."""
    restored: set[int] = field(default_factory=set)
    origins: dict[str, object] = field(default_factory=dict)
    """What each note was made from, by its id, for a later import to compare with."""

    @property
    def session(self) -> Session:
        """It reads the data as it was before the import, except for the objects that were changed."""
        return self.plan.session

    @cached_property
    def media_names(self) -> dict[str, str]:
        """The stored name of each file of the learner's Anki notes. An importer adds those that it brings."""
        return anki_notes.stored_names(self.session, self.learner.id)

    def advance(self, done: int, total: int) -> None:
        """Reports the progress of the planning."""
        self.request.advance(done, total if self.request.dry_run else ceil(total / _SHARE_OF_PLANNING))

    def deck_id(self, name: str) -> int:
        deck = self.plan.deck(name)
        if deck.id < 0:
            require_few_decks(len(self.plan.decks))
        return deck.id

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


def require_few_decks(count: int) -> None:
    if count > MAX_DECKS:
        raise RefusalError(
            "This file would bring you to over %(most)s decks. Put its cards in fewer decks.", most=MAX_DECKS
        )


def until_current(database: Database, learner: Learner, work: Callable[[], T]) -> T:
    """Starts the work again if the learner's data changes between its plan and its save."""
    for _ in range(_MOST_TRIES - 1):
        with suppress(OutdatedPlanError):
            return work()
        database.wait_for_import(learner.id)
    return work()


@contextmanager
def running(database: Database, learner: Learner, request: Request) -> Iterator[Job]:
    """The block plans an import, with no lock. Unless it is a dry run, the plan is then saved."""
    with ExitStack() as stack:
        with database.reading() as session, session.no_autoflush:
            planned_on = imports.version(session, learner.id)
            if planned_on.unfinished_import_id:
                raise OutdatedPlanError(OUTDATED)
            plan = stack.enter_context(closing(Plan(session, learner.id, IMPORT_ID, request.dry_run)))
            job = Job(plan, learner, request, Report(), imports.deleted_with_their_deck(session, learner.id))
            findings = Findings(plan, learner, lambda: job.media_names)
            yield job
            record = _finish(job, findings)
            session.expunge_all()
        if job.report.changes_anything and not request.dry_run:
            job.report.import_id = _save(database, job, record, planned_on)


def _finish(job: Job, findings: Findings) -> Columns:
    """Completes the plan and the report, and returns the import's record."""
    plan, report = job.plan, job.report
    plan.finish()
    require_few_decks(len(plan.decks) if plan.new_decks else 0)
    _report_restored(job)
    former = plan.former.get(NoteRow.__tablename__, {})
    # A note whose merge base alone has changed does not count as changed.
    changed = [job.session.get_one(NoteRow, key) for key, row in former.items() if row.keys() != {"bases"}]
    for note in changed:
        findings.formulas.look_at(note.kind, note.fields, note.note_type_id)
    report.decks, report.added, report.changed = findings.decks(), findings.added(), findings.changed(changed)
    report.skipped += findings.formulas.found.values()
    replaced = imports.replaced_by(plan)
    added = (report.cards_added, report.reviews_added, report.media_added, report.schedules_added)
    report.changes_anything |= bool(changed or replaced.keys() - {"notes"} or plan.new_decks or any(added))
    if job.request.dry_run:
        report.exercises = findings.exercises(changed)
        return {}
    return {
        "user_id": job.learner.id,
        "file_name": job.request.file_name,
        "created_at": job.request.now,
        "revised_until": imports.last_revision(plan, findings.last_revision),
        "counts": report.counts,
        "replaced": replaced,
        "origins": job.origins or None,
    }


def _save(database: Database, job: Job, record: Columns, planned_on: imports.Version) -> int:
    def advance(done: int, total: int) -> None:
        share = _SHARE_OF_PLANNING + (1 - _SHARE_OF_PLANNING) * done / total
        job.request.advance(round(1000 * share), 1000)

    [converted] = bulk.batches(database.engine.dialect, ImportRow.__table__, [record])
    item_copies.before_import(database, job.learner)
    with database.writing_long(job.learner.id) as write:
        now = imports.version(write.session, job.learner.id)
        # An answer given meanwhile matters only to an import that adds to the history of existing cards.
        if now.content != planned_on.content or (job.report.merged_cards and now != planned_on):
            raise OutdatedPlanError(OUTDATED)
        return imports.save(write, job.plan, converted, advance)


def _report_restored(job: Job) -> None:
    """A restored note counts as updated, even if its importer found its text unchanged."""
    if not job.restored:
        return
    report, former = job.report, job.plan.former[NoteRow.__tablename__]
    unchanged = {key for key in job.restored if former[key].keys() <= {"retired_at", "bases"}}
    count = min(len(unchanged - {each.note_id for each in report.conflicts}), report.notes_unchanged)
    report.notes_unchanged -= count
    report.notes_updated += count
    report.skipped.append(Skipped(job.request.file_name, _RESTORED))
