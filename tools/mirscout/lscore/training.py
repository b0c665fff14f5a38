"""From the descriptors of known hairpins to a model: fits, selection and weights."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mirscout.lscore import paper
from mirscout.lscore.fitting import fit, rounded
from mirscout.lscore.model import Model, Term, Values


class CannotTrainError(ValueError):
    """The hairpins do not support the model that was asked for."""


@dataclass(frozen=True)
class Recipe:
    descriptors: Sequence[str] = tuple(paper.TABLE_1)
    cutoff: float = paper.CUTOFF
    select: bool = False
    unweighted: bool = False
    weights: dict[str, float] = field(default_factory=dict)  # override all others


def fit_terms(known: Values, names: Sequence[str]) -> list[Term]:
    for name in names:
        if np.ptp(known[name]) == 0:
            raise CannotTrainError(
                f"{name} is the same in every hairpin; leave it out with --descriptors"
            )
    return [Term(name, paper.TAILS[name], fit(name, known[name])) for name in names]


def is_unlikely(term: Term, values: Values) -> np.ndarray:
    return term.log10_s(values[term.name], paper.SELECTION_CUTOFF) < 0


def power(term: Term, known: Values, background: Values) -> float:
    """The share of known hairpins with S = 1, over that share of the background."""
    passing = ~is_unlikely(term, background)
    return float(np.mean(~is_unlikely(term, known)) * len(passing) / max(passing.sum(), 1))


def kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Cohen's kappa of two yes-or-no calls."""
    a, b = first.mean(), second.mean()
    by_chance = a * b + (1 - a) * (1 - b)
    return float((np.mean(first == second) - by_chance) / (1 - by_chance)) if by_chance < 1 else 0.0


def select(terms: list[Term], known: Values, powers: dict[str, float]) -> list[Term]:
    """Drop the weak descriptors, and those that agree with a stronger one that stays."""
    unlikely = {term.name: is_unlikely(term, known) for term in terms}
    kept: list[str] = []
    for name in sorted(powers, key=lambda name: -powers[name]):
        is_new = all(kappa(unlikely[name], unlikely[other]) <= paper.MAX_KAPPA for other in kept)
        if is_new and powers[name] >= paper.MIN_POWER:
            kept.append(name)
    if not kept:
        raise CannotTrainError("no descriptor tells these hairpins from the background")
    return [term for term in terms if term.name in kept]


def train(known: Values, background: Values | None, recipe: Recipe, name: str = "custom") -> Model:
    """Without a background, the powers behind the weights are the paper's."""
    terms = fit_terms(known, recipe.descriptors)
    if background is None:
        powers = {term.name: paper.TABLE_1.get(term.name, ("", 1.0))[1] for term in terms}
    else:
        powers = {term.name: power(term, known, background) for term in terms}
    if recipe.select:
        terms = select(terms, known, powers)
    weights = {
        key: 1.0 if recipe.unweighted else rounded(value**0.5) for key, value in powers.items()
    }
    weights |= recipe.weights
    return Model(
        name, tuple(replace(term, weight=weights[term.name]) for term in terms), recipe.cutoff
    )
