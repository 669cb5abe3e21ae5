"""Setting an assignment: its questions, its terms, extra time, and who may see it."""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from ardoise.services.publishing import publications
from ardoise.services.teaching import roster
from tests.app import authored
from tests.app.classroom import new_class, new_teacher
from tests.app.setting_homework import CHOICE, attempt, item_ids, set_homework, terms

BANK = f"## double\n{authored.DOUBLE}## fixed\n{authored.FIXED}## choice\n{CHOICE}"


@pytest.fixture
def room(classroom):
    authored.bring(classroom.teacher, BANK)
    return classroom


def families(quiz):
    return [question["family"] for question in quiz["questions"]]


def deadline(student, quiz):
    return datetime.fromisoformat(student.get(f"/quizzes/{quiz['id']}")["deadline"])


def test_five_values_set_an_assignment_that_opens_at_once_and_a_retry_sets_no_other(room):
    made, again = (set_homework(room, request_id="once") for _ in range(2))
    assert made == again == room.teacher.get(f"/assignments/{made['id']}")
    assert room.teacher.get(f"/classes/{room.id}/assignments") == {"assignments": [made]}
    defaults = {"state": "open", "attempts": 1, "minutes": None, "feedback_at_end": False, "started": 0}
    assert {name: made[name] for name in defaults} == defaults


def test_everyone_gets_the_same_items_in_which_only_an_exercise_that_varies_is_repeated(room):
    room.teacher.client.post("/api/v1/decks/switch", json={"deck": "mine", "is_on": False})
    made = set_homework(room, length=6)
    first, second = (families(attempt(student, made)) for student in room.students)
    assert first == second
    assert sorted(Counter(first).values()) == [1, 1, 4]


def test_too_few_fixed_questions_make_a_shorter_assignment_and_the_page_says_why(room):
    authored.bring(room.teacher, f"## alone\n{authored.FIXED}", deck="short")
    form = terms(room, topic="short", length=5)
    reply = room.teacher.submit_form(f"/classes/{room.id}/assignments/new", **form)
    assert "fewer questions than you asked for" in authored.page(room.teacher, reply.location)


def test_each_item_records_its_skill(room):
    authored.bring(room.teacher, f"## tagged\nTags: mental_sums\n{authored.DOUBLE}", deck="sums")
    made = set_homework(room, deck="sums", length=1)
    assert "mental sums" in authored.page(room.teacher, f"/assignments/{made['id']}")


def test_a_colleague_can_name_the_exercises_of_an_earlier_assignment_but_a_stranger_cannot(room, admin):
    keys = families(attempt(room.students[0], set_homework(room)))
    colleague = new_teacher(admin, "colleague")
    set_homework(new_class(colleague), status=404, deck=None, families=keys)
    roster.add_teacher(admin.database, room.teacher.learner, room.id, "colleague", admin.now)
    room.teacher = colleague
    made = set_homework(room, deck=None, families=keys)
    assert sorted(families(attempt(room.students[0], made))) == sorted(keys)


@pytest.mark.parametrize(
    ("values", "status"),
    [
        ({"title": " "}, 422),
        ({"deck": None}, 422),
        ({"deck": "nowhere"}, 404),
        ({"closes_at": "2027-02-01T00:00:00Z"}, 422),
        ({"opens_at": "2028-01-01T00:00:00Z"}, 422),
        ({"opens_at": "0001-01-01T00:00:00+10:00"}, 422),
        ({"closes_at": "9999-12-31T23:59:59-10:00"}, 422),
    ],
)
def test_terms_that_make_no_sense_set_nothing(room, values, status):
    set_homework(room, status=status, **values)
    assert room.teacher.get(f"/classes/{room.id}/assignments") == {"assignments": []}


def test_a_student_sees_an_assignment_once_it_opens_and_never_its_teachers_page(room):
    student = room.students[0]
    made = set_homework(room, opens_at=(student.now + timedelta(hours=1)).isoformat(), title="Week two")
    path = f"/assignments/{made['id']}"
    assert student.client.get(f"/api/v1{path}").status_code == 404
    assert "Week two" not in authored.page(student, f"/classes/{room.id}")
    student.wait(hours=1)
    assert "Week two" in authored.page(student, f"/classes/{room.id}")
    assert student.get(path)["started"] is None
    assert "hexagon" in authored.page(room.teacher, path)
    assert "hexagon" not in authored.page(student, path)
    for end in ("terms", "items", f"items/{item_ids(room, made)[0]}/remove", "extra-time", "delete"):
        assert "hexagon" not in student.submit_form(f"{path}/{end}", 403).text


