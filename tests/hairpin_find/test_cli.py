import pytest

from commands import error_of, output_of, outside, records, rows
from samples import GENOME, fasta, genome_letters


def test_gff3_is_valid(found_gff3):
    outside("gt", "gff3validator", "-typecheck", "so", found_gff3)


def test_all_formats_hold_what_bedtools_cuts_from_the_genome(write, tmp_path, found_gff3):
    for name in ("out.bed", "out.fa", "out.tsv"):
        output_of("hairpin-find", GENOME, "-o", tmp_path / name)
    genome = write(fasta({"chr20_slice": genome_letters()}))
    found = records(found_gff3.read_text())
    sequences = [record["sequence"] for record in found]
    for places in (found_gff3, tmp_path / "out.bed"):
        cut = outside("bedtools", "getfasta", "-s", "-tab", "-fi", genome, "-bed", places)
        assert cut.replace("T", "U").split()[1::2] == sequences
    assert (tmp_path / "out.fa").read_text().splitlines()[1::2] == sequences
    table = [
        (r["id"], int(r["start"]), int(r["end"]), r["score"])
        for r in rows((tmp_path / "out.tsv").read_text())
    ]
    assert table == [(r["ID"], r["start"], r["end"], r["score"]) for r in found]
    scores = {int(line.split()[4]) for line in (tmp_path / "out.bed").read_text().splitlines()}
    assert 0 <= min(scores) < max(scores) <= 1000


def test_each_option_reaches_the_header():
    options = {
        "min-length": 50,
        "max-length": 120,
        "max-loop": 20,
        "min-pairs": 18,
        "min-window-pairs": 16,
    }
    options |= {"max-bulge": 9, "min-match-ratio": 0.5, "min-score": 20.5, "shard": "1/2"}
    arguments = [f"--{name}={value}" for name, value in options.items()]
    header = output_of("hairpin-find", "-", *arguments, "--skip-masked", stdin=">a\nA\n").split()
    assert {*(argument[2:] for argument in arguments), "skip-masked=True"} <= set(header)


@pytest.mark.parametrize(
    "arguments",
    [
        ("--shard", "0/2"),
        ("--shard", "3/2"),
        ("--shard", "x"),
        ("--min-score", "nan"),
        ("--max-length", 161),
        ("--max-length", 40),
    ],
)
def test_bad_options(arguments):
    assert arguments[0][2:] in error_of("hairpin-find", GENOME, *arguments, code=2)


def test_regions_under_another_name(write):
    regions = write("20\t51000\t52000\n")
    assert "'20' here, 'chr20_slice' there" in error_of(
        "hairpin-find", GENOME, "--regions", regions
    )
    aliases = write("chr20_slice\t20\n", "aliases")
    found = records(output_of("hairpin-find", GENOME, "--regions", regions, "--seqid-map", aliases))
    assert found and all(50_840 < record["start"] < 52_000 for record in found)
