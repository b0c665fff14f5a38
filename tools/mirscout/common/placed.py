"""Matching the features of a coordinate file to the sequences of a genome."""

from collections.abc import Iterable
from pathlib import Path
from typing import Generic, TypeVar

from mirscout.common.errors import DataError
from mirscout.common.source import open_source

Feature = TypeVar("Feature")


def read_seqid_map(path: Path | None) -> dict[str, list[str]]:
    """Each name with all that share its row, from a UCSC chromAlias file or two columns."""
    synonyms: dict[str, list[str]] = {}
    if path is None:
        return synonyms
    with open_source(path) as source:
        for line, cells in source.rows():
            names = " ".join(cells).split()
            if names[0].startswith("#"):
                continue
            if len(names) < 2 and len(cells) < 2:
                raise source.error("need two names or more, separated by tabs", line)
            for name in names:
                synonyms.setdefault(name, []).extend(names)
    # In the older chromAlias layout, column 3 names the authority and so recurs on many rows.
    return {
        name: [other for other in row if other == name or not _is_label(other)]
        for name, row in synonyms.items()
    }


def _is_label(word: str) -> bool:
    return set(word.split(",")) <= {"assembly", "ensembl", "genbank", "ncbi", "refseq", "ucsc"}


class Placed(Generic[Feature]):
    """Features by sequence, handed out as a genome streams past."""

    def __init__(
        self,
        file: str,
        features: Iterable[tuple[int, str, int, Feature]],
        seqid_map: Path | None = None,
    ) -> None:
        """Each feature comes as (line number, sequence ID, stop, itself)."""
        self._file, self._synonyms = file, read_seqid_map(seqid_map)
        self._waiting: dict[str, list[tuple[int, int, Feature]]] = {}
        for line, seqid, stop, feature in features:
            self._waiting.setdefault(seqid, []).append((line, stop, feature))
        self._names_in_file, self._genome_name = len(self._waiting), ""

    def on(self, name: str, length: int) -> list[Feature]:
        self._genome_name = self._genome_name or name
        rows = [
            row
            for alias in self._synonyms.get(name, [name])
            for row in self._waiting.pop(alias, [])
        ]
        for line, stop, _ in rows:
            if stop > length:
                problem = f"ends at {stop:,}, past the end of {name!r} ({length:,} nt)"
                raise DataError(self._file, f"{problem}; is it from another assembly?", line)
        return [feature for _, _, feature in rows]

    def left_over(self) -> list[Feature]:
        """The features on sequences that the genome lacks; an error if that is all of them."""
        if self._waiting and len(self._waiting) == self._names_in_file:
            names = f"{next(iter(self._waiting))!r} here, {self._genome_name!r} there"
            remedy = "--seqid-map lacks them" if self._synonyms else "match them with --seqid-map"
            raise DataError(
                self._file, f"shares no sequence name with the genome ({names}); {remedy}"
            )
        return [feature for rows in self._waiting.values() for _, _, feature in rows]
