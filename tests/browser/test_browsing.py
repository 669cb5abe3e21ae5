import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import PHONE, inspect

DEVICES = {"desktop": {"locale": "en-GB"}, "dark phone": {**PHONE, "color_scheme": "dark"}}
TOO_SMALL = """[...document.querySelectorAll("main :is(.pick, .edit, .button, button, select, .gist)")]
    .filter(target => target.offsetParent && Math.min(target.offsetWidth, target.offsetHeight) < 44)
    .map(target => target.outerHTML)"""


def total(service, query):
    return service.api(f"/cards?limit=0&{query}")["total"]


def check(page):
    inspect(page)
    assert page.evaluate(TOO_SMALL) == []


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.main_flow
def test_cards_are_found_changed_and_read_on_screens_that_fit(service, open_page, device):
    service.api("/study/answers", {"request_id": "first", "card_id": 1, "seq": 0, "rating": 4})
    page = open_page(f"{service.url}/cards", **DEVICES[device])
    page.check("[name=all]")
    expect(page.locator("#ticked output")).to_have_text(str(total(service, "")))
    page.uncheck("[name=card] >> nth=1")
    expect(page.locator("#ticked output")).to_have_text("24")
    page.select_option("[name=change]", "reschedule")
    expect(page.locator("[name=due_day]")).to_be_visible()
    expect(page.locator("[name=tags]")).to_be_hidden()
    check(page)
    page.select_option("[name=change]", "suspend")
    page.click(".bulk-bar button")
    expect(page.locator("#report")).to_contain_text(re.compile("24 (cards suspended|cartes suspendues)"))
    assert total(service, "state=suspended") == 24
    page.click("#report button")
    page.wait_for_url("**undone=")
    assert total(service, "state=suspended") == 0
    page.click(".gist >> nth=0", position={"x": 20, "y": 20})
    expect(page.locator(".card-history li")).to_have_count(2)
    check(page)
    page.click(".way-out")
    page.fill("[name=q]", "zzz")
    expect(page.locator(".no-cards")).to_be_visible()
    check(page)


def test_the_list_and_the_address_follow_the_typing_and_a_late_reply_never_wins(service, open_page):
    page = open_page(f"{service.url}/cards")
    held = []
    page.route("**/results?q=marge", lambda route: held.append(route))
    with page.expect_request("**/results?q=marge"):
        page.fill("[name=q]", "marge")
    page.fill("[name=q]", "gini")
    count = f"{total(service, 'q=gini')} cartes"
    expect(page.locator("#summary")).to_have_text(count)
    held[0].fulfill(body='<h2 id="summary">late</h2>', content_type="text/html")
    page.evaluate("fetch('/api/v1/settings').then(reply => reply.text())")
    expect(page.locator("#summary")).to_have_text(count)
    expect(page.locator("[name=q]")).to_be_focused()
    expect(page.locator("#unreachable")).to_be_hidden()
    page.select_option("[name=deck]", "ml::svm")
    expect(page).to_have_url(f"{service.url}/cards?q=gini&deck=ml%3A%3Asvm")
    expect(page.locator("#add-card")).to_have_attribute("href", re.compile("deck=ml%3A%3Asvm$"))

    page.context.set_offline(True)
    page.fill("[name=q]", "marge")
    expect(page.locator("#unreachable")).to_be_visible()
    page.context.set_offline(False)
    page.unroute_all()
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_have_text(f"{total(service, 'q=marge&deck=ml::svm')} cartes")
    expect(page.locator("#unreachable")).to_be_hidden()


def test_a_double_tap_sends_one_form(service, open_page):
    page = open_page(f"{service.url}/cards/1")
    page.select_option("select[name=change]", "tag")
    went = page.evaluate("""() => {
        const went = [];
        addEventListener("submit", event => { went.push(!event.defaultPrevented); event.preventDefault() });
        for (const _ of [1, 2]) document.querySelector("#schedule .action-fields button").click();
        return went;
    }""")
    assert went == [True, False]


def test_the_keyboard_alone_searches_and_changes_cards_without_script(service, open_page):
    page = open_page(f"{service.url}/cards", java_script_enabled=False, locale="en-GB")
    page.fill("[name=q]", "gini")
    page.keyboard.press("Enter")
    page.wait_for_url("**q=gini*")
    expect(page.locator(".bulk-bar")).to_be_hidden()
    page.press("[name=all]", "Space")
    page.keyboard.press("Enter")
    expect(page.locator("[name=change]")).to_be_focused()
    for key in ("ArrowDown", "ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#report")).to_contain_text(f"{total(service, 'q=gini')} cards suspended.")
