"""A student does homework on a phone, from Today to the mark, with either kind of feedback."""

import re
from contextlib import closing
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from ardoise.services.teaching import extra_time
from tests.app.classroom import new_class, new_teacher
from tests.app.installation import PASSWORD, Installation
from tests.app.sitting import assign, given, hand_in, start
from tests.browser import actions
from tests.running import ThreadedService


@pytest.fixture
def room(folder):
    installation = Installation(folder)
    with closing(installation.database):
        yield new_class(new_teacher(installation.with_accounts()), students=["student"])


@pytest.fixture
def service(room):
    with ThreadedService(room.teacher.folder, lambda: room.teacher.now, has_accounts=True) as running:
        yield running


def begin(service, open_page, language):
    page = open_page(service.url, viewport={"width": 360, "height": 740}, locale=language)
    page.fill("#name", "student")
    page.fill("#password", PASSWORD)
    page.keyboard.press("Enter")
    for step in ("#homework .to-do a", "main form button"):
        expect(page.locator(step)).to_be_visible()
        actions.inspect(page)
        page.click(step)
    return page


def answer(page, number):
    expect(page.locator("main .progress")).to_contain_text(f"Question {number}")
    actions.inspect(page)
    if page.locator("main [type=radio]").count():
        page.get_by_label("Lima").check()
    else:
        total = 7351900000 + given({"statement": page.inner_text(".statement")})
        page.fill("[name=part-total]", str(total))
    page.click("#answer button.primary")


@pytest.mark.main_flow
def test_with_feedback_at_once_each_answer_is_marked(room, service, open_page):
    assign(room, minutes=20, attempts=2)
    room.students[0].settle(language="en")
    page = begin(service, open_page, "en-GB")
    expect(page.locator("#timer")).to_be_visible()
    for number in (1, 2):
        answer(page, number)
        page.click("#continue")
    expect(page.locator(".score")).to_have_text("2 / 2")
    actions.inspect(page)
    page.get_by_text("See the assignment").click()
    expect(page.locator(".score")).to_have_text("2 / 2")
    actions.inspect(page)


def test_with_feedback_after_the_close_the_mark_waits(room, service, open_page):
    assign(room, feedback_at_end=True)
    room.students[0].settle(language="fr")
    page = begin(service, open_page, "fr-FR")
    expect(page.locator("#far-deadline")).to_be_visible()
    expect(page.locator("#timer")).to_be_hidden()
    for number in (1, 2):
        answer(page, number)
    page.click("form[action$='/hand-in'] button")
    expect(page.locator("h1")).to_have_text("Votre tentative est rendue")
    expect(page.locator("dd", has_text="Lima")).to_be_visible()
    actions.inspect(page)
    room.teacher.wait(days=2)
    page.goto(service.url)
    expect(page.locator("#homework .history strong")).to_have_text("2 / 2")
    actions.inspect(page)


def test_the_countdown_appears_when_the_last_hour_begins(room, service, open_page):
    assign(room)
    room.teacher.wait(hours=23, seconds=-1)
    page = begin(service, open_page, "en-GB")
    expect(page.locator("#timer")).to_be_visible()
    expect(page.locator("#far-deadline")).to_have_count(0)


def give_a_minute_in(page, room, assignment_id, extra):
    """Gives extra time, and moves the page's clock to when it next asks for the deadline."""
    teacher, student_id = room.teacher, room.students[0].learner.id
    page.clock.install()
    page.reload()
    extra_time.give(teacher.database, teacher.learner, assignment_id, student_id, extra, teacher.now)
    page.clock.fast_forward("01:01")


def test_extra_minutes_reach_a_running_timer(room, service, open_page):
    assignment_id = assign(room, minutes=10)
    page = begin(service, open_page, "en-GB")
    expect(page.locator("#timer")).to_be_visible()
    give_a_minute_in(page, room, assignment_id, extra_time.Extra(60, None))
    expect(page.locator("#timer")).to_have_text(re.compile(r"^6\d:"))


def test_a_later_close_reaches_an_open_page(room, service, open_page):
    assignment_id = assign(room)
    page = begin(service, open_page, "fr-FR")
    expect(page.locator("#far-deadline")).to_contain_text("2 mars")
    give_a_minute_in(page, room, assignment_id, extra_time.Extra(0, room.teacher.now + timedelta(days=3)))
    expect(page.locator("#far-deadline")).to_contain_text("4 mars")


def test_the_first_page_after_joining_is_in_the_students_time_zone(room, service, open_page):
    assign(room)
    page = open_page(f"{service.url}/join/{room.secret}", timezone_id="Asia/Tokyo")
    page.fill("#name", "newcomer")
    page.fill("#password", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator(".history small")).to_contain_text("2 mars 2027, 18:01")


def test_a_tab_that_was_left_open_learns_of_the_hand_in(room, service, open_page):
    assignment_id = assign(room, feedback_at_end=True)
    page = begin(service, open_page, "fr-FR")
    expect(page.locator("#far-deadline")).to_be_visible()
    page.clock.install()
    page.reload()
    hand_in(room.students[0], start(room.students[0], assignment_id))
    page.clock.fast_forward("01:01")
    expect(page.locator("h1")).to_have_text("Votre tentative est rendue")
