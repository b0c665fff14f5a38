"""Seeded sequences, and the real files in test-data."""

import gzip
import random
from pathlib import Path

DATA = Path(__file__).parent.parent / "test-data"
GENOME, GENES = DATA / "chr20_slice.fa.gz", DATA / "chr20_slice.known.bed"
HAIRPINS = DATA / "known_hairpins.fa"
ALPHABETS = "ACGU", "ACGU", "GGCCAU", "AAUUCG", "GU", "ACGUACGUACGUN"


def genome_letters():
    return "".join(gzip.decompress(GENOME.read_bytes()).decode().splitlines()[1:])


def real_letters():
    """The slice without the assembly gap at its start."""
    return genome_letters().strip("N")


def fasta(records):
    return "".join(f">{name}\n{letters}\n" for name, letters in records.items())


def mirna_dat(entries):
    """miRBase's format, from (name, letters, [(start of a mature, its evidence)])."""
    lines = []
    for name, letters, matures in entries:
        lines += [f"ID   {name}         standard; RNA; XXX; {len(letters)} BP.", "XX"]
        lines += ["AC   MI0000001;", "XX", "FH   Key             Location/Qualifiers", "FH"]
        for start, evidence in matures:
            lines.append(f"FT   miRNA           {start + 1}..{start + 22}")
            lines.append(f"FT                   /evidence={evidence}")
        lines += ["XX", f"SQ   Sequence {len(letters)} BP;"]
        lines += [f"     {letters.lower()} {len(letters):>9}", "//"]
    return "\n".join(lines) + "\n"


def random_rna(rng, length, alphabet=None):
    return "".join(rng.choices(alphabet or rng.choice(ALPHABETS), k=length))


def mirror(sequence):
    return sequence.translate(str.maketrans("ACGTUacgtu", "UGCAAugcaa"))[::-1]


def stem_loop(rng, arm, loop=6, alphabet="ACGU", mutations=0):
    left = random_rna(rng, arm, alphabet)
    right = list(mirror(left))
    for _ in range(mutations):
        at = rng.randrange(len(right))
        right[at : at + rng.randrange(3)] = random_rna(rng, rng.randrange(4), "ACGU")
    return left + random_rna(rng, loop, "ACGU") + "".join(right)


def varied_sequences(seed, count, longest):
    """Random and hairpin-like sequences, with every short length and some odd cases."""
    rng = random.Random(seed)
    sequences = [random_rna(rng, length, "GC") for length in range(1, 14)]
    sequences += ["N" * 30, "A" * 150, "AU" * 80, "GC" * 80, "G" * 78 + "AAAA" + "C" * 78]
    sequences += [f"GGAG{loop}CUCC" for loop in ("CUUCGG", "CAACG", "ACAGUACU", "CUUNGG", "GUUAC")]
    for shape in ((0, 30), (0, 31), (1, 29), (2, 28), (15, 15), (29, 1), (28, 3), (30, 0)):
        left, right = ("A" * size for size in shape)
        sequences.append(f"GGCGGCCGCG{left}CCGGGCGCCGAAAAGGCGCCCGG{right}CGCGGCCGCC")
    for _ in range(count // 2):
        sequences.append(random_rna(rng, rng.randrange(14, longest)))
        sequences.append(stem_loop(rng, rng.randrange(10, longest // 2 - 10), mutations=6))
    return sequences


def long_gc_stems():
    rng = random.Random(400)
    return [
        "G" * 198 + "AAAA" + "C" * 198,
        stem_loop(rng, 197, alphabet="GC"),
        stem_loop(rng, 190, alphabet="GGGCCCAU", mutations=8),
        stem_loop(rng, 95, alphabet="GC") + "A" * 200,
    ]
