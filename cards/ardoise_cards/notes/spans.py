"""Finding the code and formulas in a text. This is done before Markdown, which would mangle them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ardoise_cards.notes.prose_in_tex import up_to_delimiter

# Formulas and code spans stop at a blank line, so one stray delimiter cannot swallow a card.
_NOT_BLANK = r"(?!\n[ \t]*\n)"
_IN_DOLLARS = up_to_delimiter(rf"\\.|[^\\$\n]++|{_NOT_BLANK}\n")
_IN_BRACKETS = up_to_delimiter(rf"\\[^()]|[^\\\n]++|{_NOT_BLANK}\n")
# No price goes on like this after its dollar sign.
_SURELY_TEX = r"(?: \\[a-zA-Z] | \^ | _[{\w] )"
_SPAN = re.compile(
    rf"""
    (?= ^ | [`$\\] ) (?:  # Trying each kind at every character would take twice as long.
      (?P<fenced> ^[ ]{{0,3}} (?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}}) .*? (?:^[ ]{{0,3}}(?P=fence)|\Z) )
    | (?P<code> (?<!`)(?P<ticks>`+)(?!`) (?:{_NOT_BLANK}.)+? (?<!`)(?P=ticks)(?!`) )
    | \$\$ (?!\$) (?P<display> {_IN_DOLLARS} ) \$\$
    | \\\[ (?P<display_bracket> (?:\\[^\[\]]|{_NOT_BLANK}[^\\])+ ) \\\]
    | \\\( (?!\\\)) (?P<inline_bracket> {_IN_BRACKETS} ) \\\)
      # No space inside the dollars and no digit beside them: "$5 or $6" and "5$ ou 6$" are prices.
      # But 10$^3$, $\pm$2 and 2$x$ are not.
    | (?: (?<![0-9]) | (?= \$ (?: {_SURELY_TEX} | [a-z][^\s$&]{{0,20}}+\$(?!\w) ) ) )
      \$ (?![\s$]) (?=(?P<sure>{_SURELY_TEX}))? (?P<inline> {_IN_DOLLARS} ) (?<!\s) \$ (?(sure)|(?![0-9]))
    | \\.
    )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_SIGN = re.compile(r"[`~$\\]")


@dataclass(frozen=True)
class Span:
    kind: Literal["code", "inline", "display"]
    start: int
    end: int
    content: str


def find_spans(text: str) -> Iterator[Span]:
    # Trying the whole pattern at each character of prose is what takes the time.
    if not (first := _SIGN.search(text)):
        return
    # A fence may be indented by three spaces.
    for found in _SPAN.finditer(text, max(0, first.start() - 3)):
        if code := found["fenced"] or found["code"]:
            yield Span("code", *found.span(), code)
        elif formula := found["display"] or found["display_bracket"]:
            yield Span("display", *found.span(), formula)
        elif formula := found["inline"] or found["inline_bracket"]:
            yield Span("inline", *found.span(), formula)


def prose(text: str, filler: str = " ") -> str:
    """The text with its code and maths blanked out, so that offsets still hold."""
    if not _SIGN.search(text):
        return text
    return _SPAN.sub(lambda found: filler * len(found[0]) if found.lastgroup else found[0], text)
