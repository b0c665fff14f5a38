"""The experiments of van der Burgt et al. (2009), on miRBase 9 Metazoa against worm hairpins."""

from collections import defaultdict
from itertools import combinations

import numpy as np
from Bio.Align import PairwiseAligner

from mirscout.common.candidates import whole_hairpin
from mirscout.common.duplex import arm_of
from mirscout.common.evaluation import folds_by_group
from mirscout.common.finder import Finder
from mirscout.common.mirbase import family_by_name, species_code, species_in
from mirscout.common.stem_rules import LOWEST_STABILITY, StemRules
from mirscout.lscore import paper
from mirscout.lscore.fitting import goodness
from mirscout.lscore.model import Model, Values, take
from mirscout.lscore.training import Recipe, fit_terms, is_unlikely, kappa, power, train
from mirscout.lscore.training_set import describe_all
from mirscout.lscore.validation import Trial, figures
from reference_data import (
    ORGANISMS,
    WORM_I,
    WORM_III,
    Gene,
    chromosome,
    genomic_hairpins,
    mirbase9,
    percent,
    print_table,
)

BACKGROUND, SHUFFLED_BACKGROUND = 200_000, 10_000
FINAL, INITIAL = Recipe(), Recipe(cutoff=0.95, unweighted=True)
rng = np.random.default_rng(0)


def backgrounds() -> tuple[dict[str, Values], list[str], Values]:
    """Two backgrounds, their densities, and a small one with the descriptors that shuffle."""
    names = [name for name in paper.TAILS if name not in ("P", "Z")]
    sets, densities, worm = {}, [], [WORM_I, WORM_III]
    for title, rules in (
        ("Default", StemRules()),
        ("All", StemRules(min_score=LOWEST_STABILITY)),
    ):
        hairpins, count = genomic_hairpins(worm, BACKGROUND, Finder(rules))
        sets[title] = describe_all(hairpins, names, threads=2).values
        densities.append(f"{1000 * count / sum(len(chromosome(path)) for path in worm):.1f}")
    with_shuffles = describe_all(hairpins[:SHUFFLED_BACKGROUND], list(paper.TAILS), threads=2)
    return sets, densities, with_shuffles.values


def non_redundant(genes: list[Gene]) -> np.ndarray:
    """One hairpin of each cluster with the same seed and more than 90% identity."""
    aligner = PairwiseAligner(
        match_score=1, mismatch_score=0, internal_gap_score=-0.5, end_gap_score=0
    )
    kept, by_seed = [], defaultdict(list)
    for number, gene in enumerate(genes):
        own = gene.sequence
        rivals = by_seed[own[gene.arms[0][0] + 1 :][:6] if gene.arms else own]
        if all(aligner.score(own, other) <= 0.9 * min(len(own), len(other)) for other in rivals):
            rivals.append(own)
            kept.append(number)
    return np.array(kept)


def validated(known: Values, background: Values, assignments: list[np.ndarray]) -> dict[str, float]:
    tests = (folds == fold for folds in assignments for fold in np.unique(folds))
    return figures(
        [
            Trial.of(train(take(known, ~test), None, FINAL), take(known, test), background)
            for test in tests
        ]
    )


def known_hairpins(genes: list[Gene], known: Values, structures: list[str]) -> None:
    final, initial = train(known, None, FINAL), train(known, None, INITIAL)
    in_stem = [
        any(arm_of(s, *arm) for arm in g.arms) for g, s in zip(genes, structures, strict=True)
    ]
    (energy,) = fit_terms(known, ["MFEahl"])
    rows = [
        ["Hairpins", "3,902", f"{len(genes):,}"],
        ["A mature lies on one arm", "forced", percent(in_stem)],
        ["Mean MFEahl", "0.44", f"{known['MFEahl'].mean():.3f}"],
        ["Its 95% limit", "0.314", f"{energy.limits(0.95)[0]:.3f}"],
        ["L = 1, final model", "31%", percent(final.log10_l(known) == 0)],
        [
            "L at 90% sensitivity, final",
            "0.0004",
            f"{10 ** np.quantile(final.log10_l(known), 0.1):.2g}",
        ],
        [
            "L at 90% sensitivity, initial",
            "0.032",
            f"{10 ** np.quantile(initial.log10_l(known), 0.1):.2g}",
        ],
    ]
    print_table("Known hairpins", ["", "Paper", "Ours"], rows)


