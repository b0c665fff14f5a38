"""Model files, with a format version, the kind of model and the origin of its data.

A model is JSON, or a NumPy archive without pickle that holds such JSON beside its arrays.
"""

import json
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np

from mirscout.common.errors import DataError, UsageError
from mirscout.common.shipped import shipped_models
from mirscout.common.source import Kind, open_source

FORMAT_VERSION = 1
_HEADER, _ARCHIVE_MARK = "model", b"PK\x03\x04"
Model = TypeVar("Model")


def dump_model(kind: str, content: dict[str, Any]) -> str:
    model = {"format_version": FORMAT_VERSION, "kind": kind, **content}
    return json.dumps(model, indent=1, allow_nan=False) + "\n"


def dump_arrays(
    stream: BinaryIO, kind: str, content: dict[str, Any], arrays: dict[str, Any]
) -> None:
    named: dict[str, Any] = arrays | {_HEADER: dump_model(kind, content)}
    np.savez_compressed(stream, **named)


def load_model(
    name: str | Path, kind: str, folder: Path, build: Callable[[dict[str, Any]], Model]
) -> Model:
    """Load a model that is shipped in `folder`, or else a file."""
    shipped = shipped_models(folder)
    path = shipped.get(str(name).lower(), Path(name))
    if not path.exists():
        raise UsageError(f"model {str(name)!r} is no file, nor one of {', '.join(shipped)}")
    try:
        content = _read(path)
        if content["kind"] != kind:
            raise DataError(path, f"is a model for {content['kind']}, not for {kind}")
        if (version := content["format_version"]) > FORMAT_VERSION:
            problem = f"has model format {version}, but this mirscout reads up to {FORMAT_VERSION}"
            raise DataError(path, f"{problem}; upgrade mirscout")
        return build(content)
    except KeyError as missing:
        raise DataError(path, f"is not a whole {kind} model: it lacks {missing}") from missing
    except (zipfile.BadZipFile, zlib.error, EOFError) as cause:
        raise DataError(path, f"is truncated or damaged ({cause}); copy it again") from cause
    except (TypeError, ValueError, AttributeError, IndexError) as cause:
        raise DataError(path, f"is not a valid {kind} model: {cause}") from cause


def _read(path: Path) -> dict[str, Any]:
    if path.is_file():
        with path.open("rb") as file:
            if file.peek().startswith(_ARCHIVE_MARK):
                arrays = dict(np.load(file, allow_pickle=False))
                return json.loads(str(arrays.pop(_HEADER))) | arrays
    with open_source(path) as source:
        source.expect("a model", Kind.JSON)
        return json.loads("".join(source.blocks()))
