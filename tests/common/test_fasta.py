import gzip
import io
import random

import pysam
import pytest
from Bio import SeqIO

from mirscout.common import source
from mirscout.common.errors import DataError
from mirscout.common.fasta import read_genome
from mirscout.common.source import open_source
from samples import GENOME

CLEAN = ">a|b;c=d%e,f:g\nACGTN\nRYacgu\n>two\nGG\n"
RECORDS = {"a|b;c=d%e,f:g": b"ACGTNRYacgu", "two": b"GG"}


def read(path):
    with open_source(path) as opened:
        return dict(read_genome(opened))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("two", " two a > b, 5 µg"),
        "# made by a -> b\n" + CLEAN,
        gzip.compress(CLEAN.encode()),
        gzip.compress(CLEAN[:20].encode()) + gzip.compress(CLEAN[20:].encode()),
    ],
)
@pytest.mark.parametrize("name", ["genome.dat", "genome.fa.gz"])
def test_files_as_people_save_them(write, content, name):
    assert read(write(content, name)) == RECORDS


def test_bgzip(write, tmp_path):
    pysam.tabix_compress(str(write(CLEAN)), str(tmp_path / "packed"))
    assert read(tmp_path / "packed") == RECORDS


@pytest.mark.parametrize("seed", range(20))
def test_any_block_size_agrees_with_biopython_and_counts_lines(write, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(source, "BLOCK", rng.randrange(12, 60))
    lines = []
    for number in range(8):
        lines.append(f">s{number} note")
        lines += [
            "".join(rng.choices("ACGTn", k=rng.choice((0, 7, 200))))
            for _ in range(rng.randrange(4))
        ]
    text = "\n".join(lines) + "\n"
    assert read(write(text)) == {
        r.id: bytes(r.seq) for r in SeqIO.parse(io.StringIO(text), "fasta")
    }
    with pytest.raises(DataError, match=f"line {len(lines) + 1}: '-' in sequence 's7'"):
        read(write(text + "AC-GT\n"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (">a\nAC\n>b\nAC\n>a x\nAC\n", "line 5: duplicate sequence ID 'a', first seen on line 1"),
        (">p\nMKVLAEQ\n", "line 2: .* looks like protein"),
        ("@read\nACGT\n+\nIIII\n", "is FASTQ, but a genome must be FASTA"),
        (">a\nACGT>b\nACGT\n", "line 2: .* must start its own line"),
        (" >a\nACGT\n", "must start with '>'"),
        (">\nACGT\n", "line 1: a sequence has no ID"),
        ("ACGT\n", "no known format"),
        ("", "is empty"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (GENOME.read_bytes()[:-100], "truncated"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_cause(write, content, cause):
    with pytest.raises(DataError, match=cause):
        read(write(content))
