"""The output formats by name. Apart from `formats`, so that `--help` need not import NumPy."""

from enum import StrEnum
from pathlib import Path


class Format(StrEnum):
    GFF3 = "gff3"
    BED = "bed"
    FASTA = "fasta"
    TSV = "tsv"


_EXTENSIONS = {".bed": Format.BED, ".tsv": Format.TSV, ".tabular": Format.TSV}
_EXTENSIONS |= dict.fromkeys((".fa", ".fasta", ".fna", ".fas"), Format.FASTA)


def format_of(path: Path | None) -> Format:
    name = path.name.lower().removesuffix(".gz") if path else ""
    return _EXTENSIONS.get(Path(name).suffix, Format.GFF3)
