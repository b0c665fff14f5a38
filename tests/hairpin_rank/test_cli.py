import io
import random

import numpy as np
import pytest

from commands import call, error_of, output_of, outside, records, rows
from mirscout.common.bases import as_rna
from mirscout.lscore.options import SHIPPED as L_MODELS
from samples import GENES, GENOME, HAIRPINS, fasta, genome_letters, mirror, random_rna

# miRBase 22 (public domain)
MATURES = "UGGAAUGUAAAGAAGUAUGUAU", "UUUGGUCCCCUUCAACCAGCUG"


def hairpins(gff3):
    return [record for record in records(gff3) if record["type"] == "pre_miRNA"]


def best(gff3, count):
    scored = (record for record in hairpins(gff3) if record["score"] != ".")
    return sorted(scored, key=lambda record: -float(record["score"]))[:count]


@pytest.fixture(scope="module")
def ranked(found_gff3):
    return output_of("hairpin-rank", found_gff3, "--genome", GENOME, "--expected-genes", 2)


def test_the_known_genes_come_first_with_their_cuts(ranked):
    first = sorted(best(ranked, 2), key=lambda record: record["start"])
    for gene, line, mature in zip(first, GENES.read_text().splitlines(), MATURES, strict=True):
        arms = [record for record in records(ranked) if record.get("Parent") == gene["ID"]]
        start, stop = map(int, line.split()[1:3])
        assert abs(arms[0]["start"] - 1 - start) + abs(arms[1]["end"] - stop) <= 2
        assert (gene["strand"], gene["likely_strand"]) == ("+", "+")
        assert [arm["role"] for arm in arms] == ["star", "mature"]
        assert arms[1]["seed"] in mature[:9]
        assert "seed of a known family (+" in gene["reasons"]
        assert float(gene["expected_precision"]) > 0.9
        mate = next(h for h in hairpins(ranked) if h["locus"] == gene["locus"] and h != gene)
        assert (mate["strand"], mate["likely_strand"]) == ("-", "+")


def test_records_keep_their_place_and_arms_are_in_the_genome(ranked, found_gff3, write):
    places = (
        [(h["ID"], h["start"], h["end"]) for h in hairpins(text)]
        for text in (ranked, found_gff3.read_text())
    )
    assert next(places) == next(places)
    outside("gt", "gff3validator", write(ranked, "ranked.gff3"))
    arms = [record for record in records(ranked) if record["type"] == "miRNA"]
    bed = "".join(f"a\t{a['start'] - 1}\t{a['end']}\t.\t0\t{a['strand']}\n" for a in arms)
    files = "-fi", write(fasta({"a": genome_letters()}), "g.fa"), "-bed", write(bed, "a.bed")
    cut = outside("bedtools", "getfasta", "-s", *files).split()[1::2]
    assert list(map(as_rna, cut)) == [arm["sequence"] for arm in arms]
    assert {len(arm["sequence"]) for arm in arms} >= {21, 22, 23}


def test_recall_rises_as_the_score_falls(ranked):
    recalls = [float(record["expected_recall"]) for record in best(ranked, 2000)]
    assert recalls == sorted(recalls)
    assert recalls[0] < 0.2 < 0.99 < recalls[-1]


def test_threads_a_piped_genome_and_a_second_run_change_nothing(ranked, write):
    genome = fasta({"chr20_slice": genome_letters().lower()})
    options = "--genome", "-", "--expected-genes", 2, "--threads", 3
    again = output_of("hairpin-rank", write(ranked), *options, stdin=genome)
    assert records(again) == records(ranked)


def test_the_least_score_only_filters(ranked, found_gff3):
    options = "--genome", GENOME, "--expected-genes", 2, "--min-score", 0
    kept = hairpins(output_of("hairpin-rank", found_gff3, *options))
    assert kept == [h for h in hairpins(ranked) if h["score"] == "." or float(h["score"]) >= 0]


