"""The queue that a process caches always equals the one that it would build from the database."""

import re
from datetime import timedelta
from random import Random

import pytest

from ardoise.store import due
from tests.app import own_notes
from tests.app.following import set_goal
from tests.app.installation import Installation
from tests.app.work import statements


def queries(seen):
    """Taking the learner's lock does not count. On SQLite, it includes looking for an unfinished import."""
    locking = re.compile(r"BEGIN|SET|SELECT users.id\s+FROM users\s+WHERE users.unfinished_import_id")
    return sum(not locking.match(statement) for statement, _ in seen)


@pytest.mark.parametrize(
    ("seed", "days_to_exam", "days_to_goal"),
    [(0, None, 0), (1, None, 0), (2, 40, 0), (3, 200, 0), (4, None, 60)],
)
@pytest.mark.sweep
def test_the_cached_queue_equals_a_new_one_whatever_happens_here_or_elsewhere(
    ardoise, seed, days_to_exam, days_to_goal
):
    rng, other = Random(seed), Installation(ardoise.folder, ardoise.config.database_url)
    ardoise.own_deck("mine::pairs", 12, "Q: {n}\nA: a\nReverse: yes")
    ardoise.own_deck("mine::plain", 15)
    ardoise.settle(new_per_day=12, reviews_per_day=9)
    exam_day = (ardoise.now.date() + timedelta(days_to_exam)).isoformat() if days_to_exam else ""
    ardoise.submit_form("/deck?deck=mine::pairs", new_per_day=5, reviews_per_day=4, exam_day=exam_day)
    if days_to_goal:
        set_goal(ardoise, days_to_goal, "mine::pairs")
    cards, cache_hits = ardoise.get("/cards", deck="mine")["cards"], 0
    rare = [
        lambda: other.change(rng.choice(["suspend", "resume", "bury", "reset"]), rng.choice(cards)),
        lambda: other.change("reschedule", rng.choice(cards), due_day=other.now.date().isoformat()),
        lambda: other.client.post("/api/v1/study/undo", json={"request_id": str(rng.random())}),
        lambda: other.post("/study/cram", card_id=rng.choice(cards)["id"], rating=3),
        lambda: other.client.delete(f"/api/v1/notes/{rng.choice(cards)['note_id']}"),
        lambda: own_notes.add(other, own_notes.basic("new"), deck="mine::plain"),
        lambda: other.settle(new_per_day=rng.randint(5, 15)),
        lambda: other.submit_form("/deck?deck=mine::plain", reviews_per_day=rng.randint(2, 9)),
    ]
    for _ in range(120):
        other.now = ardoise.now
        other.restart()
        with statements(other) as to_build:
            rebuilt = other.get("/study/next", deck="mine", ahead=50)
        with statements(ardoise) as asked:
            assert ardoise.get("/study/next", deck="mine", ahead=50) == rebuilt
        cache_hits += queries(asked) < queries(to_build)
        if rebuilt["card"] is None or rng.random() < 0.03:
            ardoise.wait(days=rng.choice([1, 4, 20]))
        elif rng.random() < 0.15:
            rng.choice(rare)()
        else:
            for card in [rebuilt["card"], *rebuilt["upcoming"]][rng.choice([0, 0, -1]) :][
                : rng.randint(1, 2)
            ]:
                rng.choice([ardoise, other]).answer(card, rating=rng.choice([1, 2, 3, 4, 4]))
            ardoise.wait(seconds=rng.randint(5, 200))
    assert cache_hits > 60
    ardoise.agrees_with_its_log()
    other.database.close()


def test_a_published_deck_joins_a_cached_queue(admin):
    student = admin.invited("student")
    student.settle(new_per_day=999)
    before = student.get("/study/next")["progress"]["remaining"]
    admin.own_deck("handout", 2)
    admin.submit_form("/admin/publications", deck="handout")
    assert student.get("/study/next")["progress"]["remaining"] == before + 2


@pytest.mark.parametrize("ahead", [0, 12])
def test_a_step_takes_a_few_statements_however_many_cards_are_fetched_ahead(ardoise, ahead):
    ardoise.own_deck("mine", 20)
    card = ardoise.next(deck="mine", ahead=ahead)
    with statements(ardoise) as to_answer:
        ardoise.answer(card, rating=3)
    with statements(ardoise) as to_go_on:
        ardoise.next(deck="mine", ahead=ahead)
    assert queries(to_answer) <= 8
    assert queries(to_go_on) <= 6  # One of them looks for a quiz whose time has run out.


def test_only_the_database_can_say_that_nothing_is_left(ardoise, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(due.WaitingCards, "new", lambda *_: iter(()))
        assert ardoise.next() is None
    assert ardoise.get("/study/next")["progress"]["remaining"] == 20
