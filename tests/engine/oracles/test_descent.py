import numpy as np
import pytest
import sympy
from scipy.optimize import approx_fprime

from tests.engine.reading import assert_keys, exact, givens, keys


def test_gradient_at_agrees_with_finite_differences(drawn):
    for question in drawn("gradient-at"):
        [point] = givens(question, "point")
        f = sympy.lambdify([sympy.symbols("x y")[: len(point)]], exact(question.given["f"]), "math")
        slope = np.squeeze(approx_fprime(point, f))
        assert_keys(question, 1e-5, gradient=slope, direction=-slope)


def test_gd_step_agrees_with_numpy(drawn):
    seen = set()
    for question in drawn("gd-step"):
        x, y, start, eta, steps = givens(question, "x y start eta steps")
        a, theta = np.vander(x, 2, increasing=True), start
        for _ in range(int(steps)):
            previous, gradient = theta, 2 * a.T @ (a @ theta - y) / len(x)
            theta = previous - eta * gradient
        cost = np.mean((y - a @ theta) ** 2)
        optional = {
            name: value for name, value in (("previous", previous), ("cost", cost)) if name in keys(question)
        }
        assert_keys(question, residuals=y - a @ previous, gradient=gradient, theta=theta, **optional)
        assert cost < np.mean((y - a @ start) ** 2)
        seen.add(tuple(optional))
    assert seen == {(), ("previous",), ("cost",)}


def test_gd_stability_agrees_with_eigenvalues_and_with_running_the_descent(drawn):
    for question in drawn("gd-stability"):
        hessian, c, eta = givens(question, "hessian c eta")
        h, path = np.linalg.eigvalsh(hessian).max(), [c + 3]
        for _ in range(6):
            path.append(path[-1] - eta * h * (path[-1] - c))
        gaps = np.array(path) - c
        fate = "diverges" if abs(gaps[-1]) > 3 else "zigzag" if gaps.min() < 0 else "direct"
        index = question.given["options"].index(fate)
        assert_keys(question, curvature=h, factor=gaps[1] / gaps[0], limit=2 / h, fate=index)


def test_derive_slope_agrees_with_finite_differences(drawn):
    rng = np.random.default_rng(0)
    for question in drawn("derive-slope"):
        variable, loss = exact(question.given["variable"]), exact(question.given["f"])
        # The bracket that is squared, the exponent, or the penalty.
        [power] = loss.atoms(sympy.exp) or [None]
        inside = power.exp if power else loss.base if loss.is_Pow else loss.coeff(variable**2) * variable**2
        step, key = (exact(part.expected.key) for part in question.parts)
        f, key, inside, step = (
            sympy.lambdify([[variable]], each, "math") for each in (loss, key, inside, step)
        )
        for point in rng.uniform(-2, 2, (3, 1)):
            assert key(point) == pytest.approx(approx_fprime(point, f)[0], abs=1e-4)
            assert step(point) == pytest.approx(approx_fprime(point, inside)[0], abs=1e-4)
