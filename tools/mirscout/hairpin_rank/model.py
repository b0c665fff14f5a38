"""A hairpin-rank model, and its file."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from mirscout.common.model_file import dump_arrays, load_model
from mirscout.hairpin_rank.copies import NO_INDEX, CopyIndex
from mirscout.hairpin_rank.descriptors import DESCRIPTORS
from mirscout.hairpin_rank.evidence import FOLDS, Examiner
from mirscout.hairpin_rank.frames import CHOICES
from mirscout.hairpin_rank.network import BLOCK, SLOT_ROWS, Network, averaged
from mirscout.hairpin_rank.options import COMMAND, DEFAULT_MODEL, SHIPPED
from mirscout.hairpin_rank.scoring import Examples, Scoring
from mirscout.hairpin_rank.seeds import LEVELS, NEUTRAL, Seeds
from mirscout.hairpin_rank.trees import is_sound

_STEP = 2.0**-8  # of a table's entries, which are kept as small integers


class Context(NamedTuple):
    """What a model knows of the genome that it was refitted to."""

    copies: CopyIndex
    typical_copies: np.ndarray  # log10
    rank_curves: np.ndarray  # without seeds and with them; see `calibration.rank_curve`


def rounded(network: Network) -> Network:
    """As a file keeps it."""
    return network._replace(table=np.round(network.table / _STEP) * _STEP)


@dataclass(frozen=True)
class Model:
    about: dict[str, Any]
    networks: list[Network]
    seeds: Seeds
    scoring: Scoring
    genes: Examples  # each as seen by the network that was trained without its family
    family_sizes: np.ndarray  # for each gene
    background: Examples
    context: Context | None = None

    @classmethod
    def load(cls, name: str | Path = DEFAULT_MODEL) -> "Model":
        return load_model(name, COMMAND, SHIPPED, _build)

    def dump(self, stream: BinaryIO) -> None:
        dump_arrays(
            stream, COMMAND, self.about | {"descriptors": list(DESCRIPTORS)}, self._arrays()
        )

    def fingerprint(self) -> str:
        """Of all that a score depends on. The rank curves stand for a genome."""
        digest = hashlib.sha256()
        context = [self.context.rank_curves, self.context.copies.bounds] if self.context else []
        for array in (
            *self.scoring.trees,
            *self.seeds,
            *(n.heads for n in self.networks),
            *context,
        ):
            digest.update((np.round(array, 3).astype(np.float32) + 0).tobytes())
        return digest.hexdigest()[:12]

    def summary(self) -> str:
        if not self.context:
            return "model used without a genome"
        bases = f"{self.about['genome_bases']:,} nt without N"
        if self.about["refitted"]:
            return f"model refitted to the genome ({bases})"
        return f"copies counted in the genome, which is too small for a refit ({bases})"

    def examiner(self) -> Examiner:
        quick, full = averaged(self.networks[:1]), averaged(self.networks)
        return Examiner(quick, full, self.scoring.screen, self.seeds)

    def _arrays(self) -> dict[str, np.ndarray]:
        tables, heads, shapes = map(np.array, zip(*self.networks, strict=True))
        parts = {
            "networks": Network((tables / _STEP).astype(np.int16), heads, shapes),
            **{
                name: getattr(self, name)
                for name in ("seeds", "scoring", "family_sizes", "genes", "background")
            },
            **({"context": self.context} if self.context else {}),
        }
        return dict(item for name, part in parts.items() for item in _flat(name, part))


def _flat(name: str, part: Any) -> Iterator[tuple[str, np.ndarray]]:
    if isinstance(part, tuple):
        for field, value in part._asdict().items():  # type: ignore[attr-defined]
            yield from _flat(f"{name}.{field}", value)
    else:
        yield name, part


def _nested(kind: Any, name: str, content: dict[str, Any]) -> Any:
    """The inverse of `_flat`."""
    if kind is np.ndarray:
        return content[name]
    return kind(
        *(_nested(own, f"{name}.{field}", content) for field, own in kind.__annotations__.items())
    )


def _build(content: dict[str, Any]) -> Model:
    if content["descriptors"] != list(DESCRIPTORS):
        raise ValueError("its descriptors are not this version's")
    tables, heads, shapes = _nested(Network, "networks", content)
    tables = tables.astype(np.float32) * np.float32(_STEP)
    about = {
        key: value
        for key, value in content.items()
        if not isinstance(value, np.ndarray)
        and key not in ("format_version", "kind", "descriptors")
    }
    model = Model(
        about,
        list(map(Network, tables, heads, shapes)),
        _nested(Seeds, "seeds", content),
        _nested(Scoring, "scoring", content),
        _nested(Examples, "genes", content),
        content["family_sizes"],
        _nested(Examples, "background", content),
        _nested(Context, "context", content) if "genome_bases" in about else None,
    )
    if not _fits_the_kernels(model):
        raise ValueError("its arrays do not fit together")
    return model


def _fits_the_kernels(model: Model) -> bool:
    """They do not check their indices."""
    index, trees = model.context.copies if model.context else NO_INDEX, model.scoring.trees
    shapes = [(SLOT_ROWS[-1], BLOCK), (8, BLOCK), (2, 4, CHOICES)]
    return (
        all([array.shape for array in network] == shapes for network in model.networks)
        and model.seeds.weights.shape == NEUTRAL.shape
        and model.seeds.levels.max() < LEVELS
        and len(trees.value) == FOLDS
        and is_sound(trees, len(DESCRIPTORS))
        and model.genes.evidence.table.shape[1] == len(DESCRIPTORS)
        and set(model.genes.evidence.folds.tolist()) <= set(range(FOLDS))
        and index.bounds.shape == NO_INDEX.bounds.shape
        and 0 <= index.bounds.min() <= index.bounds.max() <= len(index.keys) == len(index.counts)
    )
