"""Importing course notes: comparing their drafts with earlier imports, and saving the chosen ones."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import chain, count
from pathlib import Path, PurePath

from sqlalchemy import select

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import drafts
from ardoise.services.library.notes import valid_deck_name
from ardoise.services.transfer import import_job, learner_edits
from ardoise.services.transfer.course_notes_history import REJECTED, DraftStatus, earlier_imports, has_text
from ardoise.services.transfer.import_job import Job, Report, Request
from ardoise.store import new_notes, notes
from ardoise.store.database import Database
from ardoise.store.new_notes import NewNote
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange.course_notes import lines, pdf
from ardoise_cards.exchange.course_notes.matching import Origin
from ardoise_cards.exchange.course_notes.proposals import (
    Gist,
    Notes,
    Proposal,
    draft_of,
    read_notes,
)
from ardoise_cards.exchange.messages import Skipped
from ardoise_cards.notes import deck_file
from ardoise_cards.notes.draft import Draft, tidied
from ardoise_messages import Message

MAX_CHARACTERS = lines.MAX_CHARACTERS
FROM_PDF = Message(
    "A PDF gives only its text, without its pictures or the layout of its formulas. "
    "Formulas may need retyping."
)
_SKIPPED = Message("You skipped this draft.")
_REJECTED = Message("You skipped this draft in an earlier import.")
_WEAK = Message("This draft is only a guess. To add it, tick it on the page for course notes.")


@dataclass(frozen=True)
class Choice:
    is_kept: bool
    front: str
    back: str


@dataclass(frozen=True)
class Item:
    proposal: Proposal
    status: DraftStatus
    choice: Choice
    draft: Draft
    preview: drafts.Preview
    note_id: int | None
    current: Draft | None
    """The note as it is saved."""
    was_rejected: bool

    @property
    def is_doubtful(self) -> bool:
        """Whether the draft is left unticked for what it says. A guess that was once kept is not."""
        is_guess = self.proposal.is_weak and self.status == DraftStatus.NEW
        return bool(self.proposal.doubt) or is_guess


@dataclass(frozen=True)
class Review:
    notes: Notes
    deck: str
    items: list[Item]
    is_from_pdf: bool


def import_text(database: Database, learner: Learner, text: str, request: Request) -> Report:
    """Adds the drafts that the page would tick, and lists the others."""
    found = review(database, learner, text, request, {})
    report = _save(database, learner, found, request, found.deck)
    if found.is_from_pdf:
        report.skipped.insert(0, Skipped(request.file_name, FROM_PDF))
    return replace(report, course_notes=text)


def import_pdf(database: Database, learner: Learner, path: Path, request: Request) -> Report:
    return import_text(database, learner, pdf.read_pdf(path), request)


def was_imported(database: Database, learner: Learner, text: str) -> bool:
    """Whether at least half of the text's drafts are notes that the learner still has."""
    drafted = notes.in_namespace(learner.id, learner.namespace).where(NoteRow.permanent_id.like("notes.%"))
    with database.reading() as session, suppress(RefusalError):
        if session.scalar(drafted.limit(1)):
            read = read_notes(text)
            rows = earlier_imports(session, learner, read, "").rows.values()
            return 2 * sum(not row.retired_at for row in rows) >= len(read.proposals)
    return False


def review(
    database: Database,
    learner: Learner,
    text: str,
    request: Request,
    choices: Mapping[str, Choice],
    advance: import_job.Advance = import_job.ignore_progress,
) -> Review:
    """`choices` holds what the learner has decided so far, by the key of each draft."""
    is_from_pdf = request.file_name.lower().endswith(".pdf")
    read = read_notes(text, is_from_pdf)
    fallbacks = (read.name[:100], PurePath(request.file_name).stem[:100])
    deck = request.deck or next(filter(None, map(deck_file.deck_name, fallbacks)), "notes")
    with database.reading() as session:
        earlier = earlier_imports(session, learner, read, deck)
        session.expunge_all()  # The rows are read after the transaction.
    items = []
    for proposal in read.proposals:
        gist, status = proposal.gist, earlier.status(proposal.gist)
        choice = choices.get(gist.key, Choice(False, gist.front, gist.answer))
        draft = _typed_draft(gist, choice)
        row, shown = earlier.rows.get(gist.key), earlier.merged(gist.key, draft).draft
        item = Item(
            proposal,
            status,
            choice,
            draft,
            drafts.preview(database, learner, shown, learner.language),
            row.id if row else None,
            learner_edits.draft_of(row) if row else None,
            earlier.is_rejected(gist),
        )
        is_wanted = status != DraftStatus.HERE and (status != DraftStatus.CONTESTED or request.replace_edits)
        is_kept = choice.is_kept if gist.key in choices else is_wanted and not _reason_to_skip(item)
        items.append(replace(item, choice=replace(choice, is_kept=is_kept)))
        advance(len(items), len(read.proposals))
    return Review(read, request.deck or earlier.deck or deck, items, is_from_pdf)


