"""From the ranked shards of a scan to the result files of the whole."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mirscout.common.candidates import read_candidates
from mirscout.common.errors import DataError, UsageError
from mirscout.common.finder import COMMAND as FIND
from mirscout.common.hairpin import Hairpin
from mirscout.common.parallel import BATCH, batches
from mirscout.common.provenance import Stage, is_whole, read_stages
from mirscout.common.scan import Shard
from mirscout.common.source import Kind, open_source
from mirscout.hairpin_rank.options import COMMAND as RANK
from mirscout.lscore.scorer import COMMAND as L_SCORE
from mirscout.pipeline.options import DEFAULT_MIN_SCORE, DEFAULT_TOP
from mirscout.pipeline.results import COMMAND, GFF3, open_results, write_results
from mirscout.pipeline.shortlist import Shortlist


def gather(
    shards: Sequence[Path],
    folder: Path,
    top: int | None = None,
    min_score: float | None = None,
    threads: int = 1,
) -> str:
    """Each shard is a folder from mirscout, or a GFF3 from hairpin-find and hairpin-rank.

    The cut-off is the shards' own unless a stricter one is given. Returns a summary.
    """
    paths = [path / GFF3 if path.is_dir() else path for path in shards]
    stages, their_top = _common_stages(paths)
    their_least = stages[RANK].settings.get("min-score")
    if top and their_top and top > their_top:
        raise UsageError(f"the shards kept their best {their_top:,} loci, so --top cannot be more")
    if min_score is None:
        min_score = float(their_least or DEFAULT_MIN_SCORE)
    elif their_least and min_score < float(their_least):
        raise UsageError(
            f"the shards kept scores from {their_least}, so --min-score cannot be less"
        )
    stages[RANK].settings["min-score"] = str(float(min_score))

    shortlist = Shortlist(top or their_top or DEFAULT_TOP)
    with open_results(folder, paths) as files:
        for batch in batches(_records(paths), BATCH):
            shortlist.add(h for h in batch if not h.unscored and float(h.score) >= min_score)
        return write_results(files, shortlist, stages[FIND], stages[RANK], threads)


def _common_stages(files: list[Path]) -> tuple[dict[str, Stage], int | None]:
    """Also the fewest loci that a shard was cut to, if any was."""
    tops: list[int] = []
    seen: dict[Shard, Path] = {}
    first: dict[str, str] = {}
    for file in files:
        with open_source(file) as source:
            source.expect("a shard", Kind.GFF3)
            stages = read_stages(source)
        if [stage.command for stage in stages] not in (
            [FIND, RANK],
            [FIND, L_SCORE, RANK, COMMAND],
        ):
            raise DataError(file, f"is not from mirscout, nor from {FIND} piped once into {RANK}")
        tops += [int(stage.settings["top"]) for stage in stages if stage.command == COMMAND]
        stages = [stage for stage in stages if stage.command in (FIND, RANK)]
        shard = Shard.parse(stages[0].settings.pop("shard", "1/1"))
        settings = {
            f"{s.command} {key}": value for s in stages for key, value in s.settings.items()
        }
        settings["number of shards"] = str(shard.total)
        first = first or settings
        if differing := sorted(key for key, _ in first.items() ^ settings.items()):
            values = f"{settings.get(differing[0])} here, {first.get(differing[0])} in {files[0]}"
            raise DataError(file, f"is from another run: {differing[0]} is {values}")
        if shard in seen:
            raise DataError(file, f"is shard {shard}, and so is {seen[shard]}; give each once")
        seen[shard] = file
    every = (Shard(number, shard.total) for number in range(1, shard.total + 1))
    if missing := next((other for other in every if other not in seen), None):
        raise DataError(f"shard {missing}", "is missing; give all shards of the run")
    return {stage.command: stage for stage in stages}, min(tops, default=None)


def _records(files: list[Path]) -> Iterator[Hairpin]:
    for file in files:
        with open_source(file) as source:
            yield from read_candidates(source)
            if not is_whole(source):
                raise source.error("lacks its last line, so it is incomplete; run that shard again")
