"""What a score means: how many genes reach it, and how many other loci do."""

import numpy as np

# Ranks in a sample. Above the first, its loci are too few and too many of them are real genes,
# so the trend from the second up to the first is carried on.
_TRUSTED, _TREND = 30, 300
_RANKS = np.geomspace(_TRUSTED, 3e5, 41).round().astype(int)
_FAR = 20.0  # beyond any score

Curve = tuple[np.ndarray, np.ndarray]  # rising scores, and a value for each


def recall_curve(scores: np.ndarray, family_sizes: np.ndarray) -> Curve:
    """Rising scores, and the share of genes at or above each. Every family counts the same."""
    order = np.argsort(scores, kind="stable")
    above = np.cumsum(1 / family_sizes[order[::-1]])[::-1]
    return scores[order], above / above[0]


def rank_curve(scores: np.ndarray, loci: np.ndarray, scale: float) -> np.ndarray:
    """[0]: rising scores; [1]: log10 of the loci at or above each, in the whole genome."""
    best = np.full(loci.max(initial=0) + 1, -_FAR)
    np.maximum.at(best, loci, scores)
    ranks = np.minimum(_RANKS, len(best))
    levels, counts = np.sort(best)[-ranks], np.log10(ranks * scale)
    lower = _RANKS.searchsorted(_TREND)
    # The chance of a likelihood ratio falls at least as fast as its inverse.
    slope = max((counts[lower] - counts[0]) / max(levels[0] - levels[lower], 1), 1)
    top = counts[0] - slope * (_FAR - levels[0])
    return np.array([[*levels[::-1], _FAR], [*counts[::-1], top]])


def precision_curve(ranks: np.ndarray, recall: Curve, genes: int) -> Curve:
    """Where few genes are left to estimate it from, it is kept from falling as the score rises."""
    scores = np.arange(-_FAR, _FAR, 0.01)
    right, others = genes * np.interp(scores, *recall), 10 ** np.interp(scores, *ranks)
    return scores, np.maximum.accumulate(right / (right + others))


def own_strand(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """If a locus is a gene, the probability that this strand is the transcribed one."""
    return 1 / (1 + 10 ** np.minimum(others - scores, _FAR))
