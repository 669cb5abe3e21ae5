"""Undo, keys and counts, from the cards through an exercise to the end."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import actions


@pytest.fixture
def page(service, open_page):
    page = open_page(f"{service.url}/review", locale="en-GB")
    actions.wait_for_card(page)
    return page


@pytest.fixture
def before(service, page):
    return actions.cards_before_exercise(service)


@pytest.fixture
def last_exercise(service, page, before):
    limit_new_cards(service, page, before + 1)
    page.reload()
    actions.open_exercise(page, before)
    expect(first_box(service, page)).to_be_focused()
    return page


def limit_new_cards(service, page, most):
    assert page.request.patch(f"{service.url}/api/v1/settings", data={"new_per_day": most}).ok


def first_box(service, page):
    return page.locator(f"#{actions.required_parts(page, service)[0]['id']}-0")


def press(page, key):
    page.wait_for_load_state()
    page.keyboard.press(key)


def test_undo_leaves_another_deck_s_answer_and_names_its_own(service, open_page):
    here, there = (open_page(f"{service.url}/review?deck=ml::{d}", locale="en-GB") for d in ("svm", "arbres"))
    actions.wait_for_card(here)
    prompt = here.inner_text("#front")
    for page in (here, there):
        actions.review_by_keyboard(page, 4)
        actions.wait_for_card(page)
    here.reload()
    actions.wait_for_card(here)
    here.keyboard.press("u")
    actions.wait_for_card(here)
    assert here.inner_text("#front") == prompt
    expect(here.locator("#status")).to_contain_text(f"Undone: the grade Easy for “{prompt[:10]}")
    expect(here.locator("#undo")).to_be_disabled()
    assert service.api("/study/next?deck=ml::arbres")["progress"]["answered"] == 1


def test_an_undo_that_another_tab_has_used_up_says_so_and_keeps_the_card(service, page):
    actions.review_by_keyboard(page, 4)
    actions.wait_for_card(page)
    page.reload()
    actions.wait_for_card(page)
    page.keyboard.press("Space")
    service.api("/study/undo", {"request_id": "elsewhere"})
    page.keyboard.press("u")
    actions.wait_for_card(page)
    expect(page.locator("#status")).to_have_text("There is nothing to undo.")
    expect(page.locator("#back")).to_be_visible()


def test_an_answer_that_is_undone_here_and_in_another_tab_is_undone_once(service, page):
    prompt = page.inner_text("#front")
    actions.review_by_keyboard(page, 4)
    actions.wait_for_card(page)
    service.api("/study/undo", {"request_id": "elsewhere"})
    page.keyboard.press("u")
    actions.wait_for_card(page)
    assert (page.inner_text("#front"), actions.logged(service)) == (prompt, ["review", "undo"])
    expect(page.locator("#reports")).to_be_hidden()


@pytest.mark.parametrize("is_offline", [False, True])
def test_the_count_moves_with_each_new_card(page, is_offline):
    expect(page.locator("#remaining")).to_have_text("Left: 20")
    page.context.set_offline(is_offline)
    for digit, left in ((3, "19 + 1 learning"), (1, "18 + 2 learning"), (4, "17 + 2 learning")):
        page.keyboard.press("Space")
        page.keyboard.press(f"Digit{digit}")
        if not is_offline:
            actions.wait_for_card(page)
        expect(page.locator("#remaining")).to_have_text(f"Left: {left}")


def test_u_undoes_from_an_exercise_s_empty_box_and_is_a_letter_once_it_holds_text(
    service, last_exercise, before
):
    page, box = last_exercise, first_box(service, last_exercise)
    page.keyboard.type("sub")
    expect(box).to_have_value("sub")
    box.fill("")
    page.keyboard.press("u")
    actions.wait_for_card(page)
    expect(page.locator("#status")).to_contain_text("Undone: the grade Easy for")
    assert actions.logged(service) == ["review"] * before + ["undo"]


@pytest.mark.parametrize(("key", "kind", "notice"), [("b", "bury", "put off"), ("s", "suspend", "suspended")])
def test_keys_set_an_exercise_aside_and_bring_it_back_from_the_end(
    service, last_exercise, before, key, kind, notice
):
    page = last_exercise
    limit_new_cards(service, page, before)
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Leave the box")
    page.keyboard.press(key)
    page.keyboard.press("Escape")
    assert actions.logged(service) == ["review"] * before
    page.keyboard.press(key)
    page.wait_for_url("**/done")
    expect(page.locator("#status")).to_contain_text(f"Card {notice}")
    limit_new_cards(service, page, before + 1)
    press(page, "u")
    expect(page.locator("#answer")).to_be_visible()
    expect(page.locator("#status")).to_contain_text(f"is no longer {notice}")
    assert actions.logged(service)[before:] == [kind, "undo"]
    page.reload()
    expect(page.locator("#status")).to_be_empty()


def test_azerty_s_4_rates_a_solved_exercise_easy_and_enter_leads_to_a_quiz(service, last_exercise):
    page = last_exercise
    actions.solve(page, service)
    page.dispatch_event("body", "keydown", {"key": "'", "code": "Digit4"})
    expect(page.get_by_role("button", name="That was easy")).to_have_count(0)
    assert actions.column(service, "SELECT rating FROM events ORDER BY id")[-1] == 4
    press(page, "Enter")
    page.wait_for_url("**/done")
    press(page, "Enter")
    page.wait_for_url(re.compile("/quiz"))


def test_an_undo_that_fails_is_not_reported_as_done(service, last_exercise):
    page = last_exercise
    actions.solve(page, service)
    page.click("#continue")
    page.wait_for_url("**/done")
    service.api("/study/undo", {"request_id": "elsewhere"})
    press(page, "u")
    expect(page.locator("main")).to_contain_text("only once")
    page.get_by_role("link", name="Back to Today").click()
    page.get_by_role("link", name="Continue reviewing").click()
    actions.wait_for_card(page)
    expect(page.locator("#status")).to_be_empty()


def test_the_end_counts_down_to_a_missed_exercise_and_enter_does_it_now(service, last_exercise):
    page, missed = last_exercise, last_exercise.get_attribute("#answer", "data-question")
    page.get_by_role("button", name="Show the solution").click()
    expect(page.locator("#remaining")).to_have_text("Left: 1 learning")
    page.clock.install()
    page.goto(service.url)
    page.get_by_role("link", name="Continue reviewing").click()
    page.wait_for_url("**/done")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"[23]:\d\d"))
    page.clock.fast_forward(60_000)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"1:\d\d"))
    with page.expect_request(f"{service.url}/review"):
        page.clock.fast_forward(120_000)
    # The server's clock has not moved, so the review leads back here.
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"[12]:\d\d"))
    actions.inspect(page)
    press(page, "Enter")
    expect(page.locator("#check")).to_be_visible()
    assert (page.get_attribute("#answer", "data-question") != missed, page.url) == (
        True,
        f"{service.url}/review",
    )
    page.reload()
    expect(page.locator("#check")).to_be_visible()


def test_u_takes_back_the_last_grade_of_a_cram(service, open_page):
    fields = {"question": {"*": "Only one"}, "answer": {"*": "a"}}
    service.api("/notes", {"request_id": "a", "deck": "mine", "kind": "basic", "fields": fields})
    page = open_page(f"{service.url}/review/cram?deck=mine")
    actions.review_by_keyboard(page, 3)
    page.wait_for_url("**/done*")
    press(page, "u")
    actions.wait_for_card(page)
    expect(page.locator("#deck-title")).to_contain_text("Bachotage")
    expect(page.locator("#status")).to_contain_text("Only one")