def test_questions_are_added_and_removed_until_a_student_starts_whatever_the_teacher_tried(room):
    teacher, made = room.teacher, set_homework(room)
    path, first = f"/assignments/{made['id']}", item_ids(room, made)[0]
    attempt(teacher, made)
    for _ in range(2):
        teacher.submit_form(f"{path}/items", topic="mine", length=2, request_id="once")
    for _ in range(2):
        teacher.submit_form(f"{path}/items/{first}/remove")
    quiz = attempt(room.students[0], made)
    assert len(quiz["questions"]) == 4
    assert sum(question["title"] == "Doubling" for question in quiz["questions"]) >= 2
    teacher.submit_form(f"{path}/items", 409, topic="mine", length=1)
    teacher.submit_form(f"{path}/items/{item_ids(room, made)[0]}/remove", 409)


def test_a_fixed_question_is_not_added_twice_and_the_last_question_stays(room):
    authored.bring(room.teacher, f"## alone\n{authored.FIXED}", deck="short")
    made = set_homework(room, deck="short")
    path = f"/assignments/{made['id']}/items"
    assert "already asks" in room.teacher.submit_form(path, 422, topic="short", length=1).text
    room.teacher.submit_form(f"{path}/{item_ids(room, made)[0]}/remove", 422)


def test_moving_the_close_moves_a_running_attempt_but_the_feedback_is_then_fixed(room):
    student, made = room.students[0], set_homework(room)
    quiz, path = attempt(student, made), f"/assignments/{made['id']}/terms"
    room.teacher.submit_form(path, 409, **terms(room, feedback="end"))
    room.teacher.submit_form(path, title="Longer", closes_at="2027-03-20T18:00", attempts=2)
    assert deadline(student, quiz) == datetime(2027, 3, 20, 18, tzinfo=UTC)


def test_extra_time_moves_one_students_deadline_and_can_be_taken_back(room):
    made, start = set_homework(room, minutes=30), room.teacher.now
    (first, quiz), (second, other) = ((each, attempt(each, made)) for each in room.students)
    path = f"/assignments/{made['id']}/extra-time"
    room.teacher.submit_form(path, student=first.learner.id, extra_minutes=10)
    assert (deadline(first, quiz) - start).seconds == 40 * 60
    assert (deadline(second, other) - start).seconds == 30 * 60
    assert "10 min more" in authored.page(room.teacher, f"/assignments/{made['id']}")
    room.teacher.submit_form(f"{path}/{first.learner.id}/remove")
    assert (deadline(first, quiz) - start).seconds == 30 * 60


def test_extra_time_does_not_revive_an_attempt_that_ran_out_while_its_student_was_away(room):
    student, made = room.students[0], set_homework(room, minutes=30)
    quiz, user_id = attempt(student, made), student.learner.id
    student.wait(minutes=35)
    room.teacher.submit_form(f"/assignments/{made['id']}/extra-time", student=user_id, extra_minutes=60)
    assert student.get(f"/quizzes/{quiz['id']}")["finished_at"]


def test_a_later_close_lets_one_student_start_late(room, admin):
    (first, second), made = room.students, set_homework(room)
    path = f"/assignments/{made['id']}/extra-time"
    first.wait(days=8)
    for wrong in ({}, {"extra_minutes": 5}, {"extra_closes_at": "2027-03-02T09:00"}):
        room.teacher.submit_form(path, 422, student=first.learner.id, **wrong)
    room.teacher.submit_form(path, 404, student=admin.learner.id, extra_closes_at="2027-03-12T09:00")
    room.teacher.submit_form(path, student=first.learner.id, extra_closes_at="2027-03-12T09:00")
    attempt(first, made)
    attempt(second, made, status=409)


def test_times_are_typed_in_the_teachers_zone_across_clock_changes(room):
    teacher, path = room.teacher, f"/classes/{room.id}/assignments/new"
    teacher.settle(time_zone="Europe/Paris")
    skipped = teacher.submit_form(path, 422, **terms(room, closes_at="2027-03-28T02:30"))
    assert "skip 02:30" in skipped.text
    assert 'value="2027-03-28T02:30"' in skipped.text
    twice = terms(room, opens_at="2027-10-31T02:30", closes_at="2027-10-31T02:30")
    made = teacher.get(teacher.submit_form(path, **twice).location)
    assert (made["opens_at"], made["closes_at"]) == ("2027-10-31T00:30:00+00:00", "2027-10-31T01:30:00+00:00")


