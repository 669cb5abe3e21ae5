"""A classifier's losses: of the margin m = yz with labels ±1, or of a probability p with labels 0 and 1."""

from functools import cache

from sympy import Expr, Piecewise, Symbol, exp, log, symbols

m = Symbol("m", real=True)

ZERO_ONE = Piecewise((1, m < 0), (0, True))
HINGE = Piecewise((1 - m, m < 1), (0, True))
LOG_LOSS = log(1 + exp(-m))

PREDICTION = p, y = symbols("p y")
SQUARED_ERROR = (p - y) ** 2
CROSS_ENTROPY = -y * log(p) - (1 - y) * log(1 - p)


def value(loss: Expr, margin: Expr) -> Expr:
    return loss.xreplace({m: margin})


def slope(loss: Expr, margin: Expr) -> Expr:
    return value(_derivative(loss), margin)


@cache
def _derivative(loss: Expr) -> Expr:
    derivative = loss.diff(m)
    # Cancelled, the log-loss's slope reads -1/(1 + e^m) rather than -e^-m/(1 + e^-m).
    return derivative if derivative.is_Piecewise else derivative.cancel()
