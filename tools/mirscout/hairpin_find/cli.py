"""The hairpin-find command."""

from typing import Annotated, Any

from typer import Option

from mirscout.common import options
from mirscout.common.cli import progress, run
from mirscout.common.errors import UsageError
from mirscout.common.format_names import format_of
from mirscout.common.stem_rules import LONGEST_HAIRPIN, LOWEST_STABILITY, StemRules

DEFAULT = StemRules()


def _limit(text: str, lowest: int, highest: int = LONGEST_HAIRPIN) -> Any:
    return Option(min=lowest, max=highest, metavar="N", help=text)


def hairpin_find(
    genome: options.Genome,
    output: options.OutputFile = None,
    output_format: options.OutputFormat = None,
    min_score: Annotated[
        float,
        Option(
            min=LOWEST_STABILITY,
            metavar="KCAL",
            callback=options.finite,
            help="Least stability: folding energy gained, corrected for G+C and for length.",
        ),
    ] = DEFAULT.min_score,
    min_length: Annotated[int, _limit("Shortest hairpin.", 5)] = DEFAULT.min_length,
    max_length: Annotated[int, _limit("Longest hairpin.", 5)] = DEFAULT.max_length,
    max_loop: Annotated[int, _limit("Longest terminal loop.", 3)] = DEFAULT.max_loop,
    min_pairs: Annotated[int, _limit("Fewest pairs in the stem.", 1, 78)] = DEFAULT.min_pairs,
    min_window_pairs: Annotated[
        int, _limit("Fewest pairs in the best 24 positions of the stem.", 1, 24)
    ] = DEFAULT.min_window_pairs,
    max_bulge: Annotated[
        int, _limit("Longest unpaired run inside the stem.", 0, 30)
    ] = DEFAULT.max_bulge,
    min_match_ratio: Annotated[
        float,
        Option(
            min=0,
            max=1,
            metavar="SHARE",
            callback=options.finite,
            help="Least share of stem positions that are pairs.",
        ),
    ] = DEFAULT.min_match_ratio,
    skip_masked: options.SkipMasked = False,
    regions: options.Regions = None,
    seqid_map: options.SeqidMap = None,
    shard: options.ShardOfScan = None,
    threads: options.Threads = 1,
    quiet: options.Quiet = False,
    debug: options.Debug = False,
    version: options.Version = False,
) -> str:
    """Find candidate stem-loops on both strands of a genome.

    \b
    Example:
      hairpin-find genome.fa.gz --threads 8 | lscore - --min-score 0.05 -o candidates.gff3
    """
    from mirscout.common.finder import Finder
    from mirscout.common.output import open_output
    from mirscout.common.scan import Piece, Scan, Shard
    from mirscout.common.source import open_source
    from mirscout.common.streaming import write_records

    if min_length > max_length:
        raise UsageError(f"--min-length {min_length} is above --max-length {max_length}")
    shape = min_pairs, min_window_pairs, max_bulge, min_match_ratio
    rules = StemRules(min_length, max_length, max_loop, *shape, min_score)
    finder = Finder(
        rules, skip_masked, Scan(regions, seqid_map, Shard.parse(shard) if shard else None)
    )
    kind, layout, total = output_format or format_of(output), finder.layout(), 0

    with (
        open_source(genome) as source,
        open_output(output, (genome, regions, seqid_map)) as out,
        progress(quiet, output) as show,
    ):

        def work(job: list[Piece]) -> tuple[int, list[str]]:
            hairpins = finder.find(job)
            return len(hairpins), layout.records(kind, hairpins)

        for count in write_records(out, layout, kind, work, finder.jobs(source), threads):
            total += count
            show(f"{total:,} hairpins in {finder.summary()}")
    return f"{total:,} hairpins in {finder.summary()}"


def main() -> None:
    run("hairpin-find", hairpin_find)
