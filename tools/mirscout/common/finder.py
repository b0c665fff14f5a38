"""Hairpin records from both strands of a genome."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from mirscout.common.bases import as_rna, reverse_complement
from mirscout.common.formats import Layout
from mirscout.common.gff3 import escape
from mirscout.common.hairpin import Hairpin
from mirscout.common.loci import LOCUS_RADIUS, best_nearby, locus_centres
from mirscout.common.parallel import in_order
from mirscout.common.provenance import Stage, stage
from mirscout.common.scan import Piece, Scan
from mirscout.common.source import Source, open_source
from mirscout.common.stem_loops import REACH, find_stem_loops
from mirscout.common.stem_rules import LONGEST_HAIRPIN, StemRules

COMMAND = "hairpin-find"
COLUMNS = "locus", "energy"
# From a record's start: to its loop, to its mate, to the mate's other neighbour, to that one's
# rival, to the centre of the rival's outer pair, and to all that this peak depends on.
_MARGIN = LONGEST_HAIRPIN + 3 * LOCUS_RADIUS + LONGEST_HAIRPIN // 2 + REACH
_PIECE_APART = 1 << 32  # lays the pieces of a job on one axis


@dataclass(frozen=True)
class Finder:
    rules: StemRules = field(default_factory=StemRules)
    skip_masked: bool = False
    scan: Scan = field(default_factory=Scan)

    _masked: list[int] = field(default_factory=list, init=False)  # by job; threads can append

    def summary(self) -> str:
        masked = f" ({sum(self._masked):,} masked hairpins left out)" if self.skip_masked else ""
        return self.scan.summary() + masked

    def stage(self) -> Stage:
        return stage(
            COMMAND, **self.rules._asdict(), skip_masked=self.skip_masked, **self.scan.settings
        )

    def layout(self) -> Layout:
        return Layout([self.stage()], lambda stability: 10 * stability, COLUMNS)

    def jobs(self, genome: Source) -> Iterator[list[Piece]]:
        return self.scan.jobs(genome, lead=LONGEST_HAIRPIN, margin=_MARGIN)

    def find(self, pieces: list[Piece]) -> list[Hairpin]:
        """The hairpins of one job, in order of position."""
        forward = [as_rna(piece.letters) for piece in pieces]
        strands = [*forward, *map(reverse_complement, forward)]
        found = find_stem_loops(strands, self.rules)
        found = found.take(
            best_nearby(found.sequence * _PIECE_APART + found.centre, found.stability)
        )

        is_minus, number = np.divmod(found.sequence, len(pieces))
        places = np.array([(p.origin, p.origin + len(p.letters), p.start, p.stop) for p in pieces])
        origin, end, first, last = places[number].T
        start = np.where(is_minus, end - found.stop, origin + found.start)
        stop = start + found.stop - found.start
        centre = np.where(is_minus, 2 * end - found.centre, 2 * origin + found.centre)
        locus = (
            _loci(number * _PIECE_APART + centre - 2 * origin, is_minus) % _PIECE_APART + 2 * origin
        )

        wanted = (first <= start) & (start < last)
        if self.scan.regions is not None:
            for k, piece in enumerate(pieces):
                wanted[number == k] &= piece.in_regions(centre[number == k] // 2)
        order = np.lexsort((is_minus, stop, start, number))
        columns = found.sequence, number, start, stop, found.start, locus // 2 + 1
        scores = found.stability / 100, found.energy / 100
        rows = (
            column[order[wanted[order]]].tolist() for column in (*columns, *scores, found.structure)
        )
        hairpins = self._records(pieces, strands, zip(*rows, strict=True))
        self._masked.append(int(wanted.sum()) - len(hairpins))
        return hairpins

    def _records(
        self, pieces: list[Piece], strands: list[str], rows: Iterator[tuple]
    ) -> list[Hairpin]:
        hairpins, escaped = [], [escape(piece.seqid) for piece in pieces]
        for strand, number, start, stop, offset, locus, stability, energy, structure in rows:
            piece = pieces[number]
            if self.skip_masked and _is_masked(
                piece.letters[start - piece.origin : stop - piece.origin]
            ):
                continue
            hairpin = Hairpin(piece.seqid, start, stop, "+" if strand == number else "-")
            hairpin.cut_from(strands[strand], offset)
            hairpin.structure = structure.decode()
            hairpin.attributes = {"locus": f"{escaped[number]}:{locus}", "energy": f"{energy:.2f}"}
            hairpin.set_score(COMMAND, f"{stability:.2f}")
            hairpins.append(hairpin)
        return hairpins


def find_hairpins(
    genome: Path | str, finder: Finder | None = None, threads: int = 1
) -> Iterator[Hairpin]:
    """All hairpins of a FASTA file, in order of position."""
    finder = finder or Finder()
    with open_source(genome) as source:
        for hairpins in in_order(finder.find, finder.jobs(source), threads):
            yield from hairpins


def _loci(centres: np.ndarray, is_minus: np.ndarray) -> np.ndarray:
    order = np.argsort(centres)
    plus, minus = order[is_minus[order] == 0], order[is_minus[order] == 1]
    loci = np.empty_like(centres)
    loci[plus], loci[minus] = locus_centres(centres[plus], centres[minus])
    return loci


def _is_masked(letters: str) -> bool:
    return 2 * sum(map(str.islower, letters)) > len(letters)
