"""Exercises in review, while the server answers."""

from playwright.sync_api import expect

from tests.browser import actions
from tests.browser.test_offline_exercises import (  # noqa: F401
    answer_easy,
    clock,
    exercise_ratings,
    open_online,
    press,
    service,
    start,
)

# ruff: noqa: F811

DAY = """await import(new URL("day.js", document.querySelector("[src$='/review.js']").src))"""


def wait_for_next_days(page):
    """A review fetches them as it starts, and each such request first sends the ratings that wait."""
    page.evaluate(
        f"async () => {{ while (!({DAY}).isWhole()) await new Promise((go) => setTimeout(go, 20)); }}"
    )


def solve(page):
    page.fill("#half-0", "0.5")
    press(page, "Check")
    expect(page.locator("#feedback h2")).to_contain_text("Correct")


def test_an_exercise_shows_with_no_request_and_is_marked_in_one(start):
    page, paths = start(), []
    wait_for_next_days(page)
    page.on("request", lambda sent: paths.append(sent.url.partition("?")[0].rpartition("/")[2]))
    open_online(page)
    solve(page)
    expect(page.locator("#remaining")).to_have_text("Left: 1")
    page.keyboard.press("Enter")
    expect(page.locator("#front")).to_have_text("After")
    expect(page.locator("#back")).to_be_hidden()
    assert [path for path in paths if path in ("actions", "answer", "day")] == ["actions", "answer"]
    assert not any(path.isdigit() for path in paths)
    assert page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('answers/'))") == []


def test_a_hint_and_a_first_try_follow_the_learner_to_another_device(service, start, open_page):
    page = start()
    open_online(page)
    press(page, "Hint")
    page.locator("#last-hint").wait_for()
    page.fill("#half-0", "2")
    press(page, "Check")
    expect(page.locator("#feedback")).to_contain_text("one more try")
    press(page, "Check")
    expect(page.locator("#feedback")).to_contain_text("You have not changed your answer")
    phone = open_page(page.url, **actions.PHONE, locale="en-GB")
    expect(phone.locator("#half-0")).to_have_value("2")
    expect(phone.locator("#last-hint")).to_contain_text("Nothing else is left.")
    solve(phone)
    press(page, "Show the solution")
    expect(page.locator("#feedback h2")).to_contain_text("Correct")
    assert exercise_ratings(service) == [1]


def test_undo_brings_a_marked_exercise_straight_back_with_new_numbers(service, start):
    page = start()
    open_online(page)
    first = page.get_attribute("#answer", "data-question")
    solve(page)
    page.keyboard.press("s")
    page.keyboard.press("u")
    expect(page.locator("#answer")).not_to_have_attribute("data-question", first)
    expect(page).to_have_url(f"{service.url}/review?deck=mine")
    assert actions.logged(service) == ["review", "review", "undo"]


def test_the_answers_that_wait_arrive_before_an_exercise_s(service, start):
    page = start()
    wait_for_next_days(page)
    learner, earlier = page.get_attribute("body", "data-learner"), '{"body": {}, "event": null, "day": "9"}'
    for number in range(10):  # After ten actions, ratings go in batches.
        page.evaluate("entry => localStorage.setItem(...entry)", [f"arrived/{learner}/{number}", earlier])
    answer_easy(page, "Before")
    assert page.evaluate(actions.WAITING) == 1
    solve(page)
    assert actions.column(service, "SELECT rating FROM events ORDER BY id") == [4, 3]


def test_the_marks_outlast_a_reload_and_a_change_of_language(start):
    page = start()
    open_online(page)
    solve(page)
    page.click("header button[name=language]")
    expect(page.locator("#feedback h2")).to_contain_text("Juste")
    page.reload()
    page.click("#continue")
    expect(page.locator("#front")).to_have_text("After")


def test_edit_waits_for_the_solution(start):
    page = start()
    open_online(page)
    page.keyboard.press("Escape")
    page.keyboard.press("e")
    solve(page)
    page.keyboard.press("e")
    page.wait_for_url("**/notes/**")


def test_the_second_half_of_a_double_tap_does_nothing_to_what_has_just_appeared(service, start):
    double_tap = """selectors => selectors.forEach((selector, place) => document.querySelector(selector)
        .dispatchEvent(new MouseEvent("click", {detail: place + 1, bubbles: true, cancelable: true})))"""
    page = start()
    page.click("#reveal")
    page.evaluate(double_tap, ["[data-rating='4']", "#answer .quiet"])
    solve(page)
    page.evaluate(double_tap, ["#continue", "#known"])
    actions.wait_for_card(page)
    expect(page.locator("#front")).to_have_text("After")
    assert (exercise_ratings(service), actions.logged(service)) == ([3], ["review", "review"])


def test_the_keys_work_from_an_option(service, start):
    page = start("Title: Parity\nQ: What is four?\nAnswer: parity\nChoices:\n- [x] even\n- [ ] odd\n")
    open_online(page)
    page.keyboard.press("Space")
    expect(page.locator("#answer :checked")).to_have_count(1)
    page.keyboard.press("u")
    expect(page.locator("#front")).to_have_text("Before")


def test_an_exercise_that_is_fetched_again_for_a_later_day_does_not_come_back_today(service, start):
    page = start()
    wait_for_next_days(page)
    open_online(page)
    solve(page)
    page.evaluate(f"async () => void (await ({DAY}).keepDays())")
    drawn = "SELECT count(*) FROM questions WHERE card_id = (SELECT card_id FROM questions WHERE credit = 1)"
    assert actions.column(service, drawn) == [2]
    page.click("#continue")
    expect(page.locator("#remaining")).to_have_text("Left: 1")
    answer_easy(page, "After")
    page.wait_for_url("**/done*")
