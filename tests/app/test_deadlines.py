"""A deadline goes by when a request arrived, however long it then waits for its turn."""

import json
import socket
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from ardoise.store.tables import QuizRow
from tests.app.test_operations import gunicorn
from tests.running import environment_of, invoke, serving

JSON = {"Content-Type": "application/json"}


def queued(ardoise, seconds, method, path, **request):
    """The status of a request that waitress received that long ago."""
    waited = {"ardoise.received_at": time.monotonic() - seconds}
    return ardoise.client.open(path, method=method, environ_overrides=waited, **request).status_code


def save_after_waiting(ardoise, seconds, question, answers):
    return queued(
        ardoise, seconds, "PUT", f"/api/v1/questions/{question['id']}/draft", json={"answers": answers}
    )


def results(ardoise, quiz):
    return ardoise.get(f"/quizzes/{quiz['id']}")


def standing_events(ardoise):
    undone = "SELECT undoes_id FROM events WHERE undoes_id IS NOT NULL"
    return ardoise.sql(
        f"SELECT kind, rating FROM events WHERE kind != 'undo' AND id NOT IN ({undone}) ORDER BY id"
    )


def test_a_save_counts_for_five_seconds_after_the_deadline_and_no_page_marks_before(ardoise):
    quiz = ardoise.quiz("line-mse", length=2, kind="exam", minutes=1)
    in_grace, late = quiz["questions"]
    ardoise.wait(seconds=64.9)
    for path in ("/", "/quiz", f"/quiz/{quiz['id']}", f"/quiz/{quiz['id']}/hand-in"):
        assert "Expected:" not in ardoise.client.get(path, follow_redirects=True).text
    ardoise.save(in_grace, ardoise.keys(in_grace))
    ardoise.wait(seconds=0.1)
    ardoise.save(late, ardoise.keys(late), 409)
    assert "1 / 2" in ardoise.client.get(f"/quiz/{quiz['id']}").text


def test_a_program_that_asks_at_the_deadline_gets_its_marks_and_cannot_then_use_the_grace(ardoise):
    quiz = ardoise.quiz("line-mse", kind="exam", minutes=1)
    [question] = quiz["questions"]
    ardoise.wait(minutes=1)
    assert results(ardoise, quiz)["finished_at"] == quiz["deadline"]
    ardoise.save(question, ardoise.keys(question), 409)
    ardoise.wait(seconds=1)
    ardoise.save(question, ardoise.keys(question), 409)


@pytest.mark.parametrize("route", ["whole draft", "boxes", "form", "answer", "form's answer"])
def test_what_arrived_in_time_is_marked_even_if_another_request_ended_the_quiz_first(ardoise, route):
    quiz = ardoise.quiz("line-mse", minutes=1)
    [question] = quiz["questions"]
    path, key = f"/questions/{question['id']}", ardoise.keys(question)["mse"]
    form = {"part-mse": key, "quiz_id": quiz["id"], "request_id": "r"}
    method, address, request = {
        "whole draft": ("PUT", f"/api/v1{path}/draft", {"json": {"answers": {"mse": key}}}),
        "boxes": ("PATCH", f"/api/v1{path}/draft", {"json": {"boxes": [{"part": "mse", "text": key}]}}),
        "form": ("POST", f"{path}/draft", {"data": form}),
        "answer": ("POST", f"/api/v1{path}/answers", {"json": {"answers": {"mse": key}, "request_id": "r"}}),
        "form's answer": ("POST", f"{path}/answer", {"data": form}),
    }[route]
    ardoise.save(question, {"mse": "1000"})
    ardoise.wait(seconds=90)
    assert (results(ardoise, quiz)["score"], standing_events(ardoise)) == (0, [("reschedule", None)])
    queued(ardoise, 20, method, address, **request)
    assert results(ardoise, quiz)["score"] == 0
    assert queued(ardoise, 31, method, address, **request) < 400
    done = results(ardoise, quiz)
    assert (done["score"], done["finished_at"]) == (1, quiz["deadline"])
    assert (done["questions"][0]["standing"], standing_events(ardoise)) == ("unaided", [("review", 3)])
    ardoise.agrees_with_its_log()


