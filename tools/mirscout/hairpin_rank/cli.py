"""The hairpin-rank command."""

from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from mirscout.common import options
from mirscout.common.cli import counted, progress, run, unscored_clause
from mirscout.common.errors import UsageError
from mirscout.common.format_names import format_of
from mirscout.hairpin_rank.options import (
    COMMAND,
    DEFAULT_MODEL,
    ExpectedGenes,
    MinScore,
    ModelName,
    NoSeeds,
)


def hairpin_rank(
    hairpins: options.Candidates,
    output: options.OutputFile = None,
    output_format: options.OutputFormat = None,
    genome: Annotated[
        Path | None,
        Option(
            metavar="FASTA",
            help="The whole genome of the hairpins: for copy numbers, to refit the model to, and"
            " for records that carry no sequence.",
        ),
    ] = None,
    no_context: Annotated[
        bool, Option("--no-context", help="Take no copy numbers and no refit from a genome.")
    ] = False,
    model: ModelName = DEFAULT_MODEL,
    min_score: MinScore = None,
    expected_genes: ExpectedGenes = None,
    no_seeds: NoSeeds = False,
    seqid_map: options.SeqidMap = None,
    threads: options.Threads = 1,
    quiet: options.Quiet = False,
    debug: options.Debug = False,
    version: options.Version = False,
) -> str:
    """Score hairpins as miRNA genes, and predict their cuts, arms and strand.

    Each record gets the reasons for its score, and the share of real genes that score as high.
    Records stay in their order. They are candidates to test, not validated genes.

    \b
    Example:
      hairpin-rank hairpins.gff3 --genome genome.fa.gz --min-score 3 -o ranked.tsv
    """
    from mirscout.common.output import open_output
    from mirscout.common.source import rereadable
    from mirscout.common.streaming import score_file
    from mirscout.hairpin_rank.model import Model
    from mirscout.hairpin_rank.ranker import Ranker
    from mirscout.hairpin_rank.refit import fitted_to

    if str(hairpins) == "-" == str(genome):
        raise UsageError("the hairpins and --genome cannot both come from standard input")
    if str(hairpins) != "-":
        hairpins.stat()  # a mistyped name should not wait for the refit
    loaded, kind = Model.load(model), output_format or format_of(output)
    seen, kept, unscored, skipped = 0, 0, Counter[str](), Counter[str]()
    with (
        open_output(output, (hairpins, genome, seqid_map, Path(model))) as out,
        rereadable(genome) if genome else nullcontext() as sequences,
        progress(quiet, output) as show,
    ):
        if sequences and not no_context:
            show("fitting the model to the genome")
            loaded = fitted_to(sequences, loaded, threads)
        ranker = Ranker(loaded, min_score, expected_genes, no_seeds, no_context)
        for batch in score_file(
            ranker, hairpins, sequences, seqid_map, out, kind, threads, skipped
        ):
            seen, kept = seen + batch.seen, kept + len(batch.hairpins) - batch.unscored.total()
            unscored += batch.unscored
            show(f"{seen:,} hairpins")
    which = "scored" if min_score is None else f"with a score >= {min_score:g}"
    return (
        f"{seen:,} hairpins, {kept:,} {which}; {loaded.summary()}"
        + unscored_clause(unscored, seen)
        + counted("skipped as no hairpin", skipped)
    )


def main() -> None:
    run(COMMAND, hairpin_rank)
