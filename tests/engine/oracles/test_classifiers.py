import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.metrics import brier_score_loss, hinge_loss, log_loss, zero_one_loss
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.svm import SVC

from tests.engine.reading import assert_keys, floats, givens, keys


def test_margin_loss_agrees_with_numpy_scipy_and_scikit_learn(drawn):
    def hinge(y, z):
        # Both labels, because hinge_loss is wrong when every label is +1.
        return hinge_loss([y, -y], [z, -z])

    for question in drawn("margin-loss", 300):
        y, z = floats(question.given["y"]), floats(question.given["z"])
        nudged = z + y * 2**-10
        assert keys(question) == pytest.approx(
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


def test_logit_gradient_agrees_with_central_differences(drawn):
    def slope(f, x):
        return (f(x + 1e-6) - f(x - 1e-6)) / 2e-6

    def check(question, p, y):
        def through_sigmoid(loss):
            return slope(lambda z: loss([y], [expit(z)], labels=[0, 1]), logit(p))

        assert_keys(
            question,
            1e-5,
            outer=slope(lambda q: log_loss([y], [q], labels=[0, 1]), p),
            stage=slope(expit, logit(p)),
            log_loss=through_sigmoid(log_loss),
            squared=through_sigmoid(brier_score_loss),
        )

    for question in {question.statement: question for question in drawn("logit-gradient")}.values():
        check(question, *givens(question, "p y"))


def option(question, points):
    return [label.en for label in question.required[0].options].index(
        ", ".join("PQR"[i] for i in sorted(points))
    )


def test_svm_margin_agrees_with_numpy_and_scikit_learn(drawn):
    for question in drawn("svm-margin"):
        x, y, w, b, c = givens(question, "x y w b C")
        scores, norm = x @ w + b, np.linalg.norm(w)
        assert sorted(np.digitize(y * scores, [0, 1])) == [0, 1, 2]
        assert_keys(
            question,
            margins=y * scores,
            norm=norm,
            inside=option(question, np.flatnonzero(y * scores <= 1)),
            width=2 / norm,
            objective=norm**2 / 2 + c * len(y) * hinge_loss(y, scores),
        )


def test_svm_dual_agrees_with_a_fitted_svm(drawn):
    for question in drawn("svm-dual"):
        x, y, alpha = givens(question, "x y alpha")
        fit = SVC(kernel="linear", C=1e6, tol=1e-9).fit(x, y)
        assert abs(fit.dual_coef_[0]) == pytest.approx(alpha[fit.support_])
        signed = np.zeros(len(y))
        signed[fit.support_] = fit.dual_coef_[0]
        assert_keys(
            question,
            1e-5,
            signed=signed,
            support=option(question, fit.support_),
            w=fit.coef_[0],
            b=fit.intercept_[0],
        )


def test_kernel_value_agrees_with_scikit_learn(drawn):
    for question in drawn("kernel-value"):
        u, v, gamma = givens(question, "u v gamma")
        s = euclidean_distances([u], [v], squared=True)[0, 0]
        assert_keys(question, gap=u - v, s=s, kernel=rbf_kernel([u], [v], gamma)[0, 0])
