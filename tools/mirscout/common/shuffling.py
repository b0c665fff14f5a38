"""How a sequence's minimum free energy compares with those of its shuffles."""

import zlib
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import Tape
from mirscout.common.fold.mfe import fold_stretches
from mirscout.common.jit import kernel, step, unsigned, wide

SHUFFLES = 100
_BATCH = 64


class Significance(NamedTuple):
    p: np.ndarray  # share of the shuffles that fold at least as well
    z: np.ndarray  # standard deviations from the shuffles' mean; negative is more stable


def shuffles(codes: np.ndarray, count: int) -> np.ndarray:
    """Rows that keep the dinucleotide counts (Altschul and Erickson 1985).

    The seed is the sequence itself, so a result depends on nothing around it.
    """
    rows = np.empty((count, len(codes)), np.uint8)
    seed = np.array([zlib.crc32(codes.tobytes())], np.uint64)
    _shuffle(codes, rows, seed, np.empty((5, len(codes)), np.uint8), np.empty(5, np.int64))
    return rows


def significance(codes: Tape) -> Significance:
    sequences = np.split(codes.data, codes.bounds[1:-1])[: len(codes.bounds) - 1]
    energies = np.empty((len(sequences), 1 + SHUFFLES))
    for first in range(0, len(sequences), _BATCH):
        batch = sequences[first : first + _BATCH]
        rows = np.concatenate([np.vstack([own, shuffles(own, SHUFFLES)]).ravel() for own in batch])
        lengths = np.repeat([len(own) for own in batch], 1 + SHUFFLES)
        folds = fold_stretches(rows, np.cumsum(lengths) - lengths, lengths, with_structures=False)
        energies[first : first + _BATCH] = folds.energies.reshape(len(batch), -1)
    own, others = energies[:, 0], energies[:, 1:]
    spread = np.maximum(others.std(axis=1, ddof=1), 0.01)
    return Significance((others <= own[:, None]).mean(axis=1), (own - others.mean(axis=1)) / spread)


@step
def _random_below(state: np.ndarray, limit: int) -> int:
    state[0] = state[0] * unsigned(6364136223846793005) + unsigned(1442695040888963407)
    return wide(state[0] >> unsigned(33)) * limit >> 31


@kernel
def _shuffle(
    codes: np.ndarray, rows: np.ndarray, state: np.ndarray, exits: np.ndarray, left: np.ndarray
) -> None:
    """Walk the graph of dinucleotides, leaving each base by its exits from the last to the 0th."""
    for row in rows:
        left[:] = 0
        for k in range(len(codes) - 1):
            exits[codes[k], left[codes[k]]] = codes[k + 1]
            left[codes[k]] += 1
        while True:
            for base in range(5):
                for k in range(left[base] - 1, 0, -1):
                    other = _random_below(state, k + 1)
                    exits[base, k], exits[base, other] = exits[base, other], exits[base, k]
            if _final_exits_lead_to(codes[-1], exits, left):
                break
        row[0] = codes[0]
        for k in range(1, len(codes)):
            left[row[k - 1]] -= 1
            row[k] = exits[row[k - 1], left[row[k - 1]]]


@step
def _final_exits_lead_to(end: int, exits: np.ndarray, left: np.ndarray) -> bool:
    for first in range(5):
        base = np.uint8(first)
        for _ in range(5):
            if base != end and left[base]:
                base = exits[base, 0]
        if base != end and left[first]:
            return False
    return True
