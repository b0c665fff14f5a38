"""Writing results so that a file appears whole or not at all."""

import io
import os
import secrets
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mirscout.common.errors import UsageError

_BGZF_BLOCK = 0xFF00
_BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


class Output(NamedTuple):
    stream: BinaryIO
    compressed: bool

    def encode(self, text: str) -> bytes:
        """Kept apart from writing, so that worker threads can do it."""
        return _bgzip(text.encode()) if self.compressed else text.encode()

    def write(self, text: str) -> None:
        self.stream.write(self.encode(text))


def is_stdout(path: Path | None) -> bool:
    return path is None or str(path) == "-"


@contextmanager
def open_output(path: Path | None, inputs: Iterable[Path | None] = ()) -> Iterator[Output]:
    """Standard output for None or `-`. A name that ends in .gz is bgzipped."""
    if path is None or is_stdout(path):
        yield Output(sys.stdout.buffer, False)
        sys.stdout.buffer.flush()
        return
    if path.is_file() and any(
        other and other.exists() and path.samefile(other) for other in inputs
    ):
        raise UsageError(f"{path} is also an input; choose another output")
    is_special = path.is_relative_to("/dev/fd") or path == Path("/dev/stdout")
    is_special |= path.exists() and not path.is_file()
    with path.open("ab") if is_special else _replacing(path) as stream:
        output = Output(stream, path.suffix.lower() == ".gz")
        yield output
        if output.compressed:
            stream.write(_BGZF_END)


@contextmanager
def open_outputs(
    main: Path | None, optional: list[Path | None], inputs: Sequence[Path | None]
) -> Iterator[tuple[Output, list[Output | None]]]:
    """The main output, and those of the others that are asked for."""
    places = [Path(path or "-").resolve() for path in (main, *filter(None, optional))]
    if len(set(places)) < len(places):
        raise UsageError("two outputs name the same file")
    with ExitStack() as stack:
        others = [stack.enter_context(open_output(p, inputs)) if p else None for p in optional]
        yield stack.enter_context(open_output(main, inputs)), others


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    target = path.resolve()
    unfinished = target.with_name(f".mirscout-{secrets.token_hex(6)}.part")
    try:
        with unfinished.open("xb") as stream:
            yield stream
        unfinished.replace(target)
    except OSError as problem:
        if problem.filename in (None, os.fspath(unfinished)):
            problem.filename = os.fspath(path)
        raise
    finally:
        unfinished.unlink(missing_ok=True)


def _bgzip(data: bytes) -> bytes:
    from Bio.bgzf import BgzfWriter

    blocks = io.BytesIO()
    # Sequence compresses hardly better at higher levels, and several times more slowly.
    writer = BgzfWriter(fileobj=blocks, compresslevel=1)
    for start in range(0, len(data), _BGZF_BLOCK):
        writer.write(data[start : start + _BGZF_BLOCK])
        writer.flush()
    return blocks.getvalue()
