import numpy as np
from sklearn.tree import DecisionTreeClassifier

from tests.course.impurities import multiclass
from tests.course.working import solves


def stump(x, y):
    return DecisionTreeClassifier(max_depth=1).fit(x[:, None], y).tree_


@solves("trees.multiclass.exercise")
def three_classes(a, b, c):
    counts = np.array([a, b, c], int)
    y = np.repeat(range(3), counts)
    same_class = np.mean(y[:, None] == y)
    return {
        "p": np.bincount(y) / len(y),
        "gini": (multiclass(counts), same_class, multiclass([counts.max(), len(y) - counts.max()])),
        "error": (np.mean(y != counts.argmax()), np.mean(y == counts.argmin())),
    }


@solves("trees.threshold.exercise")
def best_threshold(x, y):
    candidates = np.convolve(np.sort(x), [0.5, 0.5], "valid")
    trees = [stump(x > threshold, y) for threshold in candidates]
    weighted = np.array([np.average(tree.impurity[1:], weights=tree.n_node_samples[1:]) for tree in trees])
    best = stump(x, y)
    threshold, parent = best.threshold[0], best.impurity[0]
    remaining = np.average(best.impurity[1:], weights=best.n_node_samples[1:])
    return {
        "candidates": candidates,
        "weighted": (weighted, [tree.impurity[1:].mean() for tree in trees]),
        "parent": parent,
        "threshold": (threshold, x[x < threshold].max(), candidates[weighted.round(9).argmax()]),
        "gain": (parent - remaining, remaining),
    }
