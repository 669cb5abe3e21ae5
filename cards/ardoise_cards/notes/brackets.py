"""Brackets that a formula opens and never closes. Each one doubles the converter's time.

The converter has hundreds of commands, so it is asked what each does, on a formula too short to be slow.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from math_core import LatexError, LatexToMathML

_DELIMITER = r"(?![a-zA-Z])\s*(?:\\[lrvV][a-zA-Z]+|\\[^a-zA-Z]|[^\s\\{}])?"
_TOKEN = re.compile(
    rf"""
      (?P<start> \{{ | \\left{_DELIMITER} | \\begin\s*\{{[^{{}}]*\}} )
    | (?P<end> \}} | \\right{_DELIMITER} | \\end\s*\{{[^{{}}]*\}} )
    | \\[bB]igg?[lmr]?{_DELIMITER} | \\[a-zA-Z]+ | \\. | \S
    """,
    re.VERBOSE,
)
_OWN_BRACKET = re.compile(r'stretchy="false"[^>]*>[(\[{⟨]')
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


@dataclass(frozen=True)
class _Role:
    opens: bool = False
    closes: bool = False
    arguments: int = 0
    cuts: bool = False
    """What follows it may be set apart, as after `\\color`, and then closes nothing that came before."""


@dataclass
class _Group:
    start: str
    waiting: int = 0
    stranded: int = 0
    arguments: int = 0
    """Still to come. A bracket that is one closes nothing."""

    @property
    def unclosed(self) -> int:
        return self.waiting + self.stranded

    def take(self, token: str) -> None:
        role = _role(token)
        self.waiting = max(0, self.waiting + role.opens - (role.closes and not self.arguments))
        if role.cuts:
            self.waiting, self.stranded = 0, self.unclosed
        self.arguments = max(0, self.arguments - (token != "*")) + role.arguments


def most_unclosed(tex: str) -> int:
    """In the formula, or in one cell of an environment. In doubt, a bracket counts as unclosed."""
    groups, most = [_Group("")], 0
    for found in _TOKEN.finditer(tex):
        token, group = found[0], groups[-1]
        if found["start"]:
            group.arguments = max(0, group.arguments - 1)
            groups.append(_Group(token))
        elif token == "[" and group.arguments:
            groups.append(_Group(token, stranded=1))
        elif (found["end"] and group.start) or (token, group.start) == ("]", "["):
            groups.pop()
            groups[-1].stranded += group.unclosed - (token == "]")
        elif token in ("&", r"\\") and group.start.startswith(r"\begin"):
            most, groups[-1] = max(most, group.unclosed), _Group(group.start)
        else:
            group.take(token)
    return max(most, sum(group.unclosed for group in groups))


@lru_cache(maxsize=4096)
def _role(token: str) -> _Role:
    if _is_one_bracket(f"{token} x)"):
        return _Role(opens=True)
    if _is_one_bracket(f"(x {token}"):
        return _Role(closes=True)
    for count in range(4):
        if mathml := _converted("x " + (call := token + "{x}" * count)):
            # \pmod brings a bracket, and its argument may swallow the other.
            opens = bool(count and _OWN_BRACKET.search(mathml))
            return _Role(opens, arguments=count, cuts=opens or not _is_one_bracket(f"(x {call})"))
    # \bigl makes an opening bracket of whatever it is given.
    return _Role(opens=token.lower().startswith(r"\big"), cuts=True)


def _is_one_bracket(tex: str) -> bool:
    """If so, it is all the argument of a function, and ends its row."""
    mathml = _converted(rf"\sin {tex}")
    return "&ApplyFunction;</mo><mrow>" in mathml and mathml.endswith("</mo></mrow></mrow></math>")


def _converted(tex: str) -> str:
    try:
        return _CONVERTER.convert_with_local_state(tex, displaystyle=False)
    except LatexError:
        return ""
