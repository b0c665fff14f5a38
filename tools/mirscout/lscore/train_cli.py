"""The lscore-train command."""

import math
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mirscout.common import options
from mirscout.common.cli import counted, progress, run
from mirscout.common.errors import DataError, UsageError
from mirscout.lscore import paper
from mirscout.lscore.options import Cutoff, Unweighted

ADVISED_HAIRPINS = 1000  # below which the paper found fits poor


def lscore_train(
    hairpins: Annotated[
        Path,
        Argument(
            metavar="HAIRPINS", help="Known precursors: FASTA, miRBase's miRNA.dat, or BED or GFF3."
        ),
    ],
    output: options.OutputFile = None,
    taxon: options.Taxon = None,
    organisms: options.Organisms = None,
    background: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Genomic hairpins from hairpin-find, to measure powers and the AUC."
            "  [default: the powers of the paper]",
        ),
    ] = None,
    background_size: Annotated[
        int, Option(min=100, metavar="N", help="Sample this many of them.")
    ] = 20_000,
    descriptors: Annotated[
        str | None,
        Option(
            metavar="LIST",
            help="'paper' (18), 'all' (28), or names with commas."
            "  [default: paper; all with --select]",
        ),
    ] = None,
    select: Annotated[
        bool, Option("--select", help="Drop weak and correlated descriptors; needs --background.")
    ] = False,
    cutoff: Cutoff = None,
    unweighted: Unweighted = False,
    weight: Annotated[
        list[str] | None, Option(metavar="NAME=W", help="A descriptor's weight; can be repeated.")
    ] = None,
    folds: Annotated[
        int, Option(min=0, metavar="N", help="Folds of cross-validation; 0 for none.")
    ] = 10,
    families: options.Families = None,
    summary: Annotated[
        Path | None,
        Option(metavar="TSV", help="Write fits, powers, kappas and cross-validation here."),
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
    """Fit an L-score model to known miRNA precursors.

    \b
    Example:
      lscore-train hairpin.fa --organisms organisms.txt --taxon Hexapoda -o insects.json
    """
    from mirscout.common.evaluation import folds_by_group
    from mirscout.common.known import read_taxon, require_enough
    from mirscout.common.mirbase import families_of
    from mirscout.common.output import open_outputs
    from mirscout.common.provenance import digest
    from mirscout.lscore.summary import summary_table
    from mirscout.lscore.training import CannotTrainError, Recipe, train
    from mirscout.lscore.training_set import describe_all, read_sample
    from mirscout.lscore.validation import cross_validate, figures

    if select and background is None:
        raise UsageError("--select needs --background, such as the output of hairpin-find")
    if folds == 1:
        raise UsageError("--folds must be 0, or 2 or more")
    names = _descriptor_names(descriptors or ("all" if select else "paper"))
    recipe = Recipe(
        names, cutoff or paper.CUTOFF, select, unweighted, _weights(weight or [], names)
    )

    with ExitStack() as stack:
        inputs = hairpins, organisms, background, families, genome, seqid_map
        out, (table,) = stack.enter_context(open_outputs(output, [summary], inputs))
        show = stack.enter_context(progress(quiet, output))
        given = read_taxon(hairpins, taxon, organisms, genome, seqid_map)
        known = describe_all(given, names, threads)
        require_enough(hairpins, len(known.hairpins), "hairpins", taxon)
        others = None
        if background:
            show("describing the background")
            sample = describe_all(read_sample(background, background_size), names, threads)
            require_enough(background, len(sample.hairpins), "hairpins")
            others = sample.values

        show("fitting")
        groups = families_of([hairpin.name for hairpin in known.hairpins], families)
        validated = {}
        try:
            model = train(known.values, others, recipe, name)
            if folds and len(set(groups)) > 1:
                assigned = folds_by_group(groups, folds)
                validated = figures(cross_validate(known.values, others, recipe, assigned))
        except CannotTrainError as problem:
            raise DataError(hairpins, str(problem)) from problem
        training = {
            "source": source,
            "taxon": taxon,
            "hairpins": len(groups),
            "families": len(set(groups)),
            "digest": digest(" ".join(hairpin.sequence for hairpin in known.hairpins)),
            "powers": "measured" if background else "van der Burgt et al. 2009, Table 1",
            "cross_validation": validated,
        }
        model = replace(model, training=training)
        out.write(model.dump())
        if table:
            table.write(summary_table(model, names, known.values, others))

    line = f"{len(model.terms)} descriptors fitted to {len(groups):,} hairpins"
    line += f" (fits are poor below about {ADVISED_HAIRPINS:,})" * (len(groups) < ADVISED_HAIRPINS)
    line += f"; cross-validated AUC {validated['AUC']:.4f}" if "AUC" in validated else ""
    return line + counted("left out", known.left_out)


def _descriptor_names(listed: str) -> list[str]:
    if listed in ("paper", "all"):
        return list(paper.TABLE_1 if listed == "paper" else paper.TAILS)
    return list(dict.fromkeys(_one_of(name, list(paper.TAILS)) for name in listed.split(",")))


def _weights(given: list[str], names: list[str]) -> dict[str, float]:
    weights = {}
    for item in given:
        name, _, number = item.partition("=")
        try:
            weight = float(number)
        except ValueError:
            weight = math.nan
        if not 0 <= weight < math.inf:
            raise UsageError(f"--weight {item!r} must be NAME=W with W 0 or more, such as Q=2")
        weights[_one_of(name, names)] = weight
    return weights


def _one_of(name: str, names: list[str]) -> str:
    for known in names:
        if known.lower() == name.strip().lower().replace("-", "_").replace(" ", "_"):
            return known
    raise UsageError(f"descriptor {name!r} is not one of {', '.join(names)}")


def main() -> None:
    run("lscore-train", lscore_train)
