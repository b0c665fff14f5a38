"""Giving hairpin records their score, cuts, strand and reasons."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.arm_formats import new_arm
from mirscout.common.errors import UsageError
from mirscout.common.format_names import Format
from mirscout.common.formats import Layout
from mirscout.common.hairpin import ARMS, ARMS_BY, Hairpin
from mirscout.common.provenance import Stage, stage
from mirscout.hairpin_rank import calibration
from mirscout.hairpin_rank.candidates import Candidates, as_if_scanned, other_strands
from mirscout.hairpin_rank.copies import NO_INDEX, Copies, copies_of
from mirscout.hairpin_rank.evidence import Evidence
from mirscout.hairpin_rank.layout import ATTRIBUTES, rank_layout
from mirscout.hairpin_rank.model import Model
from mirscout.hairpin_rank.options import COMMAND
from mirscout.hairpin_rank.processing import process
from mirscout.hairpin_rank.reasons import reasons

DECIMALS = 3
_ABSENT_BY_CHANCE = 2  # hairpins; a strain's own variants stay below this, or below the rest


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
        if no_context and (self._context or expected_genes):
            raise UsageError("--no-context goes with neither a refitted model nor --expected-genes")
        if expected_genes and not self._context:
            raise UsageError("--expected-genes needs --genome, or a model refitted to the genome")
        genes = self.model.genes.evidence
        genes = genes if self._context else genes._replace(copies=0 * genes.copies)
        self._recall = calibration.recall_curve(
            self._parts(genes).sum(axis=1), self.model.family_sizes
        )
        self._precision = None
        if self._context and expected_genes:
            ranks = self._context.rank_curves[int(not no_seeds)]
            self._precision = calibration.precision_curve(ranks, self._recall, expected_genes)

    def recall_at(self, score: float) -> float:
        return float(np.interp(score, *self._recall))

    def stage(self) -> Stage:
        refitted = "refitted" if self.model.about.get("refitted") else "copies"
        return stage(
            COMMAND,
            model=self.model.about["name"],
            fingerprint=self.model.fingerprint(),
            context=refitted if self._context else "none",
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
        candidates = as_if_scanned(hairpins)
        copies = copies_of(self._context.copies if self._context else NO_INDEX, candidates.contexts)
        if is_genomic and self._context:
            _require_same_genome(copies)
        parts = self._parts_of(candidates, copies)
        least = -np.inf if self.min_score is None else self.min_score
        kept = np.flatnonzero(parts.sum(axis=1).round(DECIMALS) >= least)
        passing = candidates.take(kept)
        self._annotate(passing, parts[kept], copies.take(kept))

        unscored, wanted = Counter[str](), set(map(id, passing.hairpins))
        for hairpin in hairpins:
            if hairpin.unscored:
                unscored[hairpin.unscored] += 1
                wanted.add(id(hairpin))
                _clear(hairpin)
        return Ranked([h for h in hairpins if id(h) in wanted], len(hairpins), unscored)

    def _parts_of(self, candidates: Candidates, copies: Copies) -> np.ndarray:
        typical = float(self._context.typical_copies) if self._context else 0.0
        return self._parts(self._examiner.examine(candidates, copies).beyond(typical))

    def _parts(self, evidence: Evidence) -> np.ndarray:
        seeds = evidence.seeds * (not self.no_seeds)
        return self.model.scoring.parts(evidence._replace(seeds=seeds))

    def _other_strand(self, candidates: Candidates, copies: Copies) -> np.ndarray:
        """The score that the other strand of each would have."""
        chosen, mates = other_strands(candidates.contexts)
        scores = np.full(len(candidates.hairpins), -np.inf)
        scores[chosen] = self._parts_of(mates, copies.take(chosen)).sum(axis=1)
        return scores

    def _annotate(self, candidates: Candidates, parts: np.ndarray, copies: Copies) -> None:
        scores = parts.sum(axis=1).round(DECIMALS) + 0.0
        own_strand = calibration.own_strand(scores, self._other_strand(candidates, copies))
        is_minus = np.array([hairpin.strand == "-" for hairpin in candidates.hairpins], bool)
        absent = [""] * len(scores)
        columns = (  # in the order of ATTRIBUTES
            _texts(np.interp(scores, *self._recall), ".3f"),
            _texts(np.interp(scores, *self._precision), ".3g") if self._precision else absent,
            reasons(parts),
            np.where(is_minus != (own_strand < 0.5), "-", "+").tolist(),
            _texts(np.maximum(own_strand, 1 - own_strand), ".2f"),
            _texts(10**copies.log10, ".1f") if self._context else absent,
        )
        texts = _texts(scores, f".{DECIMALS}f")
        for hairpin, score, *values in zip(candidates.hairpins, texts, *columns, strict=True):
            _clear(hairpin)
            hairpin.set_score(COMMAND, score)
            hairpin.attributes |= {k: v for k, v in zip(ATTRIBUTES, values, strict=True) if v}

        seeds = None if self.no_seeds else self.model.seeds
        found = process(self._examiner.full, candidates.contexts, seeds, cut_by_seeds=True)
        cuts = found.cuts - candidates.contexts.known[:, :1]
        rows = (column.tolist() for column in (found.fit, cuts, found.confidence, found.guide_3p))
        for hairpin, fit, *row in zip(candidates.hairpins, *rows, strict=True):
            if fit > -np.inf:
                _set_arms(hairpin, *row)


def _texts(numbers: np.ndarray, form: str) -> list[str]:
    return [format(number, form) for number in numbers.tolist()]


def _set_arms(hairpin: Hairpin, cuts: list[int], confidence: list[float], guide_3p: float) -> None:
    hairpin.arms, hairpin.attributes[ARMS_BY] = (), COMMAND
    for side, name in enumerate(ARMS):
        first, last = f"{confidence[2 * side]:.2f}", f"{confidence[2 * side + 1]:.2f}"
        own = {
            "arm": name,
            "role": "mature" if side == (guide_3p > 0.5) else "star",
            "role_confidence": f"{max(guide_3p, 1 - guide_3p):.2f}",
            "first_confidence": first,
            "last_confidence": last,
        }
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
    foreign = int(np.count_nonzero(copies.absent > copies.present))
    if foreign > max(int(np.count_nonzero(copies.present)), _ABSENT_BY_CHANCE):
        raise UsageError(
            "these hairpins are not from the genome that the model is fitted to;"
            " fit it to the whole genome that they were found in"
        )
