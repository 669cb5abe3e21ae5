"""Exercises in review while the server is stopped. No service worker helps, as on plain HTTP."""

import re
from datetime import UTC, date, datetime, timedelta
from random import Random
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.app.own_notes import basic
from tests.browser import actions, offline
from tests.running import ThreadedService

HALF = """Title: Halving
Given:
  n = 3 to 9
Q: Add one half to <<n>>, and take <<n>> away.
Answer: half = 1/2
Hint: Nothing else is left.
Solution: The two cancel out.
"""
EVERY_BOX = """Title: Every box
Q: Fill in everything.
Step: s = 2
Answer: M = [[1, 2], [3, 4]]
Answer: v = [1/2, 3]
Answer: R = 4700
Unit: ohm, required
Answer: P = 18.8
Unit: mW
Answer: primes
Choices:
- [x] two
- [ ] four
- [x] five
Answer: parity
Choices:
- [x] even
- [ ] odd
"""
MORNING = datetime(2027, 3, 1, 9, tzinfo=UTC)
EPOCH = date(1970, 1, 1)


@pytest.fixture
def clock():
    return [MORNING]


@pytest.fixture
def service(folder, clock):
    with ThreadedService(folder, lambda: clock[0], Random(1)) as running:
        yield running


@pytest.fixture
def start(service, open_page):
    """Opens the review of a card, an exercise and another card."""

    def start(definition=HALF, **options):
        exercise = {"definition": {"*": definition}}
        for kind, fields in (("basic", basic("Before")), ("exercise", exercise), ("basic", basic("After"))):
            note = {"request_id": str(uuid4()), "kind": kind, "fields": fields, "deck": "mine"}
            service.api("/notes", note)
        page = open_page(f"{service.url}/review?deck=mine", **{"locale": "en-GB", **options})
        actions.wait_for_card(page)
        return page

    return start


def answer_easy(page, front):
    expect(page.locator("#front")).to_have_text(front)
    page.click("#reveal")
    page.locator("[data-rating='4']").click()


def open_online(page):
    answer_easy(page, "Before")
    expect(page.locator("#answer")).to_be_visible()
    actions.wait_for_card(page)


def open_offline(page):
    answer_easy(page, "Before")
    expect(page.locator("[data-give-up]")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name).click()


def exercise_ratings(service):
    return actions.column(service, "SELECT rating FROM events WHERE question_id IS NOT NULL ORDER BY id")


@pytest.mark.parametrize(
    ("typed", "rating", "verdict"),
    [("0.5", 3, "“Halving”: right."), ("2", 1, "“Halving”: not right"), (None, 1, "“Halving”: not finished")],
)
def test_an_exercise_answered_offline_is_marked_once_on_the_day_it_was_given(
    service, clock, start, typed, rating, verdict
):
    page = start()
    with service.stopped():
        open_offline(page)
        page.fill("#half-0", typed or "0.5")
        expect(page.get_by_text("The two cancel out.")).to_have_count(0)
        press(page, "Commit my answer" if typed else "I don’t know")
        expect(page.get_by_text("The two cancel out.")).to_be_visible()
        expect(page.locator("[data-own] code")).to_have_text([typed] if typed else [])
        expect(page.locator("#exercise input")).to_have_count(0)
        expect(page.locator("#sending")).to_contain_text("2 answers are kept")
        page.keyboard.press("s")
        page.keyboard.press("Enter")
        expect(page.locator("#front")).to_have_text("After")
        clock[0] += timedelta(days=1)
    expect(page.locator("#reports")).to_contain_text(verdict)
    assert (exercise_ratings(service), actions.logged(service)) == ([rating], ["review", "review"])
    assert actions.column(service, "SELECT DISTINCT day FROM events") == [(MORNING.date() - EPOCH).days]


def test_a_phone_fills_every_kind_of_box_offline(service, start):
    page = start(EVERY_BOX, **actions.PHONE, locale="fr-FR")
    with service.stopped():
        open_offline(page)
        page.locator("#M-0").tap()
        for text in ("1", "2", "3", "4", "0,5", "3"):
            page.keyboard.type(text)
            page.keyboard.press("Enter")
        page.keyboard.type("4,7 k")
        page.locator("#symbols").get_by_text("Ω").tap()
        for option in ("two", "five", "even"):
            page.get_by_label(option).check()
        press(page, "Valider ma réponse")
        expect(page.locator("[data-part=P]")).to_contain_text("Il manque une réponse")
        actions.inspect(page)
        page.keyboard.type("18,8")
        press(page, "Valider ma réponse")
        own = ["1 ; 23 ; 4", "0,5 ; 3", "4,7 kΩ", "18,8 mW", "two ; five", "even"]
        expect(page.locator("[data-own]")).to_contain_text(own)
        actions.inspect(page)
    expect(page.locator("#reports")).to_contain_text("juste.")
    assert exercise_ratings(service) == [3]


