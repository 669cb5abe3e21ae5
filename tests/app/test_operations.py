"""Running as a server: where it listens, its health, its log and its stop."""

import hashlib
import json
import logging
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from ardoise.services.access import administration, credentials
from ardoise.store.database import Database
from ardoise.web import logs
from tests.app.installation import PASSWORD
from tests.running import COMMAND, environment_of, exchange, run, serving, wait_until

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(sys.platform != "linux", reason="needs signals, and all of 127.0.0.0/8"),
]

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PUBLIC_URL = "https://cards.example.org"


@pytest.mark.parametrize(
    ("host", "cause"),
    [("0.0.0.0", "ARDOISE_ACCOUNTS=on"), ("::", "ARDOISE_ACCOUNTS=on"), ("my laptop", "not an IP address")],
)
def test_without_accounts_it_refuses_to_listen_beyond_loopback(tmp_path, host, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:  # Binding first would give another error.
        result = run(tmp_path / "data", "--no-browser", "--host", host, "--port", taken.getsockname()[1])
    assert (result.returncode > 0, result.stdout, cause in result.stderr) == (True, "", True)
    assert not (tmp_path / "data").exists()


def test_a_refusal_to_start_comes_before_any_address(admin):
    admin.invited("student")
    environment = environment_of(admin) | {"ARDOISE_ACCOUNTS": "off"}
    result = run(admin.folder, "serve", "--no-browser", "--port", 0, **environment)
    assert (result.returncode, result.stdout, "Several people" in result.stderr) == (1, "", True)


@pytest.mark.parametrize("host", ["127.0.0.2", "::1"])
def test_solo_mode_is_quiet_on_any_loopback_address_and_refuses_what_a_proxy_relays(ardoise, host, capfd):
    if host == "::1" and not socket.has_dualstack_ipv6():
        pytest.skip("needs IPv6")
    with serving(ardoise, "--host", host) as service:
        assert host in service.url
        assert exchange(service.connect(), "GET", "/")[0] == 200
        for header in ("X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "Forwarded"):
            assert exchange(service.connect(), "GET", "/", headers={header: "127.0.0.9"})[0] == 403
    assert (service.printed, capfd.readouterr().err) == ("", "")


def test_the_solo_learner_becomes_the_administrator_by_a_link_that_is_printed_until_it_is_used(ardoise):
    ardoise.answer(ardoise.next(), rating=3)
    ardoise.config = replace(ardoise.config, has_accounts=True)
    with serving(ardoise, "--host", "0.0.0.0") as service:
        for_phones, warning, set_up = (service.process.stdout.readline() for _ in range(3))
        assert f":{service.port}/" in for_phones
        assert "127.0.0.1" not in for_phones
        assert "a network that you trust" in warning
        elsewhere = HTTPConnection("127.0.0.2", int(service.port))
        assert exchange(elsewhere, "GET", "/api/v1/decks")[0] == 401
        link, form = set_up.split(service.url)[1].strip(), urlencode({"name": "me", "password": PASSWORD})
        assert [exchange(elsewhere, "POST", link, form, FORM)[0] for _ in range(2)] == [303, 404]
    assert ardoise.sql("SELECT name, is_admin FROM users JOIN events ON user_id = users.id") == [("me", True)]
    with serving(ardoise) as service:
        pass
    assert service.printed == ""


def fail_to_sign_in_through_a_proxy(connection):
    """A visitor may begin the header with anything. The proxy adds the last address."""
    headers = FORM | {"X-Forwarded-For": "127.0.0.8, 127.0.0.9"}
    assert exchange(connection, "POST", "/sign-in", "name=admin&password=wrong", headers)[0] == 422


def is_throttled_as(admin, address):
    return admin.sql("SELECT address_key FROM guesses") == [(hashlib.sha256(address.encode()).hexdigest(),)]


@pytest.mark.parametrize(("public_url", "address"), [(PUBLIC_URL, "127.0.0.9"), (None, "127.0.0.1")])
def test_a_forwarded_address_is_believed_only_behind_a_declared_proxy(admin, public_url, address):
    admin.config = replace(admin.config, public_url=public_url)
    with serving(admin) as service:
        fail_to_sign_in_through_a_proxy(service.connect())
    assert is_throttled_as(admin, address)


def wait_for_the_daily_backup(installation):
    if installation.database.path:
        wait_until(lambda: list(installation.folder.glob("backups/2*-daily.sqlite3.gz")))


@contextmanager
def gunicorn(installation, listener, *options):
    command = [COMMAND.with_name("gunicorn"), "--bind", f"fd://{listener.fileno()}", "--no-control-socket"]
    with subprocess.Popen(
        [*command, "--workers", "2", "--threads", "4", *options, "ardoise.wsgi:app"],
        env=os.environ | environment_of(installation),
        pass_fds=[listener.fileno()],
    ) as process:

        def connect():
            connection = HTTPConnection("127.0.0.1")
            connection.sock = socket.socket(listener.family)
            connection.sock.settimeout(60)
            connection.sock.connect(listener.getsockname())
            return connection

        try:
            yield process, connect
        finally:
            process.terminate()
    assert process.returncode == 0


def test_gunicorn_serves_a_proxy_on_a_unix_socket_and_its_workers_inherit_no_connection(admin, capfd):
    admin.config = replace(admin.config, public_url=PUBLIC_URL)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(admin.folder / "socket"))
        listener.listen()
        with gunicorn(admin, listener, "--preload") as (parent, connect):
            assert exchange(connect(), "GET", "/static/icon.svg")[0] == 200
            if admin.database.path:
                assert "sqlite" not in subprocess.check_output(
                    ["ls", "-l", f"/proc/{parent.pid}/fd"], text=True
                )
            else:
                others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() OFFSET 1"
                wait_until(lambda: admin.sql(others) == [])
            fail_to_sign_in_through_a_proxy(connect())
            wait_for_the_daily_backup(admin)
    assert is_throttled_as(admin, "127.0.0.9")
    assert "INFO POST /sign-in 422" in capfd.readouterr().err


def test_solo_mode_refuses_what_a_proxy_relays_to_gunicorn(ardoise):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        gunicorn(ardoise, listener, "--preload") as started,
    ):
        _, connect = started
        assert exchange(connect(), "GET", "/health")[0] == 200
        assert exchange(connect(), "GET", "/health", headers={"X-Forwarded-For": "127.0.0.9"})[0] == 403


