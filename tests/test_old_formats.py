"""Files in each format version that has been released."""

import pytest

from mirscout.common.gff3 import format_hairpin
from mirscout.common.known import read_known
from mirscout.lscore.model import Model as LscoreModel
from mirscout.maturebayes.model import Model as MatureModel
from samples import DATA

FOLDER = DATA / "format-1"


@pytest.mark.parametrize(("kind", "name"), [(LscoreModel, "lscore"), (MatureModel, "maturebayes")])
def test_models_open_whole(kind, name):
    path = FOLDER / f"{name}.json"
    assert kind.load(path).dump() == path.read_text()


def test_results_open_whole():
    path = FOLDER / "candidates.gff3"
    features = [line for line in path.read_text().splitlines(True) if not line.startswith("#")]
    assert "".join(map(format_hairpin, read_known(path))) == "".join(features) != ""
