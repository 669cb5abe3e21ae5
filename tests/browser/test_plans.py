"""Settings, a deck's options, cramming and plans, on both devices."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.app.installation import Installation
from tests.browser import actions
from tests.browser.actions import DEVICES, inspect
from tests.running import ThreadedService


@pytest.fixture(params=DEVICES)
def device(request):
    return {**DEVICES[request.param], "locale": "fr-FR"}


@pytest.fixture
def after_a_break(folder):
    ardoise = Installation(folder)
    ardoise.now = datetime.now(UTC) - timedelta(days=30)
    ardoise.settle(language="fr")
    ardoise.own_deck("mine", 120)
    for card in ardoise.get("/cards", limit=999)["cards"][-120:]:
        ardoise.answer({**card, "seq": 0}, rating=4)
    ardoise.database.close()
    with ThreadedService(folder) as running:
        yield running


def test_settings_are_saved_and_a_refusal_keeps_what_was_typed(service, open_page, device):
    page = open_page(service.url, **device)
    page.get_by_role("link", name="Réglages").click()
    inspect(page)
    page.fill("#new_per_day", "7")
    page.fill("#retention", "100")
    page.get_by_role("button", name="Enregistrer").click()
    expect(page.get_by_role("alert")).to_contain_text("99")
    inspect(page)
    page.fill("#retention", "92,5")
    page.select_option("#rollover_hour", "6")
    page.get_by_role("button", name="Enregistrer").click()
    expect(page.get_by_role("status")).to_be_visible()
    saved = {"new_per_day": 7, "retention": 0.925, "rollover_hour": 6, "time_zone": "Europe/Paris"}
    assert service.api("/settings").items() >= saved.items()


def test_an_exam_date_brings_a_plan_whose_limits_are_raised_in_a_click(service, open_page, device):
    page = open_page(f"{service.url}/deck?deck=ml", **device)
    inspect(page)
    page.fill("#exam_day", f"{datetime.now(UTC) + timedelta(days=5):%Y-%m-%d}")
    page.get_by_role("button", name="Enregistrer").click()
    page.wait_for_selector(".exam-plan")
    inspect(page)
    page.goto(service.url)
    expect(page.locator(".exam-plan dd")).to_have_text([re.compile(unit) for unit in ("jours", "min", "%")])
    inspect(page)
    page.click(".exam-plan button")
    expect(page.locator(".exam-plan .error")).to_have_count(0)
    assert service.api("/settings")["new_per_day"] > 20


def test_a_break_brings_a_plan_in_minutes_and_its_first_day_is_short(after_a_break, open_page, device):
    page = open_page(after_a_break.url, **device)
    inspect(page)
    page.get_by_label("10 minutes par jour").check()
    page.click(".hero .primary")
    actions.wait_for_card(page)
    assert 0 < int(re.search(r"\d+", page.inner_text("#remaining"))[0]) < 120
    page.goto(after_a_break.url)
    expect(page.locator(".hero")).to_contain_text("10 minutes par jour")
    inspect(page)


def test_a_cram_repeats_a_miss_ends_and_schedules_nothing(after_a_break, open_page, device):
    states = actions.column(after_a_break, "SELECT due_day FROM states WHERE due_day")
    page = open_page(f"{after_a_break.url}/review/cram?tag=svm.hinge", **device)
    actions.wait_for_card(page)
    page.keyboard.press("Space")
    expect(page.locator("#grades button")).to_have_count(2)
    inspect(page)
    page.keyboard.press("Digit1")
    actions.wait_for_card(page)
    cards = int(re.search(r"\d+", page.inner_text("#remaining"))[0])
    for _ in range(cards):
        actions.review_by_keyboard(page, 3)
    page.wait_for_url("**/done?*")
    inspect(page)
    assert actions.logged(after_a_break)[120:] == ["cram"] * (cards + 1)
    assert actions.column(after_a_break, "SELECT due_day FROM states WHERE due_day") == states
