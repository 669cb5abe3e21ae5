"""Scheduled exercises."""

import json

import pytest

from ardoise.store.packed_questions import unpacked

WRONG = {"mse": "1000"}


def test_an_open_exercise_keeps_its_numbers_and_gives_nothing_away(ardoise):
    card = ardoise.reach_exercise()
    assert ardoise.next() == card
    [(content,)] = ardoise.sql("SELECT content FROM questions")
    stored = unpacked(json.loads(content))
    missed = ardoise.answer(card, answers={"mse": stored["parts"][-1]["mistakes"][0]["value"]})
    page = ardoise.client.get(f"/questions/{card['question']['id']}").text
    for shown in (json.dumps(card), json.dumps(missed), page):
        for secret in (
            str(stored["seed"]),
            '"key"',
            "Add the squares",
            "Work out the pred",
        ):
            assert secret not in shown
    closed = ardoise.answer(card, answers=WRONG)["question"]
    assert "Add the squares" in closed["solution"]
    assert "without dividing" in closed["mistakes"][0]["explanation"]


@pytest.mark.parametrize(
    ("earlier", "hint", "rating"),
    [([], False, 3), (["1,,2", "", "3+4"], False, 3), (["1000"], False, 2), ([], True, 1)],
)
def test_the_rating_follows_from_how_it_was_solved(ardoise, earlier, hint, rating):
    card = ardoise.reach_exercise()
    if hint:
        reply = ardoise.client.post(f"/api/v1/questions/{card['question']['id']}/hints", json={"number": 1})
        assert len(reply.json["hints"]) == 1
    for text in earlier:
        assert ardoise.answer(card, answers={"mse": text})["event"] is None
    assert ardoise.answer(card, answers=ardoise.keys(card["question"]))["event"]["rating"] == rating


def test_a_missed_exercise_returns_a_few_cards_later_with_new_numbers(ardoise):
    card = ardoise.reach_exercise()
    ardoise.answer(card, answers=WRONG)
    assert ardoise.answer(card, answers=WRONG)["event"]["rating"] == 1
    assert ardoise.next()["id"] != card["id"]
    ardoise.answer(ardoise.next(), rating=4)
    ardoise.wait(minutes=3)
    assert ardoise.next()["id"] == card["id"]
    assert ardoise.next()["front"] != card["front"]


def test_a_submission_sent_twice_uses_one_try_and_gets_the_same_reply(ardoise):
    card = ardoise.reach_exercise()
    keys = ardoise.keys(card["question"])
    miss = ardoise.answer(card, answers=WRONG, request_id="miss")
    assert ardoise.answer(card, answers=WRONG, request_id="miss") == miss
    hit = ardoise.answer(card, answers=keys, request_id="hit")
    assert hit["event"]["rating"] == 2
    assert ardoise.answer(card, answers=keys, request_id="hit") == hit
    assert ardoise.answer(card, answers=WRONG, request_id="miss") == miss
    ardoise.answer(card, 409, answers=keys)


def test_an_exercise_cannot_be_self_rated_nor_a_card_answered_in_parts(ardoise):
    ardoise.answer(ardoise.next(), 422, answers=WRONG)
    card = ardoise.reach_exercise()
    ardoise.answer(card, 422, rating=4)
    assert "residuals, sse, mse" in ardoise.answer(card, 422, answers={"msee": "1"})["error"]["message"]


def test_only_an_unaided_success_can_be_raised_to_easy(ardoise):
    card = ardoise.reach_exercise()
    easy = f"/questions/{card['question']['id']}/easy"
    ardoise.client.post(easy)
    ardoise.grade(card, 3)
    for _ in range(2):
        ardoise.client.post(easy)
    events = ardoise.sql("SELECT kind, rating FROM events WHERE card_id = ? ORDER BY seq", card["id"])
    assert events == [("review", 3), ("undo", None), ("review", 4)]


def test_no_paper_now_defers_without_penalty(ardoise):
    card = ardoise.reach_exercise()
    ardoise.post("/study/bury", card_id=card["id"])
    assert ardoise.next()["id"] != card["id"]
    ardoise.wait(days=1)
    back = ardoise.next()
    assert (back["id"], back["question"], back["phase"]) == (card["id"], card["question"], "new")
    assert ardoise.sql("SELECT kind, rating FROM events WHERE card_id = ?", card["id"]) == [("bury", None)]


def test_a_reading_tells_nothing_and_is_not_kept(ardoise):
    path = f"/api/v1/questions/{ardoise.reach_exercise()['question']['id']}/readings?lang=fr"
    assert "<mn>2</mn>" in ardoise.client.post(path, json={"part": "mse", "typed": "1/2"}).json["reading"]
    assert "ambigu" in ardoise.client.post(path, json={"part": "mse", "typed": "log 2"}).json["message"]
    assert ardoise.sql("SELECT * FROM attempts") == []


def test_a_draft_comes_back_with_the_question_and_uses_no_try(ardoise):
    card = ardoise.reach_exercise()
    ardoise.answer(card, answers=WRONG)
    ardoise.save(card["question"], {"sse": "1/", "mse": "1000"})
    question = ardoise.next()["question"]
    assert question["standing"] == "retry"
    assert [(part["typed"], part["status"], bool(part["message"])) for part in question["parts"]] == [
        ("", None, False),
        ("1/", None, True),
        ("1000", "incorrect", True),
    ]


def test_a_diagnosed_mistake_links_to_the_card_that_explains_it(ardoise):
    question = ardoise.reach_exercise()["question"]
    ardoise.submit(question, {"mse": ardoise.parts(question)["mse"]["mistakes"][0]["value"]})
    assert "/course/cards/" not in ardoise.client.get(f"/questions/{question['id']}").text
    [mistake] = ardoise.post(f"/questions/{question['id']}/solution")["question"]["mistakes"]
    link = f"/course/cards/{mistake['note']}?from_question={question['id']}"
    assert link in ardoise.client.get(f"/questions/{question['id']}").text
    assert "MSE" in ardoise.client.get(link).text
    assert "no card “nope”" in ardoise.client.get("/course/cards/nope").text


def test_new_numbers_are_offered_only_once_a_question_is_closed(ardoise):
    question = ardoise.reach_exercise()["question"]
    ardoise.client.post(f"/questions/{question['id']}/again")
    assert ardoise.sql("SELECT count(*) FROM questions") == [(1,)]
    ardoise.solve(question)
    ardoise.client.post(f"/questions/{question['id']}/again")
    assert ardoise.sql("SELECT family, card_id FROM questions WHERE id = 2") == [("line-mse", None)]
