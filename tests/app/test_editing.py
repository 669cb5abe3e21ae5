"""Adding and editing notes, one's own and the course's."""

import re
import shutil

import pytest

from ardoise.config import bundled
from ardoise.services.library import course as bundled_course
from ardoise.services.library import notes
from ardoise.store.leeches import LAPSES_TO_FLAG
from ardoise_cards.notes.images import MAX_IMAGE_BYTES
from tests.app.following import set_goal
from tests.app.own_notes import PNG, add, basic, edit, find, upload
from tests.real_anki import import_package


@pytest.fixture
def course_note(ardoise):
    """The first of the course, reviewed once."""
    card = ardoise.next()
    ardoise.answer(card, rating=3)
    ardoise.wait(minutes=1)
    return ardoise.get(f"/notes/{card['note_id']}")


@pytest.fixture
def upgrade(ardoise, tmp_path):
    def upgrade(old, new):
        course = shutil.copytree(bundled("cards/decks"), tmp_path / "course")
        file = course / "01-regression.md"
        assert old in file.read_text("utf-8")
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
        bundled_course.load(ardoise.database, course, ardoise.now)

    return upgrade


def reworded(note, word):
    question = {code: f"{text} {word}" for code, text in note["fields"]["question"].items()}
    return note["fields"] | {"question": question}


@pytest.mark.parametrize(
    ("kind", "fields", "cards"),
    [
        ("basic", {"question": "zebra", "answer": "a"}, 1),
        ("reversed", {"question": "zebra", "answer": "a"}, 2),
        ("cloze", {"text": "zebra {{1::a}} ${{2::b}}$ {{1::c}} {{7::d}}"}, 3),
        ("choice", {"question": "zebra", "choices": "- [x] a\n- [ ] b"}, 1),
        ("chain", {"question": "zebra", "chain": "1. a\n2. b"}, 1),
    ],
)
def test_a_note_of_each_kind_comes_up_in_review(ardoise, kind, fields, cards):
    add(ardoise, {name: {"*": text} for name, text in fields.items()}, kind)
    assert len(find(ardoise, "zebra")) == cards
    card = ardoise.next(deck="mine")
    assert (card["kind"], "zebra" in card["front"]) == (kind, True)


def test_each_language_shows_its_own_text_or_else_the_one_there_is(ardoise):
    add(ardoise, {"question": {"fr": "zèbre", "en": "zebra"}, "answer": {"fr": "42", "en": ""}})
    shown = [ardoise.next(deck="mine", lang=language) for language in ("fr", "en")]
    assert [(card["front"], card["back"]) for card in shown] == [
        ("<p>zèbre</p>", "<p>42</p>"),
        ("<p>zebra</p>", "<p>42</p>"),
    ]


def test_a_request_sent_twice_adds_once(ardoise):
    assert add(ardoise, basic("zebra"), request_id="r") == add(ardoise, basic("zebra"), request_id="r")
    assert len(find(ardoise, "zebra")) == 1


def test_cards_keep_their_history_through_changes_of_text_kind_deck_and_gaps(ardoise):
    note = add(ardoise, basic("zebra"))
    ardoise.answer(ardoise.next(deck="mine"), rating=3)
    [first] = note["card_ids"]
    note = edit(ardoise, note, kind="cloze", fields={"text": {"*": "{{1::gnu}} {{2::yak}}"}}, deck="zoo")
    assert find(ardoise, "zebra") == []
    assert find(ardoise, "gnu") == [(first, "zoo", 1), (note["card_ids"][1], "zoo", 0)]
    note = edit(ardoise, note, fields={"text": {"*": "gnu {{2::yak}}"}})
    assert [reviews for *_, reviews in find(ardoise, "gnu")] == [0]
    edit(ardoise, note, fields={"text": {"*": "{{1::gnu}} {{2::yak}}"}})
    assert find(ardoise, "gnu")[0] == (first, "zoo", 1)


def test_a_stale_edit_is_refused_but_a_repeated_one_is_not(ardoise):
    note = add(ardoise, basic("zebra"))
    assert edit(ardoise, note, fields=basic("gnu")) == edit(ardoise, note, fields=basic("gnu"))
    assert "changed elsewhere" in edit(ardoise, note, 409, fields=basic("yak"))["error"]["message"]
    assert (len(find(ardoise, "gnu")), find(ardoise, "yak")) == (1, [])


