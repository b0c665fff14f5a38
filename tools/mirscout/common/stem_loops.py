"""The search for stem-loops, the same for a genome and for a FASTA of precursors.

Every pair gets the energy of the best unbranched stem that it closes. By energy alone, any
stem would grow on through chance pairs, and G+C-rich sequence would always win. So pairs are
compared by stability, in kcal/mol:

    -energy - 0.1 (G+C count - A+U count) - 0.5 (bases beyond the first 85)

The most stable pair around each centre is traced if no centre nearby has a better one. Every
step looks only at a bounded neighbourhood, which is why tiles leave no seams.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import Tape, encode
from mirscout.common.fold.costs import BULGE, INWARD, Costs, energies
from mirscout.common.fold.inside import fill
from mirscout.common.fold.lanes import IMPOSSIBLE, both, either, load, minus, store, where_less
from mirscout.common.fold.loops import mismatches
from mirscout.common.fold.tables import FIRST, NARROW_SPAN, PAD, Tables, new_tables
from mirscout.common.fold.traceback import UNPAIRED, cell, terminal_penalty, trace_stem
from mirscout.common.jit import kernel, step, unsigned, wide
from mirscout.common.stem_rules import LOWEST_STABILITY, StemRules
from mirscout.common.stem_shape import measure

TILE = 4096
PEAK_RADIUS = 16  # in half bases, like all centres here
REACH = (NARROW_SPAN + PEAK_RADIUS) // 2 + 1  # bases from a centre that can affect its peak

# In the units of the energy tables.
_BASE_CHARGES = np.array([0, -10, 10, 10, -10], np.int16)
_FREE_LENGTH, _LENGTH_CHARGE = 85, 50
_NEVER = int(IMPOSSIBLE["int16"])


class StemLoops(NamedTuple):
    """Columns, with one entry for each stem-loop."""

    sequence: np.ndarray  # its number in the batch
    start: np.ndarray
    stop: np.ndarray
    centre: np.ndarray  # of the terminal loop, in half bases: its start plus its stop
    energy: np.ndarray  # in 10 cal/mol, of the stem-loop cut out of its context
    stability: np.ndarray  # in 10 cal/mol
    structure: np.ndarray  # bytes

    def take(self, chosen: np.ndarray) -> "StemLoops":
        return StemLoops(*(column[chosen] for column in self))


class _Peaks(NamedTuple):
    by_span: np.ndarray  # [0]: the charge for length; [1]: j - i itself
    charge_before: np.ndarray  # [0, i]: running sum of base charges, which may wrap round
    cost: np.ndarray  # [0, i + j]: minus the stability of the best pair with that centre
    span: np.ndarray  # [0, i + j]: its j - i


def find_stem_loops(sequences: Sequence[str], rules: StemRules) -> StemLoops:
    """All locally best stem-loops on the given strand of each sequence."""
    codes = encode(sequences)
    room = 2 * len(codes.data) // PEAK_RADIUS + len(sequences)
    structures = np.zeros((room, NARROW_SPAN), np.uint8)
    numbers = np.empty((room, len(StemLoops._fields) - 1), np.int64)
    tables = new_tables(np.int16, TILE + 2 * REACH, NARROW_SPAN)
    costs = energies(np.int16, NARROW_SPAN, rules.max_loop)
    rules = rules._replace(
        min_match_ratio=float(rules.min_match_ratio),
        min_score=max(float(rules.min_score), LOWEST_STABILITY),
    )
    peaks = _new_peaks(len(tables.bases), rules)
    count = _search(tables, costs, peaks, codes, rules, numbers, structures)
    return StemLoops._make([*numbers[:count].T, structures[:count].view(f"S{NARROW_SPAN}")[:, 0]])


def best_stem_loops(sequences: Sequence[str], rules: StemRules) -> StemLoops:
    """The most stable stem-loop of each sequence that has one."""
    found = find_stem_loops(sequences, rules)
    order = np.lexsort((-found.stability, found.sequence))
    return found.take(order[np.unique(found.sequence[order], return_index=True)[1]])


def _new_peaks(positions: int, rules: StemRules) -> _Peaks:
    span = np.arange(NARROW_SPAN)
    allowed = (rules.min_length <= span + 1) & (span + 1 <= rules.max_length)
    charge = np.where(allowed, _LENGTH_CHARGE * np.maximum(span + 1 - _FREE_LENGTH, 0), _NEVER)
    return _Peaks(np.array([charge, span], np.int16), *np.zeros((3, 1, 2 * positions), np.int16))


@kernel
def _search(
    tables: Tables,
    costs: Costs,
    peaks: _Peaks,
    codes: Tape,
    rules: StemRules,
    numbers: np.ndarray,
    structures: np.ndarray,
) -> int:
    count, worst = 0, int(np.floor(1e-6 - 100 * rules.min_score))
    for number in range(len(codes.bounds) - 1):
        sequence = codes.data[codes.bounds[number] : codes.bounds[number + 1]]
        for first in range(0, len(sequence), TILE):
            origin = max(first - REACH, 0)
            tile, shift = sequence[origin : first + TILE + REACH], origin - FIRST
            if not _has_bases(tile):
                continue
            end = fill(tables, None, costs, tile, NARROW_SPAN)
            _best_by_centre(tables, costs, peaks, end)
            for centre in range(2 * (first - shift), 2 * min(first + TILE - shift, end)):
                cost = peaks.cost[0, unsigned(centre)]
                if cost > worst or not _is_peak(peaks, centre):
                    continue
                i = (centre - peaks.span[0, centre]) // 2
                j = centre - i
                structures[count] = 0
                structure = structures[count, : j - i + 1]
                structure[:] = UNPAIRED
                p, q = trace_stem(tables, costs, i, j, structure, i)
                if _obeys(rules, structure):
                    energy = cell(tables.closed, i, j) + terminal_penalty(tables, costs, i, j)
                    loop = p + q + 1 + 2 * shift
                    entry = number, i + shift, j + 1 + shift, loop, energy, -wide(cost)
                    for column, value in enumerate(entry):
                        numbers[count, column] = value
                    count += 1
    return count


@step
def _has_bases(codes: np.ndarray) -> bool:
    seen = 0
    for code in codes:
        seen |= code
    return seen > 0


@step
def _best_by_centre(tables: Tables, costs: Costs, peaks: _Peaks, end: int) -> None:
    before, total = peaks.charge_before, 0
    for i in range(unsigned(end + NARROW_SPAN)):
        before[0, i] = total
        total += _BASE_CHARGES[tables.bases[i]]
    peaks.cost[0, : 2 * end + NARROW_SPAN] = _NEVER
    for i in range(FIRST, end):
        energy = both(load(tables.closed, i, PAD), mismatches(tables, costs, BULGE, INWARD, i, i))
        charges = both(minus(load(before, 0, i + 1), before[0, i]), load(peaks.by_span, 0, 0))
        cost, best = both(energy, charges), load(peaks.cost, 0, 2 * i)
        span = where_less(cost, best, load(peaks.by_span, 1, 0), load(peaks.span, 0, 2 * i))
        store(peaks.cost, 0, 2 * i, either(cost, best))
        store(peaks.span, 0, 2 * i, span)


@step
def _is_peak(peaks: _Peaks, centre: int) -> bool:
    """Of equal neighbours, the one nearest the 5' end wins."""
    cost, beaten = peaks.cost[0], False
    own = cost[unsigned(centre)]
    for distance in range(PEAK_RADIUS):
        beaten |= cost[unsigned(centre - PEAK_RADIUS + distance)] <= own
        beaten |= cost[unsigned(centre + 1 + distance)] < own
    return not beaten


@step
def _obeys(rules: StemRules, structure: np.ndarray) -> bool:
    shape = measure(structure)
    return (
        shape.pairs >= rules.min_pairs
        and shape.window_pairs >= rules.min_window_pairs
        and shape.largest_bulge <= rules.max_bulge
        and shape.pairs / shape.positions >= rules.min_match_ratio
    )
