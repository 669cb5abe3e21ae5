"""Plans promise something. A simulated learner who follows them must get it."""

from collections import defaultdict
from datetime import timedelta
from statistics import fmean

import pytest

from ardoise.services.studying import today
from tests.app.following import set_exam
from tests.app.simulated import SimulatedLearner


def overview(ardoise):
    return today.overview(ardoise.database, ardoise.learner, ardoise.now)


def days_seen(learner, deck):
    days = defaultdict(set)
    for day, card, _ in learner.answers:
        if card.deck == deck:
            days[card.id].add(day)
    return days


@pytest.fixture
def back_from_a_break(ardoise):
    ardoise.own_deck("mine", 130)
    ardoise.settle(new_per_day=130)
    learner = SimulatedLearner(ardoise, seed=1)
    learner.study("mine")
    ardoise.settle(new_per_day=3)
    ardoise.wait(days=1)
    assert overview(ardoise).backlog is None
    ardoise.wait(days=21)
    return learner


@pytest.mark.long
def test_a_catch_up_plan_keeps_to_its_minutes_and_its_days_and_falsifies_no_date(ardoise, back_from_a_break):
    [offer, *_] = overview(ardoise).backlog.offers
    assert f"10 minutes a day for {offer.days} days" in ardoise.client.get("/").text
    states = ardoise.sql("SELECT * FROM states")
    ardoise.submit_form("/catch-up", minutes=offer.minutes)
    assert ardoise.sql("SELECT * FROM states") == states

    announced, minutes = [], []
    while (morning := overview(ardoise)).backlog:
        announced.append(morning.workload.minutes)
        minutes.append(back_from_a_break.study() / 4)
        ardoise.wait(days=1)
    # The last day is shorter if the backlog is cleared, with only three new cards to fill it.
    assert announced[:-1] == [10] * (offer.days - 1)
    assert announced[-1] <= 10
    assert minutes[:-1] == pytest.approx(announced[:-1], rel=0.15)
    assert minutes[-1] == pytest.approx(announced[-1], abs=1)
    first_of_course = min(day for day, card, _ in back_from_a_break.answers if card.deck != "mine")
    assert first_of_course >= ardoise.now.date() - timedelta(3)


def test_without_a_plan_or_after_ending_it_everything_is_served(ardoise, back_from_a_break):
    ardoise.submit_form("/catch-up", minutes=10)
    assert 20 <= overview(ardoise).workload.cards <= 40  # At 15 seconds an answer, and one or two each.
    ardoise.submit_form("/catch-up", minutes=0)
    assert overview(ardoise).workload.cards == 133
    assert "Welcome back" in ardoise.client.get("/").text


@pytest.mark.parametrize(
    ("deck", "days"), [("ml::criteres", 2), ("ml::svm", 5), ("stats::regularisation", 30)]
)
@pytest.mark.sweep
def test_every_card_is_introduced_and_reviewed_just_before_the_exam(ardoise, deck, days):
    ardoise.submit_form("/deck?deck=ml::regression", new_per_day="0")
    ardoise.settle(new_per_day=2, reviews_per_day=3)
    exam_day, learner = set_exam(ardoise, deck, days), SimulatedLearner(ardoise, seed=2)
    assert "too low for this plan" in ardoise.client.get("/").text
    for _ in range(days):
        ardoise.submit_form(f"/raise-limits?deck={deck}")
        assert "reviewed in time" in ardoise.client.get("/").text
        learner.study()
        ardoise.wait(days=1)
    seen = days_seen(learner, deck)
    assert len(seen) == next(each["total"] for each in ardoise.get("/decks")["decks"] if each["name"] == deck)
    for card_days in seen.values():
        assert min(card_days) < max(card_days) >= exam_day - timedelta(7)
    assert overview(ardoise).exams == []


@pytest.mark.simulation
def test_the_forecast_of_effort_and_recall_comes_true(ardoise):
    ardoise.own_deck("mine", 100)
    ardoise.settle(new_per_day=10)
    exam_day, learner = set_exam(ardoise, "mine", 20), SimulatedLearner(ardoise, seed=3)
    [plan] = overview(ardoise).exams
    assert (plan.new_per_day, plan.reviews_per_day, plan.unseen) == (None, None, 100)
    minutes = []
    for _ in range(20):
        minutes.append(learner.study("mine") / 4)
        ardoise.wait(days=1)
    recall = fmean(learner.recall(card_id, exam_day) for card_id in learner.memories)
    assert recall == pytest.approx(plan.recall, abs=0.02)
    assert fmean(minutes) == pytest.approx(plan.minutes, rel=0.25)


def test_the_nearer_exam_goes_first_and_the_further_one_makes_room_for_it(ardoise):
    for name in ("far", "near"):
        ardoise.own_deck(name, 60)
    set_exam(ardoise, "far", 6)
    set_exam(ardoise, "near", 4)
    assert [(plan.deck, plan.new_per_day) for plan in overview(ardoise).exams] == [
        ("::own::near", None),
        ("::own::far", 24),
    ]
    assert {card["deck"] for card in ardoise.study_day()} == {"near"}


def test_before_an_exam_an_unseen_card_comes_once_whatever_date_it_was_given(ardoise):
    ardoise.own_deck("mine", 3)
    cards = ardoise.get("/cards", deck="mine")["cards"]
    for card, days in zip(cards[:2], (0, 90), strict=True):
        ardoise.change("reschedule", card, due_day=(ardoise.now.date() + timedelta(days)).isoformat())
    set_exam(ardoise, "mine", 10)
    queue = ardoise.get("/study/next", deck="mine")
    assert [card["id"] for card in (queue["card"], *queue["upcoming"])] == [card["id"] for card in cards]


def test_raising_the_limits_raises_the_decks_own_too(ardoise):
    set_exam(ardoise, "ml::svm", 2, new_per_day="5")
    ardoise.submit_form("/raise-limits?deck=ml::svm")
    [deck] = [deck for deck in ardoise.get("/decks")["decks"] if deck["name"] == "ml::svm"]
    assert len(ardoise.study_day(deck="ml::svm")) == deck["total"] > 20


@pytest.mark.parametrize(
    ("count", "days", "words"), [(3, 1, "no day is left"), (480, 2, "would take 4.7 hours")]
)
def test_a_plan_that_cannot_fit_says_so(ardoise, count, days, words):
    ardoise.own_deck("mine", count)
    set_exam(ardoise, "mine", days)
    assert words in ardoise.client.get("/").text
