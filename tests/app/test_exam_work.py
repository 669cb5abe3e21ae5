"""The shortcuts that a large collection takes before an exam give what the plain way gives."""

from datetime import timedelta

import pytest

from ardoise.services.core import decks
from ardoise.services.studying import queue
from ardoise.services.studying.queue import Selection
from ardoise.store import card_sample, due, exam_cards
from tests.app.test_growth import add_studied_deck
from tests.app.work import statements


def set_goal(ardoise, days):
    goal = {"date": (ardoise.now.date() + timedelta(days)).isoformat(), "decks": ["mine"]}
    assert ardoise.client.put("/api/v1/goal", json=goal).status_code == 200


def waiting(ardoise, deck=None):
    with ardoise.database.reading() as session:
        return queue.waiting(queue.StudyDay(session, ardoise.learner, ardoise.now), Selection(deck))


@pytest.mark.sqlite
def test_a_last_round_is_the_same_whichever_way_its_cards_are_read(ardoise, monkeypatch):
    add_studied_deck(ardoise, "mine", 40)
    set_goal(ardoise, 8)
    ardoise.wait(days=6)
    for rating in (1, 3, 4):
        ardoise.answer(ardoise.next(), rating=rating)
    expected = waiting(ardoise)
    assert expected.learning
    assert expected.reviews
    for module, name, value in (
        (due, "_CHECKED_AT_ONCE", 3),
        (due, "_CHECKED_AT_ONCE", 10**6),
        (exam_cards, "_MOST_TO_SORT", 0),
    ):
        monkeypatch.setattr(module, name, value)
        assert waiting(ardoise) == expected


def test_a_sample_of_many_cards_stands_for_them_all(ardoise, monkeypatch):
    ardoise.own_deck("mine", 320)
    monkeypatch.setattr(card_sample, "_SIZE", 2)
    with ardoise.database.reading() as session:
        cards = due.WaitingCards(session, ardoise.learner.id, ardoise.now.date())
        sample = card_sample.sample(cards, decks.ids_under(session, ardoise.learner, "mine"))
    assert [card.weight for card in sample] == pytest.approx([160, 160], rel=0.21)


@pytest.mark.parametrize("days", [30, 2, 1])
def test_a_goal_builds_no_queue_for_the_list_of_decks(ardoise, days):
    counts = []
    for names in ("a", "bcd"):
        for name in names:
            ardoise.own_deck(f"mine::{name}", 2)
        set_goal(ardoise, days)
        with statements(ardoise) as seen:
            ardoise.get("/decks")
        counts.append(len(seen))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("days_left", [2, 1])
def test_before_an_exam_each_deck_is_listed_with_what_it_would_serve(ardoise, days_left):
    fields = {"question": {"*": "q"}, "answer": {"*": "a"}}
    for deck in 4 * ["mine::a", "mine::b"]:
        ardoise.post("/notes", 201, deck=deck, kind="reversed", fields=fields)
    ardoise.settle(new_per_day=6)
    for _ in range(2):
        ardoise.study_day(deck="mine")
        ardoise.wait(days=1)
    ardoise.submit_form("/deck?deck=mine::b", reviews_per_day="3")
    day = ardoise.now.date() + timedelta(8)
    ardoise.submit_form("/deck?deck=mine", exam_day=day.isoformat())
    ardoise.wait(days=8 - days_left)
    for rating in (1, 3):
        ardoise.answer(ardoise.next(deck="mine"), rating=rating)
    listed = {deck["name"]: (deck["new"], deck["due"]) for deck in ardoise.get("/decks")["decks"]}
    assert all(listed["mine"])
    for name in ("mine", "mine::a", "mine::b"):
        served = waiting(ardoise, name)
        assert listed[name] == (len(served.new), len(served.reviews))


def test_an_answer_keeps_the_decks_totals_and_a_new_card_renews_them(ardoise):
    def total():
        with statements(ardoise) as seen:
            [mine] = [deck for deck in ardoise.get("/decks")["decks"] if deck["name"] == "mine"]
        return mine["total"], any("AS total" in statement for statement, _ in seen)

    ardoise.own_deck("mine", 2)
    assert total() == (2, True)
    ardoise.answer(ardoise.next(deck="mine"), rating=3)
    assert total() == (2, False)
    ardoise.post(
        "/notes", 201, deck="mine", kind="basic", fields={"question": {"*": "q"}, "answer": {"*": "a"}}
    )
    assert total() == (3, True)
