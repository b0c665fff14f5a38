"""The reference data that benchmarks read in place, and the sets that they make from it."""

import csv
import gzip
import os
import random
import subprocess
import sys
import zlib
from collections import defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import RNA

from mirscout.common.bases import as_rna
from mirscout.common.duplex import terminal_loop
from mirscout.common.fasta import read_fasta
from mirscout.common.finder import Finder, find_hairpins
from mirscout.common.gff3 import format_hairpin
from mirscout.common.hairpin import Hairpin
from mirscout.common.mirbase import family_by_name, species_code, species_in
from mirscout.common.source import open_source

DATA = Path(os.environ.get("MIRSCOUT_DATA", Path(__file__).parents[2] / "shared" / "data"))
ORGANISMS = DATA / "mirbase/22/organisms.txt.gz"
WORM_I, WORM_III, HUMAN_20, EBV, ARABIDOPSIS_5 = (
    DATA / f"genomes/{name}.fa.gz"
    for name in ("ce11_chrI", "ce10_chrIII", "hg19_chr20", "EBV_NC_007605", "TAIR10_Chr5")
)
MIRBASE_22 = "miRBase 22 (public domain)"
MIRGENEDB = "MirGeneDB 2.1 (licence not established)"
CONTEXT = 200
NEAR = 20


class Gene(NamedTuple):
    """A known precursor at sequence[start:stop], with its arms in the same coordinates."""

    name: str
    sequence: str
    start: int
    stop: int
    arms: list[tuple[int, int]]

    @property
    def precursor(self) -> str:
        return self.sequence[self.start : self.stop]


def table(name: str) -> list[dict[str, str]]:
    with gzip.open(DATA / name, "rt") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def sequences(path: Path) -> dict[str, str]:
    with open_source(path) as source:
        return {name: letters.decode() for name, letters in read_fasta(source)}


@cache
def chromosome(path: Path) -> str:
    return next(iter(sequences(path).values()))


def write_fasta(path: Path, records: dict[str, str]) -> Path:
    path.write_text("".join(f">{name}\n{sequence}\n" for name, sequence in records.items()))
    return path


def is_held_out(name: str) -> bool:
    """Half of all families. Constants and training sets were chosen on the other half."""
    return zlib.crc32(family_by_name(name).encode()) % 2 == 1


@cache
def mirgenedb() -> list[Gene]:
    """The curated genes whose flanks are known."""
    arms = defaultdict(list)
    for row in table("mirgenedb/arms_in_precursor.tsv.gz"):
        arms[row["gene"]].append((int(row["start"]) - 1, int(row["end"])))
    genes = {}
    for row in table("mirgenedb/precursor_flanks_derived.tsv.gz"):
        name, start = row["gene"], len(row["flank5"])
        sequence = row["flank5"] + row["precursor"] + row["flank3"]
        placed = sorted((start + a, start + b) for a, b in arms[name])
        genes.setdefault(name, Gene(name, sequence, start, start + len(row["precursor"]), placed))
    return list(genes.values())


@cache
def release(number: str) -> dict[str, Gene]:
    """The hairpins of an old miRBase release, by accession."""
    genes = {}
    for row in table(f"mirbase/tables/release_{number}.tsv.gz"):
        sequence, matures = row["hairpin_seq"], (row["mature1_seq"], row["mature2_seq"])
        arms = [
            (sequence.find(m), sequence.find(m) + len(m)) for m in matures if m and m in sequence
        ]
        genes[row["hairpin_acc"]] = Gene(row["hairpin"], sequence, 0, len(sequence), sorted(arms))
    return genes


def mirbase9() -> list[Gene]:
    """The metazoan hairpins of the release that the L-score paper used."""
    animals = species_in("Metazoa", ORGANISMS)
    return [gene for gene in release("9").values() if species_code(gene.name) in animals]