@pytest.mark.parametrize(
    ("kind", "field", "text", "line", "french"),
    [
        ("basic", "answer", " ", 1, "Écrivez quelque chose"),
        ("basic", "answer", "a" * 20_001, 1, "dépasse 20000 caractères"),
        ("basic", "answer", "a\n$\\fracc{1}$", 2, "\\fracc n’est pas une commande"),
        ("basic", "answer", "$x^{$", 1, "est illisible"),
        ("basic", "answer", "$" + "{" * 9000 + "x" + "}" * 9000 + "$", 1, "dépasse 1000 commandes"),
        ("basic", "answer", "$" + "[0,1[" * 7 + "$", 1, "plus de 12 crochets ou parenthèses"),
        ("basic", "answer", "\\alpha", 1, "hors de toute formule"),
        ("basic", "answer", "![](cat.png)", 1, "pas d’image"),
        ("basic", "answer", "![](figure:cat)", 1, "pas de figure"),
        ("cloze", "text", "plain", 1, "Rien n’est encore masqué"),
        ("cloze", "text", "a\n\n{{1::b", 3, "trou 1 n’est pas refermé"),
        ("cloze", "text", "{{500::b}}", 1, "de 1 à 499"),
        ("choice", "choices", "- [ ] a\n- [ ] b", 1, "une bonne réponse"),
        ("choice", "choices", "a\nb", 1, "Commencez la bonne réponse"),
        ("chain", "chain", "1. a", 1, "de 2 à 30"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_fault_is_placed_and_worded_in_french_and_prevents_saving(ardoise, kind, field, text, line, french):
    draft = {"kind": kind, "fields": {"question": {"*": "zebra"}, field: {"*": text}}}
    preview = ardoise.client.post("/api/v1/notes/previews?lang=fr", json=draft).json
    [fault] = preview["faults"]
    assert (fault["field"], fault["line"], french in fault["message"]) == (field, line, True)
    assert "zebra" in preview["cards"][0]["front"] or kind == "cloze"
    assert french in ardoise.post("/notes?lang=fr", 422, deck="mine", **draft)["error"]["message"]
    assert ardoise.sql("SELECT * FROM decks WHERE owner_id IS NOT NULL") == []


def test_an_edit_of_the_course_shows_in_review_and_search_and_outlives_an_upgrade(
    ardoise, course_note, upgrade
):
    edited = edit(ardoise, course_note, fields=reworded(course_note, "zebra"))
    assert (edited["id"], edited["is_edited"], edited["is_own"]) == (course_note["id"], True, False)
    upgrade("postcode", "okapi")
    assert find(ardoise, "zebra") == [(course_note["card_ids"][0], "ml::regression", 1)]
    assert find(ardoise, "okapi") == []
    ardoise.wait(hours=1)
    ardoise.answer(ardoise.next(), rating=4)  # No card is shown twice running.
    assert "zebra" in ardoise.next()["front"]
    path = f"/notes/{edited['id']}"
    reverted = ardoise.client.post(f"/api/v1{path}/revert", json={"version": ardoise.get(path)["version"]})
    assert not reverted.json["is_edited"]
    assert (find(ardoise, "zebra"), len(find(ardoise, "okapi"))) == ([], 1)


def test_an_edited_note_that_leaves_the_course_becomes_the_learners(ardoise, course_note, upgrade):
    edit(ardoise, course_note, fields=reworded(course_note, "zebra"))
    upgrade("reg.task.target-decides", "reg.task.other")
    assert [(deck, reviews) for _, deck, reviews in find(ardoise, "zebra")] == [("ml::regression", 1)]


def test_anki_takes_an_edit_of_the_course_and_then_its_reversal(ardoise, course_note, anki):
    def sent_to_anki():
        package = ardoise.package(deck="ml::regression")
        return len(import_package(anki, package).updated), len(anki.find_notes("zebra tag:zoo"))

    sent_to_anki()
    edited = edit(ardoise, course_note, fields=reworded(course_note, "zebra"), tags=["zoo"])
    assert sent_to_anki() == (1, 1)
    ardoise.client.post(f"/api/v1/notes/{edited['id']}/revert", json={"version": edited["version"]})
    assert sent_to_anki() == (1, 0)


def test_a_course_note_given_other_cards_becomes_a_copy_with_the_history(ardoise, course_note):
    change = {"kind": "cloze", "fields": {"text": {"*": "{{1::zebra}} {{2::gnu}}"}}}
    preview = ardoise.client.post("/api/v1/notes/previews", json={"note_id": course_note["id"], **change})
    assert preview.json["makes_copy"]
    copy = edit(ardoise, course_note, **change)
    assert (copy["is_own"], edit(ardoise, course_note, **change)) == (True, copy)
    assert [reviews for *_, reviews in find(ardoise, "zebra")] == [1, 0]
    assert ardoise.sql("SELECT card_id FROM states WHERE suspended") == [(course_note["card_ids"][0],)]
    edit(ardoise, course_note, 409, fields=reworded(course_note, "yak"))
    ardoise.wait(hours=1)
    assert ardoise.answer(ardoise.next(), rating=3)["event"]["card_id"] == copy["card_ids"][0]


@pytest.mark.parametrize(
    ("goal", "has_namesake", "stays"),
    [("ml::regression", False, True), ("ml::svm", False, False), ("::course::ml::regression", True, False)],
)
def test_a_copy_stays_in_the_goal_of_its_original_but_brings_no_other_card(
    ardoise, course_note, goal, has_namesake, stays
):
    if has_namesake:
        add(ardoise, basic("gnu"), deck="ml::regression")
    set_goal(ardoise, 20, goal)
    edit(ardoise, course_note, kind="cloze", fields={"text": {"*": "{{1::zebra}}"}})
    assert ("::own::ml::regression" in str(ardoise.sql("SELECT decks FROM goals"))) == stays


def test_new_wording_clears_the_flag_of_a_lapsing_card_and_a_new_tag_does_not(ardoise):
    note = add(ardoise, basic("zebra"))
    for rating in [4, *[1, 4] * LAPSES_TO_FLAG]:
        ardoise.answer(ardoise.next(deck="mine"), rating=rating)
        ardoise.wait(days=40)
    assert notes.retag(ardoise.database, ardoise.learner, [note["id"]], ["hard"], [], ardoise.now) == 1
    assert 'id="rewrite"' in ardoise.client.get(f"/notes/{note['id']}").text
    assert not edit(ardoise, ardoise.get(f"/notes/{note['id']}"), fields=basic("gnu"))["needs_rewriting"]
    assert 'id="rewrite"' not in ardoise.client.get(f"/notes/{note['id']}").text


def test_moving_deleting_and_restoring_spare_the_history_and_the_course(ardoise, course_note):
    note = add(ardoise, basic("zebra"))
    ardoise.answer(ardoise.next(deck="mine"), rating=3)
    both = ardoise.database, ardoise.learner, [note["id"], course_note["id"]]
    assert [notes.move(*both, "zoo") for _ in range(2)] == [1, 0]
    assert [notes.delete(*both, ardoise.now) for _ in range(2)] == [1, 0]
    assert find(ardoise, "zebra") == []
    assert "deleted" in edit(ardoise, note, 409, fields=basic("gnu"))["error"]["message"]
    assert [notes.restore(*both) for _ in range(2)] == [1, 0]
    assert find(ardoise, "zebra") == [(note["card_ids"][0], "zoo", 1)]
    assert ardoise.client.delete(f"/api/v1/notes/{course_note['id']}").status_code == 422
    edit(ardoise, course_note, 422, deck="zoo")
    assert ardoise.get(f"/notes/{course_note['id']}") == course_note


def test_another_learners_note_is_out_of_reach(ardoise):
    note, learner = add(ardoise, basic("zebra")), ardoise.learner
    ardoise.sql("INSERT INTO users (id, created_at, namespace) VALUES (2, '2027-01-01', 'other')")
    ardoise.sql("UPDATE notes SET owner_id = 2 WHERE id = ?", note["id"])
    edit(ardoise, note, 404, fields=basic("gnu"))
    assert notes.delete(ardoise.database, learner, [note["id"]], ardoise.now) == 0


def test_an_image_is_stored_once_whatever_its_size_up_to_the_limit(ardoise):
    largest = PNG.ljust(MAX_IMAGE_BYTES, b"\0")
    name = upload(ardoise, largest)["name"]
    assert upload(ardoise, largest)["name"] == name
    add(ardoise, basic(f"![a plot]({name})"))
    [address] = re.findall('src="(.*?)"', ardoise.next(deck="mine")["front"])
    assert ardoise.client.get(address).data == largest
    assert "over 10 MB" in upload(ardoise, largest + b"\0", 422)["error"]["message"]
    assert "not a PNG" in upload(ardoise, b"<html><svg></svg>", 422)["error"]["message"]
    assert ardoise.sql("SELECT name FROM media WHERE owner_id IS NOT NULL") == [(name,)]


def test_the_preview_names_a_card_that_asks_the_same_question_as_the_learner_reads_it(ardoise):
    def duplicate(question, **body):
        draft = {"kind": "basic", "fields": basic(question), **body}
        return ardoise.client.post("/api/v1/notes/previews", json=draft).json["twin"]

    note, course = add(ardoise, basic("zèbre ?")), ardoise.get("/notes/1")
    assert duplicate("zèbre ? ") == {"card_id": note["card_ids"][0], "deck_title": "mine"}
    assert (duplicate("zèbre"), duplicate("zèbre ?", note_id=note["id"])) == (None, None)
    original = course["fields"]["question"]["fr"]
    assert duplicate(original)["deck_title"] == "Linear regression"
    edit(ardoise, course, fields=basic("gnou"))
    assert (duplicate(original), duplicate("gnou")["card_id"]) == (None, course["card_ids"][0])
    ardoise.client.delete(f"/api/v1/notes/{note['id']}")
    assert duplicate("zèbre ?") is None
