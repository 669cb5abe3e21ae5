"""A cell is Markdown with TeX, except where Markdown would change what someone plainly typed."""

import re
from collections.abc import Iterator

from ardoise_cards.notes.spans import prose

_FORMULA_START = re.compile(r"'*[=+\-@\t\r]")
_LIST_MARKER = re.compile(r"^ {0,3}(?:[0-9]{1,9}(?P<stop>[.)])|(?P<bullet>[-+*]))(?= |$)", re.MULTILINE)
# Each group captures characters that must be shown literally.
_LITERAL = re.compile(
    r"""
      (?<=[\w)\]}]) (\*++) (?=[\w(\[])             # A product or a power.
    | (?<!\w) (__) (?=[a-z]+__)                    # A name in Python.
    | ^[ ]{0,3} (\#(?=\#*+(?:[ ]|$)) | >)          # "# of rows", "> 0".
    | ^[ ]{0,3} ([-=*_]) (?=[-=*_ ]*$)             # A dash, alone or in a line.
    | ^[ ]{0,3} (\[) (?=[^\[\]\n]*\]:)             # "[0, 1]: closed" would vanish as a link's definition.
    | \] (\() (?!https?://|mailto:|figure:|[^()\s]*\.[A-Za-z]{3,4}[ )])   # "E[X](t)".
    | (<) (?=[A-Za-z][\w+.-]+:(?!//))              # "<n:m>".
    | (\$\$)
    | (\\) (?=[A-Za-z]{2}|[(\[])                   # A path, or TeX outside any formula.
    | \\.
    """,
    re.VERBOSE | re.MULTILINE,
)
# These are escaped as entities, since after a backslash they would be taken for TeX.
_ENTITIES = {"\\": "&#92;", "(": "&#40;", "[": "&#91;"}


def as_markdown(cell: str) -> str:
    signs = list(cell)
    for offset in _offsets_to_escape(_masked(cell)):
        signs[offset] = _ENTITIES.get(cell[offset], "\\" + cell[offset])
    return "".join(signs)


def as_cell(markdown: str) -> str:
    """Remove the escapes that `as_markdown` would put back."""
    if "\\" not in markdown and "&#" not in markdown:
        return markdown
    typed = markdown.replace(r"\$\$", "$$")
    masked = _masked(typed)  # In a formula, a backslash is TeX.
    typed = re.sub(r"\\([-+*_#>=<.)])", lambda sign: sign[masked[sign.start()] == "\\"], typed)
    for sign, entity in _ENTITIES.items():
        typed = typed.replace(entity, sign)
    return typed if typed == markdown or as_markdown(typed) == markdown else markdown


def escape_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would otherwise run as a formula."""
    return "'" + cell if _FORMULA_START.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell) else cell


def _masked(text: str) -> str:
    """Code and formulas become words of the same length."""
    return prose(text, filler="X")


def _offsets_to_escape(text: str) -> Iterator[int]:
    for found in _LITERAL.finditer(text):
        if found.lastindex:
            yield from range(*found.span(found.lastindex))
    # A list has several items, whose numbers follow each other: Markdown would renumber any others.
    markers = list(_LIST_MARKER.finditer(text))
    numbers = [int(marker[0][:-1]) for marker in markers if marker["stop"]]
    is_list = {
        "stop": len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers))),
        "bullet": len(markers) - len(numbers) > 1,
    }
    yield from (marker.end() - 1 for marker in markers if not is_list[str(marker.lastgroup)])
