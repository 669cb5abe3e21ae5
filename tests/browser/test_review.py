from playwright.sync_api import expect

from tests.browser import actions


def test_the_prompt_stays_still_and_the_grades_are_large_and_explained_once(service, open_page):
    page = open_page(f"{service.url}/review", **actions.PHONE)
    actions.wait_for_card(page)
    page.evaluate("document.fonts.ready")
    prompt = page.locator("#front").bounding_box()
    page.tap("#reveal")
    assert page.locator("#front").bounding_box() == prompt
    expect(page.locator("#grades small")).to_contain_text(["1 min", "6 min", "10 min", " j"])
    for button in page.locator("#grades button").all():
        assert min(button.bounding_box()["width"], button.bounding_box()["height"]) >= 44
    expect(page.locator("#grades-help")).to_be_visible()
    page.keyboard.press("Digit3")
    actions.wait_for_card(page)
    page.keyboard.press("Space")
    expect(page.locator("#grades")).to_be_visible()
    expect(page.locator("#grades-help")).to_be_hidden()


def test_azerty_digits_grade_but_held_keys_and_hidden_answers_do_not(service, open_page):
    page = open_page(f"{service.url}/review")

    def press_azerty_three(**options):
        page.dispatch_event("#card", "keydown", {"key": '"', "code": "Digit3", **options})
        actions.wait_for_card(page)
        return actions.reviews(service)

    actions.wait_for_card(page)
    assert press_azerty_three() == 0
    page.keyboard.press("Space")
    assert press_azerty_three(repeat=True) == 0
    assert press_azerty_three(isComposing=True) == 0
    assert press_azerty_three() == 1


def test_a_double_click_neither_grades_blind_nor_twice(service, open_page):
    page = open_page(f"{service.url}/review")
    actions.wait_for_card(page)
    page.dblclick("#reveal", position={"x": 30, "y": 20})
    actions.wait_for_card(page)
    assert actions.reviews(service) == 0
    page.dblclick("[data-rating='3']")
    actions.wait_for_card(page)
    assert actions.reviews(service) == 1


def test_undo_brings_the_card_back_and_question_mark_lists_the_keys(service, open_page):
    page = open_page(f"{service.url}/review")
    actions.review_by_keyboard(page, 4)
    expect(page.locator("#front")).to_contain_text("combien de paramètres")
    page.keyboard.press("u")
    expect(page.locator("#front")).to_contain_text("problème supervisé")
    expect(page.locator("#undo")).to_be_disabled()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("AZERTY")


def test_an_answer_whose_reply_is_lost_is_resent_and_counts_once(service, open_page):
    page = open_page(f"{service.url}/review")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/study/answers*", lose_the_reply)
    actions.review_by_keyboard(page, 3)
    expect(page.locator("#status")).to_contain_text("gardées sur cet appareil")
    page.unroute_all(behavior="wait")
    actions.wait_for_card(page)
    expect(page.locator("#status")).to_be_empty()
    assert actions.reviews(service) == 1


def test_a_stale_tab_says_so_and_moves_on(service, open_page):
    first, second = open_page(f"{service.url}/review"), open_page(f"{service.url}/review")
    actions.wait_for_card(second)
    actions.review_by_keyboard(first, 4)
    actions.wait_for_card(first)
    actions.review_by_keyboard(second, 1)
    expect(second.locator("#status")).to_contain_text("pas été comptée")
    expect(second.locator("#front")).to_contain_text("combien de paramètres")
    assert actions.reviews(service) == 1


def test_an_exercise_keeps_what_was_typed_and_names_the_mistake(service, open_page):
    page = open_page(f"{service.url}/review", **actions.PHONE)
    actions.open_exercise(page)
    page.fill("#mse-0", "1")
    for symbol in "/(":
        page.locator("#symbols").get_by_text(symbol).tap()
    page.reload()
    expect(page.locator("#mse-0")).to_have_value("1/(")
    page.get_by_role("button", name="Vérifier").tap()
    expect(page.locator("#feedback")).to_contain_text("ne compte pas")
    expect(page.locator("#mse-note")).to_contain_text("parenthèses")

    [part] = actions.required_parts(page, service)
    actions.type_values(page, "mse", part["mistakes"][0]["value"])
    page.get_by_role("button", name="Vérifier").tap()
    expect(page.locator("#feedback")).to_contain_text("Il vous reste un essai")
    page.fill("#mse-0", "1000")
    page.get_by_role("button", name="Vérifier").tap()
    expect(page.locator("#feedback")).to_contain_text("sans la diviser")
    statement = page.locator("article .content").inner_text()
    page.get_by_role("button", name="Refaire").tap()
    expect(page.locator("#mse-0")).to_have_value("")
    assert page.locator("article .content").inner_text() != statement
