"""Training on synthetic precursors, in which the signal is known."""

import json
import random

import numpy as np
import pytest
from scipy.stats import entropy

from commands import call, error_of, output_of, rows
from mirscout.common.candidates import whole_hairpin
from mirscout.common.hairpin import Arm
from mirscout.maturebayes.training import divergence, examples, search
from mirscout.maturebayes.training_set import place_matures
from mirscout.maturebayes.windows import Precursors
from samples import fasta, mirna_dat, mirror, random_rna


def synthetic(count, seed, flanks=(3, 15)):
    """Name, precursor and the start of a 5p mature that begins with U and has G at position 6."""
    rng = random.Random(seed)
    for number in range(count):
        lower = random_rna(rng, rng.randint(*flanks), "ACGU")
        upper = "U" + random_rna(rng, 4, "AC") + "G" + random_rna(rng, rng.randint(16, 22), "ACGU")
        yield f"xyz-mir-{number}", lower + upper + "AACAACAA" + mirror(lower + upper), len(lower)


def as_records(genes):
    hairpins = []
    for name, letters, start in genes:
        hairpins.append(whole_hairpin(name, letters))
        hairpins[-1].arms = (Arm(start, start + 22, ".", {}),)
    return hairpins


@pytest.fixture
def files(write):
    def files(genes):
        hairpins = write(fasta({name: letters for name, letters, _ in genes}), "hairpin.fa")
        matures = {
            f"{name}-5p": letters[start : start + 22].replace("U", "T")
            for name, letters, start in genes
        }
        decoys = {
            f"abc{name[3:]}": letters[start + 1 : start + 23] for name, letters, start in genes
        }
        return hairpins, "--mature", write(fasta(matures | decoys), "mature.fa")

    return files


def test_ten_negatives_come_from_the_arm_of_each_mature():
    hairpins = as_records(synthetic(50, 1, flanks=(12, 20)))
    precursors = Precursors(hairpins)
    data = examples(precursors, hairpins, 22, seed=0)
    assert data.windows.start[data.is_mature].tolist() == [h.arms[0].start for h in hairpins]
    assert np.bincount(data.windows.hairpin).tolist() == [11] * 50
    assert not data.windows.arm.any()
    assert (
        data.windows.start.tolist()
        != examples(precursors, hairpins, 22, seed=1).windows.start.tolist()
    )


def test_divergence_is_the_mean_of_both_directions():
    counts = np.array([[500, 300, 190], [9, 59, 29]])
    negative, positive = counts[0] + 10, counts[1] + 1
    both = entropy(negative, positive, base=2), entropy(positive, negative, base=2)
    assert divergence(counts) == pytest.approx(np.mean(both))


def test_cross_validation_finds_nothing_where_there_is_nothing():
    rng, hairpins = random.Random(2), as_records(synthetic(300, 2))
    precursors = Precursors(hairpins)
    windows = precursors.windows(22)
    for number, hairpin in enumerate(hairpins):
        start = int(rng.choice(windows.start[(windows.hairpin == number) & (windows.arm == 0)]))
        hairpin.arms = (Arm(start, start + 22, ".", {}),)
    assert search(precursors, hairpins, np.arange(300) % 10)[0].auc < 0.6


def test_the_planted_signal_is_ranked_first_and_predicts_new_precursors(files, tmp_path):
    model, ranking, distances = (tmp_path / name for name in ("model", "ranking", "distances"))
    given = files(list(synthetic(300, 3)))
    output_of(
        "maturebayes-train", *given, "-o", model, "--ranking", ranking, "--distances", distances
    )
    assert output_of("maturebayes-train", *given, "--threads", 2) == model.read_text()
    assert json.loads(model.read_text())["training"]["matures"] == 300
    positions = rows(ranking.read_text())
    assert len(positions) == 40
    assert {(r["position"], r["selected"]) for r in positions[:2]} == {
        ("mature_1", "yes"),
        ("mature_6", "yes"),
    }
    seen = {
        int(r["distance"]): int(r["matures"])
        for r in rows(distances.read_text())
        if r["arm"] == "5p"
    }
    assert sum(seen.values()) == 300 and sum(seen[d] for d in range(21, 30)) > 290
    new = list(synthetic(50, 4))
    table = output_of(
        "maturebayes",
        "-",
        "--model",
        model,
        "--arm",
        "5p",
        "--format",
        "tsv",
        stdin=fasta({n: s for n, s, _ in new}),
    )
    assert (
        sum(
            int(row["start"]) == start + 1
            for row, (*_, start) in zip(rows(table), new, strict=True)
        )
        >= 48
    )


def test_mirna_dat_gives_only_experimental_matures_of_the_species(files, write):
    genes, others = list(synthetic(60, 5)), list(synthetic(20, 6))
    entries = [
        (name, letters, [(start, "experimental"), (start + 5, "not_experimental")])
        for name, letters, start in genes
    ]
    entries += [
        (f"abc{name[3:]}", letters, [(start, "experimental")]) for name, letters, start in others
    ]
    model = output_of("maturebayes-train", write(mirna_dat(entries)), "--taxon", "xyz")
    assert model == output_of("maturebayes-train", *files(genes), "--taxon", "xyz")


def test_flanks_of_fixed_length_are_varied(files):
    result = call("maturebayes-train", *files(list(synthetic(200, 7, flanks=(0, 0)))))
    assert "have been varied" in result.stderr
    ratios = json.loads(result.stdout)["positions"].get("-1", {"5p": {"noValue": 0}})
    assert ratios["5p"]["noValue"] < 0.5


def test_the_search_keeps_the_best_and_arms_can_be_fitted_apart(files):
    options = "--window", "20,22", "--flank", "0,5", "--by-arm"
    model = json.loads(output_of("maturebayes-train", *files(list(synthetic(100, 8))), *options))
    tried = model["training"]["cross_validated_auc"]
    assert len(tried) == 4
    assert tried[f"window {model['window']}, flank {model['flank']}"] == max(tried.values())
    assert model["positions"]["0"]["5p"]["UM"] > 0.3 and model["positions"]["0"]["3p"]["UM"] == 0


def test_large_families_can_be_capped(files):
    genes = [(f"xyz-mir-{k % 40}-{k}", *gene[1:]) for k, gene in enumerate(synthetic(120, 9))]
    training = json.loads(output_of("maturebayes-train", *files(genes), "--per-family", 2))[
        "training"
    ]
    assert (training["families"], training["hairpins"]) == (40, 80)


def test_refusals(files):
    given = files(list(synthetic(10, 10)))
    assert "--mature" in error_of("maturebayes-train", given[0])
    assert "too many for a mature" in error_of("maturebayes-train", given[0], "--mature", given[0])
    assert "has 10 usable" in error_of("maturebayes-train", *given)
    assert "--window" in error_of("maturebayes-train", *given, "--window", "22,x", code=2)


@pytest.mark.parametrize("prefix", ["", "pre-"])
def test_names_without_a_species_take_any_mature(write, prefix):
    ((name, letters, start),) = synthetic(1, 11)
    hairpin = whole_hairpin(prefix + name[4:], letters)
    place_matures([hairpin], write(fasta({"cel-miR-1": letters[start : start + 22]})))
    assert [arm.start for arm in hairpin.arms] == [start]
