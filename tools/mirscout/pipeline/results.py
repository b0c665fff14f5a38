"""The result files of a run: GFF3 by position, and the others with the best candidates first."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mirscout.common.arm_formats import ArmLayout
from mirscout.common.errors import UsageError
from mirscout.common.format_names import Format
from mirscout.common.hairpin import Hairpin
from mirscout.common.output import Output, open_output
from mirscout.common.parallel import BATCH, batches, in_order
from mirscout.common.provenance import Stage, stage
from mirscout.hairpin_rank.layout import RECALL, rank_layout
from mirscout.lscore.scorer import LIKELIHOOD, PENALTIES, Scorer
from mirscout.pipeline.shortlist import Shortlist, position

COMMAND = "mirscout"
GFF3, TABLE, HAIRPINS, MATURES = FILES = (
    "candidates.gff3",
    "candidates.tsv",
    "hairpins.fa",
    "mature.fa",
)


@contextmanager
def open_results(folder: Path, inputs: Sequence[Path | None]) -> Iterator[dict[str, Output]]:
    """The files are opened at once, to fail early, and appear together at the end."""
    if str(folder) == "-" or (folder.exists() and not folder.is_dir()):
        raise UsageError(f"{folder} is no folder; --output names a folder for the result files")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        yield {name: stack.enter_context(open_output(folder / name, inputs)) for name in FILES}


def write_results(
    files: dict[str, Output],
    shortlist: Shortlist,
    found: Stage,
    ranked: Stage,
    threads: int,
    recall_at_cutoff: float | None = None,
) -> str:
    """Adds L to the candidates, and returns what a summary should say of them."""
    best, scorer = shortlist.best_first(), Scorer()

    def add_l(hairpins: list[Hairpin]) -> None:
        scores = [hairpin.score for hairpin in hairpins]
        scorer.score(hairpins)
        for hairpin, score in zip(hairpins, scores, strict=True):
            hairpin.score = score

    for _ in in_order(add_l, batches(best, BATCH), threads):
        pass
    stages = found, scorer.stage(), ranked, stage(COMMAND, top=shortlist.size)
    layout = rank_layout(stages, (LIKELIHOOD, PENALTIES))
    contents = (
        (GFF3, layout, Format.GFF3, sorted(best, key=position)),
        (TABLE, layout, Format.TSV, best),
        (HAIRPINS, layout, Format.FASTA, best),
        (MATURES, ArmLayout([ranked], float, ()), Format.FASTA, best),
    )
    for name, own, kind, hairpins in contents:
        files[name].write(
            own.header(kind) + "".join(own.records(kind, hairpins)) + own.footer(kind)
        )
        files[name].stream.flush()

    if not best:
        return f"no candidate with a score >= {ranked.settings['min-score']}"
    least, recall = best[-1].score, float(best[-1].attributes[RECALL])
    is_cut_short = len(best) == shortlist.size
    if recall_at_cutoff is not None and not is_cut_short:
        least, recall = ranked.settings["min-score"], recall_at_cutoff
    count = f"{len(best):,} candidates" + " (the limit of --top)" * is_cut_short
    return f"{count} with a score >= {least}, at an expected recall of {recall:.0%}"
