"""What each deck would serve today, if it were studied alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from ardoise.services.core import course_additions, deck_settings, deck_switches
from ardoise.services.library import deck_tree
from ardoise.services.studying import queue
from ardoise.store import exam_cards
from ardoise_cards.scheduling.state import Phase


@dataclass(frozen=True)
class DeckCounts(deck_tree.DeckNode):
    """A deck's counts include the decks below it."""

    new: int
    learning: int
    due: int
    is_off: bool
    is_held_off: bool
    """Its own switch can do nothing until a deck above it, or the course, is switched on."""


def count_decks(today: queue.StudyDay, levels: Sequence[deck_tree.DeckNode]) -> list[DeckCounts]:
    """All decks are counted together. A deck's queue is built only if a plan chooses its cards."""
    studied = set(today.deck_ids())
    for_new, for_reviews = today.allowance(Phase.NEW), today.allowance(Phase.REVIEW)
    new, learning, reviews = today.cards.counts(studied, for_new.most())
    for_exams = _changed_by_exams(today)
    planned = cache(partial(queue.for_each_deck, today))

    def counts(level: deck_tree.DeckNode) -> DeckCounts:
        ids = studied.intersection(level.ids)
        new_today, due = for_new.count(new, ids), for_reviews.count(reviews, ids)
        # While a plan is in force, new cards wait for the reviews of every deck.
        if ids & for_exams or (today.catch_up and (due or (new_today and not reviews.total()))):
            groups = planned()(ids)
            new_today, due = len(groups.new), len(groups.reviews)
        elif today.catch_up:
            new_today = min(new_today, today.extra(Phase.NEW))
        return DeckCounts(
            **vars(level),
            new=new_today,
            learning=sum(learning[deck_id] for deck_id in ids),
            due=due,
            is_off=bool(deck_settings.switched_off_levels(today.settings, level.path)),
            is_held_off=deck_switches.is_held_off(today.settings, level.path),
        )

    return [counts(level) for level in levels]


def _changed_by_exams(today: queue.StudyDay) -> set[int]:
    """The decks whose counts an exam may change, apart from raising their limits."""
    deck_ids = {deck_id for exam in today.exams() for deck_id in exam.deck_ids}
    is_waiting = course_additions.are_waiting(today.learner, today.date)
    if not deck_ids or today.is_near_an_exam or today.catch_up or is_waiting:
        return deck_ids
    return deck_ids & exam_cards.decks_with_put_off(today.cards)
