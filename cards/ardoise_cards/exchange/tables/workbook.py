"""The sheets of an .xlsx file."""

import io
import sys
import warnings
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from ardoise_cards.exchange.messages import FileError
from ardoise_cards.exchange.tables.sheet import Row, Sheet, require_within_limits
from ardoise_cards.exchange.tables.shown_values import shown

MAX_MEMBERS = 5_000
MAX_UNPACKED_BYTES = 200 * 10**6
MAX_CELLS = 5_000_000
"""Empty ones count: a single cell far from the others stands for all those before it."""


def read_workbook(content: bytes, language: str) -> list[Sheet]:
    try:
        _require_small(content)
        with warnings.catch_warnings(action="ignore"):  # About the styles and charts that are not read.
            return list(_sheets(content, language))
    except FileError:
        raise
    except Exception as error:  # openpyxl has no error of its own: damage raises whatever it runs into.
        raise FileError(
            "This is not a whole .xlsx workbook. Open it in your spreadsheet, and save it again as .xlsx."
        ) from error


def _require_small(content: bytes) -> None:
    with ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
    if len(members) > MAX_MEMBERS or sum(each.file_size for each in members) > MAX_UNPACKED_BYTES:
        raise FileError(
            "This workbook unpacks to over %(files)s files or %(size)s MB. Split it.",
            files=MAX_MEMBERS,
            size=MAX_UNPACKED_BYTES // 10**6,
        )


def _sheets(content: bytes, language: str) -> Iterator[Sheet]:
    # Slow to import, and few commands need it.
    from openpyxl import load_workbook

    # Only the second tells an empty cell from a formula that was never calculated.
    values, formulas = (
        load_workbook(io.BytesIO(content), read_only=True, data_only=only, keep_links=False).worksheets
        for only in (True, False)
    )
    row_count = cell_count = 0
    for sheet, twin in zip(values, formulas, strict=True):
        rows = []
        for number, (cells, sources) in enumerate(zip(_cells(sheet), _cells(twin), strict=True), 1):
            if (cell_count := cell_count + len(cells) + 1) > MAX_CELLS:
                raise FileError(
                    "This workbook spans over %(most)s cells. Copy its table into a new one.", most=MAX_CELLS
                )
            row = _row(number, cells, sources, language)
            if filled := row.filled:
                rows.append(row)
                require_within_limits(row_count := row_count + 1, filled[-1] + 1)
        if rows:
            yield Sheet(rows, sheet.title, is_hidden=sheet.sheet_state != "visible")


def _cells(sheet: Any) -> Any:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    return sheet.iter_rows()


def _row(number: int, cells: Any, sources: Any, language: str) -> Row:
    texts, unreadable = [], set()
    for column, (cell, source) in enumerate(zip(cells, sources, strict=True)):
        # A formula whose value is the empty text has the type "str".
        is_pending = source.data_type == "f" and cell.value is None and cell.data_type != "str"
        overflows = isinstance(cell.value, int | float) and abs(cell.value) > sys.float_info.max
        if is_pending or overflows or cell.data_type == "e":
            unreadable.add(column)
        value = source.value if is_pending else "#NUM!" if overflows else cell.value
        texts.append("" if value is None else shown(value, cell.number_format or "", language))
    return Row(number, texts, frozenset(unreadable))
