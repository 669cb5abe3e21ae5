"""Nodes, splits and their impurities, by scikit-learn. A node is its counts of positives and negatives."""

from itertools import product

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, log_loss
from sklearn.tree import DecisionTreeClassifier

from tests.engine.oracles.test_trees import gain, impurities

NODES = [(1, 3), (2, 2), (2, 1), (4, 1), (3, 0)]


def labels(positives, negatives):
    return np.repeat([1, 0], [positives, negatives])


def impurity(node, criterion):
    return impurities(node, node, criterion)[0]


def share(node):
    return node[0] / sum(node)


def errors(left, right):
    """Of the majority vote, before and after the split."""
    parent, *children = impurities(left, right, "error")
    sizes = [sum(left), sum(right)]
    return round(parent * sum(sizes)), round(np.dot(children, sizes))


def signed(split):
    return " and ".join(f"$({positives}{{+}}, {negatives}{{-}})$" for positives, negatives in split)


def peak(criterion):
    """The most impure proportion of positives, and its impurity."""
    node = max(((k, 8 - k) for k in range(9)), key=lambda node: impurity(node, criterion))
    return share(node), impurity(node, criterion)


def error_formula():
    for node in NODES:
        assert impurity(node, "error") == pytest.approx(min(share(node), 1 - share(node)))
    return r"\min(p, 1 - p)"


def gini_formula():
    for node in NODES:
        assert impurity(node, "gini") == pytest.approx(2 * share(node) * (1 - share(node)))
    return "2p(1 - p)"


def check_the_factorised_gini_gain():
    for left, right in product(NODES, repeat=2):
        sizes = sum(left) * sum(right) / sum(left + right) ** 2
        assert gain(left, right, "gini") == pytest.approx(2 * sizes * (share(left) - share(right)) ** 2)


def check_that_gains_are_positive_exactly_when_the_children_differ():
    for left, right in product([*NODES, (2, 6), (0, 1)], repeat=2):
        for criterion in ("gini", "entropy"):
            assert (gain(left, right, criterion) > 0) == (share(left) != share(right))


def check_that_impurities_bound_the_error_rate():
    for node in ((k, 20 - k) for k in range(21)):
        error, gini, bits = (impurity(node, criterion) for criterion in ("error", "gini", "entropy"))
        assert round(error, 9) <= round(gini, 9) <= round(bits / 2, 9)


def multiclass(counts, criterion="gini"):
    y = np.repeat(range(len(counts)), counts)
    return DecisionTreeClassifier(criterion=criterion).fit(y[:, None], y).tree_.impurity[0]


def leaf_losses(node):
    y = labels(*node)
    predicted = np.full(len(y), y.mean())
    return brier_score_loss(y, predicted), log_loss(y, predicted, labels=[0, 1])


def check_that_impurities_are_losses():
    for node in NODES:
        expected = impurity(node, "gini") / 2, impurity(node, "entropy") * np.log(2)
        assert leaf_losses(node) == pytest.approx(expected)
