"""The gradient of a quadratic at a point, and the way down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from sympy import Expr, Matrix, symbols

from ardoise_engine.families import draws
from ardoise_engine.families.calculus import at, gradient
from ardoise_engine.families.family import Ask, Family, Sheet, Wrong
from ardoise_engine.families.printing import combination, decimal, vector
from ardoise_engine.figures.plot import Dots, Line, Plot, curve, span, tangent
from ardoise_engine.text import Text

x, y = symbols("x y")

STATEMENT = Text(
    fr=r"""
Soit $f(<<variables>>) = <<f>>$. La descente de gradient remplace le point courant $P$ par $P + \eta\,d$,
avec un pas $\eta > 0$.

Calculez la direction $d$ en $P = <<point>>$, sans la normaliser.
""",
    en=r"""
Let $f(<<variables>>) = <<f>>$. Gradient descent replaces the current point $P$ with $P + \eta\,d$, for a
learning rate $\eta > 0$.

Compute the direction $d$ at $P = <<point>>$, without normalising it.
""",
)
HINTS = (
    Text(
        fr="Dérivez par rapport à une variable à la fois. Le gradient indique la montée.",
        en="Differentiate with respect to one variable at a time. The gradient points uphill.",
    ),
    r"$$d = -\nabla f(P) \qquad \frac{\partial}{\partial x}(a x^2 + c\,xy) = 2ax + cy$$",
)
SOLUTION = Text(
    fr=r"""
On dérive, puis on évalue en $P = <<point>>$.
<<partials>>
Le gradient indique la plus forte montée. Pour descendre, on prend son opposé.
$$d = -\nabla f(P) = <<direction>>$$
""",
    en=r"""
Differentiate, then evaluate at $P = <<point>>$.
<<partials>>
The gradient points steepest uphill. To go down, take its opposite.
$$d = -\nabla f(P) = <<direction>>$$
""",
)
UPHILL = Wrong(
    "uphill",
    Text(
        fr=r"Vous avez donné $\nabla f$, qui indique la montée. La descente suit $-\nabla f$.",
        en=r"You gave $\nabla f$, which points uphill. Descent follows $-\nabla f$.",
    ),
    "gd.update.rule",
)
NO_TWO = Wrong(
    "no 2",
    Text(
        fr="Il manque le facteur 2 : la dérivée de $x^2$ est $2x$.",
        en="The factor 2 is missing: the derivative of $x^2$ is $2x$.",
    ),
    "gd.gradient.partials",
)


@dataclass(frozen=True)
class Given:
    f: Expr
    point: tuple[int, ...]


def draw(rng: Generator) -> Given:
    a, b, c = draws.signed(rng, 1, 3), draws.signed(rng, 1, 3), draws.integer(rng, -3, 3)
    if draws.integer(rng, 1, 6) == 1:
        return Given(a * x**2, (draws.signed(rng, 1, 3),))
    return Given(a * x**2 + b * y**2 + c * x * y, draws.integers(rng, -3, 3, 2))


def build(given: Given) -> Sheet:
    variables = (x, y)[: len(given.point)]
    a, b, c = (given.f.coeff(term) for term in (x**2, y**2, x * y))
    partials = gradient(given.f, variables)
    slope = at(partials, variables, given.point)
    without_two = at(gradient(given.f - (a * x**2 + b * y**2) / 2, variables), variables, given.point)
    is_plane = len(variables) == 2

    def shaped(cells: Matrix) -> Matrix | Expr:
        return cells if is_plane else cells[0]

    def written(cells: Sequence[Expr | int]) -> str:
        return vector(cells) if is_plane else decimal(cells[0])

    names = [rf"\frac{{\partial f}}{{\partial {v}}}" for v in variables] if is_plane else ["f'"]
    anywhere = "" if is_plane else "(x)"
    return Sheet(
        statement=STATEMENT,
        asks=(
            Ask(
                "gradient",
                r"Gradient $\nabla f(P)$",
                shaped(slope),
                {NO_TWO: shaped(without_two)},
                step=True,
                cell_labels=(r"$\partial f / \partial x$", r"$\partial f / \partial y$") if is_plane else (),
            ),
            Ask(
                "direction",
                "Direction $d$",
                shaped(-slope),
                {UPHILL: shaped(slope), NO_TWO: shaped(-without_two)},
                cell_labels=("$d_x$", "$d_y$") if is_plane else (),
                follows="-gradient",
            ),
        ),
        hints=HINTS,
        solution=SOLUTION,
        values={
            "variables": ", ".join(map(str, variables)),
            "f": combination((a, "x^2"), (b, "y^2"), (c, "xy")),
            "point": written(given.point),
            "partials": "\n".join(
                f"$${name}{anywhere} = {combination((partial.coeff(x), 'x'), (partial.coeff(y), 'y'))}"
                rf" \qquad {name}(P) = {value}$$"
                for name, partial, value in zip(names, partials, slope, strict=True)
            ),
            "direction": written(list(-slope)),
        },
        solution_figure=_arrows(given, slope) if is_plane else _parabola(int(a), given.point[0], slope[0]),
    )


def _parabola(a: int, point: int, slope: Expr) -> Plot:
    caption = Text(fr="La courbe de f et sa tangente en P.", en="The curve of f and its tangent at P.")
    marks = (
        Line(curve(lambda xs: a * xs**2, -4, 4)),
        Line(tangent(point, a * point**2, slope, reach=1.5), "ink"),
        Dots([(point, a * point**2)], labels=["P"]),
    )
    return Plot(caption, marks, (-4, 4), span([0, 16 * a]), ("x", "f"))


def _arrows(given: Given, slope: Matrix) -> Plot:
    caption = Text(
        fr="En P, le gradient est perpendiculaire à la courbe de niveau. "
        "Les flèches ne donnent que les directions.",
        en="At P, the gradient is at right angles to the contour. The arrows show directions only.",
    )
    a, b, c = (float(given.f.coeff(term)) for term in (x**2, y**2, x * y))
    point, uphill = np.array(given.point, float), np.array(list(slope), float)
    # Half a turn either side of P. Along a ray f grows as the squared radius, which locates the contour.
    angles = np.arctan2(point[1], point[0]) + np.linspace(-np.pi, np.pi, 145)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    on_rays = a * rays[:, 0] ** 2 + b * rays[:, 1] ** 2 + c * rays.prod(axis=1)
    level = float(at(given.f, (x, y), given.point))
    with np.errstate(all="ignore"):
        contour = rays * np.sqrt(level / on_rays)[:, None] if level else np.array([-9 * point, 9 * point])
        step = 2 * uphill / np.linalg.norm(uphill)
    marks = (
        Line(contour.tolist(), "faint"),
        Line([given.point, (point + step).tolist()], "contrast", dashed=True, arrow=True, name="∇f"),
        Line([given.point, (point - step).tolist()], arrow=True, name="d = −∇f"),
        Dots([given.point], labels=["P"]),
    )
    return Plot(caption, marks, (-5.2, 5.2), (-5.2, 5.2), same_scale=True, height=260)


FAMILY = Family("gradient-at", Text(fr="Gradient en un point", en="Gradient at a point"), draw, build)
