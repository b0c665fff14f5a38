"""Fitting a model to the genome at hand, whose own hairpins are the background."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mirscout.common.parallel import in_order
from mirscout.hairpin_rank.calibration import rank_curve
from mirscout.hairpin_rank.candidates import candidates_of
from mirscout.hairpin_rank.copies import copies_of
from mirscout.hairpin_rank.evidence import Evidence, Examiner, pooled
from mirscout.hairpin_rank.model import Context, Model
from mirscout.hairpin_rank.scoring import Examples, fit_scoring
from mirscout.hairpin_rank.survey import Survey, hairpins_in, jobs_of, survey

SMALL_GENOME = 2_000_000  # bases, below which there are too few hairpins to refit on
_CARRIED = 0.25  # the weight of the model's own background, as a share of the genome's
_MOST_EXAMPLES = 60_000
_USUAL_SAMPLE = 10_000_000  # bases; with more, the genes weigh more too, or they would be swamped
_TYPICAL = 0.25  # this quantile of the hairpins' copy numbers counts as one copy


class Sample(NamedTuple):
    evidence: Evidence  # of the hairpins that passed the screen
    loci: np.ndarray  # of each, as a number
    hairpins: int  # with those that did not
    typical_copies: float  # log10; above 0 in a polyploid, or an assembly with both haplotypes

    def examples(self) -> Examples:
        return Examples(self.evidence, np.ones(len(self.loci)), np.array(float(self.hairpins)))


def examine_sample(examiner: Examiner, genome: Survey, threads: int) -> Sample:
    def examine(blocks: list[str]) -> tuple[Evidence, list[str], np.ndarray]:
        candidates = candidates_of(hairpins_in(blocks))
        evidence = examiner.examine(candidates, copies_of(genome.copies, candidates.contexts))
        passed = np.flatnonzero(evidence.passed)
        loci = [candidates.hairpins[k].attributes["locus"] for k in passed.tolist()]
        return evidence.take(passed), loci, evidence.copies

    jobs = list(jobs_of(genome.sample)) or [["N"]]
    parts, names, copies = zip(*in_order(examine, jobs, threads), strict=True)
    numbers: dict[tuple[int, str], int] = {}
    loci = [
        numbers.setdefault((k, name), len(numbers)) for k, own in enumerate(names) for name in own
    ]
    every = np.concatenate(copies)
    is_large = genome.bases >= SMALL_GENOME and len(every)
    typical = float(np.quantile(every, _TYPICAL)) if is_large else 0.0
    return Sample(pooled(parts).beyond(typical), np.array(loci, int), len(every), typical)


def refit(model: Model, genome: Survey, threads: int = 1) -> Model:
    """On a small genome the trees stay as they are, and only the copy numbers are new."""
    sample, scoring = examine_sample(model.examiner(), genome, threads), model.scoring
    scale = genome.scale()
    is_refitted = genome.bases >= SMALL_GENOME and sample.hairpins > 0
    if is_refitted:
        unseeded = scoring.scores(sample.evidence) - sample.evidence.seeds
        own, carried = sample.examples().thinned(unseeded, _MOST_EXAMPLES), model.background
        # The model's own background keeps the kinds of false positive that a sample has few of.
        factor = _CARRIED * own.total / carried.total
        background = Examples(
            pooled([own.evidence, carried.evidence]),
            np.concatenate([own.weights, factor * carried.weights]),
            (1 + _CARRIED) * own.total,
        )
        gain = max(genome.bases / scale / _USUAL_SAMPLE, 1)
        genes = Examples(model.genes.evidence, gain * model.genes.weights, gain * model.genes.total)
        scoring = fit_scoring(scoring.screen, genes, background, threads)
    scores = scoring.scores(sample.evidence)
    curves = [rank_curve(s, sample.loci, scale) for s in (scores - sample.evidence.seeds, scores)]
    context = Context(genome.copies, np.array(sample.typical_copies), np.array(curves))
    about = model.about | {"genome_bases": genome.bases, "refitted": is_refitted}
    return replace(model, about=about, scoring=scoring, context=context)


def fitted_to(genome: Path | str, model: Model, threads: int = 1) -> Model:
    """A model that has been refitted already is taken at its word."""
    return model if model.context else refit(model, survey(genome), threads)
