"""Command-line options that several commands share, each defined once."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from mirscout import __version__
from mirscout.common.format_names import Format
from mirscout.common.shipped import shipped_models


def _print_version(context: typer.Context, wanted: bool) -> None:
    if wanted:
        print(f"{context.info_name} {__version__}")
        raise typer.Exit()


def finite(number: float | None) -> float | None:
    """A callback for float options, whose ranges let "nan" through."""
    if number is not None and not math.isfinite(number):
        raise typer.BadParameter(f"{number} is not a finite number.")
    return number


def model_option(folder: Path, trainer: str) -> Any:
    names = ", ".join(shipped_models(folder))
    return Option(
        "--model", metavar="NAME|FILE", help=f"A file from {trainer}, or one of: {names}."
    )


Genome = Annotated[
    Path, Argument(metavar="GENOME", help="FASTA, plain or compressed; - for standard input.")
]
Candidates = Annotated[
    Path,
    Argument(
        metavar="HAIRPINS",
        help="GFF3 from another command, FASTA of hairpins, or any BED or GFF3 with --genome;"
        " - for standard input.",
    ),
]
OutputFile = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Bgzipped if it ends in .gz.  [default: standard output]",
    ),
]
OutputFormat = Annotated[
    Format | None,
    Option(
        "--format", case_sensitive=False, help="[default: by the output's extension, else gff3]"
    ),
]
GenomeOfCandidates = Annotated[
    Path | None,
    Option("--genome", metavar="FASTA", help="The genome, for records that carry no sequence."),
]
Regions = Annotated[
    Path | None,
    Option("--regions", metavar="BED", help="Only hairpins whose loop centre is in these regions."),
]
SeqidMap = Annotated[
    Path | None,
    Option(
        "--seqid-map",
        metavar="FILE",
        help="Synonyms of sequence names: UCSC chromAlias, or two columns.",
    ),
]
ShardOfScan = Annotated[
    str | None,
    Option("--shard", metavar="I/N", help="Do part I of N of the work; I counts from 1."),
]
SkipMasked = Annotated[
    bool, Option("--skip-masked", help="Leave out hairpins that are more than half lower case.")
]
Taxon = Annotated[
    str | None,
    Option(
        "--taxon",
        metavar="NAMES",
        help="Only these species codes (hsa,mmu) or, with --organisms, any taxa of miRBase.",
    ),
]
Organisms = Annotated[
    Path | None, Option("--organisms", metavar="FILE", help="miRBase's organisms.txt.")
]
Families = Annotated[
    Path | None,
    Option(
        "--families",
        metavar="TSV",
        help="Columns hairpin and family, for folds.  [default: by miRNA number]",
    ),
]
DEFAULT_NAME, DEFAULT_SOURCE = "custom", "not stated"
NameOfModel = Annotated[
    str, Option("--name", metavar="TEXT", help="The model's name, for result headers.")
]
SourceOfModel = Annotated[
    str,
    Option("--source", metavar="TEXT", help="Origin and licence of the data, kept in the model."),
]
Threads = Annotated[
    int, Option("--threads", min=1, metavar="N", help="Results do not depend on it.")
]
Quiet = Annotated[bool, Option("--quiet", help="No progress and no summary.")]
Debug = Annotated[bool, Option("--debug", help="Show a traceback with an error.")]
Version = Annotated[
    bool,
    Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
]
