"""The parts of a score, in words."""

from enum import IntEnum

import numpy as np


class Topic(IntEnum):
    """What a descriptor is about."""

    SITES, ENERGY, DUPLEX, LOWER_STEM, LOOP = range(5)
    COMPLEXITY, COMPOSITION, STRAND, SEED, COPIES, SCREEN = range(5, 11)


_MOST, _SMALLEST = 4, 0.1
# For a part that raises the score, and for one that lowers it.
_WORDS = {
    Topic.SITES: ("stem suits Drosha and Dicer", "poor sites for Drosha and Dicer"),
    Topic.ENERGY: ("fold as stable as a miRNA's", "fold weaker or stronger than a miRNA's"),
    Topic.DUPLEX: ("duplex paired like a miRNA's", "duplex too perfect or too broken"),
    Topic.LOWER_STEM: ("lower stem of about one turn", "lower stem too short or too long"),
    Topic.LOOP: ("loop like a miRNA's", "unusual loop"),
    Topic.COMPLEXITY: ("varied sequence", "simple or repetitive sequence"),
    Topic.COMPOSITION: ("base composition like a miRNA's", "unusual base composition"),
    Topic.STRAND: ("strand bias like a miRNA's", "strand bias unlike a miRNA's"),
    Topic.SEED: ("seed of a known family", "seed of no widespread family"),
    Topic.COPIES: ("", "repeated in the genome"),
    Topic.SCREEN: ("", "stem and fold too ordinary to pass the screen"),
}


def reasons(parts: np.ndarray) -> list[str]:
    """For each hairpin, the few that moved its score most, with their amounts."""
    parts = parts[:, : len(Topic)].round(1)
    order = np.argsort(-np.abs(parts), axis=1, kind="stable")[:, :_MOST]
    rows = zip(order.tolist(), np.take_along_axis(parts, order, axis=1).tolist(), strict=True)
    return [
        ",".join(
            f"{_WORDS[topic][amount < 0]} ({amount:+.1f})"
            for place, (topic, amount) in enumerate(zip(topics, amounts, strict=True))
            if abs(amount) >= _SMALLEST or not place
        )
        for topics, amounts in rows
    ]
