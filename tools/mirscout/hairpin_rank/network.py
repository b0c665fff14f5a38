"""The network that weighs each possible cut by the stem around it.

It has one hidden layer. Its inputs are tokens, so that layer is a sum of rows of one table.
All sums have a fixed order, and do not depend on the processor.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mirscout.common.fold.lanes import (
    aligned,
    both,
    either,
    either_lane,
    impossible_lanes,
    load,
    rectified,
    store,
)
from mirscout.common.jit import step, unsigned
from mirscout.hairpin_rank.contexts import (
    LOOP_SIZE,
    MOTIF,
    PAIRING,
    TO_BASE,
    TO_LOOP,
    TOKENS,
    WIDTH,
    Reading,
)
from mirscout.hairpin_rank.frames import START_3P, START_5P, STOP_3P, STOP_5P, Frames

LANES = 16
_ABREAST = 4
BLOCK = 2 * LANES  # hidden units come in multiples of this


class View(NamedTuple):
    """Some tokens of one track that a cut sees, by their offsets from it."""

    cut: int
    track: int
    offsets: range


# No view reaches beyond the flanks that are known of curated genes.
VIEWS = (
    View(START_5P, PAIRING, range(-22, 38)),
    View(START_5P, MOTIF, range(-16, -11)),
    View(START_5P, MOTIF, range(20, 29)),
    View(START_5P, TO_LOOP, range(1)),
    View(START_5P, TO_BASE, range(1)),
    View(START_5P, LOOP_SIZE, range(1)),
    View(STOP_5P, PAIRING, range(-8, 10)),
    View(STOP_5P, TO_LOOP, range(1)),
    View(START_3P, PAIRING, range(-10, 12)),
    View(START_3P, TO_LOOP, range(1)),
    View(STOP_3P, PAIRING, range(-38, 26)),
    View(STOP_3P, MOTIF, range(14, 22)),
    View(STOP_3P, TO_LOOP, range(1)),
    View(STOP_3P, TO_BASE, range(1)),
)
# A slot is one offset of one view, and has a row of the table for each of its tokens.
_SLOTS = [(view.cut, view.track, offset) for view in VIEWS for offset in view.offsets]
SLOT_CUTS, SLOT_TRACKS, SLOT_OFFSETS = map(np.array, zip(*_SLOTS, strict=True))
_CUT_SLOTS = np.searchsorted(SLOT_CUTS, np.arange(5))
_SLOT_CELLS = SLOT_TRACKS * WIDTH + SLOT_OFFSETS
SLOT_ROWS = np.cumulative_sum(np.take(TOKENS, SLOT_TRACKS), include_initial=True)


class Network(NamedTuple):
    table: np.ndarray  # [row, hidden unit]
    heads: np.ndarray  # [2 * cut + guide, hidden unit]
    shapes: np.ndarray  # logarithms of `frames.Weights.shapes`


def averaged(networks: Sequence[Network]) -> Network:
    """One wide network, whose weight for a frame is the geometric mean of theirs."""
    tables, heads, shapes = zip(*networks, strict=True)
    table = aligned((len(tables[0]), sum(part.shape[1] for part in tables)), 0, np.float32)
    np.concatenate(tables, axis=1, out=table)
    return Network(table, np.hstack(heads) / np.float32(len(heads)), np.mean(shapes, axis=0))


def new_hidden(network: Network) -> np.ndarray:
    """[WIDTH * cut + column, hidden unit]"""
    return aligned((4 * WIDTH, network.table.shape[1]), 0, np.float32)


@step
def slots_of(cut: int) -> range:
    return range(unsigned(_CUT_SLOTS[cut]), unsigned(_CUT_SLOTS[cut + 1]))


@step
def row_of(reading: Reading, slot: int, column: int) -> int:
    return SLOT_ROWS[slot] + reading.tokens.flat[unsigned(_SLOT_CELLS[slot] + column)]


@step
def weigh(network: Network, reading: Reading, hidden: np.ndarray, frames: Frames) -> None:
    """Fill `hidden` and `frames.weights`."""
    table, weights = network.table, frames.weights
    weights.cuts[:] = 0
    for cut in range(4):
        first, stop = reading.places[cut, 0], reading.places[cut, 1]
        for unit in range(0, table.shape[1], BLOCK):
            for column in range(first, stop, _ABREAST):
                _fill_hidden(table, reading, hidden, cut, column, unit)
        for column in range(first, stop):
            at = WIDTH * cut + column
            for guide in range(2):
                total = impossible_lanes(table)
                for unit in range(0, table.shape[1], LANES):
                    head = load(network.heads, 2 * cut + guide, unit)
                    total = either(total, both(head, load(hidden, at, unit)))
                weights.cuts[guide, cut, column] = np.exp(np.float64(either_lane(total)))
    for cell in np.ndindex(weights.shapes.shape):
        weights.shapes[cell] = np.exp(network.shapes[cell])


@step
def _fill_hidden(
    table: np.ndarray, reading: Reading, hidden: np.ndarray, cut: int, column: int, unit: int
) -> None:
    """For _ABREAST columns at once, which often read the same rows and keep the processor busy."""
    a = b = c = d = impossible_lanes(table), impossible_lanes(table)
    for slot in slots_of(cut):
        a = _plus(a, table, row_of(reading, slot, column), unit)
        b = _plus(b, table, row_of(reading, slot, column + 1), unit)
        c = _plus(c, table, row_of(reading, slot, column + 2), unit)
        d = _plus(d, table, row_of(reading, slot, column + 3), unit)
    for offset, (low, high) in enumerate((a, b, c, d)):
        store(hidden, WIDTH * cut + column + offset, unit, rectified(low))
        store(hidden, WIDTH * cut + column + offset, unit + LANES, rectified(high))


@step
def _plus(sums: tuple[Any, Any], table: np.ndarray, row: int, unit: int) -> tuple[Any, Any]:
    return either(sums[0], load(table, row, unit)), either(sums[1], load(table, row, unit + LANES))
