import numpy as np
import pytest
import sympy as sp
from scipy.differentiate import derivative
from scipy.optimize import minimize_scalar
from scipy.special import huber
from sklearn.metrics import accuracy_score, log_loss

from tests.course.worked.svm import hinge, kink, logistic, slope
from tests.course.worked.trees import check_that_impurities_are_losses, peak
from tests.course.working import exact, fraction, works


def check_that_l1_holds_a_weight():
    """The loss $(θ - 1)^2$ has a slope of size 2 at zero."""
    for strength in (1, 1.9, 2, 3):
        best = minimize_scalar(
            lambda theta, strength: (theta - 1) ** 2 + strength * abs(theta),
            bounds=(-2, 2),
            args=(strength,),
            options={"xatol": 1e-9},
        ).x
        assert (abs(best) < 1e-6) == (strength >= 2)


@works("lesson.slope.principle", "slope.four-cases.pairs")
def where_the_hinge_is_silent():
    assert slope(hinge, kink() + 0.1) == 0 != slope(hinge, kink() - 0.1)
    yield f"$m > {exact(kink())}$"
    yield f"$m < {exact(kink())}$"


@works("slope.principle.value-or-slope")
def high_plateau():
    height = 1000
    yield f"equals {height} over"
    assert sp.diff(height, sp.Symbol("theta")) == 0
    yield "the gradient there is zero"


@works("lesson.slope.noise")
def bounded_slopes():
    steepest = max(abs(slope(loss, margin)) for loss in (hinge, logistic) for margin in range(-12, 13, 4))
    yield f"a slope of at most {exact(steepest)} in absolute value"


@works("slope.noise.huber")
def capped_pull():
    threshold = 1.5
    at_threshold, outlier = derivative(lambda r: huber(threshold, r), [threshold, 100], step_direction=1).df
    assert outlier == pytest.approx(at_threshold)
    yield "no harder than a point at the threshold"


@works("lesson.slope.train-vs-report")
def loss_and_accuracy_that_both_fall():
    y, before, after = [1, 1, 0], np.array([0.55, 0.55, 0.45]), np.array([0.95, 0.45, 0.05])
    assert log_loss(y, after) < log_loss(y, before)
    assert accuracy_score(y, after > 0.5) < accuracy_score(y, before > 0.5)
    yield "or even drops"


@works("lesson.slope.chain", "slope.chain.argument")
def five_links():
    subjects = "The error rate", "Gini and entropy", "The 0/1 loss", "The L2 penalty", "The hinge"
    for number, subject in enumerate(subjects, 1):
        yield f"{number}. **{subject}"
    yield f"straight on each side of ${fraction(peak('error')[0])}$"
    check_that_impurities_are_losses()
    yield "real losses"
    check_that_l1_holds_a_weight()
    yield r"|L'(0)| \le \lambda"
    yield f"beyond $m = {exact(kink())}$"
