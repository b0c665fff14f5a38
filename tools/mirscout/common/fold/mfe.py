"""Minimum free energy and structure, as `RNA.fold` gives them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import Tape, encode
from mirscout.common.fold.costs import Costs, energies
from mirscout.common.fold.inside import fill, fold_exterior
from mirscout.common.fold.tables import (
    FIRST,
    Branches,
    Tables,
    energy_type,
    new_branches,
    new_tables,
    size_class,
)
from mirscout.common.fold.traceback import trace_window
from mirscout.common.jit import kernel

WINDOWS_PER_TILE = 1024


class Folds(NamedTuple):
    energies: np.ndarray  # kcal/mol
    structures: list[str]  # empty unless asked for


def fold(sequences: Sequence[str], with_structures: bool = True) -> Folds:
    """Fold each sequence on its own."""
    codes = encode(sequences)
    return fold_stretches(codes.data, codes.bounds[:-1], np.diff(codes.bounds), with_structures)


def fold_windows(
    sequence: str, window: int, stride: int = 1, with_structures: bool = True
) -> Folds:
    """Fold sequence[k : k + window] for k = 0, stride, ..., while the window fits."""
    starts = np.arange(0, len(sequence) - window + 1, stride)
    return fold_stretches(
        encode([sequence]).data, starts, np.full_like(starts, window), with_structures
    )


def fold_stretches(
    codes: np.ndarray, starts: np.ndarray, lengths: np.ndarray, with_structures: bool
) -> Folds:
    """Fold stretches of base codes, in order of their starts. Those that overlap share tables."""
    found = np.zeros(len(starts), np.int64)
    bounds = np.cumulative_sum(lengths * with_structures, include_initial=True)
    structures = Tape(np.empty(bounds[-1], np.uint8), bounds)
    distinct, inverse = np.unique(lengths, return_inverse=True)
    classes = np.array([size_class(int(length)) for length in distinct], int)[inverse]
    overlap = bool(np.any(starts[1:] < (starts + lengths)[:-1]))
    for span in np.unique(classes).tolist():
        dtype, chosen = energy_type(span), np.flatnonzero(classes == span)
        tile = span + WINDOWS_PER_TILE * overlap
        work = new_tables(dtype, tile, span), new_branches(dtype, tile, span), energies(dtype, span)
        pending = np.empty((span, 3), np.int64)
        _fold(*work, codes, starts, starts + lengths, chosen, tile, found, structures, pending)
    return Folds(found / 100, structures.texts() if with_structures else [])


@kernel
def _fold(
    tables: Tables,
    branches: Branches,
    costs: Costs,
    codes: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    chosen: np.ndarray,
    tile: int,
    found: np.ndarray,
    structures: Tape,
    pending: np.ndarray,
) -> None:
    done = 0
    while done < len(chosen):
        origin, end = starts[chosen[done]], stops[chosen[done]]
        last, reach = done + 1, end - origin
        while last < len(chosen) and starts[chosen[last]] < end:
            start, stop = starts[chosen[last]], stops[chosen[last]]
            if stop - origin > tile:
                break
            last, end, reach = last + 1, max(end, stop), max(reach, stop - start)
        fill(tables, branches, costs, codes[origin:end], reach)
        for k in chosen[done:last]:
            start, stop = FIRST + starts[k] - origin, FIRST + stops[k] - origin
            found[k] = fold_exterior(tables, branches, costs, start, stop)
            structure = structures.data[structures.bounds[k] : structures.bounds[k + 1]]
            if len(structure):
                trace_window(tables, branches, costs, start, stop, structure, pending)
        done = last