def test_saving_the_form_as_it_was_shown_keeps_the_times_to_the_second(room):
    room.teacher.wait(seconds=17)
    made = set_homework(room)
    path = f"/assignments/{made['id']}"
    shown = dict(re.findall(r'name="(\w+s_at)" value="(.+?)"', authored.page(room.teacher, path)))
    room.teacher.submit_form(f"{path}/terms", **terms(room, title=made["title"], **shown))
    assert room.teacher.get(path) == made


def test_the_page_warns_of_questions_that_students_have_among_their_cards(room):
    def is_warned(made):
        return "among their own cards" in authored.page(room.teacher, f"/assignments/{made['id']}")

    private = set_homework(room)
    assert is_warned(set_homework(room, deck=None, families=["line-mse"], length=1))
    assert not is_warned(private)
    room.teacher.sql("UPDATE users SET is_admin = true")
    publications.publish(room.teacher.database, room.teacher.learner, "mine", room.teacher.now)
    assert is_warned(private)


def test_deleting_an_assignment_leaves_students_a_finished_quiz_and_no_mark(room):
    made = set_homework(room, feedback_at_end=True)
    quizzes = [attempt(student, made) for student in room.students]
    room.students[0].post(f"/quizzes/{quizzes[0]['id']}/hand-in")
    room.teacher.submit_form(f"/assignments/{made['id']}/delete")
    for student, quiz in zip(room.students, quizzes, strict=True):
        assert all(each["closed"] for each in student.get(f"/quizzes/{quiz['id']}")["questions"])
        authored.page(student, f"/quiz/{quiz['id']}")
    for table in ("assignments", "items", "submissions", "marks"):
        assert room.teacher.sql(f"SELECT count(*) FROM {table}") == [(0,)]


def test_the_old_page_of_a_deleted_assignment_cannot_delete_the_next_one(room):
    path = f"/assignments/{set_homework(room)['id']}"
    set_by = re.search(r'name="set_by" value="(.+?)"', authored.page(room.teacher, path))[1]
    room.teacher.submit_form(f"{path}/delete", set_by=set_by)
    kept = set_homework(room)
    room.teacher.submit_form(f"{path}/delete", 404, set_by=set_by)
    assert room.teacher.get(f"/assignments/{kept['id']}") == kept


def test_a_page_opened_before_the_close_was_moved_does_not_move_it_back(room):
    teacher, path = room.teacher, f"/assignments/{set_homework(room)['id']}"
    attempt(room.students[0], teacher.get(path))
    [seen] = re.findall(r'name="seen" value="(\w+)"', authored.page(teacher, path))
    for _ in range(2):
        teacher.submit_form(f"{path}/terms", seen=seen, title="Week one", closes_at="2027-03-20T18:00")
    refused = teacher.submit_form(f"{path}/terms", 409, seen=seen, title="New", closes_at="2027-03-08T18:00")
    assert 'value="2027-03-20T18:00"' in refused.text
    assert teacher.get(path)["closes_at"].startswith("2027-03-20")
    [seen] = re.findall(r'name="seen" value="(\w+)"', refused.text)
    teacher.submit_form(f"{path}/terms", seen=seen, title="New", closes_at="2027-03-20T18:00")


def test_a_later_close_keeps_the_extra_minutes_that_a_student_had(room):
    path, user_id = f"/assignments/{set_homework(room, minutes=30)['id']}", room.students[0].learner.id
    room.teacher.submit_form(f"{path}/extra-time", student=user_id, extra_minutes=10)
    room.teacher.submit_form(f"{path}/extra-time", student=user_id, extra_closes_at="2027-03-12T09:00")
    assert "10 min more" in authored.page(room.teacher, path)


def test_a_teachers_own_decks_are_offered_before_the_course(room):
    shown = authored.page(room.teacher, f"/classes/{room.id}/assignments/new")
    assert re.findall(r'<option value="([^"]+)"', shown)[0] == "mine"


def test_classes_is_the_current_link_on_the_page_that_sets_an_assignment(classroom):
    page = classroom.teacher.client.get(f"/classes/{classroom.id}/assignments/new").text
    assert '<a href="/classes" class="shortcut" aria-current="true">' in page
