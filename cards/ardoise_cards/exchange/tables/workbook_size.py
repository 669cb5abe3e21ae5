"""Refusing a workbook of too many rows or cells before it is parsed, which takes twenty times as long.

Only what surely counts is counted here. The reader applies the same limits to what it then finds.
"""

import re
from collections.abc import Iterator
from io import TextIOWrapper
from zipfile import ZipFile

from ardoise_cards.exchange.tables.sheet import require_within_limits
from ardoise_cards.exchange.tables.workbook_archive import MAX_CELLS, TOO_MANY_CELLS
from ardoise_messages import RefusalError

_CHUNK_CHARACTERS = 2**20
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_STRINGS = "xl/sharedStrings.xml"
_SHARED = re.compile(r't="s"[^<>]{0,100}+><v>([0-9]{1,9})<')
# An entity, or a code such as _x000D_, may stand for a space.
_VISIBLE = re.compile(r"<[tv](?: [^<>]{0,100}+)?>\s*+[^\s<&_]")
_COLUMN = re.compile(r'<c r="([A-Z]{1,3})')


def require_small(archive: ZipFile) -> None:
    blank: set[str] = set()
    if _STRINGS in archive.namelist():
        strings = enumerate(_elements(archive, _STRINGS, "<si"))
        blank = {str(place) for place, text in strings if not _VISIBLE.search(text)}
    rows = cells = 0
    for name in filter(_SHEET.fullmatch, archive.namelist()):
        for row in _elements(archive, name, "<row "):
            shared = _SHARED.findall(row) if blank else []
            rows += not blank.issuperset(shared) or bool(
                _VISIBLE.search(_SHARED.sub("", row) if shared else row)
            )
            require_within_limits(rows, 0)
            if last := _COLUMN.match(row, max(0, row.rfind("<c "))):
                cells += _column_number(last[1])
            if cells > MAX_CELLS:
                raise RefusalError(TOO_MANY_CELLS)


def _elements(archive: ZipFile, name: str, opening: str) -> Iterator[str]:
    """The text from each opening tag to the next. It stops at an element too long to be an ordinary one."""
    with TextIOWrapper(archive.open(name), "utf-8", "replace") as part:
        rest = ""
        while len(rest) <= _CHUNK_CHARACTERS and (chunk := part.read(_CHUNK_CHARACTERS)):
            _, *elements = (rest + chunk).split(opening)
            if not elements:
                return
            rest = opening + elements.pop()
            yield from elements
        if rest:
            yield rest


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
