"""Options of the L score that more than one command has."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from mirscout.common.options import model_option

DEFAULT_MODEL = "metazoa"
SHIPPED = Path(__file__).parent / "models"


def _share(cutoff: float | None) -> float | None:
    if cutoff is not None and not 0.5 <= cutoff < 1:
        raise typer.BadParameter(f"{cutoff:g} must be a share from 0.5 to below 1, such as 0.95.")
    return cutoff


def _likelihood(least: float) -> float:
    if not 0 <= least <= 1:
        raise typer.BadParameter("it is L, from 0 to 1, not log10 L: for a score of -2 give 0.01.")
    return least


ModelName = Annotated[str, model_option(SHIPPED, "lscore-train")]
MinScore = Annotated[
    float,
    Option("--min-score", metavar="L", callback=_likelihood, help="Least L (not log10 L) to keep."),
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
