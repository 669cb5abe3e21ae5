import re
from html import unescape

import pytest

from tests.app.browsing import bring, found, page, send, words

pytestmark = pytest.mark.every_case

NOTES = """
## pair
Cloze: {{1::zebra}} and {{2::gnu}}

## single
Q: okapi <script>alert(1)</script> $x^2$
A: giraffe
"""


@pytest.fixture
def own(ardoise):
    bring(ardoise, NOTES)
    return found(ardoise, deck="mine")


def rows(html):
    return [int(card_id) for card_id in re.findall(r'name="card" value="(\d+)"', html)]


def undo(ardoise, html):
    form = dict(re.findall(r'name="(event_id|back)" value="(.*?)"', html.partition("<main>")[2]))
    return send(ardoise, "/cards/undo", event_id=form["event_id"], back=unescape(form["back"]))


def test_following_the_pages_shows_every_match_once(ardoise):
    seen, html = [], page(ardoise, "/cards?q=gradient")
    while following := re.search(r'rel="next" href="(.*?)"', html):
        seen, html = seen + rows(html), page(ardoise, unescape(following[1]))
    assert seen
    assert seen + rows(html) == found(ardoise, q="gradient")
    assert rows(page(ardoise, "/cards?q=gradient&page=999")) == rows(html)


def test_a_row_leads_to_the_card_and_to_the_editor_and_both_lead_back(ardoise, own):
    row = page(ardoise, "/cards?q=okapi").partition('class="gist"')[2]
    for style in ("metadata", "edit"):
        html = page(ardoise, unescape(re.search(rf'class="{style}" href="(.*?)"', row)[1]))
        assert "giraffe" in html
        assert 'href="/cards?q=okapi"' in html


def test_each_state_finds_its_cards(ardoise):
    learning, review, suspended, buried, *new = found(ardoise)
    ardoise.answer({"id": learning, "seq": 0}, rating=1)
    ardoise.answer({"id": review, "seq": 0}, rating=4)
    ardoise.answer({"id": suspended, "seq": 0}, rating=1)
    send(ardoise, "/cards", change="suspend", card=suspended)
    send(ardoise, "/cards", change="bury", card=buried)
    expected = {
        "new": [buried, *new],
        "learning": [learning, suspended],
        "review": [review],
        "due": [learning],
        "suspended": [suspended],
        "buried": [buried],
    }
    assert {state: found(ardoise, state=state) for state in expected} == expected
    shown = [card["state"] for card in ardoise.get("/cards", limit=5)["cards"]]
    assert shown == ["learning", "review", "suspended", "buried", "new"]
    ardoise.wait(days=60)
    assert (found(ardoise, state="due"), found(ardoise, state="buried")) == ([learning, review], [])


def test_a_card_that_keeps_lapsing_is_listed_to_rewrite(ardoise, own):
    assert "Nothing to rewrite" in page(ardoise, "/cards?state=rewrite")
    for seq in range(16):
        ardoise.wait(days=1)
        ardoise.answer({"id": own[2], "seq": seq}, rating=1 if seq % 2 else 4)
    assert rows(page(ardoise, "/cards?state=rewrite")) == [own[2]]
    assert "You keep forgetting" in page(ardoise, f"/cards/{own[2]}")


def test_what_a_learner_types_stays_text(ardoise, own):
    for path in ("/cards?deck=mine", f"/cards/{own[2]}", '/cards?q="><script>&tag=<script>'):
        assert "<script>" not in page(ardoise, path)
    assert "<msup>" in page(ardoise, "/cards?deck=mine")
    assert 'href="/cards"><span' in page(ardoise, f"/cards/{own[2]}?back=javascript:alert(1)")


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/cards?state=odd", 422, "no state named “odd”"),
        ("/cards?deck=odd", 404, "no deck named “odd”"),
        ("/cards?page=odd", 422, "“page” must be"),
        ("/cards?q=" + "a" * 501, 422, "at most 500"),
        ("/cards/999999", 404, "no card 999999"),
        ("/api/v1/cards?state=odd", 422, "state: Must be one of: new"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_address_is_refused_with_its_cause(ardoise, path, status, cause):
    reply = ardoise.client.get(path, headers={"Accept-Language": "en"})
    assert reply.status_code == status
    assert cause in reply.text


def test_a_change_skips_the_cards_that_do_not_need_it_and_its_undo_leaves_those_alone(ardoise, own):
    send(ardoise, "/cards", change="suspend", card=own[0])
    html = send(ardoise, "/cards?deck=mine", change="suspend", card=own)
    assert "2 cards suspended. 1 was skipped: it needed no change." in words(html)
    assert found(ardoise, state="suspended") == own
    html = undo(ardoise, html)
    assert "Undone." in html
    assert rows(html) == own
    assert found(ardoise, state="suspended") == own[:1]


def test_a_form_sent_twice_counts_once_even_if_its_cards_no_longer_match(ardoise):
    cards = found(ardoise, q="gradient")
    assert len(cards) > 25
    send(ardoise, "/cards?q=gradient", change="suspend", all=len(cards))
    assert found(ardoise, state="suspended") == cards
    for _ in range(2):
        html = send(ardoise, "/cards?state=suspended", change="resume", all=len(cards), request_id="twice")
        assert f"{len(cards)} cards brought back into review. Undo" in words(html)
    assert ardoise.sql("SELECT count(*) FROM events WHERE kind = 'resume'") == [(len(cards),)]


def test_all_matches_never_reaches_more_cards_than_were_announced(ardoise, own):
    assert "More cards match" in send(ardoise, "/cards?deck=mine", 409, change="delete", all=2)
    assert found(ardoise, deck="mine") == own


def test_a_due_date_is_set_and_a_reset_takes_it_away(ardoise, own):
    html = send(ardoise, "/cards?deck=mine", change="reschedule", card=own[0], due_day="2027-04-02")
    assert "due on Apr 2, 2027" in html
    assert ardoise.get("/cards", deck="mine")["cards"][0]["due_day"] == "2027-04-02"
    html = send(ardoise, "/cards?deck=mine", change="reset", all=3)
    assert "1 card reset to new. 2 were skipped" in words(html)
    assert "due on" not in html


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"change": "reschedule", "due_day": "2020-01-01"}, "from today on"),
        ({"change": "reschedule", "due_day": "soon"}, "“soon” is not a date"),
        ({"change": "move", "to_deck": "a::::b"}, "A deck needs a name"),
        ({"change": "tag", "tags": " "}, "Type the tag"),
        ({"change": ""}, "Choose what to do"),
    ],
)
def test_a_refused_form_comes_back_as_it_was_filled_in(ardoise, own, form, cause):
    html = send(ardoise, "/cards?deck=mine", 422, card=own[1], **form)
    assert cause in html
    assert re.findall(r'name="card" value="(\d+)"[^>]* checked', html) == [str(own[1])]
    assert all(f'value="{value}"' in html for value in form.values())
    assert ardoise.sql("SELECT count(*) FROM events") == [(0,)]


