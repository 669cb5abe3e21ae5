"""Actions that a device sends late, several at once, and perhaps after another device's."""

from collections import Counter
from datetime import date, datetime, timedelta
from random import Random

import fsrs
import pytest

from tests.app import own_notes
from tests.app.device import Device


@pytest.fixture
def phone(ardoise):
    ardoise.own_deck("mine", 6)
    device = Device(ardoise)
    device.fetch(deck="mine")
    return device


@pytest.fixture
def card(phone):
    return next(iter(phone.cards.values()))


def statuses(results):
    return [result["error"]["status"] if result["error"] else 200 for result in results]


def logged(ardoise):
    """Each event's kind, and how many days after the first day it counts."""
    rows = ardoise.sql("SELECT kind, day FROM events ORDER BY id")
    first = (date(2027, 3, 1) - date(1970, 1, 1)).days
    return [(kind, day - first) for kind, day in rows]


def fsrs_memory(answers):
    """By the `fsrs` package, for pairs of a day's number and a rating."""
    model = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    remembered = fsrs.Card()
    for day, rating in answers:
        at = datetime.fromisoformat("2027-03-01T09:00Z") + timedelta(day)
        remembered, _ = model.review_card(remembered, fsrs.Rating(rating), at)
    return pytest.approx((remembered.stability, remembered.difficulty))


def memory(ardoise, card):
    state = ardoise.state(card)
    return state.stability, state.difficulty


def test_actions_count_on_the_day_when_they_were_taken_and_once(ardoise, phone, card):
    _, buried, suspended, known, *_ = phone.cards.values()
    slip = phone.answer(card, 4)
    actions = [
        slip,
        phone.undo(slip),
        phone.answer(card, 1),
        phone.answer(card, 3),
        phone.act("bury", buried),
    ]
    ardoise.wait(days=1)
    actions += [phone.answer(card, 3), phone.act("suspend", suspended), phone.act("known", known)]
    actions += [phone.act("cram", buried, rating=3)]
    ardoise.wait(days=1)
    results = phone.send(*actions)
    assert phone.send(*actions) == results
    first_day = [(kind, 0) for kind in ("review", "undo", "review", "review", "bury")]
    assert logged(ardoise) == first_day + [(kind, 1) for kind in ("review", "suspend", "known", "cram")]
    assert memory(ardoise, card) == fsrs_memory([(0, 1), (0, 3), (1, 3)])
    assert str(ardoise.state(buried).buried_until) == "2027-03-02"
    ardoise.agrees_with_its_log()


def test_a_request_id_that_comes_twice_in_one_batch_counts_once(ardoise, phone):
    first, second, third, *_ = phone.cards.values()
    answer = phone.answer(first, 4)
    reused = phone.answer(second, 4, request_id=answer["request_id"])
    results = phone.send(answer, reused, answer, phone.answer(third, 4))
    assert statuses(results) == [200, 409, 200, 200]
    assert results[0] == results[2]
    assert ardoise.sql("SELECT count(*), count(batch_id) FROM events")[0] == (2, 0)


def test_of_two_devices_that_answer_a_card_on_one_day_the_first_back_counts(ardoise, phone, card):
    steps = [phone.answer(card, 1), phone.answer(card, 3), phone.answer(card, 3)]
    ardoise.answer(card, rating=4)
    results = phone.send(*steps)
    assert statuses(results) == [409] * 3
    assert "already answered that day" in results[0]["error"]["message"]
    assert logged(ardoise) == [("review", 0)]


def test_an_answer_on_a_later_day_than_the_other_device_s_counts_too(ardoise, phone, card):
    same_day = phone.answer(card, 4)
    ardoise.answer(card, rating=4)
    ardoise.wait(days=2)
    assert statuses(phone.send(same_day, phone.answer(card, 3))) == [409, 200]
    assert memory(ardoise, card) == fsrs_memory([(0, 4), (2, 3)])


def test_an_answer_that_arrives_after_a_later_day_s_takes_its_place_before_it(ardoise, phone, card):
    first_day = [phone.answer(card, 1), phone.answer(card, 4)]
    ardoise.wait(days=2)
    ardoise.answer(card, rating=4)
    ardoise.wait(minutes=5)
    assert statuses(phone.send(*first_day, phone.answer(card, 3))) == [200, 200, 409]
    assert logged(ardoise) == [("review", 2), ("review", 0), ("review", 0)]
    assert memory(ardoise, card) == fsrs_memory([(0, 1), (0, 4), (2, 4)])
    assert ardoise.state(card).last_review_day == ardoise.now.date()
    ardoise.agrees_with_its_log()


