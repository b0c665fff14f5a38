"""Giving hairpin records their score, cuts, strand and reasons."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.arm_formats import new_arm
from mirscout.common.errors import UsageError
from mirscout.common.format_names import Format
from mirscout.common.formats import Layout
from mirscout.common.hairpin import ARMS, ARMS_BY, SHORT_ARMS, Hairpin
from mirscout.common.provenance import Stage, stage
from mirscout.hairpin_rank import calibration
from mirscout.hairpin_rank.candidates import Candidates, candidates_of, other_strands
from mirscout.hairpin_rank.copies import NO_INDEX, Copies, copies_of
from mirscout.hairpin_rank.evidence import Evidence
from mirscout.hairpin_rank.layout import ATTRIBUTES, rank_layout
from mirscout.hairpin_rank.model import Model
from mirscout.hairpin_rank.options import COMMAND
from mirscout.hairpin_rank.processing import process
from mirscout.hairpin_rank.reasons import reasons

DECIMALS = 3
_ABSENT_BY_CHANCE = 8  # hairpins; a strain's own variants stay below this, or below the rest


class Ranked(NamedTuple):
    hairpins: list[Hairpin]  # in their order, without those below the least score
    seen: int
    unscored: Counter[str]


class Ranker:
    """`model` is one from `refit` for a genome's candidates, unless `no_context` is true."""

    def __init__(
        self,
        model: Model | None = None,
        min_score: float | None = None,
        expected_genes: int | None = None,
        no_seeds: bool = False,
        no_context: bool = False,
    ) -> None:
        self.model = model or Model.load()
        self.min_score, self.expected_genes = min_score, expected_genes
        self.no_seeds, self.no_context = no_seeds, no_context
        self._context, self._examiner = self.model.context, self.model.examiner()
        if self._context and no_context:
            raise UsageError("--no-context goes with neither --genome nor a refitted model")
        if expected_genes and not self._context:
            raise UsageError("--expected-genes needs --genome, or a model refitted to the genome")
        genes = self.model.genes.evidence
        genes = genes if self._context else genes._replace(copies=0 * genes.copies)
        self._recall = calibration.recall_curve(
            self._parts(genes).sum(axis=1), self.model.family_sizes
        )

    def stage(self) -> Stage:
        refitted = {True: "refitted", False: "copies", None: "none"}[
            self.model.about.get("refitted")
        ]
        return stage(
            COMMAND,
            model=self.model.about["name"],
            fingerprint=self.model.fingerprint(),
            context=refitted,
            seeds=not self.no_seeds,
            expected_genes=self.expected_genes,
            min_score=None if self.min_score is None else float(self.min_score),
        )

    def layout(self, upstream: Sequence[Stage] = ()) -> Layout:
        return rank_layout([*upstream, self.stage()])

    def process(
        self, hairpins: list[Hairpin], layout: Layout, kind: Format
    ) -> tuple[Ranked, list[str]]:
        ranked = self.rank(hairpins)
        return ranked, layout.records(kind, ranked.hairpins)

    def rank(self, hairpins: list[Hairpin]) -> Ranked:
        """Score the records in place."""
        is_genomic = any(hairpin.start or hairpin.flank3 for hairpin in hairpins)
        if is_genomic and not (self._context or self.no_context):
            raise UsageError(
                "hairpins from a genome need --genome FASTA, or a --model refitted to it by"
                f" {COMMAND}-train; --no-context scores them without, and far less precisely"
            )
        candidates = candidates_of(hairpins)
        copies = copies_of(self._context.copies if self._context else NO_INDEX, candidates.contexts)
        if is_genomic and self._context:
            _require_same_genome(copies)
        evidence, has_frame = self._examiner.examine(candidates, copies)
        for k in np.flatnonzero(~has_frame).tolist():
            candidates.hairpins[k].set_unscored(SHORT_ARMS)
        parts = self._parts(self._in_context(evidence))
        least = -np.inf if self.min_score is None else self.min_score
        kept = np.flatnonzero(has_frame & (parts.sum(axis=1).round(DECIMALS) >= least))
        passing = candidates.take(kept)
        self._annotate(passing, parts[kept], Copies(*(column[kept] for column in copies)))

        unscored, wanted = Counter[str](), set(map(id, passing.hairpins))
        for hairpin in hairpins:
            if hairpin.unscored:
                unscored[hairpin.unscored] += 1
                wanted.add(id(hairpin))
                _clear(hairpin)
        return Ranked([h for h in hairpins if id(h) in wanted], len(hairpins), unscored)

    def _in_context(self, evidence: Evidence) -> Evidence:
        return evidence.beyond(float(self._context.typical_copies)) if self._context else evidence

    def _parts(self, evidence: Evidence) -> np.ndarray:
        seeds = evidence.seeds * (not self.no_seeds)
        return self.model.scoring.parts(evidence._replace(seeds=seeds))

    def _other_strand(self, candidates: Candidates, copies: Copies) -> np.ndarray:
        """The score that the other strand of each would have."""
        chosen, mates = other_strands(candidates.contexts)
        evidence, has_frame = self._examiner.examine(mates, Copies(*(c[chosen] for c in copies)))
        scores = np.full(len(candidates.hairpins), -np.inf)
        scores[chosen[has_frame]] = self._parts(self._in_context(evidence)).sum(axis=1)[has_frame]
        return scores

    def _annotate(self, candidates: Candidates, parts: np.ndarray, copies: Copies) -> None:
        scores = parts.sum(axis=1).round(DECIMALS) + 0.0
        seeds = None if self.no_seeds else self.model.seeds
        found = process(self._examiner.full, candidates.contexts, seeds, cut_by_seeds=True)
        own_strand = calibration.own_strand(scores, self._other_strand(candidates, copies))
        recall = np.interp(scores, *self._recall)
        precision = np.full(len(scores), -1.0)
        if self._context and self.expected_genes:
            curve = self._context.rank_curves[int(not self.no_seeds)]
            precision = calibration.precision(curve, scores, self.expected_genes * recall)
        cuts = found.cuts - candidates.contexts.known[:, :1]
        columns = scores, recall, precision, found.guide_3p, own_strand, 10**copies.log10, cuts
        rows = (column.tolist() for column in (*columns, found.confidence))
        for hairpin, why, *row in zip(candidates.hairpins, reasons(parts), *rows, strict=True):
            score, share, precise, guide_3p, strand, count, columns, sure = row
            _clear(hairpin)
            hairpin.set_score(COMMAND, f"{score:.{DECIMALS}f}")
            values = (
                *(f"{share:.3f}", precise >= 0 and f"{precise:.3g}", why),
                *(ARMS[guide_3p > 0.5], f"{max(guide_3p, 1 - guide_3p):.2f}"),
                "+-"[(hairpin.strand == "-") != (strand < 0.5)],
                *(f"{max(strand, 1 - strand):.2f}", self._context and f"{count:.1f}"),
            )
            hairpin.attributes |= {k: v for k, v in zip(ATTRIBUTES, values, strict=True) if v}
            _set_arms(hairpin, columns, [f"{p:.2f}" for p in sure], guide_3p > 0.5)


