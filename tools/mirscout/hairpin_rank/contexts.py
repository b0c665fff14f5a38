"""Stem-loops with their flanks, in rows of one width, and the tokens that a network reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import C, G, U, encode, tape
from mirscout.common.hairpin import FLANK, Hairpin
from mirscout.common.jit import step, unsigned
from mirscout.common.stem_rules import LONGEST_HAIRPIN
from mirscout.common.stem_shape import next_pair

STEM = 48  # the column of a stem-loop's first base
WIDTH = 2 * STEM + LONGEST_HAIRPIN

# What a base does in its stem-loop. FACING is a pair beside a bulge of the other arm; LONGER and
# SHORTER are the sides of an asymmetric interior loop.
OUTSIDE, PAIRED, FACING, MISMATCH, BUBBLE, LONGER, SHORTER, BULGE, LOOP = range(9)
# Tracks of tokens. A token of PAIRING is 25 * state + 5 * base + the base across the stem.
PAIRING, MOTIF, TO_LOOP, TO_BASE, LOOP_SIZE = range(5)
TOKENS = 225, 5, 64, 48, 32
UG, UGU, CNNC, GUG = range(1, 5)
OVERSHOOT = 8  # how far outside the outer pair Drosha may cut


class Contexts(NamedTuple):
    bases: np.ndarray  # [hairpin, WIDTH]; N where the flank is unknown
    marks: np.ndarray  # [hairpin, LONGEST_HAIRPIN]: the structure
    lengths: np.ndarray  # of the stem-loop
    known: (
        np.ndarray
    )  # [hairpin, 2]: the columns at which the record's own sequence starts and stops

    def take(self, chosen: np.ndarray) -> "Contexts":
        return Contexts(*(column[chosen] for column in self))


def joined(parts: Sequence[Contexts]) -> Contexts:
    return Contexts(*map(np.concatenate, zip(*parts, strict=True)))


def contexts_of(hairpins: Sequence[Hairpin]) -> Contexts:
    """Each structure must be one stem-loop. Unpaired ends of a record count as flanks."""
    rows, marks, numbers = [], [], []
    for hairpin in hairpins:
        start, stop = hairpin.structure.find("("), hairpin.structure.rfind(")") + 1
        before = (hairpin.flank5 + hairpin.sequence[:start])[-FLANK:]
        rest = (hairpin.sequence[start:] + hairpin.flank3)[: stop - start + FLANK]
        rows.append((before.rjust(STEM, "N") + rest).ljust(WIDTH, "N"))
        marks.append(hairpin.structure[start:stop].ljust(LONGEST_HAIRPIN))
        numbers.append((stop - start, STEM - start, STEM - start + len(hairpin.sequence)))
    table = np.array(numbers, np.int64).reshape(-1, 3)
    return Contexts(
        encode(rows).data.reshape(-1, WIDTH),
        tape(marks).data.reshape(-1, LONGEST_HAIRPIN),
        table[:, 0].copy(),
        table[:, 1:].copy(),
    )


class Reading(NamedTuple):
    """One hairpin, as tokens."""

    tokens: np.ndarray  # [track, WIDTH]
    across: np.ndarray  # the column on the other side of the stem
    places: np.ndarray  # [cut, 2]: the first column at which it may fall, and the last plus 1


def new_reading() -> Reading:
    tokens = np.zeros((len(TOKENS), WIDTH), np.uint8)
    return Reading(tokens, np.zeros(WIDTH, np.int64), np.zeros((4, 2), np.int64))


@step
def read(contexts: Contexts, k: int, reading: Reading) -> tuple[int, int]:
    """Fill `reading` from hairpin k, and return the columns of its innermost pair."""
    bases, tokens, across = contexts.bases[k], reading.tokens, reading.across
    last = STEM + contexts.lengths[k] - 1
    i, j = _align(contexts.marks[k, : contexts.lengths[k]], tokens[PAIRING], across)
    for at in range(unsigned(last + STEM + 1)):
        tokens[PAIRING, at] = 25 * tokens[PAIRING, at] + 5 * bases[at] + bases[unsigned(across[at])]
    for column in range(last + STEM + 1):
        at = unsigned(column)
        tokens[TO_LOOP, at] = min(max(max(i - column, column - j) + 12, 0), TOKENS[TO_LOOP] - 1)
        from_base = min(column - STEM, last + 1 - column) + OVERSHOOT
        tokens[TO_BASE, at] = min(max(from_base, 0), TOKENS[TO_BASE] - 1)
        tokens[LOOP_SIZE, at] = min(j - i - 1, TOKENS[LOOP_SIZE] - 1)
    for column in range(last + STEM - 2):
        at = unsigned(column)
        a, b, c, d = (
            bases[at],
            bases[at + unsigned(1)],
            bases[at + unsigned(2)],
            bases[at + unsigned(3)],
        )
        ug = (a == U) & (b == G)
        motif = UG * ug + (UGU - UG) * (ug & (c == U)) + CNNC * ((a == C) & (d == C))
        tokens[MOTIF, at] = motif + GUG * ((a == G) & (b == U) & (c == G))
    return i, j


@step
def _align(marks: np.ndarray, states: np.ndarray, across: np.ndarray) -> tuple[int, int]:
    """An unpaired base continues the helix outside it, but never past the next pair."""
    i, j = STEM, STEM + len(marks) - 1
    for out in range(1, STEM + 1):
        states[i - out] = states[j + out] = OUTSIDE
        across[i - out], across[j + out] = j + out, i - out
    while True:
        p, q = next_pair(marks, i - STEM, j - STEM)
        p, q = p + STEM, q + STEM
        across[i], across[j] = j, i
        if p > q:
            states[i] = states[j] = PAIRED
            for column in range(i + 1, j):
                states[column], across[column] = LOOP, i + j - column
            return i, j
        left, right = p - i - 1, j - q - 1
        states[i] = FACING if left == 0 and right > 0 else PAIRED
        states[j] = FACING if right == 0 and left > 0 else PAIRED
        for column in range(i + 1, p):
            states[column], across[column] = _unpaired(left, right), max(i + j - column, q)
        for column in range(q + 1, j):
            states[column], across[column] = _unpaired(right, left), min(i + j - column, p)
        i, j = p, q


@step
def _unpaired(own: int, other: int) -> int:
    if own == other:
        return MISMATCH if own == 1 else BUBBLE
    if other == 0:
        return BULGE
    return LONGER if own > other else SHORTER
