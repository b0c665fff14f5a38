"""Sums over the frames of a hairpin: all ways to place its four cuts and choose the guide arm.

A frame's weight is the product of a weight for each cut, for each arm's length, for each overhang
and for the pair of seeds. The sum of all weights says how like a miRNA the hairpin is, and a
frame's share of it is that frame's probability.
"""

from typing import NamedTuple

import numpy as np

from mirscout.common.duplex import OVERHANG
from mirscout.common.jit import routine, step, unsigned
from mirscout.hairpin_rank.contexts import OVERSHOOT, STEM, WIDTH, Contexts, Reading
from mirscout.hairpin_rank.seeds import NEUTRAL

# A cut is the column of the first base after it.
START_5P, STOP_5P, START_3P, STOP_3P = CUTS = range(4)
LENGTH_5P, LENGTH_3P, DROSHA_OVERHANG, DICER_OVERHANG = range(4)
CHOICES = 9  # of each length and each overhang
SHORTEST_ARM = 19
_LONGEST_ARM = SHORTEST_ARM + CHOICES - 1
_FARTHEST = 64  # from the middle of the loop to a Drosha cut
_NEGLIGIBLE = 1e-4


class Weights(NamedTuple):
    """Also the shape of their shares in the sum. The first index is the guide arm: 5p or 3p."""

    cuts: np.ndarray  # [guide, cut, column]
    shapes: np.ndarray  # [guide, length or overhang, choice]


class Frames(NamedTuple):
    weights: Weights
    sums: Weights  # the weight of all frames that have each cut and each shape
    seed_levels: np.ndarray  # [arm, column]: how well known the seed is of an arm that starts there
    seed_weights: np.ndarray  # [guide, level of the 5p seed, level of the 3p seed]
    work: np.ndarray


def new_frames() -> Frames:
    weights, sums = (Weights(np.zeros((2, 4, WIDTH)), np.zeros((2, 4, CHOICES))) for _ in "ws")
    levels = np.zeros((2, WIDTH), np.uint8)
    return Frames(weights, sums, levels, NEUTRAL.copy(), np.zeros((3, WIDTH)))


@step
def place_cuts(contexts: Contexts, k: int, reading: Reading, loop: tuple[int, int]) -> None:
    """Dicer cuts each arm on its own side of the loop's middle."""
    middle, places = (loop[0] + loop[1] + 1) // 2, reading.places
    first = max(contexts.known[k, 0], STEM - OVERSHOOT, middle - _FARTHEST)
    last = min(contexts.known[k, 1], STEM + contexts.lengths[k] + OVERSHOOT, middle + _FARTHEST)
    places[START_5P, 0], places[START_5P, 1] = first, middle - SHORTEST_ARM + 1
    places[STOP_5P, 0], places[STOP_5P, 1] = first + SHORTEST_ARM, middle + 1
    places[START_3P, 0], places[START_3P, 1] = middle, last - SHORTEST_ARM + 1
    places[STOP_3P, 0], places[STOP_3P, 1] = middle + SHORTEST_ARM, last + 1


@step
def fix_cut(frames: Frames, cut: int, column: int) -> None:
    """Leave only the frames that have this cut."""
    for guide in range(2):
        frames.weights.cuts[guide, cut, :column] = 0
        frames.weights.cuts[guide, cut, column + 1 :] = 0


@routine
def sum_frames(frames: Frames, reading: Reading, with_sums: bool) -> float:
    """The weight of all frames. Fills `frames.sums` if asked to."""
    if with_sums:
        frames.sums.cuts[:] = 0
        frames.sums.shapes[:] = 0
    first, stop = reading.places[START_5P, 0], reading.places[START_5P, 1]
    best = total = 0.0
    for guide in range(2):
        for start in range(first, stop):
            best = max(best, _drosha_weight(frames, reading, guide, start))
    for guide in range(2):
        for start in range(first, stop):
            if _drosha_weight(frames, reading, guide, start) > _NEGLIGIBLE * best:
                total += _sum_from(frames, reading, guide, start, with_sums)
    return total


