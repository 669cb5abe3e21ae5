"""Bagging, random forests, AdaBoost and gradient boosting, on trees small enough to draw."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np

from ardoise_engine.figures.course import models
from ardoise_engine.figures.course.data import Sample, noisy
from ardoise_engine.figures.figure import Figure
from ardoise_engine.figures.plot import Box, Dots, Floats, Line, Mark, Plot, curve, paired
from ardoise_engine.text import Text

POINTS = np.column_stack([np.arange(1.0, 11), [8, 10, 4, 9, 7, 1, 5, 2, 6, 3]])
LABELS = np.array([-1, 1, -1, 1, 1, -1, -1, -1, 1, 1])
"""AdaBoost's examples. Each round has one best stump, and three rounds classify them all."""

ROUNDS = 300
_TREES = Text(fr="nombre d’arbres", en="number of trees")
_SAMPLES = 240


def wave(x: Floats) -> Floats:
    return np.sin(0.7 * x)


def waves() -> tuple[Sample, Sample]:
    """40 training points, and enough validation points for a smooth curve of errors."""
    return noisy(wave, n=40, noise=0.5, seed=5), noisy(wave, n=2000, noise=0.5, seed=100)


def bootstraps() -> list[Sample]:
    (x, y), _ = waves()
    return [Sample(x[rows], y[rows]) for rows in np.random.RandomState(0).randint(len(x), size=(200, len(x)))]


def bagging() -> Figure:
    training, _ = waves()
    trees = [_full_tree(sample) for sample in bootstraps()]
    return Figure(
        Text(
            fr="Sur ces points synthétiques, un arbre non élagué reproduit le bruit. La moyenne "
            "d’arbres ajustés à des échantillons bootstrap est plus proche de la vraie courbe.",
            en="On these synthetic points, an unpruned tree copies the noise. The mean of trees fitted "
            "to bootstrap samples is closer to the true curve.",
        ),
        [
            _on_wave(Text(fr="Un arbre", en="One tree"), _full_tree(training)),
            _on_wave(
                Text(fr="Moyenne de 200 arbres", en="Mean of 200 trees"),
                lambda x: np.mean([tree(x) for tree in trees], axis=0),
            ),
        ],
    )


def forest_variance() -> Figure:
    trees = range(1, 41)

    def variances(rho: float) -> list[tuple[int, float]]:
        return [(count, rho + (1 - rho) / count) for count in trees]

    marks: list[Mark] = [
        Line(variances(0.6), "contrast", dashed=True, name=Text(fr="ρ = 0,6", en="ρ = 0.6")),
        Line(variances(0.2), name=Text(fr="ρ = 0,2", en="ρ = 0.2")),
        Line(variances(0), "ink", name="ρ = 0"),
    ]
    caption = Text(
        fr="Variance d’une moyenne d’arbres de variance 1. Elle tend vers leur corrélation ρ.",
        en="The variance of a mean of trees that each have variance 1. It tends to their correlation ρ.",
    )
    return Figure(caption, [Plot("", marks, (0, 40), (-0.02, 1.02), (_TREES, "variance"), height=200)])


def adaboost() -> Figure:
    weights, panels = np.full(len(LABELS), 1 / len(LABELS)), []
    for number in 1, 2, 3:
        error, feature, threshold, side = min(_weighted_stumps(weights))
        title = Text(fr=f"Tour {number}", en=f"Round {number}")
        panels.append(_weighted_round(title, weights, feature, threshold, side))
        is_wrong = side * np.sign(POINTS[:, feature] - threshold) != LABELS
        weights = weights / np.where(is_wrong, 2 * error, 2 * (1 - error))
    caption = Text(
        fr="Chaque souche prédit +1 dans la zone grise. L’aire d’un point est proportionnelle à son "
        "poids : les points mal classés grossissent au tour suivant. Ces dix points ont été choisis pour "
        "que le vote pondéré de trois souches suffise à tous les classer correctement.",
        en="Each stump predicts +1 in the grey zone. A point’s area is proportional to its weight: "
        "misclassified points grow in the next round. These ten points were chosen so that the weighted "
        "vote of just three stumps gets them all right.",
    )
    return Figure(caption, panels)


def boosting() -> Figure:
    def after(rounds: int) -> models.Model:
        return lambda x: _boosted(x, 0.1)[rounds]

    return Figure(
        Text(
            fr="Gradient boosting de souches sur des points synthétiques, avec η = 0,1. Parti de la "
            "moyenne, le modèle se rapproche de la vraie courbe par petites corrections.",
            en="Gradient boosting of stumps on synthetic points, with η = 0.1. Starting from the mean, the "
            "model approaches the true curve by small corrections.",
        ),
        [_on_wave(Text(fr=f"{rounds} arbres", en=f"{rounds} trees"), after(rounds)) for rounds in (10, 100)],
    )