def test_letters_and_digits_typed_in_a_box_are_no_shortcuts(service, start):
    page = start()
    with service.stopped():
        open_offline(page)
        expect(page.locator("#half-0")).to_be_focused()
        page.keyboard.type("ubskex 14?")
        expect(page.locator("#half-0")).to_have_value("ubskex 14?")
        page.keyboard.press("Escape")
        page.keyboard.press("b")
        expect(page.locator("#front")).to_have_text("After")
    actions.wait_for_card(page)
    assert actions.logged(service) == ["review", "bury"]


def test_a_reload_keeps_what_was_typed_and_cannot_take_back_what_was_committed(service, start):
    page = start()
    unblock = actions.block(page, "/api/")
    open_offline(page)
    page.fill("#half-0", "2")
    page.reload()
    expect(page.locator("#half-0")).to_have_value("2")
    press(page, "Commit my answer")
    page.reload()
    expect(page.locator("[data-own] code")).to_have_text("2")
    expect(page.locator("#exercise input")).to_have_count(0)
    unblock()
    actions.wait_for_card(page)
    assert exercise_ratings(service) == [1]


def test_undo_takes_the_answer_back_but_not_the_sight_of_the_solution(service, start):
    page = start()
    with service.stopped():
        open_offline(page)
        seen = page.get_attribute("#exercise form", "data-question")
        press(page, "I don’t know")
        press(page, "Undo")
        answer_easy(page, "After")
        expect(page.locator("#rest-not-kept")).to_be_visible()
    expect(page.locator("#answer")).to_be_visible()
    assert page.get_attribute("#answer", "data-question") != seen
    assert actions.logged(service) == ["review", "review", "undo", "review"]


def test_an_exercise_that_another_device_finished_is_refused_with_its_reason(service, start):
    page = start()
    unblock = actions.block(page, "/api/")
    open_offline(page)
    question = page.get_attribute("#exercise form", "data-question")
    service.api(f"/questions/{question}/answers", {"request_id": "other", "answers": {"half": "1/2"}})
    press(page, "I don’t know")
    unblock()
    expect(page.locator("#reports")).to_contain_text("already finished")
    assert exercise_ratings(service) == [3]


@pytest.mark.parametrize(("is_hinted", "rating"), [(False, 3), (True, 1)])
def test_when_the_connection_drops_during_an_exercise_the_day_goes_on(service, start, is_hinted, rating):
    page = start(**actions.PHONE)
    open_online(page)
    if is_hinted:
        press(page, "Hint")
        expect(page.locator("#last-hint")).to_be_visible()
        page.wait_for_load_state()
    with service.stopped():
        page.fill("#half-0", "0.5")
        press(page, "Check")
        expect(page.locator("#exercise #half-0")).to_have_value("0.5")
        expect(page.get_by_text("Nothing else is left.")).to_have_count(int(is_hinted))
        expect(page).to_have_url(f"{service.url}/review?deck=mine")
        actions.inspect(page)
        press(page, "Commit my answer")
        expect(page.get_by_text("The two cancel out.")).to_be_visible()
        press(page, "Continue")
        answer_easy(page, "After")
        expect(page.locator("#selection-done")).to_be_visible()
    expect(page.locator("#answer" if is_hinted else "[data-counts-answers]")).to_be_visible()
    assert (exercise_ratings(service), actions.logged(service)) == ([rating], ["review"] * 3)


def test_an_exercise_finished_online_is_not_asked_again_offline_and_can_be_undone(service, start):
    page = start()
    open_online(page)
    page.fill("#half-0", "0.5")
    press(page, "Check")
    expect(page.locator("#feedback h2")).to_contain_text("Correct")
    page.wait_for_load_state()
    with service.stopped():
        press(page, "Again with new numbers")
        expect(page.locator("#status")).to_contain_text("needs a connection")
        page.click("#continue")
        expect(page.locator("#front")).to_have_text("After")
        expect(page.locator("#remaining")).to_have_text("Left: 1")
        page.keyboard.press("u")
        expect(page.locator("#status")).to_contain_text("Undone: your answer to “Halving”")
        answer_easy(page, "After")
    expect(page.locator("#answer")).to_be_visible()
    assert actions.logged(service) == ["review", "review", "undo", "review"]


