"""How well a model tells known hairpins from a background."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.evaluation import auc
from mirscout.lscore.model import Model, Values, take
from mirscout.lscore.training import Recipe, train

THRESHOLDS = 1.0, 0.05, 1e-4


class Trial(NamedTuple):
    """log10 L of known hairpins, and of the background under the same model."""

    known: np.ndarray
    background: np.ndarray

    @classmethod
    def of(cls, model: Model, known: Values, background: Values | None) -> "Trial":
        return cls(model.log10_l(known), model.log10_l(background) if background else np.empty(0))

    def auc(self) -> float:
        return auc(self.known, self.background)

    def sensitivity(self, least: float) -> float:
        return float(np.mean(self.known >= np.log10(least)))

    def specificity(self, least: float) -> float:
        return float(np.mean(self.background < np.log10(least)))

    def selectivity(self, sensitivity: float) -> float:
        """The share of known hairpins that pass, over that of the background."""
        least = np.quantile(self.known, 1 - sensitivity, method="lower")
        passing = max(np.sum(self.background >= least), 1) / len(self.background)
        return float(np.mean(self.known >= least) / passing)


def cross_validate(
    known: Values, background: Values | None, recipe: Recipe, folds: np.ndarray
) -> list[Trial]:
    """Fits, selection and weights are all made anew without each fold.

    Powers use the even half of the background, and the test uses the odd half.
    """
    fitted, tested = (
        background and {name: column[half::2] for name, column in background.items()}
        for half in (0, 1)
    )
    return [
        Trial.of(
            train(take(known, folds != fold), fitted, recipe), take(known, folds == fold), tested
        )
        for fold in np.unique(folds)
    ]


def figures(trials: Sequence[Trial]) -> dict[str, float]:
    """Means over trials, weighted by their numbers of known hairpins."""
    rows = []
    for trial in trials:
        row = {f"sensitivity at L >= {least:g}": trial.sensitivity(least) for least in THRESHOLDS}
        if len(trial.background):
            row |= {
                f"specificity at L >= {least:g}": trial.specificity(least) for least in THRESHOLDS
            }
            row |= {
                f"selectivity at {s:.0%} sensitivity": trial.selectivity(s) for s in (0.95, 0.75)
            }
            row["AUC"] = trial.auc()
        rows.append(row)
    sizes = [len(trial.known) for trial in trials]
    return {
        key: round(float(np.average([row[key] for row in rows], weights=sizes)), 4)
        for key in rows[0]
    }