def shrinkage() -> Figure:
    _, validation = waves()
    fast, slow = (np.mean((validation.y - _boosted(validation.x, rate)) ** 2, axis=1) for rate in (1, 0.1))
    marks: list[Mark] = [
        Line(list(enumerate(fast)), "contrast", dashed=True, name="η = 1"),
        Line(list(enumerate(slow)), name=Text(fr="η = 0,1", en="η = 0.1")),
        Dots(
            [(errors.argmin(), errors.min()) for errors in (fast, slow)],
            hollow=True,
            radius=5,
            name="minimum",
        ),
    ]
    caption = Text(
        fr="Sur ce jeu synthétique, les deux erreurs finissent par remonter. Le petit pas atteint son "
        "minimum plus tard, et ce minimum est plus bas : c’est fréquent, mais pas garanti.",
        en="On this synthetic set, both errors end up rising again. The small learning rate reaches its "
        "minimum later, and that minimum is lower: this is common, but not guaranteed.",
    )
    axes = _TREES, Text(fr="MSE de validation", en="validation MSE")
    return Figure(caption, [Plot("", marks, (-5, ROUNDS), (0.27, 0.6), axes)])


def _full_tree(sample: Sample) -> models.Model:
    """With one feature, a tree grown to pure leaves predicts the target of the nearest example."""
    return lambda x: sample.y[np.abs(x[:, None] - sample.x).argmin(axis=1)]


def _stump(sample: Sample) -> models.Model:
    """The tree of one split that has the least squared error. The inputs are in increasing order."""
    x, y = sample
    # Each side's squared error is its sum of squares, less its squared sum over its size.
    sizes, sums = np.arange(1, len(y)), np.cumsum(y)[:-1]
    cut = 1 + int(np.argmax(sums**2 / sizes + (y.sum() - sums) ** 2 / (len(y) - sizes)))
    threshold, below, above = (x[cut - 1] + x[cut]) / 2, y[:cut].mean(), y[cut:].mean()
    return lambda at: np.where(at <= threshold, below, above)


def _boosted(at: Floats, rate: float) -> Floats:
    """Row t holds the predictions after t trees."""
    (_, y), _ = waves()
    return np.cumsum([np.full(len(at), y.mean()), *(rate * stump(at) for stump in _stumps(rate))], axis=0)


@cache
def _stumps(rate: float) -> Sequence[models.Model]:
    """Each stump is fitted to the residuals that the earlier ones leave."""
    (x, y), _ = waves()
    residuals, stumps = y - y.mean(), []
    for _ in range(ROUNDS):
        stumps.append(stump := _stump(Sample(x, residuals)))
        residuals = residuals - rate * stump(x)
    return stumps


def _weighted_stumps(weights: Floats) -> Iterator[tuple[float, int, float, int]]:
    """Each stump's weighted error, feature and threshold, and the label that it gives above the threshold."""
    for feature, below, side in product((0, 1), range(1, 10), (1, -1)):
        threshold = below + 0.5
        is_wrong = side * np.sign(POINTS[:, feature] - threshold) != LABELS
        yield float(weights[is_wrong].sum()), feature, threshold, side


def _weighted_round(title: Text, weights: Floats, feature: int, threshold: float, side: int) -> Plot:
    ends = [(threshold, end) if feature == 0 else (end, threshold) for end in (0, 11)]
    marks: list[Mark] = [
        Box((0, 0), (11, 11), "faint", hollow=True),
        Box(ends[0], (11, 11), "faint") if side > 0 else Box((0, 0), ends[1], "faint"),
        Line(ends, "ink", dashed=True, name=Text(fr="souche", en="stump")),
    ]
    for point, label, radius in zip(POINTS.tolist(), LABELS, 17 * np.sqrt(weights), strict=True):
        marks.append(
            Dots([point], "accent", radius=round(radius, 2), name="+1")
            if label > 0
            else Dots([point], "contrast", hollow=True, radius=round(radius, 2), name="−1")
        )
    return Plot(title, marks, (0, 11), (0, 11), None, height=130)


def _on_wave(title: Text, model: models.Model) -> Plot:
    training, _ = waves()
    marks: list[Mark] = [
        Line(curve(wave, 0, 10), "contrast", dashed=True, name=Text(fr="vraie courbe", en="true curve")),
        Line(curve(model, 0, 10, _SAMPLES), name=Text(fr="modèle", en="model")),
        Dots(paired(*training), radius=1.8, name=Text(fr="entraînement", en="training")),
    ]
    return Plot(title, marks, (-0.2, 10.2), (-2.4, 2.4), height=160)
