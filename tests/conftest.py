import pytest

from commands import output_of
from samples import GENOME


@pytest.fixture
def write(tmp_path):
    def write(content, name="input.dat"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def found_gff3(tmp_path_factory):
    path = tmp_path_factory.mktemp("found") / "hairpins.gff3"
    output_of("hairpin-find", GENOME, "-o", path)
    return path
