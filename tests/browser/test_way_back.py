"""From a lesson or the editor back to the review, with the server stopped and no service worker."""

import pytest
from playwright.sync_api import expect

from tests.browser import actions


@pytest.fixture
def page(service, open_page):
    page = open_page(f"{service.url}/review?deck=ml", **actions.PHONE, locale="en-GB")
    actions.wait_for_card(page)
    return page


def test_a_lesson_turns_back_into_the_review_with_its_card_as_it_was(service, page):
    prompt = page.text_content("#front")
    page.click("#reveal")
    page.click("#lesson a")
    page.wait_for_url("**/lesson*")
    with service.stopped():
        page.click(".brand")
        expect(page.locator("#status")).to_contain_text("that page cannot open")
        actions.inspect(page)
        page.get_by_role("link", name="Back to the review").click()
        expect(page.locator("#back")).to_be_visible()
        assert (page.text_content("#front"), page.url) == (prompt, f"{service.url}/review?deck=ml")
        page.click("[data-rating='4']")
        expect(page.locator("#sending")).to_contain_text("1 answer")
    actions.wait_for_card(page)
    assert actions.logged(service) == ["review"]


def test_an_exercise_s_lesson_leads_to_the_same_question_in_the_review(service, page):
    actions.open_exercise(page, actions.cards_before_exercise(service))
    question = page.get_attribute("#answer", "data-question")
    page.click(".to-lesson a")
    page.wait_for_url("**/lesson*")
    with service.stopped():
        page.get_by_role("link", name="Back to the review").click()
        expect(page.locator("#exercise form")).to_have_attribute("data-question", question)


def test_the_editor_closes_once_the_server_is_back(service, page):
    page.keyboard.press("e")
    page.wait_for_url("**/notes/*")
    with service.stopped():
        page.click("#leave")
        expect(page.locator("#status")).to_contain_text("The editor will close")
    actions.wait_for_card(page)
