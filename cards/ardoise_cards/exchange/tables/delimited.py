"""CSV, TSV and Anki's text files: finding the separator, and cutting the text into cells."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ardoise_cards.exchange.tables import punctuation, term_lists
from ardoise_cards.exchange.tables.choices import NO_CHOICES, SEPARATORS, Choices
from ardoise_cards.exchange.tables.header import named_header
from ardoise_cards.exchange.tables.punctuation import has_quoted_cell, is_separated
from ardoise_cards.exchange.tables.sheet import NEXT_TERM, Row, Sheet, require_within_limits, within_limits
from ardoise_cards.exchange.tables.word_lists import WordList, word_list
from ardoise_cards.notes.characters import plain_lines
from ardoise_cards.notes.cloze import GAP_START
from ardoise_messages import Message, RefusalError

_SEPARATORS = "\t;,"
# Empty rows and cells do not count towards the limits, up to the size of a spreadsheet's grid.
_GRID_ROWS, _GRID_COLUMNS = 2**20 + 100, 2**14
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 500_000
_EXCEL_LINE = re.compile(r'\s*"?sep=([^\w\n])"?[;,\t]*(?:\n|\Z)', re.IGNORECASE)
_DIRECTIVE = re.compile(
    r"#(separator|html|columns|deck|tags|notetype|if matches|match scope|(?:deck|tags|guid|notetype) column)"
    r":(.*)\n?",
    re.IGNORECASE,
)
_BULLET = re.compile(r"[^\w\s]|o|\w{1,2}[.)]|[QRA] ?:|\|.*\|.*")
_OTHER_SEPARATOR = Message(
    "Another sign could be the separator. Check that the cells are cut where they should be."
)


def read_delimited(text: str, choices: Choices = NO_CHOICES) -> Sheet:
    body, first_number, separator, directives = _split_preamble(text)
    separator, row_separator = choices.separator or separator, choices.row_separator
    doubts: list[Message] = []
    may_run_on = not (row_separator or directives or _is_plainly_csv(body))
    if may_run_on and (found := term_lists.run_on_separators(body, separator)):
        separator, row_separator = found
    is_by_line = row_separator in ("", "\n", NEXT_TERM)
    if is_by_line and not directives and (words := _word_list(body, separator)):
        separator = separator or words.sign
        body = words.evened(body, separator)
    if not separator and not is_by_line:
        separator = term_lists.separator_of(body, row_separator)[0]
    if not separator:
        separator, doubts = _find_separator(body, bool(directives))
    if row_separator in ("", "\n") and len(separator) == 1:
        rows = within_limits(_rows(body, separator, first_number))
        if row_separator or directives or not _has_run_on_answers(rows, separator, body):
            rows = rows if directives else punctuation.rejoined(rows, separator, body)
            if separator == "," and not (row_separator or directives):
                doubts += punctuation.run_on_doubts(rows, body)
            return Sheet(rows, "", separator, directives, row_separator="\n", doubts=doubts)
    sheet = term_lists.read_terms(body, separator, row_separator or NEXT_TERM, first_number)
    row_separator = row_separator or (NEXT_TERM if sheet.doubts else "\n")
    return replace(sheet, directives=directives, row_separator=row_separator, doubts=[*doubts, *sheet.doubts])


def is_table(text: str, with_term_lists: bool = True) -> bool:
    """Whether a text of unknown purpose is rows of cells, rather than prose that holds a few."""
    try:
        body, _, separator, directives = _split_preamble(text[:_SAMPLE_CHARACTERS])
    except RefusalError:
        return True
    if separator or directives:
        return True
    if body.lstrip().startswith("+++"):
        return False
    has_cells = any(_is_table_with(body, each) for each in _SEPARATORS)
    return has_cells or (with_term_lists and (term_lists.is_term_list(body) or _has_comma_terms(body)))


def has_preamble(text: str) -> bool:
    """Whether the text begins with Excel's `sep=` line or with one of Anki's directives."""
    return bool(_EXCEL_LINE.match(text) or _DIRECTIVE.match(text))


def has_only_bare_commas(text: str) -> bool:
    """Whether commas alone make the text look like a table: it has no header, quoting or other separator."""
    body = text[:_SAMPLE_CHARACTERS]
    if has_preamble(body) or has_quoted_cell(body, ","):
        return False
    return not (_is_plainly_csv(body) or _is_table_with(body, "\t") or _is_table_with(body, ";"))


def _word_list(body: str, separator: str) -> WordList | None:
    words = word_list(body)
    if words is None or has_quoted_cell(body, separator or ","):
        return None
    if separator:
        return words if words.is_cut_by(separator) else None
    # Any other separator that cuts nearly every line wins, but a comma that is punctuation does not.
    other, share = term_lists.separator_of(body, in_prose=False)
    lines = _sample(body, ";")
    has_semicolons = sum(len(row.filled) > 1 for row in lines) >= 0.8 * len(lines)
    has_rival = has_semicolons or _is_table_with(body, ",") or (share >= 0.8 and not words.is_cut_by(other))
    return None if has_rival else words


def _has_comma_terms(body: str) -> bool:
    """Whether this is Quizlet's export with commas, and with definitions of several lines."""
    rows = _sample(body, ",")
    cut = [is_separated(row, ",") and term_lists.has_term(",".join(row.cells), ",") for row in rows]
    return sum(cut) >= max(2, 0.4 * len(rows)) and cut[0]


