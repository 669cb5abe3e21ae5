"""Growing, reading and pruning a whole tree."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from ardoise_engine.figures.course import figures
from ardoise_engine.figures.plot import Dots
from tests.course.impurities import labels
from tests.course.working import exact, fraction, works
from tests.engine.oracles.test_trees import gain

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


@works("trees.prune.roles")
def pruning_in_scikit_learn():
    left, right = (4, 2), (3, 1)
    x, y = np.repeat([0, 1], [sum(left), sum(right)])[:, None], np.r_[labels(*left), labels(*right)]
    assert gain(left, right, "error") == 0
    threshold = gain(left, right, "gini")
    trees = (DecisionTreeClassifier(ccp_alpha=factor * threshold).fit(x, y) for factor in (0.99, 1.01))
    assert [tree.get_n_leaves() for tree in trees] == [2, 1]
    yield "`ccp_alpha` prunes on impurity"


def drawn_tree():
    """The tree that scikit-learn grows on the figure's points."""
    plane = figures()["tree"]().panels[1]
    positives, negatives = (mark.points for mark in plane.marks if isinstance(mark, Dots))
    y = labels(len(positives), len(negatives))
    return DecisionTreeClassifier(max_depth=2, random_state=0).fit([*positives, *negatives], y)


@works("trees.tree.read")
def path_through_the_tree():
    tree, x = drawn_tree(), [6, 2]
    _, middle, leaf = tree.decision_path([x]).indices
    p, size = tree.predict_proba([x])[0, 1], tree.tree_.n_node_samples[leaf]
    yield f"$x_1 = {x[0]}$ and $x_2 = {x[1]}$"
    yield f"[x] ${fraction(p)}$"
    yield f"{exact(p * size)} positive among {size} examples"
    yield f"[ ] ${tree.predict([x])[0]}$"
    yield f"[ ] ${fraction(p / (1 - p))}$"
    yield f"[ ] ${fraction(tree.tree_.value[middle, 0, 1])}$"


@works("trees.threshold.candidates")
def midpoints():
    x = np.array([7, 1, 3, 9, 3])
    tree = DecisionTreeClassifier().fit(x[:, None], x).tree_
    yield "values {}, {}, {}, {} and {}".format(*x)
    yield "**{:g}, {:g} and {:g}**".format(*sorted(tree.threshold[tree.feature == 0]))


@works("trees.threshold.scaling")
def increasing_transformation():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(40, 2)), rng.integers(0, 2, 40)
    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    before, after = (tree.fit(features, y).apply(features) for features in (x, np.exp(x)))
    assert (before == after).all()
    yield "the same training examples on each side"


@works("trees.domes.xor")
def exclusive_or():
    tree = DecisionTreeClassifier(max_depth=1).fit(*XOR)
    assert len(set(tree.tree_.impurity)) == 1
    yield "**Zero**"
    assert tree.set_params(max_depth=2).fit(*XOR).score(*XOR) == 1
    yield "Two levels of splits would classify everything correctly"


@works("trees.prune.cost-complexity")
def cheapest_subtree():
    leaves, rates, strength = np.array([2, 4, 8]), np.array([0.2, 0.1, 0.05]), 0.02
    costs = rates + strength * leaves
    yield "{}, {} and {} leaves, with error rates of {:.0%}, {:.0%} and {:.0%}".format(*leaves, *rates)
    yield rf"\lambda = {strength}"
    for count, cost in zip(leaves, costs, strict=True):
        tick = "x" if cost == costs.min() else " "
        yield f"[{tick}] The one with {count} leaves\n  > Its cost is ${cost:.2f}$"