def test_an_answer_that_was_undone_elsewhere_is_no_conflict(ardoise, phone, card):
    ardoise.answer(card, rating=4)
    ardoise.post("/study/undo")
    assert statuses(phone.send(phone.answer(card, 3))) == [200]


@pytest.mark.parametrize("change", ["suspend", "reset"])
def test_an_answer_counts_and_a_later_change_from_elsewhere_holds(ardoise, phone, card, change):
    answer = phone.answer(card, 4)
    ardoise.wait(hours=1)
    ardoise.change(change, card)
    assert statuses(phone.send(answer)) == [200]
    state = ardoise.state(card)
    assert (state.suspended, state.reviews) == ((True, 1) if change == "suspend" else (False, 0))


def test_undoing_an_answer_that_was_refused_leaves_the_other_device_s(ardoise, phone, card):
    answer = phone.answer(card, 3)
    ardoise.answer(card, rating=4)
    refused, undo = phone.send(answer, phone.undo(answer))
    assert (statuses([refused, undo]), undo["event"], logged(ardoise)) == ([409, 200], None, [("review", 0)])


def test_an_answer_to_a_card_that_a_copy_has_replaced_is_refused(ardoise):
    phone = Device(ardoise)
    card = phone.fetch()["cards"][0]
    note = ardoise.get(f"/notes/{card['note_id']}")
    assert own_notes.edit(ardoise, note, kind="reversed", fields=own_notes.basic("Mine"))["id"] != note["id"]
    assert statuses(phone.send(phone.answer(card, 3))) == [409]


def test_a_wrong_clock_dates_no_answer_in_the_future_or_before_the_last(ardoise, phone, card):
    phone.send(phone.answer(card, 1, answered_at="2031-01-01T00:00:00Z"))
    ardoise.wait(days=1)
    phone.send(phone.answer(card, 3, answered_at="1999-01-01T00:00:00Z"))
    assert logged(ardoise) == [("review", 0)] * 2


def test_an_action_that_is_refused_or_unreadable_holds_up_no_other(ardoise, phone, card):
    faults = [
        phone.answer(card, 9),
        {"action": "undo", "request_id": "a"},
        "text",
        phone.answer(card, 3, card_id=10**6),
    ]
    results = phone.send(*faults, phone.act("bury", card, card_id=10**6), phone.answer(card, 3))
    assert statuses(results) == [422, 422, 422, 404, 404, 200]
    assert "undoes: Missing" in results[1]["error"]["message"]
    assert logged(ardoise) == [("review", 0)]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.sweep
def test_whenever_two_devices_reconnect_one_of_them_counts_for_each_card_and_day(ardoise, phone, seed):
    rng, laptop = Random(seed), Device(ardoise)
    cards = laptop.fetch(deck="mine")["cards"]
    waiting, given, counted = {phone: [], laptop: []}, set(), []

    def reconnect(device):
        bodies = [body for _, body in waiting[device]]
        device.send(*bodies[: rng.randrange(len(bodies) + 1)])  # Its reply is lost.
        results = device.send(*bodies)
        counted.extend(
            (*each, device) for each, got in zip(waiting[device], results, strict=True) if got["event"]
        )
        waiting[device] = []

    for day in range(4):
        for _ in range(12):
            device, card = rng.choice([phone, laptop]), rng.choice(cards)
            waiting[device].append((day, device.answer(card, rng.randint(1, 4))))
            given.add((card["id"], day))
            ardoise.wait(minutes=1)
            if rng.random() < 0.08:
                reconnect(device)
        ardoise.wait(days=1)
    reconnect(phone)
    reconnect(laptop)

    winners = Counter((key, day) for key, day, _ in {(body["card_id"], day, by) for day, body, by in counted})
    assert winners == dict.fromkeys(given, 1)
    assert len(logged(ardoise)) == len(counted)
    counted.sort(key=lambda each: each[1]["answered_at"])
    for card in cards:
        answers = [(day, body["rating"]) for day, body, _ in counted if body["card_id"] == card["id"]]
        assert memory(ardoise, card) == fsrs_memory(answers)
    ardoise.agrees_with_its_log()
