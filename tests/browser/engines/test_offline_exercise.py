"""An exercise whose connection drops, in WebKit and Firefox."""

from selenium.webdriver import Keys

from tests.browser import actions
from tests.browser.engines.test_journeys import browser, shown  # noqa: F401


def test_an_answer_that_cannot_be_checked_is_committed_and_marked_later(browser, service):  # noqa: F811
    actions.add_deck_with_exercise(service, [], ["After"])
    browser.get(f"{service.url}/review?deck=mine")
    box = shown(browser, "#answer #mse-0")
    with service.stopped():
        box.send_keys("1000", Keys.ENTER)
        shown(browser, "[data-give-up]")
        shown(browser, "#exercise #mse-0").send_keys(Keys.ENTER)
        shown(browser, "[data-own] code", "1000")
        shown(browser, "[data-continue]").click()
        shown(browser, "#front", "After")
    shown(browser, "#reports a")
    assert actions.column(service, "SELECT rating FROM events") == [1]
