"""A learner who follows a plan is served the minutes that Today announced."""

from math import sqrt

import pytest

from tests.app.following import CARELESS, FLAWLESS, SLOW, USUAL, Story, follow, lead_up_to
from tests.app.installation import Installation

pytestmark = pytest.mark.sqlite

SVM, CRITERIA = "ml::svm", "ml::criteres"


def long(name, story):
    return pytest.param(story, id=name, marks=pytest.mark.simulation)


CATCH_UPS = [
    pytest.param(Story(SLOW, {"mine": 30}, 1, 25, 21, minutes=10), id="a small deck"),
    long("the course after three weeks", Story(USUAL, {"ml": None}, 3, 20, 21, minutes=10)),
    long("a careless learner", Story(CARELESS, {"mine": 40}, 1, 35, 10, minutes=10)),
    long("several decks", Story(SLOW, {"mine": 40, "pairs": 20, SVM: None}, 2, 40, 60, minutes=20)),
    long("with an exam", Story(SLOW, {"mine": 60, "tested": 12}, 1, 60, 30, minutes=40, exams={"tested": 4})),
]
EXAMS = [
    pytest.param(Story(SLOW, {"mine": 24}, 1, 8, exams={"mine": 3}), id="a small deck"),
    long("two decks", Story(USUAL, {SVM: None, CRITERIA: None}, 1, exams={SVM: 5, CRITERIA: 5})),
    long("a careless learner", Story(CARELESS, {"mine": 40}, 1, 15, exams={"mine": 8})),
    long("in a month", Story(USUAL, {SVM: None}, 1, 5, exams={SVM: 30})),
]
WITHOUT_MISSES = [
    pytest.param(Story(FLAWLESS, {"mine": 30}, 1, 15, exams={"mine": 2}), id="a small deck"),
    long("two dates", Story(FLAWLESS, {"pairs": 12, SVM: None}, 1, 10, exams={"pairs": 4, SVM: 9})),
]


def days_of(ardoise, story, seed=1):
    days = list(follow(ardoise, lead_up_to(ardoise, story, seed=seed)))
    assert days
    return days


@pytest.mark.parametrize("story", CATCH_UPS)
def test_each_day_of_a_catch_up_plan_takes_the_minutes_announced(ardoise, story):
    for day in days_of(ardoise, story):
        assert day.served == pytest.approx(day.announced, rel=0.15)
        assert day.served <= 1.15 * story.minutes


@pytest.mark.parametrize("story", WITHOUT_MISSES)
def test_without_misses_each_day_of_an_exam_plan_takes_the_minutes_announced(ardoise, story):
    for day in days_of(ardoise, story):
        assert day.cards_served == day.cards_announced
        # Under four minutes, rounding to a whole minute can alone be more than 15%. One is the least.
        assert max(1, day.served) == pytest.approx(day.announced, rel=0.15, abs=0.6)


def assert_kept_but_for_luck(days, story):
    """Nobody knows which cards will be missed, and none is held back to make an estimate come true."""
    for day in days:
        # Chance spreads the number of repeats as the square root of the number of cards.
        luck_seconds = sqrt(day.cards_served - day.exercises) * story.manner.card_seconds
        luck_seconds += sqrt(day.exercises) * story.manner.exercise_seconds
        assert day.cards_served == day.cards_announced
        assert abs(max(1, day.served) - day.announced) <= 0.15 * day.announced + luck_seconds / 60
    assert sum(day.served for day in days) == pytest.approx(sum(day.announced for day in days), rel=0.15)


@pytest.mark.parametrize("story", EXAMS)
def test_an_exam_plan_serves_the_cards_announced_and_their_minutes_but_for_the_days_luck(ardoise, story):
    assert_kept_but_for_luck(days_of(ardoise, story), story)


@pytest.mark.simulation
def test_so_does_a_plan_for_tomorrow_whose_luck_evens_out_over_several_learners(tmp_path):
    story, days = Story(USUAL, {SVM: None, "mine": 30}, 1, exams={SVM: 1}), []
    for seed in range(1, 6):
        ardoise = Installation(tmp_path / str(seed))
        days += days_of(ardoise, story, seed)
        ardoise.database.close()
    assert_kept_but_for_luck(days, story)
