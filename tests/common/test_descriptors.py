import random
from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pytest
import RNA

from mirscout.common.bases import encode
from mirscout.common.candidates import whole_hairpin
from mirscout.common.descriptors import DESCRIPTORS, describe
from mirscout.common.shuffling import SHUFFLES, shuffles
from mirscout.common.stems import stems_of
from mirscout.lscore.paper import TAILS
from samples import random_rna, stem_loop


def given(sequence, structure):
    hairpin = whole_hairpin("x", sequence)
    hairpin.structure = structure
    return hairpin


def test_descriptors_of_a_hairpin_counted_by_hand():
    sequence = (
        "AA"
        + "GGGC"
        + "A"
        + "GCUGCC"
        + "UUUU"
        + "CGA"
        + "CCCCCAA"
        + "UCG"
        + "GGCAGU"
        + "AAA"
        + "GCCU"
        + "A"
    )
    structure = (
        ".."
        + "(((("
        + "."
        + "(((((("
        + "...."
        + "((("
        + "......."
        + ")))"
        + "))))))"
        + "..."
        + "))))"
        + "."
    )
    _, stems = stems_of([given(sequence, structure)])
    values = {
        name: column[0]
        for name, column in describe(stems, set(DESCRIPTORS) - {"P", "Z", "Q", "D"}).items()
    }
    energy = RNA.fold_compound(sequence[2:-1]).eval_structure(structure[2:-1])
    a, c, g, u = 8, 14, 11, 8
    assert Counter(sequence[2:-1]) == {"A": a, "C": c, "G": g, "U": u}
    assert values == pytest.approx(
        {
            "bulgeRatio": 2 / 20,
            "dP": 13 / 41,
            "largest_bulge": 4,
            "longest_match_stretch": 6,
            "looplength": 7,
            "max_match_count": 13,
            "MFEahl": -energy / 41,
            "MFEahl_index": -energy / 25,
            "stem_length": 20,
            "GAsurplusCU": (g + a - c - u) / 41,
            "GsurplusC": (g - c) / 25,
            "polyA": 3,
            "polyU": 4,
            "polyNucHairpin": 5,
            "SCS_mono": -100 * 8 / 41,
            "SCS_di": (6 + 5) / 40,
            "GU_match_contribution": 2 / 13,
            "MFE": energy,
            "GC_content": 25 / 41,
            "match_ratio": 13 / 20,
            "GCratio": g / c,
            "polyC": 5,
            "polyCstem": 2,
            "polyGstem": 3,
        }
    )


def test_the_window_of_24_positions_slides():
    left = "(" * 5 + "." * 10 + "(" * 10 + "." + "(" * 12
    structure = left + "...." + left[::-1].replace("(", ")")
    sequence = structure.translate(str.maketrans("().", "GCA"))
    assert describe(stems_of([given(sequence, structure)])[1], ["max_match_count"])[
        "max_match_count"
    ] == [22]


def test_every_descriptor_has_a_tail():
    assert set(TAILS) == set(DESCRIPTORS)


@pytest.mark.parametrize(
    "structure",
    [
        "",
        "." * 44,
        "((((....))))((((....))))" + "." * 20,
        "(" * 30 + "...." + ")" * 10,
        "((" + "." * 39 + ").)",
        "(" * 22 + ")" * 22,
    ],
)
def test_a_structure_that_is_no_stem_loop_is_replaced(structure):
    hairpin = given("GA" * 10 + "AAAA" + "UC" * 10, structure)
    assert stems_of([hairpin])[1].structures == ["(" * 20 + "...." + ")" * 20]
    assert hairpin.structure.count("(") == 20


def test_records_without_a_stem_say_why():
    hairpins = [
        whole_hairpin("x", letters) for letters in ("GGGAAACCC", "A" * 80, "N" * 80, "ACGU" * 1000)
    ]
    assert stems_of(hairpins)[0] == []
    assert [hairpin.unscored for hairpin in hairpins] == [
        "too_short",
        "no_stem",
        "no_stem",
        "too_long",
    ]


def test_shuffles_keep_dinucleotides():
    rng = random.Random(1)
    for length in (2, 3, 10, 80, 80, 80, 150):
        codes = encode([random_rna(rng, length)]).data
        for row in shuffles(codes, 20):
            assert Counter(pairwise(row)) == Counter(pairwise(codes))


def test_shuffles_are_uniform():
    codes = encode(["ACAGAUACG"]).data
    orders = (bytes([codes[0], *order]) for order in permutations(codes[1:].tolist()))
    possible = {o for o in orders if sorted(pairwise(o)) == sorted(pairwise(codes.tolist()))}
    counts = Counter(map(bytes, shuffles(codes, 6000)))
    assert set(counts) == possible
    assert np.allclose(list(counts.values()), 6000 / len(possible), rtol=0.15)


def test_p_and_z_agree_with_vienna_on_the_same_shuffles():
    rng = random.Random(2)
    letters = stem_loop(rng, 28, mutations=2), random_rna(rng, 60, "ACGU")
    _, stems = stems_of([whole_hairpin("x", sequence) for sequence in letters])
    values = describe(stems, ["P", "Z"])
    for k, sequence in enumerate(stems.sequences):
        rows = shuffles(encode([sequence]).data, SHUFFLES)
        others = np.array([RNA.fold("".join("NACGU"[code] for code in row))[1] for row in rows])
        own = RNA.fold(sequence)[1]
        assert values["P"][k] == np.mean(others <= own)
        assert values["Z"][k] == pytest.approx((own - others.mean()) / others.std(ddof=1), abs=1e-4)
    assert values["Z"][0] < -4 < values["Z"][1]
