import numpy as np
import pytest
from scipy.stats import binomtest, norm
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from tests.engine.reading import accepts, assert_keys, givens, keys


def errors(residuals):
    zeros = np.zeros(len(residuals))
    return mean_absolute_error(zeros, residuals), root_mean_squared_error(zeros, residuals)


def test_mae_rmse_agrees_with_scikit_learn(drawn):
    for question in drawn("mae-rmse"):
        [r] = givens(question, "residuals")
        mae, rmse = errors(r)
        assert_keys(question, sse=r @ r, mae=mae, mse=rmse**2, rmse=rmse)


def test_r_squared_agrees_with_scikit_learn_and_is_sometimes_negative(drawn):
    for question in drawn("r-squared"):
        y, predictions = givens(question, "y predictions")
        assert_keys(
            question, sse=np.sum((y - predictions) ** 2), sst=len(y) * y.var(), r2=r2_score(y, predictions)
        )
    assert 0.15 < np.mean([keys(question)["r2"] < 0 for question in drawn("r-squared")]) < 0.35


def test_wilson_agrees_with_scipy(drawn):
    for question in drawn("wilson"):
        k, n, z = givens(question, "k n z")
        low, high = binomtest(int(k), int(n)).proportion_ci(2 * norm.cdf(z) - 1, "wilson")
        assert_keys(question, centre=(low + high) / 2, half_width=(high - low) / 2, bounds=[low, high])


def test_build_rmse_gap_accepts_what_scikit_learn_does(drawn):
    rng = np.random.default_rng(0)
    for question in drawn("build-rmse-gap", 60):
        n, target, bound = map(int, givens(question, "n mae bound"))
        assert keys(question)["total"] == np.abs(keys(question)["r"]).sum()
        sizes = [
            rng.multinomial(n * target + extra, rng.dirichlet([0.4] * n)) for extra in (0, 0, 0, 0, 0, 1)
        ]
        for r in [keys(question)["r"], *(size * rng.choice([-1, 1], n) for size in sizes)]:
            mae, rmse = errors(r)
            assert accepts(question, r) == (mae == target and rmse > bound + 1e-9), (question.seed, r)


def test_build_negative_r2_accepts_what_scikit_learn_does(drawn):
    rng = np.random.default_rng(0)
    for question in drawn("build-negative-r2", 60):
        [y] = givens(question, "y")
        assert [keys(question)[name] for name in ("mean", "sst")] == pytest.approx([y.mean(), 3 * y.var()])
        shifts = [[a, b, extra - a - b] for extra in (0, 0, 1) for a, b in rng.integers(-6, 7, (3, 2))]
        for predictions in [keys(question)["predictions"], *(y + shifts)]:
            expected = predictions.sum() == y.sum() and r2_score(y, predictions) < 0
            assert accepts(question, predictions) == expected, (question.seed, predictions)
