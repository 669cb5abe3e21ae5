"""The measures of a regression's errors."""

from collections.abc import Sequence

from sympy import Expr, Rational, sqrt

from ardoise_engine.families.regression.lines import mean


def mae(residuals: Sequence[Expr | int]) -> Rational:
    return mean([abs(r) for r in residuals])


def rmse(residuals: Sequence[Expr | int]) -> Expr:
    return sqrt(mean([r**2 for r in residuals]))


def squared_error(y: Sequence[Expr | int], predictions: Sequence[Expr | int]) -> Rational:
    return Rational(sum((yi - predicted) ** 2 for yi, predicted in zip(y, predictions, strict=True)))


def baseline_error(y: Sequence[Expr | int]) -> Rational:
    """SST: the squared error of always predicting the mean."""
    return squared_error(y, [mean(y)] * len(y))


def r_squared(sse: Expr, sst: Expr) -> Expr:
    return 1 - sse / sst
