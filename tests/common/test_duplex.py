import random

import numpy as np
import RNA

from mirscout.common.duplex import arm_of, main_stem, opposite, star_start, terminal_loop
from mirscout.common.fold.mfe import fold
from mirscout.common.jit import kernel
from samples import random_rna

PERFECT = "." * 5 + "(" * 30 + "." * 8 + ")" * 30 + "." * 5


@kernel
def _geometry(structure, partner, across, stars):
    loop, _ = main_stem(structure, partner)
    for k in range(len(structure)):
        across[k] = opposite(partner, loop, k)
        stars[k] = star_start(partner, loop, max(k + 1, 3))


def geometry(structure):
    """Partners on the main stem, opposite positions, and the star's start for each last base."""
    results = np.zeros((3, len(structure)), np.int64)
    _geometry(np.frombuffer(structure.encode(), np.uint8), *results)
    return results.tolist()


def test_a_duplex_has_two_bases_of_overhang_at_each_3_end():
    # 10-31 pairs with 67-46; without its last two bases, with 67-48.
    stars = geometry(PERFECT)[2]
    assert (stars[31], stars[69], stars[77]) == (48, 10, 2)


def test_a_bulge_is_stepped_over():
    across = geometry(PERFECT[:20] + "..." + PERFECT[20:])[1]
    assert across[19:25] == [61, 60, 60, 60, 60, 59]


def test_arms_and_loop():
    assert terminal_loop(PERFECT) == (35, 43)
    arms = [arm_of(PERFECT, *span) for span in ((0, 22), (40, 62), (30, 52), (36, 42))]
    assert arms == ["5p", "3p", None, None]


def test_the_main_stem_is_the_deepest_and_never_crosses_itself():
    rng = random.Random(1)
    for structure in fold([random_rna(rng, 150, "ACGU") for _ in range(60)]).structures:
        pairs = [(i - 1, j - 1) for i, j in enumerate(RNA.ptable(structure)) if 0 < i < j]
        stem = max(([(a, b) for a, b in pairs if a <= i and j <= b] for i, j in pairs), key=len)
        partner, across, _ = geometry(structure)
        assert [(i, j) for i, j in enumerate(partner) if i < j] == stem
        assert all(across[i] == j and across[j] == i for i, j in stem)
        for arm in (across[: stem[-1][0] + 1], across[stem[-1][1] :]):
            assert arm == sorted(arm, reverse=True)
