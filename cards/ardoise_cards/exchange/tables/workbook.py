"""The sheets of an .xlsx file."""

import io
import sys
import warnings
from collections.abc import Iterator
from itertools import tee
from typing import Any
from zipfile import ZipFile

from ardoise_cards.exchange.tables import workbook_archive, workbook_size
from ardoise_cards.exchange.tables.sheet import Row, Sheet, require_within_limits
from ardoise_cards.exchange.tables.shown_values import shown
from ardoise_cards.exchange.tables.workbook_archive import WorkbookArchive
from ardoise_messages import RefusalError


def read_workbook(content: bytes, language: str) -> list[Sheet]:
    try:
        # The warnings are about the styles and charts that are not read.
        with WorkbookArchive(content) as archive, warnings.catch_warnings(action="ignore"):
            with ZipFile(io.BytesIO(content)) as unmeasured:
                workbook_size.require_small(unmeasured)
            values = _worksheets(content, archive, only_values=True)
            # Only the formulas tell an empty cell from a formula that was never calculated.
            formulas = _worksheets(content, archive, only_values=False) if archive.has_formulas else values
            return list(_sheets(values, formulas, language))
    except RefusalError:
        raise
    except Exception as error:  # openpyxl has no exception of its own: a corrupt file may raise any.
        raise RefusalError(
            "This is not a whole .xlsx workbook. Open it in your spreadsheet, and save it again as .xlsx."
        ) from error


def _worksheets(content: bytes, archive: WorkbookArchive, only_values: bool) -> Any:
    # openpyxl is slow to import, and few commands need it.
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=only_values, keep_links=False)
    reader.archive = archive
    reader.read()
    return reader.wb.worksheets


def _sheets(values: Any, formulas: Any, language: str) -> Iterator[Sheet]:
    row_count = cell_count = characters = 0
    for sheet, formula_sheet in zip(values, formulas, strict=True):
        rows = []
        both = tee(_cells(sheet)) if formula_sheet is sheet else (_cells(sheet), _cells(formula_sheet))
        for number, (cells, sources) in enumerate(zip(*both, strict=True), 1):
            if (cell_count := cell_count + len(cells) + 1) > workbook_archive.MAX_CELLS:
                raise RefusalError(workbook_archive.TOO_MANY_CELLS)
            # A text is stored once, however many cells show it.
            characters += sum(len(cell.value) for cell in cells if isinstance(cell.value, str))
            if characters > workbook_archive.MAX_UNPACKED_BYTES:
                raise RefusalError(workbook_archive.TOO_LARGE)
            row = _row(number, cells, sources, language)
            if filled := row.filled:
                rows.append(row)
                require_within_limits(row_count := row_count + 1, filled[-1] + 1)
        if rows:
            yield Sheet(rows, sheet.title, is_hidden=sheet.sheet_state != "visible")


def _cells(sheet: Any) -> Any:
    sheet.reset_dimensions()  # Some programs state a sheet's dimensions wrongly.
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
