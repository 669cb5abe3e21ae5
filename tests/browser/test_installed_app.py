"""After one visit to Today, the app opens with the server stopped."""

import re
import shutil
from datetime import UTC, datetime, timedelta
from io import BytesIO
from random import Random
from threading import Event
from uuid import uuid4

import pytest
from PIL import Image
from playwright.sync_api import expect

from ardoise.services.access import administration
from ardoise.services.studying import today
from ardoise.web import static_files
from tests.app.own_notes import basic
from tests.browser import actions
from tests.browser.offline import APP, behind_failing_proxy, grade, hanging, kept, new_tab, wait_until_kept
from tests.running import ThreadedService, wait_until

NOON = datetime(2027, 3, 10, 12, tzinfo=UTC)


@pytest.fixture
def service(folder):
    with ThreadedService(folder, clock=lambda: NOON, rng=Random(1)) as running:
        yield running


@pytest.fixture
def visit(service, open_page):
    def visit():
        page = open_page(service.url, **APP)
        wait_until_kept(page)
        return page

    return visit


def add_cards(service, *questions):
    """They are then the learner's only cards."""
    service.fetch("/api/v1/decks/switch", {"deck": "::course", "is_on": False})
    for question in questions:
        body = {"request_id": str(uuid4()), "kind": "basic", "fields": basic(question), "deck": "mine"}
        service.api("/notes", body)


def count(page, name):
    return page.locator(f"[data-count={name}]")


def expect_device_today(page):
    expect(page.locator("main")).to_contain_text("This page comes from your device")


@pytest.mark.main_flow
def test_today_review_and_a_lesson_open_in_a_new_tab(service, visit):
    page = visit()
    remaining = service.api("/study/next")["progress"]["remaining"]
    with service.stopped():
        tab = new_tab(page, service.url)
        expect(tab.locator("#left")).to_have_text(f"{remaining} cards to review")
        expect(tab.locator("#kept-lessons a").first).to_be_visible()
        actions.inspect(tab)
        tab.get_by_role("link", name="Start reviewing").click()
        tab.click("#lesson a")
        expect(tab.locator(".passage math").first).to_be_visible()
        actions.load_fonts(tab)
        tab.get_by_role("link", name="Back to the review").click()
        grade(tab, 4)
        tab.goto(service.url)
        expect(count(tab, "answered")).to_have_text("1")
        expect(tab.locator("#left")).to_have_text(f"{remaining - 1} cards to review")
    expect(tab.locator(".tiles").first).to_be_visible()
    wait_until(lambda: actions.logged(service) == ["review"])


def test_a_day_that_was_done_leads_to_two_more_and_no_further(service, visit):
    page = visit()
    page.request.patch(f"{service.url}/api/v1/settings", data={"new_per_day": 1})
    page.goto(f"{service.url}/review")
    grade(page, 4)
    page.wait_for_url(re.compile("/review/done"))
    wait_until_kept(page)
    start = datetime.now(UTC)
    with service.stopped():
        page.goto(service.url)
        expect(page.get_by_text("Nothing left to review today.")).to_be_visible()
        for days in (1, 2):
            page.context.clock.set_system_time(start + timedelta(days))
            page.goto(service.url)
            expect(count(page, "new")).to_have_text("1")
            expect(count(page, "answered")).to_have_text("0")
            page.get_by_role("link", name="Start reviewing").click()
            expect(page.locator("#reveal")).to_be_visible()
        page.context.clock.set_system_time(start + timedelta(3))
        page.goto(service.url)
        expect(page.get_by_text("This device has no cards for today.")).to_be_visible()
        expect(page.locator("#start")).to_be_hidden()


def test_a_card_keeps_its_image_until_it_is_deleted(service, open_page):
    page, picture = open_page(f"{service.url}/health", **APP), BytesIO()
    Image.new("RGB", (40, 30)).save(picture, "PNG")
    name = page.request.post(f"{service.url}/api/v1/images", data=picture.getvalue()).json()["name"]
    add_cards(service, f"![A square]({name})")
    page.goto(service.url)
    wait_until_kept(page)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    with service.stopped():
        tab = new_tab(page, f"{service.url}/review?deck=mine")
        expect(tab.locator("#front img")).to_have_js_property("naturalWidth", 40)
        part = """async (address) => {
            const reply = await fetch(address, {headers: {Range: "bytes=1-3"}});
            return [reply.status, await reply.text()];
        }"""
        assert tab.evaluate(part, f"/media/{name}") == [206, "PNG"]
        tab.close()
    page.request.post(f"{service.url}/api/v1/decks/delete", data={"deck": "mine"})
    page.reload()
    wait_until_kept(page)
    assert name not in str(kept(page))


def test_a_lesson_that_was_visited_keeps_its_live_figures(service, visit):
    page = visit()
    page.goto(f"{service.url}/course")
    lesson = (
        page.locator("a[href*='/course/lesson'][href*=svm]").first.get_attribute("href").partition("#")[0]
    )
    page.goto(service.url + lesson)
    wait_until(lambda: "svm" in str([a for a in next(iter(kept(page).values())) if "lesson?" in a]))
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    with service.stopped():
        tab = new_tab(page, service.url + lesson)
        expect(tab.locator("[data-figure] fieldset input").first).to_be_enabled()


def test_another_page_says_that_there_is_no_connection_then_opens(service, visit):
    page = visit()
    page.goto(f"{service.url}/settings")
    with service.stopped():
        page.reload()
        expect(page.locator("h1")).to_have_text("No connection")
        expect(page.locator("#kept-lessons a").first).to_be_visible()
        actions.inspect(page)
    expect(page.locator("h1")).to_have_text("Settings")


