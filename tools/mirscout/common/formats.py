"""Hairpins as text in each output format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote

from mirscout.common.format_names import Format
from mirscout.common.gff3 import format_attributes, format_hairpin
from mirscout.common.hairpin import Arm, Hairpin
from mirscout.common.provenance import END_MARK, Stage, format_stages

FIRST_COLUMNS = "id", "seqid", "start", "end", "strand", "score"
_LAST_COLUMNS = "sequence", "structure", "attributes"
# What would split a cell, or make a spreadsheet take it for a formula or a quoted field.
_NOT_TEXT = re.compile(r'^[=@"]|^[+-](?=.)|[\x00-\x1f]')
_SPACE = re.compile(r"\s")


@dataclass(frozen=True)
class Layout:
    """What a command adds to the formats that all share."""

    stages: Sequence[Stage]
    bed_score: Callable[[float], float]  # to 0-1000; the result is clipped
    attribute_columns: Sequence[str]  # attributes that get a TSV column of their own
    detail_columns: Sequence[str] = ()  # only in TSV; rows come with their cells

    def header(self, kind: Format) -> str:
        if kind == Format.GFF3:
            return "##gff-version 3\n" + format_stages(self.stages)
        return "\t".join(self.columns()) + "\n" if kind == Format.TSV else ""

    def columns(self) -> tuple[str, ...]:
        return *FIRST_COLUMNS, *self.attribute_columns, *self.detail_columns, *_LAST_COLUMNS

    def footer(self, kind: Format) -> str:
        return f"{END_MARK}\n" if kind == Format.GFF3 else ""

    def records(
        self, kind: Format, hairpins: list[Hairpin], details: Sequence[str] = ()
    ) -> list[str]:
        """`details` holds, for each hairpin, its detail cells joined by tabs."""
        if kind == Format.GFF3:
            return [format_hairpin(hairpin) for hairpin in hairpins]
        if kind == Format.TSV:
            return [self._row(h, details[k : k + 1]) for k, h in enumerate(hairpins)]
        write = self._bed if kind == Format.BED else _fasta
        return [write(hairpin) for hairpin in hairpins if not hairpin.unscored]

    def _row(self, hairpin: Hairpin, details: Sequence[str]) -> str:
        others = dict(hairpin.attributes)
        own = [others.pop(name, ".") for name in self.attribute_columns]
        cells = (
            *(as_text(hairpin.id), as_text(hairpin.seqid)),
            *(str(hairpin.start + 1), str(hairpin.stop), hairpin.strand, hairpin.score),
            *(as_text(unquote(cell)) for cell in own),
            *details,
            *(hairpin.sequence or ".", as_text(hairpin.structure or ".")),
            as_text(format_attributes(others) or "."),
        )
        return "\t".join(cells) + "\n"

    def _bed(self, hairpin: Hairpin) -> str:
        return self.bed_line(hairpin, hairpin, _name(hairpin) or hairpin.id)

    def bed_line(self, hairpin: Hairpin, feature: Hairpin | Arm, name: str) -> str:
        score = min(max(round(self.bed_score(float(feature.score))), 0), 1000)
        place = f"{as_word(hairpin.seqid)}\t{feature.start}\t{feature.stop}"
        return f"{place}\t{as_word(name)}\t{score}\t{hairpin.strand}\n"


def _fasta(hairpin: Hairpin) -> str:
    words = filter(None, (hairpin.id, _name(hairpin), f"score={hairpin.score}"))
    return f">{' '.join(map(as_word, words))}\n{hairpin.sequence}\n"


def _name(hairpin: Hairpin) -> str:
    return unquote(hairpin.attributes.get("Name", ""))


def as_word(text: str) -> str:
    return _SPACE.sub(lambda match: quote(match[0]), text)


def as_text(cell: str) -> str:
    if not _NOT_TEXT.search(cell) or cell.replace(".", "").removeprefix("-").isdecimal():
        return cell
    return _NOT_TEXT.sub(lambda match: f"%{ord(match[0]):02X}", cell)
