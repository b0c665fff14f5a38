"""From the scored shards of a scan to the result files of the whole."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mirscout.common.candidates import read_candidates
from mirscout.common.errors import DataError
from mirscout.common.finder import COMMAND as FIND
from mirscout.common.format_names import Format
from mirscout.common.hairpin import Hairpin
from mirscout.common.model_file import shipped_models
from mirscout.common.parallel import BATCH, batches
from mirscout.common.provenance import Stage, is_whole, read_stages
from mirscout.common.scan import Shard
from mirscout.common.source import Kind, open_source
from mirscout.lscore.model import Model
from mirscout.lscore.options import SHIPPED
from mirscout.lscore.scorer import COMMAND as SCORE
from mirscout.lscore.scorer import Scorer, Tally
from mirscout.pipeline.discover import score_into
from mirscout.pipeline.results import FILES


def gather(
    shards: Sequence[Path],
    folder: Path,
    model: str | None = None,
    threads: int = 1,
    on_progress: Callable[[Tally], None] = lambda tally: None,
) -> Tally:
    """Each shard is a folder from mirscout, or a GFF3 from hairpin-find and lscore.

    GFF3 does not hold the descriptors that the table shows, so records are scored once more,
    with the settings in their header.
    """
    files = [path / FILES[Format.GFF3] if path.is_dir() else path for path in shards]
    found, scored = _common_stages(files)
    scorer = _scorer_of(scored, model, files[0])
    jobs = batches(_records(files), BATCH)
    return score_into(folder, jobs, list, scorer, [found], files, threads, on_progress)


def _common_stages(files: list[Path]) -> list[Stage]:
    seen: dict[Shard, Path] = {}
    first: dict[str, str] = {}
    for file in files:
        with open_source(file) as source:
            source.expect("a shard", Kind.GFF3)
            stages = read_stages(source)
        if [stage.command for stage in stages] != [FIND, SCORE]:
            raise DataError(file, f"is not from mirscout, nor from {FIND} piped once into {SCORE}")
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
    return stages


def _scorer_of(stage: Stage, model: str | None, file: Path) -> Scorer:
    settings = stage.settings
    name = model or settings["model"]
    loaded = Model.load(name) if model or name in shipped_models(SHIPPED) else None
    unweighted = settings["unweighted"] == "True"
    scorer = loaded and Scorer(
        loaded, float(settings["min-score"]), float(settings["cutoff"]), unweighted
    )
    if not scorer or scorer.stage().settings["fingerprint"] != settings["fingerprint"]:
        raise DataError(
            file, f"was scored with the model {settings['model']!r}; give that as --model"
        )
    return scorer


def _records(files: list[Path]) -> Iterator[Hairpin]:
    for file in files:
        with open_source(file) as source:
            yield from read_candidates(source)
            if not is_whole(source):
                raise source.error("lacks its last line, so it is incomplete; run that shard again")