def test_a_form_that_failed_can_be_sent_again(service, visit):
    page = visit()
    page.goto(f"{service.url}/settings")
    page.fill("[name=new_per_day]", "7")
    with service.stopped():
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text("may not have arrived")
    page.get_by_role("button", name="Send it again").click()
    expect(page.locator("[name=new_per_day]")).to_have_value("7")
    assert service.api("/settings")["new_per_day"] == 7


def test_a_quiz_answer_outlives_a_form_that_failed(service, visit):
    page = visit()
    actions.start_quiz(page, service, "line-mse")
    with service.stopped():
        page.fill("#mse-0", "12.5")
        page.evaluate("document.getElementById('answer').submit()")
        expect(page.locator("h1")).to_have_text("No connection")
    page.get_by_role("button", name="Go back").click()
    expect(page.locator("#mse-0")).to_have_value("12.5")


@pytest.mark.parametrize("status", [502, 503, 504])
def test_a_proxy_s_error_counts_as_no_connection(service, visit, status):
    page = visit()
    with behind_failing_proxy(service, status):
        expect_device_today(new_tab(page, service.url))
        expect(new_tab(page, f"{service.url}/cards").locator("h1")).to_have_text("No connection")


def test_a_connection_that_hangs_counts_as_none(service, visit):
    page = visit()
    with hanging(service):
        tab = new_tab(page, service.url)
        tab.get_by_role("link", name="Start reviewing").click()
        expect(tab.locator("#reveal")).to_be_visible()


def test_a_slow_page_is_awaited_while_the_server_answers(service, visit, monkeypatch):
    page, overview, checked = visit(), today.overview, Event()
    counts = administration.count_users

    def slow_overview(*arguments):
        assert checked.wait(60)
        return overview(*arguments)

    # The second health check comes only after the first has kept the worker waiting.
    checks = iter([lambda: None, checked.set])
    monkeypatch.setattr(today, "overview", slow_overview)
    monkeypatch.setattr(
        administration, "count_users", lambda data: next(checks, checked.set)() or counts(data)
    )
    page.reload()
    assert page.locator("#offline").count() == 0


def test_a_second_visit_fetches_nothing_again_and_keeps_no_other_page(service, visit):
    page = visit()
    before = kept(page)
    actions.start_quiz(page, service, "line-mse")
    page.goto(f"{service.url}/course/lesson?deck=nothing")
    fetched = []
    page.on("request", lambda request: request.resource_type == "fetch" and fetched.append(request.url))
    page.goto(service.url)
    wait_until_kept(page)
    assert [address for address in fetched if "/api/" not in address and "nothing" not in address] == []
    assert kept(page) == before


def test_a_change_of_language_reaches_every_kept_page_and_card(service, visit):
    page = visit()
    page.goto(f"{service.url}/review")
    english = page.locator("#review[aria-busy=false] #front").inner_text()
    page.goto(service.url)
    page.click("[name=language]")
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    wait_until_kept(page)
    [addresses] = kept(page).values()
    with service.stopped():
        for address in ("/", "/cards", next(each for each in addresses if "lesson?" in each), "/review"):
            page.goto(service.url + address)
            expect(page.locator("html")).to_have_attribute("lang", "fr")
        assert page.locator("#review[aria-busy=false] #front").inner_text() != english


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """Changes a script that pages reach only through other scripts' imports."""

    def upgrade():
        folder = shutil.copytree(static_files.FOLDER, tmp_path / "static")
        with (folder / "js/api.js").open("a") as script:
            script.write("document.documentElement.dataset.upgraded = '';\n")
        monkeypatch.setattr(static_files, "FOLDER", folder)

    return upgrade


def is_upgraded(page):
    return page.locator("html[data-upgraded]").count() == 1


def test_an_upgrade_replaces_every_script_and_sends_the_answers_that_waited(service, visit, upgrade):
    add_cards(service, "Un", "Deux", "Trois")
    page = visit()
    [before] = kept(page).values()
    with service.stopped():
        page.goto(f"{service.url}/review?deck=mine")
        for question in ("Un", "Deux"):
            expect(page.locator("#front")).to_have_text(question)
            grade(page, 4)
        expect(page.locator("#front")).to_have_text("Trois")
        page.goto("about:blank")
        upgrade()
    page.goto(service.url)
    wait_until(lambda: actions.logged(service) == ["review", "review"])
    wait_until_kept(page)
    assert is_upgraded(page)
    with service.stopped():
        tab = new_tab(page, f"{service.url}/review?deck=mine")
        expect(tab.locator("#front")).to_have_text("Trois")
        assert is_upgraded(tab)
        [after] = kept(tab).values()
        assert {each for each in before if "/static/" not in each} == set(before) & set(after)
    assert actions.logged(service) == ["review", "review"]


def test_an_interrupted_upgrade_leaves_the_former_version_whole(service, visit, upgrade):
    page = visit()
    with service.stopped():
        upgrade()
    actions.block(page, "/offline/form")
    page.reload()
    assert is_upgraded(page)
    wait_until(lambda: ["/offline/page" in each for each in kept(page).values()] == [True, True])
    with service.stopped():
        tab = new_tab(page, f"{service.url}/review")
        expect(tab.locator("#reveal")).to_be_visible()
        assert not is_upgraded(tab)
        tab.close()
    page.close()
    tab = page.context.new_page()
    tab.goto(service.url)
    wait_until_kept(tab)
    assert len(kept(tab)) == 1


def test_the_browser_reads_the_manifest_without_a_fault(visit):
    page = visit()
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (found["errors"], found["manifest"]["display"]) == ([], "kStandalone")
