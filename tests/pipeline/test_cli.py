import re

import pytest

from commands import call, error_of, output_of, outside, records, rows
from samples import GENES, GENOME, fasta, genome_letters, mirror

OPTIONS = "--min-score", -1, "--top", 30, "--expected-genes", 6


def files(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A genome of several jobs, scanned whole and in two shards."""
    folder, letters = tmp_path_factory.mktemp("runs"), genome_letters()
    genome = folder / "genome.fa"
    genome.write_text(fasta({"chr10": letters + mirror(letters), "chr2": letters}))
    output_of("mirscout", genome, "-o", folder / "whole", *OPTIONS)
    for number in (1, 2):
        output_of(
            "mirscout", genome, "-o", folder / str(number), "--shard", f"{number}/2", *OPTIONS
        )
    return folder


def test_the_readme_job_lists_the_known_genes(tmp_path):
    summary = call("mirscout", GENOME, "-o", tmp_path / "new/out").stderr
    out = files(tmp_path / "new/out")
    assert set(out) == {"candidates.gff3", "candidates.tsv", "hairpins.fa", "mature.fa"}
    table = rows(out["candidates.tsv"])
    assert re.search(r"score >= 2.5, at an expected recall of [78]\d%", summary)
    assert len(table) < 6
    for _, start, stop, _, _, strand in map(str.split, GENES.read_text().splitlines()):
        covers = (
            r["strand"] == strand and int(r["start"]) <= int(start) + 1 < int(stop) <= int(r["end"])
            for r in table[:2]
        )
        assert any(covers)
    outside("gt", "gff3validator", tmp_path / "new/out/candidates.gff3")


def test_the_files_agree_and_hold_the_best_record_of_each_locus(runs):
    out = files(runs / "whole")
    table = rows(out["candidates.tsv"])
    assert out["hairpins.fa"].splitlines()[1::2] == [row["sequence"] for row in table]
    arms = iter(out["mature.fa"].splitlines()[1::2])
    assert all({row["mature"], row["star"]} == {next(arms), next(arms)} for row in table)

    found, best = output_of("hairpin-find", runs / "genome.fa"), {}
    options = "--genome", runs / "genome.fa", "--min-score", -1
    for record in records(output_of("hairpin-rank", "-", *options, stdin=found)):
        if "reasons" in record:
            best[record["locus"]] = max(best.get(record["locus"], -9), float(record["score"]))
    assert len({row["locus"] for row in table}) == 30 < len(best)
    assert [float(row["score"]) for row in table] == sorted(best.values(), reverse=True)[:30]
    assert all(best[row["locus"]] == float(row["score"]) for row in table)
    l_scores = records(output_of("lscore", runs / "whole/candidates.gff3"))
    assert {(r["ID"], r["lscore_L"]) for r in l_scores if "lscore" in r} == {
        (row["id"], row["lscore_L"]) for row in table
    }


def test_gff3_is_in_natural_order(runs):
    places = [
        (int(r["seqid"][3:]), r["start"])
        for r in records(files(runs / "whole")["candidates.gff3"])
        if "locus" in r
    ]
    assert places == sorted(places)


def test_threads_and_a_piped_genome_change_nothing(runs, tmp_path):
    genome = (runs / "genome.fa").read_text()
    output_of("mirscout", "-", "-o", tmp_path, "--threads", 3, *OPTIONS, stdin=genome)
    assert files(tmp_path) == files(runs / "whole")


def test_gathered_shards_equal_the_whole_run(runs, tmp_path):
    output_of("mirscout", "--gather", runs / "2", runs / "1/candidates.gff3", "-o", tmp_path)
    assert files(tmp_path) == files(runs / "whole") != files(runs / "1")


def test_piped_shards_that_share_a_model_equal_the_whole_run(runs, tmp_path):
    output_of("hairpin-rank-train", runs / "genome.fa", "-o", tmp_path / "model")
    for number in "12":
        found = output_of("hairpin-find", runs / "genome.fa", "--shard", f"{number}/2")
        options = "--model", tmp_path / "model", "--expected-genes", 6, "-o", tmp_path / number
        output_of("hairpin-rank", "-", *options, stdin=found)
    shards = tmp_path / "1", tmp_path / "2"
    output_of("mirscout", "--gather", *shards, "-o", tmp_path / "out", *OPTIONS[:4])
    assert files(tmp_path / "out") == files(runs / "whole")


def test_gather_cannot_bring_back_what_the_shards_dropped(runs, tmp_path):
    for option in (("--top", 31), ("--min-score", -2)):
        shards = runs / "1", runs / "2"
        assert "cannot be" in error_of(
            "mirscout", "--gather", *shards, *option, "-o", tmp_path, code=2
        )


def test_gather_refuses_anything_but_all_shards_of_one_run(runs, found_gff3, write, tmp_path):
    def refusal(*shards):
        return error_of("mirscout", "--gather", *shards, "-o", tmp_path / "out")

    other = write(files(runs / "2")["candidates.gff3"].replace("max-loop=50", "max-loop=40"))
    assert "shard 2/2: is missing" in refusal(runs / "1")
    assert "give each once" in refusal(runs / "1", runs / "2", runs / "1")
    assert "max-loop is 40 here, 50 in" in refusal(runs / "1", other)
    output_of("mirscout", GENOME, "-o", tmp_path / "else", "--shard", "2/2", *OPTIONS)
    assert "fingerprint is" in refusal(runs / "1", tmp_path / "else")
    assert "is not from mirscout" in refusal(found_gff3)


def test_nothing_found_gives_valid_empty_files(tmp_path):
    assert call("mirscout", "-", "-o", tmp_path, stdin=">a\nNNNN\n").stderr.count("\n") == 1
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
    head = "".join(found_gff3.read_text().splitlines(True)[:50])
    scored = output_of("hairpin-rank", "-", "--genome", GENOME, stdin=head)
    assert scored.count("pre_miRNA") == 47
    assert "incomplete" in error_of("mirscout", "--gather", write(scored), "-o", tmp_path / "out")
