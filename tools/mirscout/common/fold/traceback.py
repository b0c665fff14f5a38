"""From filled energy tables back to structures in dot-bracket notation."""

import numpy as np

from mirscout.common.fold.costs import (
    ASYMMETRY,
    BULGE,
    GENERIC,
    HAIRPIN,
    INWARD,
    MAX_LOOP,
    MIN_SPAN,
    OUTWARD,
    TIGHT_SPANS,
    TWO_BY_THREE,
    Costs,
)
from mirscout.common.fold.inside import opened_by_pair
from mirscout.common.fold.loops import small_row
from mirscout.common.fold.tables import (
    PAD,
    SMALL_SIDE,
    Branches,
    Tables,
    mismatch_at,
    partner,
    partner_ranks,
)
from mirscout.common.jit import step, unsigned, wide

UNPAIRED, OPEN, CLOSE = b".()"
_PAIR, _SOME, _SEVERAL = range(3)
_BEST_LOOP = 300  # no loop but a stack gains this much


@step
def cell(plane: np.ndarray, i: int, j: int) -> int:
    return wide(plane[unsigned(i), unsigned(PAD + j - i)])


@step
def hairpin_energy(tables: Tables, costs: Costs, i: int, j: int) -> int:
    if j - i < TIGHT_SPANS:
        return wide(tables.tight[unsigned(i), unsigned(j - i)])
    mismatch = mismatch_at(tables, costs, HAIRPIN, INWARD, i, j)
    return wide(costs.hairpin[0, unsigned(j - i)]) + mismatch


@step
def loop_energy(tables: Tables, costs: Costs, i: int, j: int, p: int, q: int) -> int:
    """The stack, bulge or interior loop between the pairs (i, j) and (p, q)."""
    left, right = p - i - 1, j - q - 1
    shorter, size = min(left, right), left + right
    if max(left, right) <= min(shorter + 1, 2):
        column = tables.right[unsigned(SMALL_SIDE + right), unsigned(j)]
        return wide(costs.small[unsigned(small_row(tables, left, right, i)), column])
    kind = TWO_BY_THREE if shorter == 2 and size == 5 else min(shorter, GENERIC)
    energy = wide(costs.by_size[unsigned(kind), unsigned(size)])
    if kind == GENERIC:
        energy += costs.by_size[ASYMMETRY, unsigned(size - 2 * shorter)]
    energy += mismatch_at(tables, costs, kind, INWARD, i, j)
    return energy + mismatch_at(tables, costs, kind, OUTWARD, p, q)


@step
def terminal_penalty(tables: Tables, costs: Costs, i: int, j: int) -> int:
    """What a stem pays for ending in A-U or G-U, with no neighbours. A bulge pays the same."""
    return wide(mismatch_at(tables, costs, BULGE, INWARD, i, j))


@step
def _inner_pair(tables: Tables, costs: Costs, i: int, j: int) -> tuple[int, int]:
    """The next pair of the best stem that (i, j) closes; (i, j) itself where that stem ends."""
    energy = cell(tables.closed, i, j)
    if energy == cell(tables.closed, i + 1, j - 1) + loop_energy(tables, costs, i, j, i + 1, j - 1):
        return i + 1, j - 1
    if energy == hairpin_energy(tables, costs, i, j):
        return i, j
    for size in range(1, min(MAX_LOOP, j - i - 2 - MIN_SPAN) + 1):
        for p in range(i + 1, i + size + 2):
            q = p + j - i - 2 - size
            inner = cell(tables.closed, p, q)
            if (
                inner < energy + _BEST_LOOP
                and inner + loop_energy(tables, costs, i, j, p, q) == energy
            ):
                return p, q
    return i, j


@step
def trace_stem(
    tables: Tables, costs: Costs, i: int, j: int, structure: np.ndarray, origin: int
) -> tuple[int, int]:
    """Mark the stem from (i, j) inwards, at structure[position - origin]; return its last pair."""
    while True:
        structure[unsigned(i - origin)], structure[unsigned(j - origin)] = OPEN, CLOSE
        p, q = _inner_pair(tables, costs, i, j)
        if p == i:
            return i, j
        i, j = p, q


@step
def trace_window(
    tables: Tables,
    branches: Branches,
    costs: Costs,
    start: int,
    stop: int,
    structure: np.ndarray,
    pending: np.ndarray,
) -> None:
    """Write the best structure of the window that `fold_exterior` has just folded."""
    structure[:] = UNPAIRED
    count, i = wide(0), start
    while i < stop:
        after = i + 1
        if branches.suffix[i] != branches.suffix[after] + costs.unpaired[0]:
            for rank in partner_ranks(tables, branches, i, i + MIN_SPAN, stop):
                j = partner(tables, branches, i, rank)
                if opened_by_pair(tables, branches, costs, i, j, start, stop) == branches.suffix[i]:
                    count, after = _push(pending, count, _PAIR, i, j), j + 1
                    break
        i = after
    while count:
        count -= 1
        part, i, j = pending[count, 0], pending[count, 1], pending[count, 2]
        if part != _PAIR:
            count = _split_branches(tables, branches, costs, pending, count, part, i, j)
            continue
        i, j = trace_stem(tables, costs, i, j, structure, start)
        if cell(tables.closed, i, j) != hairpin_energy(tables, costs, i, j):
            count = _push(pending, count, _SEVERAL, i + 1, j - 1)


@step
def _push(pending: np.ndarray, count: int, part: int, i: int, j: int) -> int:
    pending[count, 0], pending[count, 1], pending[count, 2] = part, i, j
    return count + 1


@step
def _split_branches(
    tables: Tables,
    branches: Branches,
    costs: Costs,
    pending: np.ndarray,
    count: int,
    part: int,
    first: int,
    j: int,
) -> int:
    """Find the first branch of a multiloop's part, and push it and what follows it."""
    unpaired = costs.unpaired[1]
    energy = cell(branches.some if part == _SOME else branches.several, first, j)
    for i in range(first, j):
        for rank in partner_ranks(tables, branches, i, i + MIN_SPAN, j + 1):
            k = partner(tables, branches, i, rank)
            rest = energy - cell(branches.stems, i, k) - (i - first) * unpaired
            if part == _SOME and rest == (j - k) * unpaired:
                return _push(pending, count, _PAIR, i, k)
            if k < j and rest == cell(branches.some, k + 1, j):
                return _push(pending, _push(pending, count, _PAIR, i, k), _SOME, k + 1, j)
    return count
