"""Giving hairpin records their L score, with the reasons for it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mirscout.common.cli import unscored_clause
from mirscout.common.descriptors import NEEDS_FOLDING, describe
from mirscout.common.format_names import Format
from mirscout.common.formats import Layout
from mirscout.common.hairpin import Hairpin
from mirscout.common.provenance import Stage, stage
from mirscout.common.stems import stems_of
from mirscout.lscore.model import Model, Values, take

COMMAND = "lscore"
LIKELIHOOD, PENALTIES = "lscore_L", "lscore_penalties"
_DECIMALS = 4
_PERFECT = f"{0:.{_DECIMALS}f}"
_REASONS = 3


class Scored(NamedTuple):
    hairpins: list[Hairpin]  # in their order, without those below the least score
    details: list[str]  # if asked for: each one's TSV cells of value, CDF and S
    seen: int
    unscored: Counter[str]


@dataclass
class Tally:
    seen: int = 0
    kept: int = 0
    perfect: int = 0
    unscored: Counter[str] = field(default_factory=Counter)

    def add(self, scored: Scored) -> None:
        self.seen += scored.seen
        self.kept += len(scored.hairpins) - scored.unscored.total()
        self.perfect += sum(
            hairpin.attributes.get(COMMAND) == _PERFECT for hairpin in scored.hairpins
        )
        self.unscored += scored.unscored

    def summary(self, min_score: float) -> str:
        kept = f"with L >= {min_score:g}" if min_score else "scored"
        counts = f"{self.seen:,} hairpins, {self.kept:,} {kept}, {self.perfect:,} with L = 1"
        return counts + unscored_clause(self.unscored, self.seen)


class Scorer:
    def __init__(
        self,
        model: Model | None = None,
        min_score: float = 0.0,
        cutoff: float | None = None,
        unweighted: bool = False,
    ) -> None:
        self.model = (model or Model.load()).adjusted(cutoff, unweighted)
        self.min_score, self.unweighted = float(min_score), unweighted
        self._least = round(math.log10(min_score), _DECIMALS) if min_score else -math.inf

    def stage(self) -> Stage:
        model = self.model
        return stage(
            COMMAND,
            model=model.name,
            fingerprint=model.fingerprint(),
            cutoff=model.cutoff,
            unweighted=self.unweighted,
            min_score=self.min_score,
        )

    def layout(self, upstream: Sequence[Stage] = ()) -> Layout:
        columns = LIKELIHOOD, PENALTIES, "unscored", "Name", "locus", "energy"
        details = [name + part for name in self.model.names for part in ("", "_cdf", "_S")]
        return Layout([*upstream, self.stage()], lambda log_l: 1000 + 100 * log_l, columns, details)

    def process(
        self, hairpins: list[Hairpin], layout: Layout, kind: Format
    ) -> tuple[Scored, list[str]]:
        scored = self.score(hairpins, with_details=kind == Format.TSV)
        return scored, layout.records(kind, scored.hairpins, scored.details)

    def score(self, hairpins: list[Hairpin], with_details: bool = False) -> Scored:
        """Score the records in place."""
        scorable, stems = stems_of(hairpins)
        values = describe(stems, set(self.model.names) - NEEDS_FOLDING)
        penalties = self.model.penalties(values)
        # No descriptor can raise L, so a hairpin that is already too low need not be folded.
        alive = np.flatnonzero(self._passes(sum(penalties.values(), np.zeros(len(scorable)))))
        folded = describe(stems.take(alive), NEEDS_FOLDING.intersection(self.model.names))
        values = take(values, alive) | folded
        penalties = take(penalties, alive) | self.model.penalties(folded)
        table = np.array([penalties[name] for name in self.model.names])
        kept = np.flatnonzero(self._passes(table.sum(axis=0)))
        passing = [scorable[k] for k in alive[kept].tolist()]
        self._annotate(passing, table[:, kept])

        rows = self._details(take(values, kept)) if with_details else [""] * len(passing)
        cells = dict(zip(map(id, passing), rows, strict=True))
        unscored = Counter[str]()
        for hairpin in hairpins:
            if hairpin.unscored:
                unscored[hairpin.unscored] += 1
                cells[id(hairpin)] = "\t".join("..." * len(self.model.terms))
                for stale in (COMMAND, LIKELIHOOD, PENALTIES):
                    hairpin.attributes.pop(stale, None)
        results = [hairpin for hairpin in hairpins if id(hairpin) in cells]
        details = [cells[id(hairpin)] for hairpin in results] if with_details else []
        return Scored(results, details, len(hairpins), unscored)

    def _passes(self, log_l: np.ndarray) -> np.ndarray:
        return np.round(log_l, _DECIMALS) >= self._least

    def _annotate(self, hairpins: list[Hairpin], penalties: np.ndarray) -> None:
        names, totals = self.model.names, np.round(penalties.sum(axis=0), _DECIMALS) + 0.0
        worst = np.argsort(penalties, axis=0, kind="stable")[:_REASONS]
        amounts = np.take_along_axis(penalties, worst, axis=0)
        columns = totals.tolist(), worst.T.tolist(), amounts.T.tolist()
        for hairpin, log_l, terms, costs in zip(hairpins, *columns, strict=True):
            hairpin.set_score(COMMAND, f"{log_l:.{_DECIMALS}f}")
            hairpin.attributes[LIKELIHOOD] = power_of_ten(log_l)
            hairpin.attributes.pop(PENALTIES, None)
            if log_l:
                reasons = (
                    f"{names[t]}:{cost:.3g}" for t, cost in zip(terms, costs, strict=True) if cost
                )
                hairpin.attributes[PENALTIES] = ",".join(reasons)

    def _details(self, values: Values) -> list[str]:
        columns = []
        for term in self.model.terms:
            value = values[term.name]
            columns += [value, term.cdf(value), 10 ** term.log10_s(value, self.model.cutoff)]
        template = "\t".join(["%.4g"] * len(columns))
        return [template % tuple(row) for row in np.transpose(columns).tolist()]


def power_of_ten(exponent: float) -> str:
    """As text, since L can be too small for a float."""
    if exponent > -300:
        return f"{10**exponent:.3g}"
    return f"{10 ** (exponent % 1):.3g}e{math.floor(exponent)}"