def _is_table_with(body: str, separator: str) -> bool:
    rows = _sample(body, separator)
    if (place := named_header(rows)) is not None and place <= 3:
        below = rows[place:]
        cards = [row for row in below[1:] if row.cells[1:] or GAP_START.search(row.cells[0])]
        return bool(cards or below[0].cells[1:]) and len(cards) + 1 >= 0.7 * len(below)
    cut = [
        row for row in rows if is_separated(row, separator) and not _BULLET.fullmatch(row.cell(row.filled[0]))
    ]
    return len(cut) >= max(0.8 * len(rows), 1 if separator == "\t" else 2)


def _is_plainly_csv(body: str) -> bool:
    """Whether the text has a header on a line of its own, or quotes its cells."""
    is_quoted = re.search(r'"[;,\t]"', body[:_SAMPLE_CHARACTERS]) is not None
    return is_quoted or any(named_header(_sample(body, each)) is not None for each in _SEPARATORS)


def _has_run_on_answers(rows: Sequence[Row], separator: str, body: str) -> bool:
    """Whether this is Quizlet's export with definitions of several lines. A spreadsheet would quote them."""
    widths = {len(row.cells) for row in rows}
    is_quoted = '""' in body or any("\n" in cell or separator in cell for row in rows for cell in row.cells)
    return separator == "\t" and widths == {1, 2} and not is_quoted and named_header(rows) is None


def _split_preamble(text: str) -> tuple[str, int, str, dict[str, str]]:
    """Split off Excel's `sep=` line or Anki's directives.

    Returns the remaining text, the number of its first row, any separator that was named, and the directives.
    """
    text = plain_lines(text).removesuffix("\x1a")
    if excel := _EXCEL_LINE.match(text):
        return text[excel.end() :], excel[0].count("\n") + 1, excel[1], {}
    directives, position, number = {}, 0, 1
    while line := _DIRECTIVE.match(text, position):
        directives[line[1].lower()], position, number = line[2], line.end(), number + 1
    written = directives.get("separator", "")
    separator = SEPARATORS.get(written.strip(" \t;,").lower(), written.strip(" "))
    if len(separator) > 1 or separator == '"':
        raise RefusalError(
            "The separator “%(name)s” is unknown. Write tab, semicolon or comma.", name=written[:20]
        )
    # A spreadsheet pads these lines to the table's width.
    padding = f" \t{separator}"
    directives = {key: said if key == "columns" else said.rstrip(padding) for key, said in directives.items()}
    return text[position:], number, separator, directives


def _rows(body: str, separator: str, number: int) -> Iterator[Row]:
    """Parse the rows. Unlike `csv`, this keeps a quotation that begins a cell and refuses an unclosed one."""
    sign, space = re.escape(separator), "" if separator == " " else " *+"
    cell = re.compile(rf'(?:{space}"((?:[^"]++|"")*+)"{space}|([^{sign}\n]*+))({sign}|\n|\Z)')
    cells: list[str] = []
    for quoted, bare, end in map(re.Match.groups, cell.finditer(body)):
        if bare and bare[0] == '"' and bare.count('"') % 2:
            raise RefusalError(
                "A quotation mark in row %(row)s is never closed. Close it, or save the file again if it "
                "was cut short.",
                row=number,
            )
        cells.append(bare if quoted is None else quoted.replace('""', '"'))
        if len(cells) > _GRID_COLUMNS or number > _GRID_ROWS:
            require_within_limits(number, len(cells))
        if end != separator:
            if "".join(cells).strip():
                yield Row(number, cells)
            cells, number = [], number + 1


def _sample(body: str, separator: str) -> list[Row]:
    rows = []
    with suppress(RefusalError):
        for row in islice(_rows(body[:_SAMPLE_CHARACTERS], separator, 1), _SAMPLE_ROWS):
            rows.append(row)
    return rows


def _find_separator(body: str, is_from_anki: bool) -> tuple[str, list[Message]]:
    """The separator, and any doubt about it."""
    samples = {separator: _sample(body, separator) for separator in _SEPARATORS + "|"}
    for separator, rows in samples.items():
        if (place := named_header(rows)) is not None and rows[place].filled[1:]:
            return separator, []
    scores = {separator: _score(samples[separator], separator) for separator in _SEPARATORS}
    best, second, _ = sorted(scores, key=scores.__getitem__, reverse=True)
    lines = samples["\t"]
    if not scores[best][0] and 2 * sum(bool(GAP_START.search(row.cells[0])) for row in lines) >= len(lines):
        return "\t", []  # This is one column of clozes, and the commas belong to the text.
    other, share = term_lists.separator_of(body)
    best_share = scores[best][1] / max(len(samples[best]), 1)
    if share >= 0.5 and not is_from_anki and not (best == "\t" and best_share):
        # A dash between the sides is likelier than a comma and a space, but not than a semicolon.
        is_comma_in_prose = best == "," and not scores[best][0] and other.strip() in "-–—"
        if share > best_share or (share == best_share and is_comma_in_prose):
            return other, [_OTHER_SEPARATOR] if best_share >= 0.8 else []
        if share == best_share and not scores[best][0]:
            return best, [_OTHER_SEPARATOR]
    if best == ";" and scores[best][0] and scores[best] == scores[second] and not is_from_anki:
        raise RefusalError("Both “;” and “,” could separate this file’s columns. Choose the separator.")
    return best, []


def _score(rows: Sequence[Row], separator: str) -> tuple[int, int]:
    return sum(is_separated(row, separator) for row in rows), sum(len(row.filled) > 1 for row in rows)
