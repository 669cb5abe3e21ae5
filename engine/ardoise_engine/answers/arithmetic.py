"""Arithmetic without floats or tolerance.

A value is a fraction whenever that can be proved. Otherwise it is an interval that surely holds it,
with its canonical form if it has one. mpmath's low-level functions take the precision as an argument,
so threads share no state.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import factorial as whole_factorial
from math import isqrt
from typing import Any

from mpmath import libmp

from ardoise_engine.answers import canonical, messages
from ardoise_engine.answers.canonical import Form, bits
from ardoise_messages import Message, RefusalError

_MAX_POWER_BITS = 4096
_LARGEST = 10**100
_SMALLEST = Fraction(1, _LARGEST)
_PRECISION_BITS = 1280
_MAX_EXPONENTIAL = 231  # e^231 is just over 1e100
_MAX_FACTORIAL = 500  # 500! has 3,768 bits
_HALF = Fraction(1, 2)
# Values are at least 1e-100, so an interval this narrow around zero means agreement to 150 digits.
_NEGLIGIBLE = Fraction(1, 10**250)

Interval = tuple[Any, Any]


@dataclass(frozen=True)
class Real:
    """A value not known to be rational. Its interval never contains zero."""

    interval: Interval
    form: Form | None


Value = Fraction | Real

PI = Real(
    (libmp.mpf_pi(_PRECISION_BITS, libmp.round_floor), libmp.mpf_pi(_PRECISION_BITS, libmp.round_ceiling)),
    {canonical.PI: Fraction(1)},
)


def approximate(value: Value) -> Fraction:
    """The value itself if it is rational, or else a fraction that is accurate to hundreds of digits."""
    return value if isinstance(value, Fraction) else Fraction(*libmp.to_rational(value.interval[0]))


def is_within_limits(value: Value) -> bool:
    if isinstance(value, Real):
        return bool(1e-100 <= abs(libmp.to_float(value.interval[0])) <= 1e100)
    if max(abs(value.numerator), value.denominator) <= _LARGEST:  # Whole numbers compare far faster.
        return True
    return _SMALLEST <= abs(value) <= _LARGEST and bits(value) <= 2 * _MAX_POWER_BITS


def add(left: Value, right: Value) -> Value:
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return left + right
    return apply(libmp.mpi_add, canonical.add, left, right)


def subtract(left: Value, right: Value) -> Value:
    return add(left, negate(right))


def negate(value: Value) -> Value:
    if isinstance(value, Fraction):
        return -value
    return Real(libmp.mpi_neg(value.interval), value.form and canonical.negate(value.form))


def absolute(value: Value) -> Value:
    return negate(value) if _is_negative(value) else value


def without_form(value: Value) -> Value:
    return value if isinstance(value, Fraction) else Real(value.interval, None)


def multiply(left: Value, right: Value) -> Value:
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return left * right
    return apply(libmp.mpi_mul, canonical.multiply, left, right)


def divide(left: Value, right: Value) -> Value:
    return multiply(left, _whole_power(right, -1))


def power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return _whole_power(base, exponent.numerator)
    if base == 0 and approximate(exponent) > 0:
        return base
    if base == 0 or _is_negative(base):
        raise RefusalError(messages.POWER_DOMAIN)
    if exponent == _HALF:
        return _square_root(base)
    return exponential(multiply(exponent, logarithm(base)))


def logarithm(argument: Value) -> Value:
    if approximate(argument) <= 0:
        raise RefusalError("A logarithm is only defined for a positive number.")
    return apply(libmp.mpi_log, canonical.logarithm, argument)


def exponential(argument: Value) -> Value:
    if abs(approximate(argument)) > _MAX_EXPONENTIAL:
        raise RefusalError(messages.TOO_LARGE)
    return apply(libmp.mpi_exp, canonical.exponential, argument)


def factorial(argument: Value) -> Value:
    whole = round(approximate(argument))
    if whole < 0 or subtract(argument, Fraction(whole)) != 0:
        raise RefusalError("A factorial is only defined for a whole number, from 0 up.")
    if whole > _MAX_FACTORIAL:
        raise RefusalError(messages.TOO_LARGE)
    return Fraction(whole_factorial(whole))


def _is_negative(value: Value) -> bool:
    return bool((value.numerator if isinstance(value, Fraction) else libmp.mpf_sign(value.interval[0])) < 0)


def _square_root(positive: Value) -> Value:
    if isinstance(positive, Fraction):
        root = Fraction(isqrt(positive.numerator), isqrt(positive.denominator))
        if root * root == positive:
            return root
    return apply(libmp.mpi_sqrt, lambda form: canonical.power(form, _HALF), positive)


def _whole_power(base: Value, exponent: int) -> Value:
    if base == 0 and exponent <= 0:
        raise RefusalError(Message("There is a division by zero.") if exponent else messages.POWER_DOMAIN)
    cost = bits(base) - 1 if isinstance(base, Fraction) else 8
    if abs(exponent) > 1 and cost * abs(exponent) > _MAX_POWER_BITS:
        raise RefusalError(messages.TOO_LARGE)
    if isinstance(base, Fraction):
        return base**exponent
    return apply(
        lambda interval, precision: libmp.mpi_pow_int(interval, exponent, precision),
        lambda form: canonical.power(form, Fraction(exponent)),
        base,
    )


def apply(
    on_intervals: Callable[..., Interval], on_forms: Callable[..., Form | None], *values: Value
) -> Value:
    """Compute one function in both ways: on canonical forms where there are some, and on intervals."""
    forms = [canonical.of_rational(value) if isinstance(value, Fraction) else value.form for value in values]
    form = None if None in forms else on_forms(*forms)
    if form is not None and (rational := canonical.as_rational(form)) is not None:
        return rational
    low, high = on_intervals(*map(_interval, values), _PRECISION_BITS)
    if libmp.mpf_sign(low) * libmp.mpf_sign(high) > 0:
        return Real((low, high), form)
    if Fraction(*libmp.to_rational(libmp.mpf_sub(high, low))) > _NEGLIGIBLE:
        raise RefusalError(messages.TOO_LARGE)
    return Fraction(0)


def _interval(value: Value) -> Interval:
    if isinstance(value, Real):
        return value.interval
    top, bottom = value.as_integer_ratio()
    return (
        libmp.from_rational(top, bottom, _PRECISION_BITS, libmp.round_floor),
        libmp.from_rational(top, bottom, _PRECISION_BITS, libmp.round_ceiling),
    )
