"""The known precursors that a trainer is given."""

from pathlib import Path

from mirscout.common.candidates import read_candidates
from mirscout.common.errors import DataError, UsageError
from mirscout.common.hairpin import Hairpin
from mirscout.common.mirbase import read_mirna_dat, species_code, species_in
from mirscout.common.source import Kind, open_source

FEWEST_FOR_TRAINING = 30


def read_taxon(
    path: Path,
    taxon: str | None,
    organisms: Path | None = None,
    genome: Path | None = None,
    seqid_map: Path | None = None,
) -> list[Hairpin]:
    """With no table of organisms, `taxon` must list species codes."""
    if taxon is None and organisms:
        raise UsageError("--organisms is for --taxon")
    hairpins = read_known(path, genome, seqid_map)
    if taxon is None:
        return hairpins
    species = species_of(taxon, organisms, hairpins, path)
    return [hairpin for hairpin in hairpins if species_code(hairpin.name) in species]


def species_of(taxa: str, organisms: Path | None, known: list[Hairpin], path: Path) -> set[str]:
    """The codes for a list of names. With no table, each must be a code that `known` has."""
    names = [name.strip() for name in taxa.split(",")]
    if organisms:
        return {code for name in names for code in species_in(name, organisms)}
    present = {species_code(hairpin.name) for hairpin in known}
    if absent := [name for name in names if name.lower() not in present]:
        raise UsageError(f"no name in {path} starts with '{absent[0]}-'; a taxon needs --organisms")
    return {name.lower() for name in names}


def read_known(
    path: Path,
    genome: Path | None = None,
    seqid_map: Path | None = None,
) -> list[Hairpin]:
    with open_source(path) as source:
        is_dat = source.kind == Kind.EMBL
        hairpins = read_mirna_dat(source) if is_dat else read_candidates(source, genome, seqid_map)
        return list(hairpins)


def require_enough(path: Path, count: int, what: str, taxon: str | None = None) -> None:
    if count < FEWEST_FOR_TRAINING:
        which = f" of {taxon}" if taxon else ""
        problem = f"has {count} usable {what}{which}; training needs {FEWEST_FOR_TRAINING} or more"
        raise DataError(path, problem)
