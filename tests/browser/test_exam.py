"""A mock exam, from its set-up to its results."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import actions
from tests.running import wait_until


def typed(service):
    return [question["parts"][-1]["typed"] for question in service.api("/quizzes/1")["questions"]]


def move_deadline(service, seconds):
    moment = datetime.now(UTC) + timedelta(seconds=seconds)
    with closing(sqlite3.connect(service.folder / "ardoise.sqlite3")) as database, database:
        database.execute("UPDATE quizzes SET deadline = ?", (f"{moment:%Y-%m-%d %H:%M:%S.%f}",))


def sleep_through(page, seconds):
    page.evaluate("ms => { const now = Date.now; Date.now = () => now() + ms; }", 1000 * seconds)


@pytest.mark.process
@pytest.mark.main_flow
def test_an_exam_is_saved_as_typed_survives_a_restart_and_is_marked_when_handed_in(service, open_page):
    page = open_page(f"{service.url}/quiz")
    page.get_by_label("Examen blanc").check()
    expect(page.locator("#minutes_each option:checked")).to_have_text("12 min en tout (3 par question)")
    page.select_option("#topic", "family:line-mse")
    page.get_by_role("button", name="Commencer le quiz").click()
    expect(page.get_by_role("timer")).to_contain_text("11:")
    statement = page.inner_html("article .content")
    with page.expect_response("**/draft?*"):
        actions.fill_in(page, service)
    answer = page.input_value("#mse-0")
    page.close()
    service.stop()
    service.start()

    page = open_page(f"{service.url}/questions/1")
    assert (page.inner_html("article .content"), page.input_value("#mse-0")) == (statement, answer)
    page.get_by_role("button", name="3, sans réponse").click()
    page.wait_for_url("**/questions/3")
    page.fill("#mse-0", "1,,2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="3, illisible")).to_be_visible()
    page.fill("#mse-0", actions.required_parts(page, service)[0]["mistakes"][0]["value"])
    page.get_by_role("button", name="Terminer").click()
    expect(page.locator(".history li")).to_contain_text(["sans réponse", "illisible"])
    page.get_by_role("button", name="Rendre la copie").click()

    expect(page.locator(".score")).to_have_text("1 / 4")
    expect(page.locator(".result").last).to_contain_text("1. MSE")
    page.locator(".hero .to-card").click()
    page.get_by_role("link", name="Revenir aux résultats").click()
    page.get_by_role("button", name="Refaire les questions manquées").click()
    expect(page.locator(".progress")).to_contain_text("Question 1 sur 3")


def test_an_answer_that_could_not_be_sent_survives_a_reload_and_finishing_waits_for_it(service, open_page):
    page = open_page(service.url)
    actions.start_quiz(page, service, "line-mse", length=2, kind="exam")
    unblock = actions.block(page, "/draft?")
    page.fill("#mse-0", "1,5")
    expect(page.locator("#unsaved")).to_contain_text("Pas encore enregistré")
    page.reload()
    expect(page.locator("#mse-0")).to_have_value("1,5")
    page.get_by_role("button", name="Terminer").click()
    expect(page.locator("#unsaved")).to_contain_text("Pas encore enregistré")
    assert typed(service) == ["", ""]
    unblock()
    page.wait_for_url("**/hand-in")
    assert typed(service) == ["1,5", ""]


def test_an_exam_goes_on_without_a_connection(service, open_page):
    page = open_page(service.url)
    actions.start_quiz(page, service, "line-mse", length=3, kind="exam")
    page.context.set_offline(True)
    page.fill("#mse-0", "1,5")
    page.get_by_role("button", name="Question suivante").click()
    expect(page.locator(".progress")).to_contain_text("Question 2 sur 3")
    page.fill("#mse-0", "2,5")
    expect(page.get_by_role("button", name="2, pas encore enregistrée")).to_be_visible()
    page.go_back()
    expect(page.locator("#mse-0")).to_have_value("1,5")
    page.context.set_offline(False)
    expect(page.locator(".navigator .ready")).to_have_text(["1", "2"])
    expect(page.locator("#unsaved")).to_be_empty()
    assert typed(service) == ["1,5", "2,5", ""]


def test_an_exam_s_page_works_where_storage_is_forbidden(service, open_page):
    page = open_page(service.url)
    for storage in ("localStorage", "sessionStorage"):
        page.add_init_script(f"Object.defineProperty(window, '{storage}', {{get() {{ throw Error() }}}})")
    actions.start_quiz(page, service, "line-mse", length=2, kind="exam")
    page.fill("#mse-0", "1,5")
    expect(page.locator(".navigator .ready")).to_have_text(["1"])


def test_two_tabs_keep_and_show_each_others_answers(service, open_page):
    first = open_page(service.url)
    actions.start_quiz(first, service, "linear-predict", kind="exam")
    second = open_page(first.url)
    first.fill("#prediction-0", "1,5")
    wait_until(lambda: service.api("/quizzes/1")["questions"][0]["parts"][1]["typed"])
    second.fill("#residual-0", "2,5")
    expect(second.locator("#prediction-0")).to_have_value("1,5")
    first.evaluate("dispatchEvent(new Event('focus'))")
    expect(first.locator("#residual-0")).to_have_value("2,5")
    assert [part["typed"] for part in service.api("/quizzes/1")["questions"][0]["parts"]] == [
        "",
        "1,5",
        "2,5",
    ]


def test_what_a_closed_tab_could_not_send_is_sent_before_handing_in(service, open_page):
    page = open_page(service.url)
    actions.start_quiz(page, service, "task-type", kind="exam")
    actions.block(page, "/draft?")
    actions.fill_in(page, service)
    expect(page.locator("#unsaved")).to_contain_text("Pas encore enregistré")
    other = page.context.new_page()
    page.close()
    other.goto(f"{service.url}/quiz/1/hand-in")
    expect(other.locator(".history li")).to_have_count(0)
    other.get_by_role("button", name="Rendre la copie").click()
    expect(other.locator(".score")).to_have_text("1 / 1")


def test_at_the_deadline_the_last_answer_does_not_wait_for_a_save_that_hangs(service, open_page):
    page = open_page(service.url)
    actions.start_quiz(page, service, "line-mse", kind="exam", minutes=5)
    page.route("**/draft?*", lambda route: None, times=1)
    with page.expect_request("**/draft?*"):
        page.fill("#mse-0", "1")
    page.fill("#mse-0", "12")
    with page.expect_response("**/draft?*"):
        sleep_through(page, seconds=300)
    assert typed(service) == ["12"]


def test_the_boxes_lock_at_zero_and_the_results_name_an_answer_that_came_too_late(service, open_page):
    page = open_page(service.url)
    actions.start_quiz(page, service, "line-mse", length=2, kind="exam", minutes=5)
    page.context.set_offline(True)
    page.get_by_role("button", name="Question suivante").click()
    page.fill("#mse-0", "<b>1,5")
    sleep_through(page, seconds=310)
    expect(page.locator("#mse-0")).to_be_disabled()
    expect(page.locator("#time-up")).to_contain_text("injoignable")
    page.go_back()
    expect(page.locator(".progress")).to_contain_text("Question 1 sur 2")
    expect(page.locator("#mse-0")).to_be_disabled()
    move_deadline(service, seconds=-10)
    page.context.set_offline(False)
    expect(page.locator("#too-late li")).to_have_text("Question 2 : <b>1,5")
    page.reload()
    expect(page.locator("#too-late")).to_contain_text("trop tard")


def test_an_answer_still_being_checked_at_zero_is_marked_as_it_was_typed(service, open_page):
    page = open_page(service.url)
    actions.start_quiz(page, service, "line-mse", minutes=5)
    page.context.set_offline(True)
    actions.fill_in(page, service)
    page.click("#check")
    sleep_through(page, seconds=300)
    expect(page.locator("#mse-0")).to_be_disabled()
    with page.expect_response("**/draft?*"):
        page.context.set_offline(False)
    page.wait_for_timeout(500)
    assert service.api("/quizzes/1/hand-in", {})["score"] == 1


def test_an_answer_that_was_refused_is_not_reported_on_another_question(service, open_page):
    page = open_page(service.url)
    actions.start_quiz(page, service, "line-mse", kind="exam")
    service.api("/quizzes/1/hand-in", {})
    actions.block(page, "/draft?")
    page.fill("#mse-0", "1,5")
    closed, page = page, page.context.new_page()
    closed.close()
    with page.expect_response(lambda reply: reply.status == 409):
        actions.start_quiz(page, service, "line-mse", kind="exam")
    page.fill("#mse-0", "2,5")
    expect(page.locator(".navigator .ready")).to_be_visible()
    expect(page.locator("#unsaved")).to_be_empty()


def test_the_form_proposes_a_question_for_each_weak_point(service, open_page):
    for question in service.api("/quizzes", {"request_id": "q", "length": 6})["questions"]:
        service.api(f"/questions/{question['id']}/solution", {"request_id": str(question["id"])})
    page = open_page(f"{service.url}/quiz")
    page.get_by_label("Points faibles").check()
    expect(page.locator("#length")).to_have_value("6")
    page.fill("#length", "5")
    expect(page.locator("#too-short")).to_be_visible()
    page.fill("#length", "37")
    page.get_by_role("button", name="Commencer le quiz").click()
    expect(page.locator(".progress")).to_contain_text("Question 1 sur 37")


def test_an_idle_tab_does_not_overwrite_what_another_saved(service, open_page):
    page = open_page(service.url)
    actions.start_quiz(page, service, "line-mse", kind="exam")
    idle = open_page(page.url)
    with page.expect_response("**/draft?*"):
        page.fill("#mse-0", "1,5")
    idle.get_by_role("button", name="Terminer").click()
    idle.wait_for_url("**/hand-in")
    assert typed(service) == ["1,5"]


def test_a_try_made_offline_counts_once_and_is_not_repeated_by_a_second_press(service, open_page):
    page = open_page(service.url)
    actions.start_quiz(page, service, "line-mse")
    with page.expect_response("**/draft?*"):
        page.fill("#mse-0", "1000")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.locator("#unsaved")).to_contain_text("injoignable")
    page.keyboard.press("Enter")
    page.context.set_offline(False)
    expect(page.locator("#feedback")).to_contain_text("essai")
    page.wait_for_load_state()
    page.press("#mse-0", "Enter")
    expect(page.locator("#feedback")).to_contain_text("pas changé")
    actions.solve(page, service)
    assert service.api("/quizzes/1")["questions"][0]["standing"] == "retried"


def test_when_time_is_up_the_page_turns_to_the_results(service, open_page):
    page = open_page(service.url)
    actions.start_quiz(page, service, "task-type", kind="exam", minutes=5)
    with page.expect_response("**/draft?*"):
        actions.fill_in(page, service)
    move_deadline(service, seconds=3)
    page.reload()
    expect(page.locator(".score")).to_have_text("1 / 1")
    expect(page.locator(".hero")).to_contain_text("Le temps est écoulé")


@pytest.mark.parametrize("length", ["", "80"])
def test_a_worksheet_of_an_impossible_length_is_refused_at_the_box(service, open_page, length):
    page = open_page(f"{service.url}/quiz")
    page.fill("#length", length)
    page.get_by_role("button", name="Feuille à imprimer").click()
    expect(page.locator("#length:invalid")).to_be_focused()


def test_a_worksheet_is_not_offered_for_printing_under_choices_that_it_does_not_follow(service, open_page):
    page = open_page(f"{service.url}/worksheet?seed=1&length=4")
    expect(page.locator("#print")).to_be_enabled()
    page.select_option("#topic", "ml::arbres")
    expect(page.locator("#print")).to_be_disabled()
    page.select_option("#topic", "")
    expect(page.locator("#print")).to_be_enabled()
    page.select_option("#length", "8")
    page.get_by_role("button", name="Tirer la feuille").click()
    expect(page.locator("#sheet article")).to_have_count(8)
    expect(page.locator("#print")).to_be_enabled()


def test_a_key_keeps_all_its_digits_after_a_narrow_layout(service, open_page):
    page = open_page(f"{service.url}/worksheet?seed=613425&length=8&topic=ml::arbres", **actions.PHONE)
    page.evaluate("document.fonts.ready")
    page.set_viewport_size({"width": 720, "height": 1000})
    page.emulate_media(media="print")
    # Capturing the whole page lays it out at another width first.
    page.screenshot(full_page=True)
    drawn_in_part = """numbers => numbers.filter(number => {
        const digits = document.createRange();
        digits.selectNodeContents(number);
        return digits.getBoundingClientRect().width < 0.7 * number.getBoundingClientRect().width;
    }).map(number => number.textContent)"""
    assert page.locator("mn").evaluate_all(drawn_in_part) == []


def test_a_worksheet_prints_without_its_controls_and_with_the_key_on_a_new_page(service, open_page):
    page = open_page(f"{service.url}/quiz")
    page.select_option("#topic", "ml::arbres")
    page.get_by_role("button", name="Feuille à imprimer").click()
    expect(page.locator("#sheet article")).to_have_count(4)
    sheet = page.inner_html("#sheet")
    with page.expect_navigation():
        page.get_by_role("button", name="Tirer la feuille").click()
    assert page.inner_html("#sheet") == sheet
    page.emulate_media(media="print")
    expect(page.locator("#seed")).to_be_hidden()
    expect(page.locator("#key")).to_have_css("break-before", "page")
