"""Opening an input, and telling its format from its content."""

import csv
import io
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from itertools import chain
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import BinaryIO, NamedTuple, TextIO, cast

from xopen import xopen

from mirscout.common.errors import DataError

BLOCK = 1 << 20
STDIN = "standard input"


class Kind(StrEnum):
    FASTA = "FASTA"
    FASTQ = "FASTQ"
    GFF3 = "GFF3"
    BED = "BED"
    EMBL = "EMBL"
    JSON = "JSON"
    EMPTY = "empty"
    OTHER = "in no known format"


# Comments, blank lines, and the header lines of BED, unless coordinates follow the word.
NOT_A_RECORD = re.compile(r"\s*(#|$)|(track|browser)\s(?!(\S+\t\S+\t)?\d+\t\d)")
_FIRST_RECORDS = {
    Kind.FASTA: r"\s*>",
    Kind.FASTQ: r"@",
    Kind.EMBL: r"ID   \S",
    Kind.JSON: r"\s*\{",
    Kind.GFF3: r"([^\t]*\t){3}\d+\t\d+\t[^\t]*\t[-+.?]\t",
    Kind.BED: r"\s*\S+\s+-?\d+\s+-?\d+(\s|$)",
}


class Source:
    """An open text input, to be read once, by lines or by blocks."""

    def __init__(self, name: str, stream: TextIO) -> None:
        self.name = name
        self._stream = stream
        self._head = self._next_block()
        self.kind, self.preamble = _sniff(self._head)
        self.has_end_mark = False  # set by the reader that comes to it

    def blocks(self) -> Iterator[str]:
        """Blocks end at the end of a line, unless that line is longer than a block."""
        return chain([self._head], iter(self._next_block, ""))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered from 1, without their line ends."""
        number, unfinished = 0, ""
        for block in self.blocks():
            *lines, unfinished = (unfinished + block).split("\n")
            yield from enumerate(lines, number + 1)
            number += len(lines)
        if unfinished:
            yield number + 1, unfinished

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The cells of a tab-separated table, by line, without the rows that are blank."""
        reader = csv.reader((text for _, text in self.lines()), delimiter="\t")
        return (
            (reader.line_num, [c.strip() for c in row]) for row in reader if "".join(row).strip()
        )

    def expect(self, role: str, *kinds: Kind) -> None:
        if self.kind not in kinds:
            wanted = " or ".join(kind for kind in kinds if kind != Kind.EMPTY)
            problem = f"is {self.kind}, but {role} must be {wanted}"
            if self.kind != Kind.OTHER:
                raise self.error(problem)
            first = self._head.split("\n")[len(self.preamble)]
            raise self.error(f"{first[:40]!r} {problem}", len(self.preamble) + 1)

    def error(self, problem: str, line: int | None = None) -> DataError:
        return DataError(self.name, problem, line)

    def _next_block(self) -> str:
        try:
            return self._stream.read(BLOCK) + self._stream.readline(BLOCK)
        except UnicodeDecodeError as cause:
            raise self.error("is not UTF-8 text; save it as plain text in UTF-8") from cause
        except Exception as cause:  # each decompressor has exceptions of its own
            raise self.error(f"is truncated or damaged ({cause}); copy it again") from cause


def _open_bytes(path: Path | str) -> tuple[str, BinaryIO]:
    """The name to show, and the file."""
    if str(path) == "-":
        return STDIN, open(sys.stdin.fileno(), "rb", closefd=False)
    return str(path), open(path, "rb")


@contextmanager
def open_source(path: Path | str) -> Iterator[Source]:
    """Open a plain or compressed file, or standard input for `-`."""
    name, file = _open_bytes(path)
    with (
        file,
        # A stream that has only a descriptor gives xopen no file name to go by.
        open(file.fileno(), "rb", closefd=False) as nameless,
        xopen(nameless, "rt", encoding="utf-8-sig", threads=0) as stream,
    ):
        yield Source(name, stream)


class _Copy(NamedTuple):
    """A path that opens a copy, and is shown as the original."""

    path: str
    name: str

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.name


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """For an input that is read twice. A pipe is first copied to a temporary file."""
    if str(path) != "-" and path.is_file():
        yield path
        return
    with NamedTemporaryFile() as copy:
        name, file = _open_bytes(path)
        with file:
            shutil.copyfileobj(file, copy)
        copy.flush()
        yield cast(Path, _Copy(copy.name, name))


def _sniff(head: str) -> tuple[Kind, list[str]]:
    """The format, and the comment lines that precede the first record."""
    preamble, kind = [], Kind.EMPTY
    for line in io.StringIO(head):
        if not NOT_A_RECORD.match(line):
            matches = (kind for kind, start in _FIRST_RECORDS.items() if re.match(start, line))
            kind = next(matches, Kind.OTHER)
            break
        preamble.append(line.rstrip())
    declares_gff = any(line.startswith("##gff-version") for line in preamble)
    return Kind.GFF3 if declares_gff else kind, preamble
