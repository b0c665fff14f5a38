"""How well mirscout ranks whole chromosomes, and whether its expected recall and precision hold.

Name parts to run only those: worm human virus enlarged
"""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mirscout.common.bases import encode
from mirscout.common.known import read_known
from mirscout.common.mirbase import family_by_name, species_code
from mirscout.common.shuffling import shuffles
from mirscout.hairpin_rank.options import DEFAULT_MODEL
from mirscout.pipeline.options import DEFAULT_MIN_SCORE
from rank_models import WORK, curated, without
from reference_data import (
    DATA,
    EBV,
    HUMAN_20,
    WORM_I,
    WORM_III,
    command,
    mirgenedb,
    print_table,
    sequences,
    write_fasta,
)

sys.path.append(str(DATA.parent / "tools"))
import score_loci

DEEP = "--min-score", -1, "--threads", 2  # far below any list that is worth reading
ENLARGEMENT = 10


class Test(NamedTuple):
    chromosomes: list[Path]
    taxon: str | None  # to hold out; the shipped model has seen no virus
    species: str

    def known(self) -> list[Path]:
        return [Path(str(path).replace(".fa.gz", ".known.bed")) for path in self.chromosomes]

    def letters(self) -> dict[str, str]:
        return {name: text for path in self.chromosomes for name, text in sequences(path).items()}


TESTS = {
    "worm": Test([WORM_I, WORM_III], "Caenorhabditis", "cel"),
    "human": Test([HUMAN_20], "Primates", "hsa"),
    "virus": Test([EBV], None, "ebv"),
}


class Outcome(NamedTuple):
    genes: np.ndarray  # the score of each; -inf if it is not listed
    wrong: np.ndarray  # the scores of the loci that are no known gene, rising

    def wrong_above(self, scores: np.ndarray) -> np.ndarray:
        above = len(self.wrong) - np.searchsorted(self.wrong, scores)
        return np.where(np.isfinite(scores), above, np.inf)


def outcome(predictions: Path, known: list[Path]) -> Outcome:
    """By the yardstick's rules, but gene by gene."""
    targets, spans = score_loci.read_known(known)
    genes = {(seqid, *span): -np.inf for seqid, own in targets.items() for span in own}
    wrong = []
    for score, seqid, centre, _ in score_loci.read_loci(predictions):
        if not any(a <= centre <= b for a, b in spans[seqid]):
            wrong.append(score)
        for a, b in targets[seqid]:
            if abs(centre - (a + b) / 2) <= (b - a) / 4:
                genes[seqid, a, b] = max(genes[seqid, a, b], score)
    return Outcome(np.array(list(genes.values())), np.sort(wrong))


def average_precision(wrong_above: np.ndarray, genes: int) -> float:
    """As if the background held `genes` of such genes."""
    right = np.arange(1, len(wrong_above) + 1) * genes / len(wrong_above)
    return float(np.mean(right / (right + np.sort(wrong_above))))


def interval(wrong_above: np.ndarray, genes: int) -> str:
    draws = np.random.default_rng(0).choice(wrong_above, (2000, len(wrong_above)))
    low, high = np.quantile([average_precision(draw, genes) for draw in draws], [0.025, 0.975])
    return f"({low:.2f}-{high:.2f})"


def chromosome_cells(predictions: Path, known: list[Path]) -> list[object]:
    found, own = score_loci.score_loci(predictions, known), outcome(predictions, known)
    return [
        f"{found['average_precision']:.3f} {interval(own.wrong_above(own.genes), found['genes'])}",
        *(found[key] for key in ("in_top_50", "in_top_100", "rank_at_half_recall")),
        f"{found['right_strand']} of {found['found']}",
    ]


def species_genes(species: str) -> tuple[Path, np.ndarray]:
    """Its curated genes with their flanks, and which are of families that only its genus has."""
    genes = [gene for gene in mirgenedb() if species_code(gene.name) == species]
    genes = list({gene.name.split("-v")[0]: gene for gene in reversed(genes)}.values())
    relatives = {"cel": ("cel", "cbr"), "hsa": ("hsa", "mml")}[species]
    seen = {family_by_name(name) for name in curated() if species_code(name) not in relatives}
    path = write_fasta(WORK / f"{species}.fa", {gene.name: gene.sequence for gene in genes})
    return path, np.array([family_by_name(gene.name) not in seen for gene in genes])


def scores_of(gff3: Path) -> np.ndarray:
    return np.array([-np.inf if h.unscored else float(h.score) for h in read_known(gff3)])


def piped(genome: Path, output: Path, scorer: str, *options: object) -> None:
    finder = [Path(sys.executable).with_name("hairpin-find"), genome]
    with subprocess.Popen(finder, stdout=subprocess.PIPE) as found:
        words = [finder[0].with_name(scorer), "-", "-o", output, *map(str, options)]
        subprocess.run(words, stdin=found.stdout, check=True)


