"""The windows of a precursor that could be its mature miRNA, and their features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import N, Tape, encode, tape
from mirscout.common.duplex import main_stem, star_start
from mirscout.common.fold.mfe import fold
from mirscout.common.fold.traceback import CLOSE, OPEN, UNPAIRED
from mirscout.common.hairpin import STRUCTURE_BY, Hairpin
from mirscout.common.jit import kernel, step
from mirscout.maturebayes.options import LONGEST_FLANK, LONGEST_WINDOW

# A base that is paired (M) or not (L); outside the precursor; N or another IUPAC code.
SYMBOLS = "AM", "AL", "CM", "CL", "GM", "GL", "UM", "UL", "noValue"
NO_VALUE, UNKNOWN = 8, 9
MAY_LACK = 4  # bases of a window that may be unknown, or cut off by an end or the middle of a loop
_GAP = LONGEST_WINDOW + LONGEST_FLANK


class Windows(NamedTuple):
    """Columns with one entry for each window, by hairpin and start."""

    hairpin: np.ndarray  # its number
    start: np.ndarray
    stop: np.ndarray
    arm: np.ndarray  # index into ARMS
    distance: np.ndarray  # from the start to the nearest hairpin loop, towards the apex
    star_start: np.ndarray
    star_stop: np.ndarray
    place: np.ndarray  # of the start in `Precursors.symbols`

    def take(self, chosen: np.ndarray) -> "Windows":
        return Windows._make(column[chosen] for column in self)


class Precursors:
    """Hairpins that have a sequence. Those without a usable structure get that of least energy."""

    def __init__(self, hairpins: Sequence[Hairpin]) -> None:
        self._structures = tape([h.structure or "?" * len(h.sequence) for h in hairpins])
        is_valid = np.empty(len(hairpins), bool)
        _check(self._structures, is_valid)
        if unfolded := [hairpins[k] for k in np.flatnonzero(~is_valid).tolist()]:
            structures = fold([hairpin.sequence for hairpin in unfolded]).structures
            for hairpin, structure in zip(unfolded, structures, strict=True):
                hairpin.structure, hairpin.attributes[STRUCTURE_BY] = structure, "mfe"
                hairpin.attributes.pop("energy", None)
            self._structures = tape([hairpin.structure for hairpin in hairpins])
        codes, bounds = encode([hairpin.sequence for hairpin in hairpins])
        symbols = np.where(codes == N, UNKNOWN, 2 * codes - 2 + (self._structures.data == UNPAIRED))
        self.symbols = np.insert(symbols.astype(np.uint8), np.repeat(bounds, _GAP), NO_VALUE)

    def windows(self, size: int) -> Windows:
        data, bounds = self._structures
        found = np.empty((len(data), len(Windows._fields)), np.int32)
        scratch = np.empty((4, np.diff(bounds).max(initial=0) + 1), np.int64)
        count = _list_windows(self._structures, size, scratch, found)
        windows = Windows._make(found[:count].T)
        unknown = np.cumulative_sum(self.symbols == UNKNOWN, dtype=np.int32, include_initial=True)
        last = windows.place + windows.stop - windows.start
        return windows.take(np.flatnonzero(unknown[last] - unknown[windows.place] <= MAY_LACK))

    def features(self, windows: Windows, offset: int) -> np.ndarray:
        """The symbol at an offset from each window's start."""
        return self.symbols.take(windows.place + offset)


@kernel
def _check(structures: Tape, is_valid: np.ndarray) -> None:
    for k in range(len(is_valid)):
        depth, valid = 0, True
        for mark in structures.data[structures.bounds[k] : structures.bounds[k + 1]]:
            depth += (mark == OPEN) - (mark == CLOSE)
            valid &= depth >= 0 and mark in (OPEN, CLOSE, UNPAIRED)
        is_valid[k] = valid and depth == 0


@kernel
def _list_windows(structures: Tape, size: int, scratch: np.ndarray, found: np.ndarray) -> int:
    count = 0
    for number in range(len(structures.bounds) - 1):
        origin = structures.bounds[number]
        structure = structures.data[origin : structures.bounds[number + 1]]
        length = len(structure)
        partner, limit = scratch[0, :length], scratch[1, :length]
        next_loop, last_loop = scratch[2, :length], scratch[3, :length]
        i, j = main_stem(structure, partner)
        if i < 0:
            continue
        _map_loops(structure, limit, next_loop, last_loop)
        apex = _middle(i, j)
        for start in range(length):
            stop = min(start + size, limit[start])
            if stop - start < size - MAY_LACK or not _has_pair(partner[start:stop], 0, length):
                continue
            is_3p = start >= apex
            distance = start - last_loop[start] if is_3p else next_loop[start] - start
            star = star_start(partner, apex - 1, stop)
            first, last = (0, apex) if is_3p else (apex, length)
            star_stop = min(star + size, last)
            star = min(max(star, first), last - 1)
            star_stop = max(min(star_stop, limit[star]), star)
            if not _has_pair(partner[start:stop], star, star_stop):
                star_stop = star
            place = origin + (number + 1) * _GAP + start
            entry = number, start, stop, int(is_3p), distance, star, star_stop, place
            for column, value in enumerate(entry):
                found[count, column] = value
            count += 1
    return count


@step
def _middle(i: int, j: int) -> int:
    """Where the 3' half of the loop that (i, j) closes starts."""
    return (i + j + 1) // 2


@step
def _has_pair(partners: np.ndarray, start: int, stop: int) -> bool:
    found = False
    for partner in partners:
        found |= (start <= partner) & (partner < stop)
    return found


@step
def _map_loops(
    structure: np.ndarray, limit: np.ndarray, next_loop: np.ndarray, last_loop: np.ndarray
) -> None:
    """The middles of the hairpin loops divide a sequence. For each position, note where its
    part ends, where the loop after it starts, and where the loop before it stops."""
    opened, first, loop_stop = -1, 0, 0
    for k, mark in enumerate(structure):
        if mark == CLOSE and opened >= 0:
            middle = _middle(opened, k)
            limit[first:middle], next_loop[first:middle] = middle, opened + 1
            last_loop[first:middle] = loop_stop
            first, loop_stop = middle, k
        if mark != UNPAIRED:
            opened = k if mark == OPEN else -1
    limit[first:], last_loop[first:] = len(structure), loop_stop
