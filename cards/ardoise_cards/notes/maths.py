"""TeX to MathML, on the server."""

import re

from math_core import LatexError, LatexToMathML

from ardoise_cards.notes import brackets, macros
from ardoise_cards.notes.problem import Problem

# The converter recurses in native code, where a few thousand levels overflow the stack and end the process.
MAX_COMMANDS_AND_GROUPS = 1000
MAX_UNCLOSED_BRACKETS = 12

# Common in course notes, but defined neither here nor in Anki's MathJax.
_SHORTHANDS = {
    "bm": r"\boldsymbol",
    "mathds": r"\mathbb",
    "argmin": r"\operatorname*{arg\,min}",
    "argmax": r"\operatorname*{arg\,max}",
    **{letter: rf"{{\mathbb{{{letter}}}}}" for letter in "RNZE"},
}
# The converter would print the length in \\[4pt].
_ROW_SPACING = re.compile(r"(\\\\)\[ *-?[0-9.]+ *(?:pt|e[mx]|[mc]m|mu|px|in) *\]")
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


class FormulaError(ValueError):
    """Its argument is a `Problem`."""


def portable(tex: str) -> str:
    """On one line, without comments or shorthands."""

    def expand(found: re.Match[str]) -> str:
        return "" if found[0].startswith("%") else _SHORTHANDS.get(found[0][1:], found[0])

    return re.sub(r"(?<!\s)\s*\n\s*", " ", re.sub(r"\\[a-zA-Z]+|\\.|%.*", expand, tex)).strip()


def to_mathml(tex: str, display: bool) -> str:
    written = tex
    try:
        tex = macros.expand(tex, {})
    except macros.MacroError as error:
        raise _unreadable(written, str(error)) from None
    if tex.count("\\") + tex.count("{") > MAX_COMMANDS_AND_GROUPS:
        sentence = "this formula has over %(most)s commands and groups; split it"
        raise FormulaError(Problem("tex.long", sentence, most=MAX_COMMANDS_AND_GROUPS))
    tex = _ROW_SPACING.sub(r"\1", portable(tex))
    if brackets.most_unclosed(tex) > MAX_UNCLOSED_BRACKETS:
        sentence = r"over %(most)s brackets are never closed; write an interval as \left[0, 1\right["
        raise FormulaError(Problem("tex.brackets", sentence, most=MAX_UNCLOSED_BRACKETS))
    try:
        mathml = _CONVERTER.convert_with_local_state(tex, displaystyle=display)
    except LatexError as error:
        raise _unreadable(written, re.sub(r"^\d+: ", "", str(error))) from None
    # Browsers misplace these two glyphs, so the stylesheet has to find them.
    mathml = mathml.replace('<mo stretchy="true">\u0332</mo>', '<mo class="rule">\u0332</mo>')
    return re.sub("<mo>(?=[′″‴]</mo></msu)", '<mo class="prime">', mathml)


def _unreadable(tex: str, cause: str) -> FormulaError:
    sentence = "this formula does not render (%(cause)s); correct its TeX"
    return FormulaError(Problem("tex.bad", sentence, cause=cause, tex=tex[:60]))
