import pytest

from commands import error_of, output_of, outside, records, rows
from mirscout.common.finder import Finder
from mirscout.lscore.model import Model
from mirscout.lscore.scorer import Scorer
from mirscout.pipeline import results
from mirscout.pipeline.discover import discover
from samples import GENES, GENOME, fasta, genome_letters, mirror


def files(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A genome of several jobs, scanned whole and in two shards."""
    folder, letters = tmp_path_factory.mktemp("runs"), genome_letters()
    genome = folder / "genome.fa"
    genome.write_text(fasta({"chr10": letters + mirror(letters), "chr2": letters}))
    output_of("mirscout", genome, "-o", folder / "whole")
    for number in (1, 2):
        output_of("mirscout", genome, "-o", folder / str(number), "--shard", f"{number}/2")
    return folder


def test_the_readme_job_equals_the_pipe_and_finds_the_known_genes(tmp_path, found_gff3):
    output_of("mirscout", GENOME, "-o", tmp_path / "new/out")
    out = files(tmp_path / "new/out")
    assert set(out) == {"candidates.gff3", "candidates.tsv", "hairpins.fa"}
    assert out["candidates.gff3"] == output_of("lscore", found_gff3, "--min-score", 1e-4)
    table = rows(out["candidates.tsv"])
    scores = [float(row["score"]) for row in table]
    assert scores == sorted(scores, reverse=True)
    assert out["hairpins.fa"].splitlines()[1::2] == [row["sequence"] for row in table]
    for _, start, stop, _, _, strand in map(str.split, GENES.read_text().splitlines()):
        covers = (
            r["strand"] == strand and int(r["start"]) <= int(start) + 1 < int(stop) <= int(r["end"])
            for r in table[:25]
        )
        assert any(covers)
    outside("gt", "gff3validator", tmp_path / "new/out/candidates.gff3")


def test_gff3_is_in_natural_order(runs):
    places = [
        (int(r["seqid"][3:]), r["start"]) for r in records(files(runs / "whole")["candidates.gff3"])
    ]
    assert places == sorted(places)


def test_threads_and_spilling_to_disk_change_nothing(runs, tmp_path, monkeypatch):
    monkeypatch.setattr(results, "_IN_MEMORY", 1000)
    discover(runs / "genome.fa", tmp_path, Finder(), Scorer(min_score=1e-4), threads=3)
    assert files(tmp_path) == files(runs / "whole")


def test_gathered_shards_equal_the_whole_run(runs, tmp_path):
    output_of("mirscout", "--gather", runs / "2", runs / "1/candidates.gff3", "-o", tmp_path)
    assert files(tmp_path) == files(runs / "whole") != files(runs / "1")


def test_gather_takes_the_settings_of_piped_shards(found_gff3, write, tmp_path):
    model = write(Model.load("mammalia").dump().replace('"mammalia"', '"mine"'), "model.json")
    options = "--model", model, "--cutoff", 0.95, "--unweighted", "--min-score", 0.1
    shard = write(output_of("lscore", found_gff3, *options))
    assert "'mine'; give that as --model" in error_of(
        "mirscout", "--gather", shard, "-o", tmp_path / "out"
    )
    output_of("mirscout", "--gather", shard, "-o", tmp_path / "out", "--model", model)
    assert files(tmp_path / "out")["candidates.gff3"] == shard.read_text()


def test_gather_refuses_anything_but_all_shards_of_one_run(runs, found_gff3, write, tmp_path):
    def refusal(*shards):
        return error_of("mirscout", "--gather", *shards, "-o", tmp_path / "out")

    other = write(files(runs / "2")["candidates.gff3"].replace("max-loop=50", "max-loop=40"))
    assert "shard 2/2: is missing" in refusal(runs / "1")
    assert "give each once" in refusal(runs / "1", runs / "2", runs / "1")
    assert "max-loop is 40 here, 50 in" in refusal(runs / "1", other)
    assert "is not from mirscout" in refusal(found_gff3)


def test_nothing_found_gives_valid_empty_files(tmp_path):
    output_of("mirscout", "-", "-o", tmp_path, stdin=">a\nNNNN\n")
    out = files(tmp_path)
    assert (records(out["candidates.gff3"]), rows(out["candidates.tsv"]), out["hairpins.fa"]) == (
        [],
        [],
        "",
    )


def test_a_failed_run_leaves_no_results(tmp_path):
    assert "protein" in error_of("mirscout", "-", "-o", tmp_path, stdin=">a\nACGT\n>p\nMEEPQ\n")
    assert files(tmp_path) == {}


def test_gather_refuses_a_shard_that_was_cut_short_at_any_stage(found_gff3, write, tmp_path):
    scored = output_of("lscore", "-", stdin="".join(found_gff3.read_text().splitlines(True)[:50]))
    assert len(records(scored)) == 47
    assert "incomplete" in error_of("mirscout", "--gather", write(scored), "-o", tmp_path / "out")
