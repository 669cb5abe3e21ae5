import numpy as np
import pytest
import sympy as sp
from numpy.polynomial import Legendre
from scipy.optimize import minimize, minimize_scalar
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.metrics import mean_squared_error, root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from ardoise_engine.figures.course.data import sine
from tests.course.working import X, Y, exact, fraction, works

TRAINING, VALIDATION = sine()
theta, strength = sp.symbols("theta lambda", real=True)
LOSS = (theta - 1) ** 2


def ridge(features, alpha, targets=Y):
    return Ridge(len(targets) * alpha).fit(features, targets)


def penalised_slope(alpha, penalty):
    def objective(line):
        return np.mean((Y - line[0] - line[1] * X) ** 2) + alpha * penalty(line[1])

    return minimize(objective, [0, 1], method="Nelder-Mead", tol=1e-10).x[1]


def minimiser(objective):
    return minimize_scalar(sp.lambdify(theta, objective), bounds=(-2, 2), options={"xatol": 1e-10}).x


def validation_rmse(degree, alpha):
    if alpha == 0:
        predicted = Legendre.fit(TRAINING.x, TRAINING.y, degree)(VALIDATION.x)
    else:
        powers = PolynomialFeatures(degree, include_bias=False)
        model = make_pipeline(powers, StandardScaler(), Ridge(len(TRAINING.y) * alpha))
        predicted = model.fit(TRAINING.x[:, None], TRAINING.y).predict(VALIDATION.x[:, None])
    return root_mean_squared_error(VALIDATION.y, predicted)


def correlated_pair():
    first, noise = np.random.default_rng(0).normal(size=(2, 200))
    return np.column_stack([first, first + 0.1 * noise])


def check_ridge_slope():
    alpha = 0.3
    (s_xx, s_xy), _ = np.cov(X, Y, bias=True) * len(X)
    slope = penalised_slope(alpha, np.square)
    assert s_xy / (s_xx + len(X) * alpha) == pytest.approx(slope)
    assert Ridge(len(X) * alpha).fit(X[:, None], Y).coef_[0] == pytest.approx(slope)


def check_lasso_takes_half_of_alpha():
    alpha = 0.3
    assert Lasso(alpha / 2).fit(X[:, None], Y).coef_[0] == pytest.approx(penalised_slope(alpha, abs))


def l1_threshold():
    threshold = abs(LOSS.diff(theta).subs(theta, 0))
    for tried in 0.5, 1.9, threshold, 8:
        expected = float(max(0, 1 - tried / 2))
        assert minimiser(LOSS + tried * abs(theta)) == pytest.approx(expected, abs=1e-6)
    return threshold


def l2_minimiser():
    (solution,) = sp.solve((LOSS + strength * theta**2).diff(theta), theta)
    assert solution == 1 / (1 + strength)
    return solution


@works("lesson.pen.ridge")
def spring():
    check_ridge_slope()
    assert ridge(X[:, None], 0).coef_ == pytest.approx(LinearRegression().fit(X[:, None], Y).coef_)
    assert ridge(X[:, None], 1e9).predict(X[:, None]) == pytest.approx(Y.mean())
    assert (2 * theta) ** 2 / theta**2 == 4
    yield rf"restoring force ${(theta**2).diff(theta) / theta}\alpha w$"
    yield "doubling a weight quadruples"
    yield r"S_{xy} / (S_{xx} + n\alpha)"


@works("lesson.pen.choose-alpha")
def errors_by_alpha():
    degree = 15
    yield f"of degree {degree}"
    for alpha in 0, 0.001, 1:
        yield f"| ${alpha}$ | ${validation_rmse(degree, alpha):.3g}$ |"
    yield f"scores ${min(validation_rmse(lower, 0) for lower in range(1, degree + 1)):.3f}$"
    yield f"On {len(VALIDATION.y)} validation points"


@works("lesson.pen.lasso")
def conventions_of_scikit_learn():
    check_ridge_slope()
    check_lasso_takes_half_of_alpha()
    yield r"$n\alpha$ in `Ridge`, and $\alpha / 2$ in `Lasso`"


@works("lesson.pen.path")
def both_paths():
    l2_minimiser()
    yield f"slope at zero is ${LOSS.diff(theta).subs(theta, 0)}$"
    yield r"1 / (1 + \lambda)"
    yield rf"$1 - \lambda / 2$ up to $\lambda = {l1_threshold()}$"


@works("pen.ridge.intercept")
def shifting_the_target():
    shift = 100
    for model in Ridge(1), Lasso(0.1):
        before = model.fit(X[:, None], Y).predict(X[:, None])
        assert model.fit(X[:, None], Y + shift).predict(X[:, None]) == pytest.approx(before + shift)
    yield "leave the intercept unpenalised"


@works("pen.extremes.infinite")
def only_the_intercept_is_left():
    assert ridge(X[:, None], 1e9).predict(X[:, None]) == pytest.approx(Y.mean())
    yield r"**The mean** $\bar y$"


