"""How kernels are compiled, and where their machine code is kept between runs."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np

PACKAGE = Path(__file__).parent.parent

# Kernels work in arrays that the caller owns. Leaving out Numba's reference counting keeps
# atomic operations out of the hot loops; the price is that a kernel cannot allocate.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# Casts for use in kernels. An unsigned index spares Numba its test for a negative one.
unsigned: Any = np.uint64
wide: Any = np.int64


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and keep the result on disk where possible."""
    folder = cache_folder()
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        return numba.njit(cache=folder is not None, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = before


def step(function: Callable[..., Any]) -> Any:
    """Compile a function into the kernels that call it."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


def routine(function: Callable[..., Any]) -> Any:
    """Like `step`, for a long function with many callers, which is compiled faster as a call."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


@cache
def cache_folder() -> Path | None:
    """The first writable place, named after the source of all kernels.

    Numba alone would miss a change to a step that lives in another file than its kernel.
    """
    sources = (path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))
    digest = hashlib.sha256(b"".join(text for text in sources if _holds_kernels(text)))
    for root in _cache_roots():
        folder = root / f"mirscout-{digest.hexdigest()[:12]}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    return None


def _holds_kernels(source: bytes) -> bool:
    return any(mark in source for mark in (b"common.jit", b"common.fold", b"import numba"))


def _cache_roots() -> Iterator[Path]:
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR)
    yield PACKAGE / "__pycache__"
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    if user_cache.is_absolute():
        yield user_cache / "mirscout"
    with suppress(OSError):
        private = Path(tempfile.gettempdir(), f"mirscout-{os.getuid()}")
        private.mkdir(mode=0o700, exist_ok=True)
        # The cache is executable code, so a folder that someone else made there is not used.
        if private.lstat().st_uid == os.getuid():
            yield private
