"""From a genome to result files, in one process."""

from collections.abc import Callable
from pathlib import Path

from mirscout.common.finder import Finder
from mirscout.common.parallel import in_order
from mirscout.common.source import open_source, rereadable
from mirscout.hairpin_rank.model import Model
from mirscout.hairpin_rank.ranker import Ranker
from mirscout.hairpin_rank.refit import fitted_to
from mirscout.pipeline.options import DEFAULT_MIN_SCORE, DEFAULT_TOP
from mirscout.pipeline.results import open_results, write_results
from mirscout.pipeline.shortlist import Shortlist


def discover(
    genome: Path | str,
    folder: Path | str,
    finder: Finder | None = None,
    model: Model | None = None,
    *,
    top: int = DEFAULT_TOP,
    min_score: float = DEFAULT_MIN_SCORE,
    expected_genes: int | None = None,
    no_seeds: bool = False,
    threads: int = 1,
    show: Callable[[str], None] = lambda status: None,
) -> str:
    """Write the result files, and return a summary."""
    finder, shortlist, seen = finder or Finder(), Shortlist(top), 0
    inputs = Path(genome), finder.scan.regions, finder.scan.seqid_map
    with open_results(Path(folder), inputs) as files, rereadable(Path(genome)) as sequences:
        show("fitting the model to the genome")
        model = fitted_to(sequences, model or Model.load(), threads)
        ranker = Ranker(model, min_score, expected_genes, no_seeds)
        with open_source(sequences) as source:
            jobs = finder.jobs(source)
            for ranked in in_order(lambda job: ranker.rank(finder.find(job)), jobs, threads):
                shortlist.add(ranked.hairpins)
                seen += ranked.seen
                show(f"{seen:,} hairpins in {finder.summary()}")
        stages, recall = (finder.stage(), ranker.stage()), ranker.recall_at(min_score)
        listed = write_results(files, shortlist, *stages, threads, recall)
    return f"{seen:,} hairpins in {finder.summary()}; {model.summary()}; {listed}"
