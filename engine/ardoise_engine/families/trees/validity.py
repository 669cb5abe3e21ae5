"""What makes a learner's counts a split, and how many errors it leaves."""

from collections.abc import Sequence

from ardoise_engine.families.family import Ask, Wrong
from ardoise_engine.families.trees.impurity import Node
from ardoise_engine.text import Text

NOT_COUNTS = Wrong(
    "not counts",
    Text(
        fr="Il faut des entiers positifs ou nuls, qui ne dépassent pas les effectifs du parent.",
        en="The counts must be whole numbers, from zero up to the parent’s own counts.",
    ),
)
EMPTY_CHILD = Wrong(
    "empty child",
    Text(
        fr="Un enfant est vide : il faut au moins un exemple de chaque côté.",
        en="A child is empty: each side needs at least one example.",
    ),
)


def parent_errors(parent: Node) -> Ask:
    label = Text(fr="Nombre d’erreurs avant la coupure", en="Number of errors before the split")
    return Ask("errors", label, min(parent), form="count", step=True)


def errors(left: tuple[str, str], parent: Node) -> str:
    """The rule for how many examples the two children misclassify, given the names of the left counts."""
    a, b = left
    return f"(min({a}, {b}) + min({parent.positives} - {a}, {parent.negatives} - {b}))"


def is_split(name: str, lefts: Sequence[tuple[str, str]], parent: Node) -> dict[Wrong, str]:
    return {
        NOT_COUNTS: f"{name} == floor({name}) and 0 <= {name} <= {list(parent) * len(lefts)}",
        EMPTY_CHILD: " and ".join(f"0 < {a} + {b} < {parent.size}" for a, b in lefts),
    }
