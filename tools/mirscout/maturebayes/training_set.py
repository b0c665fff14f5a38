"""Known precursors with their matures, as training needs them."""

import random
import re
from collections import Counter, defaultdict
from pathlib import Path

from mirscout.common.bases import as_rna
from mirscout.common.candidates import whole_hairpin
from mirscout.common.fasta import read_fasta
from mirscout.common.hairpin import FLANK, LONGEST_ARM, Arm, Hairpin
from mirscout.common.source import Kind, open_source

_KEY = 14  # bases by which matures are indexed; shorter ones are no miRNAs
_SPECIES = re.compile(
    r"(?!pr[ei]-)([a-z]{3,4}\d?)-(?:mir|let|lin|lsy|iab|bantam|novel)", re.IGNORECASE
)


def place_matures(hairpins: list[Hairpin], path: Path) -> None:
    """Give each hairpin, as its arms, the matures that it contains.

    Where both names start with a species code it must be the same, since orthologues are often
    cut a base apart.
    """
    by_start = defaultdict(list)
    with open_source(path) as source:
        source.expect("--mature", Kind.FASTA)
        for name, letters in read_fasta(source):
            mature = as_rna(letters.decode())
            if len(mature) > LONGEST_ARM:
                raise source.error(f"{name!r} has {len(mature)} nt, too many for a mature miRNA")
            by_start[mature[:_KEY]].append((_species(name), mature))
    for hairpin in hairpins:
        sequence, own = hairpin.sequence, _species(hairpin.name)
        spans = {
            hairpin.outside(start, start + len(mature))
            for start in range(len(sequence) - _KEY + 1)
            for species, mature in by_start.get(sequence[start : start + _KEY], ())
            if sequence.startswith(mature, start) and (species == own or not (species and own))
        }
        hairpin.arms = tuple(Arm(*span, ".", {}) for span in sorted(spans))


def _species(name: str) -> str:
    match = _SPECIES.match(name)
    return match[1].lower() if match else ""


def has_fixed_flanks(hairpins: list[Hairpin]) -> bool:
    """Whether the distance to an end of the sequence alone would place a quarter of all matures."""
    spans = [(len(h.sequence), *h.inside(arm)) for h in hairpins for arm in h.arms]
    ends = (
        Counter(start for _, start, _ in spans),
        Counter(length - stop for length, _, stop in spans),
    )
    return any(4 * max(counts.values(), default=0) > len(spans) for counts in ends)


def with_varied_flanks(hairpin: Hairpin, rng: random.Random) -> Hairpin:
    """A copy with 0 to 30 more bases at each end: its own flanks, and beyond them random ones."""
    before = "".join(rng.choices("ACGU", k=FLANK)) + hairpin.flank5
    before = before[len(before) - rng.randint(0, FLANK) :]
    after = hairpin.flank3 + "".join(rng.choices("ACGU", k=FLANK))
    after = after[: rng.randint(0, FLANK)]
    copy = whole_hairpin(hairpin.name, before + hairpin.sequence + after)
    spans = map(hairpin.inside, hairpin.arms)
    copy.arms = tuple(
        Arm(len(before) + start, len(before) + stop, ".", {}) for start, stop in spans
    )
    return copy


def at_most(count: int, groups: list[str], rng: random.Random) -> list[int]:
    """Indices of a random sample with up to `count` members of each group."""
    members = defaultdict(list)
    for number, group in enumerate(groups):
        members[group].append(number)
    return sorted(
        k for group in members.values() for k in rng.sample(group, min(count, len(group)))
    )
