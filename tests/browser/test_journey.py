import pytest
from playwright.sync_api import expect

from tests.browser import actions
from tests.real_anki import import_package


@pytest.mark.process
def test_a_newcomer_reviews_takes_a_quiz_exports_and_finds_it_all_after_a_restart(service, open_page, anki):
    page = open_page(service.url, service_workers="allow")
    page.get_by_role("link", name="Commencer la révision").click()
    prompts, before = actions.prompts(service), actions.cards_before_exercise(service)
    expect(page.locator("#front")).to_have_text(prompts[0])
    expect(page.locator("#back")).to_be_hidden()
    actions.open_exercise(page, before)

    [part] = actions.required_parts(page, service)
    actions.type_values(page, part["id"], part["expected"]["key"])
    expect(page.locator(f"#{part['id']}-note")).to_contain_text("Lu comme")
    assert "," in page.input_value(f"#{part['id']}-0")
    page.keyboard.press("Enter")
    expect(page.locator("#feedback h2")).to_have_text("✓ Juste")
    page.wait_for_load_state()
    page.keyboard.press("Enter")
    expect(page.locator("#front")).to_have_text(prompts[before])

    # The real command cannot be seeded, and a quiz on the whole course might draw the exercise just solved.
    for family in ("ols-line", "normal-solve", "svm-dual", "svm-margin"):
        fields = {"family": {"*": family}}
        service.api("/notes", {"request_id": family, "kind": "exercise", "fields": fields, "deck": "mine"})
    page.get_by_role("link", name="Quiz").click()
    page.select_option("#topic", "mine")
    page.get_by_role("button", name="Commencer le quiz").click()
    page.get_by_role("button", name="Voir le corrigé").click()
    for _ in range(3):
        page.get_by_role("link", name="Continuer").click()
        page.wait_for_load_state()
        actions.solve(page, service)
    page.get_by_role("link", name="Voir les résultats").click()
    expect(page.locator(".score")).to_have_text("3 / 4")
    expect(page.locator(".result").first).to_contain_text("Corrigé consulté")
    results = page.url

    page.get_by_role("link", name="Exporter").click()
    page.set_default_timeout(120_000)  # A server's first export draws every variant of every exercise.
    with page.expect_download() as download:
        page.get_by_role("button", name="Télécharger").click()
    assert download.value.suggested_filename == "ardoise-fr.apkg"
    import_package(anki, download.value.path().read_bytes())
    assert anki.card_count() == service.api("/cards")["total"]

    service.stop()
    service.start()
    assert actions.reviews(service) == before + 1 + 3  # Each clean success in the quiz was a first review.
    assert service.api("/settings").items() >= {"language": "fr", "time_zone": "Europe/Paris"}.items()
    page.goto(results)
    expect(page.locator(".score")).to_have_text("3 / 4")
    page.goto(f"{service.url}/review")
    expect(page.locator("#front")).to_have_text(prompts[before])
