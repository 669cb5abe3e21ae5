"""The three losses of a classifier, as functions of the margin m = yz."""

from functools import cache

from sympy import Expr, Piecewise, Symbol, exp, log

m = Symbol("m", real=True)

ZERO_ONE = Piecewise((1, m < 0), (0, True))
HINGE = Piecewise((1 - m, m < 1), (0, True))
LOG_LOSS = log(1 + exp(-m))


def value(loss: Expr, margin: Expr) -> Expr:
    return loss.xreplace({m: margin})


def slope(loss: Expr, margin: Expr) -> Expr:
    return value(_derivative(loss), margin)


@cache
def _derivative(loss: Expr) -> Expr:
    derivative = loss.diff(m)
    # Cancelled, the log-loss's slope reads -1/(1 + e^m) rather than -e^-m/(1 + e^-m).
    return derivative if derivative.is_Piecewise else derivative.cancel()
