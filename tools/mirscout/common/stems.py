"""The stem-loop of each record, ready for the kernels that describe it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import Tape, encode, tape
from mirscout.common.fold.costs import MAX_LOOP, MIN_SPAN, Costs, energies
from mirscout.common.fold.tables import (
    FIRST,
    NARROW_SPAN,
    Tables,
    can_pair,
    load_sequence,
    new_tables,
)
from mirscout.common.fold.traceback import (
    CLOSE,
    OPEN,
    UNPAIRED,
    hairpin_energy,
    loop_energy,
    terminal_penalty,
)
from mirscout.common.hairpin import STRUCTURE_BY, Hairpin
from mirscout.common.jit import kernel, step
from mirscout.common.stem_loops import best_stem_loops
from mirscout.common.stem_rules import ANY_STEM
from mirscout.common.stem_shape import next_pair

_NO_STEM_LOOP = 1 << 30


class Stems(NamedTuple):
    """Stem-loops, each from its outer pair to its outer pair."""

    sequences: list[str]
    structures: list[str]
    energies: np.ndarray  # kcal/mol

    def take(self, chosen: np.ndarray) -> "Stems":
        numbers = chosen.tolist()
        sequences = [self.sequences[k] for k in numbers]
        return Stems(sequences, [self.structures[k] for k in numbers], self.energies[chosen])


def stems_of(hairpins: Sequence[Hairpin]) -> tuple[list[Hairpin], Stems]:
    """The records that have a stem-loop, and those stem-loops. Only the rest are left unscored.

    A record keeps its structure if that is one stem-loop and has no `structure_by`. Otherwise it
    gets the one that a genome scan would pick, so that a hairpin is delimited alike in both.
    """
    usable = []
    for hairpin in hairpins:
        if reason := hairpin.why_unusable():
            hairpin.set_unscored(reason)
        else:
            usable.append(hairpin)
            if hairpin.attributes.pop(STRUCTURE_BY, None):
                hairpin.structure = ""
    stems = _evaluate(usable)
    if unfolded := np.flatnonzero(np.isnan(stems.energies)).tolist():
        _fold([usable[k] for k in unfolded])
        stems = _evaluate(usable)
    stable = stems.energies < 0
    for hairpin, has_stem in zip(usable, stable.tolist(), strict=True):
        if has_stem:
            hairpin.attributes.pop("unscored", None)
        else:
            hairpin.set_unscored("no_stem")
    return [h for h in usable if not h.unscored], stems.take(np.flatnonzero(stable))


def _fold(hairpins: list[Hairpin]) -> None:
    found = best_stem_loops([hairpin.sequence for hairpin in hairpins], ANY_STEM)
    columns = found.sequence, found.start, found.energy, found.structure
    for k, start, energy, structure in zip(*(column.tolist() for column in columns), strict=True):
        hairpin = hairpins[k]
        hairpin.structure = ("." * start + structure.decode()).ljust(len(hairpin.sequence), ".")
        hairpin.attributes["energy"] = f"{energy / 100:.2f}"


def _evaluate(hairpins: list[Hairpin]) -> Stems:
    """The energy is NaN where a structure is not a stem-loop that the search could have found."""
    sequences, structures = [], []
    for hairpin in hairpins:
        start, stop = max(hairpin.structure.find("("), 0), hairpin.structure.rfind(")") + 1
        sequences.append(hairpin.sequence[start:stop])
        structures.append(hairpin.structure[start:stop])
    found = np.empty(len(hairpins), np.int64)
    tables, costs = new_tables(np.int16, NARROW_SPAN, NARROW_SPAN), energies(np.int16, NARROW_SPAN)
    _energies(tables, costs, encode(sequences), tape(structures), found)
    return Stems(sequences, structures, np.where(found == _NO_STEM_LOOP, np.nan, found / 100))


@kernel
def _energies(
    tables: Tables, costs: Costs, codes: Tape, structures: Tape, found: np.ndarray
) -> None:
    for k in range(len(found)):
        start, stop = codes.bounds[k], codes.bounds[k + 1]
        found[k] = _NO_STEM_LOOP
        if stop - start <= NARROW_SPAN and _is_unbranched(structures.data[start:stop]):
            load_sequence(tables, costs, codes.data[start:stop])
            found[k] = _stem_energy(tables, costs, structures.data[start:stop])


@step
def _is_unbranched(structure: np.ndarray) -> bool:
    opened = closed = 0
    for mark in structure:
        if mark == OPEN and not closed:
            opened += 1
        elif mark == CLOSE:
            closed += 1
        elif mark != UNPAIRED:
            return False
    return opened == closed > 0


@step
def _stem_energy(tables: Tables, costs: Costs, structure: np.ndarray) -> int:
    i, j = FIRST, FIRST + len(structure) - 1
    energy = terminal_penalty(tables, costs, i, j)
    while j - i >= MIN_SPAN and can_pair(tables.bases[i], tables.bases[j]):
        p, q = next_pair(structure, i - FIRST, j - FIRST)
        p, q = p + FIRST, q + FIRST
        if p > q:
            return energy + hairpin_energy(tables, costs, i, j)
        if p - i + j - q - 2 > MAX_LOOP:
            break
        energy += loop_energy(tables, costs, i, j, p, q)
        i, j = p, q
    return _NO_STEM_LOOP
