"""What one database would refuse has the same fate on both."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from random import Random
from urllib.parse import quote

import pytest

from ardoise.errors import RefusalError
from ardoise.services.transfer import import_job
from ardoise.services.transfer.imports import Request, import_file
from ardoise.store.base import as_json
from tests.app.browsing import found
from tests.app.own_notes import PNG, add, basic
from tests.real_anki import add_note, answer, export_package, members, zipped

pytestmark = pytest.mark.every_case

# Four bytes a character, with no pattern to compress.
LONG = "".join(map(chr, Random(0).choices(range(0x20000, 0x2A000), k=3000)))


@pytest.fixture
def package(ardoise, anki):
    """Makes one with a studied note, altered by a statement."""
    ardoise.now = datetime.now(UTC) + timedelta(minutes=5)
    anki.media.write_data("a.png", PNG)
    answer(anki, add_note(anki, '<img src="a.png"> okapi', "b").card_ids()[0], 4)
    path = export_package(anki, "anki21.apkg")

    def altered(statement, *values, image="a.png"):
        files, inner = members(path), path.with_name("inner")
        inner.write_bytes(files["collection.anki21"])
        with closing(sqlite3.connect(inner)) as collection, collection:
            collection.execute(statement, values)
        return zipped(
            path, files | {"collection.anki21": inner.read_bytes(), "media": json.dumps({0: image})}
        )

    return altered


def test_json_loses_only_what_cannot_be_stored():
    given = {"a\0": ["\\u0000", "\\\0", "\ud800", "😀é\x01"]}
    assert json.loads(as_json(given)) == {"a\ufffd": ["\\u0000", "\\\ufffd", "\ufffd", "😀é\x01"]}


def test_a_nul_in_any_address_is_no_fault_of_the_server(ardoise):
    names = ("tag", "deck", "topic")
    rules = [rule for rule in ardoise.app.url_map.iter_rules() if "GET" in rule.methods]
    addresses = ardoise.app.url_map.bind("localhost")
    for rule in rules:
        values = {name: 1 if f"<int:{name}>" in rule.rule else "a\0" for name in rule.arguments}
        path = addresses.build(rule.endpoint, values)
        for name in names:
            # Without a deck, an export would write the whole course each time.
            query = {"deck": "a\0"} if "export" in path else {name: "a\0"}
            with ardoise.client.get(path, query_string=query) as reply:
                assert reply.status_code < 500, (path, name)
    assert ardoise.client.get("/course/cards/a%00").status_code == 404


def test_a_nul_typed_as_an_answer_is_kept_as_a_replacement_character(ardoise):
    [question] = ardoise.quiz("line-mse")["questions"]
    ardoise.submit(question, {"mse": "1\0"})
    [part] = [part for part in ardoise.get("/quizzes/1")["questions"][0]["parts"] if part["id"] == "mse"]
    assert part["typed"] == "1\ufffd"


def test_a_nul_in_a_name_or_a_label_is_no_fault_of_the_server(admin):
    for client, path in (
        (admin.client, "/account/tokens"),
        (admin.client, "/admin/invitations"),
        (admin.visitor().client, "/sign-in"),
    ):
        form = {"name": "a\0b", "label": "a\0b", "password": "a\0b", "uses": 1, "request_id": "r"}
        assert client.post(path, data=form).status_code in (200, 303, 403, 422), path


def test_a_file_whose_name_is_not_unicode_is_imported(ardoise):
    file = ardoise.folder / "words.csv"
    file.write_text("question;answer\nokapi;a\n")
    import_file(ardoise.database, ardoise.learner, file, Request("caf\udce9\0.csv", ardoise.now, deck="mine"))
    assert [each["name"] for each in ardoise.get("/imports")["imports"]] == ["caf\ufffd\ufffd.csv"]


@pytest.mark.parametrize(
    "change",
    [
        ("UPDATE notes SET guid = ?1, tags = ?1, flds = flds || ?1", "a\0b"),
        ("UPDATE notes SET guid = ?1, tags = ?1, flds = flds || ?1", LONG),
        ("UPDATE notes SET guid = ?", f"ardoise:{LONG}:{LONG}:basic:en"),
        ("UPDATE col SET decks = replace(decks, 'mine', ?)", r"mi\u0000\ud800" + LONG),
        ("UPDATE col SET models = replace(models, 'Back', ?)", r"Ba\u0000\ud800ck"),
        ("UPDATE cards SET due = ?1, ivl = ?1, factor = ?1, reps = ?1, lapses = ?1, `left` = ?1", 2**62),
        ("UPDATE cards SET type = 0, queue = 0, due = ?", 2**62),
        ("UPDATE revlog SET id = ?1, ivl = ?1, lastIvl = ?1, factor = ?1, time = ?1", 2**62),
    ],
    ids=["nul", "long", "own guid", "deck", "note type", "schedule", "position", "review"],
)
def test_an_odd_package_is_imported_once_then_found_and_exported(ardoise, package, change):
    path = package(*change)
    assert ardoise.bring(path).cards_added == 1
    assert not ardoise.bring(path).changes_anything
    [card] = ardoise.get("/cards", q="okapi")["cards"]
    add(ardoise, basic("A question is compared with those of every note."), deck="other")
    for address in (
        "/",
        f"/cards/{card['id']}",
        f"/api/v1/export?with_progress=1&deck={quote(card['deck'])}",
    ):
        with ardoise.client.get(address) as reply:
            assert reply.status_code == 200


def test_a_very_long_tag_is_kept_whole_and_finds_its_card(ardoise, package):
    ardoise.bring(package("UPDATE notes SET tags = ?", LONG))
    [card] = ardoise.get("/cards", q="okapi")["cards"]
    assert card["tags"] == [LONG]
    assert ardoise.client.get("/cards", query_string={"tag": LONG}).text.count('name="card"') == 1


@pytest.mark.parametrize("name", ["a\0.png", f"{LONG}.png"], ids=["nul", "long"])
def test_an_image_that_no_disk_could_name_is_reported_missing(ardoise, package, name):
    path = package("UPDATE notes SET flds = replace(flds, 'a.png', ?)", quote(name), image=name)
    report = ardoise.bring(path)
    assert (report.cards_added, report.media_added, len(report.skipped)) == (1, 0, 1)


def test_an_import_of_too_many_decks_is_refused_whole(ardoise, monkeypatch):
    monkeypatch.setattr(import_job, "MAX_DECKS", 2)
    file = ardoise.folder / "words.csv"
    file.write_text("question;answer;deck\nokapi 1;a;x\nokapi 2;a;y\nokapi 3;a;z\n")
    with pytest.raises(RefusalError, match="over 2 decks"):
        ardoise.bring(file)
    assert found(ardoise, q="okapi") == []
    file.write_text("question;answer;deck\nokapi 1;a;x\nokapi 2;a;y\n")
    assert ardoise.bring(file).decks == {"x": 1, "y": 1}
