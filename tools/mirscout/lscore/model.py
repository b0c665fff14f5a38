"""An L-score model: for each descriptor a distribution, its unlikely tail and a weight."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from mirscout.common.model_file import dump_model, load_model
from mirscout.common.provenance import digest
from mirscout.lscore import paper
from mirscout.lscore.distributions import FAMILIES, Distribution
from mirscout.lscore.options import DEFAULT_MODEL, SHIPPED

KIND = "lscore"
Values = Mapping[str, np.ndarray]


def take(values: Values, chosen: np.ndarray) -> dict[str, np.ndarray]:
    return {name: column[chosen] for name, column in values.items()}


@dataclass(frozen=True)
class Term:
    name: str
    tail: paper.Tail
    distribution: Distribution
    weight: float = 1.0

    def __post_init__(self) -> None:
        if self.name not in paper.TAILS or self.tail not in get_args(paper.Tail):
            raise ValueError(f"unknown descriptor or tail: {self.name!r}, {self.tail!r}")
        if not 0 <= self.weight < np.inf:
            raise ValueError(f"the weight of {self.name} must be 0 or more")

    def cdf(self, values: np.ndarray) -> np.ndarray:
        return np.exp(self.distribution.log_tails(values)[0])

    def log10_s(self, values: np.ndarray, cutoff: float) -> np.ndarray:
        """S is 1 up to the cut-off, and beyond it falls with the probability of the tail."""
        below, above = self.distribution.log_tails(values)
        tail = {"lower": below, "upper": above, "both": np.minimum(below, above)}[self.tail]
        return np.minimum(tail - np.log(1 - cutoff), 0) / np.log(10)

    def limits(self, cutoff: float) -> tuple[float, float]:
        """The range in which S is 1."""
        return (
            -np.inf if self.tail == "upper" else self.distribution.quantile(1 - cutoff),
            np.inf if self.tail == "lower" else self.distribution.quantile(cutoff),
        )


@dataclass(frozen=True)
class Model:
    name: str
    terms: tuple[Term, ...]
    cutoff: float = paper.CUTOFF
    training: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.terms or len(set(self.names)) < len(self.terms) or not 0.5 <= self.cutoff < 1:
            raise ValueError(
                "a model needs distinct descriptors, and a cut-off from 0.5 to below 1"
            )

    @property
    def names(self) -> list[str]:
        return [term.name for term in self.terms]

    def adjusted(self, cutoff: float | None = None, unweighted: bool = False) -> "Model":
        terms = (
            tuple(replace(term, weight=1.0) for term in self.terms) if unweighted else self.terms
        )
        return replace(self, terms=terms, cutoff=cutoff or self.cutoff)

    def penalties(self, values: Values) -> dict[str, np.ndarray]:
        """What each descriptor that has values adds to log10 L."""
        known = (term for term in self.terms if term.name in values)
        return {t.name: t.weight * t.log10_s(values[t.name], self.cutoff) for t in known}

    def log10_l(self, values: Values) -> np.ndarray:
        return np.sum(list(self.penalties(values).values()), axis=0)

    def fingerprint(self) -> str:
        return digest(
            repr([(t.name, t.tail, t.weight, asdict(t.distribution)) for t in self.terms])
        )

    def dump(self) -> str:
        descriptors = [
            {"name": t.name, "tail": t.tail, "weight": t.weight, "family": t.distribution.family}
            | {"parameters": asdict(t.distribution)}
            for t in self.terms
        ]
        head = {"name": self.name, "cutoff": self.cutoff, "training": self.training}
        return dump_model(KIND, head | {"descriptors": descriptors})

    @classmethod
    def load(cls, name: str | Path = DEFAULT_MODEL) -> "Model":
        return load_model(name, KIND, SHIPPED, cls._from_content)

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> "Model":
        terms = tuple(
            Term(d["name"], d["tail"], FAMILIES[d["family"]](**d["parameters"]), d["weight"])
            for d in content["descriptors"]
        )
        return cls(str(content["name"]), terms, content["cutoff"], content["training"])
