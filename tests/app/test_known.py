"""“I already know this”: what it does to a card, to the day's limits and to the measures, and its undo."""

from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest

from ardoise.services.library import skills
from ardoise.services.studying import pace
from ardoise.store import reviews
from ardoise_cards.scheduling.state import Phase, State
from tests.app.claiming import days_ahead, own, page_after, reach


def test_marking_uses_up_no_limit_and_the_new_cards_refill(ardoise):
    cards = own(ardoise, 30)
    ardoise.settle(new_per_day=5, reviews_per_day=3)
    for card in cards[:8]:
        assert ardoise.next(deck="mine")["id"] == card["id"]
        assert ardoise.change("known", card)["changed"] == 1
    progress = ardoise.get("/study/next", deck="mine")["progress"]
    assert (progress["answered"], progress["new"], progress["due"]) == (0, 5, 0)
    assert [card["id"] for card in ardoise.study_day(deck="mine")] == [card["id"] for card in cards[8:13]]
    ardoise.agrees_with_its_log()


def test_a_passed_check_gives_weeks_however_early_it_comes(ardoise):
    cards = own(ardoise, 27)
    ardoise.change("known", *cards)
    ardoise.wait(days=2)
    check = ardoise.next(deck="mine")
    again, hard, good, easy = (each["seconds"] / 86_400 for each in check["intervals"])
    assert check["is_check"]
    assert again < 1 < 5 < hard < 15 < 28 < good < easy
    ardoise.answer(check, rating=3)
    assert days_ahead(ardoise, [check]) == [good]
    assert not ardoise.state(check).is_claimed


def test_a_failed_check_is_learnt_exactly_like_a_new_card_that_was_missed(ardoise):
    claimed, _ = own(ardoise, 2)
    ardoise.change("known", claimed)
    ardoise.answer(reach(ardoise, claimed), rating=1)
    ardoise.answer(new := ardoise.next(deck="mine"), rating=1)
    assert new["phase"] == "new"
    assert ardoise.state(claimed) == ardoise.state(new)
    assert (ardoise.state(claimed).phase, ardoise.state(claimed).lapses) == (Phase.LEARNING, 0)


def test_neither_a_claim_nor_its_check_counts_in_retention_calibration_or_the_fit(ardoise):
    first_day = ardoise.now.date()
    passed, failed = own(ardoise, 2)
    ardoise.change("known", passed, failed)
    ardoise.wait(days=28)
    ardoise.answer(passed | {"seq": 1}, rating=3)
    ardoise.answer(failed | {"seq": 1}, rating=1)
    with ardoise.database.reading() as session:
        period = reviews.Period(session, ardoise.learner.id, first_day, ardoise.now.date(), None)
        assert period.by_day() == {ardoise.now.date(): reviews.Tally(2, 0, 0, 0)}
        assert period.calibration(100, of_exercises=False) == []
    ardoise.wait(days=60)
    ardoise.study_day(deck="mine")
    ardoise.change("reset", failed)
    ardoise.study_day(deck="mine")
    with ardoise.database.reading() as session:
        assert [len(history) for history in reviews.histories(session, ardoise.learner.id)] == [1]


def test_a_failed_check_is_paced_as_a_new_card(ardoise):
    def pace_after_a_miss(card):
        for rating in (1, 3, 3):
            seq = ardoise.sql("SELECT count(*) FROM events WHERE card_id = ?", card["id"])[0][0]
            event = ardoise.answer(card | {"seq": seq}, rating=rating, duration_ms=40_000)["event"]
        with ardoise.database.reading() as session:
            measured = pace.measured(session, ardoise.learner, ardoise.now.date() + timedelta(1))
        for event_id in range(event["event_id"], event["event_id"] - 3, -1):
            ardoise.post("/study/undo", event_id=event_id)
        return measured

    claimed, new = own(ardoise, 2)
    ardoise.change("known", claimed)
    assert pace_after_a_miss(claimed) == pace_after_a_miss(new)


def test_only_cards_that_gain_from_it_are_marked(ardoise):
    strong, distant, young, learning, suspended, buried, marked, new = cards = own(ardoise, 8)
    ardoise.answer(strong | {"seq": 0}, rating=4)
    ardoise.answer(reach(ardoise, strong), rating=3)
    for card, rating in ((distant, 4), (young, 4), (learning, 1)):
        ardoise.answer(card | {"seq": 0}, rating=rating)
    for card, days in ((distant, 90), (young, 26)):
        ardoise.change("reschedule", card, due_day=str(ardoise.now.date() + timedelta(days)))
    for change, card in (("suspend", suspended), ("bury", buried), ("known", marked)):
        ardoise.change(change, card)
    left = [strong, distant, suspended, marked]
    before = list(map(ardoise.state, left))
    reply = ardoise.change("known", *cards)
    assert (reply["changed"], reply["skipped"]) == (4, 4)
    assert list(map(ardoise.state, left)) == before
    assert all(ardoise.state(card).is_claimed for card in (young, learning, buried, new))
    assert days_ahead(ardoise, [young])[0] >= 26
    assert ardoise.next(deck="mine") is None


