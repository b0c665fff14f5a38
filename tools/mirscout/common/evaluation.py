"""Folds and measures for cross-validation."""

import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np


def auc(positives: np.ndarray, negatives: np.ndarray) -> float:
    """The area under the ROC curve; ties count half."""
    ranked, scores = np.sort(negatives), np.sort(positives)
    below, not_above = (np.searchsorted(ranked, scores, side) for side in ("left", "right"))
    return float(np.mean(below + not_above) / 2 / len(ranked))


def folds_by_group(groups: Sequence[str], count: int) -> np.ndarray:
    """A fold for each item. A group stays together, in the fold that is smallest so far."""
    sizes, fold_of = [0] * count, {}
    by_size = sorted(
        Counter(groups).items(), key=lambda item: (-item[1], zlib.crc32(item[0].encode()))
    )
    for group, size in by_size:
        fold_of[group] = sizes.index(min(sizes))
        sizes[fold_of[group]] += size
    return np.array([fold_of[group] for group in groups])
