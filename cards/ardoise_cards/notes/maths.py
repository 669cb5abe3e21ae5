"""TeX to MathML, on the server."""

import re
from collections.abc import Iterator

from math_core import LatexError

from ardoise_cards.notes import brackets, decorations, keyboards, macros, prose_in_tex
from ardoise_cards.notes.converter import CONVERTER
from ardoise_cards.notes.mathjax import rewriting, styles
from ardoise_messages import Message, RefusalError

# The converter recurses in native code, where a few thousand levels overflow the stack and end the process.
MAX_COMMANDS_AND_GROUPS = 1000
MAX_UNCLOSED_BRACKETS = 12

# These commands are common in course notes, but neither the converter nor Anki's MathJax defines them.
_SHORTHANDS = {
    "bm": r"\boldsymbol",
    "mathds": r"\mathbb",
    "argmin": r"\operatorname*{arg\,min}",
    "argmax": r"\operatorname*{arg\,max}",
    **{letter: rf"{{\mathbb{{{letter}}}}}" for letter in "RNZE"},
}
_PRIMES_BEFORE_SUBSCRIPT = re.compile(r"(?<!')'++(?=\s*_)")
_SHORTHAND = re.compile(rf"\\\\|\\({'|'.join(_SHORTHANDS)})(?![a-zA-Z])")


def portable(tex: str) -> str:
    """The formula as standard TeX on one line, without comments, shorthands or typographic signs."""
    return keyboards.as_tex(_on_one_line(prose_in_tex.without_comments(tex)))


def _on_one_line(tex: str) -> str:
    tex = _SHORTHAND.sub(lambda found: _SHORTHANDS.get(found[1], found[0]), tex)
    tex = re.sub(r"(?<!\s)\s*\n\s*", " ", tex) if "\n" in tex else tex
    line = tex.strip()
    # A last space may belong to the command `\ `.
    return line + " " * (line.endswith("\\") and tex.endswith(" "))


def to_mathml(tex: str, display: bool) -> str:
    return decorations.restyled(styles.applied(*_converted(tex, display)))


def can_be_typeset(tex: str, display: bool) -> bool:
    return fault(tex, display) is None


def fault(tex: str, display: bool) -> Message | None:
    """Why the formula cannot be typeset. Styling its MathML never fails, so that is left undone."""
    try:
        _converted(tex, display)
    except RefusalError as error:
        return error.message
    return None


def _converted(written: str, display: bool) -> tuple[str, dict[str, str]]:
    """The converter's MathML, and the marks that it holds."""
    tex = _within_size(macros.expand(written, {}))
    tex, marks = rewriting.rewritten(_on_one_line(tex), display)
    for spelling in _spellings(_within_size(tex)):
        if brackets.has_more_unclosed_than(MAX_UNCLOSED_BRACKETS, spelling):
            raise RefusalError(
                "A formula has over %(most)s brackets that are never closed. "
                "Write an interval as \\left[0, 1\\right[.",
                code="tex.brackets",
                most=MAX_UNCLOSED_BRACKETS,
            )
        try:
            return CONVERTER.convert_with_local_state(spelling, displaystyle=display), marks
        except LatexError as error:
            cause = re.sub(r"^\d+: ", "", str(error))
    raise _unreadable(written, cause)


def _within_size(tex: str) -> str:
    if tex.count("\\") + tex.count("{") > MAX_COMMANDS_AND_GROUPS:
        raise RefusalError(
            "A formula has over %(most)s commands and groups. Split it.",
            code="tex.long",
            most=MAX_COMMANDS_AND_GROUPS,
        )
    return tex


def _spellings(tex: str) -> Iterator[str]:
    """The formula, then other ways to write its primes, to try in turn."""
    straight = keyboards.as_tex(tex)
    yield straight
    # TeX reads x'_i, but the converter does not.
    if _PRIMES_BEFORE_SUBSCRIPT.search(straight):
        yield _PRIMES_BEFORE_SUBSCRIPT.sub(lambda primes: "^{" + r"\prime" * len(primes[0]) + "}", straight)
    # x^2' is a double superscript, but a card that holds x^2’ must still show its formula.
    if straight != tex:
        yield keyboards.as_tex(tex, prime=r"{\prime}")


def _unreadable(tex: str, cause: str) -> RefusalError:
    if unknown := re.search(r"(?i)unknown command.*?(\\\w+)", cause):
        if unknown[1] in rewriting.RULES:
            return RefusalError(
                "%(command)s lacks an argument or a closing brace.", code="tex.bad", command=unknown[1]
            )
        return RefusalError(
            "%(command)s is not a known TeX command. Check its spelling.", code="tex.bad", command=unknown[1]
        )
    return RefusalError(
        "The formula “%(tex)s” cannot be read. Check its braces and its commands. Details: %(details)s",
        code="tex.bad",
        tex=" ".join(tex[:60].split()),
        details=cause,
    )
