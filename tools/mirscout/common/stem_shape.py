"""Measures of a single stem-loop in dot-bracket notation.

A stem is read as an alignment of its two arms. A pair takes one position, and a bulge or
interior loop as many as its longer side has bases.
"""

from typing import NamedTuple

import numpy as np

from mirscout.common.fold.traceback import CLOSE, OPEN
from mirscout.common.jit import step, unsigned

MATCH_WINDOW = 24


class Shape(NamedTuple):
    pairs: int
    positions: int
    loop: int  # unpaired bases of the terminal loop
    largest_bulge: int  # longest run of unpaired bases inside the stem
    asymmetric_bulges: int
    longest_helix: int
    window_pairs: int  # most pairs in MATCH_WINDOW positions


@step
def next_pair(structure: np.ndarray, i: int, j: int) -> tuple[int, int]:
    """The first pair inside (i, j). Past the last pair, the two positions have crossed."""
    p, q = i + 1, j - 1
    while p < j and structure[unsigned(p)] != OPEN:
        p += 1
    while q > i and structure[unsigned(q)] != CLOSE:
        q -= 1
    return p, q


@step
def measure(structure: np.ndarray) -> Shape:
    """The structure starts and ends with its outer pair."""
    pairs = positions = largest = asymmetric = helix = longest = in_window = most = window = 0
    i, j, gap = 0, len(structure) - 1, 0
    while True:
        for column in range(gap + 1):
            window = window << 1 | (column == gap)
            in_window += (window & 1) - (window >> MATCH_WINDOW & 1)
        pairs, positions, helix = pairs + 1, positions + gap + 1, 1 if gap else helix + 1
        longest, most = max(longest, helix), max(most, in_window)
        p, q = next_pair(structure, i, j)
        if p > q:
            return Shape(pairs, positions, j - i - 1, largest, asymmetric, longest, most)
        gap = max(p - i, j - q) - 1
        largest = max(largest, gap)
        asymmetric += p - i != j - q
        i, j = p, q
