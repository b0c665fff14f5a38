"""The table that lscore-train writes beside a model."""

from collections.abc import Sequence

from mirscout.lscore.fitting import goodness
from mirscout.lscore.model import Model, Values
from mirscout.lscore.training import fit_terms, is_unlikely, kappa, power

_COLUMNS = (
    *("descriptor", "tail", "weight", "mean", "lower_limit", "upper_limit"),
    *("chi_square", "degrees_of_freedom", "fit_p", "power", "closest_descriptor", "kappa"),
)


def summary_table(
    model: Model, names: Sequence[str], known: Values, background: Values | None
) -> str:
    """Cross-validated figures as comment lines, then a row for each descriptor that was tried."""
    terms = fit_terms(known, names)
    unlikely = {term.name: is_unlikely(term, known) for term in terms}
    weights = {term.name: term.weight for term in model.terms}
    validated = model.training.get("cross_validation", {})
    lines = [
        *(f"# cross-validated {key}: {value}" for key, value in validated.items()),
        "\t".join(_COLUMNS),
    ]
    for term in terms:
        own = unlikely[term.name]
        kappas = {name: kappa(own, other) for name, other in unlikely.items() if name != term.name}
        closest = max(kappas, key=kappas.__getitem__, default=".")
        cells = (
            *(term.name, term.tail, weights.get(term.name, "dropped"), known[term.name].mean()),
            *term.limits(model.cutoff),
            *goodness(term.distribution, known[term.name]),
            *(
                power(term, known, background) if background else ".",
                closest,
                kappas.get(closest, "."),
            ),
        )
        lines.append("\t".join(map(_cell, cells)))
    return "\n".join(lines) + "\n"


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return "." if abs(value) == float("inf") else f"{value:.4g}"