def test_an_exercise_is_put_off_without_a_connection(service, start):
    page = start()
    open_online(page)
    with service.stopped():
        page.click(".brand")
        expect(page.locator("#status")).to_contain_text("that page cannot open")
        press(page, "No paper now")
        expect(page.locator("#front")).to_have_text("After")
        expect(page.locator("#status")).to_contain_text("put off until tomorrow")
    actions.wait_for_card(page)
    assert actions.logged(service) == ["review", "bury"]


def test_a_missed_exercise_that_is_done_early_also_outlasts_the_connection(service, start):
    page = start()
    open_online(page)
    press(page, "No paper now")
    answer_easy(page, "After")
    page.wait_for_url(re.compile("/review/done"))
    [card] = [card for card in service.api("/cards?deck=mine")["cards"] if card["kind"] == "exercise"]
    service.api("/study/changes", {"request_id": "back", "change": "resume", "card_ids": [card["id"]]})
    page.goto(f"{service.url}/review?deck=mine")
    press(page, "Show the solution")
    page.click("#continue")
    press(page, "Do it now")
    expect(page.locator("#answer")).to_be_visible()
    with service.stopped():
        page.fill("#half-0", "0.5")
        press(page, "Check")
        press(page, "Commit my answer")
    expect(page.locator("#reports")).to_contain_text("“Halving”: right.")
    assert exercise_ratings(service) == [1, 3]


def test_continue_opens_the_review_in_place_and_back_leads_to_the_finished_question(service, start):
    page = start()
    open_online(page)
    press(page, "Show the solution")
    expect(page.locator("#continue")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("Enter")
    expect(page.locator("#front")).to_have_text("After")
    expect(page).to_have_title("Review · Ardoise")
    page.keyboard.press("?")
    expect(page.locator("#keys")).to_contain_text("Show the answer")
    page.go_back()
    expect(page.locator("#feedback h2")).to_have_text("Solution shown")
    page.wait_for_load_state()
    page.go_forward()
    expect(page.locator("#front")).to_have_text("After")


def test_a_connection_that_hangs_is_treated_as_lost(service, start):
    page = start()
    open_online(page)
    with offline.hanging(service):
        page.fill("#half-0", "0.5")
        press(page, "Check")
        press(page, "Commit my answer")
        press(page, "Continue")
        expect(page.locator("#front")).to_have_text("After")
    expect(page.locator("#reports")).to_contain_text("“Halving”: right.")
    assert exercise_ratings(service) == [3]


def test_a_blank_exercise_gets_its_hints_and_second_try_back_with_the_connection(service, start):
    page = start()
    with service.stopped():
        open_offline(page)
        expect(page.locator("#exercise")).to_contain_text("cannot mark this right now")
        page.fill("#half-0", "2")
        page.fill("#half-0", "")
    expect(page.locator("#answer")).to_be_visible()


def test_an_exercise_that_is_begun_stays_when_the_connection_returns_and_gets_its_second_try(service, start):
    page = start()
    with service.stopped():
        open_offline(page)
        page.fill("#half-0", "2")
    actions.wait_for_card(page)
    expect(page.locator("#exercise #half-0")).to_have_value("2")
    expect(page.get_by_text("cannot mark this right now")).to_be_hidden()
    press(page, "Commit my answer")
    expect(page.locator("#feedback")).to_contain_text("one more try")
    expect(page.locator("#half-0")).to_have_value("2")


def test_an_answer_that_a_gateway_always_loses_stays_in_its_box_and_can_be_committed(service, start):
    page = start()
    open_online(page)
    page.route("**/answer?*", lambda route: route.fulfill(status=502, body="Bad gateway"))
    page.fill("#half-0", "0.5")
    press(page, "Check")
    expect(page.locator("[data-give-up]")).to_be_visible()
    page.reload()
    actions.wait_for_card(page)
    expect(page.locator("#half-0")).to_have_value("0.5")
    with page.expect_response("**/answer?*"):
        press(page, "Commit my answer")
    press(page, "Commit my answer")
    expect(page.locator("#reports")).to_contain_text("“Halving”: right.")


@pytest.mark.parametrize(("typed", "shown", "ratings"), [("0.5", "Correct", [3]), ("2", "not changed", [])])
def test_a_try_whose_reply_is_lost_counts_once(service, start, typed, shown, ratings):
    page = start()
    open_online(page)
    page.route("**/answer?*", lambda route: (route.fetch(), route.abort()), times=1)
    page.fill("#half-0", typed)
    press(page, "Check")
    expect(page.locator("[data-give-up]")).to_be_visible()
    actions.wait_for_card(page)
    press(page, "Commit my answer")
    expect(page.locator("#feedback")).to_contain_text(shown)
    assert (exercise_ratings(service), actions.column(service, "SELECT count(*) FROM attempts")) == (
        ratings,
        [1],
    )
