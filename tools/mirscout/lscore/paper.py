"""What van der Burgt et al. (2009) fix for each descriptor."""

from typing import Literal

Tail = Literal["lower", "upper", "both"]

CUTOFF = 0.90
SELECTION_CUTOFF = 0.95  # at which power and kappa are measured
MAX_KAPPA, MIN_POWER = 0.4, 1.1

# Table 1: the penalised tail, and the discriminative power, whose root is the weight.
TABLE_1: dict[str, tuple[Tail, float]] = {
    "bulgeRatio": ("upper", 1.45),
    "dP": ("lower", 2.28),
    "largest_bulge": ("upper", 1.74),
    "longest_match_stretch": ("lower", 1.20),
    "looplength": ("upper", 1.17),
    "max_match_count": ("lower", 2.75),
    "MFEahl": ("lower", 13.33),
    "MFEahl_index": ("lower", 4.75),
    "Q": ("upper", 3.01),
    "stem_length": ("both", 1.29),
    "GAsurplusCU": ("both", 1.12),
    "GsurplusC": ("lower", 1.12),
    "polyA": ("upper", 1.58),
    "polyU": ("upper", 1.53),
    "polyNucHairpin": ("upper", 1.64),
    "SCS_mono": ("lower", 1.60),
    "SCS_di": ("upper", 1.77),
    "GU_match_contribution": ("upper", 1.28),
}

# The text gives the first three tails; the rest follow the descriptor that each is tied to.
TAILS: dict[str, Tail] = {
    **{name: tail for name, (tail, _) in TABLE_1.items()},
    "MFE": "upper",
    "GC_content": "both",
    "match_ratio": "lower",
    "GCratio": "lower",
    "D": "upper",
    "P": "upper",
    "Z": "upper",
    "polyC": "upper",
    "polyCstem": "upper",
    "polyGstem": "upper",
}
