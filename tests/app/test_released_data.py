"""What people stored with release 1 opens whole, and they can go on from there."""

import io
import shutil
import tarfile
import zipfile
from datetime import datetime

import psycopg
import pytest

from ardoise.config import Config, bundled
from ardoise.services.library import course
from ardoise.services.maintenance import restoring
from ardoise.services.studying import today
from ardoise.store.database import FILE_NAME, Database
from ardoise.store.migrate import migrate
from tests.app.installation import PASSWORD, Installation
from tests.app.own_notes import add, basic, find
from tests.app.populated import contents
from tests.course.bundled import NOTES
from tests.real_anki import import_package, words
from tests.release.frozen import RECORD, RELEASE, unpacked

pytestmark = pytest.mark.every_case

NOW = datetime.fromisoformat(RECORD["now"])
# A later release may typeset these in another way, so only their words are compared.
TYPESET = {
    "statement",
    "solution",
    "hints",
    "label",
    "cell_labels",
    "options",
    "key",
    "reading",
    "explanation",
}


def in_place(config):
    if config.database_url:
        with psycopg.connect(config.database_url) as connection:
            connection.execute(unpacked("postgresql.sql"))
    else:
        with tarfile.open(RELEASE / "data_folder.tar.gz") as archive:
            archive.extractall(config.folder, filter="data")


def restored(config):
    backup = config.folder.with_name("backup")
    backup.write_bytes(unpacked("backup.sqlite3"))
    restoring.restore(config, backup, NOW)


def moved_to_postgresql(config):
    in_place(Config(config.folder))
    restoring.copy_to(config.folder, config.database_url)


@pytest.fixture
def config(new_database, tmp_path):
    return Config(tmp_path / "data", new_database())


@pytest.fixture
def upgraded(request, config):
    getattr(request, "param", in_place)(config)
    installation = Installation(config.folder, config.database_url, has_accounts=True)
    installation.now = NOW
    yield installation
    installation.database.close()


def browser_of(name, installation):
    user = installation.visitor()
    user.name = name
    user.client.set_cookie("ardoise", RECORD["users"][name]["cookie"])
    return user


def assert_holds(today, released, place):
    """Today's reply may have more fields than the release's."""
    if isinstance(released, dict):
        for name, value in released.items():
            assert_holds(today[name], value, (*place, name))
    elif isinstance(released, list):
        assert len(today) == len(released), place
        for one, other in zip(today, released, strict=True):
            assert_holds(one, other, place)
    elif place[-1] in TYPESET and released:
        assert words(today) == words(released), place
    else:
        assert today == released, place


def test_the_migrations_keep_every_value_of_every_row(config):
    in_place(config)
    where = config.database_url or config.folder / FILE_NAME
    before = contents(where)
    database = Database(config.folder, config.database_url)
    migrate(database)
    database.close()
    after = contents(where)
    assert len(before["questions"]) > 4 * 34
    for table in before.keys() - {"alembic_version"}:
        columns = before[table][0].keys() if before[table] else ()
        kept = [{name: row[name] for name in columns} for row in after[table]]
        assert sorted(kept, key=repr) == before[table], table


@pytest.mark.parametrize(
    "upgraded",
    [in_place, restored, pytest.param(moved_to_postgresql, marks=pytest.mark.postgresql)],
    indirect=True,
)
def test_each_user_finds_their_cards_notes_images_imports_and_quizzes_as_they_left_them(upgraded):
    for name, seen in RECORD["users"].items():
        user = browser_of(name, upgraded)
        cards = {card["id"]: card for card in user.get("/cards", limit=10_000)["cards"]}
        for card in seen["cards"]:
            schedule = {field: card[field] for field in ("note_id", "deck", "state", "due_day", "reviews")}
            assert_holds(cards[card["id"]], schedule, (name, card["id"]))
        for path, reply in seen["replies"].items():
            assert_holds(user.get(path), reply, (name, path))
        assert {address: user.client.get(address).data.hex() for address in seen["images"]} == seen["images"]
        user.agrees_with_its_log()
    assert find(user, "okapi")
    assert not find(user, "zebra")


def test_passwords_tokens_and_invitations_still_let_people_in(upgraded):
    bearer = {"Authorization": f"Bearer {RECORD['users']['student']['token']}"}
    assert upgraded.client.get("/api/v1/quizzes", headers=bearer).json["total"] == 5
    upgraded.submit_form("/sign-in", name="student", password=PASSWORD)
    assert upgraded.get("/quizzes")["total"] == 5
    newcomer = upgraded.visitor().join(RECORD["invitation"], "newcomer")
    assert newcomer.get("/cards", deck="class")["total"] == 3


