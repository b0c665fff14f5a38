"""What the rows of a network's table are made of, while it is trained.

There are far fewer miRNA families than rows. So a row is a sum of parts that it shares with
similar tokens (the same base, the same kind of loop) and with neighbouring offsets.
"""

from typing import NamedTuple

import numpy as np

from mirscout.common.bases import A, C, G, N, U
from mirscout.hairpin_rank.contexts import (
    BUBBLE,
    BULGE,
    FACING,
    LONGER,
    LOOP,
    MISMATCH,
    MOTIF,
    OUTSIDE,
    PAIRED,
    PAIRING,
    SHORTER,
    TOKENS,
)
from mirscout.hairpin_rank.network import View


class Basis(NamedTuple):
    offsets: np.ndarray  # [offset, part]
    tokens: np.ndarray  # [token, part]

    def expand(self, parts: np.ndarray) -> np.ndarray:
        """From [offset part, token part, unit] to [offset, token, unit]."""
        return self.tokens @ np.tensordot(self.offsets, parts, 1)

    def collect(self, rows: np.ndarray) -> np.ndarray:
        """The transpose of `expand`, for gradients."""
        return np.tensordot(self.offsets.T, self.tokens.T @ rows, 1)


def basis_of(view: View) -> Basis:
    if view.track == PAIRING:
        tokens = _pairing_parts()
    elif view.track == MOTIF:
        tokens = 2 * np.eye(TOKENS[MOTIF])[:, 1:]
    else:
        tokens = _smooth(TOKENS[view.track])
    return Basis(_smooth(len(view.offsets)).astype(np.float32), tokens.astype(np.float32))


def _smooth(count: int) -> np.ndarray:
    """A part for each of some steps along a line, and bell curves of two widths."""
    steps = np.arange(count)
    bells = (
        height * np.exp(-0.5 * ((steps[:, None] - steps[:: 2 * width]) / width) ** 2)
        for height, width in ((0.7, 1), (0.5, 4))
    )
    return np.hstack([0.8 * np.eye(count), *bells])


def _pairing_parts() -> np.ndarray:
    state, base, other = np.unravel_index(np.arange(TOKENS[PAIRING]), (LOOP + 1, 5, 5))
    is_paired = np.isin(state, (PAIRED, FACING))
    is_interior = np.isin(state, (MISMATCH, BUBBLE, LONGER, SHORTER))
    is_facing = is_paired | is_interior
    strong, wobble = base + other == C + G, base + other == G + U
    states = OUTSIDE, FACING, MISMATCH, BUBBLE, LONGER, SHORTER, BULGE, LOOP
    kinds = is_paired & strong, is_paired & wobble, is_interior, np.isin(state, (MISMATCH, BUBBLE))
    letters = A, C, G, U
    # The larger a part, the faster it learns and the less it is held back.
    parts = [
        is_paired - 0.5,
        *(0.5 * kind for kind in kinds),
        *(0.5 * (state == s) for s in states),
        *(0.6 * ((base == b) - 0.25 * (base != N)) for b in letters),
        *(0.3 * is_facing * ((other == b) - 0.25) for b in letters),
        *(0.7 * (is_facing & (base == b) & (other == o)) for b in letters for o in letters),
        *(0.7 * (~is_paired & (base == b)) for b in letters),
    ]
    return np.transpose(parts)
