"""Thirteen cases that schedulers get wrong, through the API."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from ardoise_cards.scheduling.state import Phase


def live_in(ardoise, zone, moment, **settings):
    ardoise.settle(time_zone=zone, **settings)
    ardoise.now = datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo(zone)).astimezone(ZoneInfo("UTC"))


def rate(ardoise, card, rating):
    """Whether or not the card is at the head of the queue."""
    [(seq,)] = ardoise.sql("SELECT count(*) FROM events WHERE card_id = ?", card["id"])
    ardoise.answer({**card, "seq": seq}, rating=rating)
    return ardoise.state(card)


def test_the_day_the_clocks_go_back_has_one_allowance(ardoise):
    live_in(ardoise, "Europe/Berlin", "2026-10-25 00:10", rollover_hour=0, new_per_day=2)
    assert len(ardoise.study_day()) == 2
    live_in(ardoise, "Europe/Berlin", "2026-10-25 23:30")
    assert ardoise.next() is None
    ardoise.wait(minutes=30)
    assert ardoise.next()["phase"] == "new"


def test_a_review_keeps_its_day_through_a_change_of_clocks_or_zone(ardoise):
    live_in(ardoise, "Europe/Paris", "2026-10-11 04:30")
    card = ardoise.next()
    rate(ardoise, card, 4)
    live_in(ardoise, "America/New_York", "2026-11-20 12:00")
    assert ardoise.sql("SELECT day FROM events") == [((date(2026, 10, 11) - date(1970, 1, 1)).days,)]
    assert ardoise.state(card).last_review_day == date(2026, 10, 11)


def test_one_day_from_monday_noon_is_tuesday_at_four(ardoise):
    live_in(ardoise, "America/New_York", "2027-03-01 12:00", new_per_day=1, max_interval_days=1)
    [card] = ardoise.study_day()
    ardoise.settle(new_per_day=0)
    for moment, expected in (("01 21:00", None), ("02 03:59", None), ("02 04:00", card["id"])):
        live_in(ardoise, "America/New_York", f"2027-03-{moment}")
        assert (ardoise.next() or {}).get("id") == expected


def test_an_answer_sent_twice_is_one_row_and_one_reply_and_can_still_be_undone(ardoise):
    card = ardoise.next()
    first = ardoise.answer(card, rating=3, request_id="r")
    ardoise.wait(minutes=5)
    assert ardoise.answer(card, rating=3, request_id="r") == first
    assert ardoise.sql("SELECT count(*) FROM events") == [(1,)]
    ardoise.post("/study/undo")
    assert ardoise.answer(card, rating=3, request_id="r") == first
    assert ardoise.state(card).reviews == 0


def test_a_card_shown_before_four_and_answered_after_is_scheduled_from_the_answer(ardoise):
    live_in(ardoise, "UTC", "2027-03-02 03:59")
    card = ardoise.next()
    ardoise.wait(minutes=2)
    state = rate(ardoise, card, 4)
    assert state.due_day - timedelta(state.interval_days) == state.last_review_day == date(2027, 3, 2)


def test_passed_in_the_evening_and_next_morning_is_a_day_apart(ardoise):
    live_in(ardoise, "Europe/Paris", "2027-03-01 22:00")
    card = ardoise.next()
    evening = rate(ardoise, card, 3)
    ardoise.wait(hours=10)
    assert rate(ardoise, card, 3).stability > 2 * evening.stability


@pytest.mark.parametrize(("elapsed_days", "interval_days"), [(8, 39), (100, 120)])
def test_a_late_success_earns_more_than_a_timely_one(ardoise, elapsed_days, interval_days):
    card = ardoise.next()
    rate(ardoise, card, 4)
    ardoise.wait(days=elapsed_days)
    state = rate(ardoise, card, 3)
    assert state.stability == pytest.approx(interval_days, rel=0.04)
    assert state.interval_days == pytest.approx(state.stability, rel=0.11)


def in_review(ardoise, count, stability, interval_days):
    """Cards last seen today, so that a success leaves their stability as it is."""
    ardoise.own_deck("mine", count)
    ardoise.settle(new_per_day=count)
    cards = ardoise.study_day(deck="mine")
    ardoise.sql("UPDATE states SET stability = ?, interval_days = ?", stability, interval_days)
    return cards


def test_fuzz_never_takes_back_earned_growth(ardoise):
    intervals = {rate(ardoise, card, 2).interval_days for card in in_review(ardoise, 12, 31, 30)}
    assert min(intervals) == 31 < max(intervals)


def test_a_very_stable_card_keeps_its_grades_in_order_under_the_cap(ardoise):
    [card] = in_review(ardoise, 1, 5000, 300)
    ardoise.settle(max_interval_days=365)
    ardoise.wait(days=300)
    shown = ardoise.next(deck="mine")
    _, hard, good, easy = (interval["seconds"] // 86_400 for interval in shown["intervals"])
    assert 300 < hard <= good <= easy == rate(ardoise, card, 4).interval_days <= 365


def test_cramming_ten_times_leaves_the_schedule_and_the_limits_alone(ardoise):
    card = ardoise.next()
    state, decks = rate(ardoise, card, 4), ardoise.get("/decks")
    for rating in (1, 3) * 5:
        ardoise.post("/study/cram", card_id=card["id"], rating=rating)
    assert (ardoise.state(card), ardoise.get("/decks")) == (state, decks)


def test_a_new_card_moved_years_ahead_and_answered_today_has_a_first_review(ardoise):
    moved = ardoise.next()
    ardoise.change("reschedule", moved, due_day="2031-01-01")
    plain = ardoise.next()
    assert plain["id"] != moved["id"]
    state = rate(ardoise, moved, 3)
    assert state == rate(ardoise, plain, 3)
    assert (state.phase, state.due_day) == (Phase.LEARNING, None)


def test_a_clock_that_goes_backwards_means_no_time_has_passed(ardoise):
    card = ardoise.next()
    before = rate(ardoise, card, 4)
    ardoise.wait(days=-30)
    after = rate(ardoise, card, 3)
    assert (after.stability, after.last_review_day) == (before.stability, before.last_review_day)


@pytest.mark.parametrize("retention", [0, 1, 90, float("nan")])
def test_an_impossible_retention_is_refused_with_the_range(ardoise, retention):
    assert "between 0.70 and 0.99" in ardoise.settle(422, retention=retention).json["error"]["message"]
    assert ardoise.get("/settings")["retention"] == 0.9
