"""How well the placement test does on simulated learners. docs/placement.md has a longer run's figures."""

import pytest

from benchmarks.placement import ALWAYS_GUESSES, NEVER_GUESSES, Course, Figures, simulate
from tests.app.following import set_goal

pytestmark = [pytest.mark.simulation, pytest.mark.sqlite]


def test_it_finds_much_of_what_is_known_and_seldom_skips_what_is_not(ardoise):
    # The bounds are for a course of this size. The same quarter of an hour finds less of a larger one.
    decks = ardoise.sql(
        "SELECT name FROM decks JOIN cards ON deck_id = decks.id GROUP BY name ORDER BY min(position)"
    )
    set_goal(ardoise, 21, *(name for (name,) in decks[:10]))
    sittings = simulate(Course.of(ardoise.database, ardoise.now), count=15, seed=2)
    by_learner = {name: Figures.of(some) for name, some in sittings.items()}
    overall = Figures.of([each for some in sittings.values() for each in some])
    assert overall.wrong_among_proposed <= 0.08
    assert overall.skipped_among_lacking <= 0.04
    assert overall.found_among_known >= 0.5
    assert max(each.skipped_among_lacking for each in by_learner.values()) <= 0.12
    assert max(each.minutes for each in by_learner.values()) <= 17
    assert by_learner["The first part of the course"].found_among_known >= 0.6
    assert by_learner[ALWAYS_GUESSES].wrongly_skipped <= 0.5
    assert by_learner[NEVER_GUESSES].wrongly_skipped == 0
    assert by_learner[NEVER_GUESSES].minutes <= 6
