"""Stacks, bulges and interior loops, for a block of pairs (i, i + span + lane) at a time.

A loop joins a near pair, the one being computed, to a far pair that is already known. The far
pair lies INWARD when folding, and OUTWARD in the pass that gives probabilities.
"""

import numpy as np

from mirscout.common.fold.costs import (
    ASYMMETRY,
    BULGE,
    GENERIC,
    INWARD,
    MAX_LOOP,
    ONE_BY_N,
    SMALL_CONTEXTS,
    TWO_BY_THREE,
    Costs,
)
from mirscout.common.fold.lanes import (
    Lanes,
    both,
    either,
    impossible,
    impossible_lanes,
    store,
    where_flagged,
)
from mirscout.common.fold.permutes import fetch, look_up, settle
from mirscout.common.fold.tables import PAD, RING, SMALL_SIDE, Tables, mismatch_row
from mirscout.common.jit import step, unsigned


@step
def mismatches(tables: Tables, costs: Costs, kind: int, side: int, i: int, j: int) -> Lanes:
    row = mismatch_row(kind, side, tables.left[side, i])
    return look_up(costs.mismatch, row, 10, tables.right, side, j)


@step
def small_row(tables: Tables, left: int, right: int, i: int) -> int:
    return (3 * left + right) * SMALL_CONTEXTS + tables.left[SMALL_SIDE + left, i]


@step
def only_pairable(tables: Tables, i: int, span: int, pairs: Lanes) -> Lanes:
    nothing = impossible_lanes(tables.closed)
    return where_flagged(tables.pairs_with, tables.bases[i], i + span, pairs, nothing)


@step
def start_pass(tables: Tables) -> None:
    tables.grown[:] = impossible(tables.grown)


@step
def offer_as_far_end(
    tables: Tables, costs: Costs, side: int, i: int, span: int, pairs: Lanes
) -> None:
    """Keep finished pairs with their mismatch added, so that large loops need no look-up."""
    for kind in (BULGE, ONE_BY_N, GENERIC):
        value = both(pairs, mismatches(tables, costs, kind, 1 - side, i, i + span))
        store(tables.ends, kind * RING + i % RING, PAD + span, value)


@step
def interior_loops(
    tables: Tables, costs: Costs, far: np.ndarray, side: int, i: int, span: int, largest: int
) -> Lanes:
    """Every loop of up to `largest` unpaired bases, joined with its far pair.

    Blocks of a row must come widest first for INWARD and narrowest first for OUTWARD, since
    `tables.grown` is updated in place.
    """
    total = _small_loops(tables, costs, far, side, i, span)
    way, j, largest = 1 - 2 * side, i + span, min(largest, MAX_LOOP)
    two_by_three = impossible_lanes(far)
    for left in (2, 3):
        p, q = i + way * (left + 1), j - way * (6 - left)
        mismatch = mismatches(tables, costs, TWO_BY_THREE, 1 - side, p, q)
        two_by_three = either(two_by_three, both(_far_pairs(far, p, span, q - p - span), mismatch))
    for kind, loops in (
        (TWO_BY_THREE, both(two_by_three, costs.by_size[TWO_BY_THREE, 5])),
        (BULGE, _one_sided_loops(tables, costs, BULGE, way, i, span, largest)),
        (ONE_BY_N, _one_sided_loops(tables, costs, ONE_BY_N, way, i, span, largest)),
        (GENERIC, _generic_loops(tables, costs, way, i, span, largest)),
    ):
        total = either(total, both(loops, mismatches(tables, costs, kind, side, i, j)))
    return total


@step
def _small_loops(
    tables: Tables, costs: Costs, far: np.ndarray, side: int, i: int, span: int
) -> Lanes:
    total = _small_loop(tables, costs, far, side, i, span, 0, 0)
    total = either(total, _small_loop(tables, costs, far, side, i, span, 0, 1))
    total = either(total, _small_loop(tables, costs, far, side, i, span, 1, 0))
    total = either(total, _small_loop(tables, costs, far, side, i, span, 1, 1))
    total = either(total, _small_loop(tables, costs, far, side, i, span, 1, 2))
    total = either(total, _small_loop(tables, costs, far, side, i, span, 2, 1))
    return either(total, _small_loop(tables, costs, far, side, i, span, 2, 2))


@step
def _small_loop(
    tables: Tables,
    costs: Costs,
    far: np.ndarray,
    side: int,
    i: int,
    span: int,
    left: int,
    right: int,
) -> Lanes:
    way = 1 - 2 * side
    p, q = i + way * (left + 1), i + span - way * (right + 1)
    outer_i, outer_j = (i, i + span) if side == INWARD else (p, q)
    row, line = small_row(tables, left, right, outer_i), SMALL_SIDE + right
    if right == 0:
        loop = look_up(costs.small, row, 4, tables.right, line, outer_j)
    elif right == 1:
        loop = look_up(costs.small, row, 20, tables.right, line, outer_j)
    else:
        loop = look_up(costs.small, row, 100, tables.right, line, outer_j)
    return both(loop, _far_pairs(far, p, span, q - p - span))


@step
def _far_pairs(far: np.ndarray, p: int, span: int, by: int) -> Lanes:
    return settle(fetch(far, p, PAD + span, by), by)


@step
def _far_ends(
    tables: Tables, kind: int, way: int, i: int, span: int, left: int, size: int
) -> Lanes:
    row = kind * RING + ((i + way * (left + 1)) & (RING - 1))
    return fetch(tables.ends, row, PAD + span, -way * (size + 2))


@step
def _lopsided(tables: Tables, kind: int, way: int, i: int, span: int, size: int) -> Lanes:
    """The two loops of a size that have 0 (BULGE), 1 (ONE_BY_N) or 2 (GENERIC) bases on a side."""
    return either(
        _far_ends(tables, kind, way, i, span, kind, size),
        _far_ends(tables, kind, way, i, span, size - kind, size),
    )


@step
def _with_size(costs: Costs, kind: int, way: int, size: int, fetched: Lanes) -> Lanes:
    return both(settle(fetched, -way * (size + 2)), costs.by_size[kind, unsigned(size)])


@step
def _one_sided_loops(
    tables: Tables, costs: Costs, kind: int, way: int, i: int, span: int, largest: int
) -> Lanes:
    total = impossible_lanes(tables.ends)
    for size in range(2 * kind + 2, largest + 1):
        loops = _lopsided(tables, kind, way, i, span, size)
        total = either(total, _with_size(costs, kind, way, size, loops))
    return total


@step
def _generic_loops(
    tables: Tables, costs: Costs, way: int, i: int, span: int, largest: int
) -> Lanes:
    """Loops with two bases or more on each side, in time linear in their size (Lyngsø 1999).

    One more base on each side keeps the asymmetry, so a size needs only the loops two smaller
    from the neighbouring pair, and its own two most lopsided shapes.
    """
    total, grown, column = impossible_lanes(tables.ends), tables.grown, PAD + span
    asymmetry = costs.by_size[ASYMMETRY]
    for size in range(largest, 5, -1):
        new = both(_lopsided(tables, GENERIC, way, i, span, size), asymmetry[unsigned(size - 4)])
        loops = either(new, fetch(grown, size - 2, column, -2 * way))
        store(grown, size, column, loops)
        total = either(total, _with_size(costs, GENERIC, way, size, loops))
    # 2x3 and 2x2 loops have tables of their own, but generic ones grow from them.
    store(grown, 5, column, both(_lopsided(tables, GENERIC, way, i, span, 5), asymmetry[1]))
    store(grown, 4, column, _far_ends(tables, GENERIC, way, i, span, 2, 4))
    return total
