"""What a plan says of itself: its length, its figures, and what they leave out."""

import re
from datetime import timedelta

import pytest

from ardoise.services.studying import today
from tests.app.following import FLAWLESS, SLOW, Story, follow, lead_up_to, set_exam, today_page
from tests.app.learners import concept_cards, review
from tests.app.simulated import SimulatedLearner

pytestmark = pytest.mark.sqlite


def overview(ardoise):
    return today.overview(ardoise.database, ardoise.learner, ardoise.now)


def overdue_deck(ardoise, name, count):
    ardoise.own_deck(name, count)
    review(ardoise, dict.fromkeys(concept_cards(ardoise, name), 4))


def offers(ardoise):
    return [
        tuple(map(int, each)) for each in re.findall(r"(\d+) minutes a day for (\d+)", today_page(ardoise))
    ]


def figures(page):
    """Of each exam's panel: the minutes a day, and the recall in percent."""
    found = re.findall(r"<dd>(\d+) min</dd>.*?<dd>(\d+)%</dd>", page)
    return [(int(minutes), int(recall)) for minutes, recall in found]


def test_a_catch_up_plan_counts_down_from_its_offer_and_once_over_stays_over(ardoise):
    learner = lead_up_to(ardoise, Story(SLOW, {"mine": 36}, 1, 36, days_away=21), seed=1)
    (minutes, length), *_ = offers(ardoise)
    ardoise.submit_form("/catch-up", minutes=minutes)
    pages = [day.page for day in follow(ardoise, learner)]
    told = [re.search(r"minutes a day, (.*?)\.", page)[1] for page in pages]
    assert told == [*(f"{left} days left" for left in range(length, 1, -1)), "last day"]
    for _ in range(4):
        assert "Catching up" not in today_page(ardoise)
        ardoise.wait(days=1)


def test_the_last_overdue_card_releases_no_card_that_was_not_announced(ardoise):
    overdue_deck(ardoise, "mine", 10)
    ardoise.wait(days=30)
    ardoise.submit_form("/catch-up", minutes=10)
    assert overview(ardoise).workload.minutes == 10
    assert SimulatedLearner(ardoise, 1).whole_day() == pytest.approx(10, rel=0.15)
    assert "Nothing is overdue now" in today_page(ardoise)


def test_new_cards_wait_for_reviews_that_a_limit_or_the_choice_of_a_deck_leaves_out(ardoise):
    overdue_deck(ardoise, "mine", 10)
    ardoise.wait(days=30)
    ardoise.submit_form("/catch-up", minutes=10)
    assert ardoise.next(deck="ml") is None
    ardoise.settle(reviews_per_day=4)
    assert overview(ardoise).workload.cards == 4


def test_no_plan_offers_more_minutes_than_the_limit_on_reviews_lets_through(ardoise):
    overdue_deck(ardoise, "mine", 120)
    ardoise.wait(days=30)
    ardoise.submit_form("/deck?deck=mine", reviews_per_day=45)
    longest, _ = offers(ardoise)[-1]
    ardoise.submit_form("/catch-up", minutes=longest)
    assert overview(ardoise).workload.minutes == pytest.approx(longest, abs=1)


def test_no_plan_offers_fewer_minutes_than_an_exam_takes(ardoise):
    overdue_deck(ardoise, "mine", 120)
    ardoise.own_deck("tested", 20)
    ardoise.wait(days=30)
    set_exam(ardoise, "tested", 3)
    shortest, _ = offers(ardoise)[0]
    ardoise.submit_form("/catch-up", minutes=shortest)
    assert overview(ardoise).workload.minutes == shortest


def test_an_exercise_longer_than_the_plan_still_comes(ardoise):
    exercise = ardoise.reach_exercise()
    ardoise.answer(exercise, answers=ardoise.keys(exercise["question"]))
    ardoise.wait(days=30)
    ardoise.submit_form("/catch-up", minutes=1)
    assert ardoise.next()["id"] == exercise["id"]


def test_an_unseen_card_that_comes_on_its_date_takes_no_new_cards_place(ardoise):
    ardoise.own_deck("mine", 10)
    ardoise.settle(new_per_day=4)
    dated = ardoise.get("/cards", deck="mine")["cards"][-3:]
    ardoise.change("reschedule", *dated, due_day=(ardoise.now.date() + timedelta(1)).isoformat())
    ardoise.wait(days=1)
    announced = ardoise.get("/study/next", deck="mine")["progress"]["remaining"]
    assert len(ardoise.study_day(deck="mine")) == announced == 3 + 4


