"""Wording and pictures that the tree families share."""

from ardoise_engine.answers.display import SEPARATOR
from ardoise_engine.families.family import Wrong
from ardoise_engine.families.printing import Exact, result, tex
from ardoise_engine.families.trees.impurity import IMPURITIES, Mix, Node, Split, weighted_impurity
from ardoise_engine.figures.course.trees import CURVES
from ardoise_engine.figures.plot import Box, Dots, Label, Line, Mark, Plot
from ardoise_engine.text import Text

CRITERIA = {
    "error": Text(
        fr=r"le **taux d’erreur** $e = \min(p \,;\, 1 - p)$", en=r"the **error rate** $e = \min(p, 1 - p)$"
    ),
    "gini": Text(fr="l’**impureté de Gini** $G = 2p(1 - p)$", en="the **Gini impurity** $G = 2p(1 - p)$"),
    "entropy": Text(fr="l’**entropie** $H(p)$, en bits", en="the **entropy** $H(p)$, in bits"),
}
SYMBOLS = {"error": "e", "gini": "G", "entropy": "H"}
ENTROPY_FORMULA = r"$$H = -p \log_2 p - (1 - p) \log_2(1 - p)$$"
NATS = Wrong(
    "nats",
    Text(
        fr=r"Vous avez utilisé $\ln$, qui donne des nats. Pour des bits, il faut $\log_2$.",
        en=r"You used $\ln$, which gives nats. Bits need $\log_2$.",
    ),
    "trees.entropy.formula",
)
UNWEIGHTED = Wrong(
    "unweighted",
    Text(
        fr="Vous avez fait la moyenne des impuretés des enfants sans les pondérer par les effectifs.",
        en="You averaged the children’s impurities without weighting them by size.",
    ),
    "trees.gain.definition",
)
STOPS_EARLY = Wrong(
    "stops early",
    Text(
        fr="Vous avez donné l’impureté pondérée des enfants. Il reste à la retrancher de celle du parent.",
        en="You gave the children’s weighted impurity. It still has to be subtracted from the parent’s.",
    ),
    "trees.gain.definition",
)
GAIN_FORMULA = Text(
    fr=r"$$\text{gain} = <<f>>(p) - \frac{n_g}{n}\,<<f>>(p_g) - \frac{n_d}{n}\,<<f>>(p_d)$$ <<reminder>>",
    en=r"$$\text{gain} = <<f>>(p) - \frac{n_L}{n}\,<<f>>(p_L) - \frac{n_R}{n}\,<<f>>(p_R)$$ <<reminder>>",
)
POSITIVES, NEGATIVES = Text(fr="Positifs", en="Positives"), Text(fr="Négatifs", en="Negatives")


def counts_table(split: Split) -> Text:
    left, right = (" | ".join(map(str, child)) for child in split.children)
    return Text(
        fr=f"| Enfant | Positifs | Négatifs |\n|:--|--:|--:|\n| gauche | {left} |\n| droit | {right} |",
        en=f"| Child | Positives | Negatives |\n|:--|--:|--:|\n| left | {left} |\n| right | {right} |",
    )


def mix_values(mix: Mix) -> dict[str, Exact]:
    return {"n": mix.n, "k": mix.p * mix.n, "rest": (1 - mix.p) * mix.n, "p": mix.p, "q": 1 - mix.p}


def node_tex(node: Node) -> str:
    return f"({node.positives}{{+}}{SEPARATOR}{node.negatives}{{-}})"


def impurity_tex(criterion: str, node: Node) -> str:
    value = IMPURITIES[criterion](node.p)
    work = rf"2 \times {tex(node.p)} \times {tex(1 - node.p)} = " if criterion == "gini" else ""
    shown = result(value) if criterion == "entropy" else tex(value)
    return rf"{SYMBOLS[criterion]}\left(\frac{{{node.positives}}}{{{node.size}}}\right) = {work}{shown}"


def chord_plot(split: Split, criterion: str) -> Plot:
    caption = Text(
        fr="Les enfants sont aux bouts de la corde. Le gain est l’écart vertical entre cette corde "
        "et le parent, marqué d’un cercle.",
        en="The children are at the ends of the chord. The gain is the vertical gap between that chord "
        "and the parent, marked with a ring.",
    )
    impurity = IMPURITIES[criterion]
    parent, *children = ((node.p, impurity(node.p)) for node in (split.parent, *split.children))
    marks = (
        Line(CURVES[criterion]),
        Line(children, "ink", dashed=True),
        Line([parent, (parent[0], weighted_impurity(split, impurity))], "contrast"),
        Dots(children),
        Dots([parent], "contrast", hollow=True),
    )
    return Plot(
        caption, marks, (0, 1), (0, 1.1 if criterion == "entropy" else 0.55), ("p", SYMBOLS[criterion])
    )


def split_plot(split: Split) -> Plot:
    caption = Text(
        fr="Le parent, en haut, et ses deux enfants, à l’échelle. Les cases pleines sont les positifs.",
        en="The parent, on top, and its two children, to scale. Filled boxes are the positives.",
    )
    size, gap = split.parent.size, 0.1
    starts = ((gap / 2, 2), (0, 0), (split.left.size / size + gap, 0))
    marks: list[Mark] = []
    for node, (x, y) in zip((split.parent, *split.children), starts, strict=True):
        if not y:
            marks.append(Line([((1 + gap) / 2, 2), (x + node.size / size / 2, 1)], "faint"))
        for count, sign in zip(node, "+−", strict=True):
            end = x + count / size
            if count:
                marks += [
                    Box((x, y), (end, y + 1), hollow=sign != "+"),
                    Label(((x + end) / 2, y + 0.5), f"{count}{sign}"),
                ]
            x = end
    return Plot(caption, marks, (-0.02, 1.02 + gap), (-0.1, 3.1), axes=None, height=110)
