"""Reading the hairpins that a model is fitted to, and computing their descriptors."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mirscout.common.candidates import read_candidates
from mirscout.common.descriptors import describe
from mirscout.common.hairpin import Hairpin
from mirscout.common.parallel import BATCH, batches, in_order
from mirscout.common.provenance import read_stages
from mirscout.common.source import open_source
from mirscout.common.stems import stems_of
from mirscout.lscore.model import Values
from mirscout.lscore.scorer import COMMAND


class Described(NamedTuple):
    hairpins: list[Hairpin]
    values: Values
    left_out: Counter[str]


def read_sample(path: Path, size: int) -> list[Hairpin]:
    """A seeded random sample, read in bounded memory."""
    draw = random.Random(0).random
    with open_source(path) as source:
        if any(float(s.settings["min-score"]) for s in read_stages(source) if s.command == COMMAND):
            raise source.error("is already filtered by L; give all that hairpin-find writes")
        return nsmallest(size, read_candidates(source), key=lambda _: draw())


def describe_all(hairpins: Iterable[Hairpin], names: Sequence[str], threads: int = 1) -> Described:
    def work(batch: list[Hairpin]) -> Described:
        usable, stems = stems_of(batch)
        left_out = Counter(hairpin.unscored for hairpin in batch if hairpin.unscored)
        return Described(usable, describe(stems, names), left_out)

    parts = list(in_order(work, batches(hairpins, BATCH), threads))
    return Described(
        [hairpin for part in parts for hairpin in part.hairpins],
        {name: np.concatenate([[], *(part.values[name] for part in parts)]) for name in names},
        sum((part.left_out for part in parts), Counter()),
    )
