"""What a learner does every day, in WebKit and Firefox. The other browser tests do it in Chromium."""

import json

import numpy as np
import pytest
from selenium.common import JavascriptException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from ardoise.store.packed_questions import unpacked
from tests.app.own_notes import basic
from tests.browser.actions import column, logged
from tests.engine.reading import floats

# No test is about speed, and a busy machine is slow to fill the cache of a service worker.
PATIENCE_S = 60
# In one step, since a page may replace an element between two questions about it.
FIND_SHOWN = """const [selector, text] = arguments;
return [...document.querySelectorAll(selector)]
    .find(element => element.checkVisibility() && element.textContent.includes(text));"""


@pytest.fixture(params=["webkit", "firefox"])
def browser(request):
    return request.getfixturevalue(request.param)


def shown(browser, selector, text=""):
    """Waits for an element that can be seen and holds the text."""

    def find(_):
        return browser.execute_script(FIND_SHOWN, selector, text)

    # A page that gives way to another by itself may do so in the middle of a search.
    interruptions = (JavascriptException, StaleElementReferenceException)
    return WebDriverWait(browser, PATIENCE_S, 0.05, interruptions).until(
        find, f"{selector} never showed {text!r}"
    )


def add_card(service, question):
    body = {"request_id": question, "kind": "basic", "fields": basic(question), "deck": "mine"}
    service.api("/notes", body)


def test_cards_are_reviewed_by_pointer_and_by_keyboard(browser, service):
    for question in ("Une", "Deux", "Trois"):
        add_card(service, question)
    browser.get(f"{service.url}/review?deck=mine")
    shown(browser, "#review[aria-busy=false] #front", "Une")
    assert not browser.find_element(By.ID, "back").is_displayed()
    shown(browser, "#reveal").click()
    shown(browser, "#back")
    shown(browser, "[data-rating='4']").click()

    shown(browser, "#review[aria-busy=false][data-saved] #front", "Deux")
    ActionChains(browser).send_keys(Keys.SPACE).perform()
    shown(browser, "#back")
    ActionChains(browser).send_keys("3").perform()

    shown(browser, "#review[aria-busy=false][data-saved] #front", "Trois")
    assert logged(service) == ["review", "review"]
    assert column(service, "SELECT rating FROM events ORDER BY id") == [4, 3]


def test_an_exercise_is_read_as_it_is_typed_then_marked(browser, service):
    quiz = service.api("/quizzes", {"request_id": "quiz", "families": ["ols-line"], "length": 1})
    browser.get(f"{service.url}/quiz/{quiz['id']}")
    [content] = column(service, "SELECT content FROM questions")
    for part in unpacked(json.loads(content))["parts"]:
        for index, value in enumerate([] if part["step"] else np.ravel(floats(part["expected"]["key"]))):
            box = shown(browser, f"#{part['id']}-{index}")
            box.send_keys(f"{value:#.6g}")
    shown(browser, ".part-note math")
    box.send_keys(Keys.ENTER)
    shown(browser, "#feedback h2", "✓")
    assert column(service, "SELECT credit FROM questions") == [1]


def test_a_note_is_written_with_a_preview_then_reviewed(browser, service):
    browser.get(f"{service.url}/notes/new?deck=mine")
    shown(browser, "#editor[aria-busy=false]")
    shown(browser, "textarea[id^=question]").send_keys(r"Que vaut $\bar x$ ?")
    shown(browser, "textarea[id^=answer]").send_keys("La moyenne")
    shown(browser, "#cards .sample mover")
    shown(browser, "#save").click()
    WebDriverWait(browser, 15, 0.05).until(lambda _: service.api("/cards?state=own")["cards"])

    browser.get(f"{service.url}/review?deck=mine")
    shown(browser, "#front mover")
    shown(browser, "#reveal").click()
    shown(browser, "#back", "La moyenne")


def test_a_formula_that_fits_is_not_left_faded_once_its_font_arrives(browser, service):
    # In the wider font that stands in until then, this sum is too long for the card.
    add_card(service, f"${'+'.join('abcdeghknp')}$")
    browser.get(f"{service.url}/review?deck=mine")
    formula = shown(browser, "#front .maths")
    browser.execute_script("return document.fonts.ready.then(() => null)")
    WebDriverWait(browser, 15, 0.05).until(lambda _: formula.get_dom_attribute("tabindex") is None)
