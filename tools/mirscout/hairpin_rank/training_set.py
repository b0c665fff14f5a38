"""From the files that the trainer is given to what it learns from."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from mirscout.common.errors import DataError
from mirscout.common.known import read_known, require_enough, species_of
from mirscout.common.mirbase import families_of, genera_of, species_code
from mirscout.hairpin_rank.evidence import FOLDS
from mirscout.hairpin_rank.genes import Genes, arms_by_side, as_scanned
from mirscout.hairpin_rank.seeds import KnownSeeds


class Files(NamedTuple):
    known: Path
    seeds: Path | None = None
    organisms: Path | None = None
    families: Path | None = None
    genome: Path | None = None  # for known genes that carry no sequence
    seqid_map: Path | None = None


class Known(NamedTuple):
    genes: Genes
    families: list[str]
    genera: list[str]
    seeds: KnownSeeds
    left_out: Counter[str]


def read_training_set(
    files: Files, excluded_taxa: str | None, background: list[str], threads: int
) -> Known:
    """Excluded species give neither genes nor seeds."""
    given = read_known(files.known, files.genome, files.seqid_map)
    with_seeds = read_known(files.seeds) if files.seeds else given
    for path, hairpins in ((files.known, given), (files.seeds, with_seeds)):
        if path and not any(hairpin.arms for hairpin in hairpins):
            raise DataError(path, "marks no mature miRNA; give GFF3 with arms, or miRNA.dat")
    excluded = set()
    if excluded_taxa:
        excluded = species_of(excluded_taxa, files.organisms, given + with_seeds, files.known)
    table = genera_of(files.organisms) if files.organisms else {}

    def genus(name: str) -> str:
        return table.get(species_code(name), species_code(name))

    allowed = [hairpin for hairpin in given if species_code(hairpin.name) not in excluded]
    left_out = +Counter(excluded_taxon=len(given) - len(allowed))
    genes = as_scanned(allowed, background, left_out, threads)
    require_enough(files.known, len(genes.names), "genes with arms and flanks")
    families = families_of(genes.names, files.families)
    if len(set(families)) < FOLDS:
        raise DataError(files.known, f"holds fewer than {FOLDS} families, too few to hold any out")
    seeds = KnownSeeds(
        (genus(hairpin.name), side, hairpin.sequence[start:stop])
        for hairpin in with_seeds
        if species_code(hairpin.name) not in excluded
        for side, (start, stop) in arms_by_side(hairpin).items()
    )
    return Known(genes, families, list(map(genus, genes.names)), seeds, left_out)
