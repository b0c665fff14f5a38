"""A MatureBayes model: log10 likelihood ratios of symbols at chosen positions, and of distances."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from mirscout.common.hairpin import ARMS
from mirscout.common.model_file import dump_model, load_model
from mirscout.common.provenance import digest
from mirscout.maturebayes.options import (
    DEFAULT_MODEL,
    LONGEST_FLANK,
    LONGEST_WINDOW,
    SHIPPED,
    SHORTEST_WINDOW,
)
from mirscout.maturebayes.windows import SYMBOLS, Precursors, Windows

KIND = "maturebayes"
NEGATIVES = 10  # for each positive


@dataclass(frozen=True)
class Model:
    name: str
    window: int
    flank: int
    positions: dict[int, list[list[float]]]  # by offset from the window's start: [arm][symbol]
    least_distance: int
    distances: list[list[float]]  # for each of ARMS, from `least_distance` on; the ends extend
    training: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (
            SHORTEST_WINDOW <= self.window <= LONGEST_WINDOW and 0 <= self.flank <= LONGEST_FLANK
        ):
            raise ValueError("its window or flank is out of range")
        if not all(-self.flank <= offset < self.window + self.flank for offset in self.positions):
            raise ValueError("a position lies outside the window and its flanks")
        for table in (*self.positions.values(), self.distances):
            if not (np.size(table) and np.isfinite(table).all()):
                raise ValueError("its ratios must be finite numbers")

    def scores(self, precursors: Precursors, windows: Windows) -> np.ndarray:
        """log10 of the posterior odds that each window starts a mature miRNA."""
        by_distance = np.array(self.distances)
        bins = np.clip(windows.distance - self.least_distance, 0, by_distance.shape[1] - 1)
        total = by_distance[windows.arm, bins] - np.log10(NEGATIVES)
        first_of_arm = (windows.arm * (len(SYMBOLS) + 1)).astype(np.uint8)
        for offset, ratios in self.positions.items():
            # An unknown base is no evidence either way.
            table = np.array([[*row, 0.0] for row in ratios])
            total += table.take(first_of_arm + precursors.features(windows, offset))
        return total

    def fingerprint(self) -> str:
        return digest(repr((self.window, self.positions, self.least_distance, self.distances)))

    def dump(self) -> str:
        content = {"name": self.name, "window": self.window, "flank": self.flank}
        content |= {"training": self.training, "least_distance": self.least_distance}
        content["distances"] = dict(zip(ARMS, self.distances, strict=True))
        content["positions"] = {
            offset: {
                arm: dict(zip(SYMBOLS, row, strict=True))
                for arm, row in zip(ARMS, rows, strict=True)
            }
            for offset, rows in self.positions.items()
        }
        return dump_model(KIND, content)

    @classmethod
    def load(cls, name: str | Path = DEFAULT_MODEL) -> "Model":
        return load_model(name, KIND, SHIPPED, cls._from_content)

    @classmethod
    def _from_content(cls, content: dict[str, Any]) -> "Model":
        return cls(
            name=str(content["name"]),
            window=int(content["window"]),
            flank=int(content["flank"]),
            positions={
                int(k): [[ratios[arm][s] for s in SYMBOLS] for arm in ARMS]
                for k, ratios in content["positions"].items()
            },
            least_distance=int(content["least_distance"]),
            distances=np.array([content["distances"][arm] for arm in ARMS], float).tolist(),
            training=content["training"],
        )
