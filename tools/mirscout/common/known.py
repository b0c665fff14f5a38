"""The known precursors that a trainer is given."""

from pathlib import Path

from mirscout.common.candidates import read_candidates
from mirscout.common.errors import DataError, UsageError
from mirscout.common.hairpin import Hairpin
from mirscout.common.mirbase import read_mirna_dat, species_code, species_in
from mirscout.common.source import Kind, open_source

FEWEST_FOR_TRAINING = 30


def chosen_species(taxon: str | None, organisms: Path | None) -> set[str] | None:
    """miRBase's codes for --taxon. With no table of organisms, it must itself list codes."""
    if taxon is None:
        if organisms:
            raise UsageError("--organisms is for --taxon")
        return None
    names = [name.strip() for name in taxon.split(",")]
    if organisms:
        return {code for name in names for code in species_in(name, organisms)}
    if not all(name.islower() and len(name) <= 5 for name in names):
        raise UsageError("--taxon needs --organisms, unless it lists species codes such as hsa,mmu")
    return set(names)


def read_known(
    path: Path,
    species: set[str] | None = None,
    genome: Path | None = None,
    seqid_map: Path | None = None,
) -> list[Hairpin]:
    with open_source(path) as source:
        is_dat = source.kind == Kind.EMBL
        hairpins = read_mirna_dat(source) if is_dat else read_candidates(source, genome, seqid_map)
        return [h for h in hairpins if species is None or species_code(h.name) in species]


def require_enough(path: Path, count: int, what: str, taxon: str | None = None) -> None:
    if count < FEWEST_FOR_TRAINING:
        which = f" of {taxon}" if taxon else ""
        problem = f"has {count} usable {what}{which}; training needs {FEWEST_FOR_TRAINING} or more"
        raise DataError(path, problem)
