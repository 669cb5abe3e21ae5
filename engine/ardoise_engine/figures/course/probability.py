"""Bayes' theorem at work: on a screening test, on a weight and on two classes."""

import numpy as np

from ardoise_engine.figures.course.curves import normal_density
from ardoise_engine.figures.figure import Figure
from ardoise_engine.figures.plot import Dots, Floats, Line, Mark, Plot, Point, curve
from ardoise_engine.text import Text

_COLUMNS, _ROWS = 40, 25
_PREVALENCE, _SENSITIVITY, _SPECIFICITY = 0.01, 0.9, 0.9


def base_rate() -> Figure:
    people = [(column, -row) for column in range(_COLUMNS) for row in range(_ROWS)]
    ill = round(_PREVALENCE * len(people))
    detected = round(_SENSITIVITY * ill)
    positive = detected + round((1 - _SPECIFICITY) * (len(people) - ill))
    marks = [
        Dots(people[:detected], "contrast", radius=2.6, name=Text(fr="vrais positifs", en="true positives")),
        Dots(
            people[detected:positive],
            "accent",
            hollow=True,
            radius=2.3,
            name=Text(fr="faux positifs", en="false positives"),
        ),
        Dots(people[positive:], "faint", radius=0.6, name=Text(fr="tests négatifs", en="negative tests")),
    ]
    caption = Text(
        fr="Mille personnes dépistées. Les personnes saines sont si nombreuses que leurs 99 faux positifs "
        "noient les 9 vrais.",
        en="A thousand people are screened. The healthy are so many that their 99 false positives "
        "swamp the 9 true ones.",
    )
    return Figure(caption, [Plot("", marks, (-1, _COLUMNS), (-_ROWS, 1), axes=None, height=205)])


def likelihood() -> Figure:
    def relative(k: int, n: int) -> list[Point]:
        return curve(lambda p: (p / (k / n)) ** k * ((1 - p) / (1 - k / n)) ** (n - k), 0, 1, 101)

    marks = [
        Line(relative(7, 10), "contrast", dashed=True, name=Text(fr="7 succès sur 10", en="7 in 10")),
        Line(relative(70, 100), name=Text(fr="70 succès sur 100", en="70 in 100")),
    ]
    caption = Text(
        fr="Chaque vraisemblance est divisée par son maximum. Les deux culminent en 0,7, mais dix fois "
        "plus d’essais donnent un pic environ trois fois plus étroit.",
        en="Each likelihood is divided by its maximum. Both peak at 0.7, but ten times as many trials "
        "give a peak about a third as wide.",
    )
    axes = "p", Text(fr="vraisemblance relative", en="relative likelihood")
    return Figure(caption, [Plot("", marks, (0, 1), (-0.04, 1.06), axes, height=190)])


def posterior() -> Figure:
    prior_variance, estimate, estimate_variance = 1.0, 3.0, 0.5
    variance = 1 / (1 / prior_variance + 1 / estimate_variance)
    peak = variance * estimate / estimate_variance

    def bell(mean: float, variance: float) -> list[Point]:
        return curve(lambda w: normal_density(w, mean, np.sqrt(variance)), -3, 5.5, 86)

    marks: list[Mark] = [
        Line(bell(0, prior_variance), "ink", name=Text(fr="a priori", en="prior")),
        Line(
            bell(estimate, estimate_variance),
            "contrast",
            dashed=True,
            name=Text(fr="vraisemblance", en="likelihood"),
        ),
        Line(bell(peak, variance), name=Text(fr="a posteriori", en="posterior")),
        Dots([(peak, 1 / np.sqrt(2 * np.pi * variance))], "accent", labels=["MAP"]),
    ]
    caption = Text(
        fr="Les données seules placent le poids en 3, et l’a priori en 0. La loi a posteriori, "
        "proportionnelle au produit des deux courbes, culmine entre les deux, en 2.",
        en="The data alone put the weight at 3, and the prior at 0. The posterior is proportional to "
        "the product of the two curves, and peaks between them, at 2.",
    )
    return Figure(caption, [Plot("", marks, (-3, 5.5), (-0.02, 0.76), ("w", ""), height=190)])


def generative() -> Figure:
    def negative(x: Floats) -> Floats:
        return 0.7 * normal_density(x, -1, 1)

    def positive(x: Floats) -> Floats:
        return 0.3 * normal_density(x, 1, 1)

    crossing = np.log(0.7 / 0.3) / 2
    boundary = Line([(crossing, 0), (crossing, 1)], "faint", name=Text(fr="frontière", en="boundary"))
    classes = [
        Line(curve(negative, -4, 4), "contrast", dashed=True, name=Text(fr="classe 0", en="class 0")),
        Line(curve(positive, -4, 4), name=Text(fr="classe 1", en="class 1")),
        boundary,
    ]
    ratio = Line(curve(lambda x: positive(x) / (negative(x) + positive(x)), -4, 4))
    caption = Text(
        fr="Deux classes gaussiennes de même variance, pondérées par leurs a priori. La probabilité "
        "a posteriori est une sigmoïde, qui vaut ½ là où les deux courbes se croisent.",
        en="Two Gaussian classes with the same variance, weighted by their priors. The posterior "
        "is a sigmoid, and equals ½ where the two curves cross.",
    )
    return Figure(
        caption,
        [
            Plot("", classes, (-4, 4), (-0.01, 0.31), ("x", "P(y) P(x | y)"), height=140),
            Plot("", [ratio, boundary], (-4, 4), (-0.05, 1.05), ("x", "P(y = 1 | x)"), height=140),
        ],
    )
