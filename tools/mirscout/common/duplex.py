"""The main stem of a structure, and where the partner strand of a mature miRNA lies on it."""

import numpy as np

from mirscout.common.fold.traceback import CLOSE, OPEN
from mirscout.common.jit import step

OVERHANG = 2  # at each 3' end, as Drosha and Dicer leave it


def terminal_loop(structure: str) -> tuple[int, int]:
    """Start and stop of the loop of a single stem-loop."""
    return structure.rindex("(") + 1, structure.index(")")


def arm_of(structure: str, start: int, stop: int) -> str | None:
    """5p or 3p of a single stem-loop; None for a stretch that spans the loop or has no pair."""
    marks = set(structure[start:stop]) - {"."}
    return {"(": "5p", ")": "3p"}[marks.pop()] if len(marks) == 1 else None


@step
def main_stem(structure: np.ndarray, partner: np.ndarray) -> tuple[int, int]:
    """Find the hairpin loop inside the most pairs, and return the pair that closes it.

    `partner` gets the pairs around that loop, and -1 elsewhere. With no pair, the result is -1, -1.
    """
    partner[:] = -1
    depth, deepest, last = 0, 0, -1
    for k, mark in enumerate(structure):
        depth += (mark == OPEN) - (mark == CLOSE)
        if depth > deepest:
            deepest, last = depth, k
    i, j = last + 1, last
    for _ in range(deepest):
        i, j = _unmatched(structure, i, -1, OPEN), _unmatched(structure, j, 1, CLOSE)
        partner[i], partner[j] = j, i
    return last, partner[last] if deepest else -1


@step
def _unmatched(structure: np.ndarray, k: int, way: int, wanted: int) -> int:
    """The next bracket of a kind, passing over side branches."""
    branches = 0
    while branches >= 0:
        k += way
        if structure[k] in (OPEN, CLOSE):
            branches += -1 if structure[k] == wanted else 1
    return k


@step
def opposite(partner: np.ndarray, loop: int, k: int) -> int:
    """The position across the main stem from k. `loop` is any position of its terminal loop.

    An unpaired base continues the helix outside it, but never past the next pair. Beyond the
    outer pair, that can lead outside the sequence.
    """
    inwards = 1 if k <= loop else -1
    outer = inner = k
    while 0 <= outer < len(partner) and partner[outer] < 0:
        outer -= inwards
    while partner[inner] < 0:
        inner += inwards
    if not 0 <= outer < len(partner):
        return partner[inner] + inner - k
    return inwards * max(inwards * (partner[outer] + outer - k), inwards * partner[inner])


@step
def star_start(partner: np.ndarray, loop: int, stop: int) -> int:
    """The 5' end of the strand that forms a duplex with the one that ends at `stop`."""
    return opposite(partner, loop, stop - 1 - OVERHANG)
