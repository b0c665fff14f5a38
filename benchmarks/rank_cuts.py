"""How well hairpin-rank places the cuts of curated genes, beside maturebayes."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np

from mature_accuracy import trained
from maturebayes_models import ANIMAL, with_random_flanks
from mirscout.common.candidates import whole_hairpin
from mirscout.common.hairpin import ARMS, Hairpin
from mirscout.common.mirbase import family_by_name, species_code, species_in
from mirscout.hairpin_rank.genes import arms_by_side
from mirscout.hairpin_rank.model import Model
from mirscout.hairpin_rank.ranker import Ranker
from mirscout.maturebayes.predictor import Predictor
from rank_models import curated, without
from reference_data import ORGANISMS, Gene, found_records, in_context, mirgenedb, print_table

TAXA = "Drosophila", "Caenorhabditis", "Primates"
Method = Callable[[list[Hairpin]], object]


def errors(method: Method, genes: list[Gene], records: list[Hairpin | None]) -> np.ndarray:
    """[gene, cut]: NaN where the arm is unknown, and infinite where nothing is predicted."""
    method([record for record in records if record])
    found = np.full((len(genes), 4), np.nan)
    for row, gene, record in zip(found, genes, records, strict=True):
        ours = {arm.attributes["arm"]: arm for arm in record.arms} if record else {}
        origin = gene.sequence.find(curated()[gene.name].sequence)
        for side, span in arms_by_side(curated()[gene.name]).items():
            arm = ours.get(ARMS[side])
            row[2 * side : 2 * side + 2] = np.subtract(arm[:2] if arm else np.inf, span) - origin
    return np.abs(found)


def share(values: np.ndarray, genes: list[Gene] | None = None) -> str:
    """With `genes`, a 95% interval from resampling their families."""
    known = ~np.isnan(values)
    if not genes:
        return f"{100 * values[known].mean():.0f}"
    _, family = np.unique([family_by_name(gene.name) for gene in genes], return_inverse=True)
    right, count = (np.bincount(family[known], w, family.max() + 1) for w in (values[known], None))
    draws = np.random.default_rng(0).integers(len(count), size=(2000, len(count)))
    low, high = np.quantile(
        100 * right[draws].sum(axis=1) / count[draws].sum(axis=1), [0.025, 0.975]
    )
    return f"{100 * values[known].mean():.1f} ({low:.0f}-{high:.0f})"


def row(method: Method, genes: list[Gene], records: list[Hairpin | None]) -> list[object]:
    records = deepcopy(records)
    off = errors(method, genes, records)
    exact, near = (np.where(np.isnan(off), np.nan, off <= limit) for limit in (0, 2))
    cells = [
        len(genes),
        *(share(values[:, cut], genes) for cut in (0, 2) for values in (exact, near)),
    ]
    cells.append(f"{share(exact[:, 1])} / {share(exact[:, 3])}")
    ranked = [
        (g, r)
        for g, r in zip(genes, records, strict=True)
        if r and "reasons" in r.attributes and r.arms
    ]
    if not ranked:
        return [*cells, "", "", "", ""]
    guides = [(_guides(g), ARMS[r.arms[1].attributes["role"] == "mature"]) for g, r in ranked]
    return [
        *cells,
        share(np.array([float(r.arms[0].score) for _, r in ranked])),
        share(np.array([float(ours in known) for known, ours in guides if len(known) == 1])),
        share(np.array([float(r.attributes["likely_strand"] == "+") for _, r in ranked])),
        sum("screen" in r.attributes["reasons"] for _, r in ranked) + len(genes) - len(ranked),
    ]


def _guides(gene: Gene) -> list[str]:
    known = curated()[gene.name]
    matures = {known.inside(arm) for arm in known.arms if arm.attributes["role"] == "mature"}
    return [ARMS[side] for side, span in arms_by_side(known).items() if span in matures]


def main() -> None:
    rows = []
    for taxon in TAXA:
        species = species_in(taxon, ORGANISMS) - {"dma"}  # in MirGeneDB, that is a Daphnia
        genes = in_context([gene for gene in mirgenedb() if species_code(gene.name) in species])
        records, model = found_records(genes), Model.load(without(taxon))
        others = [h for h in with_random_flanks(mirgenedb()) if species_code(h.name) not in species]
        plain, seeded = (Ranker(model, no_seeds=no, no_context=True).rank for no in (True, False))
        methods = {
            "held out": seeded,
            "held out, no seeds": plain,
            "shipped": Ranker(no_context=True).rank,
            "maturebayes, held out": Predictor(trained(others, *ANIMAL)).predict,
        }
        rows += [[taxon, name, *row(method, genes, records)] for name, method in methods.items()]

        seen = {family_by_name(name) for name in curated() if species_code(name) not in species}
        new = [k for k, gene in enumerate(genes) if family_by_name(gene.name) not in seen]
        own = [genes[k] for k in new], [records[k] for k in new]
        rows.append([taxon, "held out, its own families only", *row(seeded, *own)])
        bare = [whole_hairpin(gene.name, gene.precursor) for gene in genes]
        for gene, record in zip(genes, bare, strict=True):
            record.start, record.stop = gene.start, gene.stop
        rows.append([taxon, "held out, precursors without flanks", *row(seeded, genes, bare)])
    starts = [f"{side} start {how}" for side in ("5p", "3p") for how in ("exact", "within 2")]
    rest = (
        "5p / 3p end exact",
        "Stated for 5p start",
        "Guide arm",
        "Strand",
        "Lost by scan or screen",
    )
    print_table("Cuts, in percent", ["Taxon", "Model", "Genes", *starts, *rest], rows)


if __name__ == "__main__":
    main()
