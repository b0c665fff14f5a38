"""Cutting a genome into jobs for a scanner, within regions and shards."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mirscout.common.bed import read_bed
from mirscout.common.errors import UsageError
from mirscout.common.fasta import read_genome
from mirscout.common.placed import Placed
from mirscout.common.provenance import digest
from mirscout.common.source import Kind, Source, open_source

JOB_BASES = 1 << 17


class Shard(NamedTuple):
    """The part of a scan that one job of a cluster takes."""

    number: int  # from 1
    total: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        match = re.fullmatch(r"(\d+)/(\d+)", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise UsageError(f"shard {text!r} must be I/N with I from 1 to N, such as 2/8")
        return cls(int(match[1]), int(match[2]))

    def takes(self, job_number: int) -> bool:
        return job_number % self.total == self.number - 1

    def __str__(self) -> str:
        return f"{self.number}/{self.total}"


class Piece(NamedTuple):
    """A stretch of a sequence, whose results are those that start in [start, stop)."""

    seqid: str
    start: int
    stop: int
    origin: int  # of the letters, which reach a margin beyond the stretch
    letters: str
    edges: np.ndarray  # the sequence's regions: start, stop, start, ...

    def in_regions(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.edges, positions, side="right") % 2 == 1


def whole_piece(seqid: str, letters: str) -> Piece:
    return Piece(seqid, 0, len(letters), 0, letters, np.array([0, len(letters)]))


@dataclass
class Scan:
    """Which part of a genome to scan. Counts what it has handed out."""

    regions: Path | None = None
    seqid_map: Path | None = None
    shard: Shard | None = None

    def __post_init__(self) -> None:
        self.bases = self.regions_elsewhere = 0
        self._placed = None
        self.settings: dict[str, object] = {"regions": None, "shard": self.shard}
        if self.seqid_map and not self.regions:
            raise UsageError("--seqid-map is for the names in --regions")
        if self.regions is not None:
            with open_source(self.regions) as source:
                source.expect("--regions", Kind.BED, Kind.EMPTY)
                rows = [(r.line, r.seqid, r.stop, (r.start, r.stop)) for r in read_bed(source)]
            self._placed = Placed(source.name, rows, self.seqid_map)
            self.settings["regions"] = digest(repr(sorted({row[1:] for row in rows})))

    def jobs(self, genome: Source, lead: int, margin: int) -> Iterator[list[Piece]]:
        """Jobs of about equal size, in genome order, the same on every run.

        A result may start `lead` bases before the region that it belongs to, and depend on
        letters within `margin` of its start.
        """
        job: list[Piece] = []
        number = size = 0
        for piece in self._pieces(genome, lead, margin):
            job.append(piece)
            size += len(piece.letters) + 32  # so that a job of tiny contigs stays small too
            if size >= JOB_BASES:
                yield from self._if_ours(job, number)
                job, number, size = [], number + 1, 0
        yield from self._if_ours(job, number)

    def summary(self) -> str:
        elsewhere = f" ({self.regions_elsewhere:,} regions are on no sequence of the genome)"
        return f"{self.bases:,} nt" + elsewhere * bool(self.regions_elsewhere)

    def _if_ours(self, job: list[Piece], number: int) -> Iterator[list[Piece]]:
        if job and (self.shard is None or self.shard.takes(number)):
            self.bases += sum(_bases_in_regions(piece) for piece in job)
            yield job

    def _pieces(self, genome: Source, lead: int, margin: int) -> Iterator[Piece]:
        for name, letters in read_genome(genome):
            wanted = self._placed.on(name, len(letters)) if self._placed else [(0, len(letters))]
            regions = _merged(wanted, gap=0)
            edges = np.array(regions, np.int64).ravel()
            stretches = ((max(start - lead, 0), stop) for start, stop in regions)
            for first, last in _merged(stretches, gap=2 * margin):
                for start in range(first, last, JOB_BASES):
                    stop, origin = min(start + JOB_BASES, last), max(start - margin, 0)
                    yield Piece(
                        name, start, stop, origin, letters[origin : stop + margin].decode(), edges
                    )
            del letters  # or it would stay in memory beside the next sequence
        if self._placed:
            self.regions_elsewhere = len(self._placed.left_over())


def _merged(intervals: Iterable[tuple[int, int]], gap: int) -> list[list[int]]:
    merged: list[list[int]] = []
    for start, stop in sorted(intervals):
        if merged and start <= merged[-1][1] + gap:
            merged[-1][1] = max(merged[-1][1], stop)
        else:
            merged.append([start, stop])
    return merged


def _bases_in_regions(piece: Piece) -> int:
    first, last = piece.edges.searchsorted((piece.start, piece.stop)).tolist()
    edges = piece.edges[first - first % 2 : last + last % 2].tolist()
    inside = [min(max(edge, piece.start), piece.stop) for edge in edges]
    return sum(inside[1::2]) - sum(inside[::2])
