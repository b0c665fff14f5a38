"""The body of every command that turns jobs into a stream of hairpin records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from mirscout.common.format_names import Format
from mirscout.common.formats import Layout
from mirscout.common.output import Output
from mirscout.common.parallel import in_order
from mirscout.common.provenance import FAILED_MARK

Job = TypeVar("Job")
Report = TypeVar("Report")


def write_records(
    out: Output,
    layout: Layout,
    kind: Format,
    work: Callable[[Job], tuple[Report, Sequence[str]]],
    jobs: Iterable[Job],
    threads: int,
    input_is_whole: Callable[[], bool] = lambda: True,
) -> Iterator[Report]:
    """Write the records that `work` makes of each job, and yield what it reports with them."""

    def encoded(job: Job) -> tuple[Report, bytes]:
        report, records = work(job)
        return report, out.encode("".join(records))

    out.write(layout.header(kind))
    try:
        for report, text in in_order(encoded, jobs, threads):
            out.stream.write(text)
            yield report
    except BaseException:
        # A file is removed, but what has gone down a pipe can only be disowned.
        if kind == Format.GFF3:
            with suppress(OSError):
                out.write(f"{FAILED_MARK}\n")
                out.stream.flush()
        raise
    if input_is_whole():
        out.write(layout.footer(kind))
