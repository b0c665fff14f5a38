"""Does a hairpin get the same L from hairpin-find as from a miRBase FASTA?"""

from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from mirscout.common.bases import as_rna, reverse_complement
from mirscout.common.candidates import whole_hairpin
from mirscout.common.known import read_taxon
from mirscout.lscore.scorer import Scorer
from reference_data import (
    CONTEXT,
    DATA,
    HUMAN_20,
    WORM_I,
    WORM_III,
    Gene,
    chromosome,
    found_records,
    in_context,
    mirbase9,
    percent,
    print_table,
)


def in_own_chromosome() -> list[Gene]:
    """miRBase 22 hairpins, placed by exact match, with the sequence that really surrounds them."""
    genes = []
    for species, path in (("cel", WORM_I), ("cel", WORM_III), ("hsa", HUMAN_20)):
        known = Path(str(path).replace(".fa.gz", ".known.bed")).read_text().splitlines()
        loci = (int(line.split()[1]) for line in known)
        forward = as_rna(
            "N".join(chromosome(path)[at - 3 * CONTEXT : at + 3 * CONTEXT] for at in loci)
        )
        strands = forward, reverse_complement(forward)
        for hairpin in read_taxon(DATA / "mirbase/22/hairpin.fa.gz", species):
            for strand in strands:
                if (at := strand.find(hairpin.sequence)) >= CONTEXT:
                    around = strand[at - CONTEXT : at + hairpin.stop + CONTEXT]
                    genes.append(Gene(hairpin.seqid, around, CONTEXT, CONTEXT + hairpin.stop, []))
                    break
    return genes


def row(title: str, genes: list[Gene]) -> list[object]:
    pairs = [(g, record) for g, record in zip(genes, found_records(genes), strict=True) if record]
    both = [whole_hairpin(g.name, g.precursor) for g, _ in pairs], [record for _, record in pairs]
    entry, found = (
        np.array([float(h.score) for h in Scorer().score(side).hairpins]) for side in both
    )
    apart = np.abs(entry - found)
    return [
        *(title, f"{len(pairs):,}", percent(apart == 0, 0), percent(apart <= 1, 0)),
        *(f"{np.median(entry):.2f}, {np.median(found):.2f}", f"{spearmanr(entry, found)[0]:.2f}"),
        percent((entry >= -4) == (found >= -4), 0),
    ]


def main() -> None:
    rows = [
        row("miRBase 9 Metazoa, in other real sequence", in_context(mirbase9())),
        row("miRBase 22, in their own chromosomes", in_own_chromosome()),
    ]
    header = "Hairpins|Number|Same L|Within tenfold|Median log10 L: FASTA, scan|Spearman"
    header += "|Same side of 1e-4"
    print_table("Agreement", header.split("|"), rows)


if __name__ == "__main__":
    main()
