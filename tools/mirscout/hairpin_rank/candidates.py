"""A batch of stem-loops in both of the forms that describing them needs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import reverse_complement
from mirscout.common.hairpin import Hairpin
from mirscout.common.stems import Stems, stems_of
from mirscout.hairpin_rank.contexts import STEM, Contexts, contexts_of

_LETTERS = np.frombuffer(b"NACGU", np.uint8)
_LEEWAY = 12  # by which the stem of the other strand may be longer at each end


class Candidates(NamedTuple):
    hairpins: list[Hairpin]
    stems: Stems
    contexts: Contexts

    def take(self, chosen: np.ndarray) -> "Candidates":
        hairpins = [self.hairpins[k] for k in chosen.tolist()]
        return Candidates(hairpins, self.stems.take(chosen), self.contexts.take(chosen))


def candidates_of(hairpins: Sequence[Hairpin]) -> Candidates:
    """Those records that have a stem-loop. The rest are marked as unscored."""
    scorable, stems = stems_of(hairpins)
    return Candidates(scorable, stems, contexts_of(scorable))


def other_strands(contexts: Contexts) -> tuple[np.ndarray, Candidates]:
    """Which hairpins have a stem-loop on the other strand, and those stem-loops."""
    mates = []
    rows = zip(_LETTERS[contexts.bases], contexts.lengths.tolist(), strict=True)
    for row, length in rows:
        strand = reverse_complement(row[: 2 * STEM + length].tobytes().decode())
        mate = Hairpin("", 0, length + 2 * _LEEWAY, "+", id="mate")
        mate.cut_from(strand, STEM - _LEEWAY)
        mates.append(mate)
    found = candidates_of(mates)
    return np.flatnonzero([not mate.unscored for mate in mates]), found
