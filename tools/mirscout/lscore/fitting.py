"""Fitting a distribution to one descriptor, and testing the fit."""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

from mirscout.lscore.distributions import Distribution, SkewNormal, ZeroExponential

# For values with a hard limit the likelihood rises for ever towards a half-normal.
_MAX_SHAPE = 20.0
_BINS = 20
_DIGITS = 5  # kept of each parameter, so that a model does not depend on the processor


class Goodness(NamedTuple):
    chi_square: float
    degrees: int
    p: float


def fit(name: str, values: np.ndarray) -> Distribution:
    return _zero_exponential(values) if name == "P" else _skew_normal(values)


def rounded(number: float) -> float:
    return float(f"{number:.{_DIGITS}g}")


def _skew_normal(values: np.ndarray) -> SkewNormal:
    """By maximum likelihood, from a start on each side since it is flat at shape 0."""
    mean, spread = values.mean(), values.std()
    points, counts = np.unique((values - mean) / spread, return_counts=True)
    shares = counts / len(values)

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        location, log_scale, shape = parameters
        z = (points - location) / np.exp(log_scale)
        log_cdf = special.log_ndtr(shape * z)
        hazard = np.exp(-((shape * z) ** 2) / 2 - log_cdf) / np.sqrt(2 * np.pi)
        slope = z - shape * hazard
        gradient = [
            -shares @ slope / np.exp(log_scale),
            1 - shares @ (slope * z),
            -shares @ (hazard * z),
        ]
        return log_scale + shares @ (z**2 / 2 - log_cdf), np.array(gradient)

    bounds = (-10, 10), (-5, 5), (-_MAX_SHAPE, _MAX_SHAPE)
    tolerances = {"ftol": 1e-15, "gtol": 1e-10}
    trials = [
        optimize.minimize(loss, (-side, 0.3, 2 * side), jac=True, bounds=bounds, options=tolerances)
        for side in (1, -1)
    ]
    location, log_scale, shape = min(trials, key=lambda trial: trial.fun).x
    return SkewNormal(*map(rounded, (mean + spread * location, spread * np.exp(log_scale), shape)))


def _zero_exponential(values: np.ndarray) -> ZeroExponential:
    positive = values[values > 0]
    zeros = (len(values) - len(positive) + 0.5) / (len(values) + 1)
    return ZeroExponential(rounded(zeros), rounded(positive.mean()))


def goodness(distribution: Distribution, values: np.ndarray) -> Goodness:
    """Chi-square over bins of about equal counts, whose edges lie between observed values."""
    distinct = np.unique(values)
    cuts = np.searchsorted(
        distinct, np.quantile(values, np.arange(1, _BINS) / _BINS, method="lower")
    )
    cuts = np.unique(np.minimum(cuts, len(distinct) - 2))
    edges = (distinct[cuts] + distinct[cuts + 1]) / 2
    observed = np.bincount(np.searchsorted(edges, values), minlength=len(edges) + 1)
    expected = len(values) * np.diff([0, *np.exp(distribution.log_tails(edges)[0]), 1])
    chi_square = float(np.sum((observed - expected) ** 2 / np.maximum(expected, 1e-9)))
    degrees = max(len(edges) - (3 if isinstance(distribution, SkewNormal) else 2), 1)
    return Goodness(chi_square, degrees, float(stats.chi2.sf(chi_square, degrees)))
