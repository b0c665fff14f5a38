"""The mirscout command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mirscout.common import options
from mirscout.common.cli import progress, run
from mirscout.common.errors import UsageError
from mirscout.lscore.options import DEFAULT_MODEL, MinScore, ModelName

DEFAULT_MIN_SCORE = 1e-4  # the paper's operating point


def mirscout(
    inputs: Annotated[
        list[Path],
        Argument(
            metavar="GENOME",
            help="FASTA, plain or compressed; - for standard input."
            " With --gather: the shards' folders or GFF3 files.",
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Made if needed.")],
    model: ModelName = DEFAULT_MODEL,
    min_score: MinScore = DEFAULT_MIN_SCORE,
    skip_masked: options.SkipMasked = False,
    regions: options.Regions = None,
    seqid_map: options.SeqidMap = None,
    shard: options.ShardOfScan = None,
    gathering: Annotated[
        bool, Option("--gather", help="Join scored shards into the results of one whole run.")
    ] = False,
    threads: options.Threads = 1,
    quiet: options.Quiet = False,
    debug: options.Debug = False,
    version: options.Version = False,
) -> str:
    """Find candidate microRNA genes in a genome, and score each with its reasons.

    Writes candidates.gff3, candidates.tsv and hairpins.fa, the last two best first. These are
    candidates to test, not validated genes.

    \b
    Example:
      mirscout genome.fa.gz -o results/ --threads 8
    """
    from mirscout.common.finder import Finder
    from mirscout.common.scan import Scan, Shard
    from mirscout.lscore.model import Model
    from mirscout.lscore.scorer import Scorer
    from mirscout.pipeline.discover import discover
    from mirscout.pipeline.gather import gather

    if gathering:
        if skip_masked or regions or seqid_map or shard or min_score != DEFAULT_MIN_SCORE:
            raise UsageError("--gather takes its settings from the shards; give it only --model")
        with progress(quiet, output) as show:
            given = None if model == DEFAULT_MODEL else model
            tally = gather(inputs, output, given, threads, lambda t: show(f"{t.kept:,} candidates"))
        return f"{tally.kept:,} candidates from {len(inputs)} shards, in {output}"
    if len(inputs) > 1:
        raise UsageError("give one genome; several inputs are only for --gather")
    scan = Scan(regions, seqid_map, Shard.parse(shard) if shard else None)
    finder, scorer = (
        Finder(skip_masked=skip_masked, scan=scan),
        Scorer(Model.load(model), min_score),
    )
    with progress(quiet, output) as show:
        tally = discover(
            inputs[0],
            output,
            finder,
            scorer,
            threads,
            lambda so_far: show(f"{finder.summary()}, {so_far.summary(min_score)}"),
        )
    return f"{finder.summary()}, {tally.summary(min_score)}; results in {output}"


def main() -> None:
    run("mirscout", mirscout)
