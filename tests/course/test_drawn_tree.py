"""The lesson's tree is the one that scikit-learn grows on the figure's points."""

import pytest

from ardoise_engine.figures.course import figures
from ardoise_engine.figures.plot import Label, Line
from ardoise_engine.text import in_language
from tests.course.worked.grown_trees import drawn_tree

DIAGRAM, PLANE = figures()["tree"]().panels


def test_each_node_shows_its_test_or_its_vote_and_then_its_counts():
    tree, expected = drawn_tree().tree_, []
    for node in range(tree.node_count):
        negatives, positives = tree.value[node, 0] * tree.n_node_samples[node]
        counts = f"{positives:.0f}+  {negatives:.0f}−"
        if tree.children_left[node] == -1:
            expected += ["positive" if positives > negatives else "negative", counts]
        else:
            expected += [f"x{'₁₂'[tree.feature[node]]} ≤ {tree.threshold[node]}?", counts, "yes", "no"]
    assert [in_language(mark.text, "en") for mark in DIAGRAM.marks if isinstance(mark, Label)] == expected


def test_the_plane_is_cut_at_the_tree_s_thresholds():
    tree = drawn_tree().tree_
    first, second = tree.threshold[tree.feature >= 0]
    upright, level = (mark.points for mark in PLANE.marks if isinstance(mark, Line))
    assert [x for x, _ in upright] == pytest.approx([first, first])
    assert level == [(first, second), (PLANE.x[1], second)]
