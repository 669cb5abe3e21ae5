"""`ardoise serve --phone`, and finding this computer's address. Every socket is bound to loopback."""

import socket
import webbrowser
from ipaddress import ip_address
from queue import Queue
from types import SimpleNamespace
from urllib.parse import urlencode

import ifaddr
import pytest

from ardoise.services.access import interfaces
from ardoise.services.maintenance import backups
from ardoise.web import logs, server
from tests.app.installation import PASSWORD
from tests.phones import LAPTOP, plug_in
from tests.running import environment_of, exchange, invoke, serving

pytestmark = pytest.mark.sqlite

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PROXY = "https://192.168.1.20:8643"


@pytest.fixture
def command(ardoise, monkeypatch):
    """Runs a command with no setting but the data. `serve` binds loopback, whatever it asks for, and ends."""
    plug_in(monkeypatch, LAPTOP)
    seen, listen = SimpleNamespace(opened=Queue()), server.listen

    def listen_on_loopback(config, host, _port):
        listener = listen(config, ip_address("127.0.0.1"), 0)
        seen.host, seen.port = str(host), listener.getsockname()[1]
        return listener

    def announce_and_stop(app, _listener, announce):
        seen.status = app.test_client().get("/api/v1/decks").status_code
        announce()

    monkeypatch.setattr(server, "listen", listen_on_loopback)
    monkeypatch.setattr(server, "run", announce_and_stop)
    monkeypatch.setattr(backups, "start_daily", lambda _database: None)
    monkeypatch.setattr(logs, "configure", lambda _config: None)
    monkeypatch.setattr(webbrowser, "open", seen.opened.put)

    def command(*arguments, **environment):
        settings = environment_of(ardoise) | {"ARDOISE_ACCOUNTS": ""} | environment
        result = invoke(ardoise.folder, *arguments, **settings)
        if result.returncode == 0 and arguments[0] in ("serve", "--phone"):
            seen.first_page = seen.opened.get(timeout=60)
        return SimpleNamespace(**vars(seen), code=result.returncode, text=result.stdout + result.stderr)

    return command


@pytest.mark.parametrize(
    ("arguments", "environment", "host", "status"),
    [
        (["serve"], {}, "127.0.0.1", 200),
        (["serve", "--phone"], {}, "0.0.0.0", 401),
        (["--phone"], {"ARDOISE_ACCOUNTS": "off"}, "0.0.0.0", 401),
        (["serve", "--phone", "--host", "192.168.1.20"], {}, "192.168.1.20", 401),
        (["serve", "--phone", "--url", PROXY], {}, "127.0.0.1", 401),
        (["serve", "--phone"], {"ARDOISE_URL": PROXY}, "127.0.0.1", 401),
    ],
)
def test_phone_asks_for_a_password_and_listens_to_the_network_unless_a_proxy_does(
    command, arguments, environment, host, status
):
    started = command(*arguments, **environment)
    assert (started.code, started.host, started.status) == (0, host, status)


def test_the_first_start_opens_the_set_up_link_and_names_the_wifi_before_the_bridge(command):
    started = command("serve", "--phone")
    _, for_phones, warning, steps, set_up = started.text.splitlines()
    assert for_phones == (
        f"From a phone on the same network, open http://192.168.1.20:{started.port}/ (wlp2s0). "
        f"If that fails, try http://172.17.0.1:{started.port}/ (docker0)."
    )
    assert "a network that you trust" in warning
    assert steps.endswith(f"http://127.0.0.1:{started.port}/phone")
    assert set_up.endswith(started.first_page)
    assert started.first_page.startswith(f"http://127.0.0.1:{started.port}/join/")


def test_a_later_start_asks_for_no_new_password(command, admin):
    started = command("serve", "--phone")
    assert ("/join/" in started.text, started.first_page) == (False, f"http://127.0.0.1:{started.port}/")
    assert command("serve").status == 200
    admin.invited("student")
    refused = command("serve")
    assert (refused.code, "ardoise serve --phone" in refused.text) == (1, True)


def test_the_terminal_says_when_no_phone_can_connect(command, monkeypatch):
    assert "No phone can reach 127.0.0.1" in command("serve", "--phone", "--host", "localhost").text
    plug_in(monkeypatch, LAPTOP[:1])
    assert "seems to be on no network" in command("serve", "--phone").text


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--url", PROXY], "--url opens Ardoise"), (["--phone", "--url", "laptop"], "--url must be an address")],
)
def test_a_proxy_needs_accounts_and_a_whole_address(command, options, cause):
    refused = command("serve", *options)
    assert (refused.code, cause in refused.text) == (1, True)


