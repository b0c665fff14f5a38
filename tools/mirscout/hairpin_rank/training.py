"""Training a model from scratch, on known genes and the hairpins of some background."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from mirscout.common.bases import encode
from mirscout.common.errors import DataError
from mirscout.common.evaluation import folds_by_group
from mirscout.common.mirbase import species_code
from mirscout.common.parallel import in_order
from mirscout.hairpin_rank.candidates import candidates_of, other_strands
from mirscout.hairpin_rank.contexts import STEM, Contexts
from mirscout.hairpin_rank.copies import copies_of, count_words
from mirscout.hairpin_rank.evidence import FOLDS, Evidence, Examiner, pooled
from mirscout.hairpin_rank.frames import START_3P, START_5P
from mirscout.hairpin_rank.gradients import UNKNOWN
from mirscout.hairpin_rank.model import Model, rounded
from mirscout.hairpin_rank.network import Network, averaged
from mirscout.hairpin_rank.network_training import train_network
from mirscout.hairpin_rank.processing import fits, process
from mirscout.hairpin_rank.refit import examine_sample
from mirscout.hairpin_rank.scoring import Examples, fit_scoring
from mirscout.hairpin_rank.screen import describe, fit_screen
from mirscout.hairpin_rank.seeds import NEUTRAL, Seeds, fit_weights
from mirscout.hairpin_rank.survey import Survey, hairpins_in, jobs_of
from mirscout.hairpin_rank.training_set import Known

_LEAST_BACKGROUND = 50_000
_FAMILY_DAMPING = 0.6  # a family of n genes weighs as much as n ** 0.4
_CARRIED = 12_000  # background hairpins that a model carries for its refits


def require_background(genome: Survey, path: Path) -> None:
    if genome.bases < _LEAST_BACKGROUND:
        problem = f"has {genome.bases:,} nt, but a background needs {_LEAST_BACKGROUND:,} or more"
        raise DataError(path, problem)


def train(about: dict[str, Any], known: Known, genome: Survey, steps: int, threads: int) -> Model:
    """The networks and the screen learn from a third of the sample, and the trees from the rest.

    Each network leaves out one fold of the families. A gene's evidence comes from the network
    that has not seen its family, so the trees learn what a new family looks like.
    """
    third = len(genome.sample) // 3
    scans = in_order(hairpins_in, jobs_of(genome.sample[:third]), threads)
    others = candidates_of([hairpin for scan in scans for hairpin in scan])
    rest = genome._replace(sample=genome.sample[third:])
    (_, genes, labels), sizes = known.genes, Counter(known.families)
    family_sizes = np.array([sizes[family] for family in known.families], float)
    weights, folds = family_sizes**-_FAMILY_DAMPING, folds_by_group(known.families, FOLDS)
    strands = genes.contexts, _antisense(genes.contexts)

    def network_without(fold: int) -> Network:
        used = weights * (folds != fold)
        return rounded(train_network(*strands, labels, used, others.contexts, steps, seed=fold))

    networks = list(in_order(network_without, range(FOLDS), threads))
    own_fit, others_fit = np.zeros(len(folds)), fits(networks[0], others.contexts)
    for fold, network in enumerate(networks):
        own_fit[folds == fold] = fits(network, genes.contexts.take(folds == fold))
    screen = fit_screen(describe(genes, own_fit), weights, describe(others, others_fit))

    best = others.contexts.take(np.argsort(-others_fit)[: len(others_fit) // 20 + 1])
    plain = Seeds(known.seeds.levels(), NEUTRAL)
    by_chance = _levels_at(plain.levels_in(best), process(networks[0], best).cuts)
    seeds = plain._replace(weights=_fit_seeds(known, weights, by_chance))

    evidence = _held_out_evidence(known, folds, [Examiner(n, n, screen, seeds) for n in networks])
    examples = Examples(evidence, weights, np.array(weights.sum()))
    sample = examine_sample(Examiner(networks[0], averaged(networks), screen, seeds), rest, threads)
    background = sample.examples()
    scoring = fit_scoring(screen, examples, background, threads)
    kept = background.thinned(scoring.scores(sample.evidence), _CARRIED)
    about = about | {"genes": len(weights), "families": len(sizes)}
    return Model(about, networks, seeds, scoring, examples, family_sizes, kept)


def _antisense(genes: Contexts) -> Contexts:
    has_mate, mates = other_strands(genes)
    antisense = genes.take(np.arange(len(genes.lengths)))
    antisense.known[:] = STEM  # leaves one without a mate no frame, and so no part in the loss
    for own, column in zip(antisense, mates.contexts, strict=True):
        own[has_mate] = column
    return antisense


def _levels_at(levels: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    return np.take_along_axis(levels, cuts[:, [START_5P, START_3P], None], axis=2)[:, :, 0]


def _fit_seeds(known: Known, weights: np.ndarray, by_chance: np.ndarray) -> np.ndarray:
    """A gene's seeds count as known only from other genera, as in a new genome."""
    contexts, labels = known.genes.candidates.contexts, known.genes.labels
    levels = np.zeros((len(weights), 2), int)
    for genus, chosen in _members(known.genera).items():
        own = Seeds(known.seeds.levels(without=genus), NEUTRAL).levels_in(contexts.take(chosen))
        levels[chosen] = _levels_at(own, labels.cuts[chosen])
    has_both = (labels.cuts != UNKNOWN).all(axis=1)
    guide_3p = np.where(labels.guides == UNKNOWN, 0.5, labels.guides)
    return fit_weights(levels, guide_3p, weights * has_both, by_chance)


def _held_out_evidence(known: Known, folds: np.ndarray, examiners: list[Examiner]) -> Evidence:
    """With no genome at hand, a gene's copies are those among its own species' genes."""
    genes, parts, order = known.genes.candidates, [], []
    for members in _members([species_code(name) for name in known.genes.names]).values():
        species = genes.take(members)
        index = count_words([encode(["N".join(species.stems.sequences)]).data])
        levels = known.seeds.levels(without=known.genera[members[0]])
        for fold in np.unique(folds[members]).tolist():
            chosen, examiner = members[folds[members] == fold], examiners[fold]
            examiner = examiner._replace(seeds=examiner.seeds._replace(levels=levels))
            batch = genes.take(chosen)
            parts.append(examiner.examine(batch, copies_of(index, batch.contexts)))
            order.append(chosen)
    return pooled(parts).take(np.argsort(np.concatenate(order)))._replace(folds=folds)


def _members(groups: list[str]) -> dict[str, np.ndarray]:
    members = defaultdict(list)
    for k, group in enumerate(groups):
        members[group].append(k)
    return {group: np.array(numbers) for group, numbers in members.items()}
