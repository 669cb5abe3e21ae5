"""An assignment's questions follow their notes until it opens, and nothing reaches them afterwards."""

from datetime import timedelta

import pytest
from sqlalchemy import text

from ardoise.services.maintenance import startup
from ardoise.services.teaching import items
from ardoise.store import turns
from tests.app import authored, own_notes
from tests.app.setting_homework import attempt, set_homework, terms


def choice(question):
    return {"question": {"*": question}, "choices": {"*": "- [x] two\n- [ ] three"}}


def reword(teacher, note, question):
    own_notes.edit(teacher, teacher.get(f"/notes/{note['id']}"), fields=choice(question))


def statement(student, assignment):
    return attempt(student, assignment)["questions"][0]["statement"]


@pytest.fixture
def note(classroom):
    return own_notes.add(classroom.teacher, choice("As it was set"), kind="choice")


@pytest.fixture
def planned(classroom, note):
    return set_homework(classroom, opens_at=(classroom.teacher.now + timedelta(hours=1)).isoformat())


def test_the_last_edit_before_the_opening_is_asked_though_nobody_came_in_between(classroom, note, planned):
    teacher = classroom.teacher
    reword(teacher, note, "Before the opening")
    assert "Before the opening" in authored.page(teacher, f"/assignments/{planned['id']}")
    reword(teacher, note, "At the last minute")
    teacher.wait(hours=1)
    reword(teacher, note, "Too late")
    assert "At the last minute" in statement(classroom.students[0], planned)


def test_a_command_freezes_what_is_due_before_it_changes_a_note(classroom, note, planned):
    teacher = classroom.teacher
    reword(teacher, note, "Before the opening")
    teacher.wait(hours=1)
    startup.open_data(teacher.config, teacher.now).close()
    teacher.sql("UPDATE notes SET retired_at = revised_at WHERE id = ?", note["id"])
    teacher.sql(
        "UPDATE cards SET retired_at = (SELECT max(retired_at) FROM notes) WHERE note_id = ?", note["id"]
    )
    assert "Before the opening" in statement(classroom.students[0], planned)


@pytest.mark.sqlite
def test_an_assignment_that_opens_during_a_reimport_asks_the_text_from_before_it(classroom, monkeypatch):
    def bring(question):
        authored.bring(teacher, f"## one\nQ: {question}\nChoices:\n- [x] two\n- [ ] three\n")

    def open_if_half_saved(_connection):
        with teacher.database.reading() as session:
            is_half_saved = session.scalar(text("SELECT id FROM notes WHERE fields LIKE '%Half saved%'"))
        if is_half_saved:
            items.refresh_copies(teacher.database, planned["id"], opens_at)

    teacher = classroom.teacher
    bring("As it was set")
    opens_at = teacher.now + timedelta(hours=1)
    planned = set_homework(classroom, opens_at=opens_at.isoformat())
    bring("Before the opening")
    monkeypatch.setattr(turns, "TURN_SECONDS", 0)
    monkeypatch.setattr(turns, "_give_way", open_if_half_saved)
    bring("Half saved")
    teacher.wait(hours=1)
    assert "Before the opening" in statement(classroom.students[0], planned)


def test_an_item_outlives_its_deck(classroom, planned):
    assert classroom.teacher.client.post("/api/v1/decks/delete", json={"deck": "mine"}).status_code == 204
    assert "Its card was deleted" in authored.page(classroom.teacher, f"/assignments/{planned['id']}")
    classroom.teacher.wait(hours=1)
    assert "As it was set" in statement(classroom.students[0], planned)


def test_putting_off_the_opening_lets_the_items_follow_again(classroom, note):
    teacher, made = classroom.teacher, set_homework(classroom)
    reword(teacher, note, "Reworded")
    assert "Reworded" not in authored.page(teacher, f"/assignments/{made['id']}")
    teacher.submit_form(f"/assignments/{made['id']}/terms", **terms(classroom, opens_at="2027-03-02T09:00"))
    teacher.wait(days=1)
    assert "Reworded" in statement(classroom.students[0], made)


def test_an_image_reaches_only_those_who_have_an_attempt_and_outlives_its_original(classroom, admin):
    teacher, (first, second) = classroom.teacher, classroom.students
    name = own_notes.upload(teacher, own_notes.PNG)["name"]
    own_notes.add(teacher, choice(f"Count them. ![]({name})"), kind="choice")
    made = set_homework(classroom)
    teacher.sql("DELETE FROM media WHERE name = ?", name)
    assert name in statement(first, made)
    statuses = [each.client.get(f"/media/{name}").status_code for each in (teacher, first, second, admin)]
    assert statuses == [200, 200, 404, 404]
    teacher.submit_form(f"/classes/{classroom.id}/delete")
    assert teacher.sql("SELECT name FROM assignment_images") == []


def test_a_private_exercise_links_a_student_to_no_private_note(classroom):
    student = classroom.students[0]
    authored.bring(classroom.teacher, f"## why\nQ: Private?\nA: Yes.\n## double\n{authored.DOUBLE}See: why\n")
    [question] = attempt(student, set_homework(classroom, length=1))["questions"]
    authored.miss(student, question)
    assert "That is the square." in authored.page(student, f"/questions/{question['id']}")
    assert authored.linked_card(student, f"/questions/{question['id']}") is None
    reply = student.client.get("/course/cards/why", query_string={"exercise": question["family"]})
    assert reply.status_code == 404
