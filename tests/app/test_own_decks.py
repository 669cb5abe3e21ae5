"""The learner's decks, and their way out to deck files and back."""

import io
from datetime import timedelta
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from ardoise import cli
from ardoise.services.core import deck_settings
from ardoise.services.library import course, own_decks
from tests.app.own_notes import PNG, add, basic, find, upload


def change(ardoise, action, status=204, **body):
    reply = ardoise.client.post(f"/api/v1/decks{action}", json=body)
    assert reply.status_code == status, reply.text


def listed(ardoise):
    return [(deck.title, deck.cards) for deck in own_decks.listing(ardoise.database, ardoise.learner)]


def counted(report):
    return {name: count for name, count in report.counts.items() if count}


def download(ardoise, **query):
    return ardoise.client.get("/api/v1/decks/file", query_string=query).data


def test_renaming_takes_along_the_decks_below_and_their_settings(ardoise):
    add(ardoise, basic("zebra"), deck="zoo::zoo")
    for name in ("zoo", "zoo", "zoology"):
        change(ardoise, "", deck=name)
    ardoise.client.post("/deck?deck=zoo::zoo", data={"new_per_day": "3"})
    change(ardoise, "/rename", deck="zoo", name="zoo :: zoo")
    assert listed(ardoise) == [("zoo", 1), ("zoo::zoo", 1), ("zoo::zoo::zoo", 1), ("zoology", 0)]
    assert ardoise.sql("SELECT deck, new_per_day FROM deck_settings") == [("zoo::zoo::zoo", 3)]


def test_a_taken_or_unsound_name_is_refused_and_comes_back_as_typed(ardoise):
    for name in ("a", "b"):
        change(ardoise, "", deck=name)
    for name, cause in (("b", "already have"), ("b::", "both sides"), ("b" * 201, "1 to 200")):
        page = ardoise.client.post("/decks/rename", data={"deck": "a", "name": name})
        assert (page.status_code, cause in page.text, f'value="{name}" aria-invalid' in page.text) == (
            422,
            True,
            True,
        )
    assert listed(ardoise) == [("a", 0), ("b", 0)]


def test_a_deleted_deck_frees_its_name_and_its_notes_can_be_restored(ardoise):
    notes = [add(ardoise, basic("zebra"), deck=deck) for deck in ("zoo", "zoo::pen", "farm")]
    change(ardoise, "/delete", deck="zoo")
    assert listed(ardoise) == [("farm", 1)]
    change(ardoise, "/rename", deck="farm", name="zoo")
    for note in notes:
        ardoise.client.post(f"/api/v1/notes/{note['id']}/restore")
    assert listed(ardoise) == [("zoo", 3), ("zoo::pen", 1)]


def test_the_courses_decks_stay_as_they_are_even_with_a_card_of_ones_own(ardoise):
    change(ardoise, "/delete", 404, deck="ml")
    before = ardoise.get("/decks")
    add(ardoise, basic("zebra"), deck="ml::svm")
    ardoise.client.post("/deck?deck=ml::svm", data={"reviews_per_day": "3"})
    change(ardoise, "/rename", deck="ml::svm", name="ml::mine")
    change(ardoise, "/delete", deck="ml")
    assert ardoise.get("/decks") == before
    assert ardoise.sql("SELECT deck FROM deck_settings") == [("ml::svm",)]


