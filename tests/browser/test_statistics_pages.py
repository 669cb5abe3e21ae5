"""Statistics and personal parameters, on a desktop in the light and on a phone in the dark."""

import re
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.app.installation import Installation
from tests.app.learners import study_for_months, study_in_rounds
from tests.browser import actions
from tests.browser.actions import DEVICES, inspect
from tests.browser.test_layout import UNFOLD
from tests.running import ThreadedService

DAYS = 210
DECIMAL_POINTS = {"desktop": ".", "phone": ","}
OUTSIDE_THEIR_PANEL = """[...document.querySelectorAll('.panel :is(text, circle, rect, .dot, .month)')]
    .filter(mark => {
        const [box, panel] = [mark, mark.closest('.panel')].map(each => each.getBoundingClientRect());
        return box.left < panel.left || box.right > panel.right;
    }).map(mark => mark.outerHTML)"""


@pytest.fixture(scope="module")
def studied_folder(browser, tmp_path_factory):
    ardoise = Installation(tmp_path_factory.mktemp("studied"))
    ardoise.sql("UPDATE users SET time_zone = 'Europe/Paris'")
    ardoise.now = datetime.now(UTC) - timedelta(DAYS)
    study_for_months(ardoise, DAYS)
    ardoise.database.close()
    return ardoise.folder


@pytest.fixture
def studied(studied_folder, tmp_path):
    with ThreadedService(shutil.copytree(studied_folder, tmp_path / "data")) as running:
        yield running


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.main_flow
def test_a_new_learner_is_led_to_a_first_review_and_then_sees_it(service, open_page, device):
    page = open_page(f"{service.url}/settings", **DEVICES[device])
    page.click("a[href$='/parameters']")
    expect(page.locator(".towards-fit")).to_contain_text("0 / 400")
    inspect(page)
    page.click("nav a[href='/statistics']")
    inspect(page)
    page.click("main .primary")
    actions.review_by_keyboard(page, 4)
    actions.wait_for_card(page)
    page.goto(f"{service.url}/statistics")
    expect(page.locator(".calendar [title]")).to_have_count(1)
    expect(page.locator("#forecast rect")).to_have_count(1)
    inspect(page)


@pytest.mark.parametrize("device", DEVICES)
def test_months_of_study_fit_the_page_and_each_figure_has_its_numbers(studied, open_page, device):
    page = open_page(f"{studied.url}/statistics", **DEVICES[device])
    page.evaluate(UNFOLD)
    inspect(page)
    assert page.evaluate(OUTSIDE_THEIR_PANEL) == []
    expect(page.locator("[role=img] ~ details table")).to_have_count(4)

    due = [cards for cards in studied.api("/statistics")["forecast"].values() if cards]
    assert page.locator("#forecast td").all_inner_texts() == [str(cards) for cards in due]
    heights = page.eval_on_selector_all("#forecast rect", "bars => bars.map(bar => bar.getBBox().height)")
    assert [height / max(heights) for height in heights] == pytest.approx(
        [n / max(due) for n in due], abs=0.01
    )

    page.select_option("[name=deck]", "ml::regression")
    page.click(".statistics-heading button")
    expect(page.locator(".mastery li")).to_have_count(1)
    page.locator(".remedies button").first.click()
    page.wait_for_url(re.compile("/questions/"))


@pytest.mark.parametrize("device", DEVICES)
def test_parameters_are_fitted_and_given_up(service, open_page, device):
    ardoise = Installation(service.folder)
    study_in_rounds(ardoise, [0.5] * 8)
    page = open_page(f"{service.url}/settings/parameters", **DEVICES[device])
    page.click("main .primary")
    expect(page.locator("#last-fit .notice")).to_contain_text("✓")
    [losses], point = ardoise.sql("SELECT loss_in_force, loss_fitted FROM fits"), DECIMAL_POINTS[device]
    ardoise.database.close()
    expect(page.locator(".losses dd")).to_have_text([f"{loss:.4f}".replace(".", point) for loss in losses])
    page.evaluate(UNFOLD)
    inspect(page)
    page.click("form[action$='/defaults'] button")
    expect(page.locator("main strong")).to_have_text(re.compile("default|défaut"))
