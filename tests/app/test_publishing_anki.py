"""Publishing a deck that came from Anki."""

from pathlib import Path

import pytest

from tests.app.own_notes import edit, find
from tests.app.publishing import cards, files, note_of, publish, shown, withdraw
from tests.real_anki import add_note, add_note_type, export_package, import_package

PICTURE, OTHER_PICTURE, SOUND = b"\x89PNG a picture", b"\x89PNG another", b"ID3 a sound"


@pytest.fixture
def student(on_ankis_clock, admin):
    return admin.invited("student")


@pytest.fixture
def imported(admin, student, anki):
    """The report of the lecturer's import, which is published."""
    anki.media.write_data("image.png", PICTURE)
    anki.media.write_data("son.mp3", SOUND)
    add_note(anki, "<b>quokka</b>", '<img src="image.png">[sound:son.mp3]', deck="class")
    report = admin.bring(export_package(anki))
    publish(admin)
    return report


def empty(anki):
    anki.remove_notes(anki.find_notes(""))
    anki.media.trash_files([path.name for path in Path(anki.media.dir()).iterdir()])


def test_the_copy_and_its_files_outlast_the_undoing_of_the_import(admin, student, anki, imported):
    student.answer(student.next(deck="class"), rating=4)
    assert admin.client.delete(f"/api/v1/imports/{imported.import_id}").status_code == 204
    assert files(student, cards(student)[0]["back"]) == [PICTURE, SOUND]
    admin.bring(export_package(anki))
    publish(admin)
    assert shown(student) == [("quokka", 1)]


def test_a_students_own_copy_and_namesake_file_stay_apart_here_and_in_anki(admin, student, anki, imported):
    (Path(anki.media.dir()) / "image.png").write_bytes(OTHER_PICTURE)
    assert student.bring(export_package(anki)).notes_added == 1
    assert [files(student, card["back"])[0] for card in cards(student)] == [PICTURE, OTHER_PICTURE]
    empty(anki)
    assert len(import_package(anki, student.package(deck="class")).new) == 2
    notes = [anki.get_note(note_id) for note_id in anki.find_notes("")]
    names = [anki.media.files_in_str(note.mid, note["Back"]) for note in notes]
    assert {frozenset(Path(anki.media.dir(), name).read_bytes() for name in each) for each in names} == {
        frozenset({PICTURE, SOUND}),
        frozenset({OTHER_PICTURE, SOUND}),
    }
    withdraw(admin)
    assert [files(student, card["back"]) for card in cards(student)] == [[OTHER_PICTURE, SOUND]]


def test_a_student_changes_its_tags_for_themselves_and_its_text_for_nobody(admin, student, anki, imported):
    note = note_of(student)
    refusal = edit(student, note, 422, fields=note["fields"] | {"Front": {"*": "mine"}})
    assert "but not its text" in str(refusal)
    assert "but not its text" in student.client.get(f"/notes/{note['id']}").text
    edit(student, note, tags=["hard"])
    assert (len(find(student, "quokka")), find(student, "img src")) == (1, [])
    empty(anki)
    import_package(anki, student.package(deck="class"))
    [there] = map(anki.get_note, anki.find_notes("tag:hard"))
    there["Front"] = "mine"
    anki.update_note(there)
    anki.db.execute("UPDATE notes SET mod = mod + 7200")
    student.wait(hours=3)
    assert "edited in Anki" in str(student.bring(export_package(anki)).skipped[0].reason)
    other = admin.invited("other")
    assert (shown(other), cards(other)[0]["tags"]) == ([("quokka", 0)], [])


@pytest.mark.parametrize("suffix", ["apkg", "csv"])
def test_a_students_export_imports_again_with_no_change(student, imported, suffix):
    edit(student, note_of(student), tags=["hard"])
    path = student.folder / f"saved.{suffix}"
    path.write_bytes(student.package(deck="class", format=suffix))
    report = student.bring(path)
    assert (report.changes_anything, report.notes_unchanged, report.skipped) == (False, 1, [])


def test_a_history_follows_its_template_when_they_are_reordered(admin, student, anki):
    add_note(anki, "q", "a", note_type="Basic (and reversed card)", deck="class")
    admin.bring(export_package(anki))
    publish(admin)
    student.answer(student.next(deck="class"), rating=4)
    note_type = anki.models.by_name("Basic (and reversed card)")
    anki.models.reposition_template(note_type, note_type["tmpls"][1], 0)
    anki.models.update_dict(note_type)
    anki.db.execute("UPDATE notetypes SET mtime_secs = mtime_secs + 3600")
    anki.close()
    anki.reopen()
    assert admin.bring(export_package(anki)).notes_updated == 1
    publish(admin)
    assert sorted(shown(student)) == [("a", 0), ("q", 1)]


def test_a_card_in_a_private_deck_or_with_a_blank_front_is_left_out(admin, student, anki):
    note = add_note(anki, "q", "a", note_type="Basic (and reversed card)", deck="class")
    anki.set_deck(note.card_ids()[1:], anki.decks.id("private"))
    add_note(anki, "", "blank", deck="class")
    admin.bring(export_package(anki))
    publish(admin)
    assert (len(cards(admin)), shown(student)) == (2, [("q", 0)])
    publish(admin, "private")
    assert (shown(student), shown(student, "private")) == ([("q", 0)], [("a", 0)])


def test_a_file_that_a_template_names_is_published_too(admin, student, anki):
    anki.media.write_data("_logo.png", PICTURE)
    add_note_type(anki, "Branded", ["Word"], '{{Word}}<img src="_logo.png">', "{{Word}}")
    add_note(anki, "q", note_type="Branded", deck="class")
    admin.bring(export_package(anki))
    publish(admin)
    assert files(student, cards(student)[0]["front"]) == [PICTURE]
