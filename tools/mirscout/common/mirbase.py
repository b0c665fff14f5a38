"""miRBase's own files: miRNA.dat, the table of organisms, and the families behind its names."""

import io
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from mirscout.common.candidates import whole_hairpin
from mirscout.common.errors import DataError
from mirscout.common.hairpin import Arm, Hairpin
from mirscout.common.source import Source, open_source

_NUMBERED_NAME = re.compile(
    r"[a-z]{3,4}\d?-(?:(mir|let|lin|lsy|iab)-?(\d+)|(bantam))", re.IGNORECASE
)


def read_mirna_dat(source: Source) -> Iterator[Hairpin]:
    """The hairpins, with their experimental matures as arms."""
    from Bio import BiopythonParserWarning, SeqIO

    try:
        with warnings.catch_warnings(action="error", category=BiopythonParserWarning):
            records = list(SeqIO.parse(io.StringIO("".join(source.blocks())), "embl"))
    except (ValueError, BiopythonParserWarning) as cause:
        raise source.error(f"is not a whole miRNA.dat: {cause}") from cause
    for record in records:
        hairpin = whole_hairpin(record.name, str(record.seq))
        hairpin.arms = tuple(
            Arm(int(feature.location.start), int(feature.location.end), ".", {})
            for feature in record.features
            if feature.type == "miRNA" and feature.qualifiers.get("evidence") == ["experimental"]
        )
        yield hairpin


def species_code(name: str) -> str:
    """hsa, for hsa-mir-21."""
    return name.partition("-")[0].lower()


def family_by_name(name: str) -> str:
    """mir-19, for hsa-mir-19b-1 and for Hsa-Mir-19-P1. Any other name is a family of its own."""
    match = _NUMBERED_NAME.match(name)
    return "-".join(filter(None, match.groups())).lower() if match else name


def families_of(names: list[str], table: Path | None = None) -> list[str]:
    """From the table where it lists a name, and else by the name."""
    listed = _read_families(table) if table else {}
    if table and not any(name in listed for name in names):
        raise DataError(table, f"lists none of the hairpins, which have names like {names[0]!r}")
    return [listed.get(name) or family_by_name(name) for name in names]


def _read_families(path: Path) -> dict[str, str]:
    """The family of each hairpin, from a table with the columns `hairpin` and `family`."""
    with open_source(path) as source:
        rows = [cells for _, cells in source.rows()] or [[]]
        columns = [name.lower() for name in rows[0]]
        if not {"hairpin", "family"} <= set(columns):
            raise source.error("needs tab-separated columns named hairpin and family", 1)
    named = (dict(zip(columns, row, strict=False)) for row in rows[1:])
    return {
        row["hairpin"]: row["family"] for row in named if row.get("hairpin") and row.get("family")
    }


def genera_of(organisms: Path) -> dict[str, str]:
    """The genus of each species code."""
    return {code: species.partition(" ")[0] for code, species, _ in _read_organisms(organisms)}


def species_in(taxon: str, organisms: Path) -> set[str]:
    """Codes of the species in a taxon, genus or species, from miRBase's organisms.txt."""
    codes = {
        code
        for code, species, lineage in _read_organisms(organisms)
        if taxon.lower() in (code, species, species.partition(" ")[0], *lineage.split(";"))
    }
    if not codes:
        problem = f"has no taxon {taxon!r}; use a name from its third or fourth column"
        raise DataError(organisms, problem)
    return codes


def _read_organisms(path: Path) -> Iterator[tuple[str, str, str]]:
    """Code, species and lineage, in lower case."""
    with open_source(path) as source:
        for line, columns in source.rows():
            if columns[0].startswith("#"):
                continue
            if len(columns) < 4:
                raise source.error("needs the four columns of miRBase's organisms.txt", line)
            code, _, species, lineage = map(str.lower, columns[:4])
            yield code, species, lineage
