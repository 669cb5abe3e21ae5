"""A slow connection, none at all, and two tabs at once."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser import actions
from tests.running import limit_files, wait_until


@pytest.fixture
def page(service, open_page):
    page = open_page(f"{service.url}/review", **actions.PHONE)
    actions.wait_for_card(page)
    return page


@pytest.fixture
def second(service, page):
    return actions.prompts(service)[1]


def answer_easy(page):
    page.keyboard.press("Space")
    page.keyboard.press("Digit4")


def test_the_next_card_appears_at_the_key_press_while_the_reply_is_held_back(service, page, second):
    held = []
    page.route("**/api/**", lambda route: held.append(route))
    with page.expect_request("**/study/actions*"):
        answer_easy(page)
        assert page.text_content("#front").strip() == second
    answer_easy(page)
    assert page.text_content("#front").strip() != second
    assert actions.logged(service) == []
    page.unroute_all()
    actions.wait_for_card(page)
    assert actions.logged(service) == ["review", "review"]


@pytest.mark.main_flow
def test_answers_given_offline_survive_a_reload_and_count_once(service, page):
    page.context.set_offline(True)
    for _ in range(2):
        answer_easy(page)
        expect(page.locator("#sending")).to_contain_text("sur cet appareil, en attente")
    third = page.inner_text("#front")
    unblock = actions.block(page, "/api/")
    page.context.set_offline(False)
    page.reload()
    expect(page.locator("#sending")).to_contain_text("sur cet appareil, en attente")
    assert actions.logged(service) == []
    unblock()
    actions.wait_for_card(page)
    assert (page.inner_text("#front"), actions.logged(service)) == (third, ["review", "review"])
    assert page.evaluate(actions.WAITING) == 0


@pytest.mark.process
def test_answers_outlast_the_tab_and_the_server_and_go_with_whichever_pages_open_next(service, page, second):
    service.stop()
    answer_easy(page)
    expect(page.locator("#sending")).to_contain_text("sur cet appareil, en attente")
    tabs = [page.context.new_page() for _ in range(2)]
    page.close()
    service.start()
    for tab, path in zip(tabs, ("/", "/review"), strict=True):
        tab.goto(service.url + path, wait_until="commit")
    actions.wait_for_card(tabs[1])
    expect(tabs[1].locator("#front")).to_have_text(second)
    assert actions.logged(service) == ["review"]


@pytest.mark.process
@pytest.mark.sqlite
@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_on_a_full_disk_the_page_says_so_and_keeps_the_answer_until_there_is_room(service, page):
    limit_files(service, 1)
    answer_easy(page)
    expect(page.locator("#sending")).to_contain_text("en attente d’envoi. Le disque est plein")
    assert (page.evaluate(actions.WAITING), actions.logged(service)) == (1, [])
    actions.inspect(page)
    limit_files(service)
    actions.wait_for_card(page)
    assert (page.inner_text("#sending"), actions.logged(service)) == (
        "1 réponse est bien arrivée.",
        ["review"],
    )


def test_a_long_review_asks_for_no_card_and_sends_its_answers_in_batches(service, open_page):
    actions.add_cards(service, 20)
    page, sent = open_page(f"{service.url}/decks"), []
    page.clock.install()
    with page.expect_response(lambda reply: '"days":3' in (reply.request.post_data or "")):
        page.goto(f"{service.url}/review?deck=mine")
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    page.on("request", lambda request: "/api/" in request.url and sent.append(request.post_data_json))
    for number in range(16):
        answer_easy(page)
        if number < 10:
            expect(page.locator("#review[data-saved]")).to_be_attached()
    assert page.evaluate(actions.WAITING) == 6
    page.clock.run_for(30_000)
    expect(page.locator("#review[data-saved]")).to_be_attached()
    assert [len(body["actions"]) for body in sent] == [1] * 10 + [6]

    answer_easy(page)
    page.click(".brand")
    page.wait_for_url(f"{service.url}/")
    assert actions.logged(service) == ["review"] * 17


def test_answers_that_wait_for_their_batch_go_when_the_page_is_hidden(service, open_page):
    actions.add_cards(service, 20)
    page = open_page(f"{service.url}/review?deck=mine")
    for _ in range(10):
        actions.review_by_keyboard(page, 4)
    actions.wait_for_card(page)
    answer_easy(page)
    page.goto("about:blank")
    wait_until(lambda: len(actions.logged(service)) == 11)


def test_a_server_that_never_replies_holds_up_no_review(service, page, second):
    held = []
    page.route("**/api/**", lambda route: held.append(route))
    page.reload()
    expect(page.locator("#review[aria-busy=false] #reveal")).to_be_visible()
    answer_easy(page)
    expect(page.locator("#front")).to_have_text(second)
    page.unroute_all()
    actions.wait_for_card(page)
    assert actions.logged(service) == ["review"]


def test_an_answer_that_release_1_left_waiting_is_sent(service, page):
    card, other, *_ = actions.queue(service)
    left = [
        [
            "/study/answers",
            {"request_id": "a", "card_id": card["id"], "seq": 0, "rating": 4, "duration_ms": 9},
        ],
        ["/study/changes", {"request_id": "b", "change": "known", "card_ids": [other["id"]]}],
        ["/study/bury", {"request_id": "c", "card_id": card["id"]}],
    ]
    store = """left => left.forEach((entry, n) => localStorage.setItem(
        `outbox/${document.body.dataset.learner}/${Date.now() + n}/${entry[1].request_id}`,
        JSON.stringify(entry)))"""
    page.evaluate(store, left)
    page.goto(f"{service.url}/statistics")
    expect(page.locator("#sending")).to_have_text("3 réponses sont bien arrivées.")
    assert actions.logged(service) == ["review", "known", "bury"]


def test_today_counts_the_answers_once_they_have_arrived(service, page):
    unblock = actions.block(page, "/api/")
    answer_easy(page)
    page.goto(service.url)
    expect(page.locator("#sending")).to_contain_text("1 réponse est gardée sur cet appareil")
    expect(page.locator("main progress")).to_have_count(0)
    actions.inspect(page)
    unblock()
    expect(page.locator("main progress")).to_have_attribute("value", "1")
    expect(page.locator("#sending")).to_have_text("1 réponse est bien arrivée.")


def test_two_tabs_of_one_browser_never_ask_the_same_card(service, page, second):
    other = page.context.new_page()
    other.goto(page.url)
    actions.wait_for_card(other)
    page.context.set_offline(True)
    answer_easy(page)
    expect(other.locator("#front")).to_have_text(second)


def test_undo_while_offline_takes_back_the_answer_that_was_waiting(service, page, second):
    answer_easy(page)
    actions.wait_for_card(page)
    page.context.set_offline(True)
    answer_easy(page)
    page.keyboard.press("u")
    page.context.set_offline(False)
    actions.wait_for_card(page)
    expect(page.locator("#front")).to_have_text(second)
    assert actions.reviews(service) == 1


def test_of_two_devices_that_answer_one_card_offline_the_first_back_counts(service, page, open_page):
    other = open_page(f"{service.url}/review")
    actions.wait_for_card(other)
    for device in (page, other):
        device.context.set_offline(True)
        answer_easy(device)
    for device in (page, other):
        device.context.set_offline(False)
        actions.wait_for_card(device)
    expect(other.locator("#reports")).to_contain_text("pas été comptée")
    assert actions.logged(service) == ["review"]


def test_an_answer_whose_reply_is_lost_is_resent_and_counts_once(service, open_page):
    page = open_page(f"{service.url}/review")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/study/actions*", lose_the_reply)
    actions.review_by_keyboard(page, 3)
    expect(page.locator("#sending")).to_contain_text("sur cet appareil, en attente")
    page.unroute_all(behavior="wait")
    actions.wait_for_card(page)
    expect(page.locator("#sending")).to_have_text("1 réponse est bien arrivée.")
    assert actions.reviews(service) == 1


def test_a_stale_tab_says_so_and_moves_on(service, open_page):
    first, second = open_page(f"{service.url}/review"), open_page(f"{service.url}/review")
    actions.wait_for_card(second)
    following = actions.prompts(service)[1]
    actions.review_by_keyboard(first, 4)
    actions.wait_for_card(first)
    actions.review_by_keyboard(second, 1)
    expect(second.locator("#reports")).to_contain_text("pas été comptée")
    expect(second.locator("#front")).to_have_text(following)
    assert actions.reviews(service) == 1


@pytest.mark.parametrize("link", ["[aria-keyshortcuts=E]", "#lesson a", ".brand"])
def test_a_link_waits_for_a_connection_and_the_card_stays(page, link):
    address = page.url
    page.context.set_offline(True)
    page.click(link)
    expect(page.locator("#status")).to_contain_text("ne peut pas s’ouvrir")
    assert page.url == address
    page.context.set_offline(False)
    page.click(link)
    expect(page).not_to_have_url(address)
