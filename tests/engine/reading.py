"""Reads the engine's keys without the engine, for comparison with oracles."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import sympy

from ardoise_engine.marking import _mark_parts


def mark_part(part, typed, language):
    """Marks a part alone, without follow-through from other parts."""
    return _mark_parts([replace(part, follows=None)], {part.id: typed}, language)[part.id]


def exact(text):
    names = {"log2": lambda x: sympy.log(x, 2), "ln": sympy.log, "sigmoid": lambda z: 1 / (1 + sympy.exp(-z))}
    return sympy.sympify(text, locals=names, rational=True)


@cache
def _parsed(text):
    return np.array(exact(text), float)


def floats(value):
    return np.array([floats(item) for item in value]) if isinstance(value, list) else _parsed(value)[()]


def distinct(questions):
    """A draw that repeats the givens of another is the same question."""
    return list({repr(each.given): each for each in questions}.values())


def givens(question, names):
    return [floats(question.given[name]) for name in names.split()]


def keys(question):
    return {part.id: floats(part.expected.key) for part in question.parts}


def assert_keys(question, tolerance=1e-9, **expected):
    """Every part, steps included."""
    found = keys(question)
    assert found.keys() == expected.keys()
    for name, value in expected.items():
        assert found[name] == pytest.approx(np.array(value, float), abs=tolerance), (question.seed, name)


def accepts(question, cells):
    [part] = question.required
    return mark_part(part, [str(cell) for cell in np.ravel(cells)], "en").status == "correct"