def headline(
    genes: list[Gene], known: Values, sets: dict[str, Values], densities: list[str]
) -> None:
    distinct = non_redundant(genes)
    families = folds_by_group([family_by_name(genes[k].name) for k in distinct], 10)
    repeats = [rng.permutation(len(distinct)) % 10 for _ in range(10)]
    columns = []
    for background, density in zip(sets.values(), densities, strict=True):
        final, initial = (
            Trial.of(train(known, None, r), known, background) for r in (FINAL, INITIAL)
        )
        at_random = validated(take(known, distinct), background, repeats)
        columns.append(
            [
                *(
                    density,
                    f"{background['MFEahl'].mean():.3f}",
                    percent(background["MFEahl"] >= 0.314),
                ),
                *(f"{final.auc():.4f}", f"{at_random['AUC']:.4f}"),
                *(
                    f"{at_random[f'{rate} at L >= 0.0001']:.1%}"
                    for rate in ("sensitivity", "specificity")
                ),
                f"{validated(take(known, distinct), background, [families])['AUC']:.4f}",
                *(f"{initial.selectivity(level):.1f}" for level in (0.95, 0.75)),
            ]
        )
    published = {
        "Background: hairpins per kb": "35",
        "Background: mean MFEahl": "0.18",
        "Background: MFEahl >= 0.314": "7%",
        "AUC, final model": "0.9874",
        f"AUC, cross-validated on {len(distinct):,} non-redundant (paper: 2,033)": "0.9732",
        "... sensitivity at L = 1e-4": "87.3%",
        "... specificity at L = 1e-4": "97.0%",
        "... AUC with folds by family": "",
        "Selectivity at 95% sensitivity, initial model": "12.6",
        "Selectivity at 75% sensitivity, initial model": "74.1",
    }
    rows = [[*item, *cells] for item, *cells in zip(published.items(), *columns, strict=True)]
    print_table("Headline figures", ["", "Paper", *sets], rows)


def set_size(known: Values, background: Values) -> None:
    rows, total = [], len(known["MFEahl"])
    for size in (100, 250, 500, 1000, 2000, total):
        aucs, fits = [], []
        for _ in range(10):
            model = train(take(known, rng.choice(total, size, replace=False)), None, INITIAL)
            aucs.append(Trial.of(model, known, background).auc())
            fits += [goodness(t.distribution, known[t.name]).chi_square for t in model.terms]
        rows.append(
            [f"{size:,}", f"{np.mean(aucs):.4f}", f"{np.std(aucs):.4f}", f"{np.median(fits):.0f}"]
        )
    print_table(
        "1. Size of the training set", ["Hairpins", "AUC", "SD", "Median chi-square on all"], rows
    )


def taxa(genes: list[Gene], known: Values, background: Values) -> None:
    def members(taxon: str) -> np.ndarray:
        return np.isin(
            [species_code(gene.name) for gene in genes], list(species_in(taxon, ORGANISMS))
        )

    training = {
        "Metazoa without Mammalia": ~members("Mammalia"),
        "Metazoa": members("Metazoa"),
        "Mammalia without human": members("Mammalia") & ~members("hsa"),
        "Mammalia": members("Mammalia"),
        "Human": members("hsa"),
    }
    tests, size, rows = ("hsa", "Nematoda", "Metazoa"), min(map(np.sum, training.values())), []
    for title, chosen in training.items():
        draws = (rng.choice(np.flatnonzero(chosen), size, replace=False) for _ in range(5))
        models = [train(take(known, draw), None, INITIAL) for draw in draws]
        aucs = (
            [Trial.of(m, take(known, members(t)), background).auc() for m in models] for t in tests
        )
        rows.append([title, *(f"{np.mean(auc):.4f}" for auc in aucs)])
    print_table("2. Taxa", [f"Trained on {size} of", "AUC, human", "Nematoda", "Metazoa"], rows)


