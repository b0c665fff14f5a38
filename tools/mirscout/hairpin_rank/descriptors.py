"""What the trees see of a hairpin. Most descriptors are anchored on its predicted cuts."""

from collections.abc import Callable
from itertools import product

import numpy as np

from mirscout.common import descriptors as published
from mirscout.common.fold.mfe import fold_stretches
from mirscout.hairpin_rank import screen
from mirscout.hairpin_rank.candidates import Candidates, other_strands
from mirscout.hairpin_rank.contexts import WIDTH
from mirscout.hairpin_rank.counts import WORDS, count
from mirscout.hairpin_rank.network import Network
from mirscout.hairpin_rank.processing import WORST_FIT, Processing, fits
from mirscout.hairpin_rank.reasons import Topic


class _Measures:
    """What descriptors are made of."""

    def __init__(self, candidates: Candidates, processing: Processing, quick: Network) -> None:
        contexts, cuts = candidates.contexts, processing.cuts
        self.processing, self.published = processing, published.Measures(candidates.stems)
        self.counts, self.segments = count(contexts, cuts), np.diff(cuts).T
        duplex, apex = self.counts.duplex, self.counts.apex
        self.gc = (duplex.gc + apex.gc) / np.maximum(duplex.known + apex.known, 1)

        self.length, starts = cuts[:, 3] - cuts[:, 0], WIDTH * np.arange(len(cuts)) + cuts[:, 0]
        self.energy = fold_stretches(contexts.bases.ravel(), starts, self.length, False).energies

        chosen, mates = other_strands(contexts)
        self.other_fit, self.other_energy = (
            np.full(len(cuts), WORST_FIT),
            -candidates.stems.energies,
        )
        self.other_fit[chosen] = np.maximum(fits(quick, mates.contexts), WORST_FIT)
        self.other_energy[chosen] += mates.stems.energies


Descriptor = tuple[Topic, Callable[[_Measures], np.ndarray]]


def _published(topic: Topic, *names: str) -> dict[str, Descriptor]:
    """Those of the L score."""

    def one(name: str) -> Descriptor:
        return topic, lambda m: published.DESCRIPTORS[name](m.published)

    return {name: one(name) for name in names}


def _columns(
    topic: Topic, names: list[str], table: Callable[[_Measures], np.ndarray]
) -> dict[str, Descriptor]:
    def one(column: int) -> Descriptor:
        return topic, lambda m: table(m)[:, column]

    return {name: one(column) for column, name in enumerate(names)}


_DINUCLEOTIDES = list(map("".join, product("ACGU", repeat=2)))
_MEASURED: dict[str, Descriptor] = {
    **_published(Topic.ENERGY, "MFEahl", "MFEahl_index"),
    **_published(Topic.DUPLEX, "longest_match_stretch", "max_match_count", "dP", "largest_bulge"),
    **_published(Topic.LOWER_STEM, "stem_length"),
    **_published(Topic.COMPLEXITY, "polyNucHairpin", "polyU", "SCS_mono", "SCS_di"),
    **_published(Topic.COMPOSITION, "GsurplusC"),
    "duplex_pairs": (Topic.DUPLEX, lambda m: m.counts.duplex.paired),
    "wobbles": (Topic.DUPLEX, lambda m: m.counts.duplex.wobbles),
    "mismatches": (Topic.DUPLEX, lambda m: m.counts.duplex.mismatched),
    "bubbles": (Topic.DUPLEX, lambda m: m.counts.duplex.in_bubbles),
    "bulges": (Topic.DUPLEX, lambda m: m.counts.duplex.in_bulges),
    "lower_pairs": (Topic.LOWER_STEM, lambda m: m.counts.lower_stem.paired),
    "lower_bulges": (Topic.LOWER_STEM, lambda m: m.counts.lower_stem.in_bulges),
    "pairs_beyond": (Topic.LOWER_STEM, lambda m: m.counts.beyond.paired),
    "apical_pairs": (Topic.LOOP, lambda m: m.counts.apex.paired),
    "terminal_loop": (Topic.LOOP, lambda m: m.counts.apex.in_loop),
    "gc": (Topic.COMPOSITION, lambda m: m.gc),
    "duplex_gc": (Topic.COMPOSITION, lambda m: m.counts.duplex.gc / m.counts.duplex.known.clip(1)),
    "flank_gc": (
        Topic.COMPOSITION,
        lambda m: (m.counts.flanks.gc + m.gc) / (m.counts.flanks.known + 1),
    ),
    **_columns(Topic.COMPLEXITY, [f"distinct_{k}mers" for k in WORDS], lambda m: m.counts.distinct),
    **_columns(Topic.COMPOSITION, _DINUCLEOTIDES, lambda m: m.counts.dinucleotides),
    **_columns(
        Topic.SITES, [f"confidence_{k}" for k in range(4)], lambda m: m.processing.confidence
    ),
    "guide_3p": (Topic.SITES, lambda m: m.processing.guide_3p),
    "length_5p": (Topic.SITES, lambda m: m.segments[0]),
    "length_3p": (Topic.SITES, lambda m: m.segments[2]),
    "between_arms": (Topic.LOOP, lambda m: m.segments[1]),
    "precursor_energy": (Topic.ENERGY, lambda m: m.energy),
    "energy_per_nt": (Topic.ENERGY, lambda m: m.energy / m.length),
    "energy_per_gc": (Topic.ENERGY, lambda m: m.energy / (m.gc * m.length + 1)),
    "other_fit": (Topic.STRAND, lambda m: m.other_fit),
    "other_energy": (Topic.STRAND, lambda m: m.other_energy),
}
DESCRIPTORS = screen.DESCRIPTORS | {name: topic for name, (topic, _) in _MEASURED.items()}


def describe(candidates: Candidates, processing: Processing, quick: Network) -> np.ndarray:
    """[hairpin, descriptor], for hairpins that have a frame."""
    measures = _Measures(candidates, processing, quick)
    columns = (value(measures) for _, value in _MEASURED.values())
    return np.column_stack([screen.describe(candidates, processing.fit), *columns])
