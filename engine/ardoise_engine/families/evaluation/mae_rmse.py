"""Three summaries of the same residuals."""

from dataclasses import dataclass

from numpy.random import Generator
from sympy import sqrt

from ardoise_engine.families import draws
from ardoise_engine.families.evaluation.errors import mae, rmse
from ardoise_engine.families.family import Ask, Family, Sheet, Wrong
from ardoise_engine.families.printing import added, decimal, decimals, result, vector
from ardoise_engine.families.regression.line_mse import NO_MEAN
from ardoise_engine.families.regression.lines import mean
from ardoise_engine.figures.plot import Box, Line, Mark, Plot
from ardoise_engine.text import Text

STATEMENT = Text(
    fr=r"""
Un modèle laisse ces <<n>> résidus :
$$<<residuals>>$$
Calculez son erreur absolue moyenne (MAE), son erreur quadratique moyenne (MSE) et sa RMSE. Pour chaque
moyenne, on divise par $n$. Vous pouvez laisser une racine carrée dans la réponse.
""",
    en=r"""
A model leaves these <<n>> residuals:
$$<<residuals>>$$
Compute its mean absolute error (MAE), its mean squared error (MSE) and its RMSE. For each mean, divide
by $n$. You may leave a square root in your answer.
""",
)
HINTS = (
    Text(
        fr="Les signes ne doivent pas se compenser : on les efface par la valeur absolue, ou par le carré.",
        en="Signs must not cancel: remove them with the absolute value, or with the square.",
    ),
    r"$$\mathrm{MAE} = \frac{1}{n}\sum |r| \qquad \mathrm{MSE} = \frac{1}{n}\sum r^2$$ "
    r"$$\mathrm{RMSE} = \sqrt{\mathrm{MSE}}$$",
)
SOLUTION = Text(
    fr=r"""
On fait la moyenne des valeurs absolues, puis celle des carrés.
$$\mathrm{MAE} = \frac{<<sizes>>}{<<n>>} = <<mae>>$$
$$\mathrm{MSE} = \frac{<<squares>>}{<<n>>} = <<mse>>$$
La racine ramène à l’unité de la cible.
$$\mathrm{RMSE} = <<rmse>>$$
La RMSE dépasse la MAE parce que les erreurs sont inégales : le carré donne plus de poids aux grandes.
""",
    en=r"""
Average the absolute values, then the squares.
$$\mathrm{MAE} = \frac{<<sizes>>}{<<n>>} = <<mae>>$$
$$\mathrm{MSE} = \frac{<<squares>>}{<<n>>} = <<mse>>$$
The root brings it back to the target’s unit.
$$\mathrm{RMSE} = <<rmse>>$$
The RMSE exceeds the MAE because the errors are uneven: squaring gives the large ones more weight.
""",
)
CAPTION = Text(
    fr="La taille de chaque résidu, comparée à la MAE et à la RMSE.",
    en="The size of each residual, compared with the MAE and the RMSE.",
)
SIGNED = Wrong(
    "signed",
    Text(
        fr="Vous avez gardé les signes des résidus, qui se sont compensés. "
        "La MAE porte sur leurs valeurs absolues.",
        en="You kept the residuals’ signs, so they cancelled. The MAE averages their absolute values.",
    ),
    "eval.mae.formula",
)
NO_ROOT = Wrong(
    "no root",
    Text(
        fr="Vous avez donné la MSE. Il reste à en prendre la racine.",
        en="You gave the MSE. You still need to take its square root.",
    ),
    "eval.rmse.formula",
)
N_OUTSIDE = Wrong(
    "n outside",
    Text(
        fr="Vous avez divisé par $n$ après la racine. La moyenne se fait d’abord, sous la racine.",
        en="You divided by $n$ after taking the root. The mean comes first, under the root.",
    ),
    "eval.rmse.formula",
)


@dataclass(frozen=True)
class Given:
    residuals: tuple[int, ...]


def draw(rng: Generator) -> Given | None:
    r = draws.integers(rng, -6, 6, draws.integer(rng, 4, 5))
    return Given(r) if min(r) < 0 < max(r) and len(set(map(abs, r))) > 1 else None


def build(given: Given) -> Sheet:
    r, n = given.residuals, len(given.residuals)
    absolute, root = mae(r), rmse(r)
    mse = root**2
    marks: tuple[Mark, ...] = (
        *(Box((index + 0.7, 0), (index + 1.3, abs(value)), "faint") for index, value in enumerate(r)),
        Line([(0, absolute), (n + 1, absolute)], "contrast", dashed=True, name="MAE"),
        Line([(0, root), (n + 1, root)], name="RMSE"),
    )
    return Sheet(
        statement=STATEMENT,
        asks=(
            Ask("sse", Text(fr="Somme des carrés", en="Sum of squares"), n * mse, step=True),
            Ask("mae", "MAE", absolute, {SIGNED: mean(r)}),
            Ask("mse", "MSE", mse, {NO_MEAN: n * mse}, follows=f"sse / {n}"),
            Ask(
                "rmse", "RMSE", root, {NO_ROOT: mse, N_OUTSIDE: sqrt(n * mse) / n}, "any", follows="sqrt(mse)"
            ),
        ),
        hints=HINTS,
        solution=SOLUTION,
        values={
            "n": n,
            "residuals": vector(r),
            "sizes": added(str(abs(value)) for value in r),
            "squares": added(str(value**2) for value in r),
            "rmse": result(root, rf"\sqrt{{{decimal(mse)}}}"),
            **decimals(mae=absolute, mse=mse),
        },
        solution_figure=Plot(
            CAPTION, marks, (0.4, n + 0.6), (0, max(map(abs, r)) + 0.5), ("i", "|r|"), height=170
        ),
    )


FAMILY = Family("mae-rmse", Text(fr="MAE et RMSE", en="MAE and RMSE"), draw, build)
