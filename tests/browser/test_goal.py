"""The first visit and the goal's page, on both devices."""

import pytest
from playwright.sync_api import expect

from tests.browser import actions
from tests.browser.actions import DEVICES, inspect


def test_the_first_card_is_one_click_from_the_welcome(service, open_page):
    page = open_page(service.url, **actions.PHONE)
    expect(page.locator(".welcome math")).to_be_in_viewport()
    expect(page.locator(".welcome .primary")).to_be_in_viewport()
    page.click(".welcome .primary")
    actions.wait_for_card(page)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.main_flow
def test_the_plan_follows_the_choices_and_is_saved(service, open_page, device):
    page = open_page(service.url, **{**DEVICES[device], "locale": "fr-FR"})
    page.get_by_role("link", name="Fixer un objectif").first.click()
    covered, svm = page.locator("#forecast dd").first, service.api("/cards?deck=ml::svm")["total"]
    expect(covered).to_have_text(str(service.api("/cards")["total"]))
    inspect(page)
    page.get_by_role("button", name="Tout décocher").click()
    expect(page.locator("#forecast")).to_contain_text("au moins un paquet")
    page.get_by_role("button", name="1 semaine").click()
    page.get_by_label("SVM et perte hinge").check()
    expect(covered).to_have_text(str(svm))
    expect(page.get_by_text("La journée la plus chargée")).to_be_in_viewport()
    page.get_by_role("button", name="Enregistrer l’objectif").click()
    page.wait_for_url("**/placement?saved=1")
    assert service.api("/goal").items() >= {"decks": ["ml::svm"], "cards": svm}.items()
    page.get_by_role("link", name="Plus tard").click()
    expect(page.locator(".goal")).to_contain_text("SVM et perte hinge")
    inspect(page)


def test_a_lost_connection_shows_no_stale_plan(service, open_page):
    page = open_page(f"{service.url}/goal", locale="fr-FR")
    page.route("**/goal/preview", lambda route: route.abort())
    page.get_by_label("SVM et perte hinge").uncheck()
    expect(page.locator("#forecast")).to_contain_text("Vérifiez votre connexion")
    page.unroute("**/goal/preview")
    page.get_by_label("SVM et perte hinge").check()
    expect(page.locator("#forecast dd").first).to_be_visible()
