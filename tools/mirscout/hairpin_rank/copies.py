"""How many copies of a hairpin a genome holds, by the counts of its 20-mers.

A 20-mer occurs by chance 0.03 times in 16 Gb, so counts mean the same in any genome. One in
eight is counted, picked by its hash, and the index keeps those that occur more than once.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import pairwise
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import N
from mirscout.common.jit import kernel, step, unsigned, wide
from mirscout.hairpin_rank.contexts import STEM, Contexts

WORD = 20
_WORD_BITS, _KEY_BITS, _BUCKETS = 2 * WORD, 31, 64
_SAMPLED = _BUCKETS << _KEY_BITS  # hashes below this are counted
_WITNESSES = 500_000
_MOST = np.iinfo(np.uint16).max
_IN_MEMORY = 1 << 20  # bytes of each bucket, beyond which it waits on disk


class CopyIndex(NamedTuple):
    keys: np.ndarray  # the low bits of hashes, in order within each bucket
    counts: np.ndarray
    bounds: np.ndarray  # of the buckets
    # Below this hash single copies are kept too, to tell whether hairpins are of this genome.
    witnessed: np.ndarray


NO_INDEX = CopyIndex(
    np.zeros(0, np.uint32), np.zeros(0, np.uint16), np.zeros(_BUCKETS + 1, int), np.array(0)
)


class Copies(NamedTuple):
    log10: np.ndarray  # the mean over a hairpin's counted words
    signature: np.ndarray  # its least hash, which its copies and its other strand mostly share
    present: np.ndarray  # words that the index must hold if the hairpin is in the genome, and does
    absent: np.ndarray  # such words that it lacks

    def take(self, chosen: np.ndarray) -> "Copies":
        return Copies(*(column[chosen] for column in self))


def count_words(stretches: Iterable[np.ndarray]) -> CopyIndex:
    """Each stretch is an array of base codes."""
    with ExitStack() as stack:
        files = [stack.enter_context(SpooledTemporaryFile(_IN_MEMORY)) for _ in range(_BUCKETS)]
        for codes in stretches:
            hashes = np.empty(len(codes), np.int64)
            hashes = np.sort(hashes[: _sampled_hashes(codes, hashes)])
            edges = hashes.searchsorted(np.arange(_BUCKETS + 1) << _KEY_BITS).tolist()
            keys = (hashes % (1 << _KEY_BITS)).astype(np.uint32)
            for file, (start, stop) in zip(files, pairwise(edges), strict=True):
                file.write(keys[start:stop].data)
        kept_keys, kept_counts, words = [], [], sum(file.tell() for file in files) // 4
        witnessed = _SAMPLED * _WITNESSES // max(words, _WITNESSES)
        for bucket, file in enumerate(files):
            file.seek(0)
            keys, counts = np.unique(np.frombuffer(file.read(), np.uint32), return_counts=True)
            file.close()
            kept = (counts > 1) | (keys < witnessed - (bucket << _KEY_BITS))
            kept_keys.append(keys[kept])
            kept_counts.append(np.minimum(counts[kept], _MOST).astype(np.uint16))
    bounds = np.cumsum([0, *map(len, kept_keys)])
    return CopyIndex(
        np.concatenate(kept_keys), np.concatenate(kept_counts), bounds, np.array(witnessed)
    )


def copies_of(index: CopyIndex, contexts: Contexts) -> Copies:
    count = len(contexts.lengths)
    found = Copies(np.zeros(count), *np.zeros((3, count), np.int64))
    _look_up(index, contexts, found)
    return found


@step
def _advanced(word: tuple[int, int, int], code: int) -> tuple[int, int, int]:
    """A word is its bits on each strand, and the number of bases since the last N."""
    forward, backward, run = word
    base = wide(code - 1) & 3
    forward = (forward << 2 | base) & (1 << _WORD_BITS) - 1
    return forward, backward >> 2 | 3 - base << _WORD_BITS - 2, (run + 1) * (code != N)


@step
def _hash(word: tuple[int, int, int]) -> int:
    """One to one, and the same for both strands."""
    mask = unsigned((1 << _WORD_BITS) - 1)
    mixed = (unsigned(min(word[0], word[1])) * unsigned(0x9E3779B97F) + unsigned(1 << 33)) & mask
    return wide((mixed ^ mixed >> unsigned(21)) * unsigned(0xBF58476D1D) & mask)


@kernel
def _sampled_hashes(codes: np.ndarray, hashes: np.ndarray) -> int:
    count, word = 0, (0, 0, 0)
    for code in codes:
        word = _advanced(word, code)
        hashes[unsigned(count)] = hashed = _hash(word)
        count += (hashed < _SAMPLED) & (word[2] >= WORD)
    return count


@kernel
def _look_up(index: CopyIndex, contexts: Contexts, found: Copies) -> None:
    for k, length in enumerate(contexts.lengths):
        word, least, total, counted = (0, 0, 0), 1 << _WORD_BITS, 0.0, 0
        for code in contexts.bases[k, STEM : STEM + length]:
            word = _advanced(word, code)
            if word[2] < WORD:
                continue
            hashed = _hash(word)
            least = min(least, hashed)
            if hashed < _SAMPLED:
                count, counted = _count(index, hashed), counted + 1
                total += np.log10(count) if count > 1 else 0.0
                if hashed < index.witnessed.item():
                    found.present[k] += count > 0
                    found.absent[k] += count == 0
        found.log10[k], found.signature[k] = total / max(counted, 1), least


@step
def _count(index: CopyIndex, hashed: int) -> int:
    bucket, key = hashed >> _KEY_BITS, hashed & (1 << _KEY_BITS) - 1
    start, stop = index.bounds[bucket], index.bounds[bucket + 1]
    at = start + np.searchsorted(index.keys[start:stop], key)
    return wide(index.counts[at]) if at < stop and index.keys[at] == key else 0
