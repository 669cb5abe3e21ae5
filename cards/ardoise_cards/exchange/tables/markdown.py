"""A Markdown table of cards, as a chatbot writes one, read as a sheet.

A Markdown library would cut a formula at each of its bars, and drop the cells that then overflow.
"""

import re

from ardoise_cards.exchange.tables.contents import are_figures
from ardoise_cards.exchange.tables.header import guess_header, named_header
from ardoise_cards.exchange.tables.headings import names_a_term
from ardoise_cards.exchange.tables.sheet import (
    Row,
    Sheet,
    column_of,
    require_within_limits,
    some_numbers,
    within_limits,
)
from ardoise_cards.notes.characters import plain_lines
from ardoise_cards.notes.spans import find_spans, prose
from ardoise_messages import Message

MAX_CHATTER_LINES, MAX_CHATTER_CHARACTERS = 10, 1000
_SAMPLE_CHARACTERS = 500_000
_RULE = re.compile(r"^(?=.*\|)[ \t]*+\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*+$", re.MULTILINE)
# A table that went through a word processor has a blank line after each row.
_SPACED_RULE = re.compile(r"\|\n\n\| ?:?--[-:| ]*+\n\n")
_DECORATION = re.compile(r"\s*+(?:#{1,6} .*|```.*|~~~.*|[-*_=\s]*|\*\*[^*]*\*\*\s*)")
_BRACKETED = re.compile(r"\((?=\S)[^()]*(?<=\S)\)")
# A lone bar in brackets, as in P(A\|B), except in a Kullback-Leibler divergence.
_CONDITION = re.compile(
    r"(?<!KL)(?<!KL\})(?<!KL\}\})((?:[(\[]|\\\{)[^()\[\]|]{0,100})\\\|(?=[^()\[\]|]{0,100}(?:[)\]]|\\\}))"
)


def is_card_table(text: str) -> bool:
    """Whether the text is a table of cards with a little talk around it, not notes that hold a table."""
    sheet = None if text.lstrip().startswith("+++") else read_markdown(text[:_SAMPLE_CHARACTERS])
    if sheet is None or not sheet.rows[1:]:
        return False
    header = sheet.rows[0]
    chatter = [row.cell(0) for row in sheet.outside]
    if any(map(_RULE.match, chatter)) or sum(map(len, chatter)) > MAX_CHATTER_CHARACTERS:
        return False
    is_named = named_header([header]) is not None
    if is_named and not any(map(names_a_term, header.cells)):
        return len(chatter) <= MAX_CHATTER_LINES
    # A lecture often has a glossary or a table of facts, so these get only an opening and a closing line.
    before = sum(row.number < header.number for row in sheet.outside)
    if before > 1 or len(chatter) - before > 1:
        return False
    has_two_sides = len(header.cells) == 2 or header.cells == _unnamed(3)
    is_pairs = has_two_sides and not all(are_figures(column_of(sheet.rows[1:], at)) for at in (0, 1))
    return is_named or (is_pairs and (not chatter or guess_header(sheet.rows).is_header))


def read_markdown(text: str) -> Sheet | None:
    """The first table, with the rows of any later one that has the same header. None if there is no table."""
    if "|" not in text:
        return None
    text = plain_lines(text)
    if _SPACED_RULE.search(text):
        text = text.replace("|\n\n|", "|\n|")
    lines = text.split("\n")
    rules = [
        at
        for at, line in enumerate(lines)
        if at and "-" in line and _RULE.match(line) and "|" in lines[at - 1]
    ]
    if not rules:
        return None
    header = _cells(lines[rules[0] - 1], 0)
    inside: set[int] = set()
    numbers = [rules[0]]  # A line's number is its index plus one.
    starts = {rule - 1 for rule in rules}
    for rule in rules:
        if _cells(lines[rule - 1], 0) == header:
            end = rule + 1
            while end < len(lines) and end not in starts and "|" in lines[end]:
                end += 1
            numbers += range(rule + 2, end + 1)
            inside.update(range(rule, end + 1))
    require_within_limits(sum(bool(lines[number - 1].strip("| \t")) for number in numbers), 0)
    # Some writers leave the header empty, and it must still be the first row.
    header = header if any(header) else _unnamed(len(header))
    body = within_limits(Row(number, _cells(lines[number - 1], len(header))) for number in numbers[1:])
    outside = within_limits(
        Row(number, [line])
        for number, line in enumerate(lines, 1)
        if number not in inside and not _DECORATION.fullmatch(line)
    )
    with_bars = [row.number for row in body if _has_escaped_bar_in_formula(lines[row.number - 1])]
    doubt = Message(
        "In a formula, \\| may be one bar or two. Check these rows: %(rows)s.", rows=some_numbers(with_bars)
    )
    return Sheet(
        within_limits([Row(numbers[0], header), *body]),
        is_markdown=True,
        doubts=[doubt] if with_bars else [],
        outside=outside,
    )


def _unnamed(width: int) -> list[str]:
    return [f"({place})" for place in range(1, width + 1)]


def _cells(line: str, width: int) -> list[str]:
    """If the bars give too many cells, those in formulas and code are kept, and then those in brackets."""
    line = line.strip().removeprefix("|")
    line = line if line.endswith("\\|") else line.removesuffix("|")
    cells = _cut(line, line)
    if len(cells) > width:
        masked = prose(line, filler="X")
        cells = _cut(line, masked)
        if len(cells) > width > 0:
            cells = _cut(line, _BRACKETED.sub(lambda found: "X" * len(found[0]), masked))
    return [_unescaped(cell.strip()) for cell in cells]


def _cut(line: str, masked: str) -> list[str]:
    bars = [bar.start() for bar in re.finditer(r"(?<!\\)\|", masked)]
    return [line[start + 1 : end] for start, end in zip([-1, *bars], [*bars, len(line)], strict=True)]


def _unescaped(cell: str) -> str:
    r"""`\|` is a bar, except in a formula, where it is TeX's double bar unless it reads as "given"."""
    if "\\|" not in cell:
        return cell
    pieces, position = [], 0
    for span in find_spans(cell):
        if span.kind != "code":
            formula = _CONDITION.sub(r"\1|", span.content.replace(r"\|\|", r"\|"))
            pieces.append(cell[position : span.start].replace("\\|", "|"))
            pieces.append(cell[span.start : span.end].replace(span.content, formula, 1))
            position = span.end
    return "".join(pieces) + cell[position:].replace("\\|", "|")


def _has_escaped_bar_in_formula(line: str) -> bool:
    return "\\|" in line and any(span.kind != "code" and "\\|" in span.content for span in find_spans(line))
