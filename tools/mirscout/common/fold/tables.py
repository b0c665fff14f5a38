"""The memory that a fold works in, and the loading of a sequence into it.

A plane has one row for each 5' base i, and holds the pair (i, j) at [i, PAD + j - i]. Rows
depend only on other rows, so a whole row is computed in vector registers. The sequence starts
at position FIRST; that margin and PAD let loops read past any edge without a test.
"""

from typing import NamedTuple

import numpy as np

from mirscout.common.fold.costs import (
    BULGE,
    CONTEXTS,
    HAIRPIN,
    INWARD,
    MAX_LOOP,
    MIN_SPAN,
    OUTWARD,
    TIGHT_SPANS,
    Costs,
)
from mirscout.common.fold.lanes import IMPOSSIBLE, aligned, both
from mirscout.common.jit import step, unsigned, wide

FIRST = 8
PAD = 32
RING = 32  # rows that an interior loop can reach
NARROW_SPAN = 160  # 80 stacked G-C pairs, at -340 each, still fit into int16

# Lines of `left` and `right`: INWARD, OUTWARD, then a small loop's side by its size.
SMALL_SIDE = 2
IS_TIGHT = (np.arange(NARROW_SPAN) < TIGHT_SPANS).astype(np.uint8)[np.newaxis]


class Tables(NamedTuple):
    bases: np.ndarray
    left: np.ndarray  # [line, i]: contexts, see `costs`
    right: np.ndarray  # [line, j]
    pairs_with: np.ndarray  # [base, j]: 1 if the base can pair with position j
    tight: np.ndarray  # [i, j - i]: finished costs of the shortest hairpins
    closed: np.ndarray  # plane: structures closed by the pair
    ends: np.ndarray  # [RING * kind + i % RING]: pairs as the far end of a large loop
    grown: np.ndarray  # [size]: generic loops of that size on the current row


class Branches(NamedTuple):
    """What multiloops and exterior loops add to `Tables`."""

    partners: np.ndarray  # [base]: the positions it can pair with, in order
    partners_before: np.ndarray  # [base, j]: how many of those lie before j
    some: np.ndarray  # plane: parts of a multiloop with one branch or more
    several: np.ndarray  # plane: with two or more
    stems: np.ndarray  # plane: the pair as a branch
    single: np.ndarray  # the current row: a branch from i, then unpaired bases
    suffix: np.ndarray  # [i]: all structures from i to the end of the window


def energy_type(span: int) -> type:
    return np.int16 if span <= NARROW_SPAN else np.int32


