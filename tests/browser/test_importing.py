"""An Anki package through the import page, then in review and in the editor."""

import io
import wave

import pytest
from playwright.sync_api import expect

from tests.app.own_notes import PNG
from tests.browser import actions
from tests.browser.actions import DEVICES, inspect
from tests.real_anki import add_note, add_note_type, answer, export_package, import_package

SCRIPTED_SVG = (
    b'<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran = 1"><script>top.ran = 1</script></svg>'
)


def silence():
    content = io.BytesIO()
    with wave.open(content, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    return content.getvalue()


def own_cards(service):
    return service.api("/cards?state=own")["cards"]


def import_through_the_page(page, path):
    page.set_input_files("#file", path)
    page.click("#confirm")
    page.wait_for_selector(".report a.primary")


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.main_flow
def test_a_package_is_previewed_imported_undone_reviewed_and_edited(service, open_page, anki, device):
    anki.media.write_data("a.png", PNG)
    anki.media.write_data("a.wav", silence())
    front = r'<span style="color: rgb(0, 0, 0)">Slope</span> of <font color="#ff0">\(x^2\)</font>'
    add_note(anki, front + '<img src="a.png">', r'\[2x\] [sound:a.wav] <img src="lost.png">')
    answer(anki, add_note(anki, "a", "b").card_ids()[0], 4)
    path = export_package(anki)

    page = open_page(
        f"{service.url}/import", **{**DEVICES[device], "locale": "en-GB"}, service_workers="allow"
    )
    inspect(page)
    page.set_input_files("#file", {"name": "cut.apkg", "mimeType": "", "buffer": path.read_bytes()[:500]})
    expect(page.locator("#refusal")).to_contain_text("not a whole Anki package")
    page.set_input_files("#file", path)
    expect(page.locator(".figures dd")).to_have_text(["2", "1", "2"])
    expect(page.locator(".skipped")).to_contain_text("lost.png")
    inspect(page)
    page.uncheck("#with-history")
    expect(page.locator(".figures dd")).to_have_text(["2", "2"])
    assert own_cards(service) == []
    page.click("#confirm")
    page.wait_for_selector(".report a.primary")
    assert [card["reviews"] for card in own_cards(service)] == [0, 0]
    page.get_by_role("button", name="Undo this import").click()
    expect(page.locator("main").get_by_role("status").first).to_contain_text("undone")
    assert own_cards(service) == []

    import_through_the_page(page, path)
    page.reload()
    inspect(page)
    page.goto(f"{service.url}/review?deck=mine")
    actions.wait_for_card(page)
    prompt = page.locator("#front math").bounding_box()
    page.keyboard.press("Space")
    expect(page.locator("#front")).to_be_hidden()
    assert page.locator("#back math").first.bounding_box() == prompt
    assert page.locator("#back img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 1
    assert page.locator("#back audio").evaluate("sound => sound.play().then(() => sound.duration)") == 1
    inspect(page)

    page.keyboard.press("e")
    page.get_by_label("Back", exact=True).first.fill(r"<b>twice</b> \(x\)")
    expect(page.locator("#cards b")).to_have_text("twice")
    inspect(page)
    page.click("#save")
    actions.wait_for_card(page)
    expect(page.locator("#back")).to_contain_text("twice")


def test_imported_html_runs_nothing_and_loads_nothing_even_without_the_policy(service, open_page, anki):
    elsewhere = f"{service.url}/elsewhere"
    hostile = (
        f'<script>ran = 1</script><img src="x" onerror="ran = 1"><img src="{elsewhere}"><img src="a.svg">'
        f'<link rel="stylesheet" href="{elsewhere}"><p style="background: url({elsewhere})">'
        f'<iframe src="{elsewhere}"></iframe><video poster="{elsewhere}"></video>[sound:{elsewhere}]'
    )
    anki.media.write_data("a.svg", SCRIPTED_SVG)
    add_note_type(anki, "<img src=x onerror=ran=1>", ["A"], "{{A}}" + hostile, "{{A}}")
    add_note(anki, hostile, note_type="<img src=x onerror=ran=1>", deck="<img src=x onerror=ran=1>")
    page, requested = open_page(f"{service.url}/import", bypass_csp=True), []
    page.on("request", lambda request: requested.append(request.url))
    import_through_the_page(page, export_package(anki))
    assert page.evaluate("window.ran") is None
    [card] = own_cards(service)
    for path in ("/", "/cards?state=own", f"/cards/{card['id']}", f"/notes/{card['note_id']}"):
        page.goto(service.url + path, wait_until="networkidle")
        assert page.evaluate("window.ran") is None
    assert any(url.endswith(".svg") and "/media/" in url for url in requested)
    assert elsewhere not in requested


def test_an_undo_shows_a_bar_is_sent_once_and_explains_a_dropped_connection(service, open_page):
    service.upload("/imports?name=a.csv", b"question,answer\nun,one\n")
    page, held = open_page(f"{service.url}/import", locale="en-GB"), []
    page.route("**/undo", lambda route: held.append(route))
    with page.expect_request("**/undo"):
        page.get_by_role("button", name="Undo this import").dblclick()
    expect(page.get_by_role("progressbar", name="Undoing the import")).to_be_visible()
    [route] = held
    route.fulfill(content_type="application/x-ndjson", body='{"share": 0.5}\n')
    expect(page.locator("#past [role=alert]")).to_be_focused()
    expect(page.locator("#past [role=alert]")).to_contain_text("The connection dropped")
    expect(page.get_by_role("progressbar")).to_be_hidden()


def test_the_export_page_sends_progress_when_asked(service, open_page, anki):
    page = open_page(f"{service.url}/review?deck=ml::criteres")
    actions.review_by_keyboard(page, 4)
    actions.wait_for_card(page)
    page.goto(f"{service.url}/export")
    page.select_option("#deck", "ml::criteres")
    page.check("[name=with_progress]")
    with page.expect_download() as download:
        page.click("form.panel .primary")
    import_package(anki, download.value.path().read_bytes())
    assert len(anki.find_cards("is:review")) == 1


def test_the_preview_says_that_reviews_go_to_cards_that_are_already_here(service, open_page, anki):
    [card_id] = add_note(anki, "a", "b").card_ids()
    answer(anki, card_id, 1)
    page = open_page(f"{service.url}/import", locale="en-GB")
    import_through_the_page(page, export_package(anki))
    answer(anki, card_id, 4)
    page.reload()
    page.set_input_files("#file", export_package(anki))
    expect(page.locator("#merged")).to_contain_text("goes to 1 card that you already have")
    inspect(page)
    page.click("#confirm")
    page.wait_for_selector(".report a.primary")
    assert [card["reviews"] for card in own_cards(service)] == [2]


def test_a_history_that_may_be_someone_elses_is_merged_only_once_the_box_is_ticked(service, open_page, anki):
    [card_id] = add_note(anki, "a", "b").card_ids()
    answer(anki, card_id, 1)
    page = open_page(f"{service.url}/import", locale="en-GB")
    import_through_the_page(page, export_package(anki))
    answer(anki, card_id, 4)
    anki.db.execute("DELETE FROM revlog WHERE ease = 1")
    page.reload()
    page.set_input_files("#file", export_package(anki))
    expect(page.locator("#unrelated")).to_contain_text("1 card has one history here and another")
    expect(page.locator("#confirm")).to_have_count(0)
    inspect(page)
    page.check("#merge-histories")
    page.click("#confirm")
    page.wait_for_selector(".report a.primary")
    assert [card["reviews"] for card in own_cards(service)] == [2]
