"""Grouping stem-loops into loci, by the distance between their loop centres.

Both rules look only at near neighbours and treat the strands alike, so that neither the edges
of a job nor the orientation of the genome can change a result.
"""

from itertools import count

import numpy as np

LOCUS_RADIUS = 20
_NEAR = 2 * LOCUS_RADIUS  # centres are in half bases


def best_nearby(centres: np.ndarray, stabilities: np.ndarray) -> np.ndarray:
    """Those stem-loops of one strand that no nearby one beats. Ties go to the 5' side."""
    order = np.argsort(centres, kind="stable")
    centres, stabilities = centres[order], stabilities[order]
    best = np.ones(len(order), bool)
    for apart in count(1):
        near = centres[apart:] - centres[:-apart] < _NEAR
        if not near.any():
            break
        first_wins = stabilities[:-apart] >= stabilities[apart:]
        best[apart:] &= ~(near & first_wins)
        best[:-apart] &= ~(near & ~first_wins)
    return order[best]


def locus_centres(plus: np.ndarray, minus: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre of each stem-loop's locus, given each strand's sorted centres.

    Two on opposite strands share a locus if they are near, and each is the other's nearest.
    """
    mate_of_plus, mate_of_minus = _nearest(plus, minus), _nearest(minus, plus)
    on_plus = np.flatnonzero(mate_of_plus >= 0)
    on_plus = on_plus[mate_of_minus[mate_of_plus[on_plus]] == on_plus]
    on_minus = mate_of_plus[on_plus]
    plus, minus = plus.copy(), minus.copy()
    plus[on_plus] = minus[on_minus] = (plus[on_plus] + minus[on_minus]) // 2
    return plus, minus


def _nearest(centres: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Index of the one nearest of `others`; -1 if none is near, or two are equally near."""
    after = np.searchsorted(others, centres)
    padded = np.concatenate([[-np.inf], others, [np.inf]])
    left, right = centres - padded[after], padded[after + 1] - centres
    is_clear = (np.minimum(left, right) < _NEAR) & (left != right)
    return np.where(is_clear, after - (left < right), -1)
