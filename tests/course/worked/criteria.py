import numpy as np
import pytest
import sympy as sp
from scipy.differentiate import derivative
from scipy.optimize import minimize_scalar
from scipy.special import huber
from sklearn.metrics import accuracy_score, log_loss
from sklearn.svm import SVR

from tests.course.impurities import check_that_gains_are_positive_exactly_when_the_children_differ, peak
from tests.course.worked.svm import hinge, kink, logistic, slope
from tests.course.working import exact, fraction, works


def check_that_l1_holds_a_weight():
    """The loss $(w - 1)^2$ has a slope of size 2 at zero."""
    for strength in (1, 1.9, 2, 3):
        best = minimize_scalar(
            lambda w, strength: (w - 1) ** 2 + strength * abs(w),
            bounds=(-2, 2),
            args=(strength,),
            options={"xatol": 1e-9},
        ).x
        assert (abs(best) < 1e-6) == (strength >= 2)


@works("lesson.slope.principle")
def where_the_hinge_is_silent():
    assert slope(hinge, kink() + 0.1) == 0 != slope(hinge, kink() - 0.1)
    yield f"$m > {exact(kink())}$"
    yield f"$m < {exact(kink())}$"


@works("slope.four-cases.pairs")
def criteria_that_give_no_signal():
    w = sp.Symbol("w", positive=True)
    assert sp.limit(abs(w), w, 0) == sp.limit(w**2, w, 0) != sp.limit(sp.diff(abs(w)), w, 0)
    yield "L1 and L2 both equal 0 at zero"
    yield f"its slope tends to {sp.limit(sp.diff(w**2), w, 0)}"
    assert slope(hinge, kink() + 0.1) == 0
    yield f"$m > {exact(kink())}$"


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
def capped_slope():
    threshold = 1.5
    at_threshold, outlier = derivative(lambda r: huber(threshold, r), [threshold, 100], step_direction=1).df
    assert outlier == pytest.approx(at_threshold)
    yield "no more in the gradient than a residual at the threshold"


@works("lesson.slope.train-vs-report")
def loss_and_accuracy_that_both_fall():
    y, before, after = [1, 1, 0], np.array([0.55, 0.55, 0.45]), np.array([0.95, 0.45, 0.05])
    assert log_loss(y, after) < log_loss(y, before)
    assert accuracy_score(y, after > 0.5) < accuracy_score(y, before > 0.5)
    yield "or even drops"


@works("lesson.slope.chain")
def five_links():
    check_that_gains_are_positive_exactly_when_the_children_differ()
    yield "Gini, which is strictly concave"
    assert all(slope(logistic, margin) < 0 for margin in range(-8, 9, 4))
    yield "the log-loss, whose slope is never zero"
    check_that_l1_holds_a_weight()
    yield "can set a weight to zero"
    yield f"flat for $m > {exact(kink())}$"


@works("slope.chain.argument")
def five_links_and_an_objection():
    yield from five_links()
    yield f"linear on each side of ${fraction(peak('error')[0])}$"


@works("slope.noise.leverage")
def gradient_of_a_far_point():
    x, residuals = np.array([1, 10, 50]), np.array([500, 80, 5])
    slopes = derivative(lambda w, x, y: huber(1, y - w * x), 0, args=(x, residuals), initial_step=0.01).df
    assert abs(slopes) == pytest.approx(x)
    for value, residual, is_largest in zip(x, residuals, slopes == slopes.min(), strict=True):
        yield f"[{'x' if is_largest else ' '}] $x = {value}$, with a residual of {residual}"


@works("slope.chain.new-loss")
def examples_that_a_flat_loss_ignores():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(30, 1))
    y = 2 * x[:, 0] + rng.normal(size=30)
    model = SVR(kernel="linear", epsilon=1, tol=1e-9).fit(x, y)
    weights, kept = model.coef_, abs(y - model.predict(x)) > 1 - 1e-5
    assert kept.sum() < 20
    assert model.fit(x[kept], y[kept]).coef_ == pytest.approx(weights, abs=1e-5)
    yield "[x] Those with $|r| < 1$"
