"""The result files of a run: GFF3 by position, and the tables with the best candidates first."""

import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

import numpy as np

from mirscout.common.errors import UsageError
from mirscout.common.finder import COMMAND as STABILITY
from mirscout.common.format_names import Format
from mirscout.common.formats import Layout
from mirscout.common.output import open_output
from mirscout.lscore.scorer import Scored

FILES = {Format.GFF3: "candidates.gff3", Format.TSV: "candidates.tsv", Format.FASTA: "hairpins.fa"}
_IN_MEMORY = 64 << 20  # bytes of results, beyond which they wait for their order on disk
_KEYS = np.dtype(
    [
        ("log_l", "f8"),
        ("stability", "f4"),
        ("seqid", "i4"),
        ("start", "i8"),
        ("length", "i4"),
        ("is_minus", "?"),
    ]
)


class Rendered(NamedTuple):
    """One job's candidates, ready to be put in order."""

    seqids: list[str]
    keys: np.ndarray
    texts: list[bytes]  # for each candidate, one for each of FILES


def render(layout: Layout, scored: Scored) -> Rendered:
    chosen = [k for k, hairpin in enumerate(scored.hairpins) if not hairpin.unscored]
    hairpins, details = [scored.hairpins[k] for k in chosen], [scored.details[k] for k in chosen]
    keys = [
        (
            float(h.score),
            float(h.attributes.get(STABILITY, 0)),
            0,
            h.start,
            h.stop - h.start,
            h.strand == "-",
        )
        for h in hairpins
    ]
    files = (layout.records(kind, hairpins, details) for kind in FILES)
    texts = [text.encode() for record in zip(*files, strict=True) for text in record]
    return Rendered([hairpin.seqid for hairpin in hairpins], np.array(keys, _KEYS), texts)


class Results:
    def __init__(self, spool: IO[bytes]) -> None:
        self._spool, self._sizes = spool, array("I", [0])
        self._keys = [np.empty(0, _KEYS)]
        self._seqids: dict[str, int] = {}

    def add(self, rendered: Rendered) -> None:
        numbers = self._seqids
        rendered.keys["seqid"] = [
            numbers.setdefault(name, len(numbers)) for name in rendered.seqids
        ]
        self._keys.append(rendered.keys)
        self._sizes.extend(map(len, rendered.texts))
        self._spool.write(b"".join(rendered.texts))

    def texts(self) -> dict[Format, Iterator[bytes]]:
        """The records of each file. Their order does not depend on the order of `add`."""
        keys = np.concatenate(self._keys)
        self._keys = [keys]
        by_name = [self._seqids[name] for name in sorted(self._seqids, key=_natural)]
        seqids = np.argsort(by_name)[keys["seqid"]]
        by_position = np.lexsort((keys["is_minus"], keys["length"], keys["start"], seqids))
        best_first = by_position[
            np.lexsort((-keys["stability"][by_position], -keys["log_l"][by_position]))
        ]
        offsets = np.cumsum(self._sizes, dtype=np.int64)
        return {
            kind: self._read(offsets, by_position if kind == Format.GFF3 else best_first, file)
            for file, kind in enumerate(FILES)
        }

    def _read(self, offsets: np.ndarray, order: np.ndarray, file: int) -> Iterator[bytes]:
        for number in order * len(FILES) + file:
            self._spool.seek(offsets[number])
            yield self._spool.read(self._sizes[number + 1])


@contextmanager
def open_results(
    folder: Path, layout: Layout, inputs: Sequence[Path | None] = ()
) -> Iterator[Results]:
    """The files are opened at once, to fail early, and appear together at the end."""
    if str(folder) == "-" or (folder.exists() and not folder.is_dir()):
        raise UsageError(f"{folder} is no folder; --output names a folder for the result files")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        files = {
            kind: stack.enter_context(open_output(folder / name, inputs))
            for kind, name in FILES.items()
        }
        results = Results(stack.enter_context(SpooledTemporaryFile(_IN_MEMORY, dir=str(folder))))
        yield results
        for kind, texts in results.texts().items():
            files[kind].write(layout.header(kind))
            files[kind].stream.writelines(texts)
            files[kind].write(layout.footer(kind))
            files[kind].stream.flush()


def _natural(name: str) -> tuple[list[str | int], str]:
    """Sorts chr2 before chr10."""
    return [int(part) if k % 2 else part for k, part in enumerate(re.split(r"(\d+)", name))], name
