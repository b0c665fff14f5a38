"""The formats of a command whose results are arms: one BED, FASTA or TSV record for each."""

from collections.abc import Sequence
from urllib.parse import unquote

from mirscout.common.format_names import Format
from mirscout.common.formats import FIRST_COLUMNS, Layout, as_text, as_word
from mirscout.common.hairpin import Arm, Hairpin

_HAIRPIN_COLUMNS = "hairpin", "Name", "hairpin_score", "unscored", "hairpin_sequence", "structure"


class ArmLayout(Layout):
    """`attribute_columns` are those of the arms."""

    def columns(self) -> tuple[str, ...]:
        return *FIRST_COLUMNS, *self.attribute_columns, "start_in_hairpin", *_HAIRPIN_COLUMNS

    def records(
        self, kind: Format, hairpins: list[Hairpin], details: Sequence[str] = ()
    ) -> list[str]:
        if kind == Format.GFF3:
            return super().records(kind, hairpins)
        if kind == Format.TSV:
            return [row for hairpin in hairpins for row in self._rows(hairpin)]
        arms = ((h, arm, unquote(arm.attributes["ID"])) for h in hairpins for arm in h.arms)
        return [self.bed_line(*arm) if kind == Format.BED else _fasta(*arm) for arm in arms]

    def _rows(self, hairpin: Hairpin) -> list[str]:
        """A hairpin with no arm has one row, which says why."""
        seqid, name = as_text(hairpin.seqid), unquote(hairpin.attributes.get("Name", ""))
        texts = (
            hairpin.id,
            name,
            hairpin.score,
            hairpin.unscored,
            hairpin.sequence,
            hairpin.structure,
        )
        shared = "\t".join([as_text(text or ".") for text in texts])
        rows = []
        for arm in hairpin.arms:
            cells = (
                *(as_text(unquote(arm.attributes["ID"])), seqid, str(arm.start + 1), str(arm.stop)),
                *(
                    hairpin.strand,
                    arm.score,
                    *(arm.attributes[key] for key in self.attribute_columns),
                ),
                *(str(hairpin.inside(arm)[0] + 1), shared),
            )
            rows.append("\t".join(cells) + "\n")
        blank = ".", seqid, ".", ".", hairpin.strand, *"." * (2 + len(self.attribute_columns))
        return rows or ["\t".join((*blank, shared)) + "\n"]


def _fasta(hairpin: Hairpin, arm: Arm, name: str) -> str:
    words = filter(None, (name, unquote(hairpin.attributes.get("Name", "")), f"score={arm.score}"))
    return f">{' '.join(map(as_word, words))}\n{arm.attributes['sequence']}\n"
