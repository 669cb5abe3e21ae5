"""A few points, a line through them, and its mean squared error."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.random import Generator
from sympy import Expr, Matrix, Rational, expand, symbols

from ardoise_engine.families import draws
from ardoise_engine.families.calculus import at
from ardoise_engine.families.printing import combination, table
from ardoise_engine.figures.plot import Dots, Line, Mark, Plot, Point, span
from ardoise_engine.text import Text

THETA = b, w = symbols("b w")
_POINT = x, y = symbols("x y")
_SQUARED_ERROR = expand((y - (b + w * x)) ** 2)


@dataclass(frozen=True)
class Data:
    x: tuple[int, ...]
    y: tuple[int, ...]

    @property
    def n(self) -> int:
        return len(self.x)

    @property
    def points(self) -> list[tuple[int, int]]:
        return list(zip(self.x, self.y, strict=True))

    @property
    def table(self) -> str:
        return table(["x", *self.x], ["y", *self.y])


def mean(values: Sequence[Expr | int]) -> Rational:
    return Rational(sum(values), len(values))


def deviations(values: Sequence[int]) -> Matrix:
    centre = mean(values)
    return Matrix([value - centre for value in values])


def covariation(u: Sequence[int], v: Sequence[int]) -> Rational:
    """Sxy for x and y, Sxx for x and x."""
    return sum(ui * vi for ui, vi in zip(u, v, strict=True)) - len(u) * mean(u) * mean(v)


def design(xs: Sequence[int]) -> Matrix:
    return Matrix([[1, xi] for xi in xs])


def predictions(xs: Sequence[int], theta: Sequence[Expr]) -> list[Expr]:
    return [theta[0] + theta[1] * xi for xi in xs]


def residuals(data: Data, theta: Sequence[Expr]) -> Matrix:
    return Matrix(data.y) - Matrix(predictions(data.x, theta))


def mse(data: Data) -> Expr:
    """As a function of b and w."""
    return sum(at(_SQUARED_ERROR, _POINT, point) for point in data.points) / data.n


def draw_data(rng: Generator) -> Data | None:
    """Three to five points that slope but are not aligned, with means that are multiples of a half."""
    n = draws.integer(rng, 3, 5)
    xs, ys = draws.distinct_integers(rng, 0, 6, n), draws.integers(rng, -3, 9, n)
    if 2 * sum(xs) % n or 2 * sum(ys) % n:
        return None
    is_scattered = 0 < covariation(xs, ys) ** 2 < covariation(xs, xs) * covariation(ys, ys)
    return Data(xs, ys) if is_scattered else None


def line_tex(intercept: Expr, slope: Expr) -> str:
    return combination((intercept, ""), (slope, "x"))


def model_tex(intercept: Expr, weights: Sequence[Expr]) -> str:
    return combination((intercept, ""), *((weight, f"x_{j + 1}") for j, weight in enumerate(weights)))


def line_points(theta: Sequence[Expr]) -> list[Point]:
    ends = (-2, 8)
    return list(zip(ends, predictions(ends, theta), strict=True))


def scatter(caption: Text, data: Data, *marks: Mark, also: Sequence[Expr] = ()) -> Plot:
    """The points over the marks. `also` are heights to keep in view."""
    return Plot(caption, [*marks, Dots(data.points)], span(data.x), span([*data.y, *also]))


def residual_plot(data: Data, theta: Sequence[Expr]) -> Plot:
    caption = Text(
        fr="Les points et la droite. Chaque résidu est un écart vertical, en pointillés.",
        en="The points and the line. Each residual is a vertical gap, shown dashed.",
    )
    predicted = predictions(data.x, theta)
    gaps = [
        Line([(xi, yi), (xi, height)], "contrast", dashed=True)
        for (xi, yi), height in zip(data.points, predicted, strict=True)
    ]
    return scatter(caption, data, Line(line_points(theta)), *gaps, also=predicted)
