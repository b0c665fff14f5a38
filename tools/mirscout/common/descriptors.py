"""The hairpin descriptors of van der Burgt et al. (2009). docs/lscore.md defines each."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from mirscout.common.bases import A, C, G, N, Tape, U, encode, tape
from mirscout.common.fold.ensemble import diversity
from mirscout.common.jit import kernel, step, wide
from mirscout.common.shuffling import significance
from mirscout.common.stem_shape import Shape, measure, next_pair
from mirscout.common.stems import Stems

# Columns of the table of counts, after the fields of Shape.
_WOBBLES = len(Shape._fields)
_BASES = _WOBBLES + 1
_RUNS, _STEM_RUNS, _DINUCLEOTIDES = _BASES + 5, _BASES + 10, _BASES + 15
_REPEATED = _DINUCLEOTIDES + 25


class Measures:
    """What descriptors are made of. The costly parts are computed when first asked for."""

    def __init__(self, stems: Stems) -> None:
        codes = encode(stems.sequences)
        counts = np.zeros((len(stems.sequences), _REPEATED + 1), np.int64)
        _count(codes, tape(stems.structures), counts)
        columns = counts.T.astype(float)
        self.energy, self.length = stems.energies, np.diff(codes.bounds)
        self.shape: Any = Shape._make(columns[:_WOBBLES])  # of arrays
        self.wobbles, self.repeated = columns[_WOBBLES], columns[_REPEATED]
        self.bases, self.runs = columns[_BASES:_RUNS], columns[_RUNS:_STEM_RUNS]
        self.stem_runs = columns[_STEM_RUNS:_DINUCLEOTIDES]
        self.dinucleotides = columns[_DINUCLEOTIDES:_REPEATED]
        self.gc = self.bases[G] + self.bases[C]
        # Not cached_property: in Python 3.11 its lock lets only one thread fold at a time.
        self.diversity = cache(lambda: diversity(codes))
        self.significance = cache(lambda: significance(codes))


DESCRIPTORS: dict[str, Callable[[Measures], np.ndarray]] = {
    "bulgeRatio": lambda m: m.shape.asymmetric_bulges / m.shape.positions,
    "dP": lambda m: m.shape.pairs / m.length,
    "largest_bulge": lambda m: m.shape.largest_bulge,
    "longest_match_stretch": lambda m: m.shape.longest_helix,
    "looplength": lambda m: m.shape.loop,
    "max_match_count": lambda m: m.shape.window_pairs,
    "MFEahl": lambda m: -m.energy / m.length,
    "MFEahl_index": lambda m: -m.energy / np.maximum(m.gc, 1),
    "Q": lambda m: m.diversity().entropy / m.length,
    "stem_length": lambda m: m.shape.positions,
    "GAsurplusCU": lambda m: (m.bases[G] + m.bases[A] - m.bases[C] - m.bases[U]) / m.length,
    "GsurplusC": lambda m: (m.bases[G] - m.bases[C]) / np.maximum(m.gc, 1),
    "polyA": lambda m: m.runs[A],
    "polyU": lambda m: m.runs[U],
    "polyNucHairpin": lambda m: m.runs[A:].max(axis=0),
    "SCS_mono": lambda m: 0 - 100 * m.repeated / m.length,
    "SCS_di": lambda m: np.sort(m.dinucleotides, axis=0)[-2:].sum(axis=0) / (m.length - 1),
    "GU_match_contribution": lambda m: m.wobbles / m.shape.pairs,
    "MFE": lambda m: m.energy,
    "GC_content": lambda m: m.gc / m.length,
    "match_ratio": lambda m: m.shape.pairs / m.shape.positions,
    "GCratio": lambda m: m.bases[G] / np.maximum(m.bases[C], 1),
    "D": lambda m: m.diversity().distance / m.length,
    "P": lambda m: m.significance().p,
    "Z": lambda m: m.significance().z,
    "polyC": lambda m: m.runs[C],
    "polyCstem": lambda m: m.stem_runs[C],
    "polyGstem": lambda m: m.stem_runs[G],
}
NEEDS_FOLDING = frozenset({"Q", "D", "P", "Z"})


def describe(stems: Stems, names: Iterable[str]) -> dict[str, np.ndarray]:
    measures = Measures(stems)
    return {name: DESCRIPTORS[name](measures) for name in names}


@kernel
def _count(codes: Tape, structures: Tape, counts: np.ndarray) -> None:
    for k, row in enumerate(counts):
        start, stop = codes.bounds[k], codes.bounds[k + 1]
        bases, structure = codes.data[start:stop], structures.data[start:stop]
        for column, value in enumerate(measure(structure)):
            row[column] = value
        i, j = 0, len(bases) - 1
        while i < j:
            row[_WOBBLES] += bases[i] + bases[j] == G + U
            loop_start, loop_stop = i + 1, j
            i, j = next_pair(structure, i, j)
        _longest_runs(bases, row[_RUNS:])
        _longest_runs(bases[:loop_start], row[_STEM_RUNS:])
        _longest_runs(bases[loop_stop:], row[_STEM_RUNS:])
        _count_words(bases, row)


@step
def _longest_runs(bases: np.ndarray, longest: np.ndarray) -> None:
    run, previous = 0, N
    for base in bases:
        run, previous = run + 1 if base == previous else 1, base
        longest[base] = max(longest[base], run)


@step
def _count_words(bases: np.ndarray, row: np.ndarray) -> None:
    second = previous = wide(N)
    for code in bases:
        base = wide(code)
        row[_BASES + base] += 1
        row[_DINUCLEOTIDES + 5 * previous + base] += (base != N) & (previous != N)
        row[_REPEATED] += (base != N) & (base == previous) & (base == second)
        second, previous = previous, base
