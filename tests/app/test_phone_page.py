"""The page “On my phone” in each way of serving, and the address that invitations carry."""

from ipaddress import ip_address

import pytest
from bs4 import BeautifulSoup

from ardoise.config import Listening
from tests.phones import ANDROID, DOCKER, EVERYWHERE, IPHONE, LAPTOP, WIFI, codes_in, plug_in

pytestmark = pytest.mark.sqlite

PUBLIC = "https://cards.example.org"
LOOPBACK = Listening(ip_address("127.0.0.1"), 8642)
COMMAND, HTTPS_ADDS = "ardoise serve --phone", "What HTTPS adds"


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    plug_in(monkeypatch, LAPTOP)


def opened_at(user, origin, peer="127.0.0.1", agent=""):
    """The page, as a signed-in browser at the address `peer` gets it."""
    headers = {"Cookie": f"ardoise={user.client.get_cookie('ardoise').value}", "User-Agent": agent}
    client = user.app.test_client(use_cookies=False)
    reply = client.get("/phone", base_url=origin, headers=headers, environ_base={"REMOTE_ADDR": peer})
    assert reply.status_code == 200
    return reply.text


def test_solo_mode_gives_the_command_and_no_code(ardoise):
    page = ardoise.client.get("/phone").text
    assert (COMMAND in page, "choose a name and a password" in page, codes_in(page)) == (True, True, [])
    assert HTTPS_ADDS in page
    assert ardoise.client.get("/settings").text.count('href="/phone"') == 2


@pytest.mark.parametrize(
    "config", [{"listening": LOOPBACK}, {}, {"listening": EVERYWHERE, "public_url": "http://localhost"}]
)
def test_accounts_that_no_phone_can_reach_give_the_command_and_no_code(ardoise, config):
    page = ardoise.with_accounts(**config).client.get("/phone").text
    assert (COMMAND in page, "choose a name and a password" in page, codes_in(page)) == (True, False, [])


def test_on_the_network_the_code_is_for_the_wifi_and_the_other_addresses_follow(ardoise, monkeypatch):
    admin = ardoise.with_accounts(listening=EVERYWHERE)
    page = admin.client.get("/phone").text
    assert codes_in(page) == [f"{WIFI}/", f"{DOCKER}/"]
    assert ("Sign in as “admin”" in page, HTTPS_ADDS in page, COMMAND in page) == (True, True, False)
    plug_in(monkeypatch, LAPTOP[:1])
    page = admin.client.get("/phone").text
    assert ("on no network" in page, COMMAND in page, codes_in(page)) == (True, False, [])


@pytest.mark.parametrize(
    ("host", "code"), [("10.0.0.5", "http://10.0.0.5:9/"), ("fd00::5", "http://[fd00::5]:9/")]
)
def test_a_chosen_host_is_the_only_address(ardoise, host, code):
    admin = ardoise.with_accounts(listening=Listening(ip_address(host), 9))
    assert codes_in(admin.client.get("/phone").text) == [code]


@pytest.mark.parametrize("origin", ["http://0.0.0.0:8642", "http://laptop:8642"])
def test_an_address_that_may_work_on_this_computer_alone_is_not_passed_on(ardoise, origin):
    assert codes_in(opened_at(ardoise.with_accounts(listening=EVERYWHERE), origin))[0] == f"{WIFI}/"


def test_another_computer_is_shown_the_address_that_it_used_and_no_other(ardoise):
    page = opened_at(ardoise.with_accounts(listening=EVERYWHERE), "http://laptop.local:8642", "192.168.1.31")
    assert codes_in(page) == ["http://laptop.local:8642/"]


def test_behind_https_the_page_tells_how_to_install_on_both_phones(ardoise):
    page = ardoise.with_accounts(public_url=PUBLIC, listening=LOOPBACK).client.get("/phone").text
    assert codes_in(page) == [f"{PUBLIC}/"]
    assert ("In Chrome" in page, "In Safari" in page) == (True, True)
    assert ("Wi-Fi" in page, HTTPS_ADDS in page) == (False, False)


@pytest.mark.parametrize(
    ("agent", "own", "other"), [(ANDROID, "Chrome", "Safari"), (IPHONE, "Safari", "Chrome")]
)
def test_a_phone_gets_its_own_steps_and_is_promised_an_app_only_over_https(ardoise, agent, own, other):
    plain = opened_at(ardoise.with_accounts(listening=EVERYWHERE), WIFI, "192.168.1.31", agent)
    secure = ardoise.with_accounts(public_url=PUBLIC).client.get("/phone", headers={"User-Agent": agent}).text
    for page in (plain, secure):
        assert (f"In {own}" in page, f"In {other}" in page, "Scan the code" in page) == (True, False, False)
    assert ["keep its tab open" in page for page in (plain, secure)] == [True, False]
    assert ["Add Ardoise to its home screen" in page for page in (plain, secure)] == [False, True]


def new_link(admin, path):
    page = admin.submit_form(path, 200, label="class", people=2).text
    return BeautifulSoup(page, "html.parser").select_one("#secret")["value"], page


@pytest.mark.parametrize("path", ["/admin/invitations", "/admin/people/1/reset"])
def test_a_link_made_at_localhost_has_the_address_that_a_phone_reaches_and_its_code(ardoise, path):
    admin = ardoise.with_accounts(listening=EVERYWHERE)
    link, page = new_link(admin, path)
    assert link.startswith(f"{WIFI}/join/")
    assert codes_in(page) == [link, link.replace(WIFI, DOCKER)]
    assert admin.visitor().client.get(link).status_code == 200


def test_a_link_that_no_phone_reaches_has_a_warning_in_place_of_a_code(ardoise):
    link, page = new_link(ardoise.with_accounts(listening=LOOPBACK), "/admin/invitations")
    assert link.startswith("http://localhost/join/")
    assert ("works on this computer only" in page, codes_in(page)) == (True, [])
