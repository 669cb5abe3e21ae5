from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import PolynomialFeatures

from tests.engine.reading import accepts, assert_keys, givens, keys


def test_poly_features_agrees_with_scikit_learn(drawn):
    for question in drawn("poly-features"):
        x, degree, w, b = givens(question, "x degree w b")
        one, *features = PolynomialFeatures(int(degree)).fit_transform([[x]])[0]
        assert_keys(
            question,
            features=features,
            products=w * features,
            prediction=b * one + np.dot(w, features),
            count=1 + len(features),
        )


def test_pick_model_agrees_with_numpy_and_its_three_cases_are_clear(drawn):
    for question in drawn("pick-model"):
        train, validation = givens(question, "train validation")
        best, under, over = np.argmin(validation), np.argmin(validation - train), np.argmin(train)
        assert_keys(
            question,
            gaps=validation - train,
            deploy=best,
            underfit=under,
            overfit=over,
            ratio=validation[over] / train[over],
        )
        t = train[best]
        assert 1.1 * t < validation[best] <= 1.3 * t + 1e-9
        assert min(train[under] - 2 * t, t / 2 - train[over], validation[over] - 3 * t) > -1e-9


def test_penalty_cost_agrees_with_numpy(drawn):
    for question in drawn("penalty-cost"):
        w, mse, alpha, scale = givens(question, "w mse alpha scale")
        before, after = (np.array([np.linalg.norm(v) ** 2, np.linalg.norm(v, 1)]) for v in (w, scale * w))
        l2, l1 = alpha * before
        assert_keys(question, l2=l2, l1=l1, ridge=mse + l2, lasso=mse + l1, factors=after / before)


def test_ridge_line_agrees_with_scikit_learn(drawn):
    for question in drawn("ridge-line"):
        x, y, alpha = givens(question, "x y alpha")
        fit, stiff = (Ridge(alpha=strength).fit(x[:, None], y) for strength in (len(x) * alpha, 1e15))
        denominator = len(x) * (x.var() + alpha)
        assert_keys(
            question, denominator=denominator, w=fit.coef_[0], b=fit.intercept_, limit=stiff.predict([[9]])[0]
        )


def lasso(a, c, strength):
    return Lasso(strength / (2 * a), fit_intercept=False, tol=1e-12).fit([[1]], [c]).coef_[0]


def test_shrink_agrees_with_scikit_learn(drawn):
    for question in drawn("shrink"):
        a, c, strength = givens(question, "a c lambda")
        ridge = Ridge(strength / a, fit_intercept=False).fit([[1]], [c]).coef_[0]
        threshold = keys(question)["threshold"]
        assert lasso(a, c, threshold) == 0 != lasso(a, c, threshold - 0.01)
        assert_keys(question, slope=-2 * a * c, l2=ridge, l1=lasso(a, c, strength), threshold=threshold)


def test_build_l1_zero_accepts_what_scikit_learn_zeroes(drawn):
    for question in drawn("build-l1-zero", 60):
        a, strength = map(int, givens(question, "a lambda"))
        assert lasso(a, keys(question)["c"], strength) == 0
        assert keys(question)["slope"] == np.polyder(a * np.poly([1, 1]))[-1]
        for sixteenths in (-17, -9, -8, -1, 0, 3, 8, 9, 16):
            c = Fraction(sixteenths * strength, 16 * a)
            assert accepts(question, c) == (c != 0 and lasso(a, float(c), strength) == pytest.approx(0)), (
                a,
                strength,
                c,
            )
