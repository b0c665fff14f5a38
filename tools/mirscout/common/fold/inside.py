"""The recurrences of Zuker and McCaskill: the same for energies and for Boltzmann weights."""

import numpy as np

from mirscout.common.fold.costs import (
    BRANCH,
    HAIRPIN,
    INWARD,
    MIN_SPAN,
    NO_BASE,
    OUTWARD,
    Costs,
)
from mirscout.common.fold.lanes import (
    Lanes,
    both,
    either,
    impossible,
    impossible_lanes,
    lane_count,
    load,
    neutral,
    store,
    where_flagged,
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
    IS_TIGHT,
    PAD,
    Branches,
    Tables,
    list_partners,
    load_sequence,
    partner,
    partner_ranks,
)
from mirscout.common.jit import step, unsigned


@step
def fill(
    tables: Tables, branches: Branches | None, costs: Costs, codes: np.ndarray, reach: int
) -> int:
    """Fold all pairs with j - i < reach; without `branches`, as single stem-loops.

    Returns the position after the last base.
    """
    end, lanes = load_sequence(tables, costs, codes), lane_count(tables.closed)
    start_pass(tables)
    if branches is not None:
        list_partners(tables, branches, end)
    for i in range(end - 1, FIRST - 1, -1):
        width = min(reach, end - i)
        for span in range((width - 1) // lanes * lanes, -1, -lanes):
            largest = span + lanes - 1 - MIN_SPAN - 2
            pairs = interior_loops(tables, costs, tables.closed, INWARD, i, span, largest)
            pairs = either(pairs, _hairpins(tables, costs, i, span))
            if branches is not None:
                closing = mismatches(tables, costs, BRANCH, INWARD, i, i + span)
                pairs = either(pairs, both(closing, load(branches.several, i + 1, PAD + span - 2)))
            pairs = only_pairable(tables, i, span, pairs)
            store(tables.closed, i, PAD + span, pairs)
            offer_as_far_end(tables, costs, INWARD, i, span, pairs)
        if branches is not None:
            _fill_branches(tables, branches, costs, i, width)
    return end


@step
def _hairpins(tables: Tables, costs: Costs, i: int, span: int) -> Lanes:
    mismatch = mismatches(tables, costs, HAIRPIN, INWARD, i, i + span)
    loops = both(load(costs.hairpin, 0, span), mismatch)
    if span == 0:
        return where_flagged(IS_TIGHT, 0, 0, load(tables.tight, i, 0), loops)
    return loops


@step
def _fill_branches(tables: Tables, branches: Branches, costs: Costs, i: int, width: int) -> None:
    some, several, stems = branches.some, branches.several, branches.stems
    unpaired, lanes = costs.unpaired[1], lane_count(some)
    for span in range(0, width, lanes):
        mismatch = mismatches(tables, costs, BRANCH, OUTWARD, i, i + span)
        store(stems, i, PAD + span, both(load(tables.closed, i, PAD + span), mismatch))
    single = impossible(some)
    for column in range(unsigned(PAD), unsigned(PAD + width)):
        single = either(both(single, unpaired), stems[unsigned(i), column])
        branches.single[0, column] = single
    for span in range(0, width, lanes):
        column, opened_by_i = PAD + span, impossible_lanes(some)
        for rank in partner_ranks(
            tables, branches, i, i + MIN_SPAN, i + min(width, span + lanes) - 1
        ):
            taken = partner(tables, branches, i, rank) + 1 - i
            stem = stems[unsigned(i), unsigned(PAD + taken - 1)]
            opened_by_i = either(opened_by_i, both(load(some, i + taken, column - taken), stem))
        skipping_i = both(load(several, i + 1, column - 1), unpaired)
        store(several, i, column, either(opened_by_i, skipping_i))
        skipping_i = both(load(some, i + 1, column - 1), unpaired)
        store(
            some,
            i,
            column,
            either(either(opened_by_i, skipping_i), load(branches.single, 0, column)),
        )


@step
def exterior_stem(tables: Tables, costs: Costs, i: int, j: int, start: int, stop: int) -> float:
    bases = tables.bases
    before = bases[unsigned(i - 1)] if i > start else np.uint8(NO_BASE)
    after = bases[unsigned(j + 1)] if j + 1 < stop else np.uint8(NO_BASE)
    return costs.exterior[bases[unsigned(i)], bases[unsigned(j)], before, after]


@step
def opened_by_pair(
    tables: Tables, branches: Branches, costs: Costs, i: int, j: int, start: int, stop: int
) -> float:
    """The structures from i to the window's end in which i pairs with j."""
    closed = tables.closed[unsigned(i), unsigned(PAD + j - i)]
    stem = both(closed, exterior_stem(tables, costs, i, j, start, stop))
    return both(stem, branches.suffix[unsigned(j + 1)])


@step
def fold_exterior(tables: Tables, branches: Branches, costs: Costs, start: int, stop: int) -> float:
    """Fold a window of the filled tables as a sequence of its own."""
    total = branches.suffix[stop] = neutral(branches.suffix)
    for i in range(stop - 1, start - 1, -1):
        total = both(total, costs.unpaired[0])
        for rank in partner_ranks(tables, branches, i, i + MIN_SPAN, stop):
            j = partner(tables, branches, i, rank)
            total = either(total, opened_by_pair(tables, branches, costs, i, j, start, stop))
        branches.suffix[i] = total
    return total