@pytest.mark.parametrize("name", ["invite", "reset-password"])
def test_a_printed_link_follows_the_latest_start_and_the_present_network(command, monkeypatch, name):
    assert "ardoise serve --phone" in command(name).text
    port = command("serve", "--phone").port
    assert command(name).text.startswith(f"http://192.168.1.20:{port}/join/")
    plug_in(monkeypatch, [("wlp2s0", "10.0.0.7")])
    assert command(name).text.startswith(f"http://10.0.0.7:{port}/join/")
    command("serve", "--phone", "--url", PROXY)
    assert command(name).text.startswith(f"{PROXY}/join/")
    public = {"ARDOISE_ACCOUNTS": "on", "ARDOISE_URL": "https://cards.example.org"}
    assert command(name, **public).text.startswith("https://cards.example.org/join/")
    command("serve")
    assert "Accounts are off" in command(name).text


@pytest.mark.parametrize("damage", ["", "[]", '{"host": "laptop", "port": 1, "url": null}'])
def test_a_damaged_record_of_the_latest_start_is_ignored(command, ardoise, damage):
    (ardoise.folder / "last-start.json").write_text(damage)
    assert command("invite", ARDOISE_ACCOUNTS="on").text.startswith("http://127.0.0.1:8642/join/")


def test_a_solo_learner_keeps_their_history_and_goes_from_the_password_to_the_steps(ardoise):
    ardoise.answer(ardoise.next(), rating=3)
    with serving(ardoise, "--phone", "--host", "127.0.0.1") as service:
        *_, set_up = (service.process.stdout.readline() for _ in range(3))
        connection = service.connect()
        form = urlencode({"name": "me", "password": PASSWORD})
        connection.request("POST", set_up.split(service.url)[1].strip(), form, FORM)
        assert connection.getresponse().headers["Location"] == "/phone"
        connection.close()
        assert exchange(service.connect(), "GET", "/api/v1/decks")[0] == 401
    assert ardoise.sql("SELECT name, is_admin FROM users JOIN events ON user_id = users.id") == [("me", True)]


LINUX = [
    ("lo", "127.0.0.1"),
    ("br-3f2a9c", "192.168.16.1"),
    ("tun0", "10.8.0.2"),
    ("enp3s0", "10.0.0.5"),
    ("wlp2s0", ("fe80::1", 0, 3)),
    ("wlp2s0", "172.20.10.2"),
]
MACOS = [("lo0", "127.0.0.1"), ("bridge100", "192.168.64.1"), ("utun4", "10.5.0.2"), ("en0", "10.0.0.5")]
WINDOWS = [
    ("vEthernet (WSL)", "172.28.0.1", "Hyper-V Virtual Ethernet Adapter"),
    ("Ethernet 2", "192.168.56.1", "VirtualBox Host-Only Ethernet Adapter"),
    ("Ethernet", "169.254.7.9", "Realtek PCIe GbE Family Controller"),
    ("Connexion au réseau local* 2", "192.168.137.1", "Microsoft Wi-Fi Direct Virtual Adapter"),
    ("Wi-Fi", "192.168.1.20", "Intel(R) Wi-Fi 6 AX201 160MHz"),
]


@pytest.mark.parametrize(
    ("adapters", "real", "others"),
    [
        (LINUX, ["wlp2s0", "enp3s0"], {"br-3f2a9c", "tun0"}),
        (MACOS, ["en0"], {"bridge100", "utun4"}),
        (WINDOWS, ["Wi-Fi"], {"vEthernet (WSL)", "Ethernet 2", "Connexion au réseau local* 2"}),
        ([("mesh", "100.101.1.2"), ("br0", "192.168.1.2")], ["br0"], {"mesh"}),
    ],
)
def test_real_networks_come_before_bridges_and_tunnels(monkeypatch, adapters, real, others):
    plug_in(monkeypatch, adapters)
    names = [each.name for each in interfaces.listing()]
    assert (names[: len(real)], set(names[len(real) :])) == (real, others)


def test_the_real_list_is_read_with_no_socket_and_no_name_lookup(monkeypatch):
    for name in ("socket", "getaddrinfo", "gethostbyname", "getfqdn"):
        monkeypatch.delattr(socket, name)
    assert not any(each.address.is_loopback for each in interfaces.listing())
    assert "127.0.0.1" in [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips]


def test_a_system_that_refuses_the_list_has_no_address(monkeypatch):
    def refuse():
        raise PermissionError

    monkeypatch.setattr(ifaddr, "get_adapters", refuse)
    assert interfaces.listing() == []
