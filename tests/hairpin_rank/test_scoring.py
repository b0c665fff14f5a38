import numpy as np
import pytest

from mirscout.hairpin_rank import calibration
from mirscout.hairpin_rank.copies import NO_INDEX, copies_of
from mirscout.hairpin_rank.reasons import Topic, reasons
from mirscout.hairpin_rank.seeds import KnownSeeds, Seeds
from mirscout.hairpin_rank.trees import as_arrays, boost, credits, is_sound


def test_our_walk_gives_lightgbms_scores_and_credits_what_matters():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(3000, 5)).astype(np.float32)
    table[:, 4] = table[:, 4].round()
    labels = table[:, 0] > 0, table[:, 2] > 0
    boosters = [boost(table, is_gene, np.ones(3000), np.zeros(3000)) for is_gene in labels]
    trees = as_arrays(boosters)
    assert is_sound(trees, 5)
    assert not is_sound(trees, 2)
    for fold, booster in enumerate(boosters):
        found = credits(trees, table, np.full(3000, fold))
        assert found.sum(axis=1) == pytest.approx(booster.predict(table, raw_score=True))
        assert np.abs(found).mean(axis=0).argmax() == 2 * fold


def test_the_screen_loses_few_genes_and_most_of_a_genome(model, candidates):
    evidence = model.examiner().examine(candidates, copies_of(NO_INDEX, candidates.contexts))
    assert evidence.passed.mean() < 0.3
    assert model.genes.evidence.passed.mean() > 0.995


def test_reasons_are_the_largest_parts_of_either_sign():
    parts = np.zeros((2, len(Topic) + 1))
    parts[0, [Topic.SITES, Topic.COPIES, Topic.LOOP, -1]] = 1.23, -2, 0.01, 9
    assert reasons(parts)[0] == "repeated in the genome (-2.0),stem suits Drosha and Dicer (+1.2)"
    assert reasons(parts)[1]


def test_a_seed_counts_by_genus_and_arm(candidates):
    hairpin = candidates.hairpins[0]
    mature, column = hairpin.sequence[5:27], candidates.contexts.known[0, 0] + 5
    known = KnownSeeds([("a", 1, mature), ("a", 1, "N" + mature[1:]), ("b", 1, mature[:9])])
    for without, level in ((None, 2), ("a", 1)):
        levels = Seeds(known.levels(without), None).levels_in(candidates.contexts.take([0]))[0]
        assert levels[1, column] == level
        assert levels.sum() == level


def test_recall_counts_each_family_once():
    curve = calibration.recall_curve(np.array([5.0, 5.1, 5.2, 1.0]), np.array([3, 3, 3, 1]))
    assert np.interp([0, 5, 5.2], *curve) == pytest.approx([1, 1 / 2, 1 / 6])


def test_precision_from_a_sample_is_that_of_the_whole():
    scores = np.random.default_rng(0).exponential(1 / np.log(10), 1_000_000)
    sample = scores[:50_000]
    both_strands = np.concatenate([sample, sample - 0.1]), np.tile(np.arange(50_000), 2)
    curve, levels = calibration.rank_curve(*both_strands, scale=20), np.array([1, 2, 3, 4])
    true = 100 / (100 + (scores[:, None] >= levels).sum(axis=0))
    precision = calibration.precision_curve(curve, ([0, 6, 7], [1, 1, 1e-9]), 100)
    assert (np.diff(precision[1]) >= 0).all()
    assert np.interp(levels, *precision) == pytest.approx(true, rel=0.3)
