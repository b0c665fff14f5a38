import math

import pytest

from commands import call, output_of, outside, records, rows
from mirscout.lscore.model import Model
from mirscout.lscore.scorer import power_of_ten
from samples import GENES, GENOME, HAIRPINS, fasta


@pytest.fixture(scope="module")
def scored(found_gff3):
    return output_of("lscore", "-", stdin=found_gff3.read_text())


def test_records_pass_through_with_their_score_added(found_gff3, scored, write):
    before, after = records(found_gff3.read_text()), records(scored)
    for old, new in zip(before, after, strict=True):
        assert (old | {"score": new["lscore"]}).items() <= new.items()
        assert float(new["lscore_L"]) == pytest.approx(10 ** float(new["score"]), rel=0.01)
        assert ("lscore_penalties" in new) == (float(new["score"]) < 0)
    assert scored.splitlines()[:3] == found_gff3.read_text().splitlines()[:3]
    outside("gt", "gff3validator", write(scored))


def test_threads_change_nothing(found_gff3, scored):
    assert output_of("lscore", found_gff3, "--threads", 3) == scored


@pytest.mark.parametrize("least", [1e-4, 0.05, 1])
def test_min_score_is_in_l_and_only_filters(found_gff3, scored, least):
    expected = [r for r in records(scored) if float(r["score"]) >= math.log10(least)]
    assert 0 < len(expected) < 1000
    assert records(output_of("lscore", found_gff3, "--min-score", least)) == expected


def test_the_table_explains_the_score():
    weights = {term.name: term.weight for term in Model.load().terms}
    table = [
        r
        for r in rows(output_of("lscore", HAIRPINS, "--format", "tsv"))
        if -20 < float(r["score"]) < -0.1
    ]
    assert len(table) > 30
    for row in table:
        costs = {
            name: weight * math.log10(float(row[f"{name}_S"])) for name, weight in weights.items()
        }
        assert sum(costs.values()) == pytest.approx(float(row["score"]), abs=0.01)
        name, cost = row["lscore_penalties"].split(",")[0].split(":")
        assert costs[name] == pytest.approx(min(costs.values()), abs=1e-3)
        assert costs[name] == pytest.approx(float(cost), rel=0.02)
        assert float(row["dP_S"]) == pytest.approx(min(float(row["dP_cdf"]) / 0.1, 1), rel=2e-3)


def test_a_hairpin_scores_the_same_from_fasta_and_from_coordinates(found_gff3, scored, write):
    best = [r for r in records(scored) if float(r["score"]) > -1]
    bed = write(
        "".join(f"{r['seqid']}\t{r['start'] - 1}\t{r['end']}\t.\t0\t{r['strand']}\n" for r in best)
    )
    as_fasta = records(
        output_of("lscore", "-", stdin=fasta({r["ID"]: r["sequence"] for r in best}))
    )
    as_bed = records(output_of("lscore", bed, "--genome", GENOME))
    assert len(best) > 10
    assert (
        [r["score"] for r in as_fasta] == [r["score"] for r in as_bed] == [r["score"] for r in best]
    )
    assert [r["ID"] for r in as_bed] == [r["ID"] for r in best]


def test_the_papers_other_models_are_milder():
    def scores(*options):
        return sum(
            float(r["score"])
            for r in records(output_of("lscore", GENES, "--genome", GENOME, *options))
        )

    assert scores() < scores("--unweighted") < scores("--unweighted", "--cutoff", 0.95)


def test_unscored_records_stay_and_are_counted():
    hairpins = fasta(
        {"short": "ACGU", "flat": "A" * 70, "good": HAIRPINS.read_text().split()[1], "n": "N" * 70}
    )
    result = call("lscore", "-", "--min-score", 1e-300, stdin=hairpins)
    found = [(r["seqid"], r["score"] == ".", r.get("unscored")) for r in records(result.stdout)]
    assert found == [
        ("short", True, "too_short"),
        ("flat", True, "no_stem"),
        ("good", False, None),
        ("n", True, "no_stem"),
    ]
    assert "3 unscored (2 no_stem, 1 too_short)" in result.stderr
    table = rows(output_of("lscore", "-", "--format", "tsv", stdin=hairpins))
    assert [row["unscored"] for row in table] == ["too_short", "no_stem", ".", "no_stem"]
    assert output_of("lscore", "-", "--format", "bed", stdin=hairpins).count("\n") == 1


def test_l_is_written_even_where_a_float_underflows():
    assert [power_of_ten(x) for x in (0, -2, -1000.30103)] == ["1", "0.01", "5e-1001"]


@pytest.mark.parametrize("kind", ["gff3", "bed", "fasta", "tsv"])
def test_names_from_bed_are_kept(kind):
    assert "Hsa-Mir-1-P3" in output_of("lscore", GENES, "--genome", GENOME, "--format", kind)