def correlation(known: Values, background: Values) -> None:
    terms, rows = fit_terms(known, ["D", "Q", "SCS_di"]), []
    for chosen in (*combinations(terms, 1), *combinations(terms, 2)):
        trial = Trial.of(Model("", chosen, 0.95), known, background)
        calls = [is_unlikely(term, known) for term in chosen]
        agreement = f"{kappa(*calls):.2f}" if len(calls) == 2 else ""
        selectivity = (
            trial.sensitivity(1) / (1 - trial.specificity(1))
            if len(calls) == 1
            else trial.selectivity(0.95)
        )
        rows.append([" and ".join(term.name for term in chosen), agreement, f"{selectivity:.2f}"])
    print_table("3. Correlated descriptors", ["Descriptors", "Kappa", "Selectivity"], rows)


def selection(known: Values, background: Values, default: Values) -> None:
    everything = Recipe(list(paper.TAILS), cutoff=0.95, unweighted=True)
    selected = train(
        known, background, Recipe(list(paper.TAILS), 0.95, select=True, unweighted=True)
    )
    rows = []
    for term in fit_terms(known, everything.descriptors):
        published = paper.TABLE_1.get(term.name, ("", ""))[1]
        powers = [
            f"{power(term, known, b):.2f}" if term.name in b else "" for b in (background, default)
        ]
        rows.append([term.name, published, *powers, "yes" if term.name in selected.names else ""])
    print_table(
        "Discriminative power", ["Descriptor", "Paper", "All", "Default", "Selected on All"], rows
    )
    models = {
        "all": train(known, None, everything),
        "the paper's": train(known, None, INITIAL),
        "selected": selected,
    }
    rows = [
        [f"{t} {len(m.terms)}", f"{Trial.of(m, known, background).auc():.4f}"]
        for t, m in models.items()
    ]
    print_table("3. Subsets", ["Descriptors", "AUC"], rows)


def cutoffs_and_weights(known: Values, background: Values) -> None:
    rows = []
    for unweighted in (True, False):
        for cutoff in (0.95, 0.90, 0.80):
            trial = Trial.of(
                train(known, None, Recipe(cutoff=cutoff, unweighted=unweighted)), known, background
            )
            selectivities = (f"{trial.selectivity(level):.1f}" for level in (0.95, 0.75))
            rows.append(
                [
                    f"{cutoff:.0%}",
                    "no" if unweighted else "yes",
                    f"{trial.auc():.4f}",
                    *selectivities,
                ]
            )
    print_table(
        "4 and 5. Cut-off and weights",
        ["Cut-off", "Weighted", "AUC", "Selectivity at 95%", "at 75%"],
        rows,
    )


def plain_thresholds(known: Values, background: Values) -> None:
    limits, final = (Trial.of(train(known, None, r), known, background) for r in (INITIAL, FINAL))
    points = {
        "Thresholds on all 18 descriptors": (limits, 1.0),
        "L, at the same sensitivity": (
            final,
            10 ** np.quantile(final.known, 1 - limits.sensitivity(1)),
        ),
        "L, at the same specificity": (
            final,
            10 ** np.quantile(final.background, limits.specificity(1)),
        ),
    }
    rows = []
    for title, (trial, least) in points.items():
        found, rejected = trial.sensitivity(least), trial.specificity(least)
        rows.append([title, f"{found:.1%}", f"{rejected:.2%}", f"{found / (1 - rejected):.0f}"])
    print_table("Plain thresholds", ["", "Sensitivity", "Specificity", "Selectivity"], rows)


def main() -> None:
    by_name = {gene.name: gene for gene in mirbase9()}
    hairpins = (whole_hairpin(gene.name, gene.sequence) for gene in by_name.values())
    usable, known, _ = describe_all(hairpins, list(paper.TAILS), threads=2)
    genes = [by_name[hairpin.seqid] for hairpin in usable]
    sets, densities, with_shuffles = backgrounds()
    known_hairpins(genes, known, [hairpin.structure for hairpin in usable])
    headline(genes, known, sets, densities)
    set_size(known, sets["All"])
    taxa(genes, known, sets["All"])
    correlation(known, sets["All"])
    selection(known, with_shuffles, sets["Default"])
    cutoffs_and_weights(known, sets["All"])
    plain_thresholds(known, sets["All"])


if __name__ == "__main__":
    main()
