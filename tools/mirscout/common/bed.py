"""Reading BED."""

from collections.abc import Iterator
from typing import NamedTuple

from mirscout.common.source import NOT_A_RECORD, Source


class Interval(NamedTuple):
    line: int
    seqid: str
    start: int
    stop: int
    name: str
    strand: str


def read_bed(source: Source) -> Iterator[Interval]:
    for line, text in source.lines():
        if NOT_A_RECORD.match(text):
            continue
        # Tabs, where there are enough of them, allow spaces in a name.
        columns = text.strip().split("\t" if text.strip().count("\t") >= 2 else None)
        seqid, start, stop, name, _, strand = [*map(str.strip, columns), *[""] * 5][:6]
        if not (start.isdecimal() and stop.isdecimal() and int(start) <= int(stop)):
            problem = (
                f"{start!r} to {stop!r} is no range; BED needs whole numbers, 0 <= start <= end"
            )
            raise source.error(problem, line)
        yield Interval(line, seqid, int(start), int(stop), name, strand)
