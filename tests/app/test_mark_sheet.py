"""The mark sheet, what each of its cells opens, and its files."""

import csv
import io
import zipfile
from xml.etree import ElementTree

import pytest

from ardoise.services.teaching import roster
from ardoise_cards.exchange.tables import figures
from tests.app.authored import page
from tests.app.marked import RIGHT_KEY, Marked, times

EXERCISE = f'{RIGHT_KEY}\nMistake: "squared" gives n^2\nWhy: That is its square.'
TEXTS = ["=1+1", "-x", "@a", "+33 6", "00123", "1E5", "1-2", "MARCH1", "VRAI", "1234567890123456"]


def test_the_sheet_tells_apart_who_has_not_started_is_working_and_has_handed_in(classroom):
    work, (done, working, _) = Marked(classroom, EXERCISE), map(classroom.enrol, ("Zoé", "Émile", "Ana"))
    work.tries(done, 1, 2)
    work.tries(working)
    sheet = classroom.teacher.get(work.path)
    rows = [(row["name"], row["status"], row["score"], row["out_of"]) for row in sheet["students"]]
    assert [row for row in rows if row[0] in ("Zoé", "Émile", "Ana")] == [
        ("Ana", "not_started", 0, 1),
        ("Émile", "in_progress", 0, 1),
        ("Zoé", "handed_in", 0.5, 1),
    ]
    assert sheet["average"] == sheet["questions"][0]["average"] == 0.5


def test_the_best_attempt_counts_and_a_cell_opens_every_try(classroom):
    work, student = Marked(classroom, EXERCISE, attempts=3), classroom.enrol("Ana")
    work.tries(student, 1, 1)
    question = work.tries(student)
    number = int(times(question, 1)["twice"])
    student.submit(question, times(question, number))
    student.submit(question, times(question, 2))
    last = work.tries(student, 1, 1)
    assert work.scores(student) == [0.5]
    address = f"{work.path}/answers/{question['id']}"
    assert address in page(classroom.teacher, work.path)
    shown = page(classroom.teacher, address)
    for part in (f"twice {number}", f"<code>{number**2}<", f"<code>{2 * number}<", "That is its square."):
        assert part in shown
    assert f"{work.path}/answers/{last['id']}" in shown


def test_an_abandoned_attempt_is_marked_and_its_teacher_reads_it_before_release(classroom):
    work, student = Marked(classroom, EXERCISE, minutes=10, feedback_at_end=True), classroom.enrol("Ana")
    question = work.tries(student)
    student.save(question, times(question, 2))
    student.wait(minutes=11)
    assert (work.rows()["Ana"]["status"], work.scores(student)) == ("handed_in", [1])
    shown = page(classroom.teacher, f"{work.path}/answers/{question['id']}")
    assert f"<code>{times(question, 2)['twice']}<" in shown


def test_a_cell_opens_only_an_answer_to_this_assignment(classroom):
    work, student = Marked(classroom), classroom.enrol("Ana")
    own = student.quiz("line-mse")["questions"][0]
    assert classroom.teacher.client.get(f"{work.path}/answers/{own['id']}").status_code == 404
    assert student.client.get(f"{work.path}/answers/{work.tries(student)['id']}").status_code == 403


@pytest.mark.parametrize(("excel", "separator", "half"), [("fr", ";", "0,5"), ("en", ",", "0.5")])
def test_each_excel_has_its_own_csv_file(classroom, excel, separator, half):
    work = Marked(classroom, EXERCISE, title='Été "1"/../2; x')
    work.tries(classroom.enrol("Zoé"), 1, 2)
    with classroom.teacher.client.get(f"{work.path}/download?format=csv&excel={excel}") as reply:
        content, header = reply.data, reply.headers["Content-Disposition"]
    assert content.startswith(b"\xef\xbb\xbf")
    rows = {row[0]: row for row in csv.reader(io.StringIO(content.decode()), delimiter=separator)}
    assert rows["Zoé"][3:] == ["1", half, "1", half]
    assert "-Ete-1-2-x.csv;" in header


def test_csv_keeps_as_text_what_excel_would_run_or_convert():
    plain = ["Émilie", "21804567", "E123", "Marc", 'Roy; "Al", =1']
    content = figures.write_csv([TEXTS + plain], "fr").decode("utf-8-sig")
    assert list(csv.reader([content], delimiter=";")) == [[f"'{text}" for text in TEXTS] + plain]


def test_a_workbook_holds_names_as_text_and_marks_as_numbers():
    with zipfile.ZipFile(io.BytesIO(figures.write_workbook([[*TEXTS, 0.5]], "Marks"))) as book:
        parts = [ElementTree.fromstring(book.read(name)) for name in book.namelist() if name.endswith(".xml")]
    [*texts, mark] = [cell for part in parts for cell in part.findall(".//{*}c")]
    assert [text.text for part in parts for text in part.findall(".//{*}t")] == TEXTS
    assert {cell.get("t") for cell in texts} <= {"s", "inlineStr"}
    assert (mark.get("t"), mark.findtext("{*}v")) == ("n", "0.5")


def test_namesakes_are_told_apart_and_a_shared_number_is_pointed_out(classroom):
    work, teacher = Marked(classroom), classroom.teacher
    for account, number in {"one": "71", "two": "", "three": "72", "four": "72"}.items():
        student = classroom.enrol(account)
        details = roster.Details("Léa", number)
        roster.correct(teacher.database, teacher.learner, classroom.id, student.learner.id, details)
    question = work.tries(student, 3)
    assert {"Léa", "Léa (two)", "Léa (three)", "Léa (four)"} <= work.rows().keys()
    assert "Léa (four)" in page(teacher, f"{work.path}/answers/{question['id']}")
    assert "Léa (two)" in page(teacher, f"/assignments/{work.id}")
    assert "Léa (71)" in page(teacher, f"/assignments/{work.id}/overview")
    assert page(teacher, f"/classes/{classroom.id}/members").count("has the same number") == 2


def test_a_file_gives_a_zero_only_to_a_student_who_earned_it(classroom):
    work, (wrong, working, _) = Marked(classroom), map(classroom.enrol, ("Zoé", "Émile", "Ana"))
    work.tries(wrong, 1, 1)
    work.tries(working)
    with classroom.teacher.client.get(f"{work.path}/download?format=csv&excel=en") as reply:
        totals = {row[0]: row[4] for row in csv.reader(io.StringIO(reply.text))}
    assert [totals[name] for name in ("Zoé", "Émile", "Ana")] == ["0", "", ""]


def test_a_multiple_choice_question_is_named_by_its_first_words(classroom):
    work = Marked(classroom, f"Q: Is **$x^2$** {'very ' * 20}even?\nChoices:\n- [x] yes\n- [ ] no")
    [question] = classroom.teacher.get(work.path)["questions"]
    assert question["title"] == f"Is x^2{' very' * 10}…"


def test_a_mark_may_have_three_decimals_and_halves_are_rounded_up(classroom):
    work = Marked(classroom)
    work.override(work.tries(classroom.enrol("Ana"), 1, 1), mark="0,625")
    shown = page(classroom.teacher, work.path)
    assert all(part in shown for part in (">0.63*<", ">0.63<", ">63%<"))


def test_a_student_reads_the_same_rounded_score_as_their_teacher(classroom):
    homework, student = Marked(classroom), classroom.students[0]
    homework.override(homework.tries(student, 3), mark="0.625")
    assert ">0.63<" in page(classroom.teacher, homework.path)
    assert "0.63 / 1" in page(student, f"/assignments/{homework.id}")
    assert "0.63 / 1" in page(student, "/quiz/history")
