"""Long work runs in a child process, a few jobs at a time, and reports its progress."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Event

import pytest

from ardoise.errors import StorageError, ThrottledError
from ardoise.services.transfer import durations
from ardoise.web import child_process, long_work, progress_lines
from tests.app import long_jobs
from tests.running import wait_until

LINES = {"Accept": "application/x-ndjson"}
TABLE = "question,answer\nun,one\ndeux,two\n"


def last_line(reply):
    return json.loads(reply.text.splitlines()[-1])


@pytest.mark.long
def test_a_child_gives_the_same_refusal_and_report_and_its_import_can_be_undone(ardoise, monkeypatch):
    def refusal():
        return last_line(ardoise.client.post("/import?name=a.csv&dry_run", data="one\ntwo\n"))

    def report(query=""):
        return ardoise.client.post(f"/api/v1/imports?name=a.csv{query}", data=TABLE).json

    refused, previewed = refusal(), report("&dry_run=true")
    monkeypatch.setattr(long_work, "MOST_SECONDS_IN_PROCESS", -1)
    assert (refusal(), refused.keys()) == (refused, {"refusal", "html"})
    imported = report()
    assert imported | {"id": None} == previewed
    undone = ardoise.client.post(f"/import/{imported['id']}/undo", headers=LINES)
    assert last_line(undone) == {"address": "/import?undone="}
    assert ardoise.get("/imports")["total"] == 0


def test_a_form_sent_by_a_script_gets_its_refusal_as_a_line(ardoise):
    assert "no import 7" in last_line(ardoise.client.post("/import/7/undo", headers=LINES))["refusal"]


def test_the_preview_of_an_exercise_can_come_back_from_a_child(ardoise):
    deck = '+++\ndeck = "d"\n+++\n\n## a\nGiven:\nQ: Six times seven?\nAnswer: n = 6 * 7\n'
    assert "<mn>42</mn>" in last_line(ardoise.client.post("/import?name=a.md&dry_run", data=deck))["html"]


def test_a_fault_after_the_reply_has_begun_is_reported_and_logged(ardoise, monkeypatch, caplog):
    monkeypatch.setitem(ardoise.client.application.config, "PROPAGATE_EXCEPTIONS", False)
    monkeypatch.setattr(long_work.Job, "run", lambda *_: {}["a fault"])
    reply = ardoise.client.post("/import?name=a.csv", data=TABLE)
    assert "Something went wrong in Ardoise" in last_line(reply)["refusal"]
    assert "KeyError: 'a fault'" in caplog.text


def test_a_child_that_fails_or_dies_says_so(ardoise):
    with pytest.raises(RuntimeError, match="KeyError: 'a fault'"):
        child_process.call(ardoise.config, ardoise.learner, long_jobs.fail, None)
    with pytest.raises(StorageError, match=r"cut short.*exit code 9"):
        child_process.call(ardoise.config, ardoise.learner, long_jobs.die, None)


@pytest.mark.sqlite
@pytest.mark.crash
def test_a_child_ends_with_its_parent_and_removes_its_files(tmp_path):
    script = (
        "import sys, pathlib, ardoise.config, ardoise.web.child_process as child;"
        "import tests.app.long_jobs as jobs;"
        "config = ardoise.config.Config(pathlib.Path(sys.argv[1]));"
        "child.call(config, None, jobs.never_end, lambda _, folder: print(folder, flush=True))"
    )
    command, pipe = [sys.executable, "-c", script, tmp_path], subprocess.PIPE
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=pipe, stderr=pipe) as parent:
        left = Path(parent.stdout.readline().decode().strip())
        assert left.is_dir()
        parent.kill()
        parent.communicate(timeout=60)  # The child shares the parent's standard error, until it ends.
    assert not left.parent.exists()


@pytest.mark.parametrize("is_preview", [True, False])
def test_when_its_reader_leaves_a_preview_stops_and_other_work_goes_on(monkeypatch, is_preview):
    has_left, steps = Event(), []

    class Threads(ThreadPoolExecutor):
        def shutdown(self, **options):
            has_left.set()
            super().shutdown(**options)

    def work(_database, _learner, advance):
        advance(1, 4)
        has_left.wait()
        advance(2, 4)
        steps.append("saved")

    monkeypatch.setattr(progress_lines, "ThreadPoolExecutor", Threads)
    lines = progress_lines.following(long_work.Job(None, None, None, work, 0), is_preview)
    assert {"share": 0.25} in lines
    lines.close()
    assert steps == ([] if is_preview else ["saved"])


def test_two_jobs_run_two_wait_and_nobody_takes_every_place():
    line, ran = long_work.Line(), []

    def take_turn(learner_id):
        with line.turn(learner_id):
            ran.append(learner_id)

    with ThreadPoolExecutor() as threads, ExitStack() as running:
        for _ in range(2):
            running.enter_context(line.turn(1))
        with pytest.raises(ThrottledError):
            take_turn(1)
        for learner_id in (2, 3):
            threads.submit(take_turn, learner_id)
        wait_until(lambda: len(line._learner_ids) == 4)
        with pytest.raises(ThrottledError):
            take_turn(4)
        assert ran == []
    assert sorted(ran) == [2, 3]


def test_a_server_that_can_add_threads_replaces_each_that_a_job_holds():
    line, added = long_work.Line(), []
    line.add_threads = added.append
    with line.turn(1), line.turn(2):
        pass
    assert added == [1, 2, 1, 0]


def test_exercises_make_a_small_transfer_long(ardoise):
    database, learner = ardoise.database, ardoise.learner
    as_table, as_package = (durations.of_export(database, learner, None, draws) for draws in (False, True))
    assert as_table < 0.5 < as_package
    assert durations.of_text(b"Q: q\nA: a\n" * 20) < 0.5 < durations.of_text(b"Q: q\nAnswer: x = 1\n" * 20)
