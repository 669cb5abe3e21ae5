"""A whole class at once: no student pays for the time that a request waits its turn."""

import re
import time
from datetime import timedelta

import pytest
from sqlalchemy import update

from ardoise.services.questions import attempts as tries
from ardoise.services.teaching import attempts
from ardoise.store.tables import MarkRow
from tests.app.sitting import assign, hand_in, right, slip, start, sum_and_choice


def tap_start(student, assignment_id):
    return student.submit_form(f"/assignments/{assignment_id}/attempts").location


def seconds_left(student, address):
    return float(re.search(r'data-seconds="(.+?)"', student.client.get(address).text)[1])


def having_waited(seconds):
    return {"ardoise.received_at": time.monotonic() - seconds}


def scores(room, assignment_id):
    return sorted(
        each["score"] for each in room.teacher.get(f"/assignments/{assignment_id}/marks")["students"]
    )


def test_the_timer_starts_when_the_questions_are_first_shown_however_often_start_is_tapped(classroom):
    student, assignment_id = classroom.students[0], assign(classroom, minutes=10, attempts=2)
    paper = tap_start(student, assignment_id)
    student.wait(seconds=30)
    assert tap_start(student, assignment_id) == paper
    student.wait(seconds=30)
    assert seconds_left(student, paper) == 600
    student.wait(seconds=10)
    assert seconds_left(student, tap_start(student, assignment_id)) == 590
    assert student.get("/quizzes")["total"] == 1


def test_the_timer_waits_two_minutes_at_most(classroom):
    student = classroom.students[0]
    paper = tap_start(student, assign(classroom, minutes=10))
    student.wait(minutes=5)
    assert seconds_left(student, paper) == 7 * 60


def test_waiting_for_the_questions_does_not_move_the_close(classroom):
    student, assignment_id = classroom.students[0], assign(classroom, minutes=10)
    student.wait(hours=23, minutes=55)
    paper = tap_start(student, assignment_id)
    student.wait(minutes=1)
    assert seconds_left(student, paper) == 4 * 60


def test_questions_that_are_read_through_the_api_start_the_timer(classroom):
    student, assignment_id = classroom.students[0], assign(classroom, minutes=10)
    paper = tap_start(student, assignment_id)
    student.get(f"/quizzes/{student.get('/quizzes')['quizzes'][0]['id']}")
    student.wait(minutes=1)
    assert seconds_left(student, paper) == 9 * 60


@pytest.mark.parametrize(("prefix", "body", "status"), [("", "data", 303), ("/api/v1", "json", 201)])
def test_a_start_that_arrived_before_the_close_is_accepted(classroom, prefix, body, status):
    student, assignment_id = classroom.students[0], assign(classroom)
    student.wait(days=1, seconds=1)
    path, sent = f"{prefix}/assignments/{assignment_id}/attempts", {body: {"request_id": "tap"}}
    assert student.client.post(path, **sent).status_code == 409
    assert student.client.post(path, **sent, environ_base=having_waited(30)).status_code == status


def test_a_save_and_a_hand_in_that_arrived_in_time_count_though_served_after_the_deadline(classroom):
    student, assignment_id = classroom.students[0], assign(classroom, minutes=10, feedback_at_end=True)
    quiz = start(student, assignment_id)
    total, _ = sum_and_choice(quiz)
    student.wait(minutes=10, seconds=20)
    assert (
        student.client.post(f"/quiz/{quiz['id']}/hand-in", environ_base=having_waited(30)).status_code == 303
    )
    path, draft = f"/api/v1/questions/{total['id']}/draft", {"answers": right(total)}
    assert student.client.put(path, json=draft, environ_base=having_waited(31)).status_code == 204
    assert scores(classroom, assignment_id)[-1] == 1
    student.wait(days=2)
    assert student.get(f"/quizzes/{quiz['id']}")["score"] == 1


def test_each_draft_is_marked_once_however_often_it_is_handed_in(classroom, monkeypatch):
    student, marked, mark = classroom.students[0], [], tries.mark_draft
    quiz = start(student, assign(classroom, feedback_at_end=True))
    monkeypatch.setattr(tries, "mark_draft", lambda row: marked.append(row.id) or mark(row))
    hand_in(student, quiz)
    hand_in(student, quiz)
    assert marked == [question["id"] for question in quiz["questions"]]


@pytest.mark.parametrize("were_marks_kept", [True, False])
def test_the_release_marks_again_only_what_an_earlier_version_handed_in(
    classroom, monkeypatch, were_marks_kept
):
    student, marked, mark = classroom.students[0], [], tries.mark_handed_in
    quiz = start(student, assign(classroom, feedback_at_end=True))
    total, _ = sum_and_choice(quiz)
    student.save(total, slip(total))
    hand_in(student, quiz)
    with student.database.writing() as session:
        [(_, mistake)] = session.get_one(MarkRow, total["id"]).mistakes
        if not were_marks_kept:
            session.execute(update(MarkRow).values(of_draft=None))
    monkeypatch.setattr(tries, "mark_handed_in", lambda *given: marked.append(given) or mark(*given))
    student.wait(days=20)
    released, _ = sum_and_choice(student.get(f"/quizzes/{quiz['id']}"))
    assert [each["name"] for each in released["mistakes"]] == [mistake]
    assert bool(marked) != were_marks_kept


def test_settling_lets_others_write_while_it_marks_and_keeps_its_progress_if_cut_short(
    classroom, monkeypatch
):
    assignment_id, teacher = assign(classroom, minutes=10, feedback_at_end=True), classroom.teacher
    for student in classroom.students[:2]:
        total, _ = sum_and_choice(start(student, assignment_id))
        student.save(total, right(total))
    students, mark = set(), tries.mark_draft

    def mark_one_student(row):
        with teacher.database.writing(teacher.learner.id):
            students.add(row.user_id)
        if len(students) > 1:
            raise TimeoutError
        return mark(row)

    monkeypatch.setattr(tries, "mark_draft", mark_one_student)
    with pytest.raises(TimeoutError):
        attempts.settle(teacher.database, assignment_id, teacher.now + timedelta(hours=1))
    assert scores(classroom, assignment_id)[-2:] == [0, 1]
