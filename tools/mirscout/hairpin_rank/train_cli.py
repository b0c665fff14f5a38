"""The hairpin-rank-train command."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mirscout.common import options
from mirscout.common.cli import counted, progress, run
from mirscout.common.errors import UsageError
from mirscout.hairpin_rank.options import COMMAND, DEFAULT_MODEL, ModelName

DEFAULT_STEPS = 1500


def hairpin_rank_train(
    genome: Annotated[
        Path,
        Argument(
            metavar="GENOME",
            help="The whole genome to refit to, or with --known the background to train against.",
        ),
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="FILE", help="A NumPy archive.  [default: standard output]"
        ),
    ] = None,
    model: ModelName = DEFAULT_MODEL,
    known: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Train from scratch on these genes: GFF3 with arms, or miRBase's miRNA.dat.",
        ),
    ] = None,
    seeds: Annotated[
        Path | None,
        Option(metavar="FILE", help="Take known seeds from these genes.  [default: --known]"),
    ] = None,
    exclude_taxon: Annotated[
        str | None,
        Option(
            metavar="NAMES",
            help="Use no gene or seed of these species codes or, with --organisms, taxa.",
        ),
    ] = None,
    organisms: options.Organisms = None,
    families: options.Families = None,
    steps: Annotated[
        int, Option(min=10, metavar="N", help="Batches that each network learns from.")
    ] = DEFAULT_STEPS,
    name: options.NameOfModel = options.DEFAULT_NAME,
    source: options.SourceOfModel = options.DEFAULT_SOURCE,
    seqid_map: options.SeqidMap = None,
    threads: options.Threads = 1,
    quiet: options.Quiet = False,
    debug: options.Debug = False,
    version: options.Version = False,
) -> str:
    """Refit a hairpin-rank model to a genome, or train a new one with --known.

    A refitted model holds the genome's copy-number index, so that shards can share one refit.

    \b
    Example:
      hairpin-rank-train genome.fa.gz -o refitted.npz --threads 8
    """
    from mirscout.common.output import is_stdout, open_output
    from mirscout.common.source import rereadable
    from mirscout.hairpin_rank.model import Model
    from mirscout.hairpin_rank.refit import refit
    from mirscout.hairpin_rank.survey import survey
    from mirscout.hairpin_rank.training import require_background, train
    from mirscout.hairpin_rank.training_set import Files, read_training_set

    for_scratch = {"--seeds": seeds, "--exclude-taxon": exclude_taxon, "--organisms": organisms}
    for_scratch |= {"--families": families, "--seqid-map": seqid_map}
    changed = {
        "--steps": steps != DEFAULT_STEPS,
        "--name": name != options.DEFAULT_NAME,
        "--source": source != options.DEFAULT_SOURCE,
    }
    if not known and (stray := [key for key, value in (for_scratch | changed).items() if value]):
        raise UsageError(f"{stray[0]} is for training from scratch, which needs --known")
    if known and model != DEFAULT_MODEL:
        raise UsageError("--known trains from scratch, and so takes no --model")
    if (is_stdout(output) and sys.stdout.isatty()) or str(output).lower().endswith(".gz"):
        raise UsageError("the model is a compressed NumPy archive; name it like -o model.npz")

    inputs = genome, Path(model), known, seeds, organisms, families, seqid_map
    with open_output(output, inputs) as out, progress(quiet, output) as show:
        if not known:
            base = Model.load(model)
            if base.context:
                raise UsageError(
                    f"{model} is fitted to a genome already; give the model it came from"
                )
            show("counting copies")
            surveyed = survey(genome)
            show("fitting")
            fitted = refit(base, surveyed, threads)
            fitted.dump(out.stream)
            return fitted.summary()
        with rereadable(genome) as sequences:
            show("reading")
            surveyed = survey(sequences)
            require_background(surveyed, sequences)
            files = Files(known, seeds, organisms, families, sequences, seqid_map)
            genes = read_training_set(files, exclude_taxon, surveyed.sample, threads)
        show("training")
        about = {"name": name, "source": source, "excluded_taxa": exclude_taxon, "steps": steps}
        trained = train(about, genes, surveyed, steps, threads)
        trained.dump(out.stream)
    counts = f"{trained.about['genes']:,} genes in {trained.about['families']:,} families"
    return f"trained on {counts}" + counted("left out", genes.left_out)


def main() -> None:
    run(f"{COMMAND}-train", hairpin_rank_train)
