"""Giving hairpin records their mature arms."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.arm_formats import ArmLayout, new_arm
from mirscout.common.format_names import Format
from mirscout.common.formats import Layout
from mirscout.common.hairpin import ARMS, ARMS_BY, Arm, Hairpin
from mirscout.common.provenance import Stage, stage
from mirscout.maturebayes.model import Model
from mirscout.maturebayes.options import Report
from mirscout.maturebayes.windows import MAY_LACK, Precursors, Windows

COMMAND = "maturebayes"
SHORT_ARMS = "short_arms"
_DECIMALS = 3


class Predicted(NamedTuple):
    hairpins: list[Hairpin]  # in their order, without those whose arms all score too low
    seen: int
    arms: int
    unscored: Counter[str]


class Predictor:
    def __init__(
        self,
        model: Model | None = None,
        report: Report = Report.BOTH,
        top: int = 1,
        min_score: float | None = None,
    ) -> None:
        self.model, self.report = model or Model.load(), Report(report)
        self.top, self.min_score = top, min_score

    def layout(self, upstream: Sequence[Stage] = ()) -> Layout:
        model = {"model": self.model.name, "fingerprint": self.model.fingerprint()}
        own = stage(COMMAND, **model, arm=self.report, top=self.top, min_score=self.min_score)
        columns = "Name", "arm", "role", "rank", "sequence", "seed"
        return ArmLayout([*upstream, own], lambda odds: 1000 / (1 + 10 ** -max(odds, -9)), columns)

    def process(
        self, hairpins: list[Hairpin], layout: Layout, kind: Format
    ) -> tuple[Predicted, list[str]]:
        predicted = self.predict(hairpins)
        return predicted, layout.records(kind, predicted.hairpins)

    def predict(self, hairpins: list[Hairpin]) -> Predicted:
        """Replace the records' arms in place."""
        usable = [hairpin for hairpin in hairpins if not hairpin.why_unusable()]
        precursors = Precursors(usable)
        windows = self._eligible(precursors.windows(self.model.window))
        scores = self.model.scores(precursors, windows).round(_DECIMALS) + 0.0
        has_windows = {id(usable[k]) for k in np.unique(windows.hairpin).tolist()}
        for hairpin in hairpins:
            # Arms from elsewhere stay if nothing can replace them.
            if id(hairpin) in has_windows or hairpin.attributes.get(ARMS_BY) == COMMAND:
                hairpin.arms = ()
                hairpin.attributes.pop(ARMS_BY, None)
        self._attach(usable, windows, scores)

        kept, arms, unscored = [], 0, Counter[str]()
        for hairpin in hairpins:
            if id(hairpin) not in has_windows:
                reason = hairpin.why_unusable() or (
                    SHORT_ARMS if "(" in hairpin.structure else "no_stem"
                )
                hairpin.attributes["unscored"] = reason  # column 6 is another command's
                unscored[reason] += 1
                kept.append(hairpin)
            elif hairpin.arms:
                hairpin.attributes[ARMS_BY] = COMMAND
                arms += len(hairpin.arms)
                if hairpin.unscored == SHORT_ARMS:
                    del hairpin.attributes["unscored"]
                kept.append(hairpin)
        return Predicted(kept, len(hairpins), arms, unscored)

    def _eligible(self, windows: Windows) -> Windows:
        if self.report == Report.DUPLEX:
            return windows.take(
                windows.star_stop - windows.star_start >= self.model.window - MAY_LACK
            )
        if self.report == Report.BOTH:
            return windows
        return windows.take(windows.arm == ARMS.index(self.report))

    def _attach(self, hairpins: list[Hairpin], windows: Windows, scores: np.ndarray) -> None:
        is_duplex = self.report == Report.DUPLEX
        contests = 2 * windows.hairpin + (0 if is_duplex else windows.arm)
        order = np.lexsort((-scores, contests))  # stable, so ties go to the 5' side
        ranks = 1 + np.arange(len(order)) - np.searchsorted(contests[order], contests[order])
        wanted = ranks <= self.top
        if self.min_score is not None:
            wanted &= scores[order] >= self.min_score
        columns = *windows.take(order[wanted]), ranks[wanted], scores[order[wanted]]
        for number, start, stop, side, _, star, star_stop, _, rank, score in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            hairpin, text = hairpins[number], f"{score:.{_DECIMALS}f}"
            hairpin.arms += (_arm(hairpin, start, stop, ARMS[side], "mature", rank, text),)
            if is_duplex:
                hairpin.arms += (
                    _arm(hairpin, star, star_stop, ARMS[1 - side], "star", rank, text),
                )


def _arm(
    hairpin: Hairpin, start: int, stop: int, side: str, role: str, rank: int, score: str
) -> Arm:
    attributes = {"arm": side, "role": role, "rank": str(rank), COMMAND: score}
    return new_arm(hairpin, start, stop, f"{side}.{rank}" if rank > 1 else side, score, attributes)
