"""No route gives a student a key or a mark early, or the definition of an unpublished exercise."""

import io
import re
import zipfile
from itertools import product
from urllib.parse import quote

import pytest

from tests.app import authored, downloads, stuck
from tests.app.furnished import routes
from tests.app.sitting import MARKERS, assign, hand_in, right, slip, start, sum_and_choice

MARK = 0.37
DEFINITION = ("secretvalue",)


def unpacked(data):
    if downloads.is_download(data):
        return downloads.all_text(data)
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data.decode(errors="ignore")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return "".join(unpacked(archive.read(name)) for name in archive.namelist())


def values_of(room, assignment_id, quiz):
    """What a path may name: the attempt, and the teacher's notes behind it. Any other id is 1."""
    notes = room.teacher.sql("SELECT id FROM notes WHERE owner_id = ?", room.teacher.learner.id)
    cards = room.teacher.sql(f"SELECT id FROM cards WHERE note_id IN ({','.join(str(n) for (n,) in notes)})")
    own = room.teacher.sql("SELECT id FROM notes WHERE owner_id = ?", room.students[0].learner.id)
    return {
        "class_id": [room.id],
        "assignment_id": [assignment_id],
        "quiz_id": [quiz["id"]],
        "question_id": [question["id"] for question in quiz["questions"]],
        "note_id": [note_id for (note_id,) in notes + own],
        "card_id": [card_id for (card_id,) in cards],
    }


def queries_for(student, rule):
    """An export or a worksheet of the whole course is slow, and holds nothing of the teacher's."""
    own = student.sql("SELECT name FROM decks WHERE owner_id = ?", student.learner.id)
    decks = ["private", *(quote(name) for (name,) in own)]
    if "export" in rule or rule == "/worksheet":
        return [f"?deck={deck}&topic={deck}&seed=1&length=2" for deck in decks]
    return ["", "?q=SECRET"] if rule.endswith("/cards") else [""]


def everything_read(room, assignment_id, quiz):
    """Yields each GET route's reply to the first student, their download included, then the device's day."""
    student, values = room.students[0], values_of(room, assignment_id, quiz)
    families = [question["family"] for question in quiz["questions"]]
    for method, rule in routes(student.app):
        if method != "GET":
            continue
        names = re.findall(r"<(?:\w+:)?(\w+)>", rule)
        queries = queries_for(student, rule)
        for chosen, query in product(product(*(values.get(name, [1]) for name in names)), queries):
            path = re.sub("<.*?>", "{}", rule).format(*chosen) + query
            with student.client.get(path, follow_redirects=True) as reply:
                assert reply.status_code < 500, path
                yield path, unpacked(reply.data)
    for family in families:
        yield family, student.client.get(f"/worksheet?seed=1&length=1&topic=family:{family}").text
    day = student.client.post("/api/v1/study/day", json={})
    assert day.status_code == 200
    yield "the day", day.text


def everything_tried(student, quiz):
    """Yields the reply of each route that acts on a question, and of those that would ask it again."""
    for question in quiz["questions"]:
        [part] = question["parts"]
        body = {"answers": {part["id"]: "0"}, "part": part["id"], "typed": "0", "number": 1}
        for method, rule in routes(student.app):
            if method != "POST" or not re.match(r"(/api/v1)?/(questions/|quiz\w*/.*/redo)", rule):
                continue
            path = rule.replace("<int:question_id>", str(question["id"]))
            path = path.replace("<int:quiz_id>", str(quiz["id"]))
            sent = {"request_id": path, "number": 1, "quiz_id": quiz["id"]}
            if not rule.startswith("/api"):
                yield path, student.client.post(path, data=sent, follow_redirects=True).text
                continue
            for names in (("request_id",), ("request_id", "answers"), ("part", "typed"), ("number",)):
                yield path, student.client.post(path, json={n: (sent | body)[n] for n in names}).text
        offline = {"request_id": f"offline {question['id']}", "action": "exercise", "language": "en"}
        action = offline | {"question_id": question["id"], "answers": body["answers"]}
        yield "offline", student.client.post("/api/v1/study/actions", json={"actions": [action]}).text
        asked = {"request_id": f"quiz {question['id']}", "families": [question["family"]]}
        yield "a quiz", student.client.post("/api/v1/quizzes", json=asked).text


def leaks(replies, markers):
    return {(path, marker) for path, text in replies for marker in markers if marker in text}


@pytest.mark.long
def test_nothing_shows_before_the_close_and_no_definition_after_it(classroom):
    student, assignment_id = classroom.students[0], assign(classroom, feedback_at_end=True)
    student.settle(language="en")
    quiz = start(student, assignment_id)
    total, choice = sum_and_choice(quiz)
    student.save(total, slip(total))
    student.save(choice, right(choice))
    assert not leaks(everything_tried(student, quiz), MARKERS)
    hand_in(student, quiz)
    student.sql("UPDATE marks SET override = ? WHERE question_id = ?", MARK, total["id"])
    early = (*MARKERS, f"{1 + MARK} /", f"{MARK} /", f'":{1 + MARK}', f'":{MARK},')
    assert not leaks(everything_tried(student, quiz), early)
    assert not leaks(everything_read(classroom, assignment_id, quiz), early)
    assert student.sql("SELECT * FROM events") == student.sql("SELECT * FROM attempts") == []
    student.wait(days=2)
    later = list(everything_read(classroom, assignment_id, quiz))
    assert not leaks(later, DEFINITION)
    assert {marker for _, marker in leaks(later, early)} >= set(early) - set(DEFINITION)


@pytest.mark.parametrize("feedback_at_end", [False, True])
def test_a_running_attempt_shows_no_key(classroom, feedback_at_end):
    assignment_id = assign(classroom, feedback_at_end=feedback_at_end)
    quiz = start(classroom.students[0], assignment_id)
    assert not leaks(everything_read(classroom, assignment_id, quiz), MARKERS)


def test_a_student_never_reads_the_name_of_the_unpublished_deck(classroom):
    authored.bring(classroom.teacher, stuck.CAPITAL.replace("Tags: Geography\n", ""), "Resit traps")
    student, assignment_id = classroom.students[0], stuck.assign(classroom, "Resit traps", length=1)
    quiz = stuck.sit(student, assignment_id, option="Perth")
    assert quiz["questions"][0]["title"] == "Multiple choice"
    assert not leaks(everything_read(classroom, assignment_id, quiz), ["Resit traps"])