def _set_arms(hairpin: Hairpin, cuts: list[int], confidence: list[str], guide: int) -> None:
    hairpin.arms, hairpin.attributes[ARMS_BY] = (), COMMAND
    for side, name in enumerate(ARMS):
        first, last = confidence[2 * side : 2 * side + 2]
        own = {"arm": name, "role": "mature" if side == guide else "star"}
        own |= {"first_confidence": first, "last_confidence": last}
        hairpin.arms += (new_arm(hairpin, cuts[2 * side], cuts[2 * side + 1], name, first, own),)


def _clear(hairpin: Hairpin) -> None:
    """Of what an earlier run left."""
    if hairpin.attributes.get(ARMS_BY) == COMMAND:
        hairpin.arms = ()
        del hairpin.attributes[ARMS_BY]
    if hairpin.attributes.pop(COMMAND, None):
        for stale in ATTRIBUTES:
            hairpin.attributes.pop(stale, None)


def _require_same_genome(copies: Copies) -> None:
    present, absent = (int(np.count_nonzero(words)) for words in (copies.present, copies.absent))
    if absent > max(present, _ABSENT_BY_CHANCE):
        raise UsageError(
            "these hairpins are not from the genome that --genome or the refitted --model stands"
            " for; give the whole genome that they were found in"
        )
