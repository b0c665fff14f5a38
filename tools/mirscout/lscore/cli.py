"""The lscore command."""

from collections import Counter
from pathlib import Path

from mirscout.common import options
from mirscout.common.cli import counted, progress, run
from mirscout.common.format_names import Format, format_of
from mirscout.lscore.options import DEFAULT_MODEL, Cutoff, MinScore, ModelName, Unweighted


def lscore(
    hairpins: options.Candidates,
    output: options.OutputFile = None,
    output_format: options.OutputFormat = None,
    model: ModelName = DEFAULT_MODEL,
    min_score: MinScore = 0.0,
    cutoff: Cutoff = None,
    unweighted: Unweighted = False,
    genome: options.GenomeOfCandidates = None,
    seqid_map: options.SeqidMap = None,
    threads: options.Threads = 1,
    quiet: options.Quiet = False,
    debug: options.Debug = False,
    version: options.Version = False,
) -> str:
    """Score hairpins by how typical they are of known miRNAs (van der Burgt et al. 2009).

    L is 1 when no descriptor is unusual. The score column holds log10 L; each record names the
    descriptors that cost it most, and TSV gives every descriptor.

    \b
    Example:
      lscore hairpins.fa -o scores.tsv
    """
    from mirscout.common.candidates import read_candidates
    from mirscout.common.hairpin import Hairpin
    from mirscout.common.output import open_output
    from mirscout.common.parallel import batches
    from mirscout.common.provenance import is_whole, read_stages
    from mirscout.common.source import open_source
    from mirscout.common.streaming import write_records
    from mirscout.lscore.model import Model
    from mirscout.lscore.scorer import BATCH, Scored, Scorer, Tally

    scorer = Scorer(Model.load(model), min_score, cutoff, unweighted)
    kind, tally, skipped = output_format or format_of(output), Tally(), Counter[str]()
    with (
        open_source(hairpins) as source,
        open_output(output, (hairpins, genome, seqid_map, Path(model))) as out,
        progress(quiet, output) as show,
    ):
        layout = scorer.layout(read_stages(source))
        jobs = batches(read_candidates(source, genome, seqid_map, skipped), BATCH)

        def work(job: list[Hairpin]) -> tuple[Scored, list[str]]:
            scored = scorer.score(job, with_details=kind == Format.TSV)
            return scored, layout.records(kind, scored.hairpins, scored.details)

        for scored in write_records(
            out, layout, kind, work, jobs, threads, lambda: is_whole(source)
        ):
            tally.add(scored)
            show(tally.summary(min_score))
    return tally.summary(min_score) + counted("skipped as no hairpin", skipped)


def main() -> None:
    run("lscore", lscore)
