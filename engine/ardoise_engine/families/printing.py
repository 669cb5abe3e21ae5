"""Exact values as keys and as TeX. Decimals are written with a point; French gets its comma later."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import TypeAlias

from sympy import Expr, MatrixBase, Rational, sstr

from ardoise_engine.answers import display
from ardoise_engine.answers.arithmetic import approximate
from ardoise_engine.answers.decimals import shortest_accepted
from ardoise_engine.answers.evaluation import constant
from ardoise_engine.answers.specification import read_key

Exact: TypeAlias = Expr | MatrixBase | int


def plain(value: Exact) -> str:
    """The syntax of keys. A one-column matrix is a vector."""
    if isinstance(value, MatrixBase):
        rows = list(value) if value.cols == 1 else [value.row(index).T for index in range(value.rows)]
        return "[" + ", ".join(map(plain, rows)) + "]"
    return _plain_scalar(value)


@lru_cache(maxsize=4096)
def _plain_scalar(value: Expr | int) -> str:
    text: str = sstr(value, order="rev-lex")
    return text.replace("**", "^").replace("log(", "ln(").replace("E", "exp(1)")


def tex(value: Exact) -> str:
    """With fractions. It goes through the answer grammar, so what is shown can be typed back."""
    if isinstance(value, MatrixBase):
        rows = (" & ".join(map(tex, row)) for row in value.tolist())
        return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"
    return display.tex(read_key(plain(value)).cells[0])


def decimal(value: Exact) -> str:
    """In decimals if that is exact and short, else as `tex`."""
    digits, is_exact = _digits(value)
    return display.decimal_tex(digits) if is_exact else tex(value)


def result(value: Exact, written: str | None = None) -> str:
    """The end of a calculation: the exact value, as `written` if given, then its decimals."""
    digits, is_exact = _digits(value)
    exact, rounded = written or tex(value), display.decimal_tex(digits)
    return exact if exact == rounded else exact + (" = " if is_exact else r" \approx ") + rounded


def factor(formula: str) -> str:
    """Bracketed if it is negative or a sum, to stand in a product or under a power."""
    return (
        display.bracketed(formula)
        if formula.startswith("-") or " - " in formula or " + " in formula
        else formula
    )


def added(terms: Iterable[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ")


def table(rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table of formulas, the first row being its header."""
    header, *body = ("| " + " | ".join(f"${cell}$" for cell in row) + " |" for row in rows)
    return "\n".join([header, "|" + "--:|" * len(rows[0]), *body])


def _digits(value: Exact) -> tuple[Decimal, bool]:
    digits = shortest_accepted(approximate(constant(read_key(plain(value)).cells[0])))
    return digits, bool(Rational(*digits.as_integer_ratio()) == value)
