"""ViennaRNA's energy parameters, laid out for look-up by row.

A pair (i, j) is described from its two sides. The left context is the run of bases from i
into the loop, as a base-5 number, and picks a table row. The right context, from j, picks the
column. A base has at most two partners, so one bit (G or U, against A or C) stands for each
paired base on the right, which keeps the rows short enough to look up in registers.

Integer tables hold energies in 10 cal/mol; float tables hold Boltzmann weights.
"""

from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import RNA

from mirscout.common.fold.lanes import IMPOSSIBLE, aligned

NO_BASE = 5  # the neighbour of a base at the end of a sequence
MAX_LOOP = 30  # unpaired bases in an interior loop, as in ViennaRNA
MIN_SPAN = 4  # j - i of the tightest pair
TIGHT_SPANS = 8  # hairpins with j - i below this may have energies of their own

# Kinds of loop. The first three also number the planes that feed large loops.
BULGE, ONE_BY_N, GENERIC, TWO_BY_THREE, HAIRPIN, BRANCH, ASYMMETRY = range(7)
INWARD, OUTWARD = 0, 1  # the side of a pair on which a loop lies

CONTEXTS = 25  # left contexts of a pair and one neighbour
SMALL_CONTEXTS = 625  # left contexts of a loop side with up to two unpaired bases
SMALL_LOOPS = ((0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (2, 1), (2, 2))

_PAIR_TYPES = {(2, 3): 1, (3, 2): 2, (3, 4): 3, (4, 3): 4, (1, 4): 5, (4, 1): 6}
_VIENNA_INFINITY = IMPOSSIBLE["int32"]


class Costs(NamedTuple):
    mismatch: np.ndarray  # [(2 * kind + side) * CONTEXTS + left context, right context]
    small: np.ndarray  # [(3 * left size + right size) * SMALL_CONTEXTS + left, right context]
    by_size: np.ndarray  # [kind, unpaired bases]; for ASYMMETRY, the difference of the sides
    hairpin: np.ndarray  # [0, j - i]
    special: np.ndarray  # hairpins with energies of their own, numbered from 1
    special_number: np.ndarray  # [a 1 bit, then two bits for each base from i to j]
    exterior: np.ndarray  # [base i, base j, base before i, base after j]
    unpaired: np.ndarray  # one base in an exterior loop, and one in a multiloop


@cache
def _parameters() -> Any:
    return RNA.param(RNA.md())


def thermal_energy() -> float:
    """kT in the units of the energy tables."""
    return float(RNA.exp_param(RNA.md()).kT) / 10


@lru_cache(maxsize=16)
def energies(dtype: type, max_span: int, max_hairpin_loop: int | None = None) -> Costs:
    """Costs for minimum-free-energy folding of pairs up to `max_span` bases long."""
    costs = _free_energies(max_span, 0.0, smooth=False)
    if max_hairpin_loop is not None:
        costs.hairpin[0, max_hairpin_loop + 2 :] = _VIENNA_INFINITY
        costs.special_number[2 << 2 * min(max_hairpin_loop + 2, TIGHT_SPANS) :] = 0
    limit = IMPOSSIBLE[np.dtype(dtype).name]
    return _converted(costs, dtype, lambda table: np.minimum(table, limit))


@lru_cache(maxsize=16)
def weights(dtype: type, max_span: int, energy_per_base: float) -> Costs:
    """Boltzmann weights, with each base charged an energy that keeps their products in range."""
    costs, kt = _free_energies(max_span, energy_per_base, smooth=True), thermal_energy()
    return _converted(costs, dtype, lambda table: np.exp(-table / kt))


def _converted(costs: Costs, dtype: type, convert: Any) -> Costs:
    tables = {}
    for name, table in costs._asdict().items():
        if table.dtype == float:
            tables[name] = aligned(table.shape, 0, dtype)
            tables[name][...] = convert(table)
    return costs._replace(**tables)


def _free_energies(max_span: int, per_base: float, smooth: bool) -> Costs:
    """All tables as floats. `smooth` gives the variants that ViennaRNA's `pf` uses."""
    known = _parameters()
    multiloop_base = known.MLbase + per_base
    mismatch = _mismatches(smooth)
    mismatch[BRANCH, INWARD] += known.MLclosing + 2 * per_base
    small = _small_loops().copy()
    for left, right in SMALL_LOOPS:
        small[left, right] += (left + right + 2) * per_base
    special, special_number, lengths = _special_hairpins()
    hairpin = _hairpin_sizes(max_span + 160, smooth)
    return Costs(
        mismatch=mismatch.reshape(-1, 32),
        small=small.reshape(9 * SMALL_CONTEXTS, -1),
        by_size=_loop_sizes(per_base),
        hairpin=(hairpin + per_base * np.arange(1, len(hairpin) + 1))[np.newaxis],
        special=special + per_base * lengths,
        special_number=special_number,
        exterior=_exterior_stems(smooth),
        unpaired=np.array([per_base, multiloop_base], float),
    )


def _stem_energy(loop: str, smooth: bool) -> Any:
    """ViennaRNA's energy of a stem with its two neighbours, in "ExtLoop" or "MLstem"."""
    if not smooth:
        return lambda *stem: getattr(RNA, f"E_{loop}")(*stem, _parameters())
    known, weight = RNA.exp_param(RNA.md()), getattr(RNA, f"exp_E_{loop}")
    return lambda *stem: -known.kT / 10 * np.log(weight(*stem, known))


def _exterior_stems(smooth: bool) -> np.ndarray:
    table = np.full((5, 5, 6, 6), _VIENNA_INFINITY, float)
    energy, neighbours = _stem_energy("ExtLoop", smooth), [0, 1, 2, 3, 4, -1]
    for (pair, kind), before, after in product(_PAIR_TYPES.items(), range(6), range(6)):
        table[*pair, before, after] = energy(kind, neighbours[before], neighbours[after])
    return table


def _mismatches(smooth: bool) -> np.ndarray:
    known, branch = _parameters(), _stem_energy("MLstem", smooth)
    sizes = _loop_sizes(0.0)
    examples = {BULGE: (0, 9), ONE_BY_N: (1, 9), GENERIC: (5, 5), TWO_BY_THREE: (2, 3)}
    table = np.zeros((BRANCH + 1, 2, CONTEXTS, 32))
    for (i, j), near_i, near_j, side in product(_PAIR_TYPES, range(5), range(5), range(2)):
        # A loop outside a pair sees it back to front.
        pair, reverse, first, last = _PAIR_TYPES[i, j], _PAIR_TYPES[j, i], near_i, near_j
        if side == OUTWARD:
            pair, reverse, first, last = reverse, pair, last, first
        cell = table[:, side, 5 * i + near_i, 5 * (j > 2) + near_j]
        for kind, sides in examples.items():
            # The bindings hide these tables, so take half of a loop with two equal ends.
            loop = RNA.E_IntLoop(*sides, pair, pair, first, last, last, first, known)
            cell[kind] = (loop - sizes[kind, sum(sides)]) / 2
        cell[HAIRPIN] = RNA.E_Hairpin(9, pair, first, last, "", known) - known.hairpin[9]
        cell[BRANCH] = branch(reverse, last, first)
    return table


@cache
def _small_loops() -> np.ndarray:
    known, loop_energy = _parameters(), RNA.E_IntLoop
    table = np.zeros((3, 3, SMALL_CONTEXTS, 128))
    for left, right in SMALL_LOOPS:
        # Unpaired bases are listed from the outer pair inwards, on both sides.
        lefts, rights = (list(product(range(5), repeat=size)) for size in (left, right))
        ends = [
            (a[0], b[0], a[-1], b[-1]) if left and right else (0, 0, 0, 0)
            for a in lefts
            for b in rights
        ]
        view = table[left, right, : 25 * len(lefts), : 4 * len(rights)]
        view = view.reshape(5, len(lefts), 5, 2, len(rights), 2)
        for (i, j), (p, q) in product(_PAIR_TYPES, repeat=2):
            shape = left, right, _PAIR_TYPES[i, j], _PAIR_TYPES[q, p]
            found = [loop_energy(*shape, *bases, known) for bases in ends]
            view[i, :, p, int(j > 2), :, int(q > 2)] = np.reshape(found, (len(lefts), -1))
    return table


def _loop_sizes(per_base: float) -> np.ndarray:
    known, size = _parameters(), np.arange(MAX_LOOP + 1)
    interior = np.array(known.internal_loop, float)[size]
    widest = RNA.E_IntLoop(2, 28, 1, 1, 0, 0, 0, 0, known)
    most_asymmetry = widest - RNA.E_IntLoop(15, 15, 1, 1, 0, 0, 0, 0, known)
    asymmetry = np.minimum(most_asymmetry, known.ninio[2] * size)
    table = np.zeros((ASYMMETRY + 1, MAX_LOOP + 1))
    table[BULGE] = np.array(known.bulge)[size]
    table[ONE_BY_N] = interior + asymmetry[np.maximum(size - 2, 0)]
    table[GENERIC] = interior
    table[TWO_BY_THREE] = interior + asymmetry[1]
    table += per_base * (size + 2)
    table[ASYMMETRY] = asymmetry
    return table


def _hairpin_sizes(spans: int, smooth: bool) -> np.ndarray:
    known, size = _parameters(), np.maximum(np.arange(spans) - 1, 0)
    beyond = known.lxc * np.log(np.maximum(size, MAX_LOOP) / MAX_LOOP)
    listed = np.array(known.hairpin)[np.minimum(size, MAX_LOOP)]
    return listed + (beyond if smooth else np.trunc(beyond))


def _special_hairpins() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    known = _parameters()
    loops = [""]
    found = [0]
    for kind in ("Triloop", "Tetraloop", "Hexaloop"):
        listed = getattr(known, f"{kind}s").split()
        loops += listed
        found += list(getattr(known, f"{kind}_E"))[: len(listed)]
    numbers = np.zeros(2 << 2 * TIGHT_SPANS, np.uint8)
    for number, loop in enumerate(loops):
        numbers[int("1" + loop.translate(str.maketrans("ACGU", "0123")), 4)] = number
    return np.array(found, float), numbers, np.array([len(loop) for loop in loops])