@step
def _lowest_stop(reading: Reading, start: int) -> int:
    return reading.across[unsigned(start)] + 1 + OVERHANG - CHOICES // 2


@step
def _lowest_start(reading: Reading, stop: int) -> int:
    return reading.across[unsigned(stop - 1 - OVERHANG)] - CHOICES // 2


@step
def _drosha_weight(frames: Frames, reading: Reading, guide: int, start: int) -> float:
    cuts, overhangs = frames.weights.cuts[guide], frames.weights.shapes[guide, DROSHA_OVERHANG]
    lowest, total = _lowest_stop(reading, start), 0.0
    for choice in range(CHOICES):
        total += overhangs[choice] * cuts[STOP_3P, unsigned(lowest + choice)]
    return total * cuts[START_5P, unsigned(start)]


@step
def _sum_from(frames: Frames, reading: Reading, guide: int, start: int, with_sums: bool) -> float:
    """The frames with one 5p start. The 3p start is reached from it by way of the 5p stop and
    by way of the 3p stop, and the two ways are independent."""
    cuts, shapes = frames.weights.cuts[guide], frames.weights.shapes[guide]
    cut_sums, shape_sums = frames.sums.cuts[guide], frames.sums.shapes[guide]
    by_dicer, by_drosha, meeting = frames.work[0], frames.work[1], frames.work[2]
    lowest = _lowest_stop(reading, start)
    nearest, farthest = lowest - _LONGEST_ARM, lowest + CHOICES - SHORTEST_ARM
    by_dicer[nearest:farthest] = 0
    by_drosha[nearest:farthest] = 0
    for own in range(CHOICES):
        stop = start + SHORTEST_ARM + own
        weight = shapes[LENGTH_5P, own] * cuts[STOP_5P, unsigned(stop)]
        base = _lowest_start(reading, stop)
        for other in range(max(nearest - base, 0), min(farthest - base, CHOICES)):
            by_dicer[unsigned(base + other)] += weight * shapes[DICER_OVERHANG, unsigned(other)]
        weight = shapes[DROSHA_OVERHANG, own] * cuts[STOP_3P, unsigned(lowest + own)]
        for other in range(CHOICES):
            at = unsigned(lowest + own - SHORTEST_ARM - other)
            by_drosha[at] += weight * shapes[LENGTH_3P, other]

    total, seeds = 0.0, frames.seed_weights[guide, frames.seed_levels[0, start]]
    for at in range(unsigned(nearest), unsigned(farthest)):
        meeting[at] = cuts[START_5P, start] * cuts[START_3P, at] * seeds[frames.seed_levels[1, at]]
        weight = meeting[at] * by_dicer[at] * by_drosha[at]
        cut_sums[START_3P, at] += weight
        total += weight
    cut_sums[START_5P, start] += total
    if not with_sums:
        return total

    for own in range(CHOICES):
        stop = start + SHORTEST_ARM + own
        weight, through = shapes[LENGTH_5P, own] * cuts[STOP_5P, unsigned(stop)], 0.0
        base = _lowest_start(reading, stop)
        for other in range(max(nearest - base, 0), min(farthest - base, CHOICES)):
            at = unsigned(base + other)
            part = weight * shapes[DICER_OVERHANG, unsigned(other)] * meeting[at] * by_drosha[at]
            shape_sums[DICER_OVERHANG, unsigned(other)] += part
            through += part
        cut_sums[STOP_5P, unsigned(stop)] += through
        shape_sums[LENGTH_5P, own] += through
        weight, through = shapes[DROSHA_OVERHANG, own] * cuts[STOP_3P, unsigned(lowest + own)], 0.0
        for other in range(CHOICES):
            at = unsigned(lowest + own - SHORTEST_ARM - other)
            part = weight * shapes[LENGTH_3P, other] * meeting[at] * by_dicer[at]
            shape_sums[LENGTH_3P, other] += part
            through += part
        cut_sums[STOP_3P, unsigned(lowest + own)] += through
        shape_sums[DROSHA_OVERHANG, own] += through
    return total
