"""When a typed decimal is the key, rounded."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Literal

from ardoise_engine.answers.tree import Negation, Node, Number, Operation

ENOUGH_DIGITS = 3


def as_decimal(node: Node) -> Decimal | None:
    """The one decimal that this is, sign and power of ten included. Anything else is an exact claim."""
    match node:
        case Number(value):
            return value
        case Negation(operand) if (inner := as_decimal(operand)) is not None:
            return inner.copy_negate()
        case Operation("*", Number(mantissa), Operation("^", Number(ten), power)) if ten == 10:
            exponent = as_decimal(power)
            if exponent is not None and exponent == int(exponent):
                sign, digits, place = mantissa.as_tuple()
                return Decimal((sign, digits, int(place) + int(exponent)))
    return None


def judge_rounding(typed: Decimal, key: Fraction) -> Literal["correct", "imprecise", "incorrect"]:
    """For a decimal that is not exactly the key."""
    _, digits, place = typed.as_tuple()
    value, last_place = Fraction(typed), Fraction(10) ** int(place)
    miss = abs(value - key)
    if value == 0 or (len(digits) == 1 and place == 0):
        return "incorrect"
    # Pasted from Python, with the noise of double precision in its last digits.
    if len(digits) >= 15 and miss <= min(abs(value) / 10**14, Fraction(1, 10**13)):
        return "correct"
    if miss <= last_place / 2:
        return "correct" if len(digits) >= ENOUGH_DIGITS else "imprecise"
    cut_towards_zero = miss < last_place and 0 < value / key < 1
    return "imprecise" if cut_towards_zero and len(digits) >= 2 else "incorrect"


def shortest_accepted(value: Fraction) -> Decimal:
    """The exact decimal if it is short, else the value rounded to just enough digits."""
    top, bottom = map(Decimal, value.as_integer_ratio())
    exact = Context(prec=6).divide(top, bottom)
    if Fraction(exact) == value:
        return exact
    digits = max(ENOUGH_DIGITS, exact.adjusted() + 1)
    return Context(prec=digits, rounding=ROUND_HALF_UP).divide(top, bottom)
