"""An exported exercise, as Anki renders it, run in a browser."""

import pytest

from tests.real_anki import import_package


@pytest.fixture
def show(service, anki, browser):
    import_package(anki, service.fetch("/api/v1/export?deck=ml::arbres&lang=en"))
    card = anki.get_card(anki.find_cards('"note:Ardoise Exercise"')[0])
    contexts = []

    def show(script="", selector=".variant:visible", **options):
        """Yields, at each review, the statement on the front, then the statement and solution on the back."""
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.add_init_script(script)
        sides = {"front": card.question(), "back": card.answer()}
        page.route(
            "**/anki/*",
            lambda r: r.fulfill(body=sides[r.request.url.split("/")[-1]], content_type="text/html"),
        )
        while True:
            shown = []
            for side in sides:
                page.goto(f"{service.url}/anki/{side}")
                shown += page.locator(selector).all_text_contents()
            yield shown

    yield show
    for context in contexts:
        context.close()


def test_both_sides_show_one_variant_and_it_changes_between_reviews(show):
    reviews = [review for review, _ in zip(show(), range(12), strict=False)]
    pool = next(show(selector=".variant", java_script_enabled=False))
    matching = [pool[index::20] for index in range(20)]
    assert all(review in matching and review[0] == review[1] for review in reviews)
    assert len({front for front, _, _ in reviews}) > 1


@pytest.mark.parametrize(
    "options",
    [
        {"java_script_enabled": False},
        {"script": "Object.defineProperty(window, 'sessionStorage', {get() { throw 1 }})"},
    ],
    ids=["no scripts", "no storage"],
)
def test_a_limited_client_still_shows_one_matching_variant(show, options):
    front, statement, _ = next(show(**options))
    assert front == statement
