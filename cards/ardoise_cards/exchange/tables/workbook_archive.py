"""A workbook's zip. openpyxl builds a whole row or style sheet at once, so each part is measured first."""

import io
from contextlib import suppress
from typing import IO, Any
from xml.parsers import expat
from zipfile import ZipFile, ZipInfo

from ardoise_messages import Message, RefusalError

MAX_MEMBERS = 5_000
MAX_UNPACKED_BYTES = 200 * 10**6
MAX_CELLS = 5_000_000
"""Empty cells count too: a single distant cell makes openpyxl create all the cells before it."""
# These limits count XML elements. The widest row has 16,384 cells, each with a value and a formula.
_MAX_IN_A_ROW = 100_000
_MAX_OUTSIDE_ROWS = 500_000
_MAX_PER_CELL = 3
# Rows and shared strings are read one at a time. All else stays in memory.
_STREAMED = ("row", "si")
TOO_LARGE = Message(
    "This workbook unpacks to over %(files)s files or %(size)s MB. Split it.",
    files=MAX_MEMBERS,
    size=MAX_UNPACKED_BYTES // 10**6,
)
TOO_MANY_CELLS = Message(
    "This workbook spans over %(most)s cells. Copy its table into a new one.", most=MAX_CELLS
)


class WorkbookArchive(ZipFile):
    def __init__(self, content: bytes) -> None:
        super().__init__(io.BytesIO(content))
        members = self.infolist()
        if len(members) > MAX_MEMBERS or sum(each.file_size for each in members) > MAX_UNPACKED_BYTES:
            raise RefusalError(TOO_LARGE)
        self._measured: set[str | ZipInfo] = set()
        self._depth = self._in_row = self._outside_rows = self._total = 0
        self.has_formulas = False
        """Whether any part that has been opened holds a formula."""

    def open(self, name: str | ZipInfo, *args: Any, **options: Any) -> IO[bytes]:
        """Only the parts that are read count, so a large chart or pivot table does no harm."""
        if name not in self._measured:
            self._measured.add(name)
            parser, self._depth = expat.ParserCreate(namespace_separator=" "), 0
            parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
            # Invalid XML is left for openpyxl to refuse.
            with super().open(name) as part, suppress(expat.ExpatError):
                parser.ParseFile(part)
        return super().open(name, *args, **options)

    def _start(self, name: str, _attributes: object) -> None:
        self._total += 1
        if self._depth:
            self._depth += 1
            self._in_row += 1
            self.has_formulas |= name.endswith(" f")
        elif name.rpartition(" ")[2] in _STREAMED:
            self._depth, self._in_row = 1, 0
        else:
            self._outside_rows += 1
        if self._in_row > _MAX_IN_A_ROW or self._outside_rows > _MAX_OUTSIDE_ROWS:
            raise RefusalError(
                "This workbook has a row that is far too long, or too much formatting. "
                "Copy its table into a new one."
            )
        if self._total > _MAX_PER_CELL * MAX_CELLS:
            raise RefusalError(TOO_MANY_CELLS)

    def _end(self, _name: str) -> None:
        self._depth -= bool(self._depth)