@pytest.mark.parametrize("peer", ["", "localhost"])
def test_solo_mode_refuses_a_unix_socket(ardoise, peer):
    assert ardoise.client.get("/", environ_overrides={"REMOTE_ADDR": peer}).status_code == 403


def test_health_and_error_pages_work_without_the_database_and_say_nothing_of_it(admin, monkeypatch, caplog):
    visitor = admin.visitor().client
    assert visitor.get("/health").json == {"status": "ok"}
    gone = admin.folder / "gone"
    (gone / "ardoise.sqlite3").mkdir(parents=True)
    url = admin.config.database_url and f"postgresql://ardoise:hunter2@/gone?host={gone}"
    with monkeypatch.context() as patch:
        patch.setattr(admin.database, "engine", Database(gone, url).engine)
        for client in (visitor, admin.client):
            reply = client.get("/health")
            assert (reply.status_code, reply.json) == (503, {"status": "unavailable"})
        page = admin.client.get("/", headers={"Accept-Language": "fr"})
        assert (page.status_code, "voir le journal du serveur" in page.text) == (503, True)
        assert "gone" not in page.text
        assert admin.database.name not in page.text
    assert ("connection" if url else "unable to open database file") in caplog.text
    assert "hunter2" not in caplog.text
    assert admin.client.get("/").status_code == 200


@pytest.mark.parametrize("password", ["hunter2", "a@hunter2", "a@b/hunter2"])
def test_a_failed_connection_does_not_print_its_password(tmp_path, password):
    url = f"postgresql://ardoise:{password}@/cards?host={tmp_path}"
    result = run(tmp_path, "users", ARDOISE_DATABASE_URL=url)
    assert ("%40" if "@" in password else "cannot be reached") in result.stderr
    assert "hunter2" not in result.stderr


