"""The path of a new learner who knows half the course, and the pages of the placement test."""

from datetime import timedelta
from random import Random
from types import SimpleNamespace
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.app.installation import START
from tests.browser import actions
from tests.browser.actions import DEVICES, column, inspect
from tests.running import ThreadedService

# The time that a person is taken to need. These figures are the test's own, not the product's estimates.
SECONDS = {
    "read the first screen": 20,
    "set the goal": 45,
    "read the offer": 20,
    "answer a multiple choice": 25,
    "work out an exercise": 100,
    "say I don't know": 12,
    "read the proposal": 60,
    "correct a deck's ticks": 10,
    "read Today": 15,
}
DECK_OF_QUESTION = """
    SELECT deck_id FROM questions, cards JOIN notes ON notes.id = note_id
    WHERE questions.id = ? AND (family LIKE '%:' || notes.id || ':%' OR fields LIKE '%"' || family || '"%')
    AND kind IN ('exercise', 'choice') ORDER BY cards.position LIMIT 1
"""


@pytest.fixture
def clock():
    return SimpleNamespace(now=START)


@pytest.fixture
def service(folder, clock):
    with ThreadedService(folder, lambda: clock.now, Random(1)) as running:
        yield running


def press(page, selector):
    with page.expect_navigation():
        page.click(selector)


def on_screen(page):
    return page.locator("#answer").get_attribute("data-question")


def served_today(service):
    """Answers every card of the queue, and returns them."""
    served = []
    while card := service.api("/study/next?ahead=0")["card"]:
        served.append(card)
        body = {"request_id": str(uuid4()), "card_id": card["id"], "seq": card["seq"]}
        if card["kind"] == "exercise":
            body["answers"] = {
                part["id"]: part["expected"]["key"]
                for part in actions.stored_parts(service, card["question"]["id"])
            }
        service.api("/study/answers", body if "answers" in body else body | {"rating": 4})
    return served


def test_a_learner_who_knows_half_the_course_studies_only_the_rest_within_20_minutes(
    service, clock, open_page
):
    def spend(step):
        clock.now += timedelta(seconds=SECONDS[step])

    cards = column(service, "SELECT id FROM cards ORDER BY position")
    deck_of = dict(zip(cards, column(service, "SELECT deck_id FROM cards ORDER BY position"), strict=True))
    known_decks = {deck_of[card] for card in cards[: len(cards) // 2]}
    lacking = {card for card in cards if deck_of[card] not in known_decks}
    assert 0.4 <= len(lacking) / len(cards) <= 0.5

    page = open_page(service.url, locale="en-GB", **actions.PHONE)
    spend("read the first screen")
    press(page, "main a:has-text('Set a goal')")
    spend("set the goal")
    page.fill("#day", str(START.date() + timedelta(weeks=3)))
    press(page, "button:has-text('Save the goal')")
    spend("read the offer")
    press(page, "button:has-text('Start the test')")

    while not page.locator("#proposal").count():
        if column(service, DECK_OF_QUESTION, on_screen(page))[0] in known_decks:
            is_choice = all(part["options"] for part in actions.required_parts(page, service))
            spend("answer a multiple choice" if is_choice else "work out an exercise")
            actions.fill_in(page, service)
            press(page, "#check")
        else:
            spend("say I don't know")
            press(page, "#pass")

    spend("read the proposal")
    boxes = page.locator("[name=skill]").evaluate_all(
        "all => all.map(box => [parseInt(box.value), box.checked])"
    )
    assert [deck for deck, is_ticked in boxes if is_ticked and deck not in known_decks] == []
    found = [is_ticked for deck, is_ticked in boxes if deck in known_decks]
    assert sum(found) >= 2 / 3 * len(found)
    for deck in {deck for deck, is_ticked in boxes if deck in known_decks and not is_ticked}:
        spend("correct a deck's ticks")
        panel = page.locator(f"details:has([value^='{deck}:'])")
        if panel.get_attribute("open") is None:
            panel.locator("summary").click()
        panel.locator("[data-all]").check()
    expect(page.locator("#tally")).to_have_text(f"Cards to skip: {len(cards) - len(lacking)}")
    assert actions.logged(service) == []
    press(page, "button:has-text('Confirm')")

    spend("read Today")
    expect(page.locator("#known-report")).to_contain_text(
        f"{len(cards) - len(lacking)} cards marked as known"
    )
    press(page, "main a.primary[href^='/review']")
    actions.wait_for_card(page)
    assert clock.now - START <= timedelta(minutes=20)

    assert {card["id"] for card in service.api("/cards?state=new&limit=1000")["cards"]} == lacking
    served = {card["id"] for card in served_today(service)}
    assert len(served) >= 5
    assert served <= lacking


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.main_flow
def test_the_pages_fit_and_survive_back_and_a_second_tab(service, open_page, device):
    page = open_page(f"{service.url}/placement", **DEVICES[device])
    inspect(page)
    press(page, "main .primary")
    inspect(page)
    first, other = on_screen(page), open_page(page.url, **DEVICES[device])
    actions.fill_in(page, service)
    press(page, "#check")
    second = on_screen(page)
    assert second != first

    press(other, "#pass")
    expect(other.locator("main [role=alert]")).to_be_visible()
    assert on_screen(other) == second
    page.go_back()
    expect(page.locator("#answer")).to_have_attribute("data-question", second)

    press(page, "#check")
    expect(page.locator("#feedback")).to_be_visible()
    assert on_screen(page) == second
    press(page, ".tools button")
    inspect(page)
    assert column(service, "SELECT outcome FROM questions ORDER BY id") == ["unaided", "unfinished"]


def test_after_back_each_tick_stays_with_its_own_skill(service, open_page):
    def ticked():
        return page.locator("[name=skill]:checked").evaluate_all("all => all.map(box => box.value)")

    page = open_page(f"{service.url}/placement", locale="en-GB", **actions.PHONE)
    press(page, "main .primary")
    press(page, "#pass")
    press(page, ".tools button")
    deck = page.locator("#proposal details").first
    deck.locator("summary").click()
    deck.locator("[data-all]").check()
    chosen = ticked()
    press(page, "a:has-text('See the corrections')")
    page.go_back()
    assert ticked() == chosen != []

    press(page, "button:has-text('Confirm')")
    page.go_back()
    expect(page.locator("main")).to_contain_text(f"{len(chosen)} skills are already started or marked")
    assert ticked() == []
