import json

import numpy as np
import pytest
from scipy import stats

from commands import call, error_of, output_of, records, rows
from mirscout.common.evaluation import folds_by_group
from mirscout.common.mirbase import family_by_name
from mirscout.lscore.fitting import fit, goodness
from mirscout.lscore.training import Recipe, kappa, train
from mirscout.lscore.validation import Trial, cross_validate, figures
from samples import HAIRPINS, mirna_dat

ORGANISMS = (
    "#organism\t#division\t#name\t#tree\t#NCBI-taxid\n"
    "hsa\tHSA\tHomo sapiens\tMetazoa;Mammalia;\t9606\n"
    "ath\tATH\tArabidopsis thaliana\tViridiplantae;\t3702\n"
)


@pytest.mark.parametrize("shape", [-5, 0, 2])
def test_fits_are_as_likely_as_scipys(shape):
    values = stats.skewnorm.rvs(shape, 10, 4, size=3000, random_state=1)
    ours = fit("Q", values)
    likelihood = stats.skewnorm.logpdf(values, ours.shape, ours.location, ours.scale).sum()
    assert likelihood >= stats.skewnorm.logpdf(values, *stats.skewnorm.fit(values)).sum() - 0.01
    assert goodness(ours, values).p > 0.01
    two_humps = np.concatenate([values, values + 20])
    assert goodness(fit("Q", two_humps), two_humps).p < 1e-10


def test_kappa_of_a_textbook_table():
    first, second = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [20, 5, 10, 15], axis=0).T
    assert kappa(first, second) == pytest.approx(0.4)


def test_auc_is_the_mann_whitney_statistic():
    rng = np.random.default_rng(1)
    trial = Trial(rng.integers(-5, 1, 200), rng.integers(-9, 1, 300))
    assert trial.auc() == pytest.approx(stats.mannwhitneyu(*trial).statistic / 200 / 300)


def test_selection_drops_weak_and_correlated_descriptors():
    rng = np.random.default_rng(2)

    def sample(shift):
        q, other, weak = rng.normal(size=(3, 4000))
        return {
            "Q": q + 2 * shift,
            "D": q + shift + 0.1 * weak,
            "polyA": other + 1.645 * shift,
            "polyC": weak,
        }

    model = train(
        sample(0), sample(1), Recipe(["Q", "D", "polyA", "polyC"], select=True, weights={"Q": 7})
    )
    assert {t.name: t.weight for t in model.terms} == pytest.approx(
        {"Q": 7, "polyA": (0.95 / 0.5) ** 0.5}, rel=0.05
    )


def test_a_family_is_never_tested_on_a_model_that_saw_it():
    names = ["hsa-mir-19b-1", "Mmu-Mir-19-P1", "cel-mir-190", "dme-let-7", "Hsa-Let-7-P2", "novel"]
    folds = folds_by_group([family_by_name(name) for name in names], 4)
    assert folds[0] == folds[1] and folds[3] == folds[4] and len(set(folds)) == 4
    known = {"Q": np.random.default_rng(3).normal(size=200) + np.repeat([0, 50], 100)}
    trials = cross_validate(known, None, Recipe(["Q"]), np.repeat([0, 1], 100))
    assert figures(trials)["sensitivity at L >= 0.0001"] == 0.5


def test_a_trained_model_scores_and_is_summarised(tmp_path, found_gff3):
    model, summary = tmp_path / "model.json", tmp_path / "summary.tsv"
    options = "--background", found_gff3, "--background-size", 200, "--select", "--folds", 3
    output_of(
        "lscore-train", HAIRPINS, *options, "--summary", summary, "-o", model, "--name", "my own"
    )
    assert (
        output_of("lscore-train", HAIRPINS, *options, "--name", "my own", "--threads", 2)
        == model.read_text()
    )
    content, table = json.loads(model.read_text()), rows(summary.read_text())
    assert len(table) == 28
    assert [r["descriptor"] for r in table if r["weight"] != "dropped"] == [
        d["name"] for d in content["descriptors"]
    ]
    assert content["training"]["cross_validation"]["AUC"] > 0.8
    scored = output_of("lscore", HAIRPINS, "--model", model)
    assert "model=my%20own" in scored
    assert np.median([float(record["score"]) for record in records(scored)]) > -1


def test_mirna_dat_and_fasta_give_the_same_model_of_a_taxon(write):
    words = HAIRPINS.read_text().split()
    entries = [
        (name[1:], letters, []) for name, letters in zip(words[::2], words[1::2], strict=True)
    ]
    options = "--organisms", write(ORGANISMS, "organisms.txt"), "--taxon", "mammalia", "--folds", 0
    model = output_of("lscore-train", write(mirna_dat(entries)), *options)
    assert model == output_of("lscore-train", HAIRPINS, *options)
    assert json.loads(model)["training"]["hairpins"] == HAIRPINS.read_text().lower().count(">hsa")
    assert "no taxon 'Aves'" in error_of("lscore-train", HAIRPINS, *options[:3], "Aves")


def test_weights_and_cutoff_are_the_users():
    options = "--descriptors", "q,SCS-di", "--unweighted", "--weight", "Q=2.5", "--cutoff", 0.95
    result = call("lscore-train", HAIRPINS, *options)
    model = json.loads(result.stdout)
    assert [(d["name"], d["weight"]) for d in model["descriptors"]] == [("Q", 2.5), ("SCS_di", 1.0)]
    assert model["cutoff"] == 0.95
    assert "fits are poor" in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("--select",),
        ("--taxon", "Hsa,Aves"),
        ("--weight", "Q=-1"),
        ("--weight", "Z=1"),
        ("--descriptors", "x"),
        ("--cutoff", 90),
    ],
)
def test_bad_options(arguments):
    error_of("lscore-train", HAIRPINS, *arguments, code=2)


def test_too_few_hairpins():
    assert "has 5 usable" in error_of(
        "lscore-train", "-", stdin="\n".join(HAIRPINS.read_text().split()[:10])
    )


def test_side_inputs_that_would_mislead_are_refused(found_gff3, write):
    filtered = write(output_of("lscore", found_gff3, "--min-score", 1e-4))
    assert "already filtered" in error_of("lscore-train", HAIRPINS, "--background", filtered)
    families = write("family\thairpin\nmir-1\tdme-mir-1\n")
    assert "lists none" in error_of("lscore-train", HAIRPINS, "--families", families)
