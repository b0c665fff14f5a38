"""How many known genes hairpin-find recovers, and how many records it needs for that."""

from mirscout.common.finder import find_hairpins
from mirscout.common.hairpin import Hairpin
from reference_data import (
    EBV,
    HUMAN_20,
    WORM_I,
    Gene,
    chromosome,
    ebv_genes,
    found_records,
    in_context,
    is_held_out,
    mirbase9,
    mirgenedb,
    percent,
    print_table,
    record_of,
)


def row(title: str, cases: list[tuple[Gene, Hairpin | None, int]]) -> list[object]:
    found = [(gene, record, offset) for gene, record, offset in cases if record]
    covered = [
        all(record.start <= offset + a and offset + b <= record.stop for a, b in gene.arms)
        for gene, record, offset in found
    ]
    recall = f"{len(found):,} ({len(found) / len(cases):.2%})"
    return [title, f"{len(cases):,}", recall, percent(covered, 2)]


def main() -> None:
    rows = []
    for title, genes in (("MirGeneDB", mirgenedb()), ("miRBase 9 Metazoa", mirbase9())):
        placed = in_context(genes)
        cases = [(g, record, 0) for g, record in zip(placed, found_records(placed), strict=True)]
        rows.append(row(title, cases))
        rows.append(row("... held-out families", [c for c in cases if is_held_out(c[0].name)]))
    records = list(find_hairpins(EBV))
    rows.append(row("EBV", [(gene, record_of(gene, records, at), at) for at, gene in ebv_genes()]))
    print_table("Recall", ["Genes", "Number", "Recovered", "Of those, all arms covered"], rows)

    rows = []
    for title, path in (("worm chrI", WORM_I), ("human chr20", HUMAN_20), ("EBV", EBV)):
        count = sum(1 for _ in find_hairpins(path, threads=2))
        known_bases = len(chromosome(path)) - chromosome(path).upper().count("N")
        rows.append([title, f"{count:,}", f"{1000 * count / known_bases:.1f}"])
    print_table("Density", ["Genome", "Records", "Per kb, both strands"], rows)


if __name__ == "__main__":
    main()
