"""Evidence from seeds (nucleotides 2 to 8 of an arm) that known miRNAs have on the same arm."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import N, encode
from mirscout.hairpin_rank.contexts import Contexts

SEED = 7
# A seed's level is the number of these that the count of genera with that seed reaches.
_GENERA = 1, 2, 4, 10, 25
LEVELS = len(_GENERA) + 1
_NO_SEED = 4**SEED
_PRIOR_GENES = 20.0
_TEMPERING = 0.75  # the networks have seen the widespread families too


class Seeds(NamedTuple):
    levels: np.ndarray  # [arm, seed as a base-4 number]
    weights: np.ndarray  # [guide, level of the 5p seed, level of the 3p seed]: likelihood ratios

    def levels_in(self, contexts: Contexts) -> np.ndarray:
        """[hairpin, arm, column at which it starts]"""
        return np.ascontiguousarray(self.levels[:, _numbers(contexts.bases)].swapaxes(0, 1))


NEUTRAL = np.ones((2, LEVELS, LEVELS))


class KnownSeeds:
    """Which genera have which seeds."""

    def __init__(self, arms: Iterable[tuple[str, int, str]]) -> None:
        """Each arm is (genus, 0 for 5p or 1 for 3p, sequence)."""
        distinct = sorted({(g, side, text[: SEED + 1]) for g, side, text in arms if text[SEED:]})
        codes = encode([text for _, _, text in distinct]).data.reshape(-1, SEED + 1)
        places = zip(distinct, _numbers(codes)[:, 0].tolist(), strict=True)
        self._by_genus: dict[str, set[tuple[int, int]]] = {}
        for (genus, side, _), number in places:
            self._by_genus.setdefault(genus, set()).add((side, number))
        self._counts = np.zeros((2, _NO_SEED + 1), int)
        for own in self._by_genus.values():
            self._counts[*zip(*own, strict=True)] += 1
        self._counts[:, _NO_SEED] = 0

    def levels(self, without: str | None = None) -> np.ndarray:
        counts = self._counts.copy()
        for place in self._by_genus.get(without or "", ()):
            counts[place] -= 1
        return np.searchsorted(_GENERA, counts, side="right").astype(np.uint8)


def fit_weights(
    genes: np.ndarray, guide_3p: np.ndarray, weights: np.ndarray, background: np.ndarray
) -> np.ndarray:
    """From the levels of both arms' seeds, [hairpin, arm], in genes and by chance."""
    by_chance = (np.bincount(background.ravel(), minlength=LEVELS) + 1) / (background.size + LEVELS)
    expected, seen = np.outer(by_chance, by_chance), np.zeros((LEVELS, LEVELS))
    np.add.at(seen, (genes[:, 0], genes[:, 1]), weights * (1 - guide_3p))
    np.add.at(seen, (genes[:, 1], genes[:, 0]), weights * guide_3p)
    # Rare pairs of levels are drawn towards what the guide's level alone would give.
    by_guide = (seen.sum(axis=1) + by_chance) / (weights.sum() + 1)
    prior = _PRIOR_GENES * np.outer(by_guide, by_chance)
    ratios = (seen + prior) / (weights.sum() + _PRIOR_GENES) / expected
    return np.array([ratios, ratios.T]) ** _TEMPERING


def _numbers(codes: np.ndarray) -> np.ndarray:
    """The seed of an arm that starts at each column."""
    numbers = np.zeros(codes.shape, np.int32)
    digits = np.where(codes == N, _NO_SEED, codes.astype(np.int32) - 1)
    for offset in range(1, SEED + 1):
        numbers[:, :-SEED] = 4 * numbers[:, :-SEED] + digits[:, offset:][:, : codes.shape[1] - SEED]
    return np.minimum(numbers, _NO_SEED)
