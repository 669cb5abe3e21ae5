import pytest
from playwright.sync_api import expect

from ardoise.services.library import exercise_resolver
from tests.app.own_notes import basic
from tests.browser import actions


def test_the_prompt_stays_still_and_the_grades_are_large_and_explained_once(service, open_page):
    page = open_page(f"{service.url}/review", **actions.PHONE)
    actions.wait_for_card(page)
    actions.load_fonts(page)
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


@pytest.mark.main_flow
def test_undo_brings_the_card_back_and_question_mark_lists_the_keys(service, open_page):
    page = open_page(f"{service.url}/review")
    first, second, *_ = actions.prompts(service)
    actions.review_by_keyboard(page, 4)
    expect(page.locator("#front")).to_have_text(second)
    page.keyboard.press("u")
    expect(page.locator("#front")).to_have_text(first)
    expect(page.locator("#undo")).to_be_disabled()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("AZERTY")


def test_keys_put_a_card_off_or_suspend_it_and_undo_walks_back_through_everything(service, open_page):
    page = open_page(f"{service.url}/review?deck=ml::svm")
    fronts = []
    for keys in (["b"], ["Space", "Digit4"], ["s"]):
        actions.wait_for_card(page)
        fronts.append(page.inner_text("#front"))
        for key in keys:
            page.keyboard.press(key)
    actions.wait_for_card(page)
    assert actions.logged(service) == ["bury", "review", "suspend"]
    for front in reversed(fronts):
        page.keyboard.press("u")
        actions.wait_for_card(page)
        assert page.inner_text("#front") == front
    expect(page.locator("#undo")).to_be_disabled()


def test_a_key_that_bounces_does_not_act_on_the_next_card(service, open_page):
    page = open_page(f"{service.url}/review")
    actions.wait_for_card(page)
    page.evaluate("""[1, 2].forEach(() =>
        card.dispatchEvent(new KeyboardEvent("keydown", {key: "s", code: "KeyS", bubbles: true})))""")
    actions.wait_for_card(page)
    assert actions.logged(service) == ["suspend"]


@pytest.mark.main_flow
def test_an_exercise_keeps_what_was_typed_and_names_the_mistake(service, open_page):
    actions.add_deck_with_exercise(service, ["Avant"])
    page = open_page(f"{service.url}/review?deck=mine", **actions.PHONE)
    actions.open_exercise(page, 1)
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


def test_a_missing_exercise_says_so_and_can_only_be_set_aside(service, open_page, monkeypatch):
    for kind, fields in (("exercise", {"family": {"*": "svm-dual"}}), ("basic", basic("La suivante"))):
        service.api("/notes", {"request_id": kind, "kind": kind, "fields": fields, "deck": "mine"})
    monkeypatch.setattr(exercise_resolver, "installed", dict)
    page = open_page(f"{service.url}/review?deck=mine", **actions.PHONE)
    expect(page.locator("#front")).to_contain_text("n’est pas installé")
    page.keyboard.press("Space")
    expect(page.locator("#reveal:visible, #grades:visible")).to_have_count(0)
    page.tap("#suspend")
    expect(page.locator("#front")).to_have_text("La suivante")
    expect(page.locator("#reveal")).to_be_visible()
