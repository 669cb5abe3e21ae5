"""From an invitation to a first card, and a session that ends in the middle of a review."""

import pytest
from playwright.sync_api import expect

from tests.app.installation import PASSWORD
from tests.app.own_notes import basic
from tests.browser import actions, offline
from tests.running import ThreadedService, invoke


@pytest.fixture
def service(folder):
    with ThreadedService(folder, has_accounts=True) as running:
        yield running


def send(page, name):
    page.fill("#name", name)
    page.fill("#password", PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("footer")).to_be_visible()


def join(service, open_page, command, name, **options):
    secret = invoke(service.folder, command, ARDOISE_ACCOUNTS="on").stdout.strip().rpartition("/")[2]
    page = open_page(f"{service.url}/join/{secret}", **options)
    send(page, name)
    return page


@pytest.mark.parametrize("device", actions.DEVICES.values(), ids=actions.DEVICES)
@pytest.mark.main_flow
def test_an_invited_student_joins_and_reviews(service, open_page, device):
    admin = join(service, open_page, "reset-password", "lecturer", **device)
    admin.click("footer a[href='/account']")
    admin.fill("#label", "script")
    admin.keyboard.press("Enter")
    expect(admin.locator("#secret")).to_be_focused()
    actions.inspect(admin)
    admin.click("a[href='/admin']")
    admin.fill("#label", "class")
    admin.keyboard.press("Enter")
    link = admin.input_value("#secret")
    admin.click("[data-copies]")
    expect(admin.locator("[data-copies]")).to_contain_text("✓")
    admin.click(".person summary")
    actions.inspect(admin)
    admin.reload()
    expect(admin.locator("form[action*='/revoke']")).to_have_count(1)

    student = open_page(link, **device)
    student.click("[data-shows]")
    expect(student.locator("#password")).to_have_attribute("type", "text")
    actions.inspect(student)
    send(student, "student")
    student.goto(f"{service.url}/review")
    actions.review_by_keyboard(student, 3)
    actions.wait_for_card(student)
    assert actions.column(service, "SELECT name FROM events JOIN users ON users.id = user_id") == ["student"]


@pytest.mark.parametrize("sender", ["either tab", "the new tab"])
def test_an_answer_given_after_a_sign_out_waits_for_its_own_user(service, open_page, sender):
    join(service, open_page, "reset-password", "lecturer")
    page = join(service, open_page, "invite", "student")
    page.goto(f"{service.url}/review")
    actions.wait_for_card(page)
    other_tab = page.context.new_page()
    other_tab.goto(f"{service.url}/sign-in")
    actions.inspect(other_tab)
    send(other_tab, "lecturer")
    actions.review_by_keyboard(page, 4)
    actions.send_now(page)
    expect(page.locator("#signed-out")).to_be_visible()
    assert actions.logged(service) == []
    if sender == "the new tab":
        actions.block(page, "/study/actions")
    with page.expect_popup() as opened:
        page.click("#signed-out a")
    send(opened.value, "student")
    actions.wait_for_card(page)
    expect(page.locator("#signed-out")).to_be_hidden()
    assert actions.column(service, "SELECT name FROM events JOIN users ON users.id = user_id") == ["student"]


def test_an_exercise_met_while_signed_out_gets_its_second_try_back(service, open_page):
    page = join(service, open_page, "reset-password", "lecturer", locale="en-GB")
    for kind, fields in (("basic", basic("Before")), ("exercise", {"family": {"*": "line-mse"}})):
        note = {"request_id": kind, "kind": kind, "fields": fields, "deck": "mine"}
        assert page.request.post(f"{service.url}/api/v1/notes", data=note).ok
    page.goto(f"{service.url}/review?deck=mine")
    actions.wait_for_card(page)
    page.context.clear_cookies()
    actions.review_by_keyboard(page, 4)
    actions.send_now(page)
    expect(page.locator("#exercise")).to_contain_text("cannot mark this right now")
    with page.expect_popup() as opened:
        page.click("#signed-out a")
    send(opened.value, "lecturer")
    expect(page.locator("#answer")).to_be_visible()


def test_a_shared_server_gets_even_the_first_ratings_in_a_batch_unless_the_network_is_gone(
    service, open_page
):
    page, sent = join(service, open_page, "reset-password", "lecturer", locale="en-GB"), []
    page.clock.install()
    # Fetching the next days would send the ratings that wait.
    page.route(
        "**/study/day*",
        lambda way: way.abort() if way.request.post_data_json["days"] > 1 else way.continue_(),
    )
    page.goto(f"{service.url}/review")
    actions.wait_for_card(page)
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    page.on("request", lambda request: "/actions" in request.url and sent.append(request.post_data_json))
    for _ in range(2):
        offline.grade(page, 4)
    page.clock.run_for(14_999)
    assert page.evaluate(actions.WAITING) == 2
    page.clock.run_for(15_001)
    expect(page.locator("#review[data-saved]")).to_be_attached()
    assert [len(body["actions"]) for body in sent] == [2]
    page.context.set_offline(True)
    offline.grade(page, 4)
    expect(page.locator("#sending")).to_contain_text("1 answer")
