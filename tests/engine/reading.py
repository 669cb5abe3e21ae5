"""Reads the engine's keys without the engine, for comparison with oracles."""

import numpy as np
import sympy


def exact(text):
    names = {"log2": lambda x: sympy.log(x, 2), "ln": sympy.log}
    return sympy.sympify(text, locals=names, rational=True)


def floats(value):
    if isinstance(value, list):
        return np.array([floats(item) for item in value])
    if isinstance(value, str):
        return floats(exact(value))
    return float(value)


def keys(question):
    return {part.id: floats(part.expected.key) for part in question.parts}
