"""Slopes, gradients and gradient descent."""

import numpy as np

from ardoise_engine.figures.course import models
from ardoise_engine.figures.course.curves import contour
from ardoise_engine.figures.course.data import TOY
from ardoise_engine.figures.figure import Experiment, Figure, Slider
from ardoise_engine.figures.plot import Dots, Floats, Label, Line, Mark, Plot, Tone, curve, paired, tangent
from ardoise_engine.text import Text

STEPS = 20

_DESIGN = models.design(TOY.x)
_SLOPES = (-0.4, 2.6)
_STEP = Text(fr="itération", en="step")


def tangents() -> Figure:
    places = (-2, 0, 2)
    marks: list[Mark] = [
        Line(curve(np.square, -3.2, 3.2)),
        *(Line(tangent(x, x**2, 2 * x, 0.8), "contrast", bold=True) for x in places),
        Dots([(x, x**2) for x in places]),
        Label((-1.1, 4.6), Text(fr="pente −4", en="slope −4")),
        Label((0, -1), Text(fr="pente 0", en="slope 0")),
        Label((1.1, 4.6), Text(fr="pente +4", en="slope +4")),
    ]
    caption = Text(
        fr="La parabole f(x) = x² et trois tangentes : elle descend, s’aplatit, puis remonte.",
        en="The parabola f(x) = x² and three tangents: it falls, levels out, then rises.",
    )
    return Figure(caption, [Plot("", marks, (-3.2, 3.2), (-2, 9), ("x", "f"))])


def gradient() -> Figure:
    point = np.array([2.0, 1.0])
    slope = 2 * point
    marks: list[Mark] = [
        *(Line(contour(np.zeros(2), np.eye(2), level), "faint") for level in (1, 5, 12, 22, 35, 51)),
        Line([point.tolist(), (point + slope).tolist()], "contrast", arrow=True, dashed=True),
        Line([point.tolist(), (point - slope).tolist()], arrow=True),
        Dots([point.tolist()]),
        Label((5, 3.5), Text(fr="∇f = (4 ; 2)", en="∇f = (4, 2)")),
        Label((-1.7, -1.7), "−∇f"),
    ]
    caption = Text(
        fr="Les courbes de niveau de f = x² + y². En (2 ; 1), le gradient leur est perpendiculaire et "
        "s’éloigne du minimum ; son opposé pointe ici vers le minimum.",
        en="The contours of f = x² + y². At (2, 1) the gradient crosses them at right angles, away from "
        "the minimum; here its opposite points towards the minimum.",
    )
    return Figure(caption, [Plot("", marks, (-3, 7), (-2.3, 4.3), same_scale=True)])


def convex() -> Figure:
    def panel(title: Text, f: models.Model) -> Plot:
        x = np.linspace(-3, 3, 121)
        y = f(x)
        is_minimum = (y[1:-1] < y[:-2]) & (y[1:-1] < y[2:])
        marks: list[Mark] = [
            Line(paired(x, y)),
            Dots(paired(x[1:-1][is_minimum], y[1:-1][is_minimum]), "contrast"),
        ]
        return Plot(title, marks, (-3, 3), (-1.5, 5), None, height=110)

    return Figure(
        Text(
            fr="Dans une cuvette, toute descente mène au même minimum. "
            "Ailleurs, il dépend du point de départ.",
            en="In a bowl, every way down leads to the same minimum. Elsewhere, the start decides.",
        ),
        [
            panel(Text(fr="Convexe : un seul minimum", en="Convex: one minimum"), lambda x: 0.6 * x**2 - 1),
            panel(
                Text(fr="Non convexe : des minima locaux", en="Not convex: local minima"),
                lambda x: 0.35 * (x - 0.4) ** 2 - np.cos(3.2 * x),
            ),
        ],
    )


def descent(rate: float = 0.1) -> Figure:
    path = _path(rate)
    best = models.least_squares(TOY)
    marks: list[Mark] = [
        *(
            Line(contour(best, _DESIGN.T @ _DESIGN / len(_DESIGN), level), "faint")
            for level in (0.05, 0.5, 2, 5, 12, 24)
        ),
        Dots([best.tolist()], hollow=True, radius=6, name="minimum"),
    ]
    moving = (
        Line(path.tolist(), "ink"),
        Dots(path.tolist(), "accent", radius=2, name=Text(fr="itérations", en="steps")),
        Dots([path[-1].tolist()], "contrast", name=Text(fr="arrivée", en="last step")),
    )
    target = Line([(0, best[1]), (STEPS, best[1])], "faint", dashed=True)
    slopes = Line(paired(range(STEPS + 1), path[:, 1]))
    (b, w), cost = path[-1], _cost(path[-1])
    return Figure(
        Text(
            fr=f"Les courbes de niveau de la MSE d’une droite, sur quatre points, et {STEPS} itérations "
            "depuis (0 ; 0). Un grand pas saute d’un flanc à l’autre de la vallée.",
            en=f"The contours of a line’s MSE on four points, and {STEPS} steps from (0, 0). "
            "A large learning rate jumps from one side of the valley to the other.",
        ),
        [
            Plot("", marks, (-0.7, 1.7), _SLOPES, ("b", "w"), height=200, moving=moving),
            Plot("", [target], (0, STEPS), _SLOPES, (_STEP, "w"), height=135, moving=[slopes]),
        ],
        Experiment(
            Text(fr="Cherchez le pas où la descente diverge.", en="Find the rate at which descent diverges."),
            [Slider("rate", Text(fr="Pas η", en="Learning rate η"), rate, 0.005, 0.15, 0.005)],
            rows=[("b", [b]), ("w", [w]), ("MSE", [cost])],
            columns=[Text(fr="À l’arrivée", en="At the last step")],
            given={"x": TOY.x.tolist(), "y": TOY.y.tolist(), "steps": STEPS},
        ),
    )


def rates() -> Figure:
    def line(rate: float, tone: Tone, name: Text) -> Line:
        costs = map(_cost, _path(rate))
        return Line(paired(range(STEPS + 1), costs), tone, dashed=tone == "contrast", name=name)

    marks: list[Mark] = [
        line(0.01, "ink", Text(fr="η = 0,01", en="η = 0.01")),
        line(0.1, "accent", Text(fr="η = 0,1", en="η = 0.1")),
        line(0.15, "contrast", Text(fr="η = 0,15", en="η = 0.15")),
    ]
    caption = Text(
        fr="La MSE au fil des itérations, en échelle logarithmique : un pas lent, un bon, un qui explose.",
        en="The MSE step by step, on a log scale: one rate is slow, one is good and one explodes.",
    )
    axes = _STEP, "MSE"
    return Figure(caption, [Plot("", marks, (0, STEPS), (0.1, 1000), axes, log_y=True)])


def _cost(theta: Floats) -> float:
    return float(np.mean((TOY.y - _DESIGN @ theta) ** 2))


def _path(rate: float) -> Floats:
    path = [np.zeros(2)]
    for _ in range(STEPS):
        slope = -2 / len(_DESIGN) * _DESIGN.T @ (TOY.y - _DESIGN @ path[-1])
        path.append(path[-1] - rate * slope)
    return np.array(path)
