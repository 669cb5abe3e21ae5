from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.dummy import DummyClassifier
from sklearn.metrics import brier_score_loss, log_loss
from sklearn.tree import DecisionTreeClassifier

from ardoise_engine.families.trees import build_error_tie
from ardoise_engine.families.trees.impurity import Node
from tests.engine.reading import accepts, assert_keys, floats, givens, keys


def impurities(left, right, criterion):
    """Of the parent and of each child."""
    side, label, count = np.array([0, 0, 1, 1]), np.array([1, 0, 1, 0]), np.array([*left, *right], int)
    if criterion == "error":
        return [error_rate(*node) for node in (count[:2] + count[2:], count[:2], count[2:])]
    x, y = side.repeat(count)[:, None], label.repeat(count)
    return DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(x, y).tree_.impurity


@cache
def error_rate(positives, negatives):
    y = np.repeat([1, 0], [positives, negatives])
    return 1 - DummyClassifier(strategy="most_frequent").fit(y[:, None], y).score(y[:, None], y)


@cache
def gain(left, right, criterion):
    parent, *children = impurities(left, right, criterion)
    # A tree does not split a pure node, nor one whose children would be no purer.
    return round(parent - np.average(children, weights=[sum(left), sum(right)]), 12) if children else 0


def test_split_gain_agrees_with_scikit_learn(drawn):
    questions = drawn("split-gain", 300)
    assert {question.given["criterion"] for question in questions} == {"error", "gini", "entropy"}
    for question in questions:
        counts = floats([question.given["left"], question.given["right"]])
        parent, left, right = impurities(*counts, question.given["criterion"])
        weighted = np.average([left, right], weights=counts.sum(axis=1))
        assert keys(question) == pytest.approx(
            {"parent": parent, "left": left, "right": right, "weighted": weighted, "gain": parent - weighted}
        )


def labels(question):
    p, n = givens(question, "p n")
    return p, (np.arange(n) < round(p * n)).astype(int)


def test_parent_mix_agrees_with_numpy(drawn):
    for question in drawn("parent-mix"):
        counts = np.array(givens(question, "left right"))
        sizes = counts.sum(axis=1)
        shares = counts[:, 0] / sizes
        assert_keys(question, shares=shares, w=sizes[0] / sizes.sum(), p=np.average(shares, weights=sizes))


def test_node_impurity_agrees_with_scikit_learn_and_scipy(drawn):
    for question in drawn("node-impurity"):
        p, y = labels(question)
        x = np.zeros((len(y), 1))
        error = 1 - DummyClassifier(strategy="most_frequent").fit(x, y).score(x, y)
        gini = DecisionTreeClassifier().fit(x, y).tree_.impurity[0]
        assert_keys(question, p=y.mean(), error=error, gini=gini, entropy=entropy([p, 1 - p], base=2))


def test_node_loss_agrees_with_scikit_learn(drawn):
    for question in drawn("node-loss"):
        p, y = labels(question)
        brier, gini = (
            brier_score_loss(y, [p] * len(y)),
            DecisionTreeClassifier().fit(y[:, None], y).tree_.impurity[0],
        )
        assert_keys(question, gini=gini, brier=brier, log_loss=log_loss(y, [p] * len(y)), ratio=gini / brier)


def test_split_compare_agrees_with_scikit_learn(drawn):
    winners = set()
    for question in drawn("split-compare"):
        criterion, splits = question.given["criterion"], givens(question, "first second")
        gains = np.array([gain(tuple(counts[:2]), tuple(counts[2:]), criterion) for counts in splits])
        parent = impurities(splits[0][:2], splits[0][2:], criterion)[0]
        winner = "tie" if gains[0] == gains[1] else ("first", "second")[gains.argmax()]
        index = question.given["options"].index(winner)
        assert_keys(question, parent=parent, weighted=parent - gains, gains=gains, winner=index)
        winners.add(winner)
    assert winners == {"first", "second", "tie"}


def both_gains(left, parent):
    """None if these counts make no split."""
    right = np.subtract(parent, left)
    if min(*left, *right) < 0 or 0 in (sum(left), sum(right)):
        return None
    return [gain(tuple(left), tuple(right), criterion) for criterion in ("error", "gini")]


def test_build_blind_split_accepts_what_scikit_learn_does(drawn):
    for index, question in enumerate(drawn("build-blind-split", 100)):
        [parent] = givens(question, "parent")
        assert keys(question)["errors"] == round(parent.sum() * impurities(parent, parent, "error")[0])
        every = product(*(range(-1, int(count) + 2) for count in parent)) if index < 8 else []
        for left in [keys(question)["left"], *every]:
            gains = both_gains(left, parent)
            assert accepts(question, left) == bool(gains and gains[0] == 0 < gains[1]), (parent, left)
        assert not accepts(question, ["1/2", "0"])


def test_build_error_tie_accepts_what_scikit_learn_does(drawn):
    rng, verdicts = np.random.default_rng(0), set()
    for index, question in enumerate(drawn("build-error-tie", 100)):
        [parent] = givens(question, "parent")
        assert keys(question)["errors"] == round(parent.sum() * impurities(parent, parent, "error")[0])
        others = rng.integers(0, parent.astype(int) + 1, (300 if index < 4 else 0, 2, 2))
        for lefts in [keys(question)["left"], *others]:
            a, b = (both_gains(left, parent) for left in lefts)
            expected = bool(a and b and a[0] == b[0] > 0 and a[1] != b[1])
            assert accepts(question, lefts) == expected, (parent, lefts)
            verdicts.add(expected)
    assert verdicts == {True, False}


def test_build_error_tie_accepts_a_pure_leaf_that_gini_ranks_second():
    question = build_error_tie.FAMILY.question_from(build_error_tie.Given(Node(10, 4)))
    (mixed_error, mixed_gini), (pure_error, pure_gini) = (
        both_gains(left, (10, 4)) for left in ((9, 1), (10, 2))
    )
    assert mixed_error == pure_error
    assert mixed_gini > pure_gini
    assert accepts(question, np.array([(9, 1), (10, 2)]))


def test_gini_prefers_the_second_split_of_every_solution_of_build_error_tie():
    for parent in product(range(4, 11), repeat=2):
        question = build_error_tie.FAMILY.question_from(build_error_tie.Given(Node(*parent)))
        first, second = (both_gains(left, parent)[1] for left in keys(question)["left"])
        assert first < second
