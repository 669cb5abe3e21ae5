"""Whatever the format: all or nothing, an exact preview, an undo, and quick refusals."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
import zstandard

from ardoise_cards.exchange.anki import container, reader
from tests.app.own_notes import PNG
from tests.real_anki import add_note, answer, export_package, members, zipped

TABLES = "decks passages notes cards media media_names note_types events states imports note_words"
DECK = '+++\ndeck = "{deck}"\n+++\n## idea\nTitle: T\nLesson: {text}\n## a\nCloze: {text}\n'

pytestmark = pytest.mark.usefixtures("on_ankis_clock")


@pytest.fixture
def package(anki):
    anki.media.write_data("a.png", PNG)
    answer(anki, add_note(anki, '<img src="a.png">', "b", tags=["t"]).card_ids()[0], 4)
    add_note(anki, "c", "d")
    return export_package(anki, "anki21.apkg")


def everything(ardoise):
    tags = ardoise.sql("SELECT note_id, tag FROM tags ORDER BY 1, 2")
    return {"tags": tags} | {
        table: sorted(ardoise.sql(f"SELECT * FROM {table}"), key=repr) for table in TABLES.split()
    }


def send(ardoise, name, content, status=200, **query):
    reply = ardoise.client.post("/api/v1/imports", query_string={"name": name, **query}, data=content)
    assert reply.status_code == status, reply.text
    return reply.json


def undo(ardoise, imported, status=204):
    reply = ardoise.client.delete(f"/api/v1/imports/{imported['id']}")
    assert reply.status_code == status, reply.text
    return reply.json["error"]["message"] if reply.data else None


def test_a_preview_is_exact_and_saves_nothing_and_an_undo_leaves_no_trace(ardoise, package):
    before = everything(ardoise)
    preview = send(ardoise, "a.APKG", package.read_bytes(), dry_run=True)
    assert everything(ardoise) == before
    imported = send(ardoise, "a.APKG", package.read_bytes())
    assert imported == preview | {"id": imported["id"]}
    assert [each["name"] for each in ardoise.get("/imports")["imports"]] == ["a.APKG"]
    undo(ardoise, imported)
    assert everything(ardoise) == before
    undo(ardoise, imported, 404)


def test_an_undo_puts_back_the_text_cards_and_lesson_that_were_replaced(ardoise):
    first = send(ardoise, "a.md", DECK.format(deck="mine", text="{{1::old}} {{2::two}}"))
    ardoise.answer(ardoise.next(deck="mine"), rating=4)
    ardoise.wait(days=1)
    before = everything(ardoise)
    second = send(ardoise, "a.md", DECK.format(deck="mine", text="{{1::new}} {{3::three}}"))
    assert (second["updated"], second["cards"]) == (1, 1)
    assert "Undo that first" in undo(ardoise, first, 409)
    undo(ardoise, second)
    assert everything(ardoise) == before


def test_an_undo_is_refused_once_its_cards_are_studied_or_edited(ardoise):
    imported = send(ardoise, "a.md", DECK.format(deck="mine", text="{{1::a}}"))
    ardoise.wait(minutes=1)
    ardoise.answer(card := ardoise.next(deck="mine"), rating=4)
    assert "studied or edited" in undo(ardoise, imported, 409)
    ardoise.post("/study/undo")
    note = ardoise.get(f"/notes/{card['note_id']}")
    edited = {name: note[name] for name in ("kind", "deck", "version")} | {
        "fields": {"text": {"*": "{{1::b}}"}}
    }
    assert ardoise.client.put(f"/api/v1/notes/{note['id']}", json=edited).status_code == 200
    assert "studied or edited" in undo(ardoise, imported, 409)


def test_an_undo_spares_the_deck_and_the_image_of_a_card_written_since(ardoise, package):
    imported = send(ardoise, "a.apkg", package.read_bytes())
    ardoise.wait(minutes=1)
    name = ardoise.client.post("/api/v1/images", data=PNG).json["name"]
    fields = {"question": {"*": f"![]({name})"}, "answer": {"*": "a"}}
    ardoise.post("/notes", 201, kind="basic", fields=fields, deck="mine")
    undo(ardoise, imported)
    assert ardoise.get("/cards", deck="mine")["total"] == 1
    assert ardoise.client.get(f"/media/{name}").data == PNG


def test_a_zip_of_deck_files_is_imported_and_no_member_leaves_its_folder(ardoise, tmp_path):
    files = {"a/mine.md": DECK.format(deck="mine", text="{{1::a}} ![](b.png)"), "a/b.png": PNG}
    outside = {
        f"../../../../..{tmp_path}/out.png": PNG,
        f"{tmp_path}/out.png": PNG,
        "__MACOSX/a/._mine.md": b"\xff",
    }
    assert send(ardoise, "a.zip", zipped(tmp_path / "a.zip", files | outside).read_bytes())["media"] == 1
    assert not (tmp_path / "out.png").exists()


def test_a_media_name_is_never_a_path(ardoise, package, tmp_path):
    name = f"../../../../..{tmp_path}/out.png"
    corrupt = in_collection(package, "UPDATE notes SET flds = replace(flds, 'a.png', ?)", name)
    zipped(package, corrupt | {"media": json.dumps({"0": name})})
    assert send(ardoise, "a.apkg", package.read_bytes())["media"] == 1
    assert not (tmp_path / "out.png").exists()
    assert json.loads(members(ardoise.saved_package(deck="mine"))["media"]) == {"0": "out.png"}


def in_collection(package, statement, *values):
    files = members(package)
    package.with_name("inner").write_bytes(files["collection.anki21"])
    with closing(sqlite3.connect(package.with_name("inner"))) as collection, collection:
        collection.execute(statement, values)
    return files | {"collection.anki21": package.with_name("inner").read_bytes()}


@pytest.mark.parametrize(
    ("corruption", "words"),
    [
        (lambda files: {"notes.docx": b""}, "holds no Anki collection"),
        (lambda files: files | {"collection.anki21": b"text" * 100}, "not a database"),
        (lambda files: files | {"collection.anki21": files["collection.anki21"][:9000]}, "not a whole"),
        (lambda files: files | {"collection.anki21b": b"not zstd"}, "not a whole"),
        (lambda files: files | {"media": b"[1"}, "not a whole"),
        (lambda files: files | {"media": b"[1]"}, "not a whole"),
        ("UPDATE notes SET mid = 5 WHERE flds LIKE 'c%'", "note type 5 is missing"),
        ("UPDATE col SET models = '{\"1\": 2}'", "not a whole"),
        ("UPDATE col SET crt = 1e18", "not a whole"),
        ("DROP TABLE revlog", "no such table"),
        (
            "CREATE VIEW endless AS WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n",
            "views",
        ),
    ],
)
def test_a_corrupt_package_is_refused_and_changes_nothing(ardoise, package, corruption, words):
    before = everything(ardoise)
    zipped(
        package, corruption(members(package)) if callable(corruption) else in_collection(package, corruption)
    )
    assert words in send(ardoise, "a.apkg", package.read_bytes(), 422)["error"]["message"]
    assert everything(ardoise) == before


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE cards SET due = 9e18, ivl = -9e18, reps = 9e18, data = '[', left = -1",
        'UPDATE cards SET due = -9e18, factor = 0, data = \'{"s": NaN, "d": 1e999, "lrt": -1e30}\'',
        'UPDATE cards SET type = 3, due = 5, ivl = 0, did = 404, data = \'{"s": 0, "d": 0}\'',
        "UPDATE revlog SET id = -id, time = 9e18, ease = 4",
        "UPDATE notes SET mod = 9e18, flds = flds || char(31, 120, 0) || CAST(x'ff' AS TEXT)",
    ],
)
def test_odd_values_give_cards_that_can_be_studied_and_exported(ardoise, package, statement):
    send(ardoise, "a.apkg", zipped(package, in_collection(package, statement)).read_bytes())
    for card in ardoise.get("/cards", state="own")["cards"]:
        assert ardoise.client.get(f"/cards/{card['id']}").status_code == 200
        [(seq,)] = ardoise.sql("SELECT count(*) FROM events WHERE card_id = ?", card["id"])
        ardoise.answer({**card, "seq": seq}, rating=3)
        assert ardoise.package(deck=card["deck"], with_progress=True)
    assert [ardoise.client.get(path).status_code for path in ("/", "/statistics")] == [200, 200]


def test_a_file_cut_short_or_mislabelled_is_refused(ardoise, package):
    content = package.read_bytes()
    for name, sent, words in (
        ("a.apkg", content[: len(content) // 2], "not a whole Anki package"),
        ("a.apkg", b"", "not a whole Anki package"),
        ("a.colpkg", b"question;answer", "not a zip"),
        ("a.zip", content, "end its name in .apkg"),
        ("a.docx", content, "must end in one of"),
        ("a.md", '+++\ndeck = "a"\n+++\n## a\nQ: no answer', "\na.md:4: "),
    ):
        assert words in send(ardoise, name, sent, 422)["error"]["message"]


def test_a_picture_that_fails_its_checksum_takes_the_whole_import_back(ardoise, package):
    files, before = members(package), everything(ardoise)
    with zipfile.ZipFile(package, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    send(ardoise, "a.apkg", package.read_bytes().replace(PNG, bytes(len(PNG))), 422)
    assert everything(ardoise) == before


@pytest.mark.parametrize(
    ("module", "limit", "value", "words"),
    [
        (container, "MAX_MEMBERS", 2, "over 2 files"),
        (container, "MAX_UNPACKED_BYTES", 1000, "unpacks to over"),
        (container, "MAX_COLLECTION_BYTES", 1000, "unpacks to over"),
        (reader, "MAX_ROWS", {"cards": 1, "revlog": 5}, "over 1 cards"),
        (reader, "MAX_NOTE_CHARACTERS", 5, "over 5 characters"),
    ],
)
def test_each_limit_refuses(ardoise, package, monkeypatch, module, limit, value, words):
    monkeypatch.setattr(module, limit, value)
    assert words in send(ardoise, "a.apkg", package.read_bytes(), 422)["error"]["message"]


def test_a_zstd_frame_that_hides_its_size_is_stopped_at_the_limit(ardoise, tmp_path, monkeypatch):
    monkeypatch.setattr(container, "MAX_COLLECTION_BYTES", 10**6)
    frame = zstandard.ZstdCompressor(write_content_size=False).compress(bytes(10**7))
    path = zipped(tmp_path / "a.apkg", {"collection.anki21b": frame})
    assert "unpacks to over 1 MB" in send(ardoise, "a.apkg", path.read_bytes(), 422)["error"]["message"]


@pytest.mark.parametrize("name", ["notes.md", "bank.xml"])
def test_an_empty_file_is_said_to_be_empty(ardoise, name):
    reply = ardoise.client.post("/api/v1/imports", query_string={"name": name, "lang": "en"}, data=b"\n")
    assert (reply.status_code, reply.json["error"]["message"]) == (422, "This file is empty.")
