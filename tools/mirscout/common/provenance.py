"""The header of a result: which commands made it, in which versions and with which settings."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote

from mirscout import __version__
from mirscout.common.source import Source

FORMAT_VERSION = 1
_FORMAT_MARK, _STAGE_MARK = "#!mirscout-format", "#!mirscout"
# The last line of a result. A reader at the end of a pipe has no other way to know.
END_MARK, FAILED_MARK = "#!mirscout-end", "#!mirscout-failed"


class Stage(NamedTuple):
    command: str
    settings: dict[str, str]


def stage(command: str, **settings: object) -> Stage:
    """Settings that are None are left out."""
    given = {
        key.replace("_", "-"): str(value) for key, value in settings.items() if value is not None
    }
    return Stage(command, {"version": __version__, **given})


def digest(text: str) -> str:
    """Stands for the content of a file, since a header holds no paths."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def format_stages(stages: Iterable[Stage]) -> str:
    lines = [f"{_FORMAT_MARK} {FORMAT_VERSION}\n"]
    for command, settings in stages:
        words = (f"{key}={quote(value)}" for key, value in settings.items())
        lines.append(f"{_STAGE_MARK} {command} {' '.join(words)}\n")
    return "".join(lines)


def is_whole(source: Source) -> bool:
    """Of an input that has been read: false for one of our results that lacks its last line."""
    return source.has_end_mark or not read_stages(source)


def read_stages(source: Source) -> list[Stage]:
    stages = []
    for mark, name, *words in (line.split() for line in source.preamble if len(line.split()) > 1):
        if mark == _FORMAT_MARK and name != str(FORMAT_VERSION):
            problem = f"has result format {name}, but this mirscout reads up to {FORMAT_VERSION}"
            raise source.error(f"{problem}; upgrade mirscout")
        if mark == _STAGE_MARK:
            pairs = (word.partition("=") for word in words)
            stages.append(Stage(name, {key: unquote(value) for key, _, value in pairs}))
    return stages
