import random

import RNA

from mirscout.common.duplex import arm_of, opposite_positions, star_of, terminal_loop
from mirscout.common.stem_loops import find_stem_loops
from mirscout.common.stem_rules import StemRules
from samples import real_letters

PERFECT = "." * 5 + "(" * 30 + "." * 8 + ")" * 30 + "." * 5


def test_a_duplex_has_two_bases_of_overhang_at_each_3_end():
    # 10-31 pairs with 67-46; without its last two bases, with 67-48.
    assert star_of(PERFECT, 10, 32) == (48, 70)
    assert star_of(PERFECT, 48, 70) == (10, 32)


def test_a_bulge_changes_the_length_of_the_star():
    bulged = PERFECT[:20] + "..." + PERFECT[20:]
    assert star_of(bulged, 10, 35) == (51, 73)


def test_a_star_stays_inside_the_sequence():
    assert star_of(PERFECT, 0, 22) == (58, 78)


def test_arms_and_loop():
    assert terminal_loop(PERFECT) == (35, 43)
    assert [arm_of(PERFECT, *span) for span in ((0, 22), (40, 62), (30, 52), (36, 42))] == [
        "5p",
        "3p",
        None,
        None,
    ]


def test_opposite_positions_agree_with_pairs_and_never_cross():
    structures = find_stem_loops([real_letters()[:5000]], StemRules()).structure.tolist()
    for structure in map(bytes.decode, random.Random(1).sample(structures, 50)):
        opposite = opposite_positions(structure).tolist()
        for i, j in enumerate(list(RNA.ptable(structure))[1:]):
            assert j == 0 or opposite[i] == j - 1
        start, stop = terminal_loop(structure)
        for arm in (opposite[:start], opposite[stop:]):
            assert arm == sorted(arm, reverse=True)
