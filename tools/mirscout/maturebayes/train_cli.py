"""The maturebayes-train command."""

import random
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mirscout.common import options
from mirscout.common.cli import progress, run
from mirscout.common.errors import DataError, UsageError
from mirscout.maturebayes.options import LONGEST_FLANK, LONGEST_WINDOW, SHORTEST_WINDOW

SEARCHED_WINDOWS, SEARCHED_FLANKS = "18,20,22,24", "0,3,5,7,9,12"


def maturebayes_train(
    hairpins: Annotated[
        Path,
        Argument(
            metavar="HAIRPINS",
            help="Known precursors: FASTA with --mature, miRBase's miRNA.dat, or GFF3 with arms.",
        ),
    ],
    output: options.OutputFile = None,
    mature: Annotated[
        Path | None, Option(metavar="FASTA", help="Their matures, which are placed by exact match.")
    ] = None,
    taxon: options.Taxon = None,
    organisms: options.Organisms = None,
    window: Annotated[
        str | None,
        Option(metavar="N,...", help="Length of a mature; the best of several.  [default: 22]"),
    ] = None,
    flank: Annotated[
        str | None,
        Option(metavar="N,...", help="Positions on each side; the best of several.  [default: 9]"),
    ] = None,
    searching: Annotated[
        bool,
        Option(
            "--search", help=f"Try the windows {SEARCHED_WINDOWS} and flanks {SEARCHED_FLANKS}."
        ),
    ] = False,
    by_arm: Annotated[
        bool, Option("--by-arm", help="Fit the positions of each arm apart; the paper pools them.")
    ] = False,
    per_family: Annotated[
        int | None,
        Option(
            min=1, metavar="N", help="Use at most N hairpins of a family, so that none dominates."
        ),
    ] = None,
    folds: Annotated[int, Option(min=2, metavar="N", help="Folds of cross-validation.")] = 10,
    families: options.Families = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="For all random draws.")] = 0,
    ranking: Annotated[
        Path | None, Option(metavar="TSV", help="Write the positions here, by divergence.")
    ] = None,
    distances: Annotated[
        Path | None, Option(metavar="TSV", help="Write the distances to the loop here.")
    ] = None,
    name: options.NameOfModel = options.DEFAULT_NAME,
    source: options.SourceOfModel = options.DEFAULT_SOURCE,
    genome: options.GenomeOfCandidates = None,
    seqid_map: options.SeqidMap = None,
    threads: options.Threads = 1,
    quiet: options.Quiet = False,
    debug: options.Debug = False,
    version: options.Version = False,
) -> str:
    """Fit a MatureBayes model to precursors with known matures.

    \b
    Example:
      maturebayes-train miRNA.dat --taxon hsa,mmu --ranking positions.tsv -o model.json
    """
    from mirscout.common.evaluation import folds_by_group
    from mirscout.common.known import read_taxon, require_enough
    from mirscout.common.mirbase import families_of
    from mirscout.common.output import open_outputs
    from mirscout.common.parallel import BATCH, batches, in_order
    from mirscout.common.provenance import digest
    from mirscout.maturebayes.summary import distance_table, ranking_table
    from mirscout.maturebayes.training import search
    from mirscout.maturebayes.training_set import (
        at_most,
        has_fixed_flanks,
        place_matures,
        with_varied_flanks,
    )
    from mirscout.maturebayes.windows import Precursors

    windows = _sizes(
        "--window",
        window or (SEARCHED_WINDOWS if searching else "22"),
        SHORTEST_WINDOW,
        LONGEST_WINDOW,
    )
    flanks = _sizes("--flank", flank or (SEARCHED_FLANKS if searching else "9"), 0, LONGEST_FLANK)
    inputs = hairpins, mature, organisms, families, genome, seqid_map
    with (
        open_outputs(output, [ranking, distances], inputs) as (out, tables),
        progress(quiet, output) as show,
    ):
        known = read_taxon(hairpins, taxon, organisms, genome, seqid_map)
        if mature:
            place_matures(known, mature)
        elif known and not any(hairpin.arms for hairpin in known):
            raise DataError(hairpins, "marks no mature miRNA; give them with --mature FASTA")
        given = len(known)
        known = [hairpin for hairpin in known if hairpin.arms and not hairpin.why_unusable()]
        require_enough(hairpins, len(known), "hairpins with a mature", taxon)
        rng = random.Random(seed)
        if varied := has_fixed_flanks(known):
            known = [with_varied_flanks(hairpin, rng) for hairpin in known]
        groups = families_of([hairpin.name for hairpin in known], families)
        if per_family:
            chosen = at_most(per_family, groups, rng)
            known, groups = [known[k] for k in chosen], [groups[k] for k in chosen]
        if len(set(groups)) < 2:
            raise DataError(hairpins, "holds one family, so none can be held out; add others")

        show("folding")
        for _ in in_order(Precursors, batches(known, BATCH), threads):
            pass  # the records keep their structures
        show("fitting")
        fits = search(
            Precursors(known), known, folds_by_group(groups, folds), windows, flanks, seed, by_arm
        )
        require_enough(hairpins, fits[0].matures if fits else 0, "matures on an arm", taxon)
        best = fits[0]
        training = {
            **{"source": source, "taxon": taxon, "hairpins": len(known), "matures": best.matures},
            **{
                "families": len(set(groups)),
                "seed": seed,
                "by_arm": by_arm,
                "per_family": per_family,
                "flanks_varied": varied,
            },
            "digest": digest(" ".join(hairpin.sequence for hairpin in known)),
            "cross_validated_auc": {
                f"window {f.model.window}, flank {f.model.flank}": round(f.auc, 4) for f in fits
            },
        }
        out.write(replace(best.model, name=name, training=training).dump())
        for table, text in zip(tables, (ranking_table, distance_table), strict=True):
            if table:
                table.write(text(best))

    listed = sum(len(hairpin.arms) for hairpin in known)
    return (
        f"window {best.model.window}, flank {best.model.flank}"
        f" and {len(best.model.positions)} positions fitted to {best.matures:,} of {listed:,}"
        f" matures in {len(known):,} of {given:,} hairpins"
        + " (their flanks were of fixed length, and have been varied)" * varied
        + f"; cross-validated AUC {best.auc:.4f}"
    )


def _sizes(option: str, listed: str, least: int, most: int) -> list[int]:
    words = [word.strip() for word in listed.split(",")]
    if not all(word.isdecimal() and least <= int(word) <= most for word in words):
        raise UsageError(f"{option} {listed!r} must be numbers from {least} to {most}, with commas")
    return sorted(set(map(int, words)))


def main() -> None:
    run("maturebayes-train", maturebayes_train)
