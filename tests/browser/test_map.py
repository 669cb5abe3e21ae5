"""From the map to a skill, and back to a map that has moved."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.app import own_notes
from tests.browser import actions
from tests.course.bundled import DECKS

FIRST, SECOND = (passage.id for passage in DECKS[0].lesson[:2])


@pytest.mark.parametrize("device", actions.DEVICES)
@pytest.mark.main_flow
def test_claiming_one_skill_and_practising_another_moves_the_map(service, open_page, device):
    page = open_page(f"{service.url}/map", **actions.DEVICES[device])
    page.wait_for_function("document.querySelector('.cover img').naturalWidth > 0")
    page.click(f'[data-skill="{FIRST}"] a')
    page.click("#standing form[action='/known'] button")
    expect(page.locator("#standing .chip")).to_have_attribute("data-standing", "claimed")
    page.click("[rel=next]")
    expect(page.locator(f'#needs [data-skill="{FIRST}"]')).to_have_attribute("data-standing", "claimed")
    page.click("#standing .primary")
    actions.wait_for_card(page)
    with page.expect_response("**/study/actions*"):
        actions.review_by_keyboard(page, 3)
    day = datetime.now(UTC).date() + timedelta(21)
    goal = {"date": day.isoformat(), "decks": [DECKS[0].name]}
    assert page.request.put(f"{service.url}/api/v1/goal", data=goal).ok
    page.goto(f"{service.url}/map")
    expect(page.locator("#next-skills li").first).to_have_attribute("data-skill", SECOND)
    expect(page.locator("#next-skills li").first).to_have_attribute("data-standing", "learning")
    expect(page.locator("#readiness .meter [data-standing=claimed]")).to_be_visible()
    actions.inspect(page)


def test_practising_a_deck_s_other_cards_leaves_its_tagged_ones_alone(service, open_page):
    for front, tags in (("tagged", ["bones"]), ("untagged", [])):
        note = {"kind": "basic", "fields": own_notes.basic(front), "deck": "mine", "tags": tags}
        service.api("/notes", {"request_id": front, **note})
    page = open_page(f"{service.url}/map")
    page.click('[data-skill=""] a')
    page.click("#standing .primary")
    actions.wait_for_card(page)
    actions.review_by_keyboard(page, 4)
    page.wait_for_url("**/review/done?deck=mine&skill=")
    assert service.api("/study/next?deck=mine")["card"]["front"] == "<p>tagged</p>"