def confirm(
    database: Database,
    learner: Learner,
    found: Review,
    request: Request,
    choices: Mapping[str, Choice],
    deck: str,
) -> Report:
    """New notes go to `deck`, which may not be the one for which the drafts were reviewed."""
    keys = {item.proposal.gist.key for item in found.items}
    unseen = (
        item
        for item in found.items
        if item.proposal.gist.key not in choices and item.status != DraftStatus.HERE
    )
    if any(unseen) or any(choice.is_kept and key not in keys for key, choice in choices.items()):
        raise RefusalError(
            "The notes have changed, so nothing was saved. Check the drafts, then confirm again."
        )
    if any(item.choice.is_kept and item.preview.faults for item in found.items):
        raise RefusalError("A draft that you kept has a fault, so nothing was saved. Correct it or skip it.")
    deck = import_job.typed_deck(database, learner, deck)
    return import_job.until_current(database, learner, lambda: _save(database, learner, found, request, deck))


def _typed_draft(gist: Gist, choice: Choice) -> Draft:
    """The draft as the learner typed it. A change of line endings by the browser is not an edit."""
    typed = tidied(gist.kind, draft_of(gist.kind, choice.front, choice.back).fields, ())
    return gist.draft if typed == tidied(gist.kind, gist.draft.fields, ()) else typed


def _reason_to_skip(item: Item) -> Message | None:
    if item.status == DraftStatus.DELETED:
        return Message("You deleted this card, so it stays deleted.")
    if item.was_rejected:
        return _REJECTED
    if item.preview.faults and not item.proposal.doubt:
        return Message("A formula or an image of this draft cannot be shown, or its text is too long.")
    return item.proposal.doubt or (_WEAK if item.is_doubtful else None)


def _save(database: Database, learner: Learner, found: Review, request: Request, deck: str) -> Report:
    deck = valid_deck_name(deck)
    with import_job.running(database, learner, request) as job:
        # Earlier imports are read again, since the same form may have been sent twice.
        earlier = earlier_imports(job.session, learner, found.notes, found.deck)
        for item in found.items:
            gist = item.proposal.gist
            row, status = earlier.rows.get(gist.key), earlier.status(gist)
            merged, place = earlier.merged(gist.key, item.draft), _place(request, item)
            origin = asdict(Origin(gist, earlier.document, found.notes.title, deck))
            is_as_proposed = item.draft == gist.draft or not item.choice.is_kept
            if row and status == DraftStatus.HERE and (is_as_proposed or has_text(row, merged.draft)):
                job.report.notes_unchanged += 1
            elif not item.choice.is_kept:
                if row and status == DraftStatus.CONTESTED:
                    job.report.skipped.append(learner_edits.conflict(row, merged.draft, place))
                elif reason := _reason_to_skip(item):
                    job.report.skipped.append(Skipped(place, reason))
                else:
                    job.report.skipped.append(Skipped(place, _SKIPPED))
                    job.origins[REJECTED + gist.key] = origin
                    job.report.changes_anything |= not earlier.is_rejected(gist)
                continue
            elif row:
                if merged.is_conflict:
                    job.report.skipped.append(
                        learner_edits.conflict(row, merged.draft, place, learner_edits.REPLACED)
                    )
                _update(job, row, merged.draft)
            name = row.permanent_id if row else _add(job, gist.key, item.draft, deck)
            job.origins[name] = origin
    return job.report


def _place(request: Request, item: Item) -> str:
    words = " ".join((item.proposal.gist.question or item.proposal.gist.answer).split())
    return f"{request.file_name}:{item.proposal.lines[0]}: {words[:70]}{'…' if words[70:] else ''}"


def _add(job: Job, key: str, draft: Draft, deck: str) -> str:
    """Returns the new note's permanent id."""
    # A note keeps the id made from its first wording, so an older note may already have this draft's id.
    own = select(NoteRow.id).filter_by(owner_id=job.learner.id, namespace=job.learner.namespace)
    names = chain([f"notes.{key}"], (f"notes.{key}.{number}" for number in count(2)))
    name = next(name for name in names if not job.session.scalar(own.filter_by(permanent_id=name)))
    added = NewNote(job.learner.namespace, name, draft, job.deck_id(deck))
    job.report.notes_added += 1
    job.report.cards_added += new_notes.add(job.plan, [added], job.request.now)
    return name


def _update(job: Job, row: NoteRow, draft: Draft) -> None:
    """Gives the note the draft's text. The note keeps its deck and its tags."""
    now = job.request.now
    if row.retired_at and not job.restore(row):
        notes.restore(row)
    notes.reword(job.session, job.learner.id, row, draft.fields, row.tags, now)
    row.kind = draft.kind
    first = notes.first_card(row)
    job.report.cards_added += notes.sync_cards(row, first.deck_id, first.position, now)
    job.report.notes_updated += 1