def test_a_note_moves_with_all_its_cards_and_the_course_stays_put(ardoise, own):
    html = send(ardoise, "/cards", change="move", card=[1, own[0]], to_deck="zoo")
    assert "1 note moved, with all its cards. 1 was skipped: a card of the course" in words(html)
    assert found(ardoise, deck="zoo") == own[:2]


def test_a_tag_is_added_to_and_removed_from_any_note(ardoise, own):
    assert "Tag added to 2 notes." in send(ardoise, "/cards", change="tag", card=[1, own[2]], tags="oral")
    assert found(ardoise, tag="oral") == [1, own[2]]
    assert 'href="/review?tag=oral"' in page(ardoise, "/cards?tag=oral")
    assert "No card matches" in send(ardoise, "/cards?tag=oral", change="untag", all=2, tags="oral")


def test_deleted_cards_wait_with_their_history_until_restored(ardoise, own):
    ardoise.answer({"id": own[2], "seq": 0}, rating=4)
    assert "2 notes deleted" in send(ardoise, "/cards?deck=mine", change="delete", all=3)
    assert found(ardoise, q="okapi") == []
    assert rows(page(ardoise, "/cards?state=deleted")) == own
    assert "No card was changed." in send(ardoise, "/cards", change="suspend", card=own)
    assert "1 note restored" in send(ardoise, f"/cards/{own[2]}", change="restore")
    [card] = ardoise.get("/cards", q="okapi")["cards"]
    assert (card["state"], card["reviews"]) == ("review", 1)


def test_another_learner_s_cards_are_out_of_reach(ardoise, own):
    send(ardoise, "/cards", change="delete", card=own[0])
    ardoise.sql("INSERT INTO users (id, created_at, namespace) SELECT 2, created_at, 'other' FROM users")
    for table in ("notes", "decks"):
        ardoise.sql(f"UPDATE {table} SET owner_id = 2 WHERE owner_id = 1")
    assert found(ardoise, q="okapi") == found(ardoise, state="deleted") == []
    assert ardoise.client.get(f"/cards/{own[2]}").status_code == 404
    assert f"no card {own[2]}" in send(ardoise, "/cards", 404, change="delete", card=own[2])


def test_a_card_s_page_tells_its_schedule_and_its_history(ardoise, own):
    path = f"/cards/{own[2]}"
    assert "Once you have answered" in page(ardoise, path)
    ardoise.answer({"id": own[2], "seq": 0}, rating=4)
    undo(ardoise, send(ardoise, path, change="suspend"))
    ardoise.wait(days=8)
    text = words(page(ardoise, path))
    # FSRS-6 gives a first Easy a stability of 8.3 days, after which recall is 90%.
    for fact in ("okapi", "giraffe", "Estimated recall 90%", "Stability 8 days", "Lapses 0"):
        assert fact in text
    assert re.search(r"History Suspended \(undone\) Mar 1, 2027.* Easy due on Mar \d+, 2027", text)


def test_a_card_s_page_offers_only_what_can_be_done_to_it(ardoise, own):
    def offered(card_id):
        return set(re.findall(r'<option value="([a-z]+)">\w', page(ardoise, f"/cards/{card_id}")))

    send(ardoise, "/cards/1", change="suspend")
    assert offered(1) == {"resume", "bury", "reschedule", "tag", "untag"}
    assert offered(own[0]) == {"suspend", "bury", "reschedule", "tag", "untag", "move", "delete"}
