"""The impurity of a node, and the gain of a split."""

from itertools import product

import numpy as np
import pytest
import sympy as sp
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from tests.course.impurities import (
    NODES,
    check_that_gains_are_positive_exactly_when_the_children_differ,
    check_that_impurities_are_losses,
    check_that_impurities_bound_the_error_rate,
    check_the_factorised_gini_gain,
    error_formula,
    errors,
    gini_formula,
    impurity,
    labels,
    leaf_losses,
    multiclass,
    peak,
    share,
    signed,
)
from tests.course.worked.grown_trees import pruning_in_scikit_learn
from tests.course.working import exact, fraction, works
from tests.engine.oracles.test_trees import gain, impurities

SPLIT_A, SPLIT_B = ((3, 1), (1, 3)), ((2, 4), (2, 0))
MIXED_LEAVES, SMALL_PURE_LEAF = ((9, 1), (1, 3)), ((10, 2), (0, 2))


@works("lesson.trees.impurities")
def three_impurities():
    (top,) = {peak(criterion)[0] for criterion in ("error", "gini", "entropy")}
    yield f"largest at $p = {fraction(top)}$"
    yield f"e = {error_formula()}"
    yield f"G = {gini_formula()}"
    yield from gini_with_several_classes()
    assert multiclass((5, 3, 2), "entropy") == pytest.approx(entropy((5, 3, 2), base=2))
    yield r"-\sum_k p_k \log_2 p_k"


@works("trees.error-is-a-tent.formula")
def tent():
    yield error_formula()
    yield f"meet at $p = {fraction(peak('error')[0])}$"


@works("trees.gini.formula")
def largest_gini():
    yield gini_formula()
    yield f"largest value is ${{{{{fraction(peak('gini')[1])}}}}}$"


@works("trees.gini.meaning")
def chance_of_mislabelling():
    for node in NODES:
        y = labels(*node)
        assert np.mean(y[:, None] != y) == pytest.approx(impurity(node, "gini"))
    yield "**Mislabelling**"


@works("trees.entropy.formula")
def extremes_of_entropy():
    for node in NODES:
        assert impurity(node, "entropy") == pytest.approx(entropy(node, base=2))
    top, height = peak("entropy")
    pure = impurity((4, 0), "entropy")
    yield f"{exact(pure)} for a pure node and {exact(height)} bit at $p = {fraction(top)}$"


@works("trees.entropy.surprise")
def surprise():
    yield f"nothing surprises: {exact(entropy([1, 0], base=2))} bits"
    yield f"coin toss: {exact(entropy([1, 1], base=2))} bit"


@works("trees.mix.example")
def parent_share():
    sizes, shares = np.array([90, 10]), np.array([0.1, 0.9])
    (positives,) = set(sizes * shares)
    yield f"{sizes[0]} examples, of which {shares[0]:.0%}"
    yield f"gets {sizes[1]}, of which {shares[1]:.0%}"
    yield f"[x] {np.average(shares, weights=sizes):.0%}"
    yield f"has {exact(positives)} positives, which makes {exact(sizes @ shares)} out of {sizes.sum()}"
    yield f"[ ] {shares.mean():.0%}"
    yield f"[ ] {np.average(shares, weights=sizes[::-1]):.0%}"


@works("trees.jensen.negative-gain")
def a_child_worse_than_its_parent():
    parent, *children = impurities((3, 3), (4, 0), "gini")
    assert max(children) > parent
    assert all(gain(left, right, "gini") >= 0 for left, right in product(NODES, repeat=2))
    yield "never negative"


@works("lesson.trees.chord", "trees.domes.formula")
def factorised_gain():
    check_the_factorised_gini_gain()
    check_that_gains_are_positive_exactly_when_the_children_differ()
    yield r"\frac{n_L\,n_R}{n^2}"
    yield "(p_L - p_R)^2"


@works("trees.error-blind.condition")
def opposite_sides():
    top = peak("error")[0]
    for left, right in product(NODES, repeat=2):
        assert (gain(left, right, "error") > 0) == ((share(left) - top) * (share(right) - top) < 0)
    yield f"strictly on opposite sides of ${fraction(top)}$"


@works("trees.error-is-a-tent.not-flat")
def slopes_of_the_tent():
    p = sp.Symbol("p", real=True)
    left, right = (int(sp.Min(p, 1 - p).diff(p).subs(p, at)) for at in (0.25, 0.75))
    yield f"slope is ${left:+}$ or ${right:+}$"


@works("trees.error-blind.example")
def blind_split():
    left, right = (4, 2), (3, 1)
    yield f"{left[0]} positives and {left[1]} negatives"
    yield f"{right[0]} positives and {right[1]} negative."
    assert gain(left, right, "error") == 0
    yield "**Zero.**"
    yield "{} errors before, {} after".format(*errors(left, right))
    yield f"Gini gains ${fraction(gain(left, right, 'gini'))}$"


@works("trees.error-blind.touching")
def child_at_one_half():
    pure, even = (4, 0), (3, 3)
    yield f"pure child with {pure[0]} positives"
    yield f"{even[0]} positives and {even[1]} negatives"
    yield "{} errors before, {} after".format(*errors(pure, even))
    yield f"Reaching $p = {fraction(share(even))}$"


@works("trees.error-blind.amount")
def errors_saved():
    positive_lead, negative_lead = 5, 2
    yield f"{positive_lead} more positives than negatives, and the other {negative_lead} more negatives"
    splits = [((a + positive_lead, a), (b, b + negative_lead)) for a, b in product(range(3), repeat=2)]
    (saved,) = {np.subtract(*errors(*split)) for split in splits}
    yield f"**{saved}**"


