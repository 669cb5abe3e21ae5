"""What each deck would serve today, if it were studied alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import permutations

from ardoise.services.core import course_additions, deck_settings, deck_switches, exams
from ardoise.services.library import deck_tree
from ardoise.services.studying import queue
from ardoise.services.studying.exam_counts import NearExam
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
    """All decks are counted together. A deck's queue is built only if a plan chooses its cards.

    A note with cards in two subdecks may count twice in their parent, though the queue serves it once a day.
    """
    studied = {deck_id for level in levels for deck_id in level.ids}.intersection(today.deck_ids())
    near = [NearExam(today, exam, studied) for exam in today.exams() if today.is_near(exam)]
    usual = studied.difference(*(exam.deck_ids for exam in near))
    for_new, for_reviews = today.allowance(Phase.NEW), today.allowance(Phase.REVIEW)
    new, learning, reviews = today.cards.counts(usual, for_new.most())
    chosen_by_exams, planned = _chosen_by_exams(today), cache(partial(queue.for_each_deck, today))
    has_reviews = cache(lambda: any(today.cards.reviews(today.deck_ids())))

    def counted(ids: set[int]) -> tuple[int, int]:
        for_new.restart()
        for_reviews.restart()
        new_today = due = 0
        for exam in near:
            new_today += exam.count_new(for_new, ids & exam.deck_ids)
            due += exam.count_reviews(for_reviews, ids & exam.deck_ids)
        return new_today + for_new.count(new, ids & usual), due + for_reviews.count(reviews, ids & usual)

    def served(ids: set[int]) -> tuple[int, int]:
        if ids.isdisjoint(chosen_by_exams):
            new_today, due = counted(ids)
            if not today.catch_up or ids.isdisjoint(usual):
                return new_today, due
            # While a plan is in force, new cards wait for the reviews of every deck.
            if ids <= usual and not due and (not new_today or has_reviews()):
                return min(new_today, today.extra(Phase.NEW)), due
        groups = planned()(ids)
        return len(groups.new), len(groups.reviews)

    def counts(level: deck_tree.DeckNode) -> DeckCounts:
        ids = studied.intersection(level.ids)
        new_today, due = served(ids)
        return DeckCounts(
            **vars(level),
            new=new_today,
            learning=sum(learning[deck_id] for deck_id in ids),
            due=due,
            is_off=bool(deck_settings.switched_off_levels(today.settings, level.path)),
            is_held_off=deck_switches.is_held_off(today.settings, level.path),
        )

    return [counts(level) for level in levels]


def _chosen_by_exams(today: queue.StudyDay) -> set[int]:
    """The decks whose counts depend on which cards an exam takes, and not only on how many."""
    ahead, is_waiting = today.exams(), course_additions.are_waiting(today.learner, today.date)
    chosen = {deck_id for exam in ahead if not today.is_near(exam) for deck_id in exam.deck_ids}
    if chosen and not (today.catch_up or is_waiting):
        chosen &= exam_cards.decks_with_put_off(today.cards)
    for exam, other in permutations(ahead, 2):
        if today.is_near(exam):
            chosen |= exam.deck_ids & other.deck_ids
    if is_waiting:
        course = today.session.scalars(exams.COURSE_DECK_IDS).all()
        chosen.update(*(exam.deck_ids.intersection(course) for exam in ahead))
    return chosen
