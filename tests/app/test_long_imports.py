"""An import is planned without a lock. On SQLite it is then saved in turns, and is still all or nothing."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import count

import pytest

from ardoise.errors import ConflictError
from ardoise.services.transfer import imports
from ardoise.store import database, turns
from ardoise.store.database import Database
from tests.app.own_notes import PNG, add, basic, find
from tests.app.sources import FORMATS, Source
from tests.app.work import sqlite_steps
from tests.real_anki import add_note, answer, export_package

KILLED_WHILE_SAVING = """
import os, signal, sys
from ardoise.cli import main
from ardoise.store import turns

turns.TURN_SECONDS, pauses = 0, iter(range(3))
turns._give_way = lambda _: next(pauses, None) is None and os.kill(os.getpid(), signal.SIGKILL)
main(sys.argv[1:])
"""


@pytest.fixture
def shortest_turns(monkeypatch):
    """Every step is committed, and a request that would wait for an import is refused instead."""
    monkeypatch.setattr(turns, "TURN_SECONDS", 0)
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.01)


def contents(path):
    """Every row, apart from counters, the queue's version and the inner tables of the search index."""
    with closing(sqlite3.connect(path)) as connection:
        names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'note_words_%'"
        tables = {name for (name,) in connection.execute(names)} - {"sqlite_sequence", "users", "tags"}
        queries = [f"SELECT * FROM {name}" for name in tables]
        queries += ["SELECT note_id, user_id, tag FROM tags", "SELECT unfinished_import_id FROM users"]
        return {query: set(connection.execute(query)) for query in queries}


def table(ardoise, rows, answer="a"):
    file = ardoise.folder / "words.csv"
    file.write_text("question;answer;tags\n" + "".join(f"okapi {n};{answer};{answer}\n" for n in range(rows)))
    return file


def between_turns(monkeypatch, work):
    monkeypatch.setattr(turns, "_give_way", lambda _connection: work())


@pytest.mark.parametrize("name", FORMATS)
def test_a_preview_needs_no_lock_and_reports_what_the_import_then_does(ardoise, anki, name):
    source, file = Source(ardoise, anki, name), ardoise.folder / name
    for text in ("Each leaf holds very few examples.", r"Each leaf holds too few examples: \(\nosuch\)"):
        content = source.write(answer=text).content
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        with ardoise.database.writing() as session:
            session.connection()
            preview = ardoise.bring(file, dry_run=True, skip_invalid=True)
        assert preview.added or preview.changed or preview.skipped
        assert replace(ardoise.bring(file, skip_invalid=True), import_id=None) == preview


@pytest.mark.sqlite
@pytest.mark.usefixtures("shortest_turns", "on_ankis_clock")
def test_a_crash_between_any_two_turns_leaves_none_of_an_import(ardoise, anki, monkeypatch, tmp_path):
    first = add_note(anki, "One", "Un", note_type="Basic (and reversed card)", tags=["old"])
    ardoise.bring(export_package(anki))
    before = contents(ardoise.database.path)
    anki.media.write_data("dot.png", PNG)
    add_note(anki, "Two {{c1::deux}} <img src='dot.png'>", note_type="Cloze", deck="other")
    first["Back"], first.tags, swapped = "Une", ["new"], first.note_type()
    anki.update_note(first)
    anki.models.reposition_template(swapped, swapped["tmpls"][1], 0)
    anki.models.update_dict(swapped)
    for card_id in anki.find_cards(""):
        answer(anki, card_id, 3)
    anki.db.execute("UPDATE notes SET mod = mod + 60")
    copies = []

    def copy_as_after_a_crash():
        copies.append(folder := tmp_path / f"crash {len(copies)}")
        folder.mkdir()
        with closing(sqlite3.connect(ardoise.database.path)) as live:
            live.execute("VACUUM INTO ?", [str(folder / database.FILE_NAME)])

    between_turns(monkeypatch, copy_as_after_a_crash)
    report = ardoise.bring(export_package(anki))
    assert (report.notes_added, report.notes_updated, report.media_added) == (1, 1, 1)
    assert (len(report.merged_cards), len(copies) > 8) == (2, True)
    imports.undo(ardoise.database, ardoise.learner, report.import_id)
    assert contents(ardoise.database.path) == before
    monkeypatch.undo()
    for folder in copies:
        with closing(Database(folder)) as restarted:
            assert contents(restarted.path) != before
            restarted.wait_for_import(ardoise.learner.id)
        assert contents(restarted.path) == before


