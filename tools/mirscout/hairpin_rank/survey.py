"""One pass over a genome, for its copy-number index and a sample of its hairpins."""

import heapq
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import as_rna, encode
from mirscout.common.fasta import read_genome
from mirscout.common.finder import Finder
from mirscout.common.hairpin import Hairpin
from mirscout.common.scan import JOB_BASES, whole_piece
from mirscout.common.source import open_source
from mirscout.hairpin_rank.copies import WORD, CopyIndex, count_words

SAMPLE_SHARE, SMALLEST_SAMPLE, LARGEST_SAMPLE = 1 / 6, 8_000_000, 48_000_000
_BLOCK = 1 << 14
_COUNTED_AT_ONCE = 1 << 21


class Survey(NamedTuple):
    copies: CopyIndex
    bases: int  # without N
    sample: list[str]  # blocks of the genome

    def scale(self) -> float:
        """From a count in the sample to one in the genome."""
        return max(self.bases, 1) / max(sum(map(_known_bases, self.sample)), 1)


def survey(genome: Path | str) -> Survey:
    """Blocks are sampled by a hash of their letters, so names, order and case do not matter."""
    kept: list[tuple[int, str]] = []  # a heap, from which the highest hash leaves first
    bases = held = 0

    def stretches() -> Iterator[np.ndarray]:
        nonlocal bases, held
        waiting: list[str] = []
        size = 0
        for block, overlap in _blocks(genome):
            bases, held, size = bases + _known_bases(block), held + len(block), size + len(block)
            heapq.heappush(kept, (-zlib.crc32(block.encode()), block))
            while held - len(kept[0][1]) >= LARGEST_SAMPLE:
                held -= len(heapq.heappop(kept)[1])
            waiting += block, overlap, "N"
            if size >= _COUNTED_AT_ONCE:
                yield encode(waiting).data
                waiting, size = [], 0
        yield encode(waiting).data

    index = count_words(stretches())
    while held > min(max(SAMPLE_SHARE * bases, SMALLEST_SAMPLE), LARGEST_SAMPLE):
        held -= len(heapq.heappop(kept)[1])
    return Survey(index, bases, [block for _, block in sorted(kept, reverse=True)])


def jobs_of(blocks: list[str]) -> Iterator[list[str]]:
    job: list[str] = []
    size = 0
    for block in blocks:
        job.append(block)
        size += len(block)
        if size >= JOB_BASES:
            yield job
            job, size = [], 0
    if job:
        yield job


def hairpins_in(blocks: list[str]) -> list[Hairpin]:
    """What hairpin-find gives at its defaults. The sequence IDs are the blocks' numbers."""
    return Finder().find([whole_piece(str(k), block) for k, block in enumerate(blocks)])


def _blocks(genome: Path | str) -> Iterator[tuple[str, str]]:
    """Each with the letters after it that complete its last words."""
    with open_source(genome) as source:
        for _, letters in read_genome(source):
            for start in range(0, len(letters), _BLOCK):
                text = as_rna(letters[start : start + _BLOCK + WORD - 1].decode())
                if _known_bases(text[:_BLOCK]):
                    yield text[:_BLOCK], text[_BLOCK:]
            del letters  # or it would stay in memory beside the next sequence


def _known_bases(block: str) -> int:
    return len(block) - block.count("N") - block.count("X")
