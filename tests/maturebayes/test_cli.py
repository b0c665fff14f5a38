import pytest

from commands import call, error_of, output_of, outside, records, rows
from samples import GENES, GENOME, HAIRPINS, fasta, genome_letters


@pytest.fixture(scope="module")
def scored(found_gff3):
    return output_of("lscore", found_gff3, "--min-score", 1e-4)


def of_type(kind, gff3):
    return [record for record in records(gff3) if record["type"] == kind]


def test_arms_are_in_genome_coordinates_in_every_format(scored, write):
    results = {
        kind: output_of(
            "maturebayes", "-", "--arm", "duplex", "--top", 2, "--format", kind, stdin=scored
        )
        for kind in ("gff3", "bed", "fasta", "tsv")
    }
    outside("gt", "gff3validator", "-typecheck", "so", write(results["gff3"]))
    arms, genome = (
        of_type("miRNA", results["gff3"]),
        write(fasta({"chr20_slice": genome_letters()}), "g.fa"),
    )
    assert {arm["strand"] for arm in arms} == {"+", "-"}
    assert len({arm["ID"] for arm in arms}) == len(arms) == 4 * len(records(scored))
    cut = outside(
        "bedtools", "getfasta", "-s", "-tab", "-fi", genome, "-bed", write(results["bed"])
    )
    sequences = cut.replace("T", "U").split()[1::2]
    assert [arm["sequence"] for arm in arms] == results["fasta"].splitlines()[1::2] == sequences
    for row, arm in zip(rows(results["tsv"]), arms, strict=True):
        assert (row["id"], int(row["start"]), row["hairpin"]) == (
            arm["ID"],
            arm["start"],
            arm["Parent"],
        )
        assert (
            row["seed"]
            == row["hairpin_sequence"][int(row["start_in_hairpin"]) :][:7]
            == arm["sequence"][1:8]
        )


def test_the_known_genes_get_their_matures(scored):
    starts = {
        arm["start"]
        for arm in of_type("miRNA", output_of("maturebayes", "-", stdin=scored))
        if arm["strand"] == "+"
    }
    for line in GENES.read_text().splitlines():
        _, start, stop, *_ = line.split()
        for true in (int(start) + 1, int(stop) - 21):  # these genes are given from cut to cut
            assert min(abs(found - true) for found in starts) <= 2


def test_parents_are_left_alone_and_new_arms_replace_old(scored):
    first = output_of("maturebayes", "-", "--top", 3, "--model", "paper", stdin=scored)
    assert of_type("pre_miRNA", first) == [r | {"arms_by": "maturebayes"} for r in records(scored)]
    again = output_of("maturebayes", "-", stdin=first)
    assert records(again) == records(output_of("maturebayes", "-", stdin=scored))


def test_lscore_passes_arms_through_and_scores_as_without_them():
    with_arms = output_of("maturebayes", HAIRPINS)
    scored = output_of("lscore", "-", stdin=with_arms)
    assert of_type("miRNA", scored) == of_type("miRNA", with_arms) != []
    direct = records(output_of("lscore", HAIRPINS))
    assert [r["score"] for r in of_type("pre_miRNA", scored)] == [r["score"] for r in direct]


def test_threads_change_nothing(found_gff3):
    assert output_of("maturebayes", found_gff3, "--threads", 3) == output_of(
        "maturebayes", found_gff3
    )


def test_min_score_keeps_arms_and_their_hairpins():
    every, result = (
        output_of("maturebayes", HAIRPINS),
        call("maturebayes", HAIRPINS, "--min-score", 0.5),
    )
    arms = [arm for arm in of_type("miRNA", every) if float(arm["score"]) >= 0.5]
    assert of_type("miRNA", result.stdout) == arms != []
    assert {r["ID"] for r in of_type("pre_miRNA", result.stdout)} == {arm["Parent"] for arm in arms}
    assert "hairpins below --min-score" in result.stderr


def test_a_hairpin_without_arms_keeps_a_row_with_the_reason():
    result = call("maturebayes", "-", "--format", "tsv", stdin=">flat\n" + "A" * 70)
    assert [(r["seqid"], r["score"], r["unscored"]) for r in rows(result.stdout)] == [
        ("flat", ".", "no_stem")
    ]
    assert "1 unscored (1 no_stem)" in result.stderr


def test_another_commands_model_is_refused(write):
    model = write(output_of("lscore-train", HAIRPINS, "--folds", 0))
    assert "for lscore, not for maturebayes" in error_of("maturebayes", HAIRPINS, "--model", model)


def test_a_hairpin_that_is_not_in_the_genome_keeps_its_arms_down_a_pipe(write):
    foreign = write(
        "chr20_slice\t.\tpre_miRNA\t51519\t51579\t.\t+\t.\tID=a;Name=mir-1\n"
        "track\t.\tpre_miRNA\t1\t80\t.\t+\t.\tID=b\n"
        "track\t.\tmiRNA\t5\t26\t.\t+\t.\tID=curated;Parent=b\n"
    )
    first = output_of("maturebayes", foreign, "--genome", GENOME)
    again = output_of("maturebayes", "-", stdin=first)
    assert [arm["ID"] for arm in of_type("miRNA", again)] == ["a:5p", "a:3p", "curated"]
    bed = output_of("maturebayes", "-", "--format", "bed", stdin=first)
    assert bed.split()[3::6] == ["mir-1-5p", "mir-1-3p"]
