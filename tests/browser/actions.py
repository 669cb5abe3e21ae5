"""What a learner does in the pages."""

import html
import json
import re
import sqlite3
from contextlib import closing
from uuid import uuid4

import numpy as np
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from ardoise.store.packed_questions import unpacked
from tests.app.own_notes import basic
from tests.engine.reading import floats

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
DEVICES = {"desktop": {"locale": "en-GB"}, "phone": {**PHONE, "color_scheme": "dark"}}
PAGE_OVERFLOW = "Math.max(0, document.documentElement.scrollWidth - document.documentElement.clientWidth)"
CLIPPED = """selector => [...document.querySelectorAll(selector)]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)"""
WAITING = "Object.keys(localStorage).filter(key => /^(waiting|outbox)\\//.test(key)).length"
# Only the serious and critical rules run. The rest of the report is slow to bring out of the page.
VIOLATIONS = """() => {
    const lesser = axe._audit.rules.filter(rule => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(lesser.map(rule => [rule.id, {enabled: false}]));
    return axe.run({rules, resultTypes: ["violations"]}).then(report => report.violations);
}"""


def load_fonts(page):
    """`document.fonts.ready` does not wait for a font that the page has not yet asked for."""
    page.evaluate("Promise.all([...document.fonts].map(font => font.load())).then(() => null)")


def inspect(page):
    page.wait_for_load_state()
    load_fonts(page)
    assert page.evaluate(PAGE_OVERFLOW) == 0, page.url
    assert page.evaluate(CLIPPED, "td .maths, label .maths") == [], page.url
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    assert [(each["id"], each["nodes"][0]["html"]) for each in page.evaluate(VIOLATIONS)] == []


def send_now(page):
    """Sends the ratings that wait for their batch, as a page does when the network comes back."""
    page.evaluate("dispatchEvent(new Event('online'))")


def wait_for_card(page):
    """On screen, and the server has everything."""
    expect(page.locator("#review[aria-busy=false]")).to_be_attached()
    send_now(page)
    expect(page.locator("#review[aria-busy=false][data-saved]")).to_be_attached()


def review_by_keyboard(page, digit):
    wait_for_card(page)
    page.keyboard.press("Space")
    page.keyboard.press(f"Digit{digit}")


def reviews(service):
    return sum(column(service, "SELECT reviews FROM states"))


def column(service, query, *values):
    with closing(sqlite3.connect(service.folder / "ardoise.sqlite3")) as database:
        return [value for (value,) in database.execute(query, values)]


def logged(service):
    return column(service, "SELECT kind FROM events ORDER BY id")


def required_parts(page, service):
    """Of the question on screen, from the database: the browser has no key."""
    return stored_parts(service, page.locator("#answer").get_attribute("data-question"))


def stored_parts(service, question_id):
    [content] = column(service, "SELECT content FROM questions WHERE id = ?", question_id)
    return [part for part in unpacked(json.loads(content))["parts"] if not part["step"]]


def type_values(page, part_id, key):
    """As a French learner reads them off a calculator, with a decimal comma."""
    for index, value in enumerate(np.ravel(floats(key))):
        # Never three decimals on a large value: in English, 100,000 is sent back as ambiguous.
        digits = f"{value:#.6g}" if abs(value) < 100 else f"{value:.4f}"
        page.fill(f"#{part_id}-{index}", digits.replace(".", ","))


def fill_in(page, service):
    for part in required_parts(page, service):
        key = part["expected"]["key"]
        if part["options"]:
            page.check(f"#{part['id']}-{key}")
        elif any(mistake["unless"] for mistake in part["mistakes"]) or part["expected"]["domains"]:
            for index, cell in enumerate(re.sub(r"[][]", "", key).split(",")):
                page.fill(f"#{part['id']}-{index}", cell)
        else:
            type_values(page, part["id"], key)


def start_quiz(page, service, *families, **body):
    body = {"request_id": str(uuid4()), "families": families, "length": len(families), **body}
    page.goto(f"{service.url}/quiz/{service.api('/quizzes', body)['id']}")


def solve(page, service):
    fill_in(page, service)
    page.keyboard.press("Enter")
    expect(page.locator("#feedback h2")).to_contain_text("✓")


def queue(service):
    """The day's cards, in the order of the review."""
    reply = service.api("/study/next?ahead=19")
    return [reply["card"], *reply["upcoming"]]


def prompts(service):
    """The text of `#front` for each of the day's cards, exercises aside."""
    fronts = [card["front"] for card in queue(service) if card["kind"] != "exercise"]
    return [html.unescape(re.sub("<[^>]+>", "", front)).strip() for front in fronts]


def cards_before_exercise(service):
    return [card["kind"] for card in queue(service)].index("exercise")


def add_cards(service, count):
    """The deck `mine`, whose cards ask “Question 0”, “Question 1” and so on."""
    rows = "".join(f"Question {number},a\n" for number in range(count))
    service.upload("/imports?name=mine.csv&deck=mine&header=false", rows.encode())


def add_deck_with_exercise(service, before, after=()):
    """The deck `mine`: a card for each question, on either side of an exercise whose one box is `mse`."""
    notes = [("basic", basic(question)) for question in (*before, *after)]
    notes.insert(len(before), ("exercise", {"family": {"*": "line-mse"}}))
    for kind, fields in notes:
        service.api("/notes", {"request_id": str(uuid4()), "kind": kind, "fields": fields, "deck": "mine"})


def open_exercise(page, cards_before):
    for _ in range(cards_before):
        review_by_keyboard(page, 4)
    expect(page.locator("#answer")).to_be_visible()


def block(page, words):
    """Fails this tab's requests whose address holds the words. Returns a function that lets them through.

    Playwright's routes will not do: a request that a page sends as it goes away sometimes gets past them.
    """
    script = """{
        const send = fetch;
        window.fetch = (address, options) => {
            const words = sessionStorage.getItem("blocked");
            const isBlocked = words && String(address).includes(words);
            return isBlocked ? Promise.reject(new TypeError("Failed to fetch")) : send(address, options);
        };
    }"""
    page.add_init_script(script)
    page.evaluate(f"() => {script}")
    page.evaluate("words => sessionStorage.setItem('blocked', words)", words)
    return lambda: page.evaluate("sessionStorage.removeItem('blocked')")
