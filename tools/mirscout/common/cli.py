"""Running a command: errors become one line and an exit code, and progress goes to terminals.

This module and `options` import nothing heavy, so that `--help` is quick.
"""

import gc
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn

import typer

from mirscout.common.errors import DataError, UsageError

BAD_DATA, BAD_USAGE = 1, 2


def run(name: str, command: Callable[..., str]) -> NoReturn:
    """Run a function as the command `name`. It returns its one-line summary."""

    @wraps(command)
    def guarded(**options: Any) -> None:
        try:
            summary = command(**options)
        except BrokenPipeError:
            _discard_stdout()
            sys.exit(128 + signal.SIGPIPE)
        except Exception as problem:
            if options["debug"]:
                raise
            _discard_stdout()
            _fail(
                name, _describe(problem), BAD_USAGE if isinstance(problem, UsageError) else BAD_DATA
            )
        if not options["quiet"]:
            print(f"{name}: {summary}", file=sys.stderr)

    _prepare_process()
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.command(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})(
        guarded
    )
    try:
        code = app(prog_name=name, standalone_mode=False)
    except typer.TyperException as problem:
        _fail(name, f"{problem.format_message().rstrip('.')}. See '{name} --help'.", BAD_USAGE)
    gc.freeze()  # spares the interpreter a last walk through all of Numba's objects
    sys.exit(code or 0)


def _prepare_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # records come by the million, and hold no cycles
    # As an exception, the signal of a cluster's time limit removes unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def _describe(problem: Exception) -> str:
    if isinstance(problem, DataError | UsageError):
        return str(problem)
    if isinstance(problem, OSError) and problem.strerror:
        return f"{problem.filename}: {problem.strerror}" if problem.filename else problem.strerror
    if isinstance(problem, MemoryError):
        return "out of memory"
    return f"unexpected {type(problem).__name__}: {problem}; --debug shows where"


def _fail(name: str, message: str, code: int) -> NoReturn:
    print(f"{name}: error: {' '.join(message.splitlines())}", file=sys.stderr)
    sys.exit(code)


def _discard_stdout() -> None:
    """Python flushes on exit, and would report a closed pipe or a full disk once more."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def progress(quiet: bool, output: Path | None) -> Iterator[Callable[[str], None]]:
    """Yield a function that shows one line of status, if a person is watching."""
    from mirscout.common.output import is_stdout

    if quiet or not sys.stderr.isatty() or (is_stdout(output) and sys.stdout.isatty()):
        yield lambda text: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("starting (the first run also compiles the kernels)", total=None)
        yield lambda text: bar.update(task, description=text)


def unscored_clause(unscored: Counter[str], seen: int) -> str:
    is_genome = 0 < unscored["too_long"] == seen
    return counted("unscored", unscored) + "; for a genome, run hairpin-find first" * is_genome


def counted(what: str, counts: Counter[str]) -> str:
    """A clause for a summary, such as "; 3 unscored (2 no_stem, 1 too_short)"."""
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())
    return f"; {counts.total():,} {what} ({reasons})" if counts.total() else ""
