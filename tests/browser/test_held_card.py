"""A lesson, the editor or another language leads back to the card as the learner left it."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.browser import actions
from tests.browser.test_card_kinds import CHAIN, CHOICE, proposed
from tests.running import invoke

OVER_THE_BAR = """selector => {
    const figure = document.querySelector(selector);
    scrollBy(0, figure.getBoundingClientRect().top);
    const bar = document.querySelector('.answer-bar, .way-back').getBoundingClientRect();
    return Math.max(0, figure.querySelector('.readings').getBoundingClientRect().bottom - bar.top);
}"""


@pytest.fixture
def page(service, open_page):
    page = open_page(f"{service.url}/review?deck=ml::svm", locale="en-GB")
    actions.wait_for_card(page)
    return page


@pytest.fixture
def own_card(service, open_page, tmp_path):
    def own_card(note, **options):
        (tmp_path / "mine.md").write_text(f'+++\ndeck = "mine"\n+++\n## a\n{note}', "utf-8")
        assert invoke(service.folder, "import", tmp_path / "mine.md").returncode == 0
        page = open_page(f"{service.url}/review?deck=mine", **{"locale": "en-GB", **options})
        actions.wait_for_card(page)
        return page

    return own_card


def answer(service, card, rating, seconds_ago=0):
    at = datetime.now(UTC) - timedelta(seconds=seconds_ago)
    body = {"card_id": card["id"], "seq": card["seq"], "rating": rating, "answered_at": at.isoformat()}
    service.api("/study/answers", {"request_id": str(uuid4()), **body})


def switch_language(page):
    with page.expect_navigation():
        page.click("[name=language]")
    actions.wait_for_card(page)


@pytest.mark.parametrize("way_back", ["button", "browser", "wider review"])
def test_a_missed_card_awaits_its_grade_after_the_lesson_though_another_fell_due(service, page, way_back):
    queue, prompt = service.api("/study/next?deck=ml::svm"), page.text_content("#front")
    page.keyboard.press("Space")
    page.click("#lesson a")
    page.wait_for_url("**/lesson*")
    answer(service, queue["upcoming"][0], 1, seconds_ago=65)
    if way_back == "button":
        page.get_by_role("link", name="Back to the review").click()
    elif way_back == "browser":
        page.go_back()
    else:
        assert page.request.patch(f"{service.url}/api/v1/settings", data={"new_per_day": 999}).ok
        page.goto(f"{service.url}/review")
    actions.wait_for_card(page)
    expect(page.locator("#back")).to_be_visible()
    assert page.text_content("#front") == prompt
    page.keyboard.press("Digit1")
    actions.wait_for_card(page)
    graded = actions.column(service, "SELECT card_id FROM events WHERE rating = 1 ORDER BY id")
    assert graded == [queue["upcoming"][0]["id"], queue["card"]["id"]]
    page.reload()
    actions.wait_for_card(page)
    expect(page.locator("#back")).to_be_hidden()


def test_a_turned_card_comes_back_when_a_slow_server_at_last_sends_it(service, page):
    prompt, held = page.text_content("#front"), []
    page.keyboard.press("Space")
    page.goto(f"{service.url}/decks")
    # The device now holds the review of every deck, and no card of this one.
    assert page.request.patch(f"{service.url}/api/v1/settings", data={"new_per_day": 5}).ok
    page.evaluate("import('/static/js/day.js').then(day => day.keepDays()).then(() => null)")
    assert page.request.patch(f"{service.url}/api/v1/settings", data={"new_per_day": 999}).ok
    page.route("**/study/day*", lambda route: held.append(route))
    page.goto(f"{service.url}/review")
    expect(page.locator("#review[aria-busy=false] #reveal")).to_be_visible()
    assert page.text_content("#front") != prompt
    page.unroute_all()
    actions.wait_for_card(page)
    expect(page.locator("#back")).to_be_visible()
    assert page.text_content("#front") == prompt


def test_the_time_on_a_card_adds_up_without_the_time_in_the_lesson(service, page):
    page.clock.install()
    page.reload()
    actions.wait_for_card(page)
    page.clock.fast_forward(30_000)
    page.click("#lesson a")
    page.wait_for_url("**/lesson*")
    page.clock.fast_forward(600_000)
    page.go_back()
    actions.review_by_keyboard(page, 3)
    actions.wait_for_card(page)
    [spent_ms] = actions.column(service, "SELECT duration_ms FROM events")
    assert 20_000 <= spent_ms < 120_000


def test_another_language_shows_the_same_side_in_that_language(service, open_page):
    page = open_page(f"{service.url}/review")
    actions.wait_for_card(page)
    french = page.text_content("#front")
    switch_language(page)
    expect(page.locator("#front")).not_to_have_text(french)
    expect(page.locator("#back")).to_be_hidden()
    page.keyboard.press("Space")
    switch_language(page)
    expect(page.locator("#front")).to_have_text(french)
    expect(page.locator("#back")).to_be_visible()


def test_a_choice_keeps_its_order_and_the_option_that_was_picked(own_card):
    page = own_card(CHOICE)
    order = page.locator(".offered button div").all_inner_texts()
    page.get_by_role("button", name="down").click()
    switch_language(page)
    assert page.locator(".offered button div").all_text_contents() == order
    expect(page.locator(".chosen")).to_contain_text("Too low.")
    assert proposed(page) == "À revoir"


def test_a_chain_keeps_its_links_and_ticks(own_card):
    page = own_card(CHAIN)
    for key in ("Space", "x", "Space", "Space", "x"):
        page.keyboard.press(key)
    switch_language(page)
    assert [box.is_checked() for box in page.locator(".links input:visible").all()] == [True, False, True]
    expect(page.locator("#reveal")).to_contain_text("4 sur 5")


def test_the_editor_leads_back_to_the_corrected_answer(own_card):
    page = own_card("Q: Capital?\nA: Lyon")
    page.keyboard.press("Space")
    page.keyboard.press("e")
    page.get_by_role("textbox", name="Answer").first.fill("Paris")
    page.click("#save")
    actions.wait_for_card(page)
    expect(page.locator("#back:visible")).to_have_text("Paris")


def test_a_card_graded_on_another_device_meanwhile_is_not_held(service, page):
    prompt = page.text_content("#front")
    page.keyboard.press("Space")
    page.goto(f"{service.url}/course")
    answer(service, service.api("/study/next?deck=ml::svm")["card"], 3)
    page.go_back()
    actions.wait_for_card(page)
    assert page.text_content("#front") != prompt
    expect(page.locator("#back")).to_be_hidden()


def test_a_card_turned_over_on_another_study_day_is_asked_afresh(service, page):
    def move_to(time_zone):
        assert page.request.patch(f"{service.url}/api/v1/settings", data={"time_zone": time_zone}).ok
        page.reload()
        actions.wait_for_card(page)

    move_to("Pacific/Pago_Pago")
    page.keyboard.press("Space")
    move_to("Pacific/Kiritimati")  # 25 hours later on the clock.
    expect(page.locator("#back")).to_be_hidden()


def test_a_look_at_another_tab_keeps_the_card_however_many_fell_due(service, open_page):
    for number in range(20):
        fields = {"question": {"*": f"Question {number}"}, "answer": {"*": "a"}}
        service.api("/notes", {"request_id": str(number), "deck": "mine", "kind": "basic", "fields": fields})
    page = open_page(f"{service.url}/review?deck=mine")
    actions.wait_for_card(page)
    page.keyboard.press("Space")
    for card in service.api("/study/next?deck=mine&ahead=19")["upcoming"]:
        answer(service, card, 1, seconds_ago=65)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    actions.wait_for_card(page)
    expect(page.locator("#front")).to_have_text("Question 0")
    expect(page.locator("#back")).to_be_visible()


def test_an_exercise_s_lesson_and_card_lead_back_to_its_correction_in_the_same_deck(service, open_page):
    page = open_page(f"{service.url}/review?deck=ml")
    actions.open_exercise(page, actions.cards_before_exercise(service))
    address = f"{service.url}/questions/{page.get_attribute('#answer', 'data-question')}?deck=ml#feedback"
    part, *_ = actions.required_parts(page, service)
    actions.type_values(page, part["id"], part["mistakes"][0]["value"])
    page.get_by_role("button", name="Voir le corrigé").click()
    for link in (".to-lesson a", ".to-card"):
        page.wait_for_url(address)
        page.click(link)
        page.get_by_role("link", name="Revenir à la question").click()
    expect(page).to_have_url(address)


@pytest.mark.parametrize(("width", "height"), [(390, 720), (360, 640)])
def test_no_bar_covers_the_values_of_the_tallest_figure(service, own_card, width, height):
    phone = actions.PHONE | {"viewport": {"width": width, "height": height}, "locale": "fr-FR"}
    page = own_card("Q: a\nA: ![](figure:chord)\n## b\nQ: b\nA: ![](figure:chord)", **phone)
    actions.review_by_keyboard(page, 4)
    actions.wait_for_card(page)
    page.tap("#reveal")
    assert page.evaluate(OVER_THE_BAR, "#back figure") == 0
    page.goto(f"{service.url}/course/lesson?deck=ml::arbres&reviewing=")
    assert page.evaluate(OVER_THE_BAR, "[data-figure=chord]") == 0
    assert page.evaluate(actions.CLIPPED, ".readings th, .readings td") == []
