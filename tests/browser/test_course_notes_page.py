"""From pasted or uploaded notes to cards."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.actions import DEVICES, column, inspect

SAMPLES = Path(__file__).parents[1] / "data/course_notes"


def own_notes(service):
    return column(service, "SELECT fields FROM notes WHERE owner_id IS NOT NULL")


def paste(page, text):
    page.fill("#text", text)
    page.click("#notes .primary")


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.main_flow
def test_drafts_are_kept_edited_or_skipped_then_imported_and_undone(service, open_page, device):
    page = open_page(f"{service.url}/import", **DEVICES[device])
    page.click("a[href='/import/notes']")
    paste(page, "Rien.")
    expect(page.locator("#refusal")).to_contain_text("Ardoise")
    expect(page.locator("#text")).to_have_value("Rien.")
    inspect(page)

    paste(page, (SAMPLES / "arbres.txt").read_text("utf-8"))
    expect(page.locator("#kept")).to_have_text("14")
    first, unanswered = page.locator(".draft").first, page.locator(".draft", has_text="base 2")
    expect(first.locator(".back math").first).to_be_visible()
    card, source = (first.locator(part).bounding_box() for part in (".proposed", ".source"))
    assert (source["y"] >= card["y"] + card["height"]) == (device == "phone")
    first.get_by_role("checkbox").uncheck()
    unanswered.locator("summary").click()
    answer = unanswered.locator("[data-field=answer]")
    answer.fill(r"$\nope$")
    expect(unanswered.locator(".fault").last).to_contain_text(r"\nope")
    page.click("[name=confirm]")
    expect(page.locator("#refusal")).not_to_be_empty()
    expect(answer).to_be_focused()
    expect(answer).to_have_value(r"$\nope$")
    inspect(page)

    answer.fill("Pour compter en bits.")
    expect(unanswered.locator(".back")).to_have_text("Pour compter en bits.")
    page.context.set_offline(True)
    page.click("[name=confirm]")
    expect(page.locator("#refusal")).to_contain_text("Ardoise")
    page.context.set_offline(False)
    page.click("[name=confirm]")
    expect(page.locator(".report h2")).to_contain_text("✓")
    inspect(page)
    assert len(own_notes(service)) == 14
    assert sum("en bits" in fields for fields in own_notes(service)) == 1
    page.click(".report form button")
    page.wait_for_url("**/import?undone=")
    assert own_notes(service) == []


def test_a_file_leads_to_its_drafts_and_a_revision_shows_what_changed(service, open_page, tmp_path):
    file = tmp_path / "notes.md"
    text = "# <b>Tags</b>\n- Is <img src=x onerror=alert(1)> text? </textarea><i>Yes</i>\n- What is 2 + 2? 5"
    page = open_page(f"{service.url}/import", locale="en-GB")
    for version, standings in (
        (text, ["New card"] * 2),
        (text.replace("? 5", "? 4\n- Is 4 odd? No"), ["Already here", "Changed card", "New card"]),
    ):
        file.write_text(version)
        page.goto(f"{service.url}/import")
        page.set_input_files("#file", file)
        page.click("#check-drafts")
        expect(page.locator(".standing")).to_have_text(standings)
        expect(page.locator(".draft .back").first).to_have_text("</textarea><i>Yes</i>")
        expect(page.locator(".draft :is(img, i, b)")).to_have_count(0)
        inspect(page)
        page.click("[data-tick=all]")  # Drafts that hold HTML come unticked.
        page.click("[name=confirm]")
        expect(page.locator(".report h2")).to_contain_text("✓")
    assert len(own_notes(service)) == 3


def test_reload_and_back_keep_the_notes_the_edits_and_every_choice(service, open_page):
    page = open_page(f"{service.url}/import/notes", locale="en-GB")
    text = "# Trees\n- Is Gini concave? Yes.\n- Is a stump deep? No.\n- Why prune?"
    page.fill("#text", text)
    page.reload()
    expect(page.locator("#text")).to_have_value(text)
    page.click("#notes .primary")
    page.click("[data-tick=none]")
    expect(page.locator("#kept")).to_have_text("0")
    page.click("[data-tick=all]")
    expect(page.locator("#kept")).to_have_text("2")
    first = page.locator(".draft").first
    first.locator("summary").click()
    first.locator("[data-field=answer]").fill("Yes, strictly.")
    page.locator(".draft").nth(1).get_by_role("checkbox").uncheck()
    page.fill("#deck", "forest")
    for come_back in (page.reload, lambda: (page.goto(f"{service.url}/import"), page.go_back())):
        come_back()
        expect(first.locator(".back")).to_have_text("Yes, strictly.")
        expect(page.locator("#kept")).to_have_text("1")
        expect(page.locator("#deck")).to_have_value("forest")
    learner = page.evaluate("document.body.dataset.learner")
    assert all(learner in key for key in page.evaluate("Object.keys({...localStorage, ...sessionStorage})"))
    page.click("[name=confirm]")
    expect(page.locator(".report")).to_contain_text("forest")

    page.reload()
    expect(page.locator("#text")).to_have_value("")
    paste(page, text + "\n- Is a leaf pure? Not always.")
    expect(page.locator(".draft:has(:checked)")).to_contain_text("leaf")
    expect(page.locator("#deck")).to_have_value("forest")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#start-over")
    expect(page.locator("#text")).to_have_value("")


def test_a_pdf_leads_to_its_drafts_which_outlive_a_reload_and_choosing_it_again(service, open_page):
    page = open_page(f"{service.url}/import", locale="en-GB")

    def choose():
        page.goto(f"{service.url}/import")
        page.set_input_files("#file", SAMPLES.parent / "pdf/latex-ot1.pdf")
        page.click("#check-drafts")

    choose()
    expect(page.locator("#kept")).to_have_text("7")
    page.locator(".draft").first.get_by_role("checkbox").uncheck()
    for come_back in (page.reload, choose):
        come_back()
        expect(page.locator("#kept")).to_have_text("6")
        expect(page.locator(".panel .notice").first).to_contain_text("may need retyping")
    inspect(page)
    page.click("[name=confirm]")
    expect(page.locator(".report")).to_contain_text("Suites réelles")
    assert len(own_notes(service)) == 6
