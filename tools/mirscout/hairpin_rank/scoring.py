"""From evidence to a score: log10 of how much likelier a gene is to look so than a hairpin of the
background. Also the fitting of the trees, which a refit repeats."""

from typing import NamedTuple

import numpy as np

from mirscout.common.parallel import in_order
from mirscout.hairpin_rank.descriptors import DESCRIPTORS
from mirscout.hairpin_rank.evidence import FOLDS, LN_10, Evidence, pooled
from mirscout.hairpin_rank.reasons import Topic
from mirscout.hairpin_rank.screen import Screen
from mirscout.hairpin_rank.trees import Trees, as_arrays, boost, credits

COPY_PENALTY = 1.5  # for each factor of ten
_SCREEN_SHARE = 0.3  # of the screen's score, from which the trees start
_TOPICS = np.array(list(DESCRIPTORS.values()))


class Examples(NamedTuple):
    evidence: Evidence
    weights: np.ndarray
    total: np.ndarray  # weight, with that of the hairpins that the screen kept out of here

    def thinned(self, scores: np.ndarray, most: int) -> "Examples":
        """Half are the best, and half an even sample of the others that stands for them all."""
        if len(scores) <= most:
            return self
        best, others = np.split(np.argsort(-scores, kind="stable"), [most // 2])
        stride = len(others) // (most // 2) + 1
        others = others[::stride]
        weights = np.concatenate([self.weights[best], stride * self.weights[others]])
        return Examples(self.evidence.take(np.concatenate([best, others])), weights, self.total)


class Scoring(NamedTuple):
    screen: Screen
    trees: Trees

    def parts(self, evidence: Evidence) -> np.ndarray:
        """[hairpin, topic], with one more column for what is no topic's. They sum to the score."""
        table, passed = evidence.table, evidence.passed
        share = np.where(passed, _SCREEN_SHARE, 1)
        parts = np.zeros((len(table), len(Topic) + 1))
        for topic, column in zip(_TOPICS, self.screen.parts(table).T, strict=False):
            parts[:, topic] += share * column
        parts[np.arange(len(table)), np.where(passed, -1, Topic.SCREEN)] = (
            share * self.screen.intercept
        )
        moved = np.zeros((len(Topic) + 1, np.count_nonzero(passed)))
        by_descriptor = credits(self.trees, table[passed], evidence.folds[passed]).T
        for topic, column in zip([*_TOPICS, -1], by_descriptor, strict=True):
            moved[topic] += column
        parts[passed] += moved.T
        parts /= LN_10
        parts[:, Topic.SEED], parts[:, Topic.COPIES] = (
            evidence.seeds,
            -COPY_PENALTY * evidence.copies,
        )
        return parts

    def scores(self, evidence: Evidence) -> np.ndarray:
        return self.parts(evidence).sum(axis=1)


def fit_scoring(screen: Screen, genes: Examples, background: Examples, threads: int) -> Scoring:
    """The background's copy numbers count from the start, so that the trees spend themselves on
    the hairpins that those do not already explain. Seeds are left out, to be optional."""
    evidence = pooled([genes.evidence, background.evidence])
    weights = np.concatenate([genes.weights, background.weights])
    is_gene = np.arange(len(weights)) < len(genes.weights)
    odds = np.log(genes.total / background.total)
    penalty = COPY_PENALTY * LN_10 * evidence.copies * ~is_gene
    start = _SCREEN_SHARE * screen.scores(evidence.table) + odds - penalty

    def fit(fold: int) -> object:
        used = evidence.passed & (evidence.folds != fold)
        return boost(evidence.table[used], is_gene[used], weights[used], start[used])

    return Scoring(screen, as_arrays(list(in_order(fit, range(FOLDS), threads))))
