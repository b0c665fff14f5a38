import random
from collections import defaultdict
from itertools import pairwise

import pytest

from mirscout.common import scan
from mirscout.common.descriptors import describe
from mirscout.common.duplex import terminal_loop
from mirscout.common.finder import Finder, find_hairpins
from mirscout.common.scan import Scan, Shard
from mirscout.common.stem_rules import StemRules
from mirscout.common.stems import stems_of
from samples import GENES, GENOME, fasta, mirror, random_rna, real_letters, stem_loop


def centre(hairpin):
    inside = sum(terminal_loop(hairpin.structure)) / 2
    return hairpin.start + inside if hairpin.strand == "+" else hairpin.stop - inside


def loci(hairpins):
    grouped = defaultdict(list)
    for hairpin in hairpins:
        grouped[hairpin.attributes["locus"]].append(hairpin)
    return list(grouped.values())


@pytest.fixture(scope="module")
def letters():
    """Real sequence, and repeats in which everything ties."""
    rng, real = random.Random(1), real_letters().replace("T", "U")
    repeats = "AU" * 400, "N" * 700, stem_loop(rng, 24) * 20, "UUAGGC" * 100, random_rna(rng, 2000)
    return stem_loop(rng, 30) + real[:20_000] + "".join(repeats) + real[20_000:30_000]


@pytest.fixture
def genome(write, letters):
    return write(fasta({"a": letters, "tiny": "ACGU", "b": letters[:3000]}))


def test_known_genes_are_found_whole():
    hairpins = list(find_hairpins(GENOME))
    for _, start, stop, _, _, strand in map(str.split, GENES.read_text().splitlines()):
        start, stop = int(start), int(stop)
        (own,) = (
            h for h in hairpins if h.strand == strand and abs(centre(h) - (start + stop) / 2) < 10
        )
        assert own.start <= start and stop <= own.stop


def test_the_reverse_complement_gives_the_mirrored_result(write, letters):
    def view(hairpins, flipped):
        def place(h):
            return (
                (len(letters) - h.stop, h.strand == "-") if flipped else (h.start, h.strand == "+")
            )

        return sorted(
            sorted((*place(h), h.sequence, h.structure, h.flank5, h.flank3, h.score) for h in locus)
            for locus in loci(hairpins)
        )

    forward = view(find_hairpins(write(fasta({"a": letters}))), flipped=False)
    assert len(forward) > 300
    assert view(find_hairpins(write(fasta({"a": mirror(letters)}))), flipped=True) == forward


@pytest.mark.parametrize("job_bases", [500, 4001])
def test_jobs_threads_and_shards_change_nothing(genome, monkeypatch, job_bases):
    whole = list(find_hairpins(genome))
    monkeypatch.setattr(scan, "JOB_BASES", job_bases)
    assert list(find_hairpins(genome, threads=3)) == whole
    shards = [list(find_hairpins(genome, Finder(scan=Scan(shard=Shard(k, 3))))) for k in (1, 2, 3)]
    assert all(shards)
    joined = [hairpin for shard in shards for hairpin in shard]
    assert sorted(joined, key=lambda h: (h.seqid, h.start, h.stop, h.strand)) == whole


@pytest.mark.parametrize("seed", range(3))
def test_regions_select_from_the_whole_run(genome, write, letters, monkeypatch, seed):
    rng, whole = random.Random(seed), list(find_hairpins(genome))
    monkeypatch.setattr(scan, "JOB_BASES", 2500)
    starts = rng.sample(range(len(letters) - 3000), 15)
    regions = [(0, 50), *((start, start + rng.choice((0, 1, 60, 400, 3000))) for start in starts)]
    bed = write("".join(f"a\t{a}\t{b}\n" for a, b in regions) + "absent\t1\t2\n", "regions.bed")
    finder = Finder(scan=Scan(bed))
    expected = [h for h in whole if h.seqid == "a" and any(a <= centre(h) < b for a, b in regions)]
    assert list(find_hairpins(genome, finder)) == expected
    assert finder.scan.bases == len({k for a, b in regions for k in range(a, b)})
    assert finder.scan.regions_elsewhere == 1


def test_a_locus_has_one_near_record_for_each_strand(genome):
    hairpins = list(find_hairpins(genome))
    pairs = [locus for locus in loci(hairpins) if len(locus) > 1]
    assert len(pairs) > 100
    for first, second in pairs:
        assert first.strand != second.strand and abs(centre(first) - centre(second)) < 20
    for strand in "+-":
        centres = sorted(centre(h) for h in hairpins if (h.seqid, h.strand) == ("a", strand))
        assert min(b - a for a, b in pairwise(centres)) >= 20


@pytest.mark.parametrize(
    ("rule", "limit", "measure"),
    [
        ("min_length", 100, "length"),
        ("max_length", 60, "length"),
        ("max_loop", 4, "looplength"),
        ("min_pairs", 32, "pairs"),
        ("min_window_pairs", 20, "max_match_count"),
        ("max_bulge", 3, "largest_bulge"),
        ("min_match_ratio", 0.75, "match_ratio"),
        ("min_score", 25, "stability"),
    ],
)
def test_each_limit_holds_and_matters(genome, rule, limit, measure):
    def extreme(rules):
        hairpins = list(find_hairpins(genome, Finder(rules)))
        values = describe(
            stems_of(hairpins)[1], ["looplength", "max_match_count", "largest_bulge", "match_ratio"]
        )
        values["length"] = [len(h.sequence) for h in hairpins]
        values["pairs"] = [h.structure.count("(") for h in hairpins]
        values["stability"] = [float(h.score) for h in hairpins]
        return min(sign * value for value in values[measure])

    sign = 1 if rule.startswith("min") else -1
    assert extreme(StemRules()) < sign * limit <= extreme(StemRules(**{rule: limit}))


def test_lower_case_counts_only_when_asked(write, letters):
    upper = list(find_hairpins(write(fasta({"a": letters}))))
    masked = write(fasta({"a": letters[:9000].lower().replace("u", "t") + letters[9000:]}))
    assert list(find_hairpins(masked)) == upper
    assert list(find_hairpins(masked, Finder(skip_masked=True))) == [
        h for h in upper if h.start + h.stop >= 18_000
    ]
