"""A page made for one person writes nothing into another's account, through any form of any page."""

from urllib.parse import urlencode

import pytest
from flask import render_template_string

from tests.app import own_notes
from tests.app.furnished import DECK, furnish, routes
from tests.app.installation import PASSWORD
from tests.app.pages import every_page, rule_of, submissions
from tests.app.populated import held

pytestmark = pytest.mark.sqlite

WAYS_IN = {"/sign-in", "/join/<secret>"}
REFUSAL = "This page was opened in another account"


def send(sender, submission, content_type="application/x-www-form-urlencoded"):
    multipart = content_type.startswith("multipart")
    body = dict(submission.fields) if multipart else urlencode(submission.fields)
    return sender.client.post(submission.address, data=body, content_type=content_type)


def deletion(user):
    return next(s for s in submissions("/decks", user.client.get("/decks").text) if "delete" in s.address)


def own_cards(user):
    return user.get("/cards", state="own")["total"]


@pytest.fixture
def colleague(admin):
    """An administrator with a deck of the same name, whom no other rule would stop."""
    other = admin.invited("colleague")
    admin.submit_form(f"/admin/people/{other.learner.id}/role", is_admin="")
    own_notes.add(other, own_notes.basic("mine"), deck=DECK)
    other.settle(language="en")
    return other


@pytest.mark.long
def test_no_form_of_any_page_writes_into_another_account(admin, colleague):
    pages = every_page(admin, furnish(admin))
    before, walked = held(admin), set()
    for address, html in pages.items():
        for submission in submissions(address, html):
            if (rule := rule_of(admin.app, submission.address)) not in WAYS_IN:
                reply = send(colleague, submission)
                assert (reply.status_code, REFUSAL in reply.text) == (403, True), (address, rule)
                walked.add(rule)
    assert held(admin) == before
    assert walked >= {"/decks/delete", "/account/erase", "/language", "/questions/<int:question_id>/hint"}


def test_every_address_that_takes_a_form_refuses_one_from_another_s_page(admin, colleague):
    """Also those whose form shows only in a rare state, such as a backlog."""
    requests = furnish(admin)
    requests.values["user_id"] = colleague.learner.id
    for method, rule in routes(admin.app):
        if method == "POST" and "/api/" not in rule and rule not in WAYS_IN:
            form = {"made_for": admin.learner.namespace}
            assert REFUSAL in colleague.client.post(requests.to(method, rule)["path"], data=form).text, rule


@pytest.mark.parametrize("encoding", ["application/x-www-form-urlencoded", "multipart/form-data"])
def test_a_refused_form_works_once_its_own_user_is_signed_in_again(admin, colleague, encoding):
    own_notes.add(admin, own_notes.basic("mine"), deck=DECK)
    old_tab, browser = deletion(admin), admin.visitor()
    browser.submit_form("/sign-in", name="colleague", password=PASSWORD)
    assert "signed in as colleague" in send(browser, old_tab, encoding).text
    browser.submit_form("/sign-in", name="admin", password=PASSWORD)
    assert send(browser, old_tab, encoding).status_code == 303
    assert (own_cards(admin), own_cards(colleague)) == (0, 1)


@pytest.mark.parametrize(
    "source",
    [
        '<form method="post" action="/decks"><button></button></form>',
        "<FORM\n  METHOD=POST action='/decks'></FORM>",
        '<form class="{{ "a" if 2 > 1 }}"{% if 2 > 1 %} method="post"{% endif %}></form>',
        '{% macro new() %}<form method="post"></form>{% endmacro %}{{ new() }}',
    ],
)
def test_a_new_form_is_guarded_however_it_is_written(admin, colleague, source):
    with admin.app.test_request_context("/decks") as made:
        made.session["secret"] = _secret(admin)
        admin.app.preprocess_request()
        [submission] = submissions("/decks", render_template_string(source))
    assert REFUSAL in send(colleague, submission).text


def _secret(user):
    with user.client.session_transaction() as session:
        return session["secret"]


def test_a_program_that_names_nobody_acts_for_whoever_is_signed_in(colleague):
    colleague.submit_form("/decks/delete", deck=DECK)
    assert own_cards(colleague) == 0


def test_the_guard_leaves_a_file_sent_as_a_form_whole(admin):
    """As curl sends one, unless it is told otherwise."""
    table = "".join(f"question {n},answer {n}\n" for n in range(600))
    reply = admin.client.post(
        "/import?name=a.csv", data=table, content_type="application/x-www-form-urlencoded"
    )
    assert "refusal" not in reply.text
    assert own_cards(admin) == 600


def test_a_form_that_may_be_larger_than_others_is_still_taken_and_guarded(admin, colleague):
    form = {"made_for": admin.learner.namespace, "text": "Q: Gini?\nA: An impurity.", "rest": "x" * 1_100_000}
    assert [user.client.post("/import/notes", data=form).status_code for user in (admin, colleague)] == [
        200,
        403,
    ]
