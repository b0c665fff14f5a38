"""Rebuild the shipped hairpin-rank model, and build its like without some taxa."""

import os
from collections import defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from mirscout.common.candidates import whole_hairpin
from mirscout.common.gff3 import format_hairpin
from mirscout.common.hairpin import Arm, Hairpin
from mirscout.common.mirbase import species_code, species_in
from mirscout.hairpin_rank.options import DEFAULT_MODEL, SHIPPED
from reference_data import (
    ARABIDOPSIS_5,
    DATA,
    HUMAN_20,
    MIRBASE_22,
    MIRGENEDB,
    ORGANISMS,
    WORM_I,
    WORM_III,
    chromosome,
    command,
    mirgenedb,
    sequences,
    table,
    write_fasta,
)

BACKGROUNDS = {
    WORM_I: "Caenorhabditis",
    WORM_III: "Caenorhabditis",
    HUMAN_20: "Primates",
    ARABIDOPSIS_5: "Arabidopsis",
}
# Name a folder in MIRSCOUT_WORK to share the held-out models between benchmarks.
_temporary = TemporaryDirectory()
WORK = Path(os.environ.get("MIRSCOUT_WORK", _temporary.name))


@cache
def curated() -> dict[str, Hairpin]:
    """All of MirGeneDB with its arms. A gene with no flanks there gets miRBase's, if any."""
    with_flanks = {gene.name: gene for gene in mirgenedb()}
    species = {
        row["gene"][:3]: row["species"].split("_")[:2]
        for row in table("mirgenedb/precursor_flanks_derived.tsv.gz")
    }
    codes = {
        " ".join(row["#name"].split()[:2]): row["#organism"]
        for row in table("mirbase/22/organisms.txt.gz")
    }
    in_mirbase, arms = defaultdict(list), defaultdict(list)
    for name, letters in sequences(DATA / "mirbase/22/hairpin.fa.gz").items():
        in_mirbase[species_code(name)].append(letters)
    for row in table("mirgenedb/arms_in_precursor.tsv.gz"):
        arms[row["gene"]].append((int(row["start"]) - 1, int(row["end"]), row["role"]))
    genes = {}
    for name, precursor in sequences(DATA / "mirgenedb/ALL-pre.fa.gz").items():
        name = name.removesuffix("_pre")
        if name in with_flanks:
            letters = with_flanks[name].sequence
        else:
            own = in_mirbase[codes.get(" ".join(species[name[:3]]))]
            letters = max((text for text in own if precursor in text), key=len, default=precursor)
        genes[name], at = whole_hairpin(name, letters), letters.find(precursor)
        genes[name].arms = tuple(
            Arm(at + start, at + stop, ".", {"role": role})
            for start, stop, role in sorted(arms[name])
        )
    return genes


def _animal_matures() -> list[Hairpin]:
    animals, letters = (
        species_in("Metazoa", ORGANISMS),
        sequences(DATA / "mirbase/22/hairpin.fa.gz"),
    )
    hairpins: dict[str, Hairpin] = {}
    for row in table("mirbase/22/mature_in_hairpin.tsv.gz"):
        if species_code(name := row["hairpin"]) in animals:
            hairpin = hairpins.setdefault(name, whole_hairpin(name, letters[name]))
            hairpin.arms += (Arm(int(row["start"]) - 1, int(row["end"]), ".", {}),)
    return list(hairpins.values())


def build(model: Path, backgrounds: list[Path], *options: object) -> Path:
    """Run the trainer as a user would."""
    names = ", ".join(path.name.split(".")[0] for path in backgrounds)
    source = f"genes: {MIRGENEDB}; seeds and some flanks: {MIRBASE_22}; background: {names}"
    with TemporaryDirectory() as name:
        folder = Path(name)
        letters = {path.name: chromosome(path) for path in backgrounds}
        for file, hairpins in (("known", curated().values()), ("seeds", _animal_matures())):
            (folder / file).write_text("".join(map(format_hairpin, hairpins)))
        arguments = (
            *(write_fasta(folder / "background", letters), "--known", folder / "known"),
            *("--seeds", folder / "seeds", "--organisms", ORGANISMS, "--source", source),
            *("--threads", 2, "-o", model, *options),
        )
        command("hairpin-rank-train", *arguments)
    return model


def without(taxon: str) -> Path:
    """The shipped recipe with no gene, seed or background of a taxon. Kept in WORK."""
    model = WORK / f"without-{taxon}.npz"
    backgrounds = [path for path, owner in BACKGROUNDS.items() if owner != taxon]
    return model if model.exists() else build(model, backgrounds, "--exclude-taxon", taxon)


def main() -> None:
    build(SHIPPED / f"{DEFAULT_MODEL}.npz", list(BACKGROUNDS), "--name", DEFAULT_MODEL)


if __name__ == "__main__":
    main()
