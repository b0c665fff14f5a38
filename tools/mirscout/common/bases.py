"""Sequences as text, and as the codes that kernels read."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

N, A, C, G, U = range(5)
NUCLEOTIDES = "ACGTURYSWKMBDHVN"

_AS_RNA = str.maketrans(NUCLEOTIDES.lower() + "T", NUCLEOTIDES.replace("T", "U") + "U")
_COMPLEMENT = str.maketrans("ACGURYKMBVDH", "UGCAYRMKVBHD")
_CODES = bytes(max("NACGU".find(chr(byte).translate(_AS_RNA)), N) for byte in range(256))


class Tape(NamedTuple):
    """Texts laid end to end, so that one kernel call serves them all."""

    data: np.ndarray
    bounds: np.ndarray  # text k is data[bounds[k] : bounds[k + 1]]

    def texts(self) -> list[str]:
        whole, bounds = self.data.tobytes().decode(), self.bounds.tolist()
        return [whole[a:b] for a, b in pairwise(bounds)]


def as_rna(sequence: str) -> str:
    return sequence.translate(_AS_RNA)


def reverse_complement(rna: str) -> str:
    return rna.translate(_COMPLEMENT)[::-1]


def tape(texts: Sequence[str], translation: bytes | None = None) -> Tape:
    data = bytearray("".join(texts), "ascii").translate(translation)
    bounds = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64), out=bounds[1:])
    return Tape(np.frombuffer(data, np.uint8), bounds)


def encode(sequences: Sequence[str]) -> Tape:
    """Base codes. All that is not A, C, G, U or T becomes N, which never pairs."""
    return tape(sequences, _CODES)
