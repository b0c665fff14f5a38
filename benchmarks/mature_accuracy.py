"""How near a MatureBayes model puts the starts of known matures."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from mirscout.common.candidates import whole_hairpin
from mirscout.common.evaluation import auc
from mirscout.common.hairpin import Arm, Hairpin
from mirscout.common.mirbase import species_code
from mirscout.maturebayes.model import Model
from mirscout.maturebayes.options import Report
from mirscout.maturebayes.predictor import Predictor
from mirscout.maturebayes.training import examples
from mirscout.maturebayes.windows import Precursors
from reference_data import Gene, release, run_trainer

COLUMNS = ["Matures", "AUC", "5p", "3p", "Duplex"]


def as_record(gene: Gene, start: int = 0, stop: int | None = None) -> Hairpin:
    hairpin = whole_hairpin(gene.name, gene.sequence[start:stop])
    hairpin.arms = tuple(Arm(a - start, b - start, ".", {}) for a, b in gene.arms)
    return hairpin


def papers_training_set() -> list[Hairpin]:
    genes = release("10.1").values()
    return [as_record(gene) for gene in genes if species_code(gene.name) in ("hsa", "mmu")]


def trained(hairpins: list[Hairpin], *options: object) -> Model:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        run_trainer("maturebayes-train", hairpins, *options, "-o", path)
        return Model.load(path)


def side_of(hairpin: Hairpin, arm: Arm) -> str:
    """Of two matures, by their order; of one, by whether it lies before or after its partners."""
    start, stop = hairpin.inside(arm)
    others = [
        hairpin.inside(other)[0] for other in hairpin.arms if abs(other.start - arm.start) > 15
    ]
    if len(others) == 1:
        return "5p" if start < others[0] else "3p"
    marks = hairpin.structure[max(start, 0) : stop]
    return "5p" if marks.count("(") >= marks.count(")") else "3p"


def errors(model: Model, hairpins: list[Hairpin], report: Report) -> dict[str, list[float]]:
    """Predicted minus true start, for the arm of each known mature; infinite with no prediction."""
    bare = [replace(hairpin, arms=(), attributes={}) for hairpin in hairpins]
    predicted = Predictor(model, report).predict(bare).hairpins
    found: dict[str, list[float]] = {"5p": [], "3p": []}
    for known, ours in zip(hairpins, predicted, strict=True):
        starts = {arm.attributes["arm"]: ours.inside(arm)[0] for arm in ours.arms}
        for arm in known.arms:
            side = side_of(known, arm)
            found[side].append(starts.get(side, np.inf) - known.inside(arm)[0])
    return found


def shares(distances: list[float]) -> str:
    return " / ".join(f"{np.mean(np.abs(distances) <= limit):.1%}"[:-1] for limit in (0, 2, 6))


def accuracy(model: Model, hairpins: list[Hairpin]) -> list[object]:
    """A cell for each of COLUMNS."""
    hairpins = [hairpin for hairpin in hairpins if hairpin.arms]
    precursors = Precursors(hairpins)
    data = examples(precursors, hairpins, model.window, seed=1)
    scores = model.scores(precursors, data.windows)
    by_arm, duplex = errors(model, hairpins, Report.BOTH), errors(model, hairpins, Report.DUPLEX)
    return [
        f"{sum(map(len, by_arm.values())):,}",
        f"{auc(scores[data.is_mature], scores[~data.is_mature]):.3f}",
        *map(shares, (by_arm["5p"], by_arm["3p"], duplex["5p"] + duplex["3p"])),
    ]
