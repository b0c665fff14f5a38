"""The body of every command that turns jobs into a stream of hairpin records."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from mirscout.common.candidates import read_candidates
from mirscout.common.format_names import Format
from mirscout.common.formats import Layout
from mirscout.common.hairpin import Hairpin
from mirscout.common.output import Output
from mirscout.common.parallel import BATCH, batches, in_order
from mirscout.common.provenance import FAILED_MARK, Stage, is_whole, read_stages
from mirscout.common.source import open_source

Job = TypeVar("Job")
Report = TypeVar("Report")
Result = TypeVar("Result", covariant=True)


class Scorer(Protocol[Result]):
    def layout(self, upstream: Sequence[Stage]) -> Layout: ...

    def process(
        self, hairpins: list[Hairpin], layout: Layout, kind: Format
    ) -> tuple[Result, list[str]]:
        """What to report of a batch, and its records."""


def score_file(
    scorer: Scorer[Report],
    path: Path,
    genome: Path | None,
    seqid_map: Path | None,
    out: Output,
    kind: Format,
    threads: int,
    skipped: Counter[str],
) -> Iterator[Report]:
    with open_source(path) as source:
        layout = scorer.layout(read_stages(source))
        jobs = batches(read_candidates(source, genome, seqid_map, skipped), BATCH)
        work = partial(scorer.process, layout=layout, kind=kind)
        yield from write_records(out, layout, kind, work, jobs, threads, lambda: is_whole(source))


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
