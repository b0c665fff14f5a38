"""The input of a scorer: hairpins from FASTA, from GFF3, or from coordinates and a genome."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from mirscout.common.bases import as_rna
from mirscout.common.bed import read_bed
from mirscout.common.fasta import read_fasta, read_genome
from mirscout.common.gff3 import escape, read_gff3
from mirscout.common.hairpin import Hairpin
from mirscout.common.placed import Placed
from mirscout.common.provenance import read_stages
from mirscout.common.source import STDIN, Kind, Source, open_source


def read_candidates(
    source: Source,
    genome: Path | None = None,
    seqid_map: Path | None = None,
    skipped: Counter[str] | None = None,
) -> Iterator[Hairpin]:
    """Hairpins in the order of the file. `skipped` counts what is no hairpin, by type."""
    source.expect("hairpins", Kind.GFF3, Kind.FASTA, Kind.BED, Kind.EMPTY)
    if source.kind == Kind.EMPTY and source.name == STDIN:
        raise source.error("is empty; did the command before this one fail?")
    skipped = Counter() if skipped is None else skipped
    if source.kind == Kind.FASTA:
        return _from_fasta(source, skipped)
    if source.kind == Kind.GFF3:
        numbered = read_gff3(source, skipped, streaming=not genome or bool(read_stages(source)))
    else:
        numbered = _from_bed(source, skipped)
    if genome is None:
        return _self_contained(source, numbered)
    return _completed(source, numbered, genome, seqid_map)


def whole_hairpin(name: str, letters: str) -> Hairpin:
    return Hairpin(name, 0, len(letters), "+", sequence=as_rna(letters))


def _from_fasta(source: Source, skipped: Counter[str]) -> Iterator[Hairpin]:
    for name, letters in read_fasta(source):
        if letters:
            yield whole_hairpin(name, letters.decode())
        else:
            skipped["empty sequence"] += 1  # GFF3 has no feature of length 0


def _from_bed(source: Source, skipped: Counter[str]) -> Iterator[tuple[int, Hairpin]]:
    copies: Counter[str] = Counter()
    for line, seqid, start, stop, name, strand in read_bed(source):
        if start == stop:
            skipped["empty interval"] += 1
            continue
        if strand not in ("+", "-", ".", "*", ""):
            raise source.error(f"strand {strand!r} in column 6 must be +, - or .", line)
        for side in strand if strand in ("+", "-") else "+-":
            hairpin = Hairpin(seqid, start, stop, side)
            if name not in ("", ".", hairpin.id):
                hairpin.attributes["Name"] = escape(name)
            copies[hairpin.id] += 1
            if copies[hairpin.id] > 1:
                hairpin.id += f".{copies[hairpin.id]}"
            yield line, hairpin


def _self_contained(source: Source, numbered: Iterator[tuple[int, Hairpin]]) -> Iterator[Hairpin]:
    for line, hairpin in numbered:
        if not (hairpin.sequence or hairpin.unscored):
            raise source.error("holds no sequence for these coordinates; add --genome FASTA", line)
        yield hairpin


def _completed(
    source: Source, numbered: Iterator[tuple[int, Hairpin]], genome: Path, seqid_map: Path | None
) -> Iterator[Hairpin]:
    """A scan's millions of records are not held for a genome that they do not need."""
    for line, hairpin in numbered:
        if hairpin.sequence:
            yield hairpin
        else:
            yield from _from_genome(source, [(line, hairpin), *numbered], genome, seqid_map)


def _from_genome(
    source: Source, numbered: list[tuple[int, Hairpin]], genome: Path, seqid_map: Path | None
) -> Iterator[Hairpin]:
    placed = Placed(source.name, ((line, h.seqid, h.stop, h) for line, h in numbered), seqid_map)
    with open_source(genome) as sequences:
        for name, letters in read_genome(sequences):
            for hairpin in placed.on(name, len(letters)):
                if not hairpin.sequence and hairpin.strand in "+-":
                    hairpin.cut_from_genome(letters)
    placed.left_over()
    yield from (hairpin for _, hairpin in numbered)
