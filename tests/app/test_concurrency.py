"""Several threads, processes and machines on one database."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Barrier, BrokenBarrierError, Timer

import pytest

from ardoise.errors import StorageError
from ardoise.services.access import administration
from ardoise.store import database
from tests.app.installation import PASSWORD, Installation
from tests.app.own_notes import PNG, add, basic, find, upload

pytestmark = pytest.mark.every_case

START = """
import sys
from datetime import UTC, datetime
from pathlib import Path
from ardoise.config import Config
from ardoise.services.access import credentials
from ardoise.services.maintenance import startup

print(flush=True)
sys.stdin.read()
print(credentials.secret_key(startup.open_data(Config(Path(sys.argv[1]), sys.argv[2]), datetime.now(UTC))))
"""


def at_once(ardoise, path, bodies):
    ready = Barrier(len(bodies))

    def send(body):
        client = ardoise.app.test_client()
        ready.wait()
        return client.post(f"/api/v1{path}", json=body)

    with ThreadPoolExecutor(len(bodies)) as threads:
        return list(threads.map(send, bodies))


def answer_to(card, request_id):
    return {"request_id": request_id, "card_id": card["id"], "seq": card["seq"], "rating": 4}


def test_a_request_that_arrives_six_times_at_once_counts_once(ardoise):
    ardoise.own_deck("mine", 5)
    for number in range(5):
        replies = at_once(ardoise, "/study/answers", [answer_to(ardoise.next(deck="mine"), f"r{number}")] * 6)
        assert [(reply.status_code, reply.json) for reply in replies] == [(200, replies[0].json)] * 6
    assert ardoise.sql("SELECT count(*) FROM events") == [(5,)]


def test_of_two_answers_to_one_showing_one_is_refused(ardoise):
    ardoise.own_deck("mine", 5)
    for number in range(5):
        card = ardoise.next(deck="mine")
        replies = at_once(ardoise, "/study/answers", [answer_to(card, f"{tab}{number}") for tab in "ab"])
        assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert ardoise.sql("SELECT count(*) FROM events") == [(5,)]
    ardoise.agrees_with_its_log()


def test_notes_added_at_once_to_a_new_deck_make_one_deck(ardoise):
    notes = [{"request_id": n, "kind": "basic", "fields": basic(n), "deck": "new"} for n in "abcdef"]
    assert [reply.status_code for reply in at_once(ardoise, "/notes", notes)] == [201] * 6
    own = "SELECT count(DISTINCT deck_id), count(DISTINCT position) FROM cards WHERE position >= 1000000"
    assert ardoise.sql(own) == [(1, 6)]


@pytest.mark.long
def test_processes_that_start_together_on_an_empty_database_set_it_up_once(ardoise, new_database, tmp_path):
    folder, url = tmp_path / "empty", new_database()
    command = [sys.executable, "-c", START, folder, url or ""]
    workers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)]
    for worker in workers:
        worker.stdout.readline()
    for worker in workers:
        worker.stdin.close()
    assert [worker.wait() for worker in workers] == [0, 0, 0]
    assert len({worker.stdout.read() for worker in workers}) == 1
    started = Installation(folder, url)
    with closing(started.database):
        for table in ("alembic_version", "users", "decks", "notes", "cards", "note_words"):
            count = f"SELECT count(*) FROM {table}"
            assert started.sql(count) == ardoise.sql(count)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.2)


@pytest.fixture
def first_worker(tmp_path):
    """Caught while it writes to a new file, which has no write-ahead log yet."""
    with closing(sqlite3.connect(tmp_path / database.FILE_NAME, check_same_thread=False)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield connection


def test_a_start_waits_for_another_that_is_creating_the_file(first_worker, tmp_path):
    finishing = Timer(0.3, first_worker.rollback)
    finishing.start()
    with closing(database.Database(tmp_path)) as second, second.reading() as session:
        assert session.connection().exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    finishing.join()


def test_a_start_gives_up_on_another_that_never_lets_go(impatient, first_worker, tmp_path):
    with pytest.raises(StorageError, match="is locked by"), database.Database(tmp_path).reading() as session:
        session.connection()


@pytest.mark.postgresql
def test_saving_an_import_holds_up_its_own_learner_and_nobody_else(impatient, admin):
    student, seen = admin.invited("student"), []
    file = admin.folder / "words.csv"
    file.write_text("question;answer\n" + "".join(f"okapi {n};a\n" for n in range(1000)))

    def meanwhile(done, total):
        if done == total and not seen:
            seen.append(find(admin, "okapi"))
            admin.answer(admin.next(), 503, rating=3)
            student.answer(student.next(), rating=3)
            assert student.bring(file).cards_added == 1000

    assert admin.bring(file, advance=meanwhile).cards_added == 1000
    assert seen == [[]]
    assert [each.get("/cards", q="okapi", limit=0)["total"] for each in (admin, student)] == [1000, 1000]


@pytest.mark.postgresql
def test_an_erasure_waits_for_its_own_user_and_no_other(impatient, admin):
    student = admin.invited("student")
    for writer, status in [(student, 503), (admin, 303)]:
        with admin.database.writing(writer.learner.id) as session:
            session.connection()
            student.submit_form("/account/erase", status, password=PASSWORD)
    assert admin.sql("SELECT name FROM users") == [("admin",)]


def test_of_two_administrators_who_leave_at_once_one_stays(admin, monkeypatch):
    colleague = admin.invited("colleague")
    admin.submit_form(f"/admin/people/{colleague.learner.id}/role", is_admin="")
    step_down, both = administration.step_down, Barrier(2)

    def linger(session, user):
        step_down(session, user)
        with suppress(BrokenBarrierError):  # The other is rightly kept waiting.
            both.wait(timeout=0.5)

    def leave(user):
        return user.client.post("/account/erase", data={"password": PASSWORD}).status_code

    monkeypatch.setattr(administration, "step_down", linger)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(leave, (admin, colleague))) == [303, 422]


@pytest.mark.postgresql
def test_another_machine_serves_the_same_images_notes_and_sessions(admin, tmp_path):
    name = upload(admin, PNG)["name"]
    add(admin, basic(f"Un zèbre ![]({name})"))
    other = Installation(tmp_path / "elsewhere", admin.config.database_url, has_accounts=True)
    with closing(other.database):
        assert other.client.get(f"/media/{name}").status_code != 200
        cookie = admin.client.get_cookie(admin.app.config["SESSION_COOKIE_NAME"])
        other.client.set_cookie(cookie.key, cookie.value)
        assert other.client.get(f"/media/{name}").data == PNG
        assert find(other, "zebre") == find(admin, "zebre") != []
    assert list(other.folder.iterdir()) == []


def test_a_worker_starts_while_a_long_write_holds_the_lock(admin):
    with admin.database.writing() as session:
        session.connection()
        worker = Installation(admin.folder, admin.config.database_url, has_accounts=True)
    assert worker.app.secret_key == admin.app.secret_key
    worker.database.close()
