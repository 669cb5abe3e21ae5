"""Studying the same cards in Ardoise and in Anki's own backend, on the days before today."""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from ardoise_cards.exchange.anki.model import ordinal
from tests.real_anki import add_note, answer, export_package, import_package


class BothSides:
    """Anki reads the real clock. Both programs get a day of which the present is the middle."""

    def __init__(self, ardoise, anki):
        self.ardoise, self.anki, self._ticks = ardoise, anki, count(1)
        self._start = datetime.now(UTC)
        ardoise.now = self._start + timedelta(hours=1)
        ardoise.settle(rollover_hour=(self._start.hour + 12) % 24)
        anki.set_config("rollover", (self._start.astimezone().hour + 12) % 24)
        anki.set_config("fsrs", True)
        anki.db.execute("UPDATE col SET crt = crt - 400 * 86400")
        anki.close()
        anki.reopen()

    def moment(self, days_ago):
        """Each call gives a later time of day than the last, and all are in the past."""
        return self._start - timedelta(days_ago, minutes=60) + timedelta(seconds=10 * next(self._ticks))

    def day(self, days_ago):
        return self.ardoise.learner.policy.day(self._start) - timedelta(days_ago)

    def ankis_day(self, days_ahead):
        """Anki names its days in the machine's time zone."""
        return (self._start.astimezone() - timedelta(hours=12)).date() + timedelta(days_ahead)

    def cards(self, deck="mine"):
        return self.ardoise.get("/cards", deck=deck, limit=1000)["cards"]

    def export(self, deck="mine", **query):
        import_package(self.anki, self.ardoise.package(deck=deck, **query))

    def bring_back(self, **options):
        report = self.ardoise.bring(export_package(self.anki), **options)
        self.ardoise.agrees_with_its_log()
        return report

    def on(self, days_ago, action):
        today, self.ardoise.now = self.ardoise.now, self.moment(days_ago)
        action()
        self.ardoise.now = today

    def shown(self, card):
        events = "SELECT count(*) FROM events WHERE card_id = ? AND user_id = ?"
        return card | {"seq": self.ardoise.sql(events, card["id"], self.ardoise.learner.id)[0][0]}

    def here(self, card, days_ago, rating):
        self.on(days_ago, lambda: self.ardoise.answer(self.shown(card), rating=rating, duration_ms=3000))

    def change(self, card, days_ago, change, **body):
        self.on(days_ago, lambda: self.ardoise.change(change, card, **body))

    def twin(self, card, language=""):
        """The id of the same card in Anki."""
        query = "SELECT permanent_id, slot FROM cards c JOIN notes n ON n.id = note_id WHERE c.id = ?"
        [(name, slot)] = self.ardoise.sql(query, card["id"])
        guids = "guid = ? OR guid LIKE ?", name, f"ardoise:%:{name}:%{language}"
        query = f"SELECT c.id FROM cards c JOIN notes n ON n.id = nid WHERE ord = ? AND ({guids[0]})"
        [card_id] = self.anki.db.list(query, ordinal(slot), *guids[1:])
        return card_id

    def there(self, card, days_ago, rating, language=""):
        """Anki can only answer today, so the answer is dated afterwards, and today's memory is dropped."""
        answer(self.anki, card_id := self.twin(card, language), rating)
        self.anki.db.execute("UPDATE cards SET data = '{}' WHERE id = ?", card_id)
        self.date_last_entry(self.moment(days_ago))

    def date_last_entry(self, moment):
        latest = "UPDATE revlog SET id = ? WHERE id = (SELECT max(id) FROM revlog)"
        self.anki.db.execute(latest, int(1000 * moment.timestamp()))

    def memory(self, card):
        state = self.ardoise.state(card)
        return state.stability, state.difficulty

    def ankis_memory(self, *answers):
        """What Anki works out for a card with these answers, each given as days ago and a rating."""
        note = add_note(self.anki, "oracle", "b", deck="oracle")
        [card_id] = note.card_ids()
        for place, (days_ago, rating) in enumerate(answers):
            row = int(1000 * self.moment(days_ago).timestamp()), card_id, rating, min(place, 1)
            self.anki.db.execute("INSERT INTO revlog VALUES (?, ?, 0, ?, 1, 1, 2500, 0, ?)", *row)
        memory = self.anki.compute_memory_state(card_id)
        self.anki.db.execute("DELETE FROM revlog WHERE cid = ?", card_id)
        self.anki.remove_notes([note.id])
        return pytest.approx((memory.stability, memory.difficulty), 0.002)


def undo_import(ardoise, report, status=204):
    assert ardoise.client.delete(f"/api/v1/imports/{report.import_id}").status_code == status
    ardoise.agrees_with_its_log()


def tables(ardoise):
    return [ardoise.sql(f"SELECT * FROM {name} ORDER BY card_id, seq") for name in ("events", "states")]


def study_in_turns(both, card, deck="mine", **query):
    both.here(card, 40, 3)
    both.export(deck, **query)
    both.there(card, 35, 3)
    both.here(card, 30, 1)
    both.there(card, 20, 2)
    both.here(card, 9, 3)
    return both.ankis_memory((40, 3), (35, 3), (30, 1), (20, 2), (9, 3))
