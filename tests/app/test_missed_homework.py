"""What a student missed joins their daily review, and a private exercise stays unreadable there."""

import io
import json
import re
import zipfile
from contextlib import closing

import pytest

from ardoise.services.teaching import missed
from ardoise.store.database import FILE_NAME
from ardoise.store.tables import ItemRow, SubmissionRow
from tests.app import authored, downloads, own_notes, publishing
from tests.app.classroom import new_class
from tests.app.furnished import routes
from tests.app.installation import Installation
from tests.app.marked import RIGHT_KEY, Marked
from tests.app.stuck import CAPITAL, MEAN, SECRET, assign, private_homework, sit

DECK = "Statistics"
DECK_FILE = f"/api/v1/decks/file?deck={DECK}"


@pytest.fixture
def student(classroom):
    student = classroom.students[0]
    student.settle(new_per_day=0)
    return student


def own_cards(student):
    owned = "SELECT kind, name FROM notes JOIN cards ON note_id = notes.id JOIN decks ON decks.id = deck_id"
    return sorted(
        student.sql(f"{owned} WHERE notes.owner_id = ? AND notes.retired_at IS NULL", student.learner.id)
    )


def tomorrow(student):
    student.wait(days=1)
    return student.next()


def day_on_device(student):
    reply = student.client.post("/api/v1/study/day", json={})
    assert reply.status_code == 200
    return reply.json


def change_item(teacher, follow, kind, old="", new="", **columns):
    with teacher.database.writing() as session:
        item = session.query(ItemRow).filter_by(kind=kind).order_by(ItemRow.id.desc()).first()
        item.fields = json.loads(json.dumps(item.fields).replace(old, new))
        for name, value in columns.items():
            setattr(item, name, value)
        follow(session, item, teacher.now)


def test_only_what_was_missed_comes_the_next_day_in_a_deck_named_after_the_class(classroom, student):
    sit(student, private_homework(classroom), "undivided")
    assert own_cards(student) == [("exercise", DECK)]
    assert student.next() is None
    assert "Three numbers add up to" in tomorrow(student)["question"]["statement"]
    student.agrees_with_its_log()


def test_the_card_keeps_drawing_new_numbers(classroom, student):
    sit(student, private_homework(classroom), "undivided")
    statements = set()
    for _ in range(4):
        student.wait(days=30)
        card = student.next()
        statements.add(card["question"]["statement"])
        student.grade(card, 1)
    assert len(statements) > 1


def test_withheld_marks_give_no_card_until_the_close(classroom, student):
    sit(student, private_homework(classroom, feedback_at_end=True), "undivided", "Perth")
    assert own_cards(student) == []
    student.wait(days=2)
    assert len(student.study_day()) >= 2
    assert own_cards(student) == [("choice", DECK), ("exercise", DECK)]


def test_a_trial_gives_no_card(classroom):
    assignment = private_homework(classroom)
    before = own_cards(classroom.teacher)
    sit(classroom.teacher, assignment, "undivided", "Perth")
    assert own_cards(classroom.teacher) == before


def test_missing_it_again_doubles_nothing_and_brings_it_back(classroom, student):
    first = private_homework(classroom, attempts=2)
    for _ in range(2):
        sit(student, first, "undivided", "Perth")
    student.wait(days=1)
    student.study_day()
    sit(student, assign(classroom), "undivided", "Perth")
    assert own_cards(student) == [("choice", DECK), ("exercise", DECK)]
    student.wait(days=1)
    assert {card["kind"] for card in student.study_day()} == {"choice", "exercise"}


def test_adding_the_same_submission_again_changes_nothing(classroom, student):
    quiz = sit(student, private_homework(classroom), "undivided", "Perth")
    student.wait(days=1)
    student.study_day()
    before = student.sql("SELECT * FROM events")
    with student.database.writing(student.learner.id) as session:
        missed.add_to_review(session, student.learner, session.get(SubmissionRow, quiz["id"]), student.now)
    assert student.sql("SELECT * FROM events") == before


