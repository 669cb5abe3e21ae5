"""Schedules and histories, to Anki's own backend and from it."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from ardoise_cards.scheduling.state import Phase
from tests.real_anki import add_note, answer, export_package, import_package

# Anki reads its time zone from the process, so it gets one of its own.
IN_ANKI = """
import json, sys
from anki.collection import Collection
from tests.real_anki import add_note, export_package, import_package

package, path, rollover, age_days = sys.argv[1:]
anki = Collection(path)
anki.set_config("rollover", int(rollover))
anki.db.execute("UPDATE col SET crt = crt - ? * 86400", int(age_days))
anki.close()
anki.reopen()
import_package(anki, open(package, "rb").read())
print(json.dumps([anki.get_card(card).due - anki.sched.today for card in anki.find_cards("", order="c.id")]))
anki.remove_notes(anki.find_notes(""))
for days in ("0", "1", "40"):
    anki.sched.set_due_date(add_note(anki, days, "b", deck="theirs").card_ids(), days)
export_package(anki)
"""


@pytest.fixture(autouse=True)
def on_the_real_clock(ardoise):
    ardoise.now = datetime.now(UTC)


def own_cards(ardoise, deck="mine"):
    return ardoise.get("/cards", deck=deck)["cards"]


@pytest.mark.parametrize("hours_since_day_start", [1, 22])
@pytest.mark.parametrize(
    "zone", ["Pacific/Kiritimati", "Asia/Kathmandu", "Europe/Paris", "America/St_Johns", "Pacific/Pago_Pago"]
)
@pytest.mark.sweep
def test_due_dates_hold_both_ways_in_every_time_zone(ardoise, tmp_path, zone, hours_since_day_start):
    rollover = (ardoise.now.astimezone(ZoneInfo(zone)).hour - hours_since_day_start) % 24
    ardoise.settle(time_zone=zone, rollover_hour=rollover)
    today = ardoise.learner.policy.day(ardoise.now)
    ardoise.own_deck("mine", 3)
    for card, days in zip(ardoise.study_day(deck="mine"), (0, 1, 40), strict=True):
        ardoise.change("reschedule", card, due_day=str(today + timedelta(days)))
    arguments = [ardoise.saved_package(deck="mine", with_progress=True), tmp_path / "c.anki2", rollover, 400]
    printed = subprocess.check_output(
        [sys.executable, "-c", IN_ANKI, *map(str, arguments)],
        env={**os.environ, "TZ": zone},
        cwd=Path(__file__).parents[2],
    )
    assert json.loads(printed) == [0, 1, 40]
    ardoise.bring(tmp_path / "anki21b.apkg")
    assert [(ardoise.state(card).due_day - today).days for card in own_cards(ardoise, "theirs")] == [0, 1, 40]


def study_one_of_each(ardoise):
    """In review, relearning, learning, new and suspended, and suspended while relearning."""
    ardoise.wait(days=-20)
    ardoise.own_deck("mine", 5)
    review, lapsed, learning, new, set_aside = own_cards(ardoise)
    for card in (review, lapsed, set_aside):
        ardoise.answer({**card, "seq": 0}, rating=4, duration_ms=4000)
    ardoise.wait(days=20, minutes=-1)
    for card, seq, rating in (
        (review, 1, 1),
        (review, 3, 3),
        (lapsed, 1, 1),
        (set_aside, 1, 1),
        (learning, 0, 3),
    ):
        ardoise.answer({**card, "seq": seq}, rating=rating)
        if card is review and rating == 1:
            ardoise.post("/study/undo")
    ardoise.post("/study/cram", card_id=review["id"], rating=1)
    ardoise.change("suspend", new, set_aside)
    ardoise.wait(minutes=1)
    return [ardoise.state(card) for card in own_cards(ardoise)]


def test_anki_gets_each_state_with_its_memory_its_log_and_the_preset(ardoise, anki):
    ardoise.settle(retention=0.85, new_per_day=7)
    states = study_one_of_each(ardoise)
    import_package(anki, ardoise.package(deck="mine", with_progress=True))
    cards = list(map(anki.get_card, anki.find_cards("", order="c.id")))
    assert [(card.type, card.queue) for card in cards] == [(2, 2), (3, 1), (1, 1), (0, -1), (2, -1)]
    assert (cards[0].ivl, cards[0].reps, cards[1].lapses) == (states[0].interval_days, 2, 1)
    assert [card.due for card in cards[1:3]] == [int(state.due_at.timestamp()) for state in states[1:3]]
    log = anki.db.all("SELECT type, ease, time FROM revlog WHERE cid = ? ORDER BY id", cards[0].id)
    assert log == [[0, 4, 4000], [1, 3, 0], [3, 1, 0]]
    preset = anki.decks.config_dict_for_deck_id(cards[0].did)
    assert (preset["desiredRetention"], preset["new"]["perDay"]) == (pytest.approx(0.85), 7)
    for card, state in zip(cards[:3], states, strict=False):
        # What Anki stores, and what it works out for itself from the log and the preset.
        for memory in (card.memory_state, anki.compute_memory_state(card.id)):
            assert (memory.stability, memory.difficulty) == pytest.approx(
                (state.stability, state.difficulty), 0.003
            )
    assert answer(anki, cards[2].id, 3).type == 2
    assert anki.fix_integrity()[1]


def test_without_progress_every_card_arrives_new(ardoise, anki):
    study_one_of_each(ardoise)
    import_package(anki, ardoise.package(deck="mine"))
    assert anki.db.all("SELECT DISTINCT type, queue, (SELECT count(*) FROM revlog) FROM cards") == [[0, 0, 0]]


def test_another_installation_gets_the_same_states_through_anki(ardoise, anki, elsewhere):
    states = study_one_of_each(ardoise)
    import_package(anki, ardoise.package(deck="mine", with_progress=True))
    elsewhere.now = ardoise.now
    elsewhere.settle(time_zone="UTC")
    elsewhere.bring(export_package(anki))
    found = {card["front"]: elsewhere.state(card) for card in own_cards(elsewhere)}
    for state, (_, arrived) in zip(states[:4], sorted(found.items()), strict=False):
        due_at = state.due_at and state.due_at.replace(microsecond=0)
        memory = {
            name: pytest.approx(getattr(state, name), abs=0.001) for name in ("stability", "difficulty")
        }
        assert vars(arrived) == vars(state) | memory | {"due_at": due_at}
    assert elsewhere.sql("SELECT kind, count(*) FROM events GROUP BY 1") == [
        ("cram", 1),
        ("review", 7),
        ("snapshot", 5),
    ]
    elsewhere.agrees_with_its_log()


@pytest.mark.parametrize(("interval", "factor"), [(3, 2500), (60, 1800), (400, 1300)])
def test_a_card_of_the_older_scheduler_gets_the_memory_that_anki_would_give_it(
    ardoise, anki, interval, factor
):
    [card_id] = add_note(anki, "a", "b").card_ids()
    anki.db.execute("UPDATE cards SET type = 2, queue = 2, due = 2, ivl = ?, factor = ?", interval, factor)
    yesterday_ms = int(1000 * (ardoise.now.timestamp() - 86_400))
    anki.db.execute(
        "INSERT INTO revlog VALUES (?, ?, 0, 3, ?, 1, ?, 0, 1)", yesterday_ms, card_id, interval, factor
    )
    ardoise.bring(export_package(anki))
    state, expected = ardoise.state(own_cards(ardoise)[0]), anki.compute_memory_state(card_id)
    assert (state.stability, state.difficulty) == pytest.approx(
        (expected.stability, expected.difficulty), 0.001
    )
    assert state.last_review_day == ardoise.learner.policy.day(ardoise.now) - timedelta(1)


def test_a_card_in_a_filtered_deck_keeps_its_own_deck_and_date(ardoise, anki):
    anki.sched.set_due_date(add_note(anki, "a", "b").card_ids(), "9")
    anki.sched.set_due_date(add_note(anki, "c", "d", deck="plain").card_ids(), "9")
    filtered = anki.sched.get_or_create_filtered_deck(0)
    filtered.name, filtered.config.search_terms[0].search = "cram", "deck:mine"
    del filtered.config.search_terms[1:]
    anki.sched.add_or_update_filtered_deck(filtered)
    assert len(anki.find_cards("deck:cram")) == 1
    report = ardoise.bring(export_package(anki, "anki21b.colpkg"))
    assert (report.decks, report.reviews_added) == ({"mine": 1, "plain": 1}, 0)
    assert own_cards(ardoise)[0]["due_day"] == own_cards(ardoise, "plain")[0]["due_day"]


def test_an_imported_card_is_reviewed_from_its_state_and_undo_stops_at_the_import(ardoise, anki):
    answer(anki, add_note(anki, "a", "b").card_ids()[0], 4)
    ardoise.wait(minutes=1)
    ardoise.bring(export_package(anki))
    ardoise.wait(days=30)
    before = ardoise.state(card := ardoise.next(deck="mine"))
    ardoise.answer(card, rating=1)
    assert (ardoise.state(card).phase, ardoise.state(card).lapses) == (Phase.RELEARNING, 1)
    ardoise.post("/study/undo")
    ardoise.post("/study/undo", 409)
    assert ardoise.state(card) == before