def test_an_exam_tomorrow_counts_only_the_cards_that_will_be_served_and_offers_the_rest(ardoise):
    ardoise.own_deck("mine", 37)
    exam_day, learner = set_exam(ardoise, "mine", 1), SimulatedLearner(ardoise, 1, FLAWLESS)
    [(_, limited)] = figures(page := today_page(ardoise))
    assert "no day is left" in page
    assert "New cards a day: 37 needed" in page

    def recall_after_study():
        learner.study("mine")
        return 100 * sum(learner.recall(card_id, exam_day) for card_id in learner.memories) / 37

    assert recall_after_study() == pytest.approx(limited, abs=1)
    ardoise.submit_form(re.search(r'action="(/raise-limits[^"]*)"', today_page(ardoise))[1])
    [(_, raised)] = figures(today_page(ardoise))
    assert recall_after_study() == pytest.approx(raised, abs=1)
    assert len(learner.memories) == 37


def test_a_limit_on_reviews_lowers_the_recall_that_is_promised(ardoise):
    overdue_deck(ardoise, "mine", 40)
    ardoise.wait(days=300)
    set_exam(ardoise, "mine", 2, reviews_per_day=5)
    [(minutes, recall)] = figures(today_page(ardoise))
    # Ten of the forty are reviewed. FSRS leaves the others at 57% after 300 days.
    assert (minutes, recall) == (2, pytest.approx((10 * 96 + 30 * 57) / 40, abs=2))


def test_a_limit_on_one_deck_does_not_lower_the_forecast_for_its_neighbour(ardoise):
    for name in ("mine::held", "mine::free"):
        ardoise.own_deck(name, 10)
    ardoise.submit_form("/deck?deck=mine::held", new_per_day=0)
    set_exam(ardoise, "mine", 3)
    [(_, recall)] = figures(today_page(ardoise))
    assert 45 <= recall <= 50


@pytest.mark.parametrize("tested", [("all::a", "all::b"), ("all", "all::b")])
def test_decks_that_share_a_date_have_one_plan_and_one_button(ardoise, tested):
    for name in ("all::a", "all::b"):
        ardoise.own_deck(name, 30)
    for name in tested:
        set_exam(ardoise, name, 1)
    page = today_page(ardoise)
    # Twenty of the sixty cards, at 35 seconds each, and recalled at 95% the next day.
    assert figures(page) == [(12, 32)]
    [address] = re.findall(r'action="(/raise-limits[^"]*)"', page)
    ardoise.submit_form(address)
    assert figures(today_page(ardoise)) == [(35, 95)]
    assert figures(" ".join(ardoise.client.get("/deck?deck=all::b").text.split())) == [(35, 95)]
    assert overview(ardoise).workload.cards == 60


def test_exams_on_different_dates_say_what_they_take_together(ardoise):
    ardoise.settle(new_per_day=60)
    for name, days in (("near", 1), ("far", 3)):
        ardoise.own_deck(name, 30)
        set_exam(ardoise, name, days)
    assert overview(ardoise).workload.minutes == 35
    assert "With your other exams: 35 min a day in all" in today_page(ardoise)


def test_a_quiz_takes_nothing_from_the_minutes_of_a_catch_up_plan(ardoise):
    exercise = ardoise.reach_exercise()
    ardoise.answer(exercise, answers=ardoise.keys(exercise["question"]))
    overdue_deck(ardoise, "mine", 60)
    ardoise.wait(days=30)
    ardoise.submit_form("/catch-up", minutes=10)
    [(family,)] = ardoise.sql("SELECT family FROM questions")
    ardoise.solve(ardoise.quiz(family)["questions"][0])
    assert ardoise.state(exercise).last_review_day == ardoise.now.date()
    assert overview(ardoise).workload.minutes == 10


def test_an_answer_that_was_undone_does_not_set_the_pace(ardoise):
    before = overview(ardoise).workload
    ardoise.answer(ardoise.next(), rating=3, duration_ms=200)
    ardoise.post("/study/undo", event_id=ardoise.get("/study/undo")["event_id"])
    assert overview(ardoise).workload == before


def test_an_exam_forecasts_new_cards_in_their_order_even_if_a_deck_inside_it_has_its_own(ardoise):
    # The first unseen cards are then the slow exercises of the early decks.
    concepts = concept_cards(ardoise)
    review(ardoise, dict.fromkeys(concepts[: concepts.index(concept_cards(ardoise, "ml::svm")[0])], 4))
    ardoise.wait(days=1)
    set_exam(ardoise, "ml", 1)
    set_exam(ardoise, "ml::svm", 3)
    day = overview(ardoise)
    assert day.exams[0].minutes == pytest.approx(day.workload.minutes, rel=0.15)
