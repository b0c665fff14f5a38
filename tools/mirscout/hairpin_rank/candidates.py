"""A batch of stem-loops in both of the forms that describing them needs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import reverse_complement
from mirscout.common.candidates import whole_hairpin
from mirscout.common.finder import COMMAND as FIND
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


def as_if_scanned(hairpins: Sequence[Hairpin]) -> Candidates:
    """For records from anywhere. An annotation often ends at the Drosha cuts, so the stem-loop of
    one that is not from a scan is sought in its flanks too."""
    scanned = {id(h) for h in hairpins if FIND in h.attributes and h.structure}
    own = candidates_of(hairpins)
    wide = {
        k: whole_hairpin("", h.flank5 + h.sequence + h.flank3)
        for k, h in enumerate(own.hairpins)
        if id(h) not in scanned and (h.flank5 or h.flank3)
    }
    stems_of(list(wide.values()))
    wide = {k: h for k, h in wide.items() if not h.unscored}
    if not wide:
        return own
    _, stems, contexts = candidates_of([wide.get(k, h) for k, h in enumerate(own.hairpins)])
    for k in wide:
        contexts.known[k] += len(own.hairpins[k].flank5), -len(own.hairpins[k].flank3)
    return Candidates(own.hairpins, stems, contexts)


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
