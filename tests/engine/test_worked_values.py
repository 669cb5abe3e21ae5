"""The course's worked examples, handed to the families as givens, or to the mathematics that they use."""

import json
import re
from pathlib import Path

import pytest
import sympy
from sympy import Matrix, Rational

from ardoise_engine.families import calculus, catalogue
from ardoise_engine.families.classification import margin_loss
from ardoise_engine.families.descent import gd_stability, gradient_at
from ardoise_engine.families.evaluation import errors, mae_rmse, r_squared, wilson
from ardoise_engine.families.fitting import penalty_cost, pick_model, poly_features, ridge_line, shrink
from ardoise_engine.families.regression import (
    line_mse,
    linear_predict,
    lines,
    normal_solve,
    task_type,
    weight_change,
)
from ardoise_engine.families.trees import split_compare, split_gain
from ardoise_engine.families.trees.impurity import Mix, Node, Split
from tests.engine.reading import exact

ENTRIES = json.loads((Path(__file__).parents[1] / "data/worked_values.json").read_text("utf-8"))
# Givens that an example leaves open, since its value does not depend on them.
ONE = Rational(1)
GIVENS = {
    "gradient-at": gradient_at.Given,
    "line-mse": line_mse.Given,
    "linear-predict": linear_predict.Given,
    "mae-rmse": mae_rmse.Given,
    "margin-loss": margin_loss.Given,
    "node-impurity": lambda p: Mix(p, p.q),
    "node-loss": lambda p: Mix(p, p.q),
    "normal-blocks": lines.Data,
    "normal-solve": lambda **blocks: normal_solve.Given(*map(Matrix, blocks.values())),
    "ols-line": lines.Data,
    "parent-mix": lambda left, right: Split(Node(*left), Node(*right)),
    "penalty-cost": lambda scale: penalty_cost.Given((3, -1), 2, ONE, ONE, scale),
    "pick-model": lambda train, validation, options="AB": pick_model.Given(
        train, validation, "degree", options
    ),
    "poly-features": lambda x, degree: poly_features.Given(x, degree, (1,) * degree, 1),
    "r-squared": r_squared.Given,
    "ridge-line": lambda x, y: ridge_line.Given(x, y, ONE),
    "shrink": lambda a, c, **strength: shrink.Given(a, c, strength.get("lambda", ONE)),
    "split-compare": split_compare.Given,
    "split-gain": lambda left, right, criterion: split_gain.Given(Node(*left), Node(*right), criterion),
    "task-type": task_type.Given,
    "weight-change": lambda w, dx: weight_change.Given(ONE, w, tuple(map(int, dx))),
    "wilson": wilson.Given,
}
PART_IDS = {
    "residual": ("residual", "residuals"),
    "0/1 loss": "zero_one",
    "0/1 slope": "zero_one_slope",
    "derivative": "gradient",
    "product": "products",
    "feature": "features",
    "Gini/Brier": "ratio",
    "model to deploy": "deploy",
    "degree to deploy": "deploy",
    "underfit model": "underfit",
    "overfit model": "overfit",
    "prediction as alpha tends to infinity": "limit",
    "prediction change": "change",
    "L1 threshold": "threshold",
    "L1 minimiser": "l1",
    "L2 minimiser": "l2",
}
CELLS = {
    "mean x": ("means", 0),
    "mean y": ("means", 1),
    "pL": ("shares", 0),
    "pR": ("shares", 1),
    "lower": ("bounds", 0),
    "upper": ("bounds", 1),
    "L2 penalty factor": ("factors", 0),
}


def parsed(given):
    words = ("criterion", "options", "target")
    return {name: value if name in words else exact(value) for name, value in given.items()}


def from_question(family, given, asked):
    question = catalogue()[family].question_from(GIVENS[family](**given))
    assert parsed({name: question.given[name] for name in given}) == given
    keys = {part.id.lower(): exact(part.expected.key) for part in question.parts}
    if asked in CELLS:
        name, index = CELLS[asked]
        return keys[name][index]
    names = PART_IDS.get(asked) or re.sub(r"\W", "_", asked.lower().removesuffix(" impurity"))
    [value] = [keys[name] for name in ([names] if isinstance(names, str) else names) if name in keys]
    return value


def descent(asked, x, y, start, eta, steps):
    """Up to 300 steps, which no question asks for."""
    cost = lines.mse(lines.Data(x, y))
    *_, before, theta = calculus.descend(cost, lines.THETA, start, eta, int(steps))
    slope = calculus.at(calculus.gradient(cost, lines.THETA), lines.THETA, before)
    return {"gradient used in last step": slope, "theta": theta, "J": calculus.at(cost, lines.THETA, theta)}[
        asked
    ]


def stability(hessian, eta=None, options=()):
    """With two parameters, where the questions have one."""
    curvature = gd_stability.curvature(hessian)
    return (
        options.index(gd_stability.fate(1 - eta * curvature)) if eta else gd_stability.rate_limit(curvature)
    )


def working(family, given, asked):
    """The values that are no part's key, but a line of a solution or the reverse of a question."""
    match family, asked:
        case "gd-step", _:
            return descent(asked, **given)
        case "gd-stability", _:
            return stability(**given)
        case "line-mse", "squared residual":
            return [r**2 for r in from_question(family, given, "residual")]
        case "ols-line", _ if "deviation" in asked:
            u, v = lines.deviations(given["x"]), lines.deviations(given["y"])
            products = {
                "deviation product": u.multiply_elementwise(v),
                "squared x deviation": u.multiply_elementwise(u),
            }
            return {"x deviation": u, "y deviation": v, **products}[asked]
        case "r-squared", "SSE/SST":
            r2, ratio = given["R2"] if "R2" in given else from_question(family, given, "R2"), sympy.Dummy()
            return sympy.solve(errors.r_squared(ratio, 1) - r2, ratio)[0]
        case "pick-model", "alpha to deploy":
            return pick_model.argmin(given["validation"])
        case "pick-model", "train/train":
            return pick_model.ratios(given["train"], given["train"][::-1])
        case "pick-model", "validation/validation":
            return pick_model.ratios(given["validation"], given["validation"][::-1])
    return None


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry['family']}: {entry['asked']}")
def test_a_worked_value_is_reproduced_exactly(entry):
    given = parsed(entry["given"])
    asked = re.sub(r"\[\d\]| \(.*\)", "", entry["asked"])
    value = working(entry["family"], given, asked)
    if value is None:
        value = from_question(entry["family"], given, asked)
    for index in re.findall(r"\[(\d)\]", entry["asked"].split("/")[0]):
        value = value[int(index)]
    assert sympy.simplify(value - exact(entry["exact"])) == 0
