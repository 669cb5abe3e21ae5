"""Writing cards in the browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.app.own_notes import PNG, basic
from tests.browser.actions import PHONE, inspect, wait_for_card

PASTE = """(box, bytes) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png", { type: "image/png" }));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def own_cards(service):
    return [(card["deck"], card["front"]) for card in service.api("/cards?state=own")["cards"]]


def add_note(service, question):
    body = {"request_id": "first", "kind": "basic", "fields": basic(question), "deck": "mine"}
    return f"{service.url}/notes/{service.api('/notes', body)['id']}"


def write(page, question, answer="oui"):
    expect(page.locator("#editor[aria-busy=false]")).to_be_attached()
    page.fill("#question-fr", question)
    page.fill("#answer-fr", answer)


def added(page):
    expect(page.locator("#status")).to_contain_text("Carte ajoutée")
    expect(page.locator("#editor[aria-busy=false]")).to_be_attached()


@pytest.mark.parametrize("device", [{}, {**PHONE, "color_scheme": "dark"}], ids=["desktop", "phone"])
@pytest.mark.main_flow
def test_cards_of_several_kinds_are_added_in_a_row_then_their_deck_is_renamed(service, open_page, device):
    page = open_page(f"{service.url}/notes/new?deck=hasard", **device)
    inspect(page)
    page.fill("#tags", "lois")
    page.select_option("#kind", "cloze")
    page.fill("#text-fr", "La variance vaut $p(1-p)$")
    page.locator("#text-fr").evaluate("box => box.setSelectionRange(3, 12)")
    page.click("#hide")
    expect(page.locator("#text-fr")).to_have_value("La {{1::variance}} vaut $p(1-p)$")
    page.locator("#text-fr").evaluate("box => box.setSelectionRange(25, 31)")
    page.keyboard.press("Control+g")
    expect(page.locator("#cards .sample")).to_have_count(2)
    page.dblclick("#save")
    added(page)
    assert [page.input_value(f"#{box}") for box in ("kind", "deck", "tags", "text-fr")] == [
        "cloze",
        "hasard",
        "lois",
        "",
    ]

    page.select_option("#kind", "choice")
    page.check("#bilingual")
    page.fill("#question-fr", "Laquelle ?")
    page.fill("#question-en", "Which?")
    page.focus("#choices-fr")
    page.keyboard.type("$\\fracc$\n2\n")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#choices-fr-fault")).to_contain_text("\\fracc n’est pas une commande")
    expect(page.locator("#choices-fr")).to_have_value("- [x] $\\fracc$\n- [ ] 2\n- [ ] ")
    inspect(page)
    page.fill("#choices-fr", "- [x] 1\n- [ ] 2")
    page.locator("#question-fr").evaluate(PASTE, list(PNG))
    expect(page.locator("#question-fr")).to_have_value(re.compile(r"!\[\]\(\w+\.png\)"))
    page.focus("#question-fr")
    expect(page.locator("#cards img")).to_have_js_property("naturalWidth", 1)
    page.click("#save")
    added(page)

    page.get_by_role("link", name="Mes paquets").click()
    page.click("summary")
    inspect(page)
    page.fill("#name-1", "probas")
    page.keyboard.press("Enter")
    expect(page.locator(".own-deck .deck-name")).to_have_text("probas")
    assert [deck for deck, _ in own_cards(service)] == ["probas"] * 3
    page.click(".manage summary")
    with page.expect_download() as download:
        page.get_by_role("link", name="Télécharger", exact=True).click()
    assert download.value.suggested_filename == "probas.zip"


def test_a_lost_reply_a_reload_and_a_refusal_keep_the_text_and_add_one_card(service, open_page):
    def lose_reply(route):
        route.fetch()
        route.abort()

    page = open_page(f"{service.url}/notes/new?deck=a::")
    write(page, "zèbre")
    page.click("#save")
    expect(page.locator("#deck-fault")).to_contain_text("nom d’un paquet")
    page.fill("#deck", "zoo")
    page.set_input_files(
        "#image", {"name": "big.png", "mimeType": "image/png", "buffer": PNG.ljust(10**7 + 1)}
    )
    expect(page.locator("#status")).to_contain_text("dépasse 10 Mo")
    page.route(re.compile(r"/api/v1/notes\?"), lose_reply, times=1)
    page.click("#save")
    expect(page.locator("#status")).to_contain_text("Pas de connexion")
    page.reload()
    expect(page.locator("#question-fr")).to_have_value("zèbre")
    page.fill("#question-fr", "zèbre rayé")
    page.click("#save")
    added(page)
    assert own_cards(service) == [("zoo", "<p>zèbre rayé</p>")]


def test_a_stale_tab_is_shown_the_other_version_before_it_may_replace_it(service, open_page):
    address = add_note(service, "zèbre")
    first, second = open_page(address), open_page(address, **PHONE)
    write(first, "gnou")
    first.click("#save")
    expect(first.locator("#status")).to_contain_text("Enregistré")
    write(second, "yak")
    second.click("#save")
    expect(second.locator("#theirs")).to_contain_text("gnou")
    inspect(second)
    assert own_cards(service) == [("mine", "<p>gnou</p>")]
    second.click("#overwrite")
    second.wait_for_url(re.compile("saved"))
    assert own_cards(service) == [("mine", "<p>yak</p>")]
    second.click("#delete")
    second.click("#restore")
    expect(second.locator("#save")).to_be_visible()
    assert own_cards(service) == [("mine", "<p>yak</p>")]


def test_a_course_card_is_edited_from_review_and_reverted(service, open_page):
    page = open_page(f"{service.url}/review")
    wait_for_card(page)
    original = page.inner_text("#front")
    page.keyboard.press("e")
    expect(page.locator("#cards .sample")).to_be_visible()
    inspect(page)
    page.fill("#question-fr", "Ma question")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#front")).to_have_text("Ma question")
    assert service.api("/notes/1")["fields"]["question"]["en"].startswith("What makes")
    page.keyboard.press("e")
    page.click("#ask-revert")
    page.click("#revert")
    expect(page.locator("#ask-revert")).to_have_count(0)
    page.click("#leave")
    expect(page.locator("#front")).to_have_text(original)


def test_each_tab_keeps_its_draft_and_a_closed_tab_leaves_it_to_the_next(service, open_page):
    first = open_page(f"{service.url}/notes/new")
    second = first.context.new_page()
    second.goto(first.url)
    expect(second.locator("#editor[aria-busy=false]")).to_be_attached()
    write(first, "zèbre")
    write(second, "gnou")
    second.click("#save")
    added(second)
    first.reload()
    expect(first.locator("#question-fr")).to_have_value("zèbre")
    write(second, "gnou")
    expect(second.locator("#twin")).to_contain_text("Mes cartes")
    second.click("#save")
    added(second)
    first.close()
    second.reload()
    expect(second.locator("#question-fr")).to_have_value("zèbre")
