"""The formats of a command whose results are arms: one BED, FASTA or TSV record for each."""

from collections.abc import Sequence
from urllib.parse import unquote

from mirscout.common.format_names import Format
from mirscout.common.formats import FIRST_COLUMNS, Layout, as_text, as_word
from mirscout.common.gff3 import escape, format_attributes
from mirscout.common.hairpin import ARMS_BY, Arm, Hairpin

_HAIRPIN_COLUMNS = "hairpin", "hairpin_score", "unscored", "hairpin_sequence", "structure"


class ArmLayout(Layout):
    """`attribute_columns` are those of the arms."""

    def columns(self) -> tuple[str, ...]:
        own = *self.attribute_columns, "start_in_hairpin"
        return *FIRST_COLUMNS, *own, *_HAIRPIN_COLUMNS, "attributes"

    def records(
        self, kind: Format, hairpins: list[Hairpin], details: Sequence[str] = ()
    ) -> list[str]:
        if kind == Format.GFF3:
            return super().records(kind, hairpins)
        if kind == Format.TSV:
            return [row for hairpin in hairpins for row in self._rows(hairpin)]
        arms = ((hairpin, arm) for hairpin in hairpins for arm in self._own_arms(hairpin))
        if kind == Format.BED:
            return [
                self.bed_line(h, arm, _text(arm, "Name") or _text(arm, "ID")) for h, arm in arms
            ]
        return [_fasta(arm) for _, arm in arms]

    def _own_arms(self, hairpin: Hairpin) -> tuple[Arm, ...]:
        return hairpin.arms if hairpin.attributes.get(ARMS_BY) == self.stages[-1].command else ()

    def _rows(self, hairpin: Hairpin) -> list[str]:
        """A hairpin with no arm has one row, which says why."""
        seqid, others = as_text(hairpin.seqid), format_attributes(hairpin.attributes)
        texts = hairpin.id, hairpin.score, hairpin.unscored, hairpin.sequence, hairpin.structure
        shared = "\t".join([as_text(text or ".") for text in (*texts, others)])
        rows = []
        for arm in self._own_arms(hairpin):
            cells = (
                *(as_text(_text(arm, "ID")), seqid, str(arm.start + 1), str(arm.stop)),
                *(hairpin.strand, arm.score),
                *(as_text(_text(arm, key) or ".") for key in self.attribute_columns),
                *(str(hairpin.inside(arm)[0] + 1), shared),
            )
            rows.append("\t".join(cells) + "\n")
        blank = ".", seqid, ".", ".", hairpin.strand, *"." * (2 + len(self.attribute_columns))
        return rows or ["\t".join((*blank, shared)) + "\n"]


def _text(arm: Arm, key: str) -> str:
    return unquote(arm.attributes.get(key, ""))


def _fasta(arm: Arm) -> str:
    words = _text(arm, "ID"), _text(arm, "Name"), f"role={_text(arm, 'role')}", f"score={arm.score}"
    return f">{' '.join(as_word(word) for word in words if word)}\n{arm.attributes['sequence']}\n"


def new_arm(
    hairpin: Hairpin, start: int, stop: int, label: str, score: str, attributes: dict[str, str]
) -> Arm:
    """The arm at hairpin.sequence[start:stop], with all that these formats need."""
    sequence, name = hairpin.sequence[start:stop], hairpin.attributes.get("Name")
    attributes = {"ID": f"{escape(hairpin.id)}:{label}", **attributes}
    attributes |= {"sequence": sequence, "seed": sequence[1:8]}
    if name:
        attributes["Name"] = f"{name}-{label}"
    return Arm(*hairpin.outside(start, stop), score, attributes)
