"""Names in any script: of decks, accounts and tokens."""

import pytest

from ardoise.services.access import administration
from tests.app import browsing, own_notes
from tests.app.installation import PASSWORD
from tests.real_anki import add_note, export_package

pytestmark = pytest.mark.every_case

JOINED = "\N{WOMAN}\N{ZERO WIDTH JOINER}\N{PERSONAL COMPUTER} ML"
PERSIAN = "کتاب\N{ZERO WIDTH NON-JOINER}ها"
HEBREW = "שלום (1)\N{RIGHT-TO-LEFT MARK}"
ISOLATED = "\N{FIRST STRONG ISOLATE}שלום\N{POP DIRECTIONAL ISOLATE} 2"
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
PINK_HEART = "\U0001fa77"  # Newer than Python 3.11's tables.


def own_decks(ardoise):
    return [name for (name,) in ardoise.sql("SELECT name FROM decks WHERE owner_id IS NOT NULL ORDER BY id")]


@pytest.mark.parametrize("name", [JOINED, PERSIAN, HEBREW, ISOLATED, SCOTLAND, PINK_HEART], ids=ascii)
def test_a_deck_is_made_studied_renamed_and_downloaded_under_its_name(ardoise, name):
    ardoise.submit_form("/decks", name=name)
    note = own_notes.add(ardoise, own_notes.basic("?"), deck=name, tags=[PERSIAN])
    assert [ardoise.next(deck=name, tag=PERSIAN)["id"]] == note["card_ids"]
    renaming = {"deck": name, "name": f"{name} bis"}
    assert ardoise.client.post("/api/v1/decks/rename", json=renaming).status_code == 204
    with ardoise.client.get("/decks") as page:
        assert f"{name} bis" in page.text
    with ardoise.client.get("/api/v1/decks/file", query_string={"deck": f"{name} bis"}) as reply:
        (file := ardoise.folder / "deck.md").write_bytes(reply.data)
    ardoise.bring(file)
    assert own_decks(ardoise) == [f"{name} bis"]


def test_a_deck_from_anki_keeps_its_joiners(ardoise, anki):
    add_note(anki, "front", "back", deck=f"{PERSIAN}::{JOINED}")
    ardoise.bring(export_package(anki))
    assert own_decks(ardoise) == [f"{PERSIAN}::{JOINED}"]


def test_an_anki_deck_whose_joiners_release_1_made_spaces_gets_no_duplicate(ardoise, anki):
    spaced = "\N{WOMAN} \N{PERSONAL COMPUTER} ML"
    add_note(anki, "first", "back", deck=f"{JOINED}::a")
    ardoise.bring(export_package(anki))
    ardoise.submit_form("/decks/rename", deck=JOINED, name=spaced)
    for deck in (f"{JOINED}::a", f"{JOINED}::{PERSIAN}"):
        add_note(anki, deck, "back", deck=deck)
    ardoise.bring(export_package(anki))
    assert own_decks(ardoise) == [f"{spaced}::a", f"{spaced}::{PERSIAN}"]


def test_a_table_whose_joiners_release_1_made_spaces_corrects_its_deck(ardoise, tmp_path):
    spaced = PERSIAN.replace("\N{ZERO WIDTH NON-JOINER}", " ")
    for name, rows in ((spaced, "deux;too"), (PERSIAN, "deux;two\ntrois;three")):
        (file := tmp_path / f"{name}.csv").write_text(f"question;answer\n{rows}\n", "utf-8")
        report = ardoise.bring(file)
    assert (report.notes_updated, report.notes_added, own_decks(ardoise)) == (1, 1, [spaced])


def test_a_mark_that_cannot_be_seen_makes_no_duplicate(ardoise):
    for name in ("stats", "\N{LEFT-TO-RIGHT MARK}stats"):
        ardoise.submit_form("/decks", name=name)
    assert own_decks(ardoise) == ["stats"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a\x07b", "U+0007"),
        ("a\N{RIGHT-TO-LEFT OVERRIDE}b", "U+202E"),
        ("\N{ZERO WIDTH JOINER}", "needs a name"),
        ("a::\N{LEFT-TO-RIGHT MARK} \N{ZERO WIDTH SPACE}", "both sides"),
    ],
    ids=ascii,
)
def test_a_refused_deck_name_is_told_its_fault(ardoise, name, cause):
    assert cause in browsing.send(ardoise, "/decks", 422, name=name)
    assert own_decks(ardoise) == []


def test_an_account_and_a_token_take_a_joiner_which_does_not_count_at_sign_in(admin):
    student = admin.invited(PERSIAN)
    assert PERSIAN in student.submit_form("/account/tokens", 200, label=PERSIAN).text
    admin.visitor().submit_form("/sign-in", name="کتابها", password=PASSWORD)


def test_a_refused_account_name_or_label_is_told_its_fault(admin):
    secret = administration.invite(admin.database, admin.learner, "class", 1, admin.now)
    assert (
        "U+0007" in admin.visitor().submit_form(f"/join/{secret}", 422, name="a\x07", password=PASSWORD).text
    )
    assert "U+0007" in admin.submit_form("/account/tokens", 422, label="a\x07").text