@works("trees.ranking.why-pure")
def pure_leaf_that_loses():
    splits = MIXED_LEAVES, SMALL_PURE_LEAF
    (parent,) = {tuple(np.sum(split, axis=0)) for split in splits}
    assert errors(*MIXED_LEAVES) == errors(*SMALL_PURE_LEAF)
    mixed, pure = (gain(*split, "gini") for split in splits)
    assert mixed > pure
    yield f"{signed([parent])} into {signed(MIXED_LEAVES)} has a Gini gain of ${mixed:.4f}$"
    yield f"against ${pure:.4f}$ for {signed(SMALL_PURE_LEAF)}"


@works("lesson.trees.ranking")
def table_of_gains():
    yield from pure_leaf_that_loses()
    ((positives, negatives),) = {tuple(np.sum(split, axis=0)) for split in (SPLIT_A, SPLIT_B)}
    yield f"{positives} positives and {negatives} negatives"
    yield f"**A** gives {signed(SPLIT_A)}"
    yield f"**B** gives {signed(SPLIT_B)}"
    rows = (
        ("Error rate", "error", fraction),
        ("Gini", "gini", fraction),
        ("Entropy", "entropy", "{:.3f}".format),
    )
    for name, criterion, written in rows:
        yield f"| {name} | ${written(gain(*SPLIT_A, criterion))}$ | ${written(gain(*SPLIT_B, criterion))}$ |"


@works("trees.error-tie.pure-leaf")
def tie_on_errors():
    (left_over,) = {errors(*split)[1] for split in (SPLIT_A, SPLIT_B)}
    yield f"each leave {left_over} errors"
    for name, (left, right) in {"A": SPLIT_A, "B": SPLIT_B}.items():
        yield f"| {name} | {left[0]} pos., {left[1]} neg. | {right[0]} pos., {right[1]} neg. |"
    yield f"gain is ${fraction(gain(*SPLIT_B, 'gini'))}$, against ${fraction(gain(*SPLIT_A, 'gini'))}$ for A"


@works("trees.gini-or-entropy.choice")
def criteria_that_disagree():
    splits = ((1, 3), (5, 1)), ((3, 0), (3, 4))
    ((positives, negatives),) = {tuple(np.sum(split, axis=0)) for split in splits}
    yield f"{positives} positives and {negatives} negatives"
    yield f"split it into {signed(max(splits, key=lambda split: gain(*split, 'gini')))}"
    yield f"entropy into {signed(max(splits, key=lambda split: gain(*split, 'entropy')))}"
    assert all(gain(*split, "entropy") >= gain(*split, "gini") for split in product(NODES, repeat=2))
    yield "Entropy’s gains are larger"


@works("trees.surrogate.losses")
def impurities_as_losses():
    check_that_impurities_are_losses()
    yield "half its Gini impurity"


@works("trees.surrogate.log-loss")
def entropy_as_a_loss():
    check_that_impurities_are_losses()
    yield r"$H \ln 2$"


@works("lesson.trees.surrogate")
def brier_score_of_a_leaf():
    check_that_impurities_are_losses()
    yield "$G / 2$"
    yield r"$H \ln 2$"
    node = (3, 1)
    yield f"At $p = {fraction(share(node))}$"
    yield f"$G = {fraction(impurity(node, 'gini'))}$"
    yield f"the Brier score is ${fraction(leaf_losses(node)[0])}$"
    check_that_impurities_bound_the_error_rate()
    yield r"e \le G \le H / 2"
    yield from pruning_in_scikit_learn()


@works("trees.multiclass.gini")
def gini_with_several_classes():
    for counts in (5, 3, 2), (1, 1, 4, 2), (3, 1):
        p = np.divide(counts, sum(counts))
        assert multiclass(counts) == pytest.approx(1 - p @ p) == p @ (1 - p)
    yield r"1 - \sum_k p_k^2"


@works("trees.multiclass.largest")
def largest_gini_of_four_classes():
    classes = 4
    largest = max(map(multiclass, product((1, 2, 5), repeat=classes)))
    assert largest == pytest.approx(1 - 1 / classes)
    yield f"With {classes} classes"
    yield f"[x] ${fraction(largest)}$"
    yield f"[ ] ${fraction(1 - largest)}$"
    yield f"[ ] ${fraction(peak('gini')[1])}$"


@works("trees.gain.information")
def information_gain():
    for left, right in product(NODES, repeat=2):
        nats = mutual_info_score(None, None, contingency=np.array([left, right]))
        assert gain(left, right, "entropy") == pytest.approx(nats / np.log(2), abs=1e-9)
    yield "in bits: their mutual information"


@works("trees.error-blind.interview")
def why_not_accuracy():
    yield error_formula()
    split = (5, 0), (3, 2)
    parent = tuple(np.sum(split, axis=0))
    (left_over,) = set(errors(*split))
    before = impurity(parent, "gini")
    yield f"{signed([parent])} into {signed(split)} leaves {left_over} errors"
    yield f"from ${exact(before)}$ to ${exact(before - gain(*split, 'gini'))}$"


@works("trees.domes.interview")
def why_gini_and_entropy():
    check_that_gains_are_positive_exactly_when_the_children_differ()
    yield "whenever the children’s proportions differ"
    check_that_impurities_are_losses()
    yield "Gini is twice its Brier score, and entropy is its log-loss in bits"
    check_that_impurities_bound_the_error_rate()
    yield "an upper bound on the error rate"
