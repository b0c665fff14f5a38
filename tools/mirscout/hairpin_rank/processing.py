"""How Drosha and Dicer would process each hairpin, according to a network."""

from typing import NamedTuple

import numpy as np

from mirscout.common.jit import kernel, step
from mirscout.hairpin_rank.contexts import WIDTH, Contexts, Reading, new_reading, read
from mirscout.hairpin_rank.frames import (
    START_3P,
    START_5P,
    STOP_3P,
    STOP_5P,
    Frames,
    fix_cut,
    new_frames,
    place_cuts,
    sum_frames,
)
from mirscout.hairpin_rank.network import Network, new_hidden, weigh
from mirscout.hairpin_rank.seeds import Seeds

WORST_FIT = -30.0
_ORDER = START_5P, START_3P, STOP_5P, STOP_3P  # the starts make the seeds, so they go first
_NO_LEVELS = np.zeros((0, 2, WIDTH), np.uint8)


class Processing(NamedTuple):
    fit: np.ndarray  # ln of the sum over all frames; -inf where the stem is too short for any
    seed_gain: np.ndarray  # what known seeds add to it
    cuts: np.ndarray  # [hairpin, cut]: columns
    confidence: np.ndarray  # [hairpin, cut]: the probability of that cut
    guide_3p: np.ndarray  # the probability that the 3p arm is the guide


def fits(network: Network, contexts: Contexts) -> np.ndarray:
    return _run(network, contexts, None, with_cuts=False, cut_by_seeds=False).fit


def process(
    network: Network, contexts: Contexts, seeds: Seeds | None = None, cut_by_seeds: bool = False
) -> Processing:
    return _run(network, contexts, seeds, with_cuts=True, cut_by_seeds=cut_by_seeds)


def _run(
    network: Network, contexts: Contexts, seeds: Seeds | None, with_cuts: bool, cut_by_seeds: bool
) -> Processing:
    count = len(contexts.lengths)
    cuts, confidence = np.zeros((count, 4), np.int64), np.zeros((count, 4))
    found = Processing(np.zeros(count), np.zeros(count), cuts, confidence, np.zeros(count))
    work = new_reading(), new_hidden(network), new_frames(), np.zeros((4, WIDTH))
    seen = (seeds.levels_in(contexts), seeds.weights) if seeds else (_NO_LEVELS, np.ones((0, 0, 0)))
    _process(network, contexts, *seen, with_cuts, cut_by_seeds, *work, found)
    return found


@kernel
def _process(
    network: Network,
    contexts: Contexts,
    seed_levels: np.ndarray,
    seed_weights: np.ndarray,
    with_cuts: bool,
    cut_by_seeds: bool,
    reading: Reading,
    hidden: np.ndarray,
    frames: Frames,
    shares: np.ndarray,
    found: Processing,
) -> None:
    for k in range(len(contexts.lengths)):
        place_cuts(contexts, k, reading, read(contexts, k, reading))
        weigh(network, reading, hidden, frames)
        frames.seed_weights[:] = 1
        total = sum_frames(frames, reading, False)
        found.fit[k] = np.log(total)
        if total > 0 and len(seed_levels):
            _copy(seed_levels[k], frames.seed_levels)
            _copy(seed_weights, frames.seed_weights)
            found.seed_gain[k] = np.log(sum_frames(frames, reading, False) / total)
            if not cut_by_seeds:
                frames.seed_weights[:] = 1
        if total > 0 and with_cuts:
            _choose_cuts(frames, reading, shares, found, k)


@step
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for cell in range(source.size):
        target.flat[cell] = source.flat[cell]


@step
def _choose_cuts(
    frames: Frames, reading: Reading, shares: np.ndarray, found: Processing, k: int
) -> None:
    """Each cut is the likeliest of those that make a frame with the cuts before it."""
    sums, places = frames.sums.cuts, reading.places
    for cut in _ORDER:
        total = sum_frames(frames, reading, True)
        if cut == _ORDER[0]:
            for other in range(4):
                for column in range(places[other, 0], places[other, 1]):
                    shares[other, column] = (
                        sums[0, other, column] + sums[1, other, column]
                    ) / total
        best, most = 0, 0.0
        for column in range(places[cut, 0], places[cut, 1]):
            if sums[0, cut, column] + sums[1, cut, column] > most:
                best, most = column, sums[0, cut, column] + sums[1, cut, column]
        found.cuts[k, cut], found.confidence[k, cut] = best, shares[cut, best]
        found.guide_3p[k] = sums[1, cut, best] / most
        fix_cut(frames, cut, best)
