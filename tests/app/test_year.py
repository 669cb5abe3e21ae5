from collections import Counter
from statistics import fmean

import pytest

from tests.app.simulated import SimulatedLearner


@pytest.mark.simulation
def test_a_year_of_daily_study_keeps_the_limits_hits_the_target_and_equals_its_log(ardoise):
    ardoise.settle(new_per_day=8, reviews_per_day=22)
    learner = SimulatedLearner(ardoise, seed=1)
    for _ in range(365):
        learner.study()
        ardoise.wait(days=1)

    for phase, limit in (("new", 8), ("review", 22)):
        assert max(Counter(day for day, card, _ in learner.answers if card.phase == phase).values()) == limit
    assert len(learner.memories) == ardoise.get("/cards", limit=0)["total"]
    seen = {(day, card.note_id, card.id) for day, card, _ in learner.answers}
    assert max(Counter((day, note_id) for day, note_id, _ in seen).values()) == 1

    recalled = [is_recalled for _, card, is_recalled in learner.answers if card.phase == "review"]
    assert len(recalled) > 1000
    assert fmean(recalled) == pytest.approx(0.9, abs=0.03)
    ardoise.agrees_with_its_log()
