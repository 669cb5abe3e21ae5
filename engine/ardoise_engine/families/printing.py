"""Exact values as keys and as TeX. Decimals are written with a point; French gets its comma later."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from sympy import Expr, MatrixBase, Rational, S, sstr

from ardoise_engine.answers import display
from ardoise_engine.answers.arithmetic import approximate
from ardoise_engine.answers.decimals import shortest_accepted
from ardoise_engine.answers.evaluation import constant
from ardoise_engine.answers.specification import read_key

Exact: TypeAlias = Expr | MatrixBase | int


def plain(value: Exact) -> str:
    """Write a value in the syntax of keys. A one-column matrix is written as a vector."""
    if isinstance(value, MatrixBase):
        rows = list(value) if value.cols == 1 else [value.row(index).T for index in range(value.rows)]
        return "[" + ", ".join(map(plain, rows)) + "]"
    return _plain_scalar(value)


@lru_cache(maxsize=4096)
def _plain_scalar(value: Expr | int) -> str:
    if isinstance(value, Rational):  # Most values are, and need none of sympy's printer.
        return str(Fraction(value.numerator, value.denominator))
    text: str = sstr(value, order="rev-lex")
    return text.replace("**", "^").replace("log(", "ln(").replace("E", "exp(1)")


def tex(value: Exact) -> str:
    """Write a value as TeX, with fractions. It goes through the answer grammar, so it can be typed back."""
    if isinstance(value, MatrixBase):
        rows = (" & ".join(map(tex, row)) for row in value.tolist())
        return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"
    return display.tex(read_key(plain(value)).cells[0])


def decimal(value: Exact) -> str:
    """Write a value in decimals if they are exact and short, or else as `tex` does."""
    digits, is_exact = _digits(value)
    return display.decimal_tex(digits) if is_exact else tex(value)


def result(value: Exact, written: str | None = None) -> str:
    """The end of a calculation: the exact value, as `written` if given, then its decimals."""
    digits, is_exact = _digits(value)
    exact, rounded = written or tex(value), display.decimal_tex(digits)
    return exact if exact == rounded else exact + (" = " if is_exact else r" \approx ") + rounded


def rounded(value: Exact) -> str:
    """The shortest decimals that are accepted for the value."""
    return display.decimal_tex(_digits(value)[0])


def decimals(**values: Exact) -> dict[str, str]:
    return {name: decimal(value) for name, value in values.items()}


def ending(value: Exact) -> str:
    """The end of a calculation in decimals. The exact value is added only if the decimals are rounded."""
    digits, is_exact = _digits(value)
    return display.decimal_tex(digits) if is_exact else result(value)


def quotient(top: Expr | int, bottom: Expr | int) -> str:
    """A division as written, then its value. A fraction already in lowest terms is not repeated."""
    written, value = rf"\frac{{{decimal(top)}}}{{{decimal(bottom)}}}", S(top) / bottom
    return result(value) if written == tex(value) else f"{written} = {ending(value)}"


def in_decimals(value: Exact) -> str:
    """The decimals after an = or ≈ sign, for a value whose fraction would tell the reader nothing."""
    return ("= " if _digits(value)[1] else r"\approx ") + rounded(value)


def vector(values: Iterable[Exact]) -> str:
    return display.bracketed(display.SEPARATOR.join(map(decimal, values)))


def product(*values: Exact) -> str:
    return r" \times ".join(factor(decimal(value)) for value in values)


def squared(value: Exact) -> str:
    written = decimal(value)
    return (written if written[0].isdigit() and " " not in written else display.bracketed(written)) + "^2"


def combination(*terms: tuple[Exact, str]) -> str:
    """A sum of coefficients times symbols, as people write it: no term in 0, no factor of 1."""
    written = (
        {"1": "", "-1": "-"}.get(decimal(value), decimal(value) + r"\,") + symbol
        if symbol
        else decimal(value)
        for value, symbol in terms
        if value != 0
    )
    return added(written) or "0"


def factor(formula: str) -> str:
    """Bracket a negative formula or a sum, so that it can stand in a product or under a power."""
    needs_brackets = formula.startswith("-") or " - " in formula or " + " in formula
    return display.bracketed(formula) if needs_brackets else formula


def added(terms: Iterable[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ")


def table(*rows: Sequence[str | Exact]) -> str:
    """A Markdown table of formulas and numbers, the first row being its header."""
    cells = ([cell if isinstance(cell, str) else decimal(cell) for cell in row] for row in rows)
    header, *body = ("| " + " | ".join(f"${cell}$" if cell else "" for cell in row) + " |" for row in cells)
    return "\n".join([header, "|" + "--:|" * len(rows[0]), *body])


def columns(named: Mapping[str, Iterable[str | Exact]]) -> str:
    return table(list(named), *zip(*named.values(), strict=True))


def indexed(symbol: str, count: int) -> list[str]:
    """Labels for the cells of a vector: `indexed("r_{}", 2)`."""
    return [f"${symbol.replace('{}', str(index + 1))}$" for index in range(count)]


@lru_cache(maxsize=4096)
def _digits(value: Exact) -> tuple[Decimal, bool]:
    """The shortest accepted decimals of a scalar, and whether they are exact."""
    number = constant(read_key(plain(value)).cells[0])
    digits = shortest_accepted(approximate(number))
    return digits, Fraction(digits) == number