def test_a_download_imports_with_no_change_here_and_whole_elsewhere(ardoise, elsewhere, tmp_path):
    (tmp_path / "old.md").write_text(
        '+++\ndeck = "a"\ntitle.fr = "Vieux"\ntitle.en = "Old"\nnamespace = "old"\n+++\n'
        "## l\nTitle: T\nLesson: L\n## e\nNeeds: q\nExercise: split-gain\n## q\nQ: gnu\nA: yak\n",
        "utf-8",
    )
    ardoise.bring(tmp_path / "old.md")
    image = upload(ardoise, PNG)["name"]
    add(ardoise, basic(f"zebra ![]({image})"), deck="b", tags=["x", "y::z"])
    add(ardoise, {"text": {"fr": "{{1::zèbre}}\n## titre\nA: non", "en": "{{1::zebra}}"}}, "cloze", "a")
    add(ardoise, basic("zebra"), "reversed", "b")
    change(ardoise, "", deck="empty")
    archive = download(ardoise)
    ZipFile(io.BytesIO(archive)).extractall(tmp_path / "out")

    tables = [f"SELECT * FROM {table}" for table in ("decks", "notes", "cards", "media", "passages")]
    before = list(map(ardoise.sql, tables))
    ardoise.wait(days=1)
    assert counted(ardoise.bring(tmp_path / "out")) == {"unchanged": 5}
    assert list(map(ardoise.sql, tables)) == before

    assert counted(elsewhere.bring(tmp_path / "out")) == {"notes": 5, "cards": 6, "media": 1}
    assert download(elsewhere) == archive


def test_a_deck_exported_alone_drops_its_prerequisites_in_other_decks(ardoise, tmp_path):
    file = tmp_path / "two.md"
    file.write_text(
        '+++\ndeck = "a"\n+++\n## p\nQ: p\nA: p\n+++\ndeck = "b"\n+++\n## q\nNeeds: p\nQ: q\nA: q'
    )
    ardoise.bring(file)
    assert b"Needs: p" in download(ardoise)
    file.write_bytes(download(ardoise, deck="b"))
    assert [note.id for deck in course.check(file) for note in deck.notes] == ["q"]


def test_the_command_writes_images_beside_the_file_and_an_edit_of_it_keeps_the_history(ardoise, tmp_path):
    image = upload(ardoise, PNG)["name"]
    note = add(ardoise, basic(f"zebra ![]({image})"))
    ardoise.answer(ardoise.next(deck="mine"), rating=3)
    out, environment = tmp_path / "mine.md", {"ARDOISE_DATA": str(ardoise.folder)}
    environment["ARDOISE_DATABASE_URL"] = ardoise.config.database_url
    assert CliRunner().invoke(cli.main, ["export", str(out)], env=environment).exit_code == 0
    assert (tmp_path / image).read_bytes() == PNG
    out.write_text(out.read_text("utf-8").replace("zebra", "gnu"), "utf-8")
    assert counted(ardoise.bring(out)) == {"updated": 1}
    assert find(ardoise, "gnu") == [(note["card_ids"][0], "mine", 1)]


@pytest.mark.parametrize(
    ("theirs", "mine", "kept"), [(None, 9, 9), (20, 9, 9), (9, 20, 9), (2, 9, 9), (9, 2, 9), (9, None, 9)]
)
def test_a_name_that_has_options_keeps_its_limits_and_takes_the_nearer_exam(ardoise, theirs, mine, kept):
    """The exams are so many days ahead, and the deck is renamed on day 3."""
    today = ardoise.learner.policy.day(ardoise.now)
    add(ardoise, basic("zebra"), deck="zoo")
    add(ardoise, basic("cow"), deck="farm::pen")
    for deck, limit, days in (("farm", 7, theirs), ("zoo", 3, mine)):
        exam_day = str(today + timedelta(days)) if days else ""
        ardoise.submit_form(f"/deck?deck={deck}", new_per_day=limit, exam_day=exam_day)
    ardoise.wait(days=3)
    change(ardoise, "/rename", deck="zoo", name="farm")
    with ardoise.database.reading() as session:
        found = deck_settings.load(session, ardoise.learner, today)
    assert [(each.name, each.new_per_day, each.exam.day) for each in found] == [
        ("::own::farm", 7, today + timedelta(kept))
    ]


def test_a_note_that_a_file_takes_to_another_deck_counts_as_changed(ardoise, tmp_path):
    (file := tmp_path / "zoo.md").write_text('+++\ndeck = "zoo"\n+++\n## q\nQ: gnu\nA: yak\n', "utf-8")
    ardoise.bring(file)
    change(ardoise, "/rename", deck="zoo", name="farm")
    assert counted(ardoise.bring(file)) == {"updated": 1}
    assert listed(ardoise) == [("farm", 0), ("zoo", 1)]
    assert counted(ardoise.bring(file)) == {"unchanged": 1}
