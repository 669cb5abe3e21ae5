"""When the cards marked as known come back, here and in Anki."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from ardoise.services.studying import goals, study
from ardoise.store import log
from ardoise_cards.scheduling.state import State
from tests.app.claiming import days_ahead, own
from tests.app.following import set_exam, set_goal
from tests.real_anki import answer, export_package, import_package

PAIR = "Q: {n}\nA: a{n}\nReverse: yes"


def assert_even(days, first, last):
    counts = Counter(days)
    assert sorted(counts) == list(range(first, last + 1))
    assert max(counts.values()) - min(counts.values()) <= 1


@pytest.mark.parametrize("at_once", [1, 7, 60])
def test_checks_are_even_over_four_weeks_however_the_cards_are_marked(ardoise, at_once):
    cards = own(ardoise, 60)
    for start in range(0, 60, at_once):
        ardoise.change("known", *cards[start : start + at_once])
    assert_even(days_ahead(ardoise, cards), 2, 28)


def test_a_few_checks_are_spread_too(ardoise):
    ardoise.change("known", *(cards := own(ardoise, 5)))
    assert all(2 <= later - day <= 8 for day, later in pairwise(sorted(days_ahead(ardoise, cards))))


@pytest.mark.parametrize("at_once", [1, 24])
def test_the_cards_of_a_note_are_checked_on_different_days(ardoise, at_once):
    cards = own(ardoise, 12, note=PAIR)
    set_exam(ardoise, "mine", 5)
    # In this order, the emptiest day for a card is the one that its sibling has.
    in_order = [*cards[::2], *cards[1::2]]
    for start in range(0, 24, at_once):
        ardoise.change("known", *in_order[start : start + at_once])
    days = days_ahead(ardoise, cards)
    assert all(front != back for front, back in zip(days[::2], days[1::2], strict=True))
    assert set(days) == {2, 3, 4}


@pytest.mark.parametrize(
    ("exam_in", "first", "last"), [(1, 0, 0), (2, 1, 1), (3, 2, 2), (8, 2, 7), (21, 2, 15), (90, 2, 28)]
)
def test_checks_come_before_the_exam_and_if_possible_before_its_last_round(ardoise, exam_in, first, last):
    cards = own(ardoise, 40)
    set_exam(ardoise, "mine", exam_in)
    ardoise.change("known", *cards)
    assert_even(days_ahead(ardoise, cards), first, last)


def test_tomorrow_is_used_if_the_daily_limit_leaves_no_other_room(ardoise):
    cards = own(ardoise, 30)
    ardoise.settle(reviews_per_day=10)
    set_exam(ardoise, "mine", 4)
    ardoise.change("known", *cards)
    assert_even(days_ahead(ardoise, cards), 1, 3)


def test_many_checks_take_more_weeks_rather_than_over_half_of_the_daily_reviews(ardoise):
    ardoise.settle(reviews_per_day=4)
    ardoise.change("known", *(cards := own(ardoise, 100)))
    assert_even(days_ahead(ardoise, cards), 2, 51)


def test_an_exam_set_later_or_brought_nearer_moves_its_own_checks_evenly_and_undo_still_works(ardoise):
    cards, others = own(ardoise, 54), own(ardoise, 27, "others")
    event_id = ardoise.change("known", *cards, *others)["event"]["event_id"]
    untouched = days_ahead(ardoise, others)
    for exam_in, last in ((21, 15), (8, 7)):
        set_exam(ardoise, "mine", exam_in)
        assert days_ahead(ardoise, others) == untouched
        assert max(days_ahead(ardoise, cards)) == last
        assert_even([day for day in days_ahead(ardoise, cards + others) if day <= last], 2, last)
    assert ardoise.get("/study/next")["progress"]["undo_event_id"] < event_id + 81
    assert ardoise.post("/study/undo")["changed"] == 81
    assert set(map(ardoise.state, cards + others)) == {State()}
    ardoise.agrees_with_its_log()


@pytest.mark.parametrize(
    ("relax", "last"),
    [
        (lambda ardoise: set_goal(ardoise, 21, "mine"), 15),
        (lambda ardoise: set_goal(ardoise, 1, "others"), 28),
        (lambda ardoise: ardoise.submit_form("/goal/remove"), 28),
    ],
    ids=["later", "other decks", "removed"],
)
@pytest.mark.parametrize("is_marked_first", [True, False])
def test_checks_crowded_before_a_goal_spread_again_when_it_gives_way(ardoise, is_marked_first, relax, last):
    cards, _ = own(ardoise, 54), own(ardoise, 1, "others")
    if not is_marked_first:
        set_goal(ardoise, 1, "mine")
    ardoise.change("known", *cards)
    set_goal(ardoise, 1, "mine")
    assert set(days_ahead(ardoise, cards)) == {0}
    relax(ardoise)
    assert_even(days_ahead(ardoise, cards), 2, last)
    assert ardoise.post("/study/undo")["changed"] == 54
    ardoise.agrees_with_its_log()


@pytest.mark.parametrize(("first", "then"), [(21, 1), (21, 4), (1, 42)])
def test_a_goals_forecast_allows_for_the_checks_that_saving_it_will_move(ardoise, first, then):
    cards = own(ardoise, 60)
    set_goal(ardoise, first, "mine")
    ardoise.change("known", *cards)
    day, days = ardoise.now.date() + timedelta(then), days_ahead(ardoise, cards)
    forecast = goals.preview(ardoise.database, ardoise.learner, day, ["::own::mine"], ardoise.now)
    assert days_ahead(ardoise, cards) == days
    set_goal(ardoise, then, "mine")
    assert forecast.plan == goals.current(ardoise.database, ardoise.learner, ardoise.now).plan


def test_checks_spread_again_when_a_decks_date_is_cleared(ardoise):
    cards = own(ardoise, 54)
    set_exam(ardoise, "mine", 8)
    ardoise.change("known", *cards)
    ardoise.submit_form("/deck?deck=mine", exam_day="")
    assert_even(days_ahead(ardoise, cards), 2, 28)


def test_saving_the_same_goal_or_closing_a_past_one_moves_no_check(ardoise):
    cards = own(ardoise, 20)
    set_goal(ardoise, 12, "mine")
    ardoise.change("known", *cards)
    states = list(map(ardoise.state, cards))
    ardoise.wait(days=3)
    set_goal(ardoise, 9, "mine")
    ardoise.wait(days=10)
    ardoise.submit_form("/goal/remove")
    assert list(map(ardoise.state, cards)) == states


@pytest.mark.parametrize("exam_in", [1, 2, 4, 12])
def test_every_check_is_served_before_a_goal_that_was_set_afterwards(ardoise, exam_in):
    ardoise.change("known", *(cards := own(ardoise, 8, note=PAIR)))
    set_goal(ardoise, exam_in, "mine")
    checked = []
    for _ in range(exam_in):
        checked += [card["id"] for card in ardoise.study_day(3, deck="mine") if card["is_check"]]
        ardoise.wait(days=1)
    assert sorted(checked) == [card["id"] for card in cards]


def test_a_check_that_was_suspended_when_the_goal_was_set_comes_in_the_last_round(ardoise):
    ardoise.change("known", *(cards := own(ardoise, 6)))
    ardoise.change("suspend", *cards)
    set_goal(ardoise, 3, "mine")
    ardoise.change("resume", *cards)
    ardoise.wait(days=2)
    assert [card["is_check"] for card in ardoise.study_day(3, deck="mine")] == [True] * 6


def test_a_deck_larger_than_one_request_or_statement_is_marked_and_undone_whole(ardoise, monkeypatch):
    monkeypatch.setattr(study, "MAX_CARDS_AT_ONCE", 10)
    monkeypatch.setattr(log, "_IDS_AT_ONCE", 7)
    cards = own(ardoise, 30)
    [(deck_id,)] = ardoise.sql("SELECT deck_id FROM cards WHERE id = ?", cards[0]["id"])
    assert "known=30&" in ardoise.submit_form("/known", deck_ids=deck_id).location
    assert "known_undone=30&" in ardoise.submit_form("/known/undo", event_id=1).location
    assert ardoise.submit_form("/known/undo", event_id=1).location.endswith("known_undone=0")
    assert set(map(ardoise.state, cards)) == {State()}


def test_anki_gets_a_review_card_and_gives_the_claim_back_unless_it_was_answered_there(
    ardoise, anki, elsewhere
):
    ardoise.now = datetime.now(UTC)
    # The day starts far from now on both sides, so that it cannot change during the test.
    hour = (ardoise.now.hour + 12) % 24
    ardoise.settle(rollover_hour=hour)
    anki.set_config("rollover", (ardoise.now.astimezone().hour + 12) % 24)
    # Anki counts no day below zero, which a collection made this morning would need.
    anki.crt -= 10 * 86_400
    ardoise.change("known", *(cards := own(ardoise, 3)))
    states, today = list(map(ardoise.state, cards)), ardoise.learner.policy.day(ardoise.now)
    import_package(anki, ardoise.package(deck="mine", with_progress=True))
    theirs = [anki.get_card(each) for each in anki.find_cards("is:review", order="c.id")]
    assert [today + timedelta(card.due - anki.sched.today) for card in theirs] == [s.due_day for s in states]
    answer(anki, theirs[0].id, 3)
    elsewhere.now = ardoise.now + timedelta(minutes=5)
    elsewhere.settle(time_zone="UTC", rollover_hour=hour)
    elsewhere.bring(export_package(anki))
    found = sorted(elsewhere.get("/cards", deck="mine")["cards"], key=lambda card: card["front"])
    answered, *waiting = map(elsewhere.state, found)
    assert not answered.is_claimed
    assert [(s.is_claimed, s.due_day, s.stability) for s in waiting] == [
        (True, s.due_day, 10) for s in states[1:]
    ]