def test_the_log_has_a_line_for_each_request_and_the_cause_of_a_fault_but_no_secret(admin, capfd):
    token = credentials.make_token(admin.database, admin.learner, "script", admin.now)
    secret = administration.invite(admin.database, admin.learner, "class", 5, admin.now)
    cookie, form = (
        admin.client.get_cookie("ardoise").value,
        urlencode({"name": "zebra", "password": PASSWORD}),
    )
    with serving(admin) as service:
        exchange(service.connect(), "GET", "/cards?q=zebra", headers={"Cookie": f"ardoise={cookie}"})
        exchange(service.connect(), "GET", "/api/v1/decks", headers={"Authorization": f"Bearer {token}"})
        exchange(service.connect(), "POST", f"/join/{secret}", form, FORM)
        exchange(service.connect(), "GET", f"/join/{secret}/%0Azebra")
        admin.sql("ALTER TABLE credentials RENAME TO mislaid")
        assert exchange(service.connect(), "POST", f"/join/{secret}", form, FORM)[0] == 500
    log = capfd.readouterr().err
    assert [re.sub(r" \d+ms", "", entry) for entry in re.findall(r"(?m)^\S+ (.*)", log)] == [
        "INFO GET /cards 200 user=1",
        "INFO GET /api/v1/decks 200 user=1",
        "INFO POST /join/<secret> 303 user=-",
        "INFO GET - 404 user=-",
        "ERROR Fault in POST /join/<secret>",
        "ERROR POST /join/<secret> 500 user=-",
        "INFO Stopping",
    ]
    assert re.search(r"(?s)Traceback.*(no such table: credentials|\"credentials\" does not exist)", log)
    for private in (token, secret, cookie, "craie", "zebra"):
        assert private not in log


def test_what_a_library_logs_can_neither_forge_an_entry_nor_give_a_secret_away():
    message = (
        f"Error at /join/ab%63 for ardoise_{'5e' * 20} $argon2id$v=19$c2Fs\n2027 INFO forged\r\x1b[2J\u2028"
    )
    entry = logs.Formatter().format(logging.makeLogRecord({"msg": message, "levelname": "ERROR"}))
    assert entry.partition(" ")[2].splitlines() == [
        "ERROR Error at /join/<secret> for ardoise_<secret> <secret>",
        r"    2027 INFO forged\r\x1b[2J\u2028",
    ]


def test_a_link_is_not_passed_on_as_a_referrer(admin):
    secret = administration.invite(admin.database, admin.learner, "class", 1, admin.now)
    assert admin.visitor().client.get(f"/join/{secret}").headers["Referrer-Policy"] == "strict-origin"


def begin_answer(service, card):
    """Once the server has the headers, returns the connection and the body that it waits for."""
    body = json.dumps({"request_id": str(card["id"]), "card_id": card["id"], "seq": 0, "rating": 3}).encode()
    headers = {"Content-Type": "application/json", "Content-Length": len(body), "Expect": "100-continue"}
    connection = service.connect()
    connection.request("POST", "/api/v1/study/answers", headers=headers)
    assert connection.sock.recv(100).startswith(b"HTTP/1.1 100")
    return connection, body


def is_listening(service):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(service.port))) == 0


def test_sigterm_lets_requests_finish_then_closes_the_database(ardoise):
    cards = [card for card in ardoise.get("/cards")["cards"] if card["kind"] == "basic"]
    with serving(ardoise) as service:
        wait_for_the_daily_backup(ardoise)
        (working, first), (arriving, second) = (begin_answer(service, card) for card in cards[:2])
        with ardoise.database.writer().begin():
            working.send(first)
            service.process.terminate()
            wait_until(lambda: not is_listening(service))
        ardoise.database.close()
        arriving.send(second)
        for connection in (working, arriving):
            with closing(connection):
                assert json.load(connection.getresponse())["event"]["seq"] == 1
        assert service.process.wait(60) == 0
    assert not list(ardoise.folder.glob("*-wal"))
    assert ardoise.sql("SELECT count(*) FROM events") == [(2,)]


def test_a_second_signal_gives_up_on_a_request_and_acknowledges_nothing(ardoise):
    card = ardoise.next()
    with serving(ardoise) as service, ardoise.database.writer().begin():
        connection, body = begin_answer(service, card)
        connection.send(body)
        service.process.terminate()
        wait_until(lambda: not is_listening(service))
        service.process.send_signal(signal.SIGINT)
        assert service.process.wait(60) == 0
        with closing(connection), pytest.raises(ConnectionError):
            connection.getresponse()
    assert ardoise.sql("SELECT count(*) FROM events") == [(0,)]
