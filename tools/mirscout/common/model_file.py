"""Model files: JSON with a format version, the kind of model and the origin of its data."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from mirscout.common.errors import UsageError
from mirscout.common.source import Kind, open_source

FORMAT_VERSION = 1
Model = TypeVar("Model")


def shipped_models(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.json"))}


def dump_model(kind: str, content: dict[str, Any]) -> str:
    model = {"format_version": FORMAT_VERSION, "kind": kind, **content}
    return json.dumps(model, indent=1, allow_nan=False) + "\n"


def load_model(
    name: str | Path, kind: str, folder: Path, build: Callable[[dict[str, Any]], Model]
) -> Model:
    """Load a model that is shipped in `folder`, or else a file."""
    shipped = shipped_models(folder)
    path = shipped.get(str(name).lower(), Path(name))
    if not path.exists():
        raise UsageError(f"model {str(name)!r} is no file, nor one of {', '.join(shipped)}")
    with open_source(path) as source:
        source.expect("a model", Kind.JSON)
        try:
            content = json.loads("".join(source.blocks()))
            if content["kind"] != kind:
                raise source.error(f"is a model for {content['kind']}, not for {kind}")
            if (version := content["format_version"]) > FORMAT_VERSION:
                problem = (
                    f"has model format {version}, but this mirscout reads up to {FORMAT_VERSION}"
                )
                raise source.error(f"{problem}; upgrade mirscout")
            return build(content)
        except KeyError as missing:
            raise source.error(f"is not a whole {kind} model: it lacks {missing}") from missing
        except (TypeError, ValueError, AttributeError) as cause:
            raise source.error(f"is not a valid {kind} model: {cause}") from cause