def calibration_rows(predictions: Path, own: Outcome, others: np.ndarray | None) -> list[list]:
    listed, rows = read_known(predictions), []
    for least in (2, DEFAULT_MIN_SCORE, 4, 5):
        last = min((h for h in listed if float(h.score) >= least), key=lambda h: float(h.score))
        right, wrong = np.sum(own.genes >= least), np.sum(own.wrong >= least)
        shares = (
            *(float(last.attributes["expected_recall"]), right / len(own.genes)),
            np.nan if others is None else np.mean(others >= least),
            *(float(last.attributes["expected_precision"]), right / (right + wrong)),
        )
        rows.append(
            [f"{least:g}", right + wrong, *("" if np.isnan(s) else f"{s:.0%}" for s in shares)]
        )
    return rows


def run(name: str, test: Test, tables: dict[str, list[list]]) -> None:
    genome, known = write_fasta(WORK / f"{name}.fa", test.letters()), test.known()
    count = sum(map(len, score_loci.read_known(known)[0].values()))
    model = without(test.taxon) if test.taxon else DEFAULT_MODEL
    refitted, shipped = WORK / f"{name}.npz", WORK / f"{name}-shipped.npz"
    command("hairpin-rank-train", genome, "--model", model, "-o", refitted, "--threads", 2)
    ways = {
        "held out": ("mirscout", "--model", refitted, "--expected-genes", count),
        "held out, no seeds": ("mirscout", "--model", refitted, "--no-seeds"),
        "held out, no context": ("hairpin-rank", "--model", model, "--no-context"),
        "lscore": ("lscore",),
    }
    if test.taxon:
        command("hairpin-rank-train", genome, "-o", shipped, "--threads", 2)
        ways["shipped"] = "mirscout", "--model", shipped
    for label, (program, *options) in ways.items():
        folder = WORK / f"{name} {label}"
        folder.mkdir(exist_ok=True)
        predictions = folder / "candidates.gff3"
        if program == "mirscout":
            command(program, genome, "-o", folder, "--top", 20_000, *options, *DEEP)
        else:
            least = ("--min-score", 1e-4) if program == "lscore" else DEEP
            piped(genome, predictions, program, *options, *least)
        tables["chromosomes"].append([name, label, *chromosome_cells(predictions, known)])
        own, scores = outcome(predictions, known), None
        if test.taxon:
            genes, is_new = species_genes(test.species)
            scorer = program.replace("mirscout", "hairpin-rank")
            command(scorer, genes, *options, "-o", folder / "genes.gff3")
            scores = scores_of(folder / "genes.gff3")
            above = own.wrong_above(np.where(scores >= own.wrong[0], scores, -np.inf))
            tables["species"].append(
                [
                    *(name, label, len(above)),
                    f"{average_precision(above, count):.3f} {interval(above, count)}",
                    *(f"{np.mean(above < limit):.0%}" for limit in (10, 100, 1000)),
                    f"{np.mean(above[is_new] < 100):.0%} of {is_new.sum()}",
                ]
            )
        if label == "held out":
            tables["calibration"] += [
                [name, *r] for r in calibration_rows(predictions, own, scores)
            ]


def enlarged(tables: dict[str, list[list]]) -> None:
    """The worm's chromosomes among copies that keep the dinucleotides of every 10 kb."""
    test, copies = TESTS["worm"], [bytearray() for _ in range(ENLARGEMENT - 1)]
    for text in test.letters().values():
        for block in np.array_split(encode([text]).data, len(text) // 10_000):
            for copy, row in zip(copies, shuffles(block, len(copies)), strict=True):
                copy += row.tobytes().translate(b"NACGT".ljust(256))
    letters = test.letters() | {"shuffled": b"N".join(copies).decode()}
    no_genes = WORK / "shuffled.bed"  # the yardstick wants every sequence named
    no_genes.write_text(test.known()[0].read_text() + "shuffled 0 1 none 0 + miRBase\n")
    genome, folder = write_fasta(WORK / "enlarged.fa", letters), WORK / "enlarged"
    command(
        "mirscout", genome, "--model", without(test.taxon), "-o", folder, "--top", 20_000, *DEEP
    )
    lines = (folder / "candidates.gff3").read_text().splitlines(True)
    (folder / "real.gff3").write_text("".join(x for x in lines if not x.startswith("shuffled")))
    for label, file in (("all loci", "candidates.gff3"), ("real loci", "real.gff3")):
        cells = chromosome_cells(folder / file, [no_genes, test.known()[1]])
        tables["chromosomes"].append(
            [f"worm, {ENLARGEMENT} times as large", f"held out, {label}", *cells]
        )


def main() -> None:
    tables = defaultdict(list)
    for part in sys.argv[1:] or [*TESTS, "enlarged"]:
        enlarged(tables) if part == "enlarged" else run(part, TESTS[part], tables)
    headers = {
        "chromosomes": [
            "Ranking",
            "AP",
            "In top 50",
            "In top 100",
            "Rank at half recall",
            "Right strand",
        ],
        "species": [
            "Ranking",
            "Genes",
            "AP",
            "Under 10",
            "Under 100",
            "Under 1,000",
            "Own families, under 100",
        ],
        "calibration": [
            *("Score", "Loci", "Expected recall", "Recall", "Recall of the species' genes"),
            *("Expected precision", "Precision"),
        ],
    }
    for title, header in headers.items():
        if tables[title]:
            print_table(title, ["Genome", *header], tables[title])


if __name__ == "__main__":
    main()
