"""A lecturer publishes a deck, adds to it and withdraws it, while a student looks on."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import PHONE, inspect
from tests.running import ThreadedService, invoke

ACCOUNTS = {"ARDOISE_ACCOUNTS": "on"}


@pytest.mark.main_flow
def test_a_deck_is_published_extended_and_withdrawn(open_page, folder, tmp_path):
    def join(command, name):
        link = invoke(folder, command, **ACCOUNTS).stdout.strip()
        page = open_page(service.url + link[link.index("/join/") :], **PHONE)
        assert page.request.post(page.url, form={"name": name, "password": "craie et éponge"}).ok
        return page

    def student_finds():
        student.goto(f"{service.url}/cards?deck=class")
        return student.locator("main")

    (path := tmp_path / "deck.md").write_text('+++\ndeck = "class::week 1"\n+++\n## q\nQ: Quoll?\nA: a')
    assert invoke(folder, "import", path).returncode == 0
    with ThreadedService(folder, has_accounts=True) as service:
        lecturer, student = join("reset-password", "lecturer"), join("invite", "student")
        lecturer.goto(f"{service.url}/decks")
        lecturer.locator(".publishing summary").first.click()
        inspect(lecturer)
        lecturer.locator(".publishing[open] button").click()
        expect(lecturer.locator(".publication")).to_contain_text("lecturer")
        expect(student_finds()).to_contain_text("Quoll?")

        lecturer.goto(f"{service.url}/notes/new?deck=class")
        lecturer.locator("[data-field=question] textarea").first.fill("Quokka?")
        lecturer.locator("[data-field=answer] textarea").first.fill("a")
        lecturer.click("#save")
        expect(lecturer.locator("#last")).to_be_visible()
        expect(student_finds()).not_to_contain_text("Quokka?")
        lecturer.goto(f"{service.url}/decks")
        lecturer.click(".publication summary")
        inspect(lecturer)
        lecturer.click(".unpublished button")
        expect(lecturer.locator(".unpublished")).to_have_count(0)
        expect(student_finds()).to_contain_text("Quokka?")

        lecturer.click(".publication summary")
        lecturer.click(".publication button")
        expect(lecturer.locator(".publication")).to_have_count(0)
        expect(student_finds()).not_to_contain_text("Quoll?")
