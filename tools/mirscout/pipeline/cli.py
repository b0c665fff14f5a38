"""The mirscout command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mirscout.common import options
from mirscout.common.cli import progress, run
from mirscout.common.errors import UsageError
from mirscout.hairpin_rank.options import (
    DEFAULT_MODEL,
    ExpectedGenes,
    ModelName,
    NoSeeds,
    least_score,
)
from mirscout.pipeline.options import DEFAULT_MIN_SCORE, DEFAULT_TOP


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
    min_score: Annotated[float | None, least_score(f"  [default: {DEFAULT_MIN_SCORE:g}]")] = None,
    top: Annotated[
        int | None,
        Option(min=1, metavar="N", help=f"List at most N loci.  [default: {DEFAULT_TOP}]"),
    ] = None,
    expected_genes: ExpectedGenes = None,
    no_seeds: NoSeeds = False,
    model: ModelName = DEFAULT_MODEL,
    skip_masked: options.SkipMasked = False,
    regions: options.Regions = None,
    seqid_map: options.SeqidMap = None,
    shard: options.ShardOfScan = None,
    gathering: Annotated[
        bool, Option("--gather", help="Join ranked shards into the results of one whole run.")
    ] = False,
    threads: options.Threads = 1,
    quiet: options.Quiet = False,
    debug: options.Debug = False,
    version: options.Version = False,
) -> str:
    """Find candidate microRNA genes in a genome, with their mature sequences and the reasons.

    Writes candidates.tsv, hairpins.fa and mature.fa, best first, and candidates.gff3. These are
    candidates to test, not validated genes.

    \b
    Example:
      mirscout genome.fa.gz -o results/ --threads 8
    """
    from mirscout.common.finder import Finder
    from mirscout.common.scan import Scan, Shard
    from mirscout.hairpin_rank.model import Model
    from mirscout.pipeline.discover import discover
    from mirscout.pipeline.gather import gather

    if gathering:
        of_shards = (
            expected_genes,
            no_seeds,
            model != DEFAULT_MODEL,
            skip_masked,
            regions,
            seqid_map,
            shard,
        )
        if any(of_shards):
            raise UsageError(
                "--gather takes its settings from the shards, but for --top and --min-score"
            )
        with progress(quiet, output) as show:
            show("reading the shards")
            return f"{gather(inputs, output, top, min_score, threads)}; results in {output}"
    if len(inputs) > 1:
        raise UsageError("give one genome; several inputs are only for --gather")
    scan = Scan(regions, seqid_map, Shard.parse(shard) if shard else None)
    with progress(quiet, output) as show:
        summary = discover(
            inputs[0],
            output,
            Finder(skip_masked=skip_masked, scan=scan),
            Model.load(model),
            top=top or DEFAULT_TOP,
            min_score=DEFAULT_MIN_SCORE if min_score is None else min_score,
            expected_genes=expected_genes,
            no_seeds=no_seeds,
            threads=threads,
            show=show,
        )
    return f"{summary}; results in {output}"


def main() -> None:
    run("mirscout", mirscout)
