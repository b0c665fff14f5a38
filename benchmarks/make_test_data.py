"""Cut the files in test-data from the two chromosomes that may be redistributed."""

import gzip
import textwrap
from pathlib import Path

from mirscout.common.hairpin import Hairpin
from reference_data import DATA, HUMAN_20, chromosome

FOLDER = Path(__file__).parent.parent / "test-data"
START, STOP, NAME = 61_100_000, 61_200_000, "chr20_slice"


def known(genome: str) -> list[list[str]]:
    return [
        line.split() for line in (DATA / f"genomes/{genome}.known.bed").read_text().splitlines()
    ]


def main() -> None:
    lines = textwrap.wrap(chromosome(HUMAN_20)[START:STOP], 60)
    text = "\n".join([f">{NAME} hg19 chr20:{START + 1}-{STOP}", *lines, ""])
    (FOLDER / f"{NAME}.fa.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    inside = (row for row in known("hg19_chr20") if START <= int(row[1]) < STOP)
    rows = (
        f"{NAME}\t{int(a) - START}\t{int(b) - START}\t{name}\t0\t{side}\n"
        for _, a, b, name, _, side, _ in inside
    )
    (FOLDER / f"{NAME}.known.bed").write_text("".join(rows))

    hairpins = {}
    for genome in ("hg19_chr20", "TAIR10_Chr5"):
        letters = bytearray(chromosome(DATA / f"genomes/{genome}.fa.gz"), "ascii")
        for seqid, start, stop, name, _, strand, _ in known(genome):
            hairpins.setdefault(name, hairpin := Hairpin(seqid, int(start), int(stop), strand))
            hairpin.cut_from_genome(letters)
    (FOLDER / "known_hairpins.fa").write_text(
        "".join(f">{name}\n{h.sequence}\n" for name, h in hairpins.items())
    )


if __name__ == "__main__":
    main()
