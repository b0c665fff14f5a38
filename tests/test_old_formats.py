"""Files in each format version that has been released."""

import io

import numpy as np
import pytest

from mirscout.common.gff3 import format_hairpin
from mirscout.common.known import read_known
from mirscout.hairpin_rank.model import Model as RankModel
from mirscout.hairpin_rank.ranker import Ranker
from mirscout.lscore.model import Model as LscoreModel
from mirscout.maturebayes.model import Model as MatureModel
from samples import DATA

FOLDER = DATA / "format-1"


@pytest.mark.parametrize(("kind", "name"), [(LscoreModel, "lscore"), (MatureModel, "maturebayes")])
def test_models_open_whole(kind, name):
    path = FOLDER / f"{name}.json"
    assert kind.load(path).dump() == path.read_text()


def test_a_ranker_model_opens_whole_and_means_the_same():
    model, stream = RankModel.load(FOLDER / "hairpin-rank.npz"), io.BytesIO()
    model.dump(stream)
    with np.load(FOLDER / "hairpin-rank.npz") as old, np.load(io.BytesIO(stream.getvalue())) as new:
        assert all(np.array_equal(old[name], new[name]) for name in old)
    ranked = Ranker(model).rank(read_known(FOLDER / "candidates.gff3")).hairpins
    assert [h.score for h in ranked] == [h.score for h in read_known(FOLDER / "ranked.gff3")]


@pytest.mark.parametrize("name", ["candidates.gff3", "ranked.gff3"])
def test_results_open_whole(name):
    path = FOLDER / name
    features = [line for line in path.read_text().splitlines(True) if not line.startswith("#")]
    assert "".join(map(format_hairpin, read_known(path))) == "".join(features) != ""
