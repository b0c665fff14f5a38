import numpy as np
import pytest
import RNA

from mirscout.common.bases import encode
from mirscout.common.fold.ensemble import diversity, pair_probabilities
from samples import long_gc_stems, varied_sequences


def vienna_probabilities(sequence):
    vienna = RNA.fold_compound(sequence)
    vienna.exp_params_rescale(vienna.mfe()[1])
    vienna.pf()
    return np.array(vienna.bpp())[1:, 1:]


@pytest.mark.parametrize("sequences", [varied_sequences(3, 160, 200), long_gc_stems()])
def test_probabilities_match_vienna(sequences):
    for sequence, found in zip(sequences, pair_probabilities(sequences), strict=True):
        assert np.abs(found - vienna_probabilities(sequence)).max() < 2e-5, sequence


def test_summaries_match_vienna():
    sequences = varied_sequences(4, 20, 140)
    for sequence, entropy, distance in zip(sequences, *diversity(encode(sequences)), strict=True):
        pairs = vienna_probabilities(sequence)
        pairs = pairs[pairs > 0]
        assert entropy == pytest.approx(-(pairs * np.log2(pairs)).sum(), abs=5e-3)
        assert distance == pytest.approx((pairs * (1 - pairs)).sum(), abs=5e-3)


def test_a_result_does_not_depend_on_the_rest_of_its_batch():
    sequences = varied_sequences(5, 60, 160)
    together = diversity(encode(sequences)).entropy.tolist()
    assert together == [diversity(encode([sequence])).entropy[0] for sequence in sequences]
