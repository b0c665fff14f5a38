"""Rebuild the shipped lscore models, and test each recipe on families that it has not seen."""

from collections import defaultdict
from copy import deepcopy

from mirscout.common.candidates import whole_hairpin
from mirscout.common.hairpin import Hairpin
from mirscout.lscore.model import Values
from mirscout.lscore.options import SHIPPED
from mirscout.lscore.training import Recipe, train
from mirscout.lscore.training_set import describe_all
from mirscout.lscore.validation import Trial
from reference_data import (
    HUMAN_20,
    MIRGENEDB,
    WORM_I,
    found_records,
    genomic_hairpins,
    in_context,
    is_held_out,
    mirbase9,
    mirgenedb,
    print_table,
    run_trainer,
    table,
)

MIRBASE_9 = "miRBase 9 (public domain)"
CURATED = f"{MIRGENEDB}, as hairpin-find delimits its genes"

# MirGeneDB's genera that miRBase's table of organisms lacks.
OTHER_GENERA = {
    "Vertebrata": "Microcaecilia Scyliorhinus Eptatretus Latimeria Lepisosteus",
    "Vertebrata;Sauria": "Gekko Sphenodon",
    "Vertebrata;Teleostei": "Monopterus",
    "Arthropoda": "Limulus Centruroides Blattella",
}
# Those with 1,000 genes or more, which the paper found a fit to need.
CLADES = {
    "vertebrata": {"Vertebrata"},
    "mammalia": {"Mammalia"},
    "sauropsida": {"Sauria", "Aves"},
    "teleostei": {"Teleostei"},
    "arthropoda": {"Arthropoda"},
}


def curated_in(taxa: set[str], records: list[Hairpin]) -> list[Hairpin]:
    lineages = defaultdict(
        str, {g: tree for tree, genera in OTHER_GENERA.items() for g in genera.split()}
    )
    lineages |= {
        row["#name"].split()[0]: row["#tree"] for row in table("mirbase/22/organisms.txt.gz")
    }
    genus = {
        row["gene"]: row["species"].split("_")[0]
        for row in table("mirgenedb/precursor_flanks_derived.tsv.gz")
    }
    return [record for record in records if taxa & set(lineages[genus[record.seqid]].split(";"))]


def values_of(hairpins: list[Hairpin], held_out: bool | None = None) -> Values:
    chosen = [h for h in hairpins if held_out is None or is_held_out(h.seqid) == held_out]
    return describe_all(deepcopy(chosen), Recipe().descriptors, threads=2).values


def main() -> None:
    curated = [record for record in found_records(in_context(mirgenedb())) if record]
    original = [whole_hairpin(gene.name, gene.sequence) for gene in mirbase9()]
    models = {  # source, hairpins to train on, curated genes to test on
        "metazoa": (MIRBASE_9, original, curated),
        "mirgenedb": (CURATED, curated, curated),
        **{name: (CURATED, *[curated_in(taxa, curated)] * 2) for name, taxa in CLADES.items()},
    }
    worm, human = (values_of(genomic_hairpins([path], 50_000)[0]) for path in (WORM_I, HUMAN_20))
    default, rows = train(values_of(original, held_out=False), None, Recipe()), []
    for name, (source, hairpins, genes) in models.items():
        model = run_trainer("lscore-train", hairpins, "--name", name, "--source", source)
        (SHIPPED / f"{name}.json").write_text(model)
        background = worm if name in ("metazoa", "mirgenedb", "arthropoda") else human
        unseen = values_of(genes, held_out=True)
        own = Trial.of(
            train(values_of(hairpins, held_out=False), None, Recipe()), unseen, background
        )
        rows.append(
            [
                *(f"`{name}`", f"{len(hairpins):,}", f"{len(own.known):,}"),
                *("worm" if background is worm else "human", f"{own.auc():.4f}"),
                f"{Trial.of(default, unseen, background).auc():.4f}",
                *(f"{own.sensitivity(1e-4):.1%}", f"{own.specificity(1e-4):.1%}"),
            ]
        )
    header = "Model|Hairpins|Test genes|Background|AUC|AUC of `metazoa`|Sensitivity|Specificity"
    print_table("Shipped models", header.split("|"), rows)


if __name__ == "__main__":
    main()
