"""What hairpin-rank adds to a record, and its columns in a table."""

from collections.abc import Sequence

from mirscout.common.format_names import Format
from mirscout.common.formats import Layout
from mirscout.common.hairpin import ARMS_BY, Hairpin
from mirscout.common.provenance import Stage
from mirscout.hairpin_rank.options import COMMAND

RECALL, PRECISION, REASONS = "expected_recall", "expected_precision", "reasons"
ATTRIBUTES = (
    *(RECALL, PRECISION, REASONS),
    *("guide", "guide_confidence", "likely_strand", "strand_confidence", "copies"),
)
_ARM_COLUMNS = (
    *("mature", "seed", "star"),
    *(f"{side}_{what}" for side in ("5p", "3p") for what in ("start", "end")),
    *(f"{side}_{what}_confidence" for side in ("5p", "3p") for what in ("first", "last")),
)


class RankLayout(Layout):
    """A row of a table has the hairpin with both of its arms."""

    def records(
        self, kind: Format, hairpins: list[Hairpin], details: Sequence[str] = ()
    ) -> list[str]:
        cells = [_arm_cells(hairpin) for hairpin in hairpins] if kind == Format.TSV else ()
        return super().records(kind, hairpins, cells)


def rank_layout(stages: Sequence[Stage], more_columns: Sequence[str] = ()) -> RankLayout:
    columns = *ATTRIBUTES, *more_columns, "unscored", "Name", "locus", "energy"
    return RankLayout(stages, lambda score: 100 * score, columns, _ARM_COLUMNS)


def _arm_cells(hairpin: Hairpin) -> str:
    if hairpin.attributes.get(ARMS_BY) != COMMAND:
        return "\t".join("." * len(_ARM_COLUMNS))
    arms = sorted(hairpin.arms, key=hairpin.inside)
    mature, star = (arm.attributes for arm in sorted(arms, key=lambda a: a.attributes["role"]))
    cells = (
        *(mature["sequence"], mature["seed"], star["sequence"]),
        *(str(edge) for arm in arms for edge in (arm.start + 1, arm.stop)),
        *(arm.attributes[f"{end}_confidence"] for arm in arms for end in ("first", "last")),
    )
    return "\t".join(cells)
