"""The lscore command."""

from collections import Counter
from pathlib import Path

from mirscout.common import options
from mirscout.common.cli import counted, progress, run
from mirscout.common.format_names import format_of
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
    from mirscout.common.output import open_output
    from mirscout.common.streaming import score_file
    from mirscout.lscore.model import Model
    from mirscout.lscore.scorer import Scorer, Tally

    scorer = Scorer(Model.load(model), min_score, cutoff, unweighted)
    kind, tally, skipped = output_format or format_of(output), Tally(), Counter[str]()
    inputs = hairpins, genome, seqid_map, Path(model)
    with open_output(output, inputs) as out, progress(quiet, output) as show:
        for scored in score_file(scorer, hairpins, genome, seqid_map, out, kind, threads, skipped):
            tally.add(scored)
            show(tally.summary(min_score))
    return tally.summary(min_score) + counted("skipped as no hairpin", skipped)


def main() -> None:
    run("lscore", lscore)
