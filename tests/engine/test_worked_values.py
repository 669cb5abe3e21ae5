"""The course's worked examples, handed to the families as givens."""

import json
import re
from pathlib import Path

import pytest
import sympy

from ardoise_engine.families import catalogue
from ardoise_engine.families.classification import margin_loss
from ardoise_engine.families.regression import line_mse, normal_solve
from ardoise_engine.families.trees import split_gain
from ardoise_engine.families.trees.impurity import Node
from tests.engine.reading import exact

GIVENS = {
    "line-mse": lambda g: line_mse.Given(*(exact(g[name]) for name in "xybw")),
    "normal-solve": lambda g: normal_solve.Given(sympy.Matrix(g["AtA"]), sympy.Matrix(g["Aty"])),
    "split-gain": lambda g: split_gain.Given(
        Node(*map(int, g["left"])), Node(*map(int, g["right"])), g["criterion"]
    ),
    "margin-loss": lambda g: margin_loss.Given(int(g["y"]), exact(g["z"])),
}
PART_IDS = {
    "residual": "residuals",
    "squared residual": "residuals",
    "0/1 loss": "zero_one",
    "0/1 slope": "zero_one_slope",
}
ENTRIES = [
    entry
    for entry in json.loads((Path(__file__).parents[1] / "data/worked_values.json").read_text("utf-8"))
    if entry["family"] in catalogue()
]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry['family']}: {entry['asked']}")
def test_a_worked_value_is_reproduced_exactly(entry):
    question = catalogue()[entry["family"]].question_from(GIVENS[entry["family"]](entry["given"]))
    asked = entry["asked"].split("[")[0]
    part_id = PART_IDS.get(asked) or re.sub(r"\W", "_", asked.lower().removesuffix(" impurity"))
    [value] = [exact(part.expected.key) for part in question.parts if part.id == part_id]
    for index in re.findall(r"\[(\d)\]", entry["asked"]):
        value = value[int(index)]
    if asked == "squared residual":
        value **= 2
    assert question.given == entry["given"]
    assert sympy.simplify(value - exact(entry["exact"])) == 0
