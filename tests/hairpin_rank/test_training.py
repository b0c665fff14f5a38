import numpy as np
import pytest

from commands import call, error_of, output_of, records
from mirscout.common.bases import encode
from mirscout.common.shuffling import shuffles
from mirscout.hairpin_rank.model import Model
from samples import GENOME, HAIRPINS, fasta, genome_letters, real_letters

QUICK = "--steps", 150, "--threads", 2


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """The slice among enough of its shuffles to refit on, and the model refitted to that."""
    folder = tmp_path_factory.mktemp("large")
    rows = shuffles(encode([real_letters()]).data, 36)
    others = rows.tobytes().translate(b"NACGT".ljust(256)).decode()
    (folder / "genome.fa").write_text(fasta({"chr20_slice": genome_letters(), "other": others}))
    summary = call("hairpin-rank-train", folder / "genome.fa", "-o", folder / "model").stderr
    assert "refitted to the genome (2," in summary
    return folder


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    """Real hairpins with model-labelled arms, as two made-up species."""
    lines = HAIRPINS.read_text().split()
    named = {f"{('aaa', 'bbb')[k % 4 == 0]}-mir-{k}": text for k, text in enumerate(lines[1::2])}
    path = tmp_path_factory.mktemp("known") / "genes.gff3"
    output_of("hairpin-rank", "-", "-o", path, stdin=fasta(named))
    return path


def test_a_refit_is_the_same_in_the_trainer_and_for_a_region(large, found_gff3, model):
    shared = output_of("hairpin-rank", found_gff3, "--model", large / "model", "--min-score", 0)
    options = "--genome", large / "genome.fa", "--min-score", 0, "--threads", 2
    assert output_of("hairpin-rank", found_gff3, *options) == shared
    assert "context=refitted" in shared
    refitted = Model.load(large / "model")
    assert not np.array_equal(refitted.scoring.trees.value, model.scoring.trees.value)
    scores = {r["start"]: float(r["score"]) for r in records(shared) if "reasons" in r}
    first, second = sorted(sorted(scores, key=scores.get)[-2:])
    assert (first // 100, second // 100) == (515, 621)


def test_a_small_genome_keeps_the_trees(tmp_path, model):
    assert (
        "too small for a refit"
        in call("hairpin-rank-train", GENOME, "-o", tmp_path / "model").stderr
    )
    trees = Model.load(tmp_path / "model").scoring.trees
    assert np.array_equal(trees.value, model.scoring.trees.value)
    assert "already" in error_of(
        "hairpin-rank-train", GENOME, "--model", tmp_path / "model", code=2
    )


def test_training_from_scratch_learns_and_excludes(known, tmp_path):
    options = "--known", known, "--exclude-taxon", "bbb", "--name", "mine", *QUICK
    summary = call("hairpin-rank-train", GENOME, *options, "-o", tmp_path / "model").stderr
    assert "32 excluded_taxon" in summary
    theirs = [r for r in records(known.read_text()) if r["seqid"].startswith("bbb")]
    ours = output_of("hairpin-rank", known, "--model", tmp_path / "model")
    assert "model=mine" in ours
    starts = {r["ID"]: r["start"] for r in records(ours)}
    errors = [abs(starts[r["ID"]] - r["start"]) for r in theirs if r["type"] == "miRNA"]
    assert np.mean(np.array(errors) <= 2) > 0.4

    only_theirs = known.with_name("without.gff3")
    lines = known.read_text().splitlines(True)
    only_theirs.write_text("".join(line for line in lines if not line.startswith("bbb")))
    output_of("hairpin-rank-train", GENOME, "--known", only_theirs, *QUICK, "-o", tmp_path / "m")
    assert Model.load(tmp_path / "m").fingerprint() == Model.load(tmp_path / "model").fingerprint()


def test_the_trainer_names_what_it_lacks(known, write, tmp_path):
    def refusal(genome, *options, code=1):
        return error_of("hairpin-rank-train", genome, "-o", tmp_path / "m", *options, code=code)

    assert "needs --known" in refusal(GENOME, "--exclude-taxon", "hsa", code=2)
    assert "marks no mature" in refusal(GENOME, "--known", HAIRPINS)
    assert "background needs" in refusal(write(">a\nACGT\n"), "--known", known)
    assert "needs --organisms" in refusal(
        GENOME, "--known", known, "--exclude-taxon", "Aves", code=2
    )
    assert "training needs 30" in refusal(GENOME, "--known", known, "--exclude-taxon", "aaa,bbb")
    assert not (tmp_path / "m").exists()
