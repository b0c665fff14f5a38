"""The models that come with a command. Kept apart so that `--help` can list them."""

from pathlib import Path


def shipped_models(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.*"))}
