"""Files on their way in from an Anki package, and out to one."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.services.core.learners import Learner
from ardoise.services.library import pictures
from ardoise.services.transfer.import_job import Job
from ardoise.store import anki_notes, visibility
from ardoise.store.base import is_indexable
from ardoise.store.tables import MediaNameRow, MediaRow
from ardoise_cards.exchange.anki import media
from ardoise_cards.exchange.anki.container import MAX_MEDIA_BYTES
from ardoise_cards.exchange.anki.model import AnkiNote
from ardoise_cards.exchange.anki.reader import Package
from ardoise_cards.exchange.messages import Skipped
from ardoise_cards.notes import images
from ardoise_messages import Message

_UNKNOWN_SUFFIX = ".bin"
_REMOTE = Message("This image or sound is on another site, so it is never loaded.")
_MISSING = Message("This file is not in the package.")
_UNKNOWN_KIND = Message("This file is not an image or a sound that Ardoise can show. It is kept for export.")
_TOO_LARGE = Message("This file is over %(most)s MB.", most=MAX_MEDIA_BYTES // 10**6)


class IncomingMedia:
    """Imports the files that notes use. As in Anki, a file is renamed if a different one has its name."""

    def __init__(self, job: Job, package: Package | None) -> None:
        self._job, self._package = job, package
        self._stored_names = job.media_names
        self._in_package = set(filter(is_indexable, package.media_names if package else ()))
        self._handled: set[str] = set()
        self._new_names: dict[str, str] = {}

    def fetch(self, note: AnkiNote, only_missing: bool = False) -> AnkiNote:
        """Stores the note's files, and returns the note with any renamed files under their new names."""
        for names in media.names_in(note):
            name = next((name for name in names if name in self._in_package), names[0])
            is_known = any(each in self._stored_names for each in names)
            if name in self._handled or (is_known and (only_missing or name not in self._in_package)):
                continue
            self._handled.add(name)
            if reason := self._store(name):
                self._job.report.skipped.append(Skipped(name[:80], reason))
        if not self._new_names:
            return note
        return replace(note, fields=[media.renamed(text, self._new_names) for text in note.fields])

    def _store(self, name: str) -> Message | None:
        plan, learner, suffix = self._job.plan, self._job.learner, PurePosixPath(name).suffix.lower()
        if self._package is None or name not in self._in_package:
            # LaTeX without its image is typeset, or shows its source.
            return None if name.startswith("latex-") else _REMOTE if "//" in name else _MISSING
        suffix = ".jpg" if suffix == ".jfif" else suffix
        suffix = suffix if suffix in images.MEDIA_TYPES | images.SOUND_TYPES else _UNKNOWN_SUFFIX
        if (content := self._package.media(name)) is None:
            return _TOO_LARGE
        stored = images.stored_name(content, suffix)
        # A publication's copy does not count, since it may be withdrawn.
        lasting = select(MediaRow.id).filter_by(name=stored, publication_id=None)
        if not plan.session.scalar(lasting.where(visibility.of_media(learner.id))):
            plan.add_file(stored, content)
        if self._stored_names.get(name, stored) != stored:
            self._new_names[name], name = stored, stored
        if name not in self._stored_names:
            row = {"owner_id": learner.id, "name": name, "stored_name": stored, "import_id": plan.import_id}
            plan.add(MediaNameRow.__table__, [row])
            self._stored_names[name] = stored
            self._job.report.media_added += suffix != _UNKNOWN_SUFFIX
        return _UNKNOWN_KIND if suffix == _UNKNOWN_SUFFIX else None


class OutgoingMedia:
    """Gathers the files that the notes of a package need."""

    def __init__(self, session: Session, learner: Learner) -> None:
        self._session, self._learner = session, learner
        self._stored_names = anki_notes.stored_names(session, learner.id)
        self._wanted: dict[str, str] = {}
        self._figures: dict[str, bytes] = {}

    def illustrate(self, source: str, description: str) -> str:
        """The HTML for an image of a Markdown note. The image's file is added to the package."""
        if still := pictures.still_figure(source, self._learner.language):
            name, self._figures[name], html = still
            return html
        self._wanted[source] = source
        return pictures.image_tag("", source, description)

    def gather(self, note: AnkiNote, published: Mapping[str, str] | None) -> None:
        """Adds the files of a note that came from Anki. A published note has its own map of file names."""
        self._wanted |= _files_used_by(note, self._stored_names) if published is None else published

    def files(self) -> Iterator[tuple[str, bytes]]:
        yield from self._figures.items()
        for name, stored in self._wanted.items():
            content = pictures.content_of(self._session, self._learner, stored)
            if content is not None and name not in self._figures:
                # Anki refuses a whole package for one name that is a path.
                yield PurePosixPath(name.replace("\\", "/")).name, content


def _files_used_by(note: AnkiNote, stored_names: Mapping[str, str]) -> dict[str, str]:
    spellings = media.names_in(note) if stored_names else ()
    return {name: stored_names[name] for names in spellings for name in names if name in stored_names}


def with_content_names(note: AnkiNote, stored_names: Mapping[str, str]) -> tuple[AnkiNote, dict[str, str]]:
    """The note and its files, renamed by hash where possible, since a reader may have an image.png too."""
    used = _files_used_by(note, stored_names)
    new_names = {name: stored for name, stored in used.items() if not stored.endswith(_UNKNOWN_SUFFIX)}
    note = replace(note, fields=[media.renamed(text, new_names) for text in note.fields])
    return note, _files_used_by(note, used | {stored: stored for stored in new_names.values()})
