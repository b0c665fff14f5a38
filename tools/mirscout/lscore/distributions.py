"""The distributions that describe a descriptor, with tails that do not underflow."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.special import log_ndtr

# Standard scores out to 200, closest together near 0.
_GRID = np.sinh(np.linspace(-6, 6, 12_001))


@dataclass(frozen=True)
class SkewNormal:
    family: ClassVar[str] = "skew-normal"
    location: float
    scale: float
    shape: float

    def __post_init__(self) -> None:
        if not (self.scale > 0 and np.isfinite([self.location, self.scale, self.shape]).all()):
            raise ValueError("a skew-normal needs finite parameters and a positive scale")

    def log_tails(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Natural logs of the probability below and above each value."""
        z = (values - self.location) / self.scale
        below, above = self._tables
        return np.interp(z, _GRID, below), np.interp(z, _GRID, above)

    def quantile(self, share: float) -> float:
        return float(self.location + self.scale * np.interp(np.log(share), self._tables[0], _GRID))

    @cached_property
    def _tables(self) -> tuple[np.ndarray, np.ndarray]:
        """SciPy integrates anew for each far value, and most hairpins of a genome are far."""
        density = -(_GRID**2) / 2 + log_ndtr(self.shape * _GRID)
        # Between two grid points the density is taken as exponential.
        rise = np.maximum(np.abs(np.diff(density)), 1e-12)
        mass = np.maximum(density[1:], density[:-1]) + np.log(
            -np.expm1(-rise) / rise * np.diff(_GRID)
        )
        below = np.logaddexp.accumulate(np.concatenate([density[:1] - 10, mass]))
        above = np.logaddexp.accumulate(np.concatenate([density[-1:] - 10, mass[::-1]]))[::-1]
        return below - below[-1], above - above[0]


@dataclass(frozen=True)
class ZeroExponential:
    """A share of zeros, and an exponential distribution for the rest. For the descriptor P."""

    family: ClassVar[str] = "zero-exponential"
    zeros: float
    mean: float

    def __post_init__(self) -> None:
        if not (0 < self.zeros < 1 and 0 < self.mean < np.inf):
            raise ValueError("a zero-exponential needs a share of zeros and a positive mean")

    def log_tails(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        above = np.log1p(-self.zeros) - np.maximum(values, 0) / self.mean
        return np.log1p(-np.exp(above)), np.where(values > 0, above, 0.0)

    def quantile(self, share: float) -> float:
        return float(max(self.mean * np.log((1 - self.zeros) / (1 - share)), 0))


Distribution = SkewNormal | ZeroExponential
FAMILIES: dict[str, type[Distribution]] = {
    SkewNormal.family: SkewNormal,
    ZeroExponential.family: ZeroExponential,
}
