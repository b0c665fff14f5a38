"""Options of the ranker that more than one command has."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from mirscout.common.options import finite, model_option

COMMAND = "hairpin-rank"
DEFAULT_MODEL = "animal"
SHIPPED = Path(__file__).parent / "models"


def least_score(default: str = "") -> Any:
    text = (
        "Least score to keep: at 3, a gene is 1,000 times likelier than another hairpin to look so."
    )
    return Option("--min-score", metavar="SCORE", callback=finite, help=text + default)


ModelName = Annotated[str, model_option(SHIPPED, "hairpin-rank-train")]
MinScore = Annotated[float | None, least_score()]
ExpectedGenes = Annotated[
    int | None,
    Option(
        "--expected-genes",
        min=1,
        metavar="N",
        help="miRNA genes that you expect in the whole genome (a worm has 150, a mammal 500)."
        " Adds an expected precision.",
    ),
]
NoSeeds = Annotated[
    bool, Option("--no-seeds", help="Give no credit for the seed of a known miRNA family.")
]
