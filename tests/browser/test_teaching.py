"""From an imported Moodle bank to a downloaded mark sheet, through the pages alone."""

import csv
import re
from datetime import UTC, datetime, timedelta

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests import banks
from tests.app.installation import PASSWORD
from tests.browser import actions
from tests.running import ThreadedService, invoke

# The key of the second question is wrong.
BANK = banks.quiz(
    banks.question(
        "calculated",
        "<p>A square has a side of {a} m. What is its area?</p>",
        banks.answer("{a}*{a}", tolerance=0.01, tolerancetype=1),
        banks.datasets({"a": [3, 5, 6, 7, 8, 9]}),
        name="Area",
    ),
    banks.question(
        "multichoice",
        "<p>What is the capital of Italy?</p>",
        "<single>true</single>",
        *(banks.answer("Milan"), banks.answer("Rome", 0), banks.answer("Turin", 0)),
        name="Capital",
    ),
)
# Each student's name, their number, what they add to the right area, and the city that they pick.
STUDENTS = [("Étudiante A", "00123", 0, "Rome"), ("Étudiant B", "1E5", 4, "Rome"), ("=1+1", "", 0, "Milan")]


@pytest.fixture
def service(folder):
    with ThreadedService(folder, has_accounts=True) as running:
        yield running


def join(page, name, **details):
    for field, typed in {"name": name, "password": PASSWORD, **details}.items():
        page.fill(f"#{field}", typed)
    page.keyboard.press("Enter")
    expect(page.locator("footer a[href='/account']")).to_be_visible()
    return page


def import_bank(teacher, service):
    teacher.goto(f"{service.url}/import")
    teacher.set_input_files("#file", {"name": "bank.xml", "mimeType": "text/xml", "buffer": BANK.encode()})
    teacher.click("#confirm")
    expect(teacher.locator(".report h2")).to_contain_text("✓")


def make_class(teacher, service):
    """Returns the link at which students join."""
    teacher.goto(f"{service.url}/classes")
    teacher.fill("#name", "Géométrie")
    teacher.keyboard.press("Enter")
    teacher.get_by_role("link", name="Inviter des étudiants").click()
    link = teacher.input_value("#secret")
    teacher.get_by_role("link", name="Géométrie").click()
    return link


def set_assignment(teacher):
    teacher.click("a[href$='/assignments/new']")
    teacher.fill("#title", "Aires et capitales")
    teacher.select_option(
        "#topic", teacher.locator("optgroup[label*=bank] option").first.get_attribute("value")
    )
    teacher.fill("#length", "2")
    teacher.fill("#closes_at", f"{datetime.now(UTC) + timedelta(days=7):%Y-%m-%d}T18:00")
    teacher.check("[name=feedback][value=each]")
    teacher.click("form.assignment button.primary")


def answer(page, given):
    page.wait_for_load_state()
    if isinstance(given, int):
        page.fill("#answer input[type=text]", str(given))
    else:
        page.get_by_label(given).check()
    page.click("#check")


def do_homework(page, service, error, city):
    page.goto(service.url)
    page.click("#homework .to-do a")
    page.click("main form button")
    for number in (1, 2):
        expect(page.locator("main .progress")).to_contain_text(f"Question {number}")
        side = re.search(r"side of (\d)", page.inner_text(".statement"))
        area = int(side[1]) ** 2 if side else 0
        answer(page, area + error if side else city)
        if error if side else city != "Milan":
            expect(page.get_by_text("Il vous reste un essai")).to_be_visible()
            answer(page, area - error if side else "Turin")
        page.click("#continue")
    expect(page.locator(".score")).to_be_visible()


def correct_the_capital(teacher):
    teacher.get_by_role("link", name="capital of Italy").click()
    teacher.get_by_label("Rome").check()
    teacher.click("#correct button.primary")
    expect(teacher.locator("#preview dd")).to_have_text(["2", "1", "0"])
    actions.inspect(teacher)
    teacher.fill("#correction-reason", "La capitale est Rome.")
    teacher.keyboard.press("Enter")


def download(teacher, button, folder):
    with teacher.expect_download() as started:
        teacher.click(button)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


@pytest.mark.main_flow
def test_a_moodle_bank_becomes_the_mark_sheet_of_three_students(service, open_page, tmp_path):
    secret = invoke(service.folder, "reset-password", ARDOISE_ACCOUNTS="on").stdout.strip().rpartition("/")[2]
    teacher = join(
        open_page(f"{service.url}/join/{secret}", viewport={"width": 360, "height": 740}), "teacher"
    )
    import_bank(teacher, service)
    link = make_class(teacher, service)
    set_assignment(teacher)
    for place, (name, number, error, city) in enumerate(STUDENTS):
        student = join(
            open_page(link, **actions.PHONE), f"student{place}", real_name=name, student_number=number
        )
        do_homework(student, service, error, city)

    teacher.get_by_role("link", name="Relevé de notes").click()
    expect(teacher.locator("tbody .total")).to_have_text(["2", "0", "1"])
    correct_the_capital(teacher)
    expect(teacher.locator("tbody .total")).to_have_text(["1", "1", "2"])
    actions.inspect(teacher)
    teacher.locator("tbody tr", has_text="Étudiant B").locator("a.none").click()
    expect(teacher.locator("#tries code")).to_have_count(2)
    actions.inspect(teacher)
    teacher.fill("#mark", "0,5")
    teacher.fill("#reason", "La méthode est juste.")
    teacher.keyboard.press("Enter")
    expect(teacher.locator("#changed-marks")).to_contain_text("de 0 à 0,5")
    teacher.get_by_role("link", name="Relevé de notes").click()

    workbook = download(teacher, "#download-xlsx", tmp_path)
    assert workbook.name == "Relevé-de-notes-Aires-et-capitales.xlsx"
    rows = load_workbook(workbook, data_only=True).active.iter_rows(min_row=2, values_only=True)
    assert [(*row[:2], *row[4:6]) for row in rows] == [
        ("=1+1", None, 1, 2),
        ("Étudiant B", "1E5", 1.5, 2),
        ("Étudiante A", "00123", 2, 2),
    ]
    lines = download(teacher, "#download-fr", tmp_path).read_text("utf-8-sig").splitlines()
    assert [row[4] for row in csv.reader(lines, delimiter=";")] == ["Total", "1", "1,5", "2"]

    student.goto(service.url)
    expect(student.locator("#changed-marks")).to_contain_text("La capitale est Rome.")
    actions.inspect(student)
    student.click("#changed-marks button")
    expect(student.locator("#changed-marks")).to_have_count(0)
