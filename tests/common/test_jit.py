import os
import tempfile

import numba
import pytest

from mirscout.common import jit


@pytest.fixture
def nowhere(tmp_path, monkeypatch):
    """A read-only install with no home: no folder can be made below a file, even by root."""
    blocked = tmp_path / "file"
    blocked.touch()
    monkeypatch.setattr(jit, "PACKAGE", blocked)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(blocked))
    monkeypatch.setattr(tempfile, "tempdir", str(blocked))
    monkeypatch.setattr(jit, "cache_folder", jit.cache_folder.__wrapped__)


def add_one(number):
    return number + 1


def test_kernels_run_where_no_cache_can_be_written(nowhere):
    assert jit.cache_folder() is None
    assert jit.kernel(add_one)(1) == 2


def test_the_temporary_folder_serves_when_there_is_no_home(nowhere, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    first, second = jit.kernel(add_one), jit.kernel(add_one)
    assert first(1) == second(1) == 2
    assert sum(second.stats.cache_hits.values()) == 1
    assert jit.cache_folder().parent == tmp_path / f"mirscout-{os.getuid()}"


def test_someone_elses_temporary_folder_is_not_trusted(nowhere, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(os, "getuid", lambda: tmp_path.stat().st_uid + 1)
    assert jit.cache_folder() is None
