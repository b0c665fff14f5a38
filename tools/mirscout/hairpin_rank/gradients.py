"""The loss of a network on some hairpins, and its gradient.

A gene should have a large sum over its frames and a background hairpin a small one; and most of
a gene's sum should come from the frames that agree with its known arms. A gene's sum should also
be above that of its other strand.
"""

from typing import NamedTuple

import numpy as np

from mirscout.common.fold.lanes import either, load, store
from mirscout.common.jit import kernel, step
from mirscout.hairpin_rank.contexts import WIDTH, Contexts, Reading, new_reading, read
from mirscout.hairpin_rank.frames import (
    Frames,
    Weights,
    fix_cut,
    new_frames,
    place_cuts,
    sum_frames,
)
from mirscout.hairpin_rank.network import LANES, Network, row_of, slots_of, weigh

UNKNOWN = -1
_RANK_WEIGHT = 2.0  # of telling genes from background, against placing cuts
_NEGLIGIBLE = 2e-3


class Labels(NamedTuple):
    cuts: np.ndarray  # [hairpin, cut]: columns, or UNKNOWN
    guides: np.ndarray  # 0 for 5p, 1 for 3p, or UNKNOWN

    def take(self, chosen: np.ndarray) -> "Labels":
        return Labels(self.cuts[chosen], self.guides[chosen])


@kernel
def add_gradients(
    network: Network,
    gradient: Network,
    contexts: Contexts,
    labels: Labels,
    strand_errors: np.ndarray,
    reading: Reading,
    hidden: np.ndarray,
    frames: Frames,
    slopes: Weights,
) -> None:
    """A batch is genes, their other strands, and then background. All labels must be feasible.

    The last four arguments are room to work in.
    """
    for k in range(len(contexts.lengths)):
        place_cuts(contexts, k, reading, read(contexts, k, reading))
        weigh(network, reading, hidden, frames)
        total, genes = sum_frames(frames, reading, True), len(labels.guides)
        is_gene, is_antisense = k < genes, genes <= k < 2 * genes
        if total == 0:
            continue
        slopes.cuts[:] = 0
        slopes.shapes[:] = 0
        error = _RANK_WEIGHT * (total / (1 + total) - is_gene)
        if is_gene:
            error -= strand_errors[k]
        elif is_antisense:
            error = strand_errors[k - genes]
        _add(slopes, frames.sums, (error + is_gene) / total)
        if is_gene:
            agreeing = _sum_agreeing(frames, reading, labels, k)
            _add(slopes, frames.sums, -1 / agreeing)
        _back(network, gradient, reading, hidden, slopes)


def feasible(contexts: Contexts, labels: Labels) -> np.ndarray:
    """Whether some frame has a gene's known cuts. Only then can they be learnt."""
    found = np.zeros(len(labels.guides), bool)
    _feasible(contexts, labels, new_reading(), new_frames(), found)
    return found


@kernel
def _feasible(
    contexts: Contexts, labels: Labels, reading: Reading, frames: Frames, found: np.ndarray
) -> None:
    frames.weights.shapes[:] = 1
    for k in range(len(found)):
        place_cuts(contexts, k, reading, read(contexts, k, reading))
        frames.weights.cuts[:] = 0
        for cut in range(4):
            frames.weights.cuts[:, cut, reading.places[cut, 0] : reading.places[cut, 1]] = 1
        found[k] = _sum_agreeing(frames, reading, labels, k) > 0


@step
def _sum_agreeing(frames: Frames, reading: Reading, labels: Labels, k: int) -> float:
    for cut in range(4):
        if labels.cuts[k, cut] != UNKNOWN:
            fix_cut(frames, cut, labels.cuts[k, cut])
    if labels.guides[k] != UNKNOWN:
        frames.weights.cuts[1 - labels.guides[k]] = 0
    return sum_frames(frames, reading, True)


@step
def _add(slopes: Weights, sums: Weights, factor: float) -> None:
    for cell in range(sums.cuts.size):
        slopes.cuts.flat[cell] += factor * sums.cuts.flat[cell]
    for cell in range(sums.shapes.size):
        slopes.shapes.flat[cell] += factor * sums.shapes.flat[cell]


@step
def _back(
    network: Network, gradient: Network, reading: Reading, hidden: np.ndarray, slopes: Weights
) -> None:
    """Leaves in `hidden` the slopes of the units."""
    for cell in range(slopes.shapes.size):
        gradient.shapes.flat[cell] += slopes.shapes.flat[cell]
    for cut in range(4):
        for column in range(reading.places[cut, 0], reading.places[cut, 1]):
            first, second = slopes.cuts[0, cut, column], slopes.cuts[1, cut, column]
            if abs(first) + abs(second) < _NEGLIGIBLE:
                continue
            at = WIDTH * cut + column
            for unit in range(hidden.shape[1]):
                value = hidden[at, unit]
                gradient.heads[2 * cut, unit] += first * value
                gradient.heads[2 * cut + 1, unit] += second * value
                slope = (
                    first * network.heads[2 * cut, unit] + second * network.heads[2 * cut + 1, unit]
                )
                hidden[at, unit] = slope * (value > 0)
            for slot in slots_of(cut):
                row = row_of(reading, slot, column)
                for unit in range(0, hidden.shape[1], LANES):
                    added = either(load(gradient.table, row, unit), load(hidden, at, unit))
                    store(gradient.table, row, unit, added)
