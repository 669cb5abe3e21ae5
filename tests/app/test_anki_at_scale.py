"""Imports and exports work by batches, and the batches do not show in what they write."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import insert

from ardoise.store import bulk, sqlite
from ardoise.store.tables import EventRow
from ardoise_cards.exchange.anki.model import AnkiCard, AnkiNote
from ardoise_cards.exchange.anki.note_types import NOTE_TYPES
from ardoise_cards.exchange.anki.writer import write_package
from ardoise_cards.scheduling.state import EventKind, PastReview, Phase, Rating, State
from tests.app.work import statements
from tests.real_anki import import_package

LONG_AGO = datetime(2025, 1, 1, 12, tzinfo=UTC)
LEARNT = State(Phase.REVIEW, 0, 9.0, 5.0, None, date(2025, 1, 11), 9, date(2025, 1, 2), 2)


def package(ardoise, deck, count, days=(0, 1)):
    """Note n has two cards, each with a review on each of the days, which took n milliseconds."""
    own_type = replace(NOTE_TYPES["reversed"], id=1234, name="Mine")

    def note(n):
        reviews = [PastReview(LONG_AGO + timedelta(day), Rating.GOOD, Phase.REVIEW, n) for day in days]
        cards = [AnkiCard(slot, deck, 0, LEARNT, reviews) for slot in ("forward", "reverse")]
        return AnkiNote(f"{deck}{n}", own_type, [str(n), "back", "", ""], ["a::b"], LONG_AGO, cards)

    path = ardoise.folder / f"{deck}.apkg"
    with path.open("wb") as target:
        write_package(target, map(note, range(count)), 2 * count, [], ardoise.learner.policy, ardoise.now)
    return path


def count_statements(ardoise, work):
    with statements(ardoise) as seen:
        work()
    return len(seen)


def test_statements_grow_with_the_batches_and_not_with_the_notes(ardoise):
    def costs(deck, count):
        path = package(ardoise, deck, count)
        ardoise.own_deck(f"{deck}::markdown", min(count, 25))
        return [
            count_statements(ardoise, lambda: ardoise.bring(path)),
            count_statements(ardoise, lambda: ardoise.bring(path)),
            count_statements(ardoise, lambda: ardoise.package(deck=deck, with_progress=True)),
        ]

    costs("first", 5)  # It also stores the note type.
    few = costs("few", 5)
    assert costs("more", 25) == few
    assert all(many - base < 600 / 6 for many, base in zip(costs("many", 600), few, strict=True))


def test_a_merge_and_its_undo_take_no_statement_for_each_card(ardoise):
    def costs(deck, count):
        ardoise.bring(package(ardoise, deck, count, days=(0, 9)))
        path, reports = package(ardoise, deck, count, days=(0, 4, 12)), []
        merging = count_statements(ardoise, lambda: reports.append(ardoise.bring(path)))
        assert reports[0].reviews_added == 4 * count
        address = f"/api/v1/imports/{reports[0].import_id}"
        undoing = count_statements(ardoise, lambda: ardoise.client.delete(address))
        assert ardoise.get("/cards", deck=deck)["cards"][0]["reviews"] == 2
        return merging, undoing

    assert costs("few", 5) == costs("more", 25)


def test_each_review_stays_with_its_card_across_batches(ardoise, anki):
    ardoise.bring(package(ardoise, "many", 600))
    import_package(anki, ardoise.package(deck="many", with_progress=True))
    logged = anki.db.all(
        "SELECT n.sfld, c.ord, r.time FROM notes n JOIN cards c ON c.nid = n.id JOIN revlog r ON r.cid = c.id"
    )
    assert sorted(logged) == [[n, ordinal, n] for n in range(600) for ordinal in (0, 0, 1, 1)]


@pytest.mark.parametrize(
    "at", [LONG_AGO, datetime(2025, 10, 26, 2, 30, 0, 1200, ZoneInfo("Europe/Paris"), fold=1)]
)
def test_a_bulk_insert_stores_what_sqlalchemy_would(ardoise, at):
    [(card_id,)] = ardoise.sql("SELECT min(id) FROM cards")
    shared = {"user_id": ardoise.learner.id, "card_id": card_id, "kind": EventKind.REVIEW}
    own = {
        "at": at,
        "day": at.date(),
        "rating": Rating.HARD,
        "phase_before": "é\0%s?\ud800",
        "duration_ms": None,
    }
    state = {"é": ["\0", 1.5]}
    with ardoise.database.writing() as session:
        connection = session.connection()
        connection.execute(insert(EventRow), shared | own | {"seq": 1, "state": state})
        bulk.insert(connection, EventRow.__table__, [shared | own | {"seq": 2, "state": state}])
    usual, in_bulk = ardoise.sql(f"SELECT state, {', '.join(shared | own)} FROM events ORDER BY seq")
    assert in_bulk == usual


def test_new_deck_files_are_stored_in_bulk_as_a_second_import_would_have_them(ardoise):
    notes = [f"## n{n}\nTags: a.b\nCloze: {{{{1::{n}}}}} {{{{3::b}}}}\n" for n in range(600)]
    notes[0] += "Needs: n599\nRevised: 2025-01-01\n"
    file = ardoise.folder / "many.md"
    file.write_text("".join(['+++\ndeck = "a"\n+++\n', *notes[:550], '+++\ndeck = "b"\n+++\n', *notes[550:]]))
    reports = []
    assert count_statements(ardoise, lambda: reports.append(ardoise.bring(file))) < 600 / 6
    assert (reports[0].notes_added, reports[0].decks) == (600, {"a": 1100, "b": 100})
    queue = "SELECT permanent_id, slot FROM cards c JOIN notes n ON n.id = note_id WHERE owner_id IS NOT NULL"
    in_order = [(f"n{n}", slot) for n in [*range(1, 600), 0] for slot in ("c1", "c3")]
    assert ardoise.sql(f"{queue} ORDER BY position") == in_order
    again = ardoise.bring(file)
    assert (again.notes_unchanged, again.changes_anything) == (600, False)


@pytest.mark.sqlite
@pytest.mark.parametrize("earlier", ["SELECT 1", "PRAGMA quick_check"])
def test_a_failed_import_gives_back_the_memory_that_it_took(ardoise, earlier):
    with ardoise.database.writing() as session:
        run = session.connection().exec_driver_sql

        def settings():
            return [run(f"PRAGMA {name}").scalar() for name in ("cache_size", "temp_store")]

        run(earlier).all()
        usual = settings()
        with suppress(OSError), sqlite.with_more_memory(session.connection()):
            meanwhile = settings()
            raise OSError
        assert meanwhile != usual == settings()
