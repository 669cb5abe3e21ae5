"""The work of a page, counted in SQLite's own steps, must not outgrow the collection."""

from datetime import timedelta

import pytest

from tests.app.work import request_steps, sqlite_steps

pytestmark = pytest.mark.sqlite


def add_studied_deck(ardoise, name, notes):
    """Half of its cards are new, and the others are due over the days around today."""
    ardoise.own_deck(name, notes, "Q: {n}\nA: a\nReverse: yes")
    found = ardoise.sql("SELECT id FROM cards ORDER BY id DESC LIMIT ?", notes)
    ardoise.change("bury", *({"id": card_id} for (card_id,) in found))
    ardoise.sql(
        "UPDATE states SET buried_until = NULL, phase = 'review', stability = 1 + card_id % 50, "
        "difficulty = 5, last_review_day = 20860, due_day = 20870 + card_id % 20"
    )
    ardoise.sql("UPDATE cards SET is_started = true WHERE id IN (SELECT card_id FROM states)")


@pytest.mark.parametrize("path", ["/", "/api/v1/study/next", "/review/done", "/api/v1/study/cram?since=0"])
def test_four_times_the_cards_take_at_most_five_times_the_work(ardoise, path):
    add_studied_deck(ardoise, "mine::few", 200)
    exam_day = ardoise.now.date() + timedelta(3)
    ardoise.submit_form("/deck?deck=mine", exam_day=exam_day.isoformat())
    ardoise.wait(days=2)
    few = request_steps(ardoise, path)
    add_studied_deck(ardoise, "mine::many", 600)
    assert few < request_steps(ardoise, path) <= 5 * few


def test_undoing_an_import_reads_no_more_of_the_log_for_each_of_its_cards(ardoise):
    steps = []
    for name, notes in (("few", 100), ("many", 900)):
        add_studied_deck(ardoise, name, notes)
        ardoise.own_deck("mistake", 200)
        [latest, *_] = ardoise.get("/imports")["imports"]
        steps.append(request_steps(ardoise, f"/api/v1/imports/{latest['id']}", "DELETE"))
    assert steps[1] < 3 * steps[0]


def test_a_page_of_cards_does_not_read_the_whole_log_for_each(ardoise):
    steps = []
    for name, notes in (("few", 100), ("many", 900)):
        add_studied_deck(ardoise, name, notes)
        steps.append(request_steps(ardoise, "/api/v1/cards?deck=ml::svm"))
    assert steps[1] < 2 * steps[0]


def test_finding_the_next_card_and_counting_decks_skip_the_cards_that_are_not_due(ardoise):
    """The list of decks still has to count each deck's cards."""
    ardoise.own_deck("mine", 300)
    paths, steps, counting = ("/api/v1/study/next", "/api/v1/decks"), [], []
    count = "SELECT count(*) FROM cards WHERE deck_id IN (SELECT id FROM decks) AND retired_at IS NULL"
    for name, notes in (("mine::few", 100), ("mine::many", 2000)):
        ardoise.own_deck(name, notes)
        cards = [
            {"id": card_id}
            for (card_id,) in ardoise.sql("SELECT id FROM cards ORDER BY id DESC LIMIT ?", notes)
        ]
        ardoise.change("reschedule", *cards, due_day="2028-01-01")
        ardoise.sql("UPDATE cards SET position = -id WHERE is_started")
        steps.append([request_steps(ardoise, path) for path in paths])
        counting.append(sqlite_steps(ardoise, lambda: ardoise.sql(count)))
    assert steps[1][0] < 1.1 * steps[0][0]
    assert steps[1][1] - steps[0][1] < 2 * (counting[1] - counting[0])


def test_building_the_queue_of_one_deck_does_not_read_the_exercises_of_the_others(ardoise):
    """On a server, those would be every learner's."""
    ardoise.own_deck("mine", 30)
    steps = []
    for name, notes in (("few", 10), ("many", 1000)):
        ardoise.own_deck(name, notes, "Exercise: line-mse")
        steps.append(request_steps(ardoise, "/api/v1/study/next?deck=mine"))
    assert steps[1] < 1.1 * steps[0]
