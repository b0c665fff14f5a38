"""Rebuild the shipped maturebayes models, and compare them on families that none has seen."""

import random

from mature_accuracy import COLUMNS, accuracy, as_record, papers_training_set, trained
from mirscout.common.hairpin import Arm, Hairpin
from mirscout.common.known import read_known
from mirscout.common.mirbase import family_by_name, species_code, species_in
from mirscout.maturebayes.model import Model
from mirscout.maturebayes.options import SHIPPED
from reference_data import (
    DATA,
    MIRBASE_22,
    MIRGENEDB,
    ORGANISMS,
    Gene,
    found_records,
    in_context,
    is_held_out,
    mirgenedb,
    print_table,
)

# Chosen by holding out half of the families that are not held out here.
ANIMAL = "--by-arm", "--per-family", 10, "--flank", 12
PLANT = "--per-family", 40, "--window", 21


def with_random_flanks(genes: list[Gene]) -> list[Hairpin]:
    """Each end keeps anything from none to all of its real flank."""
    rng = random.Random(0)
    return [
        as_record(g, rng.randint(0, g.start), rng.randint(g.stop, len(g.sequence))) for g in genes
    ]


def as_scanned(genes: list[Gene]) -> list[Hairpin]:
    placed, records = in_context(genes), []
    for gene, record in zip(placed, found_records(placed), strict=True):
        if record:
            record.arms = tuple(Arm(*span, ".", {}) for span in gene.arms)
            records.append(record)
    return records


def cores(hairpin: Hairpin) -> set[str]:
    """The 16-mers of its matures."""
    spans = map(hairpin.inside, hairpin.arms)
    return {
        hairpin.sequence[k : k + 16]
        for start, stop in spans
        for k in range(max(start, 0), stop - 15)
    }


def unseen(hairpins: list[Hairpin], training: list[Hairpin]) -> list[Hairpin]:
    """Those whose family shares neither a name nor 16 bases of a mature with the training set."""
    seen = {family_by_name(hairpin.name) for hairpin in training}
    known_cores = set().union(*map(cores, training))
    seen |= {family_by_name(hairpin.name) for hairpin in hairpins if cores(hairpin) & known_cores}
    return [hairpin for hairpin in hairpins if family_by_name(hairpin.name) not in seen]


def ship(name: str, hairpins: list[Hairpin], source: str, *options: object) -> Model:
    model = trained(hairpins, "--name", name, "--source", source, *options)
    (SHIPPED / f"{name}.json").write_text(model.dump())
    return model


def main() -> None:
    mirbase = [hairpin for hairpin in read_known(DATA / "mirbase/22/miRNA.dat.gz") if hairpin.arms]
    animals, plants = (
        [hairpin for hairpin in mirbase if species_code(hairpin.name) in codes]
        for codes in (species_in("Metazoa", ORGANISMS), species_in("Viridiplantae", ORGANISMS))
    )
    original, curated = papers_training_set(), with_random_flanks(mirgenedb())
    paper = ship("paper", original, "miRBase 10.1 (public domain), human and mouse")
    animal = ship("animal", curated, f"{MIRGENEDB}, with 0-30 nt of flank", *ANIMAL)
    ship("plant", plants, f"{MIRBASE_22}, experimental plant matures", *PLANT)

    half, plant_half = (
        [h for h in hairpins if not is_held_out(h.name)] for hairpins in (curated, plants)
    )
    new = unseen(curated, half + original)
    new_names = {hairpin.name for hairpin in new}
    new_genes = [gene for gene in mirgenedb() if gene.name in new_names]
    on_half = {"`paper`": paper, "`animal`, on half": trained(half, *ANIMAL)}
    tests = {
        "MirGeneDB, 0-30 nt of flank": (
            new,
            on_half | {"... with the paper's recipe": trained(half)},
        ),
        "MirGeneDB, from hairpin-find": (as_scanned(new_genes), on_half),
        "MirGeneDB, no flank": ([as_record(g, g.start, g.stop) for g in new_genes], on_half),
        "miRBase 22 animals": (
            unseen(animals, curated + original),
            {"`paper`": paper, "`animal`": animal},
        ),
        "miRBase 22 plants": (
            unseen(plants, plant_half + original),
            {"`paper`": paper, "`plant`, on half": trained(plant_half, *PLANT)},
        ),
    }
    rows = [
        [title, name, *accuracy(model, hairpins)]
        for title, (hairpins, models) in tests.items()
        for name, model in models.items()
    ]
    print_table("MatureBayes models", ["Unseen families of", "Model", *COLUMNS], rows)


if __name__ == "__main__":
    main()
