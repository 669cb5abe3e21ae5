"""Different notes that share a guid, as in a deck made by a script. Anki keeps them all.

The second and later ones get a guid of their own here, and are found again by their text.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from sqlalchemy import select

from ardoise.services.transfer import anki_update, learner_edits
from ardoise.services.transfer.import_job import Job
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange.pairing import Pairing
from ardoise_cards.notes.note import ANY_LANGUAGE

# Anki's own guids hold no space.
_MARK = " twin "


class DuplicateGuids:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._own = select(NoteRow).filter_by(owner_id=job.learner.id).order_by(NoteRow.id)
        self._known: dict[str, list[NoteRow]] = defaultdict(list)
        for row in job.session.scalars(self._own.where(NoteRow.anki_guid.contains(_MARK))):
            self._known[str(row.anki_guid).rpartition(_MARK)[0]].append(row)
        self.shared_guids = set(self._known)
        """The guids that several notes shared in an earlier import."""
        self.given: set[str] = set()
        """The guids that `guids` has handed out."""

    def guids(self, guid: str, incoming: Sequence[Sequence[str]]) -> list[str]:
        """Gives each note that shares `guid` its own, from its fields. Equal notes get the same one."""
        rows = [*self._job.session.scalars(self._own.filter_by(anki_guid=guid)), *self._known.get(guid, ())]
        known = {str(row.anki_guid): self._texts(row) for row in rows}
        texts = list(map(_joined, incoming))
        pairing = Pairing({text: text for text in texts}, set[str]())
        pairing.with_same(known)
        pairing.with_closest(known)
        names = (f"{guid}{_MARK}{number}" if number > 1 else guid for number in count(1))
        unused = (name for name in names if name not in known)
        given = pairing.pairs | dict(zip(pairing.left, unused, strict=False))
        self.given.update(given.values())
        return [given[text] for text in texts]

    def _texts(self, row: NoteRow) -> list[str]:
        base = learner_edits.base_draft(self._job.session, row, anki_update.SOURCE)
        return [_joined(texts[ANY_LANGUAGE] for texts in each.fields.values()) for each in (row, base)]


def _joined(fields: Iterable[str]) -> str:
    return "\n".join(filter(None, fields))
