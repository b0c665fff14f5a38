"""Known genes, made into what a genome scan would give for them."""

import random
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from mirscout.common.duplex import terminal_loop
from mirscout.common.hairpin import Hairpin
from mirscout.common.loci import LOCUS_RADIUS
from mirscout.common.parallel import BATCH, batches, in_order
from mirscout.hairpin_rank.candidates import Candidates, candidates_of
from mirscout.hairpin_rank.gradients import UNKNOWN, Labels, feasible
from mirscout.hairpin_rank.survey import hairpins_in

FEWEST_BEYOND_CUTS = 8  # with less, the lower stem is unknown
_PADDING = 100


class Genes(NamedTuple):
    names: list[str]
    candidates: Candidates
    labels: Labels


def arms_by_side(hairpin: Hairpin) -> dict[int, tuple[int, int]]:
    """Start and stop in `sequence`; 0 is the 5p arm. Of several on one side, the first counts."""
    spans = [hairpin.inside(arm) for arm in hairpin.arms]
    spans = [span for span in spans if span[0] >= 0 and span[1] <= len(hairpin.sequence)]
    edges = [edge for span in spans for edge in span]
    is_duplex = bool(spans) and min(b for _, b in spans) <= max(a for a, _ in spans)
    middle = min(edges) + max(edges) if is_duplex else len(hairpin.sequence)
    return {int(sum(span) > middle): span for span in reversed(spans)}


def as_scanned(
    known: list[Hairpin], blocks: list[str], left_out: Counter[str], threads: int
) -> Genes:
    """Each gene is set between stretches of the background and scanned, so that neither the way
    it is delimited nor the end of its known flanks can give it away."""
    rng, sequence = random.Random(0), "".join(blocks)
    usable, texts = [], []
    for gene in known:
        if reason := gene.why_unusable() or _why_unusable(gene):
            left_out[reason] += 1
            continue
        starts = (rng.randrange(max(len(sequence) - _PADDING, 1)) for _ in range(2))
        before, after = (sequence[at : at + _PADDING].ljust(_PADDING, "N") for at in starts)
        usable.append(gene)
        texts.append(before + gene.flank5 + gene.sequence + gene.flank3 + after)

    names, records, spans, guides = [], [], [], []
    scanned = (each for job in in_order(_scan, batches(texts, BATCH), threads) for each in job)
    for gene, found in zip(usable, scanned, strict=True):
        arms, origin = arms_by_side(gene), _PADDING + len(gene.flank5)
        middle = (arms[0][1] + arms[1][0] if len(arms) == 2 else len(gene.sequence)) / 2 + origin
        distances = [abs(h.start + sum(terminal_loop(h.structure)) / 2 - middle) for h in found]
        if min(distances, default=np.inf) > LOCUS_RADIUS:
            left_out["not_found_by_scan"] += 1
            continue
        record = found[int(np.argmin(distances))]
        names.append(gene.name)
        records.append(record)
        spans.append(
            [np.add(arms.get(side, (np.nan,) * 2), origin - record.start) for side in (0, 1)]
        )
        guides.append(_guide(gene))

    candidates = candidates_of(records)
    columns = np.reshape(spans, (-1, 4)) + candidates.contexts.known[:, :1]
    cuts = np.where(np.isnan(columns), UNKNOWN, columns.clip(0)).astype(np.int64)
    labels = Labels(cuts, np.array(guides, np.int64))
    labels.cuts[~feasible(candidates.contexts, labels)] = UNKNOWN
    return Genes(names, candidates, labels)


def _why_unusable(gene: Hairpin) -> str | None:
    if not (arms := arms_by_side(gene)):
        return "no_arms"
    start, stop = min(arms.values())[0], max(arms.values())[1]
    beyond = min(len(gene.flank5) + start, len(gene.sequence) - stop + len(gene.flank3))
    return "no_flanks" if beyond < FEWEST_BEYOND_CUTS else None


def _scan(texts: list[str]) -> list[list[Hairpin]]:
    found = defaultdict(list)
    for hairpin in hairpins_in(texts):
        if hairpin.strand == "+":
            found[int(hairpin.seqid)].append(hairpin)
    return [found[number] for number in range(len(texts))]


def _guide(gene: Hairpin) -> int:
    """The one arm that is not called the star, if there is just one."""
    stars = {gene.inside(arm) for arm in gene.arms if arm.attributes.get("role") == "star"}
    sides = [side for side, span in arms_by_side(gene).items() if span not in stars]
    return sides[0] if len(sides) == 1 else UNKNOWN
