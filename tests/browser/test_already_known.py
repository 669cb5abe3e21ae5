"""“I already know this” in review, by its key."""

from playwright.sync_api import expect

from tests.browser import actions


def test_k_skips_a_new_card_without_using_up_the_day_and_u_brings_it_back(service, open_page):
    page = open_page(f"{service.url}/review", locale="en-GB")
    actions.wait_for_card(page)
    front = page.inner_text("#front")
    page.keyboard.press("k")
    actions.wait_for_card(page)
    expect(page.locator("#status")).to_contain_text("Marked as known.")
    expect(page.locator("#remaining")).to_have_text("Left: 20")
    assert page.inner_text("#front") != front
    page.keyboard.press("u")
    expect(page.locator("#status")).to_contain_text("is no longer marked as known")
    actions.wait_for_card(page)
    assert page.inner_text("#front") == front
    assert actions.logged(service) == ["known", "undo"]


def test_a_card_marked_without_a_connection_is_sent_later(service, open_page):
    page = open_page(f"{service.url}/review", locale="en-GB")
    actions.wait_for_card(page)
    page.context.set_offline(True)
    page.click("#known")
    expect(page.locator("#sending")).to_contain_text("kept on this device")
    assert actions.logged(service) == []
    page.context.set_offline(False)
    actions.wait_for_card(page)
    assert actions.logged(service) == ["known"]


def test_a_check_says_what_it_is_and_cannot_be_skipped_again(service, open_page):
    page = open_page(f"{service.url}/review", locale="en-GB")
    actions.wait_for_card(page)
    today = service.api("/study/day", {})["days"][0]["day"]
    for change in ("known", "reschedule"):
        body = {"request_id": f"first-{change}", "change": change, "card_ids": [2], "due_day": today}
        assert page.request.post(f"{service.url}/api/v1/study/changes", data=body).ok
    page = open_page(f"{service.url}/review", locale="en-GB")
    actions.wait_for_card(page)
    expect(page.locator("#deck-title")).to_contain_text("Checking what you know")
    expect(page.locator("#known")).to_be_hidden()
    page.keyboard.press("k")
    assert page.locator("#status").inner_text() == ""


def test_k_skips_a_new_exercise(service, open_page):
    actions.add_deck_with_exercise(service, ["Before"], ["After"])
    page = open_page(f"{service.url}/review?deck=mine", locale="en-GB")
    actions.open_exercise(page, 1)
    page.keyboard.press("Escape")
    page.keyboard.press("k")
    expect(page.locator("#status")).to_contain_text("Marked as known.")
    actions.wait_for_card(page)
    expect(page.locator("#front")).to_have_text("After")
    assert actions.logged(service)[-1] == "known"
