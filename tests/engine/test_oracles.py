"""Each family against a library that shares no code with it."""

import numpy as np
from pytest import approx  # noqa: PT013
from scipy.special import expit
from sklearn.dummy import DummyClassifier
from sklearn.metrics import hinge_loss, mean_squared_error, zero_one_loss
from sklearn.tree import DecisionTreeClassifier

from tests.engine.reading import floats, keys


def test_line_mse_agrees_with_scikit_learn(drawn):
    for question in drawn("line-mse"):
        x, y, b, w = (floats(question.given[name]) for name in "xybw")
        predicted = np.polyval([w, b], x)
        mse = mean_squared_error(y, predicted)
        key = keys(question)
        assert key["residuals"] == approx(y - predicted)
        assert (key["sse"], key["mse"]) == approx((len(x) * mse, mse))
        assert np.abs(y - predicted).max() <= 3


def test_normal_solve_agrees_with_numpy(drawn):
    for question in drawn("normal-solve"):
        matrix, vector = floats(question.given["AtA"]), floats(question.given["Aty"])
        key = keys(question)
        assert key["det"] == approx(np.linalg.det(matrix))
        assert key["inverse"] == approx(np.linalg.inv(matrix))
        assert key["theta"] == approx(np.linalg.solve(matrix, vector), abs=1e-9)


def impurities(left, right, criterion):
    """Of the parent and of each child."""
    side, label, count = np.array([0, 0, 1, 1]), np.array([1, 0, 1, 0]), np.array([*left, *right], int)
    x, y = side.repeat(count)[:, None], label.repeat(count)
    if criterion != "error":
        return DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(x, y).tree_.impurity
    nodes = (x[:, 0] >= 0, x[:, 0] == 0, x[:, 0] == 1)
    vote = DummyClassifier(strategy="most_frequent")
    return [1 - vote.fit(x[node], y[node]).score(x[node], y[node]) for node in nodes]


def test_split_gain_agrees_with_scikit_learn(drawn):
    questions = drawn("split-gain")
    assert {question.given["criterion"] for question in questions} == {"error", "gini", "entropy"}
    for question in questions:
        counts = floats([question.given["left"], question.given["right"]])
        parent, left, right = impurities(*counts, question.given["criterion"])
        weighted = np.average([left, right], weights=counts.sum(axis=1))
        assert keys(question) == approx(
            {"parent": parent, "left": left, "right": right, "weighted": weighted, "gain": parent - weighted}
        )


def test_margin_loss_agrees_with_numpy_scipy_and_scikit_learn(drawn):
    def hinge(y, z):
        # Both labels, because hinge_loss is wrong when every label is +1.
        return hinge_loss([y, -y], [z, -z])

    for question in drawn("margin-loss"):
        y, z = floats(question.given["y"]), floats(question.given["z"])
        nudged = z + y * 2**-10
        assert keys(question) == approx(
            {
                "margin": y * z,
                "zero_one": zero_one_loss([y], [np.sign(z)]),
                "zero_one_slope": zero_one_loss([np.sign(z)], [np.sign(nudged)]),
                "hinge": hinge(y, z),
                "hinge_slope": (hinge(y, nudged) - hinge(y, z)) * 2**10,
                "log_loss": np.logaddexp(0, -y * z),
                "log_loss_slope": -expit(-y * z),
            }
        )
