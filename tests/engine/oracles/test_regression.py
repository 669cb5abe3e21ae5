import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.utils.multiclass import type_of_target

from ardoise_engine.families.regression import task_type
from ardoise_engine.families.regression.scenarios import SCENARIOS
from tests.engine.reading import assert_keys, floats, givens, keys


def test_line_mse_agrees_with_scikit_learn(drawn):
    for question in drawn("line-mse", 300):
        x, y, b, w = (floats(question.given[name]) for name in "xybw")
        predicted = np.polyval([w, b], x)
        mse = mean_squared_error(y, predicted)
        key = keys(question)
        assert key["residuals"] == pytest.approx(y - predicted)
        assert (key["sse"], key["mse"]) == pytest.approx((len(x) * mse, mse))
        assert np.abs(y - predicted).max() <= 3


def test_normal_solve_agrees_with_numpy(drawn):
    for question in drawn("normal-solve", 300):
        matrix, vector = floats(question.given["AtA"]), floats(question.given["Aty"])
        key = keys(question)
        assert key["det"] == pytest.approx(np.linalg.det(matrix))
        assert key["inverse"] == pytest.approx(np.linalg.inv(matrix))
        assert key["theta"] == pytest.approx(np.linalg.solve(matrix, vector), abs=1e-9)


def test_linear_predict_agrees_with_numpy(drawn):
    for question in drawn("linear-predict"):
        b, w, x, y = givens(question, "b w x y")
        assert_keys(question, products=w * x, prediction=b + np.dot(w, x), residual=y - b - np.dot(w, x))


def test_weight_change_is_a_difference_of_predictions(drawn):
    for question in drawn("weight-change"):
        b, w, dx = givens(question, "b w dx")
        x = np.array([7, -3])
        assert_keys(question, effects=w * dx, change=(b + np.dot(w, x + dx)) - (b + np.dot(w, x)))


def test_ols_line_agrees_with_scikit_learn(drawn):
    for question in drawn("ols-line"):
        x, y = givens(question, "x y")
        fit, (sxx, sxy) = LinearRegression().fit(x[:, None], y), len(x) * np.cov(x, y, bias=True)[0]
        assert_keys(question, means=[x.mean(), y.mean()], sxx=sxx, sxy=sxy, w=fit.coef_[0], b=fit.intercept_)


def test_normal_blocks_agrees_with_numpy(drawn):
    for question in drawn("normal-blocks"):
        x, y = givens(question, "x y")
        a = np.vander(x, 2, increasing=True)
        assert_keys(question, sums=[x.sum(), x @ x, y.sum(), x @ y], AtA=a.T @ a, Aty=a.T @ y)


def test_task_type_agrees_with_scikit_learn_on_the_values_it_shows():
    for target, scenario in SCENARIOS.items():
        values = [value for value in scenario.values.en.split(", ") if value != "…"]
        sample = [float(value) for value in values] if "." in scenario.values.en else values
        question = task_type.FAMILY.question_from(task_type.Given(target))
        task = question.given["options"][int(keys(question)["task"])]
        assert task == type_of_target(sample).replace("continuous", "regression"), target
