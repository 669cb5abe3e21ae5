from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest


def reviews_of(ardoise, card):
    return next(
        found["reviews"] for found in ardoise.get("/cards", limit=500)["cards"] if found["id"] == card["id"]
    )


def test_twenty_new_cards_a_day_and_the_day_turns_at_four(ardoise):
    assert len(ardoise.study_day()) == 20
    ardoise.wait(hours=18, minutes=59)
    assert ardoise.next() is None
    ardoise.wait(minutes=1)
    assert ardoise.next()["phase"] == "new"


def test_reviews_stop_at_their_limit_least_remembered_first(ardoise):
    ardoise.sql("UPDATE users SET new_per_day = 3, reviews_per_day = 2")
    first, second, third = ardoise.study_day()
    for card, stability in ((first, 30), (second, 2), (third, 8)):
        ardoise.sql("UPDATE states SET stability = ? WHERE card_id = ?", stability, card["id"])
    ardoise.sql("UPDATE users SET new_per_day = 0")
    ardoise.wait(days=40)
    assert ardoise.get("/decks")["decks"][0]["due"] == 2
    assert [card["id"] for card in ardoise.study_day()] == [second["id"], third["id"]]


def test_a_deck_serves_as_many_cards_as_it_announces_and_siblings_wait(ardoise):
    ardoise.sql("UPDATE users SET new_per_day = 100")
    [deck] = [deck for deck in ardoise.get("/decks")["decks"] if deck["name"] == "stats::regularisation"]
    seen = ardoise.study_day(deck=deck["name"])
    assert {card["deck"] for card in seen} == {deck["name"]}
    assert len(seen) == deck["new"] == deck["total"] - 2
    ardoise.wait(days=1)
    assert [card["kind"] for card in ardoise.study_day(deck=deck["name"])] == ["reversed", "reversed"]


@pytest.mark.parametrize("rating", [1, 2, 3, 4])
def test_a_button_does_what_its_label_says(ardoise, rating):
    card = ardoise.next()
    event = ardoise.answer(card, rating=rating)["event"]
    ardoise.wait(seconds=card["intervals"][rating - 1]["seconds"])
    assert (event["due_at"] or event["due_day"]) == (
        ardoise.now if rating < 4 else ardoise.now.date()
    ).isoformat()


def test_a_request_id_reused_for_another_card_is_refused_rather_than_dropped(ardoise):
    ardoise.answer(ardoise.next(), rating=3, request_id="r")
    ardoise.answer(ardoise.next(), 409, rating=3, request_id="r")
    ardoise.post("/study/undo", 409, request_id="r")


def test_of_simultaneous_answers_to_one_card_exactly_one_counts(ardoise):
    card = ardoise.next()

    def send(number):
        body = {"request_id": f"tab-{number}", "card_id": card["id"], "seq": card["seq"], "rating": 3}
        return ardoise.app.test_client().post("/api/v1/study/answers", json=body).status_code

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(send, range(8))) == [200] + [409] * 7
    assert reviews_of(ardoise, card) == 1


def test_undo_adds_to_the_log_and_brings_the_card_back_as_it_was(ardoise):
    ardoise.answer(ardoise.next(), rating=1)
    card = ardoise.next()
    ardoise.answer(card, rating=4)
    ardoise.wait(minutes=2)
    undone = ardoise.post("/study/undo", request_id="u")
    assert ardoise.post("/study/undo", request_id="u") == undone
    assert ardoise.next() == {**card, "seq": 2}
    assert ardoise.sql("SELECT kind FROM events ORDER BY id") == [("review",), ("review",), ("undo",)]
    ardoise.answer(card, 409, rating=3)


def test_undo_walks_back_step_by_step_and_returns_the_daily_allowance(ardoise):
    before = ardoise.get("/decks")
    for _ in range(3):
        ardoise.answer(ardoise.next(), rating=3)
    for _ in range(3):
        ardoise.post("/study/undo")
    assert ardoise.get("/decks") == before
    assert "nothing to undo" in ardoise.post("/study/undo", 409)["error"]["message"]
    assert len(ardoise.study_day()) == 20


def test_only_a_cards_latest_event_can_be_undone(ardoise):
    card = ardoise.next()
    first = ardoise.answer(card, rating=1)["event"]
    ardoise.answer({**card, "seq": 1}, rating=3)
    ardoise.post("/study/undo", 409, event_id=first["event_id"])
    ardoise.post("/study/undo", 404, event_id=999)


def test_the_time_of_an_answer_is_clamped_between_the_last_event_and_now(ardoise):
    card = ardoise.next()
    ardoise.answer(card, rating=1, answered_at="9999-12-31T23:00:00-05:00")
    ardoise.wait(hours=2)
    ardoise.answer({**card, "seq": 1}, rating=1, answered_at="0001-01-01T00:00:00+05:00")
    ardoise.answer({**card, "seq": 2}, rating=1, answered_at="2027-03-01T11:30:00+01:00")
    assert [str(at)[11:16] for (at,) in ardoise.sql("SELECT at FROM events ORDER BY id")] == [
        "09:00",
        "09:00",
        "10:30",
    ]


def test_a_suspended_card_stays_out_until_it_is_resumed(ardoise):
    card = ardoise.next()
    ardoise.post("/study/suspend", card_id=card["id"])
    ardoise.wait(days=3)
    assert ardoise.next()["id"] != card["id"]
    ardoise.client.post("/resume", data={"request_id": "r"})
    assert ardoise.next()["id"] == card["id"]


def test_replaying_the_log_rebuilds_every_state_even_after_settings_change(ardoise):
    rng = Random(5)
    for day in range(8):
        ardoise.sql("UPDATE users SET retention = ?", rng.uniform(0.8, 0.97))
        for _ in range(40):
            if (card := ardoise.next()) is None:
                break
            ardoise.wait(seconds=rng.randrange(5, 200))
            if (luck := rng.random()) < 0.06:
                ardoise.post(rng.choice(["/study/suspend", "/study/bury"]), card_id=card["id"])
            else:
                ardoise.grade(card, rng.choices([1, 2, 3, 4], [2, 1, 5, 2])[0])
            if luck > 0.9:
                ardoise.post("/study/undo")
        ardoise.client.post("/resume", data={"request_id": "r"})
        ardoise.wait(days=day + 1)
    assert len(ardoise.sql("SELECT DISTINCT kind FROM events")) == 5
    assert ("relearning",) in ardoise.sql("SELECT DISTINCT phase_before FROM events")
    ardoise.agrees_with_its_log()
