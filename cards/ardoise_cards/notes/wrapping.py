"""Joining the lines of text that was wrapped to fit a source file, since rendering keeps line breaks."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from markdown_it import MarkdownIt

from ardoise_cards.notes.spans import find_spans
from ardoise_cards.notes.thread_safety import shared

_BLOCKS = shared(MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline"))
_DISPLAYED = "$"
_FILLERS = re.compile(r"([x$])\1+")


def unwrapped(text: str) -> str:
    """Put each paragraph on one line, except for displayed formulas and Markdown's explicit breaks."""
    if "\n" not in text:
        return text
    masked, letters = list(text), list(text)
    for span in find_spans(text):
        if span.kind != "code":  # A line of TeX may look like an item of a list.
            filler = _DISPLAYED if span.kind == "display" else "x"
            masked[span.start : span.end] = filler * (span.end - span.start)
    outline = "".join(masked)
    ends = list(accumulate(len(line) + 1 for line in outline.split("\n")))
    for row in _wrapped_rows(_FILLERS.sub(r"\1", outline)):
        letters[ends[row] - 1] = " "
    return "".join(letters)


@lru_cache(maxsize=256)  # The draws of a family differ in their formulas, which the outline leaves out.
def _wrapped_rows(outline: str) -> Sequence[int]:
    lines = outline.split("\n")
    return [
        row
        for token in _BLOCKS.parse(outline)
        if token.type == "paragraph_open" and token.map
        for row in range(token.map[0], token.map[1] - 1)
        if not (lines[row].endswith((_DISPLAYED, "\\", "  ")) or lines[row + 1][0] == _DISPLAYED)
    ]
