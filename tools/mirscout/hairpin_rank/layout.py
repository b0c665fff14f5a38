"""What hairpin-rank adds to a record, and its columns in a table."""

from collections.abc import Sequence
from dataclasses import replace

from mirscout.common.format_names import Format
from mirscout.common.formats import Layout
from mirscout.common.hairpin import ARMS, ARMS_BY, Hairpin
from mirscout.common.provenance import Stage
from mirscout.hairpin_rank.options import COMMAND

RECALL = "expected_recall"
ATTRIBUTES = RECALL, "expected_precision", "reasons", "likely_strand", "strand_confidence", "copies"
_OF_GUIDE = "mature", "seed", "star", "guide", "guide_confidence"
_OF_ARMS = [
    f"{side}_{what}"
    for side in ARMS
    for what in ("start", "end", "first_confidence", "last_confidence")
]


class RankLayout(Layout):
    """A row of a table has the hairpin with both of its arms."""

    def records(
        self, kind: Format, hairpins: list[Hairpin], details: Sequence[str] = ()
    ) -> list[str]:
        if kind == Format.TSV:
            hairpins = [replace(h, attributes=h.attributes | _arm_cells(h)) for h in hairpins]
        return super().records(kind, hairpins)


def rank_layout(stages: Sequence[Stage], more_columns: Sequence[str] = ()) -> RankLayout:
    columns = (
        *_OF_GUIDE,
        *ATTRIBUTES,
        *more_columns,
        *_OF_ARMS,
        "unscored",
        "Name",
        "locus",
        "energy",
    )
    return RankLayout(stages, lambda score: 100 * score, columns)


def _arm_cells(hairpin: Hairpin) -> dict[str, str]:
    if hairpin.attributes.get(ARMS_BY) != COMMAND:
        return {}
    cells: dict[str, str] = {}
    for arm in hairpin.arms:
        own, side = arm.attributes, arm.attributes["arm"]
        cells |= {
            own["role"]: own["sequence"],
            f"{side}_start": str(arm.start + 1),
            f"{side}_end": str(arm.stop),
        }
        cells |= {f"{side}_{key}": own[key] for key in ("first_confidence", "last_confidence")}
        if own["role"] == "mature":
            cells |= {
                "seed": own["seed"],
                "guide": side,
                "guide_confidence": own["role_confidence"],
            }
    return cells
