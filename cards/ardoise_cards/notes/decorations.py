"""Rewrites the converter's accents, enclosures and primes, which each browser would draw in its own way.

The classes given here are styled in `content.css`. Accents have a font of their own.
"""

import re
import unicodedata

_STACK_PIECE = re.compile(
    r"""
      (?P<start> <m(?:over|under)\b (?P<accent>\ accent)? [^>]* > )
    | (?: <mo(?P<stretchy>\ stretchy="\w+")?> (?P<sign>[^<]) </mo> )? (?P<end> </m(?:over|under)> )
    """,
    re.VERBOSE,
)
# A combining character has no width, so browsers disagree on where its middle is.
_SPACING_FORMS = {
    "\N{COMBINING CIRCUMFLEX ACCENT}": "ˆ",
    "\N{COMBINING RIGHT ARROW ABOVE}": "→",
    "\N{COMBINING THREE DOTS ABOVE}": "˙ ˙ ˙",
    "\N{COMBINING FOUR DOTS ABOVE}": "˙ ˙ ˙ ˙",
    "\N{COMBINING LOW LINE}": "¯",
    "~": "˜",
}
# This matches an accent on a single letter, which may be coloured or have an accent already.
_LONE_LETTER = re.compile(
    r'(?:<mover accent="true">|<mrow[^>]*>|<mspace/>)*+<mi>(?P<letter>[^<])[\ufe00\ufe01]?</mi>'
    r"(?:</mrow>)*+<mo[^>]*>[^<]</mo></mover>"
)
_ENCLOSURE = re.compile(r'<menclose notation="([a-z ]+)">')
_STRIKE = re.compile(r'<mrow class="menclose-\w+"></mrow>')
_PRIME_SIGNS = "′″‴⁗"
_PRIMES = re.compile(rf"(?P<row><mrow>)?(?:<mo>[{_PRIME_SIGNS}]</mo>)++(?=(?P<script></msu)?)")


def restyled(mathml: str) -> str:
    return _primes(_enclosures(_accents(mathml)))


def _accents(mathml: str) -> str:
    if " accent" not in mathml:
        return mathml
    # For each open <mover> or <munder>: the classes of its accent, or None if it holds a limit or a label.
    open_stacks: list[str | None] = []

    def rewrite(found: re.Match[str]) -> str:
        if found["start"]:
            open_stacks.append(_classes(found) if found["accent"] else None)
            return found[0]
        classes = open_stacks.pop()
        if not classes or not found["sign"]:
            return found[0]
        sign = _SPACING_FORMS.get(found["sign"], found["sign"])
        sign = "_" if (sign, found["end"]) == ("¯", "</munder>") else sign
        # WebKit would space an arrow as it does a relation.
        accent = f'<mo class="{classes}"{found["stretchy"] or ""} lspace="0" rspace="0">{sign}</mo>'
        return accent + found["end"]

    return _STACK_PIECE.sub(rewrite, mathml)


def _classes(opening: re.Match[str]) -> str:
    """Browsers centre an accent on its letter's box, but the top of a slanted letter lies to the right."""
    base = _LONE_LETTER.match(opening.string, opening.start())
    if not base or not _is_slanted(base["letter"]):
        return "accent"
    letter = unicodedata.normalize("NFKC", base["letter"])
    if letter in "fj":
        return "accent leans-far"
    is_tall = letter in "dhpβδζθξχψ" or (letter.isupper() and letter not in "DLR")
    return "accent leans-more" if is_tall else "accent leans"


def _is_slanted(letter: str) -> bool:
    """Browsers slant plain Latin and Greek letters. Other letters have their style in their Unicode name."""
    name = unicodedata.name(letter, "")
    return name.startswith(("LATIN", "GREEK")) or "ITALIC" in name or "SCRIPT" in name


def _enclosures(mathml: str) -> str:
    """Chromium draws no <menclose> and the others do, so the stylesheet draws on a plain row instead."""
    mathml = _ENCLOSURE.sub(r'<mrow class="enclosure \1">', _STRIKE.sub("", mathml))
    return mathml.replace("</menclose>", "</mrow>")


def _primes(mathml: str) -> str:
    """Give a class to each prime that is a superscript, or that begins one as in f'^2."""

    def mark(found: re.Match[str]) -> str:
        marked = found[0].replace("<mo>", '<mo class="prime">')
        if found["row"]:
            return marked
        # Firefox keeps the size of a script's own element, so the prime needs a row around it.
        return f"<mrow>{marked}</mrow>" if found["script"] else found[0]

    return _PRIMES.sub(mark, mathml) if any(sign in mathml for sign in _PRIME_SIGNS) else mathml
