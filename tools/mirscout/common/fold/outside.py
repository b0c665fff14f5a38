"""McCaskill's outside pass: the recurrences of `inside` run backwards, to give probabilities."""

from typing import NamedTuple

import numpy as np

from mirscout.common.fold.costs import BRANCH, INWARD, MIN_SPAN, OUTWARD, Costs
from mirscout.common.fold.inside import exterior_stem
from mirscout.common.fold.lanes import (
    both,
    either,
    either_lane,
    impossible,
    impossible_lanes,
    lane_count,
    load,
    neutral,
    store,
)
from mirscout.common.fold.loops import (
    interior_loops,
    mismatches,
    offer_as_far_end,
    only_pairable,
    start_pass,
)
from mirscout.common.fold.tables import (
    FIRST,
    PAD,
    RING,
    Branches,
    Tables,
    mismatch_at,
    new_plane,
    partner,
    partner_ranks,
)
from mirscout.common.jit import step, unsigned


class Outside(NamedTuple):
    """For a cell of an inside table, the weight of all that can surround it."""

    closed: np.ndarray
    opened: np.ndarray  # parts with two branches or more, the first of which starts at i
    rows: np.ndarray  # the current row only: see the line numbers below
    prefix: np.ndarray  # [i]: all structures before i


_SOME, _SEVERAL, _CLOSING, _NOT_IN_STEM = range(4)


def new_outside(dtype: type, span: int) -> Outside:
    rows = FIRST + span + FIRST
    planes = (new_plane(dtype, count, span + PAD) for count in (rows, rows, _NOT_IN_STEM + 1))
    return Outside._make([*planes, np.zeros(rows, dtype)])


@step
def fill_outside(
    tables: Tables, branches: Branches, outside: Outside, costs: Costs, end: int
) -> None:
    """Follows `fill` and `fold_exterior` on one whole sequence.

    Then tables.closed * outside.closed is each pair's probability.
    """
    lanes, nothing = lane_count(tables.closed), impossible_lanes(tables.closed)
    start_pass(tables)
    tables.ends[:] = 0
    outside.rows[:] = 0
    outside.prefix[:] = 0
    outside.prefix[FIRST] = neutral(outside.prefix) / branches.suffix[FIRST]
    for i in range(FIRST, end):
        width = end - i
        _around_multiloop_parts(tables, branches, outside, costs, i, width)
        _around_branches(tables, branches, outside, costs, i, end)
        for span in range(0, width, lanes):
            column, largest = PAD + span, end - FIRST - span - 3
            pairs = interior_loops(tables, costs, outside.closed, OUTWARD, i, span, largest)
            pairs = only_pairable(
                tables, i, span, either(pairs, load(outside.rows, _NOT_IN_STEM, column))
            )
            store(outside.closed, i, column, pairs)
            offer_as_far_end(tables, costs, OUTWARD, i, span, pairs)
            closing = mismatches(tables, costs, BRANCH, INWARD, i, i + span)
            store(outside.rows, _CLOSING, column, both(pairs, closing))
        # Later rows look past the end of this one, where longer rows have left their cells.
        past = PAD + (width + lanes - 1) // lanes * lanes
        for column in range(past, past + PAD, lanes):
            store(outside.closed, i, column, nothing)
            store(outside.rows, _CLOSING, column, nothing)
            for kind in range(3):
                store(tables.ends, kind * RING + i % RING, column, nothing)


@step
def _around_multiloop_parts(
    tables: Tables, branches: Branches, outside: Outside, costs: Costs, i: int, width: int
) -> None:
    rows, unpaired, last = outside.rows, costs.unpaired[1], i - 1
    for span in range(0, width, lane_count(rows)):
        column = PAD + span
        some = both(load(rows, _SOME, column + 1), unpaired)
        for rank in partner_ranks(tables, branches, last, FIRST, last - MIN_SPAN + 1):
            h = partner(tables, branches, last, rank)
            stem = branches.stems[unsigned(h), unsigned(PAD + last - h)]
            some = either(some, both(load(outside.opened, h, column + i - h), stem))
        several = both(load(rows, _SEVERAL, column + 1), unpaired)
        several = either(several, load(rows, _CLOSING, column + 2))
        store(rows, _SOME, column, some)
        store(rows, _SEVERAL, column, several)
        store(outside.opened, i, column, either(some, several))
    store(outside.opened, i, PAD + width, impossible_lanes(rows))


@step
def _around_branches(
    tables: Tables, branches: Branches, outside: Outside, costs: Costs, i: int, end: int
) -> None:
    """What surrounds the row's pairs as branches of a multiloop or of the exterior loop."""
    rows, lanes = outside.rows, lane_count(outside.rows)
    as_last_branch = impossible(rows)
    for column in range(PAD + end - i - 1, PAD - 1, -1):
        at = unsigned(column)
        as_last_branch = either(both(as_last_branch, costs.unpaired[1]), rows[_SOME, at])
        rows[_NOT_IN_STEM, at] = as_last_branch
    before = outside.prefix[i]
    outside.prefix[i + 1] += before * costs.unpaired[0]
    for rank in partner_ranks(tables, branches, i, i + MIN_SPAN, end):
        j = partner(tables, branches, i, rank)
        column, taken, followed = unsigned(PAD + j - i), j + 1 - i, impossible_lanes(rows)
        for span in range(0, end - j - 1, lanes):
            following = load(branches.some, j + 1, PAD + span)
            followed = either(
                followed, both(following, load(outside.opened, i, PAD + taken + span))
            )
        as_branch = rows[_NOT_IN_STEM, column] + either_lane(followed)
        as_branch *= mismatch_at(tables, costs, BRANCH, OUTWARD, i, j)
        exterior = before * exterior_stem(tables, costs, i, j, FIRST, end)
        outside.prefix[unsigned(j + 1)] += exterior * tables.closed[unsigned(i), column]
        rows[_NOT_IN_STEM, column] = as_branch + exterior * branches.suffix[unsigned(j + 1)]