def test_the_open_quizzes_of_every_family_can_be_finished_with_full_marks(upgraded):
    student, left_open = browser_of("student", upgraded), RECORD["keys"]
    for question_id, keys in left_open["by_question"].items():
        student.submit({"id": question_id}, keys)
    student.post(f"/quizzes/{left_open['exam']}/hand-in")
    for kind in ("practice", "exam"):
        quiz = student.get(f"/quizzes/{left_open[kind]}")
        assert (quiz["score"], quiz["out_of"]) == (34, 34)


def test_the_pages_open_and_study_goes_on(upgraded):
    student = browser_of("student", upgraded)
    quizzes = [f"/quiz/{quiz['id']}" for quiz in student.get("/quizzes")["quizzes"]]
    for page in ("/", "/review", "/cards", "/decks", "/import", "/statistics", "/account", *quizzes):
        assert student.client.get(page, follow_redirects=True).status_code == 200, page
    assert "class" in browser_of("admin", upgraded).client.get("/decks").text
    student.wait(days=30)
    add(student, basic("written after the upgrade"), deck="mots")
    assert len({card["id"] for card in student.study_day(deck="mots")}) == 4
    student.agrees_with_its_log()


def test_a_released_exam_date_does_not_cover_what_the_course_gains(upgraded, tmp_path):
    student, released = browser_of("student", upgraded), upgraded.sql("SELECT count(*) FROM decks")
    [before] = today.overview(student.database, student.learner, NOW).exams
    folder = shutil.copytree(bundled("cards/decks"), tmp_path / "course")
    (folder / "99.md").write_text('+++\ndeck = "ml::svm::later"\n+++\n## later.one\nQ: q\nA: a\n', "utf-8")
    course.load(upgraded.database, folder, NOW)
    assert upgraded.sql("SELECT count(*) - 1 FROM decks") == released
    [after] = today.overview(student.database, student.learner, NOW).exams
    # The release planned 27 of this deck's cards, and the deck has grown since.
    assert after.cards == before.cards == 27
    assert student.get("/cards", deck="ml::svm", limit=0)["total"] > 35


def test_the_released_deck_file_brings_every_note_and_image(ardoise):
    report = ardoise.bring(RELEASE / "decks.zip")
    assert not report.skipped
    notes = [reply for path, reply in RECORD["users"]["student"]["replies"].items() if "/notes/" in path]
    written = [note for note in notes if note["is_own"] and note["kind"] != "anki"]
    note_ids = {card["note_id"] for card in ardoise.get("/cards", limit=10_000)["cards"]}
    found = [note for note in (ardoise.get(f"/notes/{each}") for each in note_ids) if note["is_own"]]
    assert len(found) == len(written) > 20
    for note in written:
        same = [other for other in found if all(other[name] == note[name] for name in ("deck", "fields"))]
        assert [(other["kind"], other["tags"]) for other in same] == [(note["kind"], note["tags"])]
    again = zipfile.ZipFile(io.BytesIO(ardoise.client.get("/api/v1/decks/file").data))
    with zipfile.ZipFile(RELEASE / "decks.zip") as released:
        [image] = [name for name in released.namelist() if name.endswith(".png")]
        assert again.read(image) == released.read(image)


def test_the_released_deck_file_changes_nothing_where_it_came_from(upgraded):
    assert not browser_of("student", upgraded).bring(RELEASE / "decks.zip").changes_anything


@pytest.mark.parametrize("name", ["student", "admin"])
def test_the_released_package_changes_nobodys_progress(upgraded, name):
    """It is the student's, so all its reviews are known there, and someone else's for the admin."""
    report = browser_of(name, upgraded).bring(RELEASE / "export.apkg")
    assert (report.merged_cards, bool(report.unrelated_cards)) == (set(), name == "admin")


@pytest.mark.long
def test_a_new_export_updates_the_notes_that_anki_got_from_the_release(upgraded, anki):
    def held():
        return dict(anki.db.all("SELECT guid, mid FROM notes"))

    import_package(anki, (RELEASE / "export.apkg").read_bytes())
    before, note_types = held(), anki.models.all_names_and_ids()
    log = import_package(anki, browser_of("student", upgraded).package())
    assert (len(log.duplicate) + len(log.updated), len(log.conflicting)) == (len(before), 0)
    assert held().items() >= before.items()
    assert anki.models.all_names_and_ids() == note_types
    updated = {anki.get_note(note.id.nid).guid for note in log.updated}
    of_course = {guid: NOTES[guid.split(":")[2]] for guid in before if guid.startswith("ardoise:ardoise:")}
    corrected = {guid for guid, note in of_course.items() if note.revised.year >= 2027}
    assert len(corrected) > 100
    [edited] = anki.find_notes('"okapi overlay"')
    assert corrected - updated == {anki.get_note(edited).guid}
