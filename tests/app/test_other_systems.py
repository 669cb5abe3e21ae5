"""What Windows, macOS and an old SQLite do differently, each emulated as its test says."""

import mimetypes
import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from ipaddress import ip_address
from pathlib import Path, PureWindowsPath

import pytest

from ardoise.config import Config
from ardoise.errors import RefusalError
from ardoise.services.maintenance import backups
from ardoise.web import server
from ardoise.web.app import create_app
from tests.app.populated import contents, held
from tests.running import COMMAND, Service, environment_of, exchange, invoke, run

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(sys.platform != "linux", reason="the emulations rely on Linux"),
]


@pytest.mark.parametrize(
    ("suffix", "media_type"),
    [(".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml"), (".woff2", "font/woff2")],
)
def test_static_files_keep_their_type_whatever_the_registry_says(ardoise, suffix, media_type):
    mimetypes.add_type("text/plain", suffix)  # As Python does with each entry of the Windows registry.
    app = create_app(ardoise.config, ardoise.database)
    file = next(Path(app.static_folder).rglob(f"*{suffix}")).relative_to(app.static_folder)
    with app.test_client().get(f"/static/{file}") as reply:
        assert reply.mimetype == media_type


def redirected_on_windows(folder, *arguments):
    environment = os.environ | {"ARDOISE_DATA": str(folder), "PYTHONIOENCODING": "cp1252"}
    return subprocess.run([COMMAND, *arguments], env=environment, capture_output=True, check=True).stdout


def test_questions_sent_to_a_file_are_in_utf_8_whatever_the_code_page(tmp_path):
    arguments = ("question", "derive-slope", "--count", "8", "--seed", "0", "--lang", "fr")
    expected = run(tmp_path, *arguments).stdout
    assert "θ" in expected
    assert redirected_on_windows(tmp_path, *arguments).decode() == expected


def test_a_message_keeps_the_code_page_that_scripts_expect_and_escapes_what_it_lacks(ardoise, tmp_path):
    printed = redirected_on_windows(tmp_path / "new", "export", tmp_path / "é-θ.csv")
    assert r"é-\u03b8.csv" in printed.decode("cp1252")


@pytest.mark.sqlite
def test_a_data_folder_on_a_network_share_is_backed_up(ardoise, tmp_path, monkeypatch):
    """Linux reads //tmp/x as /tmp/x. To Windows it is a share, whose server is a URI's authority."""
    monkeypatch.setattr(Path, "as_uri", lambda path: PureWindowsPath(str(path)).as_uri())
    backups.back_up(Config(Path(f"/{ardoise.folder}")), tmp_path / "out")
    monkeypatch.undo()
    assert contents(tmp_path / "out") == held(ardoise)


@contextmanager
def crowded(ardoise, prelude, connections):
    """A real server started after `prelude`, one connection that it has accepted, and many idle ones."""
    arguments = ("-c", f"{prelude}; from ardoise.cli import main; main()", "serve", "--no-browser")
    with Service(ardoise.folder, sys.executable, arguments, **environment_of(ardoise)) as service:
        with ExitStack() as idle:
            first = service.connect()
            first.connect()
            for _ in range(connections):
                idle.enter_context(socket.create_connection(("127.0.0.1", int(service.port))))
            for _ in range(connections):  # The server accepts one connection each time that it wakes.
                first.request("GET", "/static/icon.svg")
                reply = first.getresponse()
                assert (reply.status, b"<svg" in reply.read()) == (200, True)
            yield service, first
        assert exchange(service.connect(), "GET", "/health")[0] == 200


def files_limited_to(soft, hard):
    return f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({soft}, {hard}))"


def test_the_256_files_that_macos_allows_by_default_do_not_hold_back_a_class(ardoise, capfd):
    with crowded(ardoise, files_limited_to(256, 1024), 300) as (service, first):
        assert [exchange(each, "GET", "/")[0] for each in (service.connect(), first)] == [200, 200]
    assert capfd.readouterr().err == ""


def test_under_a_limit_that_cannot_be_raised_the_extra_connections_wait(ardoise, capfd):
    with crowded(ardoise, files_limited_to(256, 256), 300) as (_, first):
        assert exchange(first, "GET", "/")[0] == 200
    log = capfd.readouterr().err
    assert ("reached the connection limit" in log, "Traceback" in log) == (True, False)


WINDOWS_SOCKETS = """
import select, types
from ardoise.web import server

def at_most_512(*lists, real=select.select):
    if any(len(each) > 512 for each in lists[:3]):
        raise ValueError("too many file descriptors in select()")
    return real(*lists)

del select.poll
select.select, server.sys = at_most_512, types.SimpleNamespace(platform="win32")"""


def test_the_server_stays_within_the_512_sockets_that_python_watches_on_windows(ardoise):
    with crowded(ardoise, WINDOWS_SOCKETS, 520) as (_, first):
        assert exchange(first, "GET", "/")[0] == 200


@pytest.mark.parametrize(("first", "second"), [("127.0.0.1", "0.0.0.0"), ("0.0.0.0", "127.0.0.1")])
def test_a_second_server_is_refused_where_the_system_would_let_it_share_the_port(
    tmp_path, monkeypatch, first, second
):
    """With SO_REUSEPORT, Linux binds one address beside all of them, as macOS and Windows always do."""
    monkeypatch.setattr(socket, "create_server", partial(socket.create_server, reuse_port=True))
    config = Config(tmp_path, has_accounts=True)
    with server.listen(config, ip_address(first), 0) as running:
        port = running.getsockname()[1]
        with pytest.raises(RefusalError, match="may be running already"):
            server.listen(config, ip_address(second), port)
    with server.listen(config, ip_address(second), port) as restarted:
        assert restarted.getsockname() == (second, port)


@pytest.mark.sqlite
def test_sqlite_is_asked_to_flush_the_drives_own_cache(ardoise):
    """Only macOS acts on it."""
    assert ardoise.sql("PRAGMA fullfsync") == [(1,)]


def test_an_old_sqlite_is_refused_in_one_sentence_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 35, 5))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.35.5")
    result = invoke(tmp_path / "data", "users")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "needs SQLite 3.36 or newer, and this Python has 3.35.5" in result.stderr
    assert not (tmp_path / "data").exists()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    assert invoke(tmp_path / "data", "users").returncode == 0


def test_an_anki_export_says_that_sqlite_is_too_old_even_on_postgresql(ardoise, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    reply = ardoise.client.get("/api/v1/export?deck=ml::svm")
    assert reply.status_code == 422
    assert "needs SQLite 3.36 or newer" in reply.json["error"]["message"]