def test_a_table_row_has_both_arms_and_bed_input_works(ranked):
    table = rows(output_of("hairpin-rank", GENES, "--genome", GENOME, "--format", "tsv"))
    assert table[0]["mature"] == MATURES[0]
    assert as_rna(genome_letters()[int(table[0]["5p_start"]) - 1 :]).startswith(table[0]["star"])
    assert [table[0][key] for key in ("guide", "likely_strand", "expected_precision")] == [
        "3p",
        "+",
        ".",
    ]


@pytest.mark.parametrize("through", ["cat", "lscore"])
def test_a_gene_annotated_from_cut_to_cut_scores_as_in_a_scan(ranked, write, through):
    given = GENES if through == "cat" else write(output_of(through, GENES, "--genome", GENOME))
    ours = best(output_of("hairpin-rank", given, "--genome", GENOME), 2)
    assert [h["end"] - h["start"] < 62 for h in ours] == [True, True]
    scanned = [float(h["score"]) for h in best(ranked, 2)]
    assert [float(h["score"]) for h in ours] == pytest.approx(scanned, abs=0.5)


def test_copies_lower_the_score(ranked, write):
    gene = best(ranked, 1)[0]
    around = gene["flank5"] + gene["sequence"] + gene["flank3"]
    genome = write(fasta({"a": genome_letters(), "b": "N".join([mirror(around)] * 99)}), "g.fa")
    (record,) = hairpins(output_of("hairpin-rank", "-", "--genome", genome, stdin=f">h\n{around}"))
    assert record["copies"] == "100.0"
    assert float(gene["score"]) - float(record["score"]) == pytest.approx(3, abs=0.01)
    assert "repeated in the genome (-3.0)" in record["reasons"]


def test_seeds_can_be_left_out():
    seeded, plain = (output_of("hairpin-rank", HAIRPINS, *more) for more in ([], ["--no-seeds"]))
    assert "seed of" in seeded
    assert "seed of" not in plain
    assert "seeds=False" in plain


def test_what_cannot_be_scored_stays_with_its_reason():
    odd = {"short": "ACGU", "flat": "A" * 60, "stub": "GGGGGGGGGGGGAAAACCCCCCCCCCCCAAAAA"}
    result = call("hairpin-rank", "-", "--format", "tsv", stdin=fasta(odd))
    assert [row["unscored"] for row in rows(result.stdout)] == ["too_short", "no_stem", "."]
    assert "2 unscored" in result.stderr
    stub = rows(result.stdout)[2]
    assert (stub["mature"], float(stub["score"]) < -5) == (".", True)
    assert "too ordinary" in stub["reasons"]
    assert "run hairpin-find first" in call("hairpin-rank", GENOME).stderr


def test_genomic_candidates_need_their_own_genome(found_gff3, write):
    assert "--no-context" in error_of("hairpin-rank", found_gff3, code=2)
    assert "copies" not in best(output_of("hairpin-rank", found_gff3, "--no-context"), 1)[0]
    assert "needs --genome" in error_of("hairpin-rank", HAIRPINS, "--expected-genes", 9, code=2)
    rng = random.Random(0)
    one, other = (fasta({"a": random_rna(rng, 2000, "ACGT")}) for _ in range(2))
    found = output_of("hairpin-find", "-", stdin=one)
    refusal = error_of("hairpin-rank", "-", "--genome", write(other), stdin=found, code=2)
    assert "not from the genome" in refusal


def test_bad_models_are_refused_by_name(model, write):
    stream = io.BytesIO()
    model.dump(stream)
    whole = stream.getvalue()
    assert "not for lscore" in error_of("lscore", HAIRPINS, "--model", write(whole))
    arrays = dict(np.load(io.BytesIO(whole)))
    arrays["scoring.trees.left"][0, 0, 0] = 999
    np.savez(stream := io.BytesIO(), **arrays)
    for content, cause in (
        ((L_MODELS / "metazoa.json").read_bytes(), "is a model for lscore"),
        (whole[:100_000], "truncated"),
        (stream.getvalue(), "do not fit together"),
    ):
        assert cause in error_of("hairpin-rank", HAIRPINS, "--model", write(content))
