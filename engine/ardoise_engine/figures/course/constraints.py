"""The Lasso and Ridge as the smallest MSE within a region of weights."""

import numpy as np

from ardoise_engine.figures.course.curves import contour
from ardoise_engine.figures.figure import Figure
from ardoise_engine.figures.plot import Dots, Floats, Line, Mark, Plot
from ardoise_engine.text import Text

LEAST_SQUARES = np.array([2.1, 1.0])
COVARIANCE = np.array([[1, -0.25], [-0.25, 1]])
"""Of the two features. Above its minimum, the MSE is this quadratic form of w − LEAST_SQUARES."""


def diamond() -> Figure:
    return Figure(
        Text(
            fr="La plus petite ellipse qui atteint le losange le touche en un sommet, où w₂ = 0. "
            "Sur le disque, aucun des deux poids n’est nul.",
            en="The smallest ellipse that reaches the diamond touches it at a corner, where w₂ = 0. "
            "On the disc, neither weight is zero.",
        ),
        [
            _panel(Text(fr="Lasso : |w₁| + |w₂| ≤ 1", en="Lasso: |w₁| + |w₂| ≤ 1"), power=1),
            _panel(Text(fr="Ridge : w₁² + w₂² ≤ 1", en="Ridge: w₁² + w₂² ≤ 1"), power=2),
        ],
    )


def _panel(title: Text, power: int) -> Plot:
    best = min(_unit_circle(power, sides=1440), key=_excess_mse)
    excess = _excess_mse(best)
    contours = Text(fr="courbes de niveau de la MSE", en="contours of the MSE")
    marks: list[Mark] = [
        Line(_unit_circle(power).tolist(), name=Text(fr="contrainte", en="constraint")),
        Line(contour(LEAST_SQUARES, COVARIANCE, excess), "contrast", dashed=True, name=contours),
        Line(contour(LEAST_SQUARES, COVARIANCE, excess / 4), "contrast", dashed=True),
        Dots([LEAST_SQUARES.tolist()], hollow=True, name=Text(fr="moindres carrés", en="least squares")),
        Dots([best.tolist()], radius=4.5, name="solution"),
    ]
    return Plot(title, marks, (-1.2, 3.6), (-1.2, 2.5), ("w₁", "w₂"), same_scale=True, height=240)


def _excess_mse(w: Floats) -> float:
    return float((w - LEAST_SQUARES) @ COVARIANCE @ (w - LEAST_SQUARES))


def _unit_circle(power: int, sides: int = 72) -> Floats:
    """The weights whose L1 or L2 norm is 1."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(directions / np.linalg.norm(directions, power, axis=1, keepdims=True))