@pytest.mark.sqlite
@pytest.mark.crash
def test_the_next_request_undoes_the_import_of_a_killed_command(ardoise, monkeypatch):
    before, file = contents(ardoise.database.path), table(ardoise, 600)
    monkeypatch.setenv("ARDOISE_DATA", str(ardoise.folder))
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, "import", file], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert contents(ardoise.database.path) != before
    assert find(ardoise, "okapi") == []
    assert contents(ardoise.database.path) == before


@pytest.mark.sqlite
@pytest.mark.usefixtures("shortest_turns")
def test_an_interrupted_import_takes_back_its_turns_at_once(ardoise, monkeypatch):
    before, pauses = contents(ardoise.database.path), count()

    def interrupt():
        if next(pauses) == 3:
            raise KeyboardInterrupt

    between_turns(monkeypatch, interrupt)
    with pytest.raises(KeyboardInterrupt):
        ardoise.bring(table(ardoise, 600))
    assert contents(ardoise.database.path) == before


@pytest.mark.sqlite
@pytest.mark.usefixtures("shortest_turns")
def test_between_turns_others_answer_and_the_importer_sees_nothing_half_done(admin, monkeypatch):
    student, own_card, statuses = admin.invited("student"), admin.next(), []

    def meanwhile():
        student.grade(student.next(), 3)
        admin.answer(own_card, 503, rating=3)
        statuses.append(admin.client.get("/api/v1/cards").status_code)

    between_turns(monkeypatch, meanwhile)
    report = admin.bring(table(admin, 3))
    while_saving = len(statuses)
    imports.undo(admin.database, admin.learner, report.import_id)
    assert (set(statuses), 0 < while_saving < len(statuses)) == ({503}, True)
    admin.answer(own_card, rating=3)


def test_an_import_is_planned_again_if_the_learner_writes_meanwhile(ardoise):
    file, plans = table(ardoise, 3), count()

    def meanwhile(done, total):
        if done == 3 and next(plans) == 0:
            ardoise.bring(file)

    report = ardoise.bring(file, advance=meanwhile)
    assert (report.notes_added, report.notes_unchanged, len(find(ardoise, "okapi"))) == (0, 3, 3)


def test_an_answer_given_meanwhile_does_not_hold_up_an_import(ardoise):
    answered = []

    def meanwhile(done, total):
        if done == 3:
            answered.append(ardoise.answer(ardoise.next(), rating=3))

    assert (ardoise.bring(table(ardoise, 3), advance=meanwhile).notes_added, len(answered)) == (3, 1)


def test_an_import_gives_up_if_the_cards_never_stop_changing(ardoise):
    numbers = count()
    with pytest.raises(ConflictError, match="kept changing"):
        ardoise.bring(table(ardoise, 3), advance=lambda *_: add(ardoise, basic(f"zebra {next(numbers)}")))
    assert find(ardoise, "okapi") == []


@pytest.mark.sqlite
def test_correcting_a_table_and_undoing_that_grow_no_faster_than_its_rows(ardoise):
    def steps(rows):
        first, reports = ardoise.bring(table(ardoise, rows)), []
        correcting = sqlite_steps(ardoise, lambda: reports.append(ardoise.bring(table(ardoise, rows, "b"))))
        assert reports[0].notes_updated == rows
        undoing = sqlite_steps(
            ardoise, lambda: imports.undo(ardoise.database, ardoise.learner, reports[0].import_id)
        )
        imports.undo(ardoise.database, ardoise.learner, first.import_id)
        return correcting, undoing

    assert all(many < 4 * few for few, many in zip(steps(100), steps(400), strict=True))
