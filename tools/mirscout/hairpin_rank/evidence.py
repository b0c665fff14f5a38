"""The evidence on each hairpin: a screen of all, and then descriptors of those that pass."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.hairpin_rank import screen
from mirscout.hairpin_rank.candidates import Candidates
from mirscout.hairpin_rank.copies import Copies
from mirscout.hairpin_rank.descriptors import DESCRIPTORS, describe
from mirscout.hairpin_rank.network import Network
from mirscout.hairpin_rank.processing import fits, process
from mirscout.hairpin_rank.screen import Screen
from mirscout.hairpin_rank.seeds import Seeds

FOLDS = 4
LN_10 = float(np.log(10))


class Evidence(NamedTuple):
    table: np.ndarray  # [hairpin, descriptor]; only the first few where it has not passed
    passed: np.ndarray
    seeds: np.ndarray  # log10 of the likelihood ratio
    copies: np.ndarray  # log10
    folds: np.ndarray  # the trees of this fold score it, and were fitted without it

    def take(self, chosen: np.ndarray) -> "Evidence":
        return Evidence(*(column[chosen] for column in self))

    def beyond(self, typical_copies: float) -> "Evidence":
        """With copy numbers as multiples of what is typical of the genome."""
        return self._replace(copies=np.maximum(self.copies - typical_copies, 0))


def pooled(parts: Sequence[Evidence]) -> Evidence:
    return Evidence(*map(np.concatenate, zip(*parts, strict=True)))


class Examiner(NamedTuple):
    quick: Network
    full: Network
    screen: Screen
    seeds: Seeds

    def examine(self, candidates: Candidates, copies: Copies) -> Evidence:
        fit = fits(self.quick, candidates.contexts)
        table, seeds = np.zeros((len(fit), len(DESCRIPTORS)), np.float32), np.zeros(len(fit))
        table[:, : len(screen.DESCRIPTORS)] = screen.describe(candidates, fit)
        passed = np.isfinite(fit) & (self.screen.scores(table) >= self.screen.least)
        chosen = candidates.take(np.flatnonzero(passed))
        processing = process(self.full, chosen.contexts, self.seeds)
        table[passed] = describe(chosen, processing, self.quick)
        seeds[passed] = processing.seed_gain / LN_10
        return Evidence(table, passed, seeds, copies.log10, copies.signature % FOLDS)
