"""The paper's training: examples, the ranking of positions, forward selection and the search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.evaluation import auc
from mirscout.common.hairpin import ARMS, Hairpin
from mirscout.maturebayes.model import NEGATIVES, Model
from mirscout.maturebayes.windows import SYMBOLS, Precursors, Windows

_DECIMALS = 4
_FAR = 0.995  # the share of examples whose distance has a bin of its own
# Added to each count, for (negatives, positives). Symbols get them in the ratio of the classes.
# A distance that no mature has should count against a window, however few negatives have it.
_SYMBOL_PRIOR, _DISTANCE_PRIOR = np.array([NEGATIVES, 1.0]), np.array([NEGATIVES, 0.1])


class Examples(NamedTuple):
    windows: Windows
    is_mature: np.ndarray


class Fit(NamedTuple):
    model: Model
    auc: float  # cross-validated
    divergences: dict[int, np.ndarray]  # by offset, best first: for both arms, 5p and 3p
    distance_counts: np.ndarray  # [class, arm, bin]
    matures: int


def examples(
    precursors: Precursors, hairpins: Sequence[Hairpin], window: int, seed: int
) -> Examples:
    """Each mature that starts a window, and for each, ten other windows of the same arm."""
    windows = precursors.windows(window)
    starts = [(k << 16) + h.inside(arm)[0] for k, h in enumerate(hairpins) for arm in h.arms]
    is_mature = np.isin((windows.hairpin.astype(np.int64) << 16) + windows.start, starts)
    arms = 2 * windows.hairpin + windows.arm
    wanted = (1 + NEGATIVES) * np.bincount(arms, is_mature)
    lots = np.random.default_rng(seed).random(len(arms)) - is_mature  # matures come first
    order = np.lexsort((lots, arms))
    ranks = np.arange(len(arms)) - np.searchsorted(arms, arms)
    chosen = np.sort(order[ranks < wanted[arms]])
    return Examples(windows.take(chosen), is_mature[chosen])


def divergence(counts: np.ndarray) -> float:
    """The symmetric Kullback-Leibler divergence, in bits, of two rows of counts."""
    negative, positive = _shares(counts, _SYMBOL_PRIOR)
    return float(np.sum((positive - negative) * np.log2(positive / negative)) / 2)


class _Feature:
    """One categorical feature: its counts by fold, class, arm and value."""

    def __init__(
        self,
        values: np.ndarray,
        size: int,
        data: Examples,
        folds: np.ndarray,
        by_arm: bool,
        prior: np.ndarray,
    ) -> None:
        self._values, self._arms, self._folds, self._by_arm = (
            values,
            data.windows.arm,
            folds,
            by_arm,
        )
        self._prior = prior
        shape = folds.max() + 1, 2, len(ARMS), size + 1  # the extra value is an unknown base
        cells = np.ravel_multi_index((folds, data.is_mature.astype(int), self._arms, values), shape)
        self._by_fold = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)[..., :size]
        self.counts = self._by_fold.sum(axis=0)

    def ratios(self, counts: np.ndarray) -> np.ndarray:
        """log10 likelihood ratios, by arm and value."""
        if not self._by_arm:
            counts = counts.sum(axis=1, keepdims=True).repeat(len(ARMS), axis=1)
        negative, positive = _shares(counts, self._prior)
        return np.log10(positive / negative)

    def held_out_scores(self) -> np.ndarray:
        tables = np.array([self.ratios(self.counts - own) for own in self._by_fold])
        return np.pad(tables, ((0, 0), (0, 0), (0, 1)))[self._folds, self._arms, self._values]


def _shares(counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
    smoothed = (counts.T + prior).T
    return smoothed / smoothed.sum(axis=-1, keepdims=True)


def fit(
    precursors: Precursors, data: Examples, folds: np.ndarray, window: int, flank: int, by_arm: bool
) -> Fit:
    """Rank the positions, and add each to the distance if it raises the cross-validated AUC."""
    windows, folds = data.windows, folds[data.windows.hairpin]
    least, most = int(windows.distance.min()), int(np.quantile(windows.distance, _FAR))
    distance = _Feature(
        np.minimum(windows.distance, most) - least,
        most - least + 1,
        data,
        folds,
        True,
        _DISTANCE_PRIOR,
    )
    positions = {
        offset: _Feature(
            precursors.features(windows, offset), len(SYMBOLS), data, folds, by_arm, _SYMBOL_PRIOR
        )
        for offset in range(-flank, window + flank)
    }
    divergences = {
        offset: np.array(
            [divergence(c) for c in (f.counts.sum(axis=1), f.counts[:, 0], f.counts[:, 1])]
        )
        for offset, f in positions.items()
    }
    divergences = dict(
        sorted(
            divergences.items(),
            key=lambda item: -round(item[1][1:].mean() if by_arm else item[1][0], 9),
        )
    )
    tests = [
        (np.flatnonzero(own & data.is_mature), np.flatnonzero(own & ~data.is_mature))
        for own in (folds == fold for fold in np.unique(folds))
    ]

    def mean_auc(scores: np.ndarray) -> float:
        scores = scores.round(9)  # so that ties do not depend on the processor
        return float(np.mean([auc(scores[yes], scores[no]) for yes, no in tests if len(no)]))

    total, chosen = distance.held_out_scores(), {}
    best = mean_auc(total)
    for offset in divergences:
        trial = total + positions[offset].held_out_scores()
        if (reached := mean_auc(trial)) > best:
            total, best = trial, reached
            chosen[offset] = (
                positions[offset].ratios(positions[offset].counts).round(_DECIMALS).tolist()
            )
    by_distance = distance.ratios(distance.counts).round(_DECIMALS).tolist()
    model = Model("custom", window, flank, chosen, least, by_distance)
    return Fit(model, best, divergences, distance.counts, int(data.is_mature.sum()))


def search(
    precursors: Precursors,
    hairpins: Sequence[Hairpin],
    folds: np.ndarray,
    windows: Sequence[int] = (22,),
    flanks: Sequence[int] = (9,),
    seed: int = 0,
    by_arm: bool = False,
) -> list[Fit]:
    """A fit for each window and flank, the best first. `folds` has one for each hairpin."""
    fits = []
    for window in windows:
        data = examples(precursors, hairpins, window, seed)
        if 0 < data.is_mature.sum() < len(data.is_mature):
            fits += [fit(precursors, data, folds, window, flank, by_arm) for flank in flanks]
    return sorted(fits, key=lambda found: -found.auc)
