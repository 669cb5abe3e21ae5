"""A file that is refused costs little memory, and leaves nothing open."""

import io
import sqlite3
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from openpyxl import Workbook
from openpyxl.xml.constants import ARC_CONTENT_TYPES, SHARED_STRINGS, SHEET_MAIN_NS

from ardoise_cards.exchange.anki.reader import open_package
from ardoise_cards.exchange.banks import aiken, gift, model, moodle_xml
from ardoise_cards.exchange.tables import workbook_archive
from ardoise_cards.exchange.tables.workbook import read_workbook
from ardoise_cards.scheduling.policy import Policy
from ardoise_messages import RefusalError
from tests.real_anki import add_note, export_package, members, zipped

SHEET, STRINGS, STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"


def workbook_with(part, before, addition):
    book, content = Workbook(), io.BytesIO()
    book.active.append(["question", "answer"])
    book.save(content)
    parts = members(content)
    assert before in parts.setdefault(part, before)
    parts[part] = parts[part].replace(before, addition + before, 1)
    return zipped(io.BytesIO(), parts).getvalue()


@pytest.mark.parametrize(
    ("part", "before", "element", "count"),
    [
        (SHEET, b"</row>", b"<c/>", 300_000),
        (SHEET, b"</sheetData>", b"<x/>", 600_000),
        (STYLES, b"</cellXfs>", b"<xf/>", 600_000),
    ],
)
def test_a_workbook_is_refused_before_a_huge_part_is_built(part, before, element, count):
    content = workbook_with(part, before, element * count)
    tracemalloc.start()
    try:
        # tracemalloc walks the whole stack at each allocation, and a new thread's stack is short.
        with (
            ThreadPoolExecutor() as thread,
            pytest.raises(RefusalError, match="far too long, or too much formatting"),
        ):
            thread.submit(read_workbook, content, "en").result()
        assert tracemalloc.get_traced_memory()[1] < 20 * 10**6
    finally:
        tracemalloc.stop()


def test_a_row_formatted_to_the_last_column_and_a_large_unread_part_are_accepted():
    for part, before, addition in (
        (SHEET, b"</row>", b'<c s="0"/>' * 16_382),
        ("xl/calcChain.xml", b"</chain>", b"<chain>" + b"<c/>" * 600_000),
    ):
        [sheet] = read_workbook(workbook_with(part, before, addition), "en")
        assert sheet.rows[0].cells[:2] == ["question", "answer"]


def test_a_text_counts_once_for_each_cell_that_shows_it(monkeypatch):
    monkeypatch.setattr(workbook_archive, "MAX_UNPACKED_BYTES", 100_000)
    parts = members(io.BytesIO(workbook_with(SHEET, b"</row>", b'<c t="s"><v>0</v></c>' * 20)))
    parts[STRINGS] = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{"q" * 10_000}</t></si></sst>'
    entry = f'<Override PartName="/{STRINGS}" ContentType="{SHARED_STRINGS}"/></Types>'
    parts[ARC_CONTENT_TYPES] = parts[ARC_CONTENT_TYPES].replace(b"</Types>", entry.encode())
    with pytest.raises(RefusalError, match="unpacks to over"):
        read_workbook(zipped(io.BytesIO(), parts).getvalue(), "en")


def test_too_many_rows_are_refused_before_the_workbook_is_parsed(monkeypatch):
    monkeypatch.setattr("ardoise_cards.exchange.tables.sheet.MAX_ROWS", 3)

    def workbook_showing(text):
        rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(2, 6))
        parts = members(io.BytesIO(workbook_with(SHEET, b"</sheetData>", rows.encode())))
        parts[STRINGS] = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{text}</t></si></sst>'
        entry = f'<Override PartName="/{STRINGS}" ContentType="{SHARED_STRINGS}"/></Types>'
        parts[ARC_CONTENT_TYPES] = parts[ARC_CONTENT_TYPES].replace(b"</Types>", entry.encode())
        return zipped(io.BytesIO(), parts).getvalue()

    for blank in ("", " ", "\u00a0", "&#10;", "_x000D_"):
        assert len(read_workbook(workbook_showing(blank), "en")[0].rows) == 1
    content = workbook_showing("mot")
    monkeypatch.delattr("openpyxl.reader.excel.ExcelReader")
    with pytest.raises(RefusalError, match="over 3 rows"):
        read_workbook(content, "en")


@pytest.mark.parametrize(
    ("reader", "parse", "text"),
    [
        (gift, "_questions", "$CATEGORY: a\n\n" + "One? {=a ~b}\n\n" * 3),
        (aiken, "_blocks", "One?\nA. a\nB. b\nANSWER: A\n\n" * 3),
        (moodle_xml, "XMLParser", "<quiz>" + '<question type="essay"/>' * 3 + "</quiz>"),
    ],
)
def test_too_many_questions_are_refused_before_any_is_read(monkeypatch, reader, parse, text):
    monkeypatch.setattr(model, "MAX_QUESTIONS", 3)
    assert len(reader.read(text)) == 3
    monkeypatch.setattr(model, "MAX_QUESTIONS", 2)
    monkeypatch.delattr(reader, parse)
    with pytest.raises(RefusalError, match="over 2 questions"):
        reader.read(text)


def open_collections():
    targets = (str(each.readlink()) for each in Path("/proc/self/fd").iterdir() if each.is_symlink())
    return [target for target in targets if target.endswith("/collection (deleted)")]


@pytest.mark.skipif(
    not Path("/proc/self/fd").exists(), reason="only Linux lists a process's open files there"
)
@pytest.mark.parametrize(
    "corruption",
    [
        "UPDATE notes SET mid = 5 WHERE flds LIKE 'b%'",
        "UPDATE cards SET ivl = 'x'",
        "SELECT 'the package is whole, and the caller gives up'",
    ],
)
def test_a_refused_package_is_closed_before_its_folder_is_deleted(anki, tmp_path, corruption):
    """Windows cannot delete an open file, and its error would hide the refusal."""
    for front in "abcd":
        add_note(anki, front, "back")
    files, inner = members(path := export_package(anki, "anki21.apkg")), tmp_path / "inner"
    inner.write_bytes(files["collection.anki21"])
    with closing(sqlite3.connect(inner)) as collection, collection:
        collection.execute(corruption)
    zipped(path, files | {"collection.anki21": inner.read_bytes()})

    def read():
        with open_package(path) as package:
            notes = package.notes(Policy(ZoneInfo("UTC")), datetime.now(UTC), with_progress=True)
            next(notes), next(notes)
            raise RefusalError("Refused.")

    with pytest.raises(RefusalError) as refusal:
        read()
    assert open_collections() == [], refusal.value