def test_a_retry_gets_the_same_reply_and_a_second_tab_changes_nothing(ardoise):
    suspended, *cards = own(ardoise, 4)
    ardoise.change("suspend", suspended)
    first, retry = (ardoise.change("known", suspended, *cards, request_id="sent-twice") for _ in range(2))
    assert first == retry
    assert (first["changed"], first["skipped"]) == (3, 1)
    ardoise.change("known", {"id": 1}, request_id="sent-twice", status=409)
    again = ardoise.change("known", *cards)
    assert (again["event"], again["changed"], again["skipped"]) == (None, 0, 3)
    ardoise.answer(cards[0] | {"seq": 0}, 409, rating=1)


def test_an_unknown_card_marks_none(ardoise):
    ardoise.change("known", {"id": 1}, {"id": 999_999}, status=404)
    assert ardoise.sql("SELECT count(*) FROM events") == [(0,)]


def test_undo_in_review_names_the_card_and_brings_it_back(ardoise):
    ardoise.change("known", card := ardoise.next())
    offer = ardoise.get("/study/undo")
    assert "is no longer marked as known" in offer["notice"]
    ardoise.post("/study/undo", event_id=offer["event_id"])
    assert (ardoise.next()["id"], ardoise.state(card)) == (card["id"], State())


def test_one_undo_takes_back_all_but_the_cards_answered_since(ardoise):
    answered, *others = own(ardoise, 5)
    event_id = ardoise.change("known", answered, *others)["event"]["event_id"]
    ardoise.answer(answered | {"seq": 1}, rating=3)
    kept = ardoise.state(answered)
    reply, retry = (ardoise.post("/study/undo", event_id=event_id, request_id="sent-twice") for _ in range(2))
    assert (reply["changed"], reply["skipped"], retry) == (4, 1, reply)
    assert list(map(ardoise.state, [answered, *others])) == [kept, *[State()] * 4]
    ardoise.post("/study/undo", 409, event_id=event_id)
    ardoise.agrees_with_its_log()


def test_an_exercise_left_open_is_kept_for_undo_and_its_check_has_a_fresh_question(ardoise):
    exercise = ardoise.reach_exercise()
    question_id = exercise["question"]["id"]
    ardoise.submit_form(f"/questions/{question_id}/hint", number=1)
    ardoise.submit_form("/review/known", card_id=exercise["id"])
    ardoise.post("/study/undo")
    assert ardoise.next()["question"]["id"] == question_id
    ardoise.submit_form("/review/known", card_id=exercise["id"])
    check = reach(ardoise, exercise)
    assert reach(ardoise, exercise)["question"]["id"] == check["question"]["id"] != question_id
    assert "Checking what you know" in ardoise.client.get(f"/questions/{check['question']['id']}").text
    ardoise.solve(check["question"])
    assert days_ahead(ardoise, [check])[0] > 28


def test_a_skill_is_marked_from_any_page_which_keeps_its_address(ardoise):
    [(deck_id,)] = ardoise.sql("SELECT deck_id FROM cards WHERE id = 1")
    with ardoise.database.reading() as session:
        skill = skills.in_decks(session, ardoise.learner, [deck_id])[0]
    back = "/map?deck=a%26b&known_undone=3#here"
    reply = ardoise.submit_form("/known", skill_deck_id=deck_id, skill=skill.id.key, back=back)
    address = urlsplit(reply.location)
    assert (address.path, address.fragment) == ("/map", "here")
    assert parse_qs(address.query) == {
        "deck": ["a&b"],
        "known": [str(len(skill.card_ids))],
        "known_skipped": ["0"],
        "known_event": ["1"],
    }
    assert {card["id"] for card in ardoise.get("/cards", state="claimed")["cards"]} == set(skill.card_ids)


@pytest.mark.parametrize(
    ("fields", "status"),
    [({"card_ids": "1 x"}, 400), ({"card_ids": "9" * 19}, 400), ({"deck_ids": 999}, 404)],
)
def test_a_form_that_names_no_real_card_marks_none(ardoise, fields, status):
    ardoise.submit_form("/known", status, **fields)
    assert ardoise.sql("SELECT count(*) FROM events") == [(0,)]


def test_cards_says_how_many_were_marked_and_how_many_an_undo_kept(ardoise):
    suspended, answered, other = cards = own(ardoise, 3)
    ardoise.change("suspend", suspended)
    page = page_after(ardoise, "/cards", change="known", card=[card["id"] for card in cards])
    assert "2 cards marked as known." in page
    assert "1 was left as it is" in page
    ardoise.answer(answered | {"seq": 1}, rating=3)
    assert "Undone. 1 card was answered or changed since" in page_after(ardoise, "/cards/undo", event_id=2)
    assert ardoise.state(other) == State()


def test_a_card_s_page_tells_a_claim_from_an_answer(ardoise):
    address = "/cards/1"
    assert "I already know this" in ardoise.client.get(address).text
    page = page_after(ardoise, address, change="known")
    assert "I already know this" not in page
    assert "Estimated recall" not in page
    assert "<b>Marked as known</b>" in page
    ardoise.answer({"id": 1, "seq": 1}, rating=3)
    assert "<b>Check of a known card · Good</b>" in ardoise.client.get(address).text