@works("pen.balance.optimum")
def slope_of_the_mse_at_the_optimum():
    alpha = 0.3
    fit = ridge(X[:, None], alpha)
    mse = ((Y - fit.intercept_ - theta * X) ** 2).sum() / len(X)
    factor = mse.diff(theta).subs(theta, fit.coef_[0]) / (alpha * fit.coef_[0])
    yield rf"[x] ${exact(factor)}\alpha w$"
    yield rf"[ ] ${(theta**2).diff(theta) / theta}\alpha w$"


@works("pen.ridge.slope")
def ridge_slope():
    check_ridge_slope()
    yield r"\frac{S_{xy}}{S_{xx} + n\alpha}"
    yield r"its `alpha` is our $n\alpha$"


@works("pen.ridge.collinear")
def twin_columns():
    first, second = ridge(np.column_stack([X, X]), 0.3).coef_
    assert first == pytest.approx(second)
    yield "**Equally**"


@works("pen.ridge.one-weight")
def a_weight_that_grows():
    features = correlated_pair()
    weak, strong = (ridge(features, alpha, features @ [3, 0.1]).coef_ for alpha in (0.001, 0.1))
    assert np.linalg.norm(strong) < np.linalg.norm(weak)
    assert strong[1] > weak[1] > 0
    yield "a small weight may grow"


@works("pen.choose-alpha.training")
def best_alpha_in_training():
    def training_mse(alpha):
        return mean_squared_error(Y, ridge(X[:, None], alpha).predict(X[:, None]))

    yield rf"Always $\alpha = {min((1, 0.1, 0.001, 0), key=training_mse)}$"


@works("pen.standardise.units")
def metres_to_kilometres():
    metres, kilometres = X[:, None], X[:, None] / 1000

    def spread(features, alpha):
        return ridge(features, alpha).predict(features).std()

    assert spread(kilometres, 0) == pytest.approx(spread(metres, 0))
    assert spread(kilometres, 0.3) < spread(metres, 0.3)
    assert ridge(kilometres, 0).coef_ / ridge(metres, 0).coef_ == pytest.approx(1000)
    yield "[x] It falls"
    yield "a thousand times larger"


@works("pen.quadratic.doubling")
def doubling_a_weight():
    under_ridge, under_lasso = (
        penalty.subs(theta, 2 * theta) / penalty for penalty in (theta**2, abs(theta))
    )
    yield f"multiplied by {under_ridge}** under Ridge, and by {under_lasso} under Lasso"


@works("pen.lasso.zero-weight", "pen.which.elastic-net")
def lasso_drops_a_correlated_feature():
    features = correlated_pair()
    targets = features[:, 0]
    assert np.count_nonzero(Lasso(0.1).fit(features, targets).coef_) == 1
    assert np.count_nonzero(ElasticNet(0.1).fit(features, targets).coef_) == 2
    yield "correlated features"


@works("pen.lasso.library")
def lasso_convention():
    check_lasso_takes_half_of_alpha()
    yield r"a = \alpha / 2"


@works("pen.l1-wall.equality")
def pull_equal_to_the_penalty():
    slope, coefficient = -3, 3
    for curved in theta**2, sp.exp(theta) - theta:
        assert minimiser(curved + slope * theta + coefficient * abs(theta)) == pytest.approx(0, abs=1e-6)
    yield f"L'(0) = {slope}"
    yield rf"L(\theta) + {coefficient}|\theta|"
    yield r"[x] At $\theta = 0$"


@works("pen.path.l2-minimiser")
def never_zero():
    large = 8
    assert minimiser(LOSS + large * theta**2) == pytest.approx(float(l2_minimiser().subs(strength, large)))
    yield r"\dfrac{1}{1 + \lambda}"
    yield rf"$\lambda = {large}$, ${fraction(l2_minimiser().subs(strength, large))}$ is left"


@works("pen.path.l1-threshold")
def smallest_strength_that_gives_zero():
    yield rf"$\lambda = {l1_threshold()}$, because the loss has slope ${LOSS.diff(theta).subs(theta, 0)}$"
    yield r"\theta = 1 - \lambda/2"


@works("pen.l1-wall.descent")
def hopping_over_the_kink():
    slope, path = sp.lambdify(theta, (LOSS + 3 * abs(theta)).diff(theta)), [1.0]
    for _ in range(200):
        path.append(path[-1] - 0.05 * slope(path[-1]))
    assert set(np.sign(path[-20:])) == {-1, 1}
    yield "hops from one side of zero to the other"


@works("pen.which.sparse")
def few_features_matter():
    count, useful = 500, 10
    rng = np.random.default_rng(0)
    features = rng.normal(size=(200, count))
    targets = features[:, :useful].sum(axis=1) + rng.normal(0, 0.1, len(features))
    assert list(np.flatnonzero(Lasso(0.2).fit(features, targets).coef_)) == list(range(useful))
    assert ridge(features, 0.2, targets).coef_.all()
    yield f"ten of your {count} features"