def size_class(length: int) -> int:
    """The width of tables for a sequence. Classes are few, so tables can be shared."""
    return NARROW_SPAN if length <= NARROW_SPAN else -(-length // 256) * 256


def row_width(span: int) -> int:
    """Cells in a row of a plane: whole blocks of lanes, of any type."""
    return max(NARROW_SPAN, -(-span // PAD) * PAD)


def new_plane(dtype: type, rows: int, span: int) -> np.ndarray:
    # The spare row is the right-hand margin of the last.
    return aligned((rows + 1, PAD + row_width(span)), IMPOSSIBLE[np.dtype(dtype).name], dtype)


def new_tables(dtype: type, length: int, span: int) -> Tables:
    rows, positions = FIRST + length + FIRST, FIRST + length + row_width(span) + 2 * PAD
    return Tables(
        bases=np.zeros(positions, np.uint8),
        left=np.zeros((SMALL_SIDE + 3, positions), np.uint16),
        right=np.zeros((SMALL_SIDE + 3, positions), np.uint8),
        pairs_with=np.zeros((5, positions), np.uint8),
        tight=aligned((rows + PAD, TIGHT_SPANS), IMPOSSIBLE[np.dtype(dtype).name], dtype),
        closed=new_plane(dtype, rows, span),
        ends=new_plane(dtype, 3 * RING, span),
        grown=new_plane(dtype, MAX_LOOP + 1, span),
    )


def new_branches(dtype: type, length: int, span: int) -> Branches:
    rows = FIRST + length + FIRST
    return Branches(
        partners=np.zeros((5, rows), np.uint32),
        partners_before=np.zeros((5, rows), np.uint32),
        some=new_plane(dtype, rows, row_width(span) + NARROW_SPAN),
        several=new_plane(dtype, rows, span),
        stems=new_plane(dtype, rows, span),
        single=new_plane(dtype, 1, span),
        suffix=np.zeros(rows, dtype),
    )


@step
def can_pair(a: int, b: int) -> bool:
    return (a + b == 5) | (a + b == 7)


@step
def mismatch_row(kind: int, side: int, context: int) -> int:
    return (2 * kind + side) * CONTEXTS + context


@step
def mismatch_at(tables: Tables, costs: Costs, kind: int, side: int, i: int, j: int) -> float:
    row = mismatch_row(kind, side, tables.left[side, unsigned(i)])
    return costs.mismatch[unsigned(row), tables.right[side, unsigned(j)]]


@step
def load_sequence(tables: Tables, costs: Costs, codes: np.ndarray) -> int:
    """Place base codes in the tables, and return the position after the last."""
    bases, end = tables.bases, FIRST + len(codes)
    reach = end + NARROW_SPAN + PAD
    for k in range(len(codes)):
        bases[unsigned(FIRST + k)] = codes[k]
    bases[end:reach] = 0
    for base in range(1, 5):
        for k in range(unsigned(reach)):
            tables.pairs_with[base, k] = can_pair(base, bases[k])
    _load_contexts(tables, end)
    _load_tight_hairpins(tables, costs, end)
    return end


@step
def _load_contexts(tables: Tables, end: int) -> None:
    bases, left, right = tables.bases, tables.left, tables.right
    for k in range(FIRST, end):
        at = unsigned(k)
        base, before, after = bases[at], bases[unsigned(k - 1)], bases[unsigned(k + 1)]
        left[INWARD, at] = left[SMALL_SIDE, at] = 5 * base + after
        left[OUTWARD, at] = 5 * base + before
        three = 25 * base + 5 * after + bases[unsigned(k + 2)]
        left[SMALL_SIDE + 1, at] = three
        left[SMALL_SIDE + 2, at] = 5 * three + bases[unsigned(k + 3)]
    for k in range(FIRST, end):
        at = unsigned(k)
        before, second = bases[unsigned(k - 1)], bases[unsigned(k - 2)]
        bit = wide(bases[at] > 2)
        right[INWARD, at] = 5 * bit + before
        right[OUTWARD, at] = 5 * bit + bases[unsigned(k + 1)]
        right[SMALL_SIDE, at] = 2 * bit + (before > 2)
        right[SMALL_SIDE + 1, at] = 10 * bit + 2 * before + (second > 2)
        third = bases[unsigned(k - 3)]
        right[SMALL_SIDE + 2, at] = 50 * bit + 10 * before + 2 * second + (third > 2)


@step
def _load_tight_hairpins(tables: Tables, costs: Costs, end: int) -> None:
    word = known = 0  # two bits for each base from i on, and how many of them precede an N
    for i in range(end - 1, FIRST - 1, -1):
        base = wide(tables.bases[i])
        word = word >> 2 | ((base - 1) & 3) << 2 * (TIGHT_SPANS - 1)
        known = known + 1 if base else 0
        for span in range(MIN_SPAN, TIGHT_SPANS):
            # A loop of three has no mismatch, only the A-U penalty that bulges have too.
            kind = BULGE if span == MIN_SPAN else HAIRPIN
            mismatch = mismatch_at(tables, costs, kind, INWARD, i, i + span)
            key = (1 << 2 * TIGHT_SPANS | word) >> 2 * (TIGHT_SPANS - 1 - span)
            number = costs.special_number[unsigned(key if known > span else 0)]
            usual = both(costs.hairpin[0, span], mismatch)
            tables.tight[i, span] = costs.special[number] if number else usual


@step
def list_partners(tables: Tables, branches: Branches, end: int) -> None:
    for base in range(5):
        count = 0
        for j in range(end + 1):
            branches.partners_before[base, j] = count
            branches.partners[base, count] = j
            count += tables.pairs_with[base, j]


@step
def partner_ranks(tables: Tables, branches: Branches, i: int, start: int, stop: int) -> range:
    """Ranks, for `partner`, of the positions in [start, stop) that i can pair with."""
    before = branches.partners_before[tables.bases[i]]
    return range(unsigned(before[min(start, stop)]), unsigned(before[stop]))


@step
def partner(tables: Tables, branches: Branches, i: int, rank: int) -> int:
    return wide(branches.partners[tables.bases[unsigned(i)], rank])
