"""Vocabulary as people type it: `dog = chien`, `1. dog - chien` or `dog → chien`, with uneven spacing."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import count, islice

from ardoise_cards.exchange.tables.sheet import require_within_limits
from ardoise_cards.notes.spans import prose

_SAMPLE_CHARACTERS, _SAMPLE_LINES = 20_000, 200
_MAX_LINE_CHARACTERS, _MAX_TERM_CHARACTERS = 2000, 80
_MOST_WORDS = 4
# Each pattern finds the spellings of one sign. If several signs fit equally well, the first is taken.
_SIGNS = {
    " → ": re.compile(r"[→⇒➔➜↔]|<?[-=]{1,2}>"),
    " - ": re.compile(r"(?<=\s)[-–—](?=\s)"),
    " | ": re.compile(r"(?<=\s)\|(?=\s)"),
    " = ": re.compile(r"(?<![<>=!:])=(?![=>])"),
    " : ": re.compile(r"(?<=\s):(?!:)|(?<!:):(?=\s|\*\*\s)"),
}
_MARKER = re.compile(r"\s*+(?:[-*•–]|[0-9]{1,4}[.)])\s++(?![-–—=:→])")
_HEADING = re.compile(r"#{1,6} ")
_LABEL = re.compile(r"\W*+(?:[qra]|question|r[ée]ponse|answer)\s?[0-9]*+\W*+", re.IGNORECASE)


@dataclass(frozen=True)
class WordList:
    sign: str
    has_markers: bool
    """Whether the lines are numbered or have bullets."""
    is_brief: bool
    """Whether both sides have only a few words, unlike the definitions of a lecture."""

    def is_cut_by(self, separator: str) -> bool:
        found = _SIGNS[self.sign].search(f" {separator} ")
        return found is not None and found[0] == separator.strip()

    def evened(self, body: str, separator: str) -> str:
        """The text with `separator` between the sides of each line, and with no markers or headings."""
        rows = count(1)

        def even(line: re.Match[str]) -> str:
            if _HEADING.match(line[0]):
                return ""
            if (sides := _sides(line[0], self.sign, self.has_markers)) is None:
                return line[0]
            require_within_limits(next(rows), len(sides))
            return separator.join(sides)

        return re.sub(r".+", even, body)


def word_list(body: str) -> WordList | None:
    """None unless nearly every line, apart from titles, has a term of its own and then the same sign."""
    sample = body[:_SAMPLE_CHARACTERS]
    if "\t" in sample.replace("\n\t", "") or "```" in sample:
        return None
    filled = (line for line in sample.split("\n") if line.strip() and not _HEADING.match(line))
    lines = list(islice(filled, _SAMPLE_LINES))
    cut = {sign: {line: sides for line in lines if (sides := _sides(line, sign, True))} for sign in _SIGNS}
    sign = max(cut, key=lambda each: len(cut[each]))
    pairs = cut[sign]
    terms = Counter(term for term, _ in pairs.values() if not _LABEL.fullmatch(term))
    title_and_farewell = {*lines[:1], *lines[-1:]} - pairs.keys()
    if len(terms) < max(3, 0.7 * len(pairs)) or terms.total() < 0.8 * len({*lines} - title_and_farewell):
        return None
    brief = sum(all(len(side.split()) <= _MOST_WORDS for side in sides) for sides in pairs.values())
    marked = sum(bool(_MARKER.match(line)) for line in pairs)
    return WordList(sign, has_markers=marked >= 0.8 * len(pairs), is_brief=brief >= 0.8 * len(pairs))


def _sides(line: str, sign: str, has_marker: bool) -> tuple[str, str] | None:
    """A sign between spaces is preferred, so that `x=2 = two` is cut at its second one."""
    if has_marker and (marker := _MARKER.match(line)):
        line = line[marker.end() :]
    masked = prose(line[:_MAX_LINE_CHARACTERS], filler="X")
    found = [each for each in _SIGNS[sign].finditer(masked) if masked[: each.start()].strip()]
    spaced = [each for each in found if (masked[each.start() - 1] + masked[each.end() :][:1]).isspace()]
    if not found or line.lstrip().startswith(("|", ">")):
        return None
    first = (spaced or found)[0]
    term, definition = line[: first.start()].strip(), line[first.end() :].strip()
    if term.startswith("**") and term.count("**") % 2 and "**" in definition:
        # The sign is inside the bold, as in "**dog:** chien".
        term, definition = f"{term}**", definition.replace("**", "", 1).strip()
    return (term, definition) if definition and len(term) <= _MAX_TERM_CHARACTERS else None
