"""An interview round, as a candidate takes it."""

import re
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.browser import actions
from tests.browser.actions import DEVICES, inspect
from tests.browser.test_late_scripts import before_the_script

CHAIN = {
    "question": {"*": "Argue"},
    "chain": {"fr": "1. un\n2. deux\n3. trois", "en": "1. one\n2. two\n3. three"},
}


@pytest.fixture
def at_a_chain(service, open_page):
    page = open_page(service.url, locale="en-GB")
    service.api("/notes", {"request_id": str(uuid4()), "deck": "mine", "kind": "chain", "fields": CHAIN})
    actions.start_quiz(page, service, kind="interview", deck="mine", length=1)
    return page


def follow(page, action, *arguments):
    with page.expect_navigation():
        action(*arguments)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.main_flow
def test_a_round_goes_from_the_quiz_page_to_the_missed_links_and_their_lessons(service, open_page, device):
    page = open_page(f"{service.url}/quiz", **DEVICES[device])
    page.check("[value=interview]")
    expect(page.locator("#length")).to_have_value("6")
    expect(page.locator("#topic")).to_be_hidden()
    page.select_option("#round_topic", "ml::evaluation")
    page.fill("#length", "3")
    inspect(page)
    follow(page, page.click, "#set-up .primary")
    inspect(page)
    follow(page, page.click, "#onward")
    inspect(page)
    follow(page, page.click, ".verdicts [value='1']")
    expect(page.get_by_role("timer")).to_be_visible()
    follow(page, page.click, "#answer .quiet")
    follow(page, page.click, "#continue")
    follow(page, page.click, "#onward")
    links = page.locator(".links > li")
    for index in range(links.count()):
        expect(page.locator(".links > li:visible")).to_have_count(index + 1)
        links.nth(index).get_by_role("checkbox").set_checked(index != 1)
        if index == 1:
            inspect(page)
            missed = links.nth(1).locator("strong").first.inner_text()
        page.click("#onward")
    expect(page.locator(".missed-links .ticked > li")).to_have_count(1)
    expect(page.locator(".missed-links .ticked > li")).to_contain_text(missed)
    page.click(".in-lesson summary")
    expect(page.locator(".in-lesson > .content")).to_be_visible()
    inspect(page)
    follow(page, page.click, ".missed-links .actions button")
    follow(page, page.click, ".tools button")
    expect(page.locator("#feedback .missed").first).to_be_visible()
    inspect(page)


def test_ticks_outlast_a_change_of_language_and_a_cut_connection(service, at_a_chain):
    page = at_a_chain
    follow(page, page.keyboard.press, "Space")
    page.keyboard.press("x")
    page.keyboard.press("Space")
    follow(page, page.click, "button[name=language]")
    expect(page.locator(".links > li:visible")).to_contain_text(["un", "deux"])
    page.keyboard.press("Space")
    page.keyboard.press("x")
    expect(page.locator("#onward")).to_contain_text("2 sur 3")
    restore = actions.block(page, "/api/")
    page.keyboard.press("Space")
    expect(page.locator("#unreachable")).not_to_be_empty()
    restore()
    expect(page.locator(".missed-links .ticked > li")).to_contain_text(["deux"])
    page.go_back()
    expect(page.locator("#feedback h2")).to_contain_text("2 sur 3")


def test_a_double_tap_on_the_last_link_does_not_send_the_ticks(at_a_chain):
    page = at_a_chain
    follow(page, page.click, "#onward")
    page.evaluate("addEventListener('submit', () => { window.wasSent = true }, true)")
    page.click("#onward")
    page.dblclick("#onward")
    expect(page.locator("#onward")).to_contain_text("0 of 3")
    assert not page.evaluate("window.wasSent")


def test_no_ticks_can_be_sent_before_their_boxes_have_arrived(at_a_chain):
    page = at_a_chain
    follow(page, page.click, "#onward")
    with before_the_script(page, page.url, "spoken.js"):
        expect(page.locator("#onward")).to_be_disabled()
    expect(page.locator("#onward")).to_be_enabled()


def test_at_zero_the_timer_says_so_and_the_question_stays_open(at_a_chain):
    page = at_a_chain
    page.clock.install()
    page.reload()
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^[01]:\d\d$"))
    page.clock.fast_forward("02:00")
    expect(page.get_by_role("timer")).to_have_text("0:00")
    expect(page.locator("#clock [role=status]")).to_contain_text("Finish your thought")
    follow(page, page.click, "#onward")
    expect(page.locator(".links > li:visible")).to_have_count(1)
