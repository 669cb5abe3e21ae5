"""Clustering: the elbow of the inertia, two dendrograms, and a mixture's responsibilities."""

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
from numpy.random import RandomState

from ardoise_engine.figures.course.curves import normal_density
from ardoise_engine.figures.figure import Figure
from ardoise_engine.figures.plot import Dots, Floats, Line, Mark, Plot, curve, paired
from ardoise_engine.text import Text

_STARTS, _ITERATIONS = 30, 10
_ON_A_LINE = {"A": 0, "B": 3, "C": 7, "D": 12, "E": 18}


def three_groups() -> Floats:
    centres = np.repeat([[0.0, 0], [5, 1], [2, 5]], 20, axis=0)
    return np.asarray(centres + RandomState(0).normal(0, 0.8, centres.shape))


def elbow() -> Figure:
    points, rng, counts = three_groups(), RandomState(0), range(1, 8)
    inertias = [
        _least_inertia(points, np.array([points[rng.permutation(len(points))[:k]] for _ in range(_STARTS)]))
        for k in counts
    ]
    marks: list[Mark] = [
        Line(paired(counts, inertias)),
        Dots(paired(counts, inertias), "accent", radius=2.6),
        Dots([(3, inertias[2])], "contrast", hollow=True, radius=8, name=Text(fr="coude", en="elbow")),
    ]
    caption = Text(
        fr="L’inertie des k-moyennes sur trois groupes synthétiques. Elle chute jusqu’à k = 3, "
        "puis ne baisse plus que lentement.",
        en="The inertia of k-means on three synthetic groups. It plunges until k = 3, then falls slowly.",
    )
    axes = "k", Text(fr="inertie", en="inertia")
    return Figure(caption, [Plot("", marks, (0.5, 7.5), (0, 1.08 * inertias[0]), axes, height=190)])


def _least_inertia(points: Floats, starts: Floats) -> float:
    """Runs k-means from all the starts at once. A cluster that empties is sent to infinity."""
    centres = starts
    for _ in range(_ITERATIONS):
        squares = (centres[..., :1] - points[:, 0]) ** 2 + (centres[..., 1:] - points[:, 1]) ** 2
        is_member = squares == squares.min(axis=1, keepdims=True)
        sizes = is_member.sum(axis=2, keepdims=True)
        centres = np.where(sizes > 0, is_member @ points / np.maximum(sizes, 1), np.inf)
    return float(squares.min(axis=1).sum(axis=1).min())


def dendrogram() -> Figure:
    leaves = Dots([(x, 0) for x in _ON_A_LINE.values()], labels=list(_ON_A_LINE))
    axes = "x", Text(fr="hauteur", en="height")

    def panel(title: Text, linkage: Callable[[Iterable[int]], int], top: float) -> Plot:
        merges = _merges(linkage)
        level = (float(merges[-1].points[1][1]) + float(merges[-2].points[1][1])) / 2
        cut = Line([(-1, level), (20, level)], "contrast", dashed=True, name=Text(fr="coupe", en="cut"))
        return Plot(title, [*merges, cut, leaves], (-1, 20), (0, top), axes, height=170)

    caption = Text(
        fr="Cinq points sur une droite, répartis en deux clusters. Le lien simple enchaîne A, B, C et D, "
        "et isole E. Le lien complet sépare A et B de C, D et E.",
        en="Five points on a line, split into two clusters. Single linkage chains A, B, C and D together, "
        "and leaves E alone. Complete linkage separates A and B from C, D and E.",
    )
    single = panel(Text(fr="Lien simple", en="Single linkage"), min, 6.5)
    complete = panel(Text(fr="Lien complet", en="Complete linkage"), max, 19.5)
    return Figure(caption, [single, complete])


def _merges(linkage: Callable[[Iterable[int]], int]) -> list[Line]:
    """On a line, the two closest clusters are always next to each other."""
    clusters = [[x] for x in _ON_A_LINE.values()]
    tops = [(float(x), 0) for x in _ON_A_LINE.values()]
    merges = []
    while len(clusters) > 1:
        gaps = [linkage(b - a for a in left for b in right) for left, right in pairwise(clusters)]
        height = min(gaps)
        at = gaps.index(height)
        left, right = tops[at : at + 2]
        merges.append(Line([left, (left[0], height), (right[0], height), right]))
        clusters[at : at + 2] = [clusters[at] + clusters[at + 1]]
        tops[at : at + 2] = [((left[0] + right[0]) / 2, height)]
    return merges


def mixture() -> Figure:
    def first(x: Floats) -> Floats:
        return 0.6 * normal_density(x, mean=3, sd=1)

    def second(x: Floats) -> Floats:
        return 0.4 * normal_density(x, mean=7, sd=1.5)

    def both(x: Floats) -> Floats:
        return first(x) + second(x)

    def lines(one: Callable[[Floats], Floats], other: Callable[[Floats], Floats]) -> list[Mark]:
        return [
            Line(curve(one, 0, 11), name=Text(fr="composante 1", en="component 1")),
            Line(
                curve(other, 0, 11), "contrast", dashed=True, name=Text(fr="composante 2", en="component 2")
            ),
        ]

    total = Line(curve(both, 0, 11), "faint", bold=True, name=Text(fr="mélange", en="mixture"))
    densities = [total, *lines(first, second)]
    responsibilities = lines(lambda x: first(x) / both(x), lambda x: second(x) / both(x))
    caption = Text(
        fr="En chaque point, la responsabilité d’une composante est la proportion de la densité du mélange "
        "qu’elle apporte. Là où les deux courbes se croisent, chaque responsabilité vaut 0,5.",
        en="At each point, a component’s responsibility is the proportion of the mixture’s density that it "
        "contributes. Where the two curves cross, each responsibility is 0.5.",
    )
    density, responsibility = Text(fr="densité", en="density"), Text(fr="responsabilité", en="responsibility")
    return Figure(
        caption,
        [
            Plot("", densities, (0, 11), (0, 0.26), ("x", density), height=150),
            Plot("", responsibilities, (0, 11), (-0.05, 1.05), ("x", responsibility), height=150),
        ],
    )
