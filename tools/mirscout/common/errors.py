"""Faults that the user can mend. `cli` turns each into one line and an exit code."""


class DataError(Exception):
    """An input file is not what it has to be."""

    def __init__(self, file: object, problem: str, line: int | None = None) -> None:
        super().__init__(f"{file}, line {line}: {problem}" if line else f"{file}: {problem}")


class UsageError(Exception):
    """The options do not make sense."""
