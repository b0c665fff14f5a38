"""The experiments of Gkirtzou et al. (2010): train on miRBase 10.1, test on later additions."""

import csv
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from mature_accuracy import COLUMNS, accuracy, as_record, papers_training_set, side_of, trained
from mirscout.common.hairpin import Hairpin
from mirscout.common.known import read_taxon
from mirscout.common.mirbase import species_code
from mirscout.maturebayes.windows import Precursors
from reference_data import DATA, percent, print_table, release, sequences


def test_sets() -> dict[str, list[Hairpin]]:
    later = [gene for accession, gene in release("14").items() if accession not in release("10.1")]
    species_with = defaultdict(set)
    for gene in release("14").values():
        for start, _ in gene.arms:
            species_with[gene.sequence[start : start + 18]].add(species_code(gene.name))
    shared = [
        gene._replace(
            arms=[a for a in gene.arms if len(species_with[gene.sequence[a[0] : a[0] + 18]]) > 1]
        )
        for gene in release("14").values()
        if species_code(gene.name) in ("dme", "dre")
    ]
    current = read_taxon(DATA / "mirbase/22/miRNA.dat.gz", "hsa,mmu")
    confident = sequences(DATA / "mirbase/22/hairpin_high_conf.fa.gz")
    return {
        "Human and mouse, added in 11-14": [
            as_record(g) for g in later if species_code(g.name) in ("hsa", "mmu")
        ],
        "Fly and zebrafish, in 14": [as_record(gene) for gene in shared],
        "All human and mouse of 22": current,
        "... of high confidence": [hairpin for hairpin in current if hairpin.name in confident],
    }


def positions_7_to_9(hairpins: list[Hairpin], ranking: list[dict[str, str]]) -> None:
    Precursors(hairpins)
    rows = []
    for side, flank, offsets in (("5p", "after", (28, 29, 30)), ("3p", "before", (-7, -8, -9))):
        order = [
            row["position"]
            for row in sorted(ranking, key=lambda r: -float(r[f"divergence_{side}"]))
        ]
        pooled = [row["position"] for row in ranking]
        starts = [
            (h, h.inside(arm)[0]) for h in hairpins for arm in h.arms if side_of(h, arm) == side
        ]
        for number, offset in enumerate(offsets, 7):
            name = f"{flank}_{number}"
            inside = [
                (h, start + offset) for h, start in starts if 0 <= start + offset < len(h.sequence)
            ]
            rows.append(
                [
                    *(side, name, order.index(name) + 1, pooled.index(name) + 1),
                    percent([h.structure[k] == "." for h, k in inside], 0),
                    percent([h.sequence[k] == "U" for h, k in inside], 0),
                ]
            )
    marks, bases = (
        np.array(list("".join(getattr(h, part) for h in hairpins)))
        for part in ("structure", "sequence")
    )
    rows.append(["", "any", "", "", percent(marks == ".", 0), percent(bases == "U", 0)])
    print_table(
        "Positions 7-9",
        ["Arm", "Position", "Rank of 40, arm", "Rank, pooled", "Unpaired", "U"],
        rows,
    )


def main() -> None:
    known = papers_training_set()
    with TemporaryDirectory() as folder:
        model = trained(known, "--ranking", Path(folder, "ranking.tsv"))
        ranking = list(
            csv.DictReader(Path(folder, "ranking.tsv").read_text().splitlines(), delimiter="\t")
        )
        singles = Path(folder, "singles.tsv")
        singles.write_text("hairpin\tfamily\n" + "".join(f"{h.name}\t{h.name}\n" for h in known))
        at_random = trained(known, "--families", singles)
    rows = []
    for folds, fitted in (("by family", model), ("at random", at_random)):
        (validated,) = fitted.training["cross_validated_auc"].values()
        title = f"Training set, folds {folds} ({len(fitted.positions)} positions)"
        rows.append([title, f"{fitted.training['matures']:,}", f"{validated:.3f}", "", "", ""])
    rows += [[title, *accuracy(model, hairpins)] for title, hairpins in test_sets().items()]
    rows.append(
        [
            "The authors' program, on 471 hairpins of 22",
            "",
            "",
            "29.5 / 69.0 / 94.1",
            "23.8 / 61.8 / 89.8",
            "",
        ]
    )
    print_table("The paper's split", ["", *COLUMNS], rows)
    positions_7_to_9(known, ranking)

    searched = trained(known, "--search").training["cross_validated_auc"]
    flanks = 0, 3, 5, 7, 9, 12
    rows = [
        [w, *(f"{searched[f'window {w}, flank {f}']:.3f}" for f in flanks)]
        for w in (18, 20, 22, 24)
    ]
    print_table("Window and flank", ["Window", *(f"Flank {flank}" for flank in flanks)], rows)


if __name__ == "__main__":
    main()
