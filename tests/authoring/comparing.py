"""Comparing a drawn exercise with what an oracle computes from its givens."""

import re
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
import sympy

_FUNCTIONS = {
    "ln": sympy.log,
    "log10": lambda n: sympy.log(n, 10),
    "sigmoid": lambda z: 1 / (1 + sympy.exp(-z)),
}


@cache
def read(text):
    """An expression in x stays one. Anything else becomes floats."""
    if re.fullmatch(r"-?\d+(\.\d+|/\d+)?", text):  # Most are plain numbers, and sympy's parser is slow.
        return np.float64(Fraction(text))
    value = sympy.sympify(text, locals=_FUNCTIONS, rational=True)
    return value if getattr(value, "free_symbols", None) else np.array(value, float)[()]


def numbers(given):
    if isinstance(given, list):
        return np.array([numbers(each) for each in given])
    return read(str(given))


def is_word(given):
    return isinstance(given, dict) or (isinstance(given, str) and not re.search(r"\d|^x$", given))


def assert_same(found, expected):
    if isinstance(expected, sympy.Expr) and expected.free_symbols:
        assert sympy.expand(read(found) - expected) == 0
    else:
        assert np.ravel(read(found)) == pytest.approx(np.ravel(np.array(expected, float)), rel=1e-9, abs=1e-9)


def assert_agrees(part, expected):
    """A tuple holds the key, then the value of each named mistake."""
    mistakes = [] if part.options else [mistake.value for mistake in part.mistakes]
    values = expected if isinstance(expected, tuple) else [expected]
    for found, value in zip([part.expected.key, *mistakes], values, strict=True):
        assert_same(found, value)
