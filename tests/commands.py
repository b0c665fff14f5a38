"""Running the installed commands as a user does, and reading their output independently."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

NAMES = (
    "hairpin-find",
    "hairpin-rank",
    "hairpin-rank-train",
    "lscore",
    "lscore-train",
    "maturebayes",
    "maturebayes-train",
    "mirscout",
)


def executable(name):
    return str(Path(sys.executable).with_name(name))


def call(name, *arguments, stdin="", env=None):
    command = [executable(name), *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, env=os.environ | (env or {})
    )


def output_of(name, *arguments, **options):
    result = call(name, *arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def error_of(name, *arguments, code=1, **options):
    result = call(name, *arguments, **options)
    assert result.returncode == code, result.stderr
    assert result.stderr.startswith(f"{name}: error: ")
    assert result.stderr.count("\n") == 1
    assert "unexpected" not in result.stderr
    return result.stderr


def outside(program, *arguments):
    if not shutil.which(program) and not os.environ.get("CI"):
        pytest.skip(f"{program} is not installed")
    result = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def records(gff3):
    """Each feature as one dictionary of its columns and attributes."""
    found = []
    for line in gff3.splitlines():
        if not line.startswith("#"):
            seqid, _, kind, start, end, score, strand, _, attributes = line.split("\t")
            columns = {"seqid": seqid, "type": kind, "start": int(start), "end": int(end)}
            columns |= {"score": score, "strand": strand}
            found.append(columns | dict(item.split("=") for item in attributes.split(";")))
    return found


def rows(tsv):
    header, *lines = (line.split("\t") for line in tsv.splitlines() if not line.startswith("#"))
    return [dict(zip(header, line, strict=True)) for line in lines]
