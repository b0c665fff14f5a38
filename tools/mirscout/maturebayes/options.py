"""Names and limits that `--help` needs."""

from enum import StrEnum
from pathlib import Path

DEFAULT_MODEL = "animal"
SHIPPED = Path(__file__).parent / "models"

SHORTEST_WINDOW, LONGEST_WINDOW, LONGEST_FLANK = 16, 30, 30


class Report(StrEnum):
    """Which of the paper's outputs to give."""

    BOTH = "both"
    FIVE_PRIME = "5p"
    THREE_PRIME = "3p"
    DUPLEX = "duplex"
