"""The first stage, which every hairpin goes through: a logistic regression on four descriptors."""

from typing import NamedTuple

import numpy as np

from mirscout.hairpin_rank.candidates import Candidates
from mirscout.hairpin_rank.processing import WORST_FIT
from mirscout.hairpin_rank.reasons import Topic

DESCRIPTORS = {"fit": Topic.SITES} | dict.fromkeys(("energy", "length", "gc_count"), Topic.ENERGY)
_GENES_LOST = 0.004  # when their families are held out


class Screen(NamedTuple):
    """Its scores are the ln of a likelihood ratio."""

    centres: np.ndarray
    slopes: np.ndarray
    intercept: np.ndarray
    least: np.ndarray  # to pass

    def parts(self, table: np.ndarray) -> np.ndarray:
        return (table[:, : len(DESCRIPTORS)] - self.centres) * self.slopes

    def scores(self, table: np.ndarray) -> np.ndarray:
        return self.parts(table).sum(axis=1) + self.intercept


def describe(candidates: Candidates, fit: np.ndarray) -> np.ndarray:
    stems = candidates.stems
    gc = np.array([text.count("G") + text.count("C") for text in stems.sequences])
    return np.column_stack([fit.clip(WORST_FIT), stems.energies, candidates.contexts.lengths, gc])


def fit_screen(genes: np.ndarray, weights: np.ndarray, background: np.ndarray) -> Screen:
    """Genes and background weigh the same in all, so the odds are the likelihood ratio."""
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit

    centres, spread = background.mean(axis=0), background.std(axis=0) + 1e-6
    table = (np.vstack([genes, background]) - centres) / spread
    counts = len(genes), len(background)
    signed = np.column_stack([table, np.ones(len(table))]) * np.repeat([1, -1], counts)[:, None]
    shares = np.concatenate([weights / weights.sum(), np.full(counts[1], 1 / counts[1])])

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        margins, ridge = signed @ slopes, 1e-4 * slopes
        gradient = ridge - shares * expit(-margins) @ signed
        return ridge @ slopes / 2 - shares @ log_expit(margins), gradient

    *slopes, intercept = minimize(loss, np.zeros(signed.shape[1]), jac=True).x
    screen = Screen(centres, slopes / spread, np.array(intercept), np.array(-np.inf))
    return screen._replace(least=np.array(np.quantile(screen.scores(genes), _GENES_LOST)))
