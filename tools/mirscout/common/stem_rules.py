"""What counts as a hairpin. Kept apart from the search so that `--help` can show the defaults."""

from typing import NamedTuple

LONGEST_HAIRPIN = 160
LOWEST_STABILITY = -20.0


class StemRules(NamedTuple):
    """All but `max_length` and `min_score` are the limits of van der Burgt et al. (2009)."""

    min_length: int = 45
    max_length: int = LONGEST_HAIRPIN
    max_loop: int = 50
    min_pairs: int = 15
    min_window_pairs: int = 15
    max_bulge: int = 29
    min_match_ratio: float = 0.45
    min_score: float = 16.5  # stability, see `stem_loops`


# For a sequence that is given as a hairpin: a poor one gets a poor score, not none.
ANY_STEM = StemRules(
    min_length=0,
    min_pairs=1,
    min_window_pairs=1,
    max_bulge=LONGEST_HAIRPIN,
    min_match_ratio=0.0,
    min_score=LOWEST_STABILITY,
)