def test_saves_overtaken_by_handing_in_leave_the_schedule_as_if_they_had_come_first(ardoise):
    quiz = ardoise.quiz("line-mse", length=3, kind="exam")
    for question in quiz["questions"]:
        ardoise.save(question, {"mse": "1000"})
    ardoise.wait(seconds=30)
    finished_at = ardoise.post(f"/quizzes/{quiz['id']}/hand-in")["finished_at"]
    ardoise.wait(seconds=10)
    for question in quiz["questions"]:
        assert save_after_waiting(ardoise, 5, question, ardoise.keys(question)) == 409
        assert save_after_waiting(ardoise, 15, question, ardoise.keys(question)) == 204
    done = results(ardoise, quiz)
    assert (done["score"], done["finished_at"], standing_events(ardoise)) == (3, finished_at, [("review", 3)])
    ardoise.agrees_with_its_log()


@pytest.mark.parametrize("finish", ["solve", "give_up"])
def test_a_slow_save_does_not_reopen_a_question_that_the_learner_finished(ardoise, finish):
    quiz = ardoise.quiz("line-mse")
    ardoise.wait(seconds=30)
    getattr(ardoise, finish)(*quiz["questions"])
    before = results(ardoise, quiz)
    assert save_after_waiting(ardoise, 10, *quiz["questions"], {"mse": "1000"}) == 409
    assert results(ardoise, quiz) == before


@pytest.mark.parametrize("path", ["/", "/statistics", "/api/v1/study/next", "/api/v1/decks"])
def test_an_expired_exam_reaches_the_schedule_at_any_request_and_on_its_own_day(ardoise, path):
    [question] = ardoise.quiz("wilson", kind="exam", minutes=1)["questions"]
    ardoise.save(question, ardoise.keys(question))
    ardoise.wait(days=20)
    assert ardoise.client.get(path).status_code == 200
    [(card_id,)] = ardoise.sql("SELECT card_id FROM events")
    assert str(ardoise.state({"id": card_id}).last_review_day) == "2027-03-01"


def test_an_expired_exam_reaches_the_schedule_before_the_command_exports_it(ardoise, tmp_path):
    ardoise.now = datetime.now(UTC) - timedelta(hours=1)
    [question] = ardoise.quiz("wilson", kind="exam", minutes=1)["questions"]
    ardoise.save(question, ardoise.keys(question))
    options = ("--deck", "stats::intervalles", "--with-progress")
    invoke(ardoise.folder, "export", tmp_path / "out.apkg", *options, **environment_of(ardoise))
    assert standing_events(ardoise) == [("review", 3)]


@contextmanager
def behind_waitress(ardoise):
    with serving(ardoise) as service:
        yield service.connect


@contextmanager
def behind_gunicorn(ardoise):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        gunicorn(ardoise, listener, "--workers", "1") as (_, connect),
    ):
        yield connect


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells when a connection's last byte came")
@pytest.mark.parametrize("server", [behind_waitress, behind_gunicorn])
@pytest.mark.long
def test_a_real_server_goes_by_the_last_byte_of_a_request_that_waits_for_a_thread(ardoise, server):
    quiz = ardoise.quiz("line-mse", length=3, kind="exam", minutes=1)
    other, in_time, slow = quiz["questions"]
    ardoise.sql("UPDATE quizzes SET deadline = NULL")

    with server(ardoise) as connect, ExitStack() as connections:

        def begin_saving(question):
            """All but the last byte, with a header by which some proxies tell the time."""
            body = json.dumps({"answers": ardoise.keys(question)})
            headers = JSON | {"Content-Length": str(len(body)), "X-Request-Start": "t=1"}
            connection = connections.enter_context(closing(connect()))
            connection.request("PUT", f"/api/v1/questions/{question['id']}/draft", body[:-1], headers)
            return connection

        def save(question):
            connection = begin_saving(question)
            connection.send(b"}")
            return connection

        assert save(other).getresponse().status == 204
        with ardoise.database.writing(ardoise.learner.id) as session:
            row = session.get_one(
                QuizRow, quiz["id"]
            )  # This takes the lock, for which every thread will wait.
            for _ in range(8):
                save(other)
            whole, unfinished = save(in_time), begin_saving(slow)
            time.sleep(0.5)
            row.deadline = datetime.now(UTC) - timedelta(seconds=5)
            time.sleep(0.1)
            unfinished.send(b"}")
        assert (whole.getresponse().status, unfinished.getresponse().status) == (204, 409)
