"""Options of the L score that more than one command has."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from mirscout.common.options import finite

DEFAULT_MODEL = "metazoa"
SHIPPED = Path(__file__).parent / "models"
_NAMES = ", ".join(sorted(path.stem for path in SHIPPED.glob("*.json")))


def _share(cutoff: float | None) -> float | None:
    if cutoff is not None and not 0.5 <= cutoff < 1:
        raise typer.BadParameter(f"{cutoff:g} must be a share from 0.5 to below 1, such as 0.95.")
    return cutoff


ModelName = Annotated[
    str,
    Option("--model", metavar="NAME|FILE", help=f"A file from lscore-train, or one of: {_NAMES}."),
]
MinScore = Annotated[
    float,
    Option(
        "--min-score",
        min=0,
        max=1,
        metavar="L",
        callback=finite,
        help="Least L (not log10 L) to keep.",
    ),
]
Cutoff = Annotated[
    float | None,
    Option(
        "--cutoff",
        metavar="SHARE",
        callback=_share,
        help="Share of known miRNAs that a descriptor's tail leaves unpenalised."
        "  [default: 0.9, or what the model says]",
    ),
]
Unweighted = Annotated[bool, Option("--unweighted", help="Give every descriptor the weight 1.")]
