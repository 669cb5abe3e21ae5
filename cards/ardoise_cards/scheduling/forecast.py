"""What a plan would cost and yield, for a learner who forgets as the model predicts.

A sample of the cards is played forward day by day. The draws are seeded, so a forecast does not flicker.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from math import ceil
from random import Random
from statistics import fmean

from ardoise_cards.scheduling.exam import Exam
from ardoise_cards.scheduling.memory import after_review, recall_on
from ardoise_cards.scheduling.policy import Policy
from ardoise_cards.scheduling.state import Rating, State

MOST_CATCH_UP_DAYS = 90
# A new card is read more slowly, and seen at least twice.
_NEW_CARD_FACTOR = 8 / 3


@dataclass(frozen=True)
class Pace:
    card_seconds: float = 15
    exercise_seconds: float = 120

    def seconds(self, is_exercise: bool, is_new: bool = False) -> float:
        return (
            self.exercise_seconds if is_exercise else self.card_seconds * (_NEW_CARD_FACTOR if is_new else 1)
        )


@dataclass(frozen=True)
class Sample:
    cards: Sequence[tuple[State, bool]]
    """Each with whether it is an exercise."""
    weight: float
    """How many cards each stands for."""


@dataclass(frozen=True)
class ExamForecast:
    mean_minutes: int
    most_minutes: int
    most_reviews: int
    recall: float


@dataclass
class _Card:
    state: State
    is_exercise: bool
    is_revised: bool = False


class _Rehearsal:
    def __init__(self, sample: Sample, policy: Policy, pace: Pace) -> None:
        self.cards = [_Card(*card) for card in sample.cards]
        self._weight, self._policy, self._pace, self._rng = sample.weight, policy, pace, Random(0)

    def due(self, day: date) -> list[_Card]:
        """Least remembered first."""
        cards = [card for card in self.cards if card.state.stability and (card.state.due_day or day) <= day]
        return sorted(cards, key=lambda card: -_age(card.state, day))

    def study(self, card: _Card, day: date) -> float:
        """Returns the seconds that it takes, for all the cards that this one stands for."""
        state, is_new = card.state, card.state.stability is None
        is_recalled = is_new or self._rng.random() < recall_on(state, day, self._policy)
        ratings = [Rating.GOOD] if is_recalled else [Rating.AGAIN, Rating.GOOD]
        for rating in ratings:
            memory = after_review(state, rating, (day - (state.last_review_day or day)).days, self._policy)
            state = replace(
                state, stability=memory.stability, difficulty=memory.difficulty, last_review_day=day
            )
        card.state = replace(state, due_day=day + timedelta(memory.interval_days))
        return self._weight * len(ratings) * self._pace.seconds(card.is_exercise, is_new)


def days_to_catch_up(sample: Sample, today: date, minutes: int, policy: Policy, pace: Pace) -> int | None:
    """Until nothing is left over, counting the cards that fall due meanwhile. None if that is far off."""
    rehearsal = _Rehearsal(sample, policy, pace)
    seconds = reviews = 0.0
    for elapsed in range(MOST_CATCH_UP_DAYS):
        day = today + timedelta(elapsed)
        # A sampled card may cost more than is left of a day: the debt is carried over.
        seconds, reviews = min(0, seconds) + 60 * minutes, min(0, reviews) + policy.reviews_per_day
        due = rehearsal.due(day)
        while due and seconds > 0 and reviews > 0:
            seconds -= rehearsal.study(due.pop(0), day)
            reviews -= sample.weight
        if not due:
            return elapsed + 1
    return None


def before_exam(
    sample: Sample, exam: Exam, today: date, new_per_day: int, policy: Policy, pace: Pace
) -> ExamForecast:
    rehearsal = _Rehearsal(sample, policy, pace)
    unseen = [card for card in rehearsal.cards if card.state.stability is None]
    for card in rehearsal.cards:
        card.is_revised = (card.state.last_review_day or date.min) >= exam.revision_day
    minutes, reviews, room = [], [], 0.0
    for day in (today + timedelta(elapsed) for elapsed in range(exam.days_left(today))):
        reviewed = rehearsal.due(day)
        seconds = sum(rehearsal.study(card, day) for card in reviewed)
        if day >= exam.revision_day:
            early = _last_round(rehearsal.cards, reviewed, exam, day)
            seconds += sum(rehearsal.study(card, day) for card in early)
            reviewed += early
        room += new_per_day
        while unseen and room > 0:
            seconds += rehearsal.study(unseen.pop(0), day)
            room -= sample.weight
        minutes.append(seconds / 60)
        reviews.append(len(reviewed) * sample.weight)
    recall = fmean(recall_on(card.state, exam.day, policy) for card in rehearsal.cards)
    return ExamForecast(ceil(fmean(minutes)), ceil(max(minutes)), ceil(max(reviews)), recall)


def _age(state: State, day: date) -> float:
    """Recall falls as this grows, and it is quicker to work out."""
    return max(0, (day - (state.last_review_day or day)).days) / (state.stability or 1)


def _last_round(cards: Sequence[_Card], reviewed: Sequence[_Card], exam: Exam, day: date) -> list[_Card]:
    for card in reviewed:
        card.is_revised = True
    seen = [card for card in cards if card.state.stability]
    unrevised = [card for card in seen if not card.is_revised]
    unrevised.sort(key=lambda card: card.state.due_day or day, reverse=True)
    early = unrevised[: exam.revisions_owed(day, len(seen), len(unrevised))]
    for card in early:
        card.is_revised = True
    return early
