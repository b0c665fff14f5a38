"""The best hairpin of each of the best loci."""

import re
from collections.abc import Iterable

from mirscout.common.hairpin import Hairpin


class Shortlist:
    """Its content does not depend on the order in which hairpins are added."""

    def __init__(self, size: int) -> None:
        self.size, self._by_locus = size, dict[str, Hairpin]()

    def add(self, hairpins: Iterable[Hairpin]) -> None:
        for hairpin in hairpins:
            if not hairpin.unscored:
                rival = self._by_locus.get(locus := _locus(hairpin))
                self._by_locus[locus] = min(rival, hairpin, key=_merit) if rival else hairpin
        if len(self._by_locus) > 2 * self.size:
            self._by_locus = {_locus(hairpin): hairpin for hairpin in self.best_first()}

    def best_first(self) -> list[Hairpin]:
        return sorted(self._by_locus.values(), key=_merit)[: self.size]


def position(hairpin: Hairpin) -> tuple:
    """Sorts chr2 before chr10."""
    parts = re.split(r"(\d+)", hairpin.seqid)
    natural = [int(part) if k % 2 else part for k, part in enumerate(parts)]
    return natural, hairpin.seqid, hairpin.start, hairpin.stop, hairpin.strand


def _merit(hairpin: Hairpin) -> tuple:
    return -float(hairpin.score), position(hairpin)


def _locus(hairpin: Hairpin) -> str:
    return hairpin.attributes.get("locus", hairpin.id)
