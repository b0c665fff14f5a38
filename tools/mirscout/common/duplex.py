"""Where a mature miRNA lies in its stem-loop, and where its partner strand does."""

import numpy as np

OVERHANG = 2  # at each 3' end, as Drosha and Dicer leave it


def terminal_loop(structure: str) -> tuple[int, int]:
    """Start and stop of the loop of a single stem-loop."""
    return structure.rindex("(") + 1, structure.index(")")


def opposite_positions(structure: str) -> np.ndarray:
    """For each position of a single stem-loop, the one across the stem.

    Unpaired bases continue the nearest helix outside them, but never past the next pair. Beyond
    the outer pair that can lead outside the sequence.
    """
    marks = np.frombuffer(structure.encode(), np.uint8)
    left, right = np.flatnonzero(marks == ord("(")), np.flatnonzero(marks == ord(")"))[::-1]
    position = np.arange(len(structure))
    opposite = np.empty_like(position)
    middle = (left[-1] + right[-1] + 1) // 2
    # The 3' arm is the 5' arm of the mirror image.
    for side, sign, own, other in (
        (position < middle, 1, left, right),
        (position >= middle, -1, right, left),
    ):
        at, own, other = sign * position[side], sign * own, sign * other
        outer = np.maximum(np.searchsorted(own, at, side="right") - 1, 0)
        next_partner = np.append(other[1:], own[-1])[outer]
        opposite[side] = sign * np.maximum(other[outer] - (at - own[outer]), next_partner)
    return opposite


def arm_of(structure: str, start: int, stop: int) -> str | None:
    """ "5p" or "3p"; None for a stretch that spans the loop or has no pair."""
    marks = set(structure[start:stop]) - {"."}
    return {"(": "5p", ")": "3p"}[marks.pop()] if len(marks) == 1 else None


def star_of(structure: str, start: int, stop: int) -> tuple[int, int]:
    """Start and stop of the strand that forms a duplex with [start, stop), within the sequence."""
    opposite = opposite_positions(structure)
    first, last = int(opposite[stop - 1 - OVERHANG]), int(opposite[start]) + OVERHANG
    return max(first, 0), min(last + 1, len(structure))
