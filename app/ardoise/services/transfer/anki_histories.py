"""Storing the reviews and schedules of a package's cards, whether the cards are new here or not."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from ardoise.services.transfer import anki_update
from ardoise.services.transfer.import_job import Job
from ardoise.store import log, review_history
from ardoise.store.review_history import Addition
from ardoise_cards.exchange.anki.model import AnkiCard, AnkiNote
from ardoise_cards.exchange.messages import Skipped
from ardoise_cards.scheduling import merging
from ardoise_cards.scheduling.state import EventKind, State
from ardoise_messages import Message

_SUSPENDED = Message("This card is suspended here, and stays so. Its reviews in Anki are counted.")
_REPLACED = Message("You replaced this card with your own copy. Its reviews in Anki are left out.")
_UNRELATED = Message(
    "This card has another history in the file, which may be someone else’s. "
    "All the cards that you already have keep their progress."
)


class Match(NamedTuple):
    """A card of the package, and the stored card that it stands for."""

    card_id: int
    is_exercise: bool
    note: AnkiNote
    card: AnkiCard


def matches(note: AnkiNote, card_ids: Mapping[str, int], is_exercise: bool = False) -> list[Match]:
    """Pairs each of the note's cards that has progress with the card that has its slot here."""
    return [
        Match(card_ids[card.slot], is_exercise, note, card)
        for card in note.cards
        if card.slot in card_ids and (card.state or card.reviews)
    ]


class Histories:
    """Whose progress a package holds shows only at its end, so its merges wait until then.

    A package names nobody, and the course's guids are the same for everyone.
    """

    def __init__(self, job: Job) -> None:
        self._job = job
        self._planned: dict[int, list[Addition]] = defaultdict(list)
        self._merges: list[dict[int, Addition]] = []
        self._remarks: list[Skipped] = []
        self._has_own_answer = False
        self._unrelated: dict[int, Skipped] = {}

    def add(self, cards: Mapping[int, AnkiCard], may_repeat: Container[int]) -> None:
        """Gives new cards their history. It is remembered for those that may be in the package again."""
        studied = {key: card for key, card in cards.items() if card.state or card.reviews}
        additions = {key: Addition(card.reviews, card.state or State()) for key, card in studied.items()}
        self._store(additions)
        self._planned.update({key: [each] for key, each in additions.items() if key in may_repeat})

    def merge(self, found: Sequence[Match]) -> None:
        """A card that is in the package twice, once in each language, is merged once with each."""
        while found:
            firsts = {match.card_id: match for match in reversed(found)}
            found = [match for match in found if firsts[match.card_id] is not match]
            self._merge_distinct(list(reversed(firsts.values())))

    def finish(self) -> None:
        """Keeps the merges, unless they change a history with which the package shares no answer."""
        report = self._job.report
        if self._unrelated and not self._has_own_answer:
            report.unrelated_cards = len(self._unrelated)
            if not self._job.request.merge_histories:
                report.skipped[:0] = self._unrelated.values()
                return
        report.skipped += self._remarks
        for additions in self._merges:
            report.merged_cards.update(additions)
            self._store(additions)

    def _merge_distinct(self, found: Sequence[Match]) -> None:
        session, learner, ids = self._job.session, self._job.learner, [match.card_id for match in found]
        logs = review_history.entries(session, learner.id, ids)
        states = log.states(session, learner.id, ids)
        replaced = review_history.replaced_by_copies(session, learner.id, ids)
        self._merges.append(additions := {})
        for card_id, is_exercise, note, card in found:
            stored, before = logs.get(card_id, []), states[card_id]
            entries = list(stored)
            for earlier in self._planned.get(card_id, ()):
                entries += review_history.planned_entries(earlier, self._job.request.now)
                before = earlier.state
            incoming = merging.Incoming(card.reviews, card.state or State(), card.has_memory)
            merged = merging.merge(entries, before, incoming, learner.policy, card_id, is_exercise)
            self._has_own_answer |= any(entry.import_id is None for entry in merged.shared)
            if merged.reviews and before.suspended:
                reason = _REPLACED if card_id in replaced else _SUSPENDED
                self._remarks.append(Skipped(anki_update.first_words(note), reason))
                if card_id in replaced:
                    continue
            if merged.reviews or merged.state != before:
                if not merged.shared and _was_studied(stored):
                    self._unrelated[card_id] = Skipped(anki_update.first_words(note), _UNRELATED)
                is_same = bool(entries) and merged.state == before
                addition = Addition(merged.reviews, merged.state, len(entries), merged.elapsed_days, is_same)
                additions[card_id] = addition
                self._planned[card_id].append(addition)

    def _store(self, additions: Mapping[int, Addition]) -> None:
        job = self._job
        review_history.add(job.plan, additions, job.learner.policy, job.request.now)
        job.report.schedules_added += len(additions)
        job.report.reviews_added += sum(
            bool(one.rating) for each in additions.values() for one in each.reviews
        )


def _was_studied(entries: Sequence[merging.Entry]) -> bool:
    return any(entry.kind in (EventKind.REVIEW, EventKind.KNOWN) and not entry.is_undone for entry in entries)
