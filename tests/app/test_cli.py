"""The real command."""

import json
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from ardoise_engine import check
from tests.real_anki import import_package
from tests.running import Service, invoke, run, wait_until


@pytest.fixture
def folder(fresh_folder, tmp_path):
    return shutil.copytree(fresh_folder, tmp_path / "data")


def refusal(result):
    assert (result.returncode, result.stdout) == (1, "")
    [message] = result.stderr.splitlines()
    return message


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
def test_with_no_command_it_serves_and_opens_the_browser_then_stops_cleanly(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}.part" && mv "{opened}.part" "{opened}"\n')
    browser.chmod(0o755)
    with Service(tmp_path / "new" / "data", arguments=(), BROWSER=str(browser)) as service:
        assert service.api("/study/next")["card"]["kind"] == "basic"
        wait_until(opened.exists)
        assert opened.read_text().strip() == f"{service.url}/"
    assert service.process.returncode == 0


def test_a_busy_port_is_named(folder):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} cannot be used" in refusal(run(folder, "serve", "--no-browser", "--port", port))


@pytest.mark.long
def test_a_data_folder_that_cannot_be_made_or_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "blocked" / "ardoise.sqlite3").mkdir(parents=True)
    for folder in (tmp_path / "file" / "data", tmp_path / "blocked"):
        message = refusal(run(folder, "serve", "--no-browser", "--port", 0))
        assert str(folder) in message
        assert "ARDOISE_DATA" in message


def test_a_database_from_a_newer_release_is_left_untouched(folder):
    with closing(sqlite3.connect(folder / "ardoise.sqlite3")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (folder / "ardoise.sqlite3").read_bytes()
    assert "newer release" in refusal(run(folder, "serve", "--no-browser", "--port", 0))
    assert (folder / "ardoise.sqlite3").read_bytes() == before


def test_a_corrupt_database_is_left_untouched(folder):
    (folder / "ardoise.sqlite3").write_bytes(b"not a database" * 100)
    assert "not a database" in refusal(run(folder, "export", folder / "out.apkg"))
    assert (folder / "ardoise.sqlite3").read_bytes() == b"not a database" * 100


def test_export_writes_the_deck_and_language_asked_for(folder, tmp_path, anki):
    assert run(folder, "export", tmp_path / "svm.apkg", "--deck", "ml::svm", "--lang", "fr").returncode == 0
    import_package(anki, (tmp_path / "svm.apkg").read_bytes())
    assert list(anki.find_cards("-deck:ml::svm")) == []
    assert anki.find_notes("frontière")


def test_a_failed_export_says_why_and_spares_the_earlier_file(folder, tmp_path):
    out = tmp_path / "out.apkg"
    out.write_text("earlier")
    assert "no deck named “nope”. The decks are: ml::" in refusal(
        invoke(folder, "export", out, "--deck", "nope")
    )
    assert out.read_text() == "earlier"
    assert ".apkg" in refusal(invoke(folder, "export", tmp_path / "out.pdf"))
    assert "Cannot write" in refusal(
        invoke(folder, "export", tmp_path / "no" / "out.apkg", "--deck", "ml::svm")
    )


@pytest.mark.long
def test_the_course_and_each_of_its_exercises_pass_the_authors_check(tmp_path):
    result = invoke(tmp_path, "check")
    assert (result.returncode, result.stderr) == (0, "")
    assert "ml::arbres: no problems" in result.stdout


def test_a_broken_file_fails_the_check_and_imports_nothing(folder, tmp_path):
    file = tmp_path / "mine.md"
    good = '+++\ndeck = "mine"\n+++\n## a\nQ: a\nA: b\n'
    file.write_text(good + "## b\nQ: c\n")
    for command in ("check", "import"):
        assert refusal(invoke(folder, command, file)).startswith(f"{file}:7: b has no A")
    file.write_text(good)
    counts = json.loads(run(folder, "import", file, "--json").stdout)
    assert counts == {
        "notes": 1,
        "cards": 1,
        "reviews": 0,
        "media": 0,
        "updated": 0,
        "unchanged": 0,
        "skipped": [],
    }
    assert "mine.md" in invoke(folder, "undo-import").stdout
    assert "no import to undo" in refusal(invoke(folder, "undo-import"))


def test_question_prints_one_object_a_line_and_makes_no_data_folder(tmp_path):
    folder = tmp_path / "unused"
    assert "split-gain" in invoke(folder, "question", "--list").stdout.splitlines()
    lines = run(folder, "question", "split-gain", "--seed", 4, "--count", 2, "--lang", "fr", "--json").stdout
    first, second = map(json.loads, lines.splitlines())
    assert first.keys() == {"family", "seed", "given", "statement", "solution", "parts"}
    assert (first["seed"], second["seed"]) == (4, 5)
    assert second["statement"] in invoke(folder, "question", "split-gain", "--seed", 5, "--lang", "fr").stdout
    gain = first["parts"][-1]
    assert check(gain["key"], gain["mistakes"]["unweighted"]).status == "incorrect"
    assert "line-mse" in refusal(invoke(folder, "question", "nope"))
    assert not folder.exists()


def test_reviewing_cards_and_marking_answers_import_no_sympy(folder):
    script = (
        "import sys, datetime, pathlib, ardoise_engine\n"
        "from ardoise.services.maintenance import startup\n"
        "from ardoise.web.app import create_app\n"
        "now = datetime.datetime.now(datetime.UTC)\n"
        "from ardoise.config import Config; config = Config(pathlib.Path(sys.argv[1]))\n"
        "app = create_app(config, startup.open_data(config, now))\n"
        "paths = ('/', '/api/v1/study/next', '/quiz/history', '/course/lesson?deck=ml::svm')\n"
        "print([app.test_client().get(path).status_code for path in paths])\n"
        "print(ardoise_engine.check('ln(2)', '0,693').status, 'sympy' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, folder], text=True)
    assert printed.splitlines() == ["[200, 200, 200, 200]", "correct False"]
