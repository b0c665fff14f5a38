"""Pair probabilities and their summaries, as ViennaRNA's `pf` gives them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mirscout.common.bases import Tape, encode
from mirscout.common.fold.costs import MIN_SPAN, Costs, weights
from mirscout.common.fold.inside import fill, fold_exterior
from mirscout.common.fold.outside import Outside, fill_outside, new_outside
from mirscout.common.fold.tables import (
    FIRST,
    PAD,
    Branches,
    Tables,
    new_branches,
    new_tables,
    partner,
    partner_ranks,
    size_class,
)
from mirscout.common.jit import kernel, step, unsigned

# Cell type and energy charged per base. A sequence whose weights leave the range of one
# setting goes on to the next; the first serves nearly every hairpin at twice the speed.
_SETTINGS: tuple[tuple[Any, float], ...] = (
    (np.float32, 30.0),
    *((np.float64, energy) for energy in (30.0, 0.0, 70.0, 110.0, 150.0)),
)
_NEGLIGIBLE = 1e-7


class Diversity(NamedTuple):
    entropy: np.ndarray  # -sum(p log2 p) over all pairs
    distance: np.ndarray  # sum(p (1 - p)): half the mean distance between two structures


def pair_probabilities(sequences: Sequence[str]) -> list[np.ndarray]:
    """For each sequence, a matrix with the probability of the pair (i, j) at [i, j], i < j."""
    codes = encode(sequences)
    lengths = np.diff(codes.bounds)
    bounds = np.cumulative_sum(lengths**2, include_initial=True)
    cells = np.zeros(bounds[-1])
    _run(codes, Tape(cells, bounds))
    return [cells[a : a + n * n].reshape(n, n) for a, n in zip(bounds, lengths, strict=False)]


def diversity(codes: Tape) -> Diversity:
    return _run(codes, Tape(np.zeros(0), np.zeros_like(codes.bounds)))


def _run(codes: Tape, matrices: Tape) -> Diversity:
    classes = np.array([size_class(length) for length in np.diff(codes.bounds).tolist()])
    found = Diversity(np.full(len(classes), np.nan), np.full(len(classes), np.nan))
    for dtype, energy_per_base in _SETTINGS:
        waiting = np.isnan(found.entropy)
        for span in np.unique(classes[waiting]).tolist():
            work = new_tables(dtype, span, span), new_branches(dtype, span, span)
            costs, chosen = weights(dtype, span, energy_per_base), waiting & (classes == span)
            limit = float(np.finfo(dtype).max) * _NEGLIGIBLE
            outside = new_outside(dtype, span)
            _ensembles(*work, outside, costs, codes, np.flatnonzero(chosen), limit, found, matrices)
    if np.isnan(found.entropy).any():
        raise OverflowError("a sequence is too long for its pair probabilities to be computed")
    return found


@kernel
def _ensembles(
    tables: Tables,
    branches: Branches,
    outside: Outside,
    costs: Costs,
    codes: Tape,
    chosen: np.ndarray,
    limit: float,
    found: Diversity,
    matrices: Tape,
) -> None:
    for k in chosen:
        sequence = codes.data[codes.bounds[k] : codes.bounds[k + 1]]
        end = fill(tables, branches, costs, sequence, len(sequence))
        if 1 / limit < fold_exterior(tables, branches, costs, FIRST, end) < limit:
            fill_outside(tables, branches, outside, costs, end)
            matrix = matrices.data[matrices.bounds[k] : matrices.bounds[k + 1]]
            found.entropy[k], found.distance[k] = _read_off(
                tables, branches, outside, end, limit, matrix
            )
        if np.isnan(found.entropy[k]):
            # Infinities must not stay in margins that the next sequence multiplies by zero.
            for plane in (branches.some, branches.several, branches.single, outside.opened):
                plane[:] = 0


@step
def _read_off(
    tables: Tables, branches: Branches, outside: Outside, end: int, limit: float, matrix: np.ndarray
) -> tuple[float, float]:
    entropy = distance = 0.0
    for i in range(FIRST, end):
        for rank in partner_ranks(tables, branches, i, i + MIN_SPAN, end):
            j = partner(tables, branches, i, rank)
            at = unsigned(i), unsigned(PAD + j - i)
            inner, outer = np.float64(tables.closed[at]), np.float64(outside.closed[at])
            # One factor of a probable pair can only underflow if the other is huge.
            if not inner + outer < limit:
                return np.nan, np.nan
            probability = min(inner * outer, 1.0)
            if len(matrix):
                matrix[(i - FIRST) * (end - FIRST) + j - FIRST] = probability
            if probability > _NEGLIGIBLE:
                entropy -= probability * np.log2(probability)
                distance += probability * (1 - probability)
    return entropy, distance
