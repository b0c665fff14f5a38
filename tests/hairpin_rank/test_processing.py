"""The kernels of the network and the frames, against plain Python."""

from itertools import product

import numpy as np
import pytest
import RNA
from numba import njit

from mirscout.hairpin_rank import contexts as tokens
from mirscout.hairpin_rank.contexts import STEM, joined, new_reading, read
from mirscout.hairpin_rank.frames import CHOICES, SHORTEST_ARM, new_frames, place_cuts
from mirscout.hairpin_rank.gradients import UNKNOWN, Labels, add_gradients, feasible
from mirscout.hairpin_rank.network import VIEWS, Network, averaged, new_hidden
from mirscout.hairpin_rank.processing import fits, process


@njit
def _read(contexts, k, reading):
    place_cuts(contexts, k, reading, read(contexts, k, reading))


def reading_of(contexts, k):
    _read(contexts, k, reading := new_reading())
    return reading


def cut_scores(network, reading):
    """{(cut, column): score for each guide arm}"""
    scores = {}
    for cut, (first, stop) in enumerate(reading.places):
        for column in range(first, stop):
            row, total = 0, 0.0
            for view in VIEWS:
                for offset in view.offsets:
                    if view.cut == cut:
                        token = int(reading.tokens[view.track, column + offset])
                        total = total + network.table[row + token].astype(float)
                    row += tokens.TOKENS[view.track]
            scores[cut, column] = network.heads[2 * cut : 2 * cut + 2] @ np.maximum(total, 0)
    return scores


def every_frame(network, reading):
    """Rows of four cuts and the guide arm, and the weight of each."""
    scores, across, half = cut_scores(network, reading), reading.across, CHOICES // 2
    frames, weights = [], []
    for a, length, dicer, drosha in product(range(*reading.places[0]), *[range(CHOICES)] * 3):
        b = a + SHORTEST_ARM + length
        c, d = across[b - 3] + dicer - half, across[a] + 3 + drosha - half
        cuts, other_length = list(enumerate((a, b, c, d))), d - c - SHORTEST_ARM
        if 0 <= other_length < CHOICES and all(cut in scores for cut in cuts):
            shape = network.shapes[:, range(4), (length, other_length, drosha, dicer)].sum(axis=1)
            frames += [(a, b, c, d, 0), (a, b, c, d, 1)]
            weights += list(np.exp(shape + sum(scores[cut] for cut in cuts)))
    return np.array(frames), np.array(weights)


def test_tokens_follow_viennas_pairs(candidates):
    for k in range(0, len(candidates.hairpins), 20):
        reading, hairpin = reading_of(candidates.contexts, k), candidates.hairpins[k]
        own = slice(STEM, STEM + len(hairpin.sequence))
        pairing, partners = reading.tokens[tokens.PAIRING, own], RNA.ptable(hairpin.structure)
        partners = np.array(list(partners)[1:])
        is_paired = np.isin(pairing // 25, (tokens.PAIRED, tokens.FACING))
        assert (is_paired == (partners > 0)).all()
        assert (reading.across[own][is_paired] - STEM + 1 == partners[is_paired]).all()
        assert "".join("NACGU"[base] for base in pairing // 5 % 5) == hairpin.sequence


@pytest.mark.parametrize("k", [3, 500, 1100, 2000])
def test_sums_and_cuts_equal_an_enumeration_of_the_frames(model, candidates, k):
    network, contexts = model.examiner().full, candidates.contexts.take([k])
    frames, weights = every_frame(network, reading_of(contexts, 0))
    plain, seeded = (process(network, contexts, model.seeds, flag) for flag in (False, True))
    assert plain.fit[0] == pytest.approx(np.log(weights.sum()), abs=0.02)

    levels = model.seeds.levels_in(contexts)[0]
    by_seeds = model.seeds.weights[frames[:, 4], levels[0, frames[:, 0]], levels[1, frames[:, 2]]]
    assert plain.seed_gain[0] == pytest.approx(np.log(weights @ by_seeds / weights.sum()), abs=0.02)
    for found, own in ((plain, weights), (seeded, weights * by_seeds)):
        is_chosen = frames[:, :4] == found.cuts[0]
        assert found.cuts[0, 0] == np.bincount(frames[:, 0], own).argmax()
        assert found.confidence[0] == pytest.approx(own @ is_chosen / own.sum(), abs=0.01)
        star, guide = own[is_chosen.all(axis=1)]
        assert found.guide_3p[0] == pytest.approx(guide / (star + guide), abs=0.01)


def test_a_result_does_not_depend_on_its_batch(model, candidates):
    network, order = model.examiner().full, np.random.default_rng(0).permutation(300)
    ordered = process(network, candidates.contexts.take(np.arange(300)))
    for one, other in zip(ordered, process(network, candidates.contexts.take(order)), strict=True):
        assert (one[order] == other).all()


def test_the_gradient_is_the_slope_of_the_loss(model, candidates):
    network = averaged(model.networks[:1])
    best = np.argsort(-fits(network, candidates.contexts))
    gene, mate, other = (candidates.contexts.take(best[[k]]) for k in (9, 10, 11))
    cuts = process(network, gene).cuts
    cuts[0, 2:] = UNKNOWN
    labels = Labels(cuts, np.array([0]))
    assert feasible(gene, labels).all()
    assert not feasible(gene, labels._replace(cuts=cuts + np.array([0, 12, 0, 0]))).any()

    def loss(network):
        frames, weights = every_frame(network, reading_of(gene, 0))
        agrees = (frames[:, [0, 1, 4]] == [*cuts[0, :2], 0]).all(axis=1)
        own, mates, others = (fits(network, contexts)[0] for contexts in (gene, mate, other))
        ranking = np.logaddexp(0, -own) + np.logaddexp(0, others)
        return 2 * ranking + 0.5 * (mates - own) - np.log(weights[agrees].sum() / weights.sum())

    gradient = Network(*map(np.zeros_like, network))
    work = new_reading(), new_hidden(network), new_frames(), new_frames().sums
    add_gradients(network, gradient, joined([gene, mate, other]), labels, np.array([0.5]), *work)
    for name, slope in gradient._asdict().items():
        step = 0.002 * slope / np.linalg.norm(slope)
        up, down = (network._replace(**{name: getattr(network, name) + s}) for s in (step, -step))
        assert loss(up) - loss(down) == pytest.approx(2 * np.sum(step * slope), rel=0.1)
