"""From a genome to result files, in one process."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from mirscout.common.finder import Finder
from mirscout.common.hairpin import Hairpin
from mirscout.common.parallel import in_order
from mirscout.common.provenance import Stage
from mirscout.common.source import open_source
from mirscout.lscore.scorer import Scored, Scorer, Tally
from mirscout.pipeline.results import Rendered, open_results, render

Job = TypeVar("Job")


def discover(
    genome: Path,
    folder: Path,
    finder: Finder,
    scorer: Scorer,
    threads: int = 1,
    on_progress: Callable[[Tally], None] = lambda tally: None,
) -> Tally:
    inputs = genome, finder.scan.regions, finder.scan.seqid_map
    with open_source(genome) as source:
        jobs, stages = finder.jobs(source), [finder.stage()]
        return score_into(folder, jobs, finder.find, scorer, stages, inputs, threads, on_progress)


def score_into(
    folder: Path,
    jobs: Iterable[Job],
    hairpins_of: Callable[[Job], list[Hairpin]],
    scorer: Scorer,
    upstream: Sequence[Stage],
    inputs: Sequence[Path | None],
    threads: int,
    on_progress: Callable[[Tally], None],
) -> Tally:
    layout, tally = scorer.layout(upstream), Tally()

    def work(job: Job) -> tuple[Scored, Rendered]:
        scored = scorer.score(hairpins_of(job), with_details=True)
        return scored, render(layout, scored)

    with open_results(folder, layout, inputs) as results:
        for scored, rendered in in_order(work, jobs, threads):
            results.add(rendered)
            tally.add(scored)
            on_progress(tally)
    return tally
