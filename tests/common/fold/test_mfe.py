import random

import pytest
import RNA

from mirscout.common.fold.mfe import WINDOWS_PER_TILE, fold, fold_windows
from samples import long_gc_stems, random_rna, varied_sequences


def assert_optimal(sequences, folds):
    assert len(folds.energies) == len(folds.structures) == len(sequences)
    for sequence, energy, structure in zip(sequences, *folds, strict=True):
        vienna = RNA.fold_compound(sequence)
        assert energy == pytest.approx(vienna.mfe()[1], abs=1e-3), sequence
        assert vienna.eval_structure(structure) == pytest.approx(energy, abs=1e-3), sequence


def test_separate_sequences_fold_as_in_vienna():
    sequences = varied_sequences(1, 300, 200)
    folds = fold(sequences)
    assert_optimal(sequences, folds)
    assert sum(")(" in structure.replace(".", "") for structure in folds.structures) > 50


def test_long_gc_stems_do_not_overflow():
    folds = fold(long_gc_stems())
    assert folds.energies[0] < -600
    assert_optimal(long_gc_stems(), folds)


@pytest.mark.parametrize(("window", "stride"), [(40, 1), (104, 7), (160, 23), (161, 41), (30, 50)])
def test_windows_fold_as_separate_sequences_across_tile_seams(window, stride):
    rng = random.Random(window)
    sequence = "".join(random_rna(rng, 128) for _ in range(WINDOWS_PER_TILE // 128 + 5))
    windows = [sequence[k : k + window] for k in range(0, len(sequence) - window + 1, stride)]
    assert_optimal(windows, fold_windows(sequence, window, stride))


def test_spelling_of_bases_does_not_matter():
    folds = fold(["GGGAUCNNNNGAUCCC", "gggatcRYKxgatccc"])
    assert folds.structures == ["((((((....))))))"] * 2
    assert folds.energies[0] == folds.energies[1]


def test_nothing_to_fold():
    assert fold([]).structures == []
    assert fold([""]).energies.tolist() == [0]
    assert len(fold_windows("ACGU", 10).energies) == 0


def test_energies_alone_are_the_same():
    sequences = varied_sequences(2, 10, 100)
    assert (
        fold(sequences, with_structures=False).energies.tolist()
        == fold(sequences).energies.tolist()
    )
