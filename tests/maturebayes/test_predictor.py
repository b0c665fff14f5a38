import math
import random
import re
from copy import deepcopy

import pytest
import RNA

from mirscout.common.candidates import whole_hairpin
from mirscout.maturebayes.model import Model
from mirscout.maturebayes.options import SHIPPED
from mirscout.maturebayes.predictor import Predictor
from mirscout.maturebayes.windows import SYMBOLS
from samples import HAIRPINS, random_rna, stem_loop, varied_sequences

WORDS = HAIRPINS.read_text().split()
KNOWN = {name[1:]: letters for name, letters in zip(WORDS[::2], WORDS[1::2], strict=True)}


def predict(sequences, **options):
    return Predictor(**options).predict([whole_hairpin("x", s) for s in sequences]).hairpins


def plain_score(model, hairpin, start, side):
    """The paper's classifier, one window at a time."""
    loops = [match.span(1) for match in re.finditer(r"\((\.+)\)", hairpin.structure)]
    if side == 0:
        distance = min(a for a, b in loops if start < (a + b) // 2) - start
    else:
        distance = start - max(b for a, b in loops if start >= (a + b) // 2)
    bins = model.distances[side]
    total = bins[min(max(distance - model.least_distance, 0), len(bins) - 1)] + math.log10(1 / 10)
    for offset, ratios in model.positions.items():
        k, symbol = start + offset, "noValue"
        if 0 <= k < len(hairpin.sequence):
            symbol = hairpin.sequence[k] + "ML"[hairpin.structure[k] == "."]
        total += ratios[side][SYMBOLS.index(symbol)] if symbol in SYMBOLS else 0
    return total


@pytest.mark.parametrize("name", ["animal", "paper", "plant"])
def test_every_window_scores_as_in_a_plain_implementation(name):
    model = Model.load(name)
    assert model.dump() == (SHIPPED / f"{name}.json").read_text()
    sequences = [*list(KNOWN.values())[::12], KNOWN["Hsa-Mir-1-P3"].replace("UG", "NR")]
    for hairpin in predict(sequences, model=model, top=1000):
        assert len(hairpin.arms) > 5
        for side, arm in enumerate(("5p", "3p")):
            arms = [a for a in hairpin.arms if a.attributes["arm"] == arm]
            scores = [float(a.score) for a in arms]
            assert scores == pytest.approx(
                [plain_score(model, hairpin, a.start, side) for a in arms], abs=6e-4
            )
            assert scores == sorted(scores, reverse=True)
            assert [int(a.attributes["rank"]) for a in arms] == list(range(1, len(arms) + 1))


@pytest.mark.parametrize("report", ["both", "duplex"])
def test_no_arm_crosses_a_loop_or_leaves_its_hairpin(report):
    hairpins = predict([*varied_sequences(1, 120, 300), *KNOWN.values()], report=report, top=500)
    assert sum(bool(hairpin.arms) for hairpin in hairpins) > 200
    for hairpin in hairpins:
        assert bool(hairpin.arms) != bool(hairpin.unscored)
        middles = [sum(m.span(1)) // 2 for m in re.finditer(r"\((\.+)\)", hairpin.structure)]
        for arm in hairpin.arms:
            assert 0 <= arm.start <= arm.stop - 18 and arm.stop <= len(hairpin.sequence)
            assert not any(arm.start < middle < arm.stop for middle in middles)
        starts = {
            s: [a.start for a in hairpin.arms if a.attributes["arm"] == s] for s in ("5p", "3p")
        }
        assert max(starts["5p"], default=-1) < min(starts["3p"], default=10**6)


def test_the_duplex_is_the_top_scorer_with_two_bases_of_overhang():
    rng = random.Random(2)
    sequences = [stem_loop(rng, 40, loop=0)[:40] + "AAACAAAA" for _ in range(20)]
    sequences = [s + s[:40].translate(str.maketrans("ACGU", "UGCA"))[::-1] for s in sequences]
    perfect = 0
    for both, duplex in zip(predict(sequences), predict(sequences, report="duplex"), strict=True):
        mature, star = duplex.arms
        assert mature == max(both.arms, key=lambda arm: float(arm.score))
        assert star.attributes["role"] == "star"
        five, three = sorted(duplex.arms, key=lambda arm: arm.start)
        if five.stop <= 40 and three.start >= 48:
            perfect += 1
            assert five.start + (three.stop - 3) == three.start + (five.stop - 3) == 87
    assert perfect > 5


def test_a_named_arm_is_that_arm_of_both():
    for arm in ("5p", "3p"):
        for both, one in zip(
            predict(KNOWN.values()), predict(KNOWN.values(), report=arm), strict=True
        ):
            assert list(one.arms) == [a for a in both.arms if a.attributes["arm"] == arm]


def test_reasons_for_no_prediction():
    hairpins = predict(["ACGU", "A" * 60, "GCGCGCGCGCGCGCAAAAGCGCGCGCGCGCGC", "ACGU" * 800])
    assert [h.unscored for h in hairpins] == ["too_short", "no_stem", "short_arms", "too_long"]


def test_a_result_does_not_depend_on_its_neighbours():
    rng = random.Random(3)
    hairpins = [whole_hairpin("x", random_rna(rng, rng.randrange(30, 120))) for _ in range(30)]
    alone = [Predictor().predict([deepcopy(hairpin)]).hairpins[0] for hairpin in hairpins]
    assert Predictor().predict(hairpins).hairpins == alone


def test_the_strands_of_a_duplex_pair_with_each_other():
    hairpin = whole_hairpin("x", "ACGU" * 25)
    hairpin.structure = "(" * 10 + "." * 45 + "(" * 5 + "...." + ")" * 5 + "." * 21 + ")" * 10
    arms = Predictor(report="duplex", top=100).predict([hairpin]).hairpins[0].arms
    partners = RNA.ptable(hairpin.structure)
    assert arms
    for mature, star in zip(arms[::2], arms[1::2], strict=True):
        assert any(
            star.start < partners[k + 1] <= star.stop for k in range(mature.start, mature.stop)
        )


def test_a_mature_is_not_made_of_n():
    (hairpin,) = predict(["N" * 25 + "GGGCGCGG" + "AAAA" + "CCGCGCCC" + "N" * 25])
    assert hairpin.unscored == "short_arms"
