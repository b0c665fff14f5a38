"""Boosted trees: fitted by LightGBM, and kept and run as plain arrays.

A model file so depends on no library's format, and one walk down a tree gives both the score and
the descriptors that moved it: each split is credited with the change in its node's mean.
"""

from typing import Any, NamedTuple

import numpy as np

from mirscout.common.jit import kernel, unsigned

_ROUNDS, _LEAVES = 300, 20
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.15,
    "num_leaves": _LEAVES,
    "max_bin": 31,
    "extra_trees": True,
    "feature_fraction": 0.4,
    "min_sum_hessian_in_leaf": 1,
    "lambda_l2": 5,
    "feature_pre_filter": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
LEAF = -1


class Trees(NamedTuple):
    """[fold, tree, node]. A node's children are `left` and `left + 1`; the root is node 0."""

    descriptor: np.ndarray  # or LEAF
    threshold: np.ndarray  # at or below it, go left
    left: np.ndarray
    value: np.ndarray


def boost(table: np.ndarray, is_gene: np.ndarray, weights: np.ndarray, start: np.ndarray) -> Any:
    """Trees that add to the ln odds in `start`. The first descriptor can only raise them."""
    import lightgbm

    settings = _SETTINGS | {"monotone_constraints": [1] + [0] * (table.shape[1] - 1)}
    data = lightgbm.Dataset(table, is_gene, weight=weights, init_score=start, params=settings)
    return lightgbm.train(settings, data, _ROUNDS)


def as_arrays(boosters: list[Any]) -> Trees:
    shape = len(boosters), _ROUNDS, 2 * _LEAVES - 1
    trees = Trees(
        np.full(shape, LEAF, np.int16), np.zeros(shape), np.zeros(shape, np.int16), np.zeros(shape)
    )
    for fold, booster in enumerate(boosters):
        for number, tree in enumerate(booster.dump_model()["tree_info"]):
            nodes = [tree["tree_structure"]]
            for index, node in enumerate(nodes):
                at = fold, number, index
                trees.value[at] = node.get("leaf_value", node.get("internal_value"))
                if "split_feature" in node:
                    trees.descriptor[at], trees.threshold[at] = (
                        node["split_feature"],
                        node["threshold"],
                    )
                    trees.left[at] = len(nodes)
                    nodes += node["left_child"], node["right_child"]
    return trees


def is_sound(trees: Trees, descriptors: int) -> bool:
    """Whether every walk stays inside the arrays, and ends."""
    nodes = trees.left.shape[2]
    goes_down = (trees.left > np.arange(nodes)) & (trees.left + 1 < nodes)
    is_split = (trees.descriptor >= 0) & (trees.descriptor < descriptors) & goes_down
    return len({a.shape for a in trees}) == 1 and bool(
        np.all(is_split | (trees.descriptor == LEAF))
    )


def credits(trees: Trees, table: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """[hairpin, descriptor] in ln odds, with one more column for what all hairpins get."""
    found = np.zeros((len(table), table.shape[1] + 1))
    _walk(trees, table, folds, found)
    return found


@kernel
def _walk(trees: Trees, table: np.ndarray, folds: np.ndarray, found: np.ndarray) -> None:
    for k, row in enumerate(table):
        fold = unsigned(folds[k])
        for tree in range(unsigned(trees.value.shape[1])):
            node = unsigned(0)
            found[k, -1] += trees.value[fold, tree, node]
            while trees.descriptor[fold, tree, node] != LEAF:
                descriptor = unsigned(trees.descriptor[fold, tree, node])
                goes_right = row[descriptor] > trees.threshold[fold, tree, node]
                child = unsigned(trees.left[fold, tree, node] + goes_right)
                change = trees.value[fold, tree, child] - trees.value[fold, tree, node]
                found[k, descriptor] += change
                node = child