@pytest.mark.parametrize("is_away", [False, True])
def test_an_exercise_of_the_course_is_served_even_if_the_course_is_put_away(classroom, student, is_away):
    student.sql("UPDATE users SET is_course_away = ? WHERE id = ?", is_away, student.learner.id)
    quiz = student.post(f"/assignments/{assign(classroom, 'ml', 1)}/attempts", 201)
    student.give_up(quiz["questions"][0])
    assert tomorrow(student) is not None
    assert len(own_cards(student)) == is_away


@pytest.mark.parametrize("is_off", [False, True])
def test_a_published_copy_is_brought_forward_unless_its_deck_is_off(admin, is_off):
    room = new_class(admin, students=["ada"])
    [student], assignment = room.students, private_homework(room)
    publishing.publish(admin, "private")
    student.settle(new_per_day=0)
    assert (
        student.client.post("/api/v1/decks/switch", json={"deck": "private", "is_on": not is_off}).status_code
        == 204
    )
    sit(student, assignment, "undivided", "Perth")
    student.wait(days=1)
    assert len({card["id"] for card in student.study_day()}) == 2
    assert len(own_cards(student)) == 2 * is_off


def unpacked(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_no_page_route_or_export_holds_the_definition(classroom, student):
    sit(student, private_homework(classroom), "undivided")
    card = tomorrow(student)
    day = day_on_device(student)
    student.grade(card, 1)
    [(deck_id,)] = student.sql("SELECT deck_id FROM cards WHERE id = ?", card["id"])
    values = {"card_id": card["id"], "question_id": card["question"]["id"], "deck_id": deck_id}
    [(teachers_note,)] = student.sql("SELECT id FROM notes WHERE permanent_id = 'mean'")
    paths = set()
    for note_id in (card["note_id"], teachers_note):
        for path in (rule for method, rule in routes(student.app) if method == "GET"):
            for name, value in (values | {"note_id": note_id}).items():
                path = path.replace(f"<int:{name}>", str(value))
            paths |= {f"{path}?deck={DECK}&original={note_id}&note={note_id}"} if "<" not in path else set()
    exports = [f"/api/v1/export?deck={DECK}", DECK_FILE, f"/api/v1/export?deck={DECK}&format=csv"]
    seen = {"day": json.dumps(day).encode()}
    for path in (*sorted(paths), *exports):
        with student.client.get(path) as reply:
            assert reply.status_code < 500, path
            seen[path] = unpacked(reply.data)
    assert b"Three numbers" in seen["day"]
    assert b"Three numbers" in seen[exports[0]]
    assert b"Exercise: note:" in seen[exports[1]]
    assert [path for path, content in seen.items() if SECRET.encode() in content] == []
    assert own_notes.find(student, SECRET) == []


def test_a_download_holds_no_definition_and_says_so_elsewhere_with_its_history(classroom, student, tmp_path):
    sit(student, private_homework(classroom), "undivided")
    card = tomorrow(student)
    student.grade(card, 1)
    with student.client.get("/account/data") as reply:
        assert reply.status_code == 200
        assert SECRET not in downloads.all_text(reply.data)
        (tmp_path / "elsewhere").mkdir()
        (tmp_path / "elsewhere" / FILE_NAME).write_bytes(reply.data)
    elsewhere = Installation(tmp_path / "elsewhere")
    with closing(elsewhere.database):
        [found] = publishing.cards(elsewhere, DECK)
    assert "no longer available here" in found["front"]
    assert found["reviews"] == 1


def test_a_deck_file_with_such_a_card_imports_but_gives_another_student_nothing(classroom, student):
    sit(student, private_homework(classroom), "undivided")
    other, path = classroom.students[1], student.folder / "exported.md"
    path.write_bytes(unpacked(student.client.get(DECK_FILE).data))
    other.bring(path)
    [card] = publishing.cards(other, DECK)
    assert "no longer available here" in card["front"]


def test_a_hand_made_note_gives_nothing_before_the_marks_are_released(classroom, student):
    sit(student, private_homework(classroom, feedback_at_end=True), "undivided")
    [(key,)] = student.sql("SELECT key FROM items WHERE kind = 'exercise'")
    authored.bring(student, f"## guess\nExercise: {key}\n")
    [card] = publishing.cards(student, "mine")
    assert "no longer available here" in card["front"]
    student.quiz(key, status=409)


def test_an_edit_for_later_homework_does_not_reach_the_cards(classroom, student):
    sit(student, private_homework(classroom), "undivided", "Perth")
    edited = MEAN.replace("Three numbers", "Next week") + CAPITAL.replace("Australia", "Next week")
    sit(student, private_homework(classroom, edited, days=9, feedback_at_end=True), "undivided", "Perth")
    change_item(classroom.teacher, missed.follow_correction, "choice", "Perth", "Darwin")
    student.wait(days=1)
    shown = json.dumps(student.study_day())
    assert "Three numbers" in shown
    assert "Next week" not in shown
    assert "Darwin" not in shown


def test_both_kinds_of_card_follow_a_correction(classroom, student):
    sit(student, private_homework(classroom), "undivided", "Perth")
    student.wait(days=1)
    day_on_device(student)
    change_item(classroom.teacher, missed.follow_correction, "choice", "Australia", "Oceania")
    change_item(classroom.teacher, missed.follow_correction, "exercise", "Three numbers", "Three values")
    shown = json.dumps(student.study_day())
    assert "Oceania" in shown
    assert "Three values" in shown


def test_a_dropped_question_gives_no_card_and_takes_back_the_ones_it_gave(classroom, student):
    assignment, late = private_homework(classroom), classroom.students[1]
    sit(student, assignment, option="Perth")
    quiz = sit(late, assignment, option="Perth", hands_in=False)
    change_item(classroom.teacher, missed.follow_drop, "choice", is_dropped=True)
    late.submit_form(f"/quiz/{quiz['id']}/hand-in")
    late.client.get("/")
    assert own_cards(student) == own_cards(late) == []
    change_item(classroom.teacher, missed.follow_drop, "choice", is_dropped=False)
    assert own_cards(student) == [("choice", DECK)]


@pytest.mark.parametrize("ending", ["class", "assignment", "membership"])
def test_cards_keep_working_with_their_images_and_history_after_a_deletion(classroom, student, ending):
    (classroom.teacher.folder / "map.png").write_bytes(own_notes.PNG)
    body = MEAN + CAPITAL.replace("Australia?", "Australia? ![A map](map.png)")
    assignment = private_homework(classroom, body)
    sit(student, assignment, "undivided", "Perth")
    student.wait(days=1)
    student.study_day()
    paths = {"class": f"/classes/{classroom.id}/delete", "assignment": f"/assignments/{assignment}/delete"}
    classroom.teacher.submit_form(
        paths.get(ending, f"/classes/{classroom.id}/members/{student.learner.id}/remove")
    )
    cards = publishing.cards(student, DECK)
    assert all(card["reviews"] for card in cards)
    assert any("Mean of three" in card["front"] for card in cards)
    [(name,)] = student.sql("SELECT name FROM media WHERE owner_id = ?", student.learner.id)
    assert student.client.get(f"/media/{name}").data == own_notes.PNG
    student.wait(days=30)
    assert "Three numbers" in json.dumps(student.study_day())


def test_deleting_a_closed_assignment_gives_its_cards_to_a_student_who_has_not_come_back(classroom, student):
    assignment = private_homework(classroom, feedback_at_end=True)
    sit(student, assignment, "undivided")
    student.wait(days=2)
    classroom.teacher.submit_form(f"/assignments/{assignment}/delete")
    assert own_cards(student) == [("exercise", DECK)]
    assert "Three numbers add up to" in student.next()["question"]["statement"]


def test_a_mark_lowered_by_hand_brings_the_question_into_review(classroom, student):
    homework = Marked(classroom, RIGHT_KEY)
    question = homework.tries(student, 2)
    assert (student.next(), own_cards(student)) == (None, [])
    homework.override(question, mark="0.5")
    assert "What is twice" in tomorrow(student)["question"]["statement"]


def test_the_card_offers_no_edit_of_the_teachers_note(classroom, student):
    sit(student, private_homework(classroom), "undivided")
    card = tomorrow(student)
    student.grade(card, 1)
    assert not re.search(
        r'href="/notes/[1-9]', authored.page(student, f"/questions/{card['question']['id']}")
    )
    assert "only your teacher can edit" in authored.page(student, f"/notes/{card['note_id']}")
