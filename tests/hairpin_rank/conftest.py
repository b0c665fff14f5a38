import pytest

from mirscout.common.finder import find_hairpins
from mirscout.hairpin_rank.candidates import candidates_of
from mirscout.hairpin_rank.model import Model
from samples import GENOME


@pytest.fixture(scope="session")
def model():
    return Model.load()


@pytest.fixture(scope="session")
def candidates():
    return candidates_of(list(find_hairpins(GENOME)))
