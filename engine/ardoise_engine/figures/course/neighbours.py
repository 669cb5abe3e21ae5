"""Nearest neighbours: the boundary that a vote draws, and distances in high dimension."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import RandomState

from ardoise_engine.figures.figure import Figure
from ardoise_engine.figures.plot import FAR, Dots, Floats, Line, Mark, Plot, Point, paired
from ardoise_engine.text import Text

_MISLABELLED = [8, 38, 41]
_GAP = (np.nan, np.nan)


def neighbours() -> Figure:
    grid = np.array(list(product(np.linspace(-3.6, 3.6, 10), np.linspace(-1.8, 1.8, 5))))
    points = grid + RandomState(3).uniform(-0.33, 0.33, grid.shape)
    labels = np.sign(points @ [1, -0.6])
    labels[_MISLABELLED] *= -1
    dots = [
        Dots(points[labels > 0].tolist(), radius=2.6, name=Text(fr="positif", en="positive")),
        Dots(
            points[labels < 0].tolist(),
            "contrast",
            hollow=True,
            radius=2.6,
            name=Text(fr="négatif", en="negative"),
        ),
    ]

    def panel(k: int) -> Plot:
        boundary = Line(
            list(_boundary(points, labels, k)), "accent", name=Text(fr="frontière", en="boundary")
        )
        return Plot(f"k = {k}", [boundary, *dots], (-4, 4), (-2.3, 2.3), None, same_scale=True, height=190)

    caption = Text(
        fr="Les mêmes 50 exemples synthétiques, dont trois mal étiquetés. Avec un seul voisin, "
        "chacun des trois impose sa classe autour de lui. Avec 15, ils sont mis en minorité.",
        en="The same 50 synthetic examples, three of them mislabelled. With one neighbour, "
        "each of the three gets a patch of its own. With 15, they are outvoted.",
    )
    return Figure(caption, [panel(1), panel(15)])


def _boundary(points: Floats, labels: Floats, k: int) -> Iterator[Point]:
    """The vote turns where k - 1 neighbours tie, and two opposite examples vie for the last place."""
    pairs = list(product(np.flatnonzero(labels > 0), np.flatnonzero(labels < 0)))
    # Each row below is about one pair, a and b, and the other examples.
    a, b = points[np.transpose(pairs)]
    is_other = (np.arange(len(points)) != np.array(pairs)[..., None]).all(axis=1)
    others = np.nonzero(is_other)[1].reshape(len(pairs), -1)
    middle, along = (a + b) / 2, (b - a)[:, ::-1] * [-1, 1] / np.linalg.norm(a - b, axis=1, keepdims=True)
    # At middle + t * along, an example is nearer than both a and b when offset < t * slope.
    rest = points[others] - middle[:, None]
    offset = np.sum(rest**2, axis=2) - np.sum((a - middle) ** 2, axis=1, keepdims=True)
    slope = 2 * np.sum(rest * along[:, None], axis=2)
    order = np.argsort(offset / slope)
    ends = np.clip(np.pad(np.sort(offset / slope), ((0, 0), (1, 1)), constant_values=(-FAR, FAR)), -FAR, FAR)

    def of_nearer(weights: Floats) -> Floats:
        """Their sum between two ends. As t grows, one example joins them or leaves them at each end."""
        first = np.sum(weights * (slope < 0), axis=1, keepdims=True)
        changes = np.take_along_axis(weights * np.sign(slope), order, axis=1)
        return np.cumsum(np.hstack([first, changes]), axis=1)

    is_tie = (of_nearer(np.ones_like(slope)) == k - 1) & (of_nearer(labels[others]) == 0)
    for pair, start in np.argwhere(is_tie & (np.diff(ends) > 0)):
        yield from (middle[pair] + np.outer(ends[pair, start : start + 2], along[pair])).tolist()
        yield _GAP


def distances() -> Figure:
    dimensions = np.array([1, 2, 5, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200])
    rng = RandomState(0)
    examples, queries = rng.uniform(size=(500, dimensions[-1])), rng.uniform(size=(20, dimensions[-1]))
    lengths = np.array(
        [np.sqrt(np.cumsum((examples - query) ** 2, axis=1)[:, dimensions - 1]) for query in queries]
    )
    ratios = np.mean(lengths.min(axis=1) / lengths.max(axis=1), axis=0)
    marks: list[Mark] = [
        Line([(0, 1), (dimensions[-1], 1)], "faint", dashed=True),
        Line(paired(dimensions, ratios)),
    ]
    caption = Text(
        fr="On tire 500 exemples uniformément dans un cube, et l’on divise la distance d’un nouveau point au "
        "plus proche par sa distance au plus lointain. Ce rapport tend vers 1 quand la dimension augmente.",
        en="We draw 500 examples uniformly in a cube, and divide a new point’s distance to the nearest "
        "by its distance to the farthest. This ratio tends to 1 as the dimension grows.",
    )
    axes = Text(fr="dimension d", en="dimension d"), Text(fr="rapport des distances", en="ratio of distances")
    return Figure(caption, [Plot("", marks, (0, 200), (0, 1.05), axes, height=200)])
