"""The tables that maturebayes-train writes beside a model."""

from mirscout.common.hairpin import ARMS
from mirscout.maturebayes.training import Fit


def position_name(offset: int, window: int) -> str:
    """As the paper counts: from 1 within the window, and away from it in each flank."""
    if offset < 0:
        return f"before_{-offset}"
    return f"mature_{offset + 1}" if offset < window else f"after_{offset - window + 1}"


def ranking_table(fit: Fit) -> str:
    lines = ["rank\tposition\toffset\tdivergence\tdivergence_5p\tdivergence_3p\tselected"]
    for rank, (offset, divergences) in enumerate(fit.divergences.items(), 1):
        cells = (
            rank,
            position_name(offset, fit.model.window),
            offset,
            *(f"{d:.4f}" for d in divergences),
        )
        lines.append(
            "\t".join(map(str, (*cells, "yes" if offset in fit.model.positions else "no")))
        )
    return "\n".join(lines) + "\n"


def distance_table(fit: Fit) -> str:
    lines = ["arm\tdistance\tmatures\tnegatives\tlog10_ratio"]
    for side, arm in enumerate(ARMS):
        rows = zip(*fit.distance_counts[::-1, side], fit.model.distances[side], strict=True)
        for distance, cells in enumerate(rows, fit.model.least_distance):
            lines.append("\t".join(map(str, (arm, distance, *cells))))
    return "\n".join(lines) + "\n"
