"""The hairpin record, which every command reads and writes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mirscout.common.bases import as_rna, reverse_complement

FLANK = 30
LONGEST_ARM = 35
SHORTEST_RECORD, LONGEST_RECORD = 30, 3000
STRUCTURE_BY = "structure_by"  # present where a structure is not from the search for stem-loops
ARMS_BY = "arms_by"
ARMS = "5p", "3p"
SOURCE = "mirscout"


class Arm(NamedTuple):
    """A mature miRNA or its star, in the coordinates of its hairpin's sequence ID."""

    start: int
    stop: int
    score: str
    attributes: dict[str, str]
    source: str = SOURCE


@dataclass(slots=True)
class Hairpin:
    """Coordinates count from 0 and exclude `stop`. Sequences are RNA, 5' to 3' on `strand`.

    Values in `attributes` are kept as GFF3 writes them, so that they pass through unchanged.
    """

    seqid: str
    start: int
    stop: int
    strand: str
    id: str = ""
    sequence: str = ""
    structure: str = ""
    flank5: str = ""
    flank3: str = ""
    score: str = "."
    attributes: dict[str, str] = field(default_factory=dict)
    arms: tuple[Arm, ...] = ()
    source: str = SOURCE

    def __post_init__(self) -> None:
        self.id = self.id or f"{self.seqid}:{self.start + 1}-{self.stop}:{self.strand}"

    @property
    def name(self) -> str:
        """What people call it: its Name, or else its sequence ID, as for a FASTA of hairpins."""
        return self.attributes.get("Name", self.seqid)

    @property
    def unscored(self) -> str | None:
        """Why the last scorer could not score it."""
        return self.attributes.get("unscored")

    def why_unusable(self) -> str | None:
        if not self.sequence:
            return "not_in_genome" if self.strand in "+-" else "no_strand"
        if len(self.sequence) < SHORTEST_RECORD:
            return "too_short"
        return "too_long" if len(self.sequence) > LONGEST_RECORD else None

    def outside(self, start: int, stop: int) -> tuple[int, int]:
        """The coordinates of sequence[start:stop]."""
        if self.strand == "-":
            return self.stop - stop, self.stop - start
        return self.start + start, self.start + stop

    def inside(self, arm: Arm) -> tuple[int, int]:
        """The start and stop of an arm in `sequence`."""
        if self.strand == "-":
            return self.stop - arm.stop, self.stop - arm.start
        return arm.start - self.start, arm.stop - self.start

    def set_score(self, command: str, score: str) -> None:
        self.score = self.attributes[command] = score

    def set_unscored(self, reason: str) -> None:
        self.score, self.attributes["unscored"] = ".", reason

    def cut_from(self, strand: str, start: int) -> None:
        """Take the sequence and flanks from RNA of the same strand, in which it is at `start`."""
        stop = start + self.stop - self.start
        self.flank5 = strand[max(start - FLANK, 0) : start]
        self.sequence, self.flank3 = strand[start:stop], strand[stop : stop + FLANK]

    def cut_from_genome(self, letters: bytearray) -> None:
        origin = max(self.start - FLANK, 0)
        around = as_rna(letters[origin : self.stop + FLANK].decode())
        if self.strand == "-":
            self.cut_from(reverse_complement(around), origin + len(around) - self.stop)
        else:
            self.cut_from(around, self.start - origin)
