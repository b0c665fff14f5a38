import random
from collections import Counter

import pytest

from commands import outside
from mirscout.common import gff3
from mirscout.common.candidates import read_candidates
from mirscout.common.errors import DataError
from mirscout.common.hairpin import Arm, Hairpin
from mirscout.common.source import open_source
from samples import fasta, mirror, random_rna, real_letters

BED = "one\t100\t180\tfirst\t0\t+\ntwo\t10\t90\tsecond\t0\t-\n"
MIRBASE = """##gff-version 3
one\t.\tmiRNA\t106\t127\t.\t+\t.\tID=MIMAT1;Name=x-5p;Derives_from=MI1
one\t.\tgene\t1\t500\t.\t+\t.\tID=g
one\t.\tmiRNA_primary_transcript\t101\t180\t.\t+\t.\tID=MI1;Name=x%2Cy;Parent=g;Alias=a,b
"""


@pytest.fixture
def genome(write):
    return write(fasta({"one": real_letters()[:500], "two": real_letters()[500:1000]}), "genome.fa")


def read(path, *others):
    with open_source(path) as source:
        return list(read_candidates(source, *others))


def test_sequences_and_flanks_are_those_of_bedtools(write, genome):
    rng = random.Random(1)
    starts = [0, 420, *rng.sample(range(1, 420), 30)]
    bed = write("".join(f"two\t{a}\t{a + 80}\t.\t0\t{rng.choice('+-')}\n" for a in starts))
    cut = outside("bedtools", "getfasta", "-s", "-tab", "-fi", genome, "-bed", bed).split()[1::2]
    hairpins, letters = read(bed, genome), real_letters()[500:1000].replace("T", "U")
    assert [h.sequence for h in hairpins] == [sequence.replace("T", "U") for sequence in cut]
    for h in hairpins:
        around = letters[max(h.start - 30, 0) : h.stop + 30]
        assert h.flank5 + h.sequence + h.flank3 == (around if h.strand == "+" else mirror(around))


@pytest.mark.parametrize(
    "content",
    [
        "browser position one:1-9\ntrack name=x\n# note\n\n" + BED,
        BED.replace("\n", "\r\n").rstrip(),
        BED.replace("\t", "  "),
        "\ufeff" + BED.replace("\n", "\t\t\n"),
    ],
)
def test_bed_as_people_save_it(write, genome, content):
    assert read(write(content), genome) == read(write(BED), genome)


def test_bed_without_a_strand_gives_both(write, genome):
    assert [h.id for h in read(write("one\t0\t80\none\t0\t80\tx\t0\t+\n"), genome)] == [
        "one:1-80:+",
        "one:1-80:-",
        "one:1-80:+.2",
    ]


@pytest.mark.parametrize("tail", ["", "##FASTA\n>one\nACGT\n"])
def test_anyone_elses_gff3_keeps_ids_attributes_and_arms(write, genome, tail):
    skipped = Counter()
    (hairpin,) = read(write(MIRBASE + tail), genome, None, skipped)
    assert (hairpin.id, hairpin.start, hairpin.stop) == ("MI1", 100, 180)
    assert hairpin.attributes == {"Name": "x%2Cy", "Alias": "a,b"}
    assert hairpin.arms == (Arm(105, 127, ".", {"ID": "MIMAT1", "Name": "x-5p"}, "."),)
    assert skipped == {"gene": 1}


@pytest.mark.parametrize(
    "aliases", ["one\t1\ntwo\t2\n", "# ucsc\tensembl\n1\tone\tensembl\n2\ttwo\tensembl\n"]
)
def test_other_sequence_names_need_a_map(write, genome, aliases):
    bed = write(BED.replace("one", "1").replace("two", "2"))
    with pytest.raises(
        DataError, match=r"shares no sequence name .*'1' here, 'one' there.*--seqid-map"
    ):
        read(bed, genome)
    mapped = read(bed, genome, write(aliases, "map"))
    assert [h.sequence for h in mapped] == [h.sequence for h in read(write(BED), genome)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (BED + "two\t450\t501\n", "line 3: ends at 501, past the end of 'two'"),
        (BED + "two\t50\t5\n", "line 3: .* is no range"),
        (BED + "two\t1,000\t2,000\n", "line 3: .* whole numbers"),
        (MIRBASE + "one\t.\tpre_miRNA\t1\t80\n", "line 5: GFF3 needs 9"),
        (MIRBASE + "one\t.\tpre_miRNA\t0\t80\t.\t+\t.\t.\n", "line 5: .* is no range"),
        ('one\t.\texon\t1\t80\t.\t+\t.\tgene_id "x";\n', "convert GTF"),
        ("one\t.\texon\t1\t80\t.\t+\t.\tID=x\n", "no feature of type pre_miRNA.*exon"),
        ("one\t.\tpre_miRNA\t1\t80\t.\t+\t.\tID=x;sequence=ACGU;structure=(\n", "cut short"),
    ],
)
def test_refusals_name_the_cause(write, genome, content, cause):
    with pytest.raises(DataError, match=cause):
        read(write(content), genome)


def test_coordinates_alone_ask_for_a_genome(write):
    with pytest.raises(DataError, match="add --genome"):
        read(write(BED))


def test_any_text_survives_gff3(write, monkeypatch):
    monkeypatch.setattr(gff3, "_HELD_BACK", 4)
    rng, hairpins = random.Random(2), []
    for number in range(60):
        seqid = "".join(rng.choices('ab>#|;=%,:&~é\\"', k=5))
        hairpin = Hairpin(
            seqid, number, number + 40, rng.choice("+-"), sequence=random_rna(rng, 40)
        )
        hairpin.attributes["note"] = gff3.escape(seqid + "\t")
        hairpin.arms = (
            Arm(
                number, number + 22, "1.5", {"ID": f"a{number}", "Parent": gff3.escape(hairpin.id)}
            ),
        )
        hairpins.append(hairpin)
    path = write("##gff-version 3\n" + "".join(map(gff3.format_hairpin, hairpins)))
    assert read(path) == hairpins
    outside("gt", "gff3validator", "-typecheck", "so", path)


def test_a_record_with_a_new_extent_is_cut_from_the_genome_again(write, genome):
    widened = write("one\t.\tpre_miRNA\t1\t80\t.\t+\t.\tID=x;sequence=ACGU;structure=....\n")
    (hairpin,) = read(widened, genome)
    assert (hairpin.sequence, hairpin.structure) == (real_letters()[:80].replace("T", "U"), "")
