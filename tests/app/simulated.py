"""A learner who forgets as FSRS predicts. The memory is the `fsrs` package's own, not Ardoise's."""

from datetime import UTC, datetime, time
from random import Random

import fsrs

from ardoise.services.questions import exercises
from ardoise.services.studying import next_up, study
from ardoise.services.studying.grading import Action
from ardoise.services.studying.queue import Selection


class SimulatedLearner:
    def __init__(self, ardoise, seed):
        self.ardoise, self.rng = ardoise, Random(seed)
        self.model = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
        self.memories = {}
        self.answers = []
        """Each is the day, the card as it was shown, and whether it was recalled."""

    def recall(self, card_id, day):
        return self.model.get_card_retrievability(self.memories[card_id], _noon(day))

    def study(self, deck=None):
        """One sitting, through the services, at 15 seconds a card. Returns the number of answers."""
        ardoise, before = self.ardoise, len(self.answers)
        learner, start = ardoise.learner, ardoise.now
        while card := next_up.in_review(
            ardoise.database, learner, Selection(deck), ardoise.now, self.rng, 0
        ).card:
            ardoise.wait(seconds=15)
            is_recalled = self._tries(card.id, start.date())
            self._answer(learner, card, is_recalled, Action(str(self.rng.random()), ardoise.now, 15_000))
            self.answers.append((start.date(), card, is_recalled))
        ardoise.now = start
        return len(self.answers) - before

    def _tries(self, card_id, day):
        is_recalled = self.rng.random() < (self.recall(card_id, day) if card_id in self.memories else 0.7)
        rating = fsrs.Rating.Good if is_recalled else fsrs.Rating.Again
        memory = self.memories.get(card_id) or fsrs.Card(card_id)
        self.memories[card_id], _ = self.model.review_card(memory, rating, _noon(day))
        return is_recalled

    def _answer(self, learner, card, is_recalled, action):
        database = self.ardoise.database
        if card.question is None:
            study.rate(database, learner, card.id, card.seq, 3 if is_recalled else 1, action)
        elif is_recalled:
            exercises.answer(
                database, learner, card.question.id, self.ardoise.keys({"id": card.question.id}), action
            )
        else:
            exercises.show_solution(database, learner, card.question.id, action)


def _noon(day):
    return datetime.combine(day, time(12), UTC)
