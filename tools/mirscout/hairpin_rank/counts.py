"""Counts of pairs, loops and words in the parts of a hairpin that its cuts mark off."""

from typing import NamedTuple

import numpy as np

from mirscout.common.bases import C, G, N, U
from mirscout.common.jit import kernel, step, unsigned
from mirscout.hairpin_rank.contexts import (
    BUBBLE,
    BULGE,
    FACING,
    LONGER,
    LOOP,
    MISMATCH,
    PAIRED,
    PAIRING,
    Contexts,
    Reading,
    new_reading,
    read,
)

WORDS = 3, 5, 8
_AROUND = 20  # bases beyond the Drosha cuts whose words are counted


class Tally(NamedTuple):
    """Numbers of bases, for each hairpin."""

    paired: np.ndarray
    wobbles: np.ndarray
    mismatched: np.ndarray
    in_bubbles: np.ndarray
    in_bulges: np.ndarray
    in_loop: np.ndarray
    gc: np.ndarray
    known: np.ndarray


class Counts(NamedTuple):
    duplex: Tally
    lower_stem: Tally  # the 11 positions below the duplex
    beyond: Tally  # where a real lower stem has ended
    apex: Tally
    flanks: Tally
    distinct: np.ndarray  # [hairpin, size of word]: as a share of the most that there could be
    dinucleotides: np.ndarray  # [hairpin, 16]: shares


def count(contexts: Contexts, cuts: np.ndarray) -> Counts:
    a, b, c, d = cuts.T
    parts = (
        (a, b, c, d),
        (a - 11, a, d - 2, d + 9),
        (a - 22, a - 14, d + 12, d + 20),
        (b, c, c, c),
        (a - 26, a - 13, d + 11, d + 26),
    )
    spans = np.ascontiguousarray(np.array(parts).transpose(2, 0, 1))
    tallies = np.zeros((len(cuts), len(parts), len(Tally._fields)))
    words, last_seen = np.zeros((len(cuts), len(WORDS) + 16)), np.zeros((3, 4 ** WORDS[-1]), "i4")
    _count(contexts, spans, new_reading(), last_seen, tallies, words)
    by_part = map(Tally._make, tallies.transpose(1, 2, 0))
    return Counts._make([*by_part, *np.hsplit(words, [len(WORDS)])])


@kernel
def _count(
    contexts: Contexts,
    spans: np.ndarray,
    reading: Reading,
    last_seen: np.ndarray,
    tallies: np.ndarray,
    words: np.ndarray,
) -> None:
    for k, parts in enumerate(spans):
        read(contexts, k, reading)
        for number, part in enumerate(parts):
            for side in (0, 2):
                _tally(reading.tokens[PAIRING, part[side] : part[side + 1]], tallies[k, number])
        around = contexts.bases[k, parts[0, 0] - _AROUND : parts[0, 3] + _AROUND]
        _count_words(around, last_seen, k + 1, words[k])


@step
def _tally(tokens: np.ndarray, tally: np.ndarray) -> None:
    for token in tokens:
        state, base, other = token // 25, token // 5 % 5, token % 5
        is_paired = (state == PAIRED) | (state == FACING)
        fields = (
            is_paired,
            is_paired & (base + other == G + U),
            state == MISMATCH,
            state == BUBBLE,
            (state >= LONGER) & (state <= BULGE),
            state == LOOP,
            (base == G) | (base == C),
            base != N,
        )
        for field, holds in enumerate(fields):
            tally[field] += holds


@step
def _count_words(bases: np.ndarray, last_seen: np.ndarray, mark: int, shares: np.ndarray) -> None:
    """The share of distinct words of each size, and then the share of each dinucleotide."""
    word = run = known = 0
    for base in bases:
        word, run = (word << 2 | (base - 1) & 3) & 0xFFFF, run + 1 if base != N else 0
        known += base != N
        shares[unsigned(len(WORDS) + (word & 15))] += run >= 2
        for number, size in enumerate(WORDS):
            at = unsigned(word & (1 << 2 * size) - 1)
            if run >= size:
                shares[number] += last_seen[number, at] != mark
                last_seen[number, at] = mark
    for number, size in enumerate(WORDS):
        shares[number] /= max(min(known - size + 1, 4**size), 1)
    for number in range(len(WORDS), len(shares)):
        shares[number] /= max(known, 1)
