"""The options of a multiple choice and the links of a chain, both written as Markdown lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent

from ardoise_cards.notes.problem import Problem

MAX_OPTIONS = 9  # Each has a digit key.
MAX_LINKS = 30

_OPTION = re.compile(r"^[-*+] ?\[(?P<tick>[xX ]?)\]", re.MULTILINE)
_LINK = re.compile(r"^(?:[0-9]{1,3}[.)]|[-*+])(?=\s|$)", re.MULTILINE)
_QUOTE = re.compile(r"^[ \t]*> ?", re.MULTILINE)


class ListError(ValueError):
    def __init__(self, offset: int, message: str) -> None:
        super().__init__(message)
        self.offset = offset


@dataclass(frozen=True)
class Option:
    text: str
    is_right: bool
    explanation: str


def options(text: str) -> list[Option]:
    """`- [x] right` or `- [ ] wrong`, each followed by its explanation after `>`."""
    found = []
    for marker, item in _items(text, _OPTION, "option", "- [x] if it is right, else - [ ]", MAX_OPTIONS):
        quote = next((mark for mark in _QUOTE.finditer(item) if mark.start()), None)
        cut = quote.start() if quote else len(item)
        is_right = marker["tick"].lower() == "x"
        found.append(Option(item[:cut].strip(), is_right, _QUOTE.sub("", item[cut:]).strip()))
    if (right := sum(option.is_right for option in found)) != 1:
        sentence = f"{right} options are marked right; mark exactly one with [x]"
        raise ListError(0, Problem("option.right", sentence))
    return found


def links(text: str) -> list[str]:
    return [item for _, item in _items(text, _LINK, "link", "its number, as in 1.", MAX_LINKS)]


def _items(
    text: str, marker: re.Pattern[str], noun: str, beginning: str, most: int
) -> Iterator[tuple[re.Match[str], str]]:
    markers = list(marker.finditer(text))
    if not markers or markers[0].start():
        sentence = f"this text is in no {noun}; begin each {noun}'s line with {beginning}"
        raise ListError(0, Problem(f"{noun}.marker", sentence))
    if not 2 <= len(markers) <= most:
        sentence = f"this list has {len(markers)} {noun}(s); write from 2 to %(most)s, one a line"
        raise ListError(0, Problem("list.length", sentence, most=most))
    for found, end in zip(markers, [*(later.start() for later in markers[1:]), len(text)], strict=True):
        first_line, _, rest = text[found.end() : end].partition("\n")
        if not first_line.strip():
            sentence = f"this {noun} is empty; write its text on this line"
            raise ListError(found.start(), Problem("list.empty", sentence))
        yield found, f"{first_line}\n{dedent(rest)}".strip()
