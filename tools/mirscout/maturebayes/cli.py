"""The maturebayes command."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Option

from mirscout.common import options
from mirscout.common.cli import counted, progress, run
from mirscout.common.format_names import format_of
from mirscout.maturebayes.options import DEFAULT_MODEL, SHIPPED, Report


def maturebayes(
    hairpins: options.Candidates,
    output: options.OutputFile = None,
    output_format: options.OutputFormat = None,
    model: Annotated[str, options.model_option(SHIPPED, "maturebayes-train")] = DEFAULT_MODEL,
    arm: Annotated[
        Report,
        Option(
            case_sensitive=False,
            help="The top scorer of each arm, of one arm, or of the hairpin with its miRNA*.",
        ),
    ] = Report.BOTH,
    top: Annotated[
        int, Option(min=1, metavar="N", help="The best N of each, to see runners-up.")
    ] = 1,
    min_score: Annotated[
        float | None,
        Option(
            metavar="SCORE",
            callback=options.finite,
            help="Least log10 odds of an arm. A hairpin left with no arm is dropped.",
        ),
    ] = None,
    genome: options.GenomeOfCandidates = None,
    seqid_map: options.SeqidMap = None,
    threads: options.Threads = 1,
    quiet: options.Quiet = False,
    debug: options.Debug = False,
    version: options.Version = False,
) -> str:
    """Predict the mature miRNAs of precursors (Gkirtzou et al. 2010).

    GFF3 has the hairpins with their arms as children; BED, FASTA and TSV have one record for each
    arm. Every hairpin gets its likeliest arms, whether or not it is a miRNA.

    \b
    Example:
      maturebayes precursors.fa --arm duplex -o mature.tsv
    """
    from mirscout.common.output import open_output
    from mirscout.common.streaming import score_file
    from mirscout.maturebayes.model import Model
    from mirscout.maturebayes.predictor import Predictor

    predictor = Predictor(Model.load(model), arm, top, min_score)
    kind, unscored, skipped = output_format or format_of(output), Counter[str](), Counter[str]()
    inputs, seen, arms, dropped = (hairpins, genome, seqid_map, Path(model)), 0, 0, 0
    with open_output(output, inputs) as out, progress(quiet, output) as show:
        for batch in score_file(
            predictor, hairpins, genome, seqid_map, out, kind, threads, skipped
        ):
            seen, dropped = seen + batch.seen, dropped + batch.seen - len(batch.hairpins)
            arms += batch.arms
            unscored += batch.unscored
            show(f"{seen:,} hairpins")
    line = f"{seen:,} hairpins, {arms:,} arms" + f"; {dropped:,} hairpins below --min-score" * bool(
        dropped
    )
    return line + counted("unscored", unscored) + counted("skipped as no hairpin", skipped)


def main() -> None:
    run("maturebayes", maturebayes)
