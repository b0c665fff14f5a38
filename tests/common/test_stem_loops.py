import random
from functools import cache

import numpy as np
import pytest
import RNA

from mirscout.common import stem_loops
from mirscout.common.stem_loops import best_stem_loops, find_stem_loops
from mirscout.common.stem_rules import ANY_STEM, StemRules
from samples import random_rna, real_letters, stem_loop

UNLIMITED = ANY_STEM._replace(max_loop=160)


@cache
def without_multiloops():
    RNA.params_load_from_string(
        "## RNAfold parameter file v2.0\n\n# ML_params\n0 0 100000 0 0 0\n\n# END\n"
    )
    parameters = RNA.param()
    RNA.params_load_RNA_Turner2004()
    assert RNA.param().MLclosing < parameters.MLclosing
    return parameters


def vienna_stem_energy(sequence):
    """The best unbranched structure in which the first base pairs with the last."""
    vienna = RNA.fold_compound(sequence)
    vienna.params_subst(without_multiloops())
    vienna.hc_add_bp(
        1, len(sequence), RNA.CONSTRAINT_CONTEXT_ALL_LOOPS | RNA.CONSTRAINT_CONTEXT_ENFORCE
    )
    return vienna.mfe()[1]


def stability(sequence, energy):
    bias = sum(map(sequence.count, "GC")) - sum(map(sequence.count, "AU"))
    return -energy - 0.1 * bias - 0.5 * max(len(sequence) - 85, 0)


def test_each_is_the_best_stem_loop_of_its_outer_pair():
    rng = random.Random(1)
    sequences = [random_rna(rng, 400) for _ in range(8)] + ["G" * 100 + "AAAA" + "C" * 100]
    found = find_stem_loops(sequences, UNLIMITED)
    assert len(found.start) > 100
    for number, start, stop, centre, energy, score, structure in zip(*found, strict=True):
        letters, structure = sequences[number][start:stop], structure.decode()
        assert RNA.fold_compound(letters).eval_structure(structure) == pytest.approx(
            energy / 100, abs=1e-3
        )
        assert vienna_stem_energy(letters) == pytest.approx(energy / 100, abs=1e-3)
        assert score / 100 == pytest.approx(stability(letters, energy / 100))
        assert centre == 2 * start + structure.rindex("(") + 1 + structure.index(")")


def test_the_best_is_the_most_stable_of_all_pairs():
    rng = random.Random(2)
    sequences = [
        random_rna(rng, 8, "ACGU") + stem_loop(rng, 14, mutations=2) + "AUUGC" for _ in range(4)
    ]
    for letters, score in zip(
        sequences, best_stem_loops(sequences, UNLIMITED).stability, strict=True
    ):
        parts = (letters[i:j] for i in range(len(letters)) for j in range(i + 5, len(letters) + 1))
        closed = [
            part for part in parts if part[0] + part[-1] in ("GC", "CG", "AU", "UA", "GU", "UG")
        ]
        best = max(stability(part, vienna_stem_energy(part)) for part in closed)
        assert score / 100 == pytest.approx(best, abs=1e-3)


def test_tiles_leave_no_seams():
    rng = random.Random(3)
    core = "N" * 200 + real_letters()[:3000] + "AU" * 200 + random_rna(rng, 1500) + "N" * 200
    shifts = [0, 1, 79, 2000, stem_loops.TILE - 1, 3 * stem_loops.TILE + 500]
    found = find_stem_loops(["N" * shift + core for shift in shifts], StemRules(min_score=0))
    first, *others = (found.take(np.flatnonzero(found.sequence == k)) for k in range(len(shifts)))
    assert len(first.start) > 100
    for shift, other in zip(shifts[1:], others, strict=True):
        assert (other.start - shift).tolist() == first.start.tolist()
        assert other.structure.tolist() == first.structure.tolist()


def test_nothing_pairs_with_n():
    assert len(find_stem_loops(["N" * 10_000, "", "A" * 300], ANY_STEM).start) == 0
