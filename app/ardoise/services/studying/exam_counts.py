"""How many cards a near exam would have some of its decks serve, without putting those cards in order."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from ardoise.services.core.exams import PlannedExam
from ardoise.services.studying import queue
from ardoise.store import exam_cards
from ardoise_cards.scheduling.queue import Allowance, from_list
from ardoise_cards.scheduling.state import Phase


class NearExam:
    """The cards of all its decks are read once. The counts hold for decks that no other exam covers."""

    def __init__(self, today: queue.StudyDay, planned: PlannedExam, studied: Collection[int]) -> None:
        self._today, self._exam = today, planned.calendar
        self.deck_ids = planned.deck_ids.intersection(studied)
        self._cards = cards = replace(
            today.cards, expected=today.allowance(Phase.REVIEW).room_in(self.deck_ids)
        )
        self._is_eve = self._exam.days_left(today.date) == 1
        learning, due = cards.learning(self.deck_ids), list(cards.reviews(self.deck_ids))
        checks = list(cards.checks(self.deck_ids)) if self._is_eve else []
        self._learning, self._due, self._checks = map(from_list, (learning, due, checks))
        # These two calls cache their results for all the decks, so that no deck needs a query of its own.
        today.coverage(self._exam, self.deck_ids)
        if today.date >= self._exam.revision_day:
            today.count_unrevised(self._exam, [*learning, *due, *checks])

    def count_new(self, allowance: Allowance, deck_ids: Collection[int]) -> int:
        waiting = {each: self._today.coverage(self._exam, [each]).new for each in deck_ids}
        return allowance.count(waiting, deck_ids)

    def count_reviews(self, allowance: Allowance, deck_ids: Collection[int]) -> int:
        due = allowance.take(self._due, deck_ids) + allowance.take(
            self._checks, deck_ids, siblings_wait=False
        )
        queued, room = [*self._learning(deck_ids), *due], allowance.room_in(deck_ids)
        owed = queue.revisions_owed(self._today, self._cards, self._exam, deck_ids, queued, room)
        taken = {entry.card_id if self._is_eve else entry.note_id for entry in due}
        early = 0
        for deck_id in deck_ids:
            if early < owed and allowance.room(deck_id):
                fresh = self._unrevised[deck_id] - taken
                early += allowance.count({deck_id: min(len(fresh), owed - early)}, [deck_id])
                taken |= fresh
        return len(due) + early

    @cached_property
    def _unrevised(self) -> dict[int, set[int]]:
        cards = replace(self._cards, siblings_wait=not self._is_eve)
        return exam_cards.unrevised_by_deck(cards, self._exam.revision_day, self.deck_ids)