def command(name: str, *arguments: object, stdin: str | None = None) -> str:
    """Run one of our commands as a user would, and return its output."""
    words = [Path(sys.executable).with_name(name), *map(str, arguments)]
    return subprocess.run(words, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def run_trainer(name: str, hairpins: list[Hairpin], *options: object) -> str:
    """Give records to a trainer as a user would, and return the model."""
    text = "".join(map(format_hairpin, hairpins))
    return command(name, "-", "--threads", 2, *options, stdin=text)


def ebv_genes() -> list[tuple[int, Gene]]:
    """Each with its position in the genome, where all are on the plus strand."""
    arms = defaultdict(list)
    for row in table("mirbase/22/mature_in_hairpin.tsv.gz"):
        arms[row["hairpin"]].append((int(row["start"]) - 1, int(row["end"])))
    genes = []
    for line in (DATA / "genomes/EBV_NC_007605.known.bed").read_text().splitlines():
        _, start, stop, name, *_ = line.split()
        sequence = as_rna(chromosome(EBV)[int(start) : int(stop)])
        genes.append((int(start), Gene(name, sequence, 0, len(sequence), sorted(arms[name]))))
    return genes


def loop_centre(gene: Gene) -> float:
    """Between the two arms; with one arm, the middle of the loop of ViennaRNA's longest stem."""
    if len(gene.arms) == 2 and gene.arms[0][1] <= gene.arms[1][0]:
        return (gene.arms[0][1] + gene.arms[1][0]) / 2
    partners = RNA.ptable(RNA.fold(gene.precursor)[0])
    pairs = [(i - 1, j - 1) for i, j in enumerate(partners) if 0 < i < j]
    if not pairs:
        return (gene.start + gene.stop) / 2
    i, j = max(pairs, key=lambda inner: sum(a <= inner[0] and inner[1] <= b for a, b in pairs))
    return gene.start + (i + j + 1) / 2


def record_centre(hairpin: Hairpin) -> float:
    inside = sum(terminal_loop(hairpin.structure)) / 2
    return hairpin.start + inside if hairpin.strand == "+" else hairpin.stop - inside


def in_context(genes: list[Gene], seed: int = 0) -> list[Gene]:
    """Each gene between two stretches of real worm or human sequence."""
    rng, placed = random.Random(seed), []
    for gene in genes:
        genome = chromosome(rng.choice((WORM_III, HUMAN_20)))
        sides: list[str] = []
        while len(sides) < 2:
            side = genome[(at := rng.randrange(len(genome) - CONTEXT)) : at + CONTEXT]
            sides += [as_rna(side)] * ("N" not in side.upper())
        arms = [(a + CONTEXT, b + CONTEXT) for a, b in gene.arms]
        placed.append(
            Gene(
                gene.name,
                gene.sequence.join(sides),
                gene.start + CONTEXT,
                gene.stop + CONTEXT,
                arms,
            )
        )
    return placed


def record_of(gene: Gene, records: list[Hairpin], offset: int = 0) -> Hairpin | None:
    """The plus-strand record whose loop centre is nearest the gene's, if within 20 nt."""
    centre = offset + loop_centre(gene)
    near = [h for h in records if h.strand == "+" and abs(record_centre(h) - centre) <= NEAR]
    return min(near, key=lambda h: abs(record_centre(h) - centre), default=None)


def found_records(genes: list[Gene]) -> list[Hairpin | None]:
    """What hairpin-find, at its defaults, gives for each gene."""
    by_gene = defaultdict(list)
    with TemporaryDirectory() as folder:
        fasta = write_fasta(Path(folder, "genes.fa"), {gene.name: gene.sequence for gene in genes})
        for hairpin in find_hairpins(fasta, threads=2):
            by_gene[hairpin.seqid].append(hairpin)
    return [record_of(gene, by_gene[gene.name]) for gene in genes]


def genomic_hairpins(
    paths: list[Path], size: int, finder: Finder | None = None
) -> tuple[list[Hairpin], int]:
    """A seeded sample of the hairpins of some chromosomes, and the number of all."""
    hairpins = [hairpin for path in paths for hairpin in find_hairpins(path, finder, threads=2)]
    return random.Random(0).sample(hairpins, min(size, len(hairpins))), len(hairpins)


def print_table(title: str, header: list[str], rows: list[list[object]]) -> None:
    """In Markdown, as docs/figures.md has it."""
    lines = [header, ["---"] * len(header), *rows]
    print(f"\n{title}\n\n" + "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines))
    sys.stdout.flush()


def percent(flags: object, digits: int = 1) -> str:
    return f"{np.mean(flags):.{digits}%}"
