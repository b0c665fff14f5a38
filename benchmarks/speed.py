"""Speed and memory of each command, against ViennaRNA on the same core in the same run."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import RNA

from mirscout.common.finder import find_hairpins
from mirscout.common.fold.ensemble import pair_probabilities
from mirscout.common.fold.mfe import fold, fold_windows
from mirscout.common.known import read_known
from mirscout.common.mirbase import species_code, species_in
from reference_data import (
    DATA,
    EBV,
    HUMAN_20,
    ORGANISMS,
    WORM_I,
    chromosome,
    print_table,
    sequences,
    write_fasta,
)

REPEATS = 3
HAIRPINS = 100_000
AVX2_ONLY = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi2,+fma"}
rng = random.Random(0)


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def shell(
    command: str, cores: int = 1, env: dict[str, str] | None = None, repeats: int = REPEATS
) -> tuple[float, float]:
    """Median seconds, and peak MB of the largest process. GNU time reports the memory."""
    env = os.environ | (env or {}) | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    line = [
        "taskset",
        "-c",
        allowed,
        "/usr/bin/time",
        "-f",
        "%M",
        "bash",
        "-o",
        "pipefail",
        "-c",
        command,
    ]
    peaks = []

    def once() -> None:
        result = subprocess.run(line, env=env, capture_output=True, text=True, check=True)
        peaks.append(int(result.stderr.split()[-1]) / 1000)

    return seconds(once, repeats), min(peaks)


def rnalfold_seconds(letters: str) -> float:
    """For both strands of a sequence, from 20 stretches of 5 kb."""
    details = RNA.md()
    details.window_size = details.max_bp_span = 120
    stretches: list[str] = []
    while len(stretches) < 20:
        stretch = letters[(at := rng.randrange(len(letters) - 5000)) : at + 5000].upper()
        stretches += [stretch] * ("N" not in stretch)

    def scan() -> None:
        for stretch in stretches:
            compound = RNA.fold_compound(stretch, details, RNA.OPTION_WINDOW | RNA.OPTION_MFE)
            compound.mfe_window_cb(lambda *hit: None, None)

    return seconds(scan, 1) / 100_000 * 2 * (len(letters) - letters.upper().count("N"))


def vienna_seconds(hairpins: list[str], mfe: bool = True, ensemble: bool = True) -> float:
    """For all the hairpins, from a sample of 500."""

    def one_by_one() -> None:
        for hairpin in rng.sample(hairpins, 500):
            if mfe:
                RNA.fold(hairpin)
            if ensemble:
                RNA.fold_compound(hairpin).pf()

    return seconds(one_by_one, 1) / 500 * len(hairpins)


def compare(
    title: str,
    command: str,
    baseline: float,
    threads: bool = False,
    env: dict[str, str] | None = None,
    repeats: int = REPEATS,
) -> list[object]:
    runs, gains = [], []
    for _ in range(repeats):  # in turns, so that a drift of the machine hits both alike
        runs.append(shell(command, env=env, repeats=1))
        if threads:
            gains.append(runs[-1][0] / shell(f"{command} --threads 2", cores=2, repeats=1)[0])
    taken, memory = map(median, zip(*runs, strict=True))
    gain = f"{median(gains):.2f}x" if threads else ""
    return [title, f"{taken:.1f}", f"{baseline / taken:.0f}x", gain, f"{memory:.0f}"]


def scans(folder: Path) -> None:
    human = chromosome(HUMAN_20)[40_000_000:50_000_000]
    contigs = {f"c{at}": human[at : at + 500] for at in range(0, len(human), 500)}
    worm_time, human_time = rnalfold_seconds(chromosome(WORM_I)), rnalfold_seconds(human)
    human_file, contig_file = (
        write_fasta(folder / "human.fa", {"20": human}),
        write_fasta(folder / "contigs.fa", contigs),
    )
    find, whole = f"hairpin-find {WORM_I} -o {folder}/worm", f"-o {folder}/out"
    library = "from mirscout.common.finder import find_hairpins; "
    library += f"sum(1 for _ in find_hairpins('{WORM_I}'))"
    rows = [
        compare("hairpin-find, worm chrI", f"{find}.gff3", worm_time, threads=True),
        compare("... to TSV", f"{find}.tsv", worm_time),
        compare("... to bgzipped GFF3", f"{find}.gff3.gz", worm_time),
        compare("... from Python", f'python -c "{library}"', worm_time),
        compare("... with AVX2 alone", f"{find}.gff3", worm_time, env=AVX2_ONLY),
        compare(
            "hairpin-find, 10 Mb of human chr20",
            f"hairpin-find {human_file} {whole}.gff3",
            human_time,
            True,
        ),
        compare(
            "... cut into 20,000 contigs", f"hairpin-find {contig_file} {whole}.gff3", human_time
        ),
        compare(
            "hairpin-find piped into lscore, worm chrI",
            f"hairpin-find {WORM_I} | lscore - --min-score 1e-4 {whole}.gff3",
            worm_time,
        ),
    ]
    print_table("Scans", ["", "Seconds", "Against RNALfold", "Two threads", "Peak MB"], rows)
    print(f"\nRNALfold: {2 * len(chromosome(WORM_I)) / worm_time / 1000:.1f} kb/s")


def whole_job(folder: Path) -> None:
    worm_time, human_time, ebv_time = (
        rnalfold_seconds(chromosome(p)) for p in (WORM_I, HUMAN_20, EBV)
    )
    worm, model = f"mirscout {WORM_I} -o {folder}/out", folder / "refitted.npz"
    pipe = f"hairpin-find {WORM_I} | hairpin-rank - --model {model} -o {folder}/out.gff3"
    rows = [
        compare(
            "mirscout, human chr20",
            f"mirscout {HUMAN_20} -o {folder}/out",
            human_time,
            True,
            repeats=1,
        ),
        compare("mirscout, worm chrI", worm, worm_time, threads=True),
        compare("... with AVX2 alone", worm, worm_time, env=AVX2_ONLY),
        compare("... the refit alone", f"hairpin-rank-train {WORM_I} -o {model}", worm_time),
        compare("... with that model", f"{worm} --model {model}", worm_time),
        compare("... as a pipe, with `--min-score 2.5`", f"{pipe} --min-score 2.5", worm_time),
        compare("... as a pipe, keeping every hairpin", pipe, worm_time, repeats=1),
        compare("mirscout, EBV", f"mirscout {EBV} -o {folder}/out", ebv_time),
    ]
    print_table("Whole job", ["", "Seconds", "Against RNALfold", "Two threads", "Peak MB"], rows)


def large_genomes(folder: Path) -> None:
    """Random chromosomes, in each of which one stretch has five copies that fill half of it."""
    rows, draw = [], np.random.default_rng(0)
    for count, length in ((12, 250_000_000), (20, 800_000_000)):
        os.mkfifo(pipe := folder / f"{count}.fa")
        with ThreadPoolExecutor() as pool:
            trainer = f"hairpin-rank-train {pipe} -o {folder}/large.npz"
            timed = pool.submit(shell, trainer, repeats=1)
            with pipe.open("wb") as genome:
                for number in range(count):
                    genome.write(f"\n>{number}\n".encode())
                    for copies in (5, 1, 1, 1, 1, 1):
                        genome.writelines(
                            [draw.bytes(length // 10).translate(b"ACGT" * 64)] * copies
                        )
        size = (folder / "large.npz").stat().st_size / 1e6
        _, loaded = shell(f"hairpin-rank /dev/null --model {folder}/large.npz", repeats=1)
        rows.append(
            [
                f"{count * length / 1e9:.0f} Gb",
                *(f"{n:,.0f}" for n in (*timed.result(), size, loaded)),
            ]
        )
    print_table("Refits", ["Genome", "Seconds", "Peak MB", "Model, MB", "Peak MB to use it"], rows)


def scoring(folder: Path) -> None:
    found = rng.sample(list(find_hairpins(WORM_I, threads=2)), HAIRPINS)
    genomic = write_fasta(
        folder / "genomic.fa", {hairpin.id: hairpin.sequence for hairpin in found}
    )
    hairpins, mirbase = [hairpin.sequence for hairpin in found], DATA / "mirbase/22/hairpin.fa.gz"
    baseline, out = vienna_seconds(hairpins), f"-o {folder}/scored"
    library = "from mirscout.common.known import read_known; "
    library += (
        f"from mirscout.hairpin_rank.ranker import Ranker; Ranker().rank(read_known('{genomic}'))"
    )
    rows = [
        compare(
            "lscore, 100,000 worm hairpins", f"lscore {genomic} {out}.gff3", baseline, threads=True
        ),
        compare("... to TSV", f"lscore {genomic} {out}.tsv", baseline),
        compare("... from GFF3", f"lscore {folder}/scored.gff3 {out}.again.gff3", baseline),
        compare(
            "lscore, miRBase 22",
            f"lscore {mirbase} {out}.gff3",
            vienna_seconds(list(sequences(mirbase).values())),
        ),
        compare(
            "hairpin-rank, 100,000 worm hairpins",
            f"hairpin-rank {genomic} {out}.gff3",
            baseline,
            True,
        ),
        compare("... to TSV", f"hairpin-rank {genomic} {out}.tsv", baseline),
        compare("... from Python", f'python -c "{library}"', baseline),
        compare(
            "hairpin-rank, miRBase 22",
            f"hairpin-rank {mirbase} {out}.gff3",
            vienna_seconds(list(sequences(mirbase).values())),
        ),
    ]
    print_table("Scoring", ["", "Seconds", "Against fold and pf", "Two threads", "Peak MB"], rows)

    some, stretch = hairpins[:5000], chromosome(WORM_I)[5_000_000:5_050_000]
    windows = [stretch[at : at + 104] for at in range(len(stretch) - 103)]
    cases = {
        "`fold`, against `RNA.fold`": (lambda: fold(some), vienna_seconds(some, ensemble=False)),
        "`fold_windows` of 104 nt, against `RNA.fold`": (
            lambda: fold_windows(stretch, 104),
            vienna_seconds(windows, ensemble=False),
        ),
        "`pair_probabilities`, against `pf`": (
            lambda: pair_probabilities(some),
            vienna_seconds(some, mfe=False),
        ),
    }
    rows = [[title, f"{vienna / seconds(ours):.0f}x"] for title, (ours, vienna) in cases.items()]
    print_table("Library", ["", "Speed"], rows)


def matures(folder: Path) -> None:
    mirbase, codes = DATA / "mirbase/22/hairpin.fa.gz", species_in("Metazoa", ORGANISMS)
    every = sequences(mirbase)
    animals = {name: letters for name, letters in every.items() if species_code(name) in codes}
    command = f"maturebayes {write_fasta(folder / 'animals.fa', animals)} -o {folder}/mature"
    baseline = vienna_seconds(list(animals.values()), ensemble=False)
    shell(f"hairpin-find {WORM_I} -o {folder}/worm.gff3 --threads 2", cores=2, repeats=1)
    worm = [hairpin.sequence for hairpin in read_known(folder / "worm.gff3")]
    library = "from mirscout.common.known import read_known; "
    library += "from mirscout.maturebayes.predictor import Predictor; "
    library += f"Predictor().predict(read_known('{folder}/animals.fa'))"
    rows = [
        compare("maturebayes, miRBase 22 animals", f"{command}.gff3", baseline, threads=True),
        compare("... duplexes to TSV", f"{command}.tsv --arm duplex", baseline),
        compare("... from Python", f'python -c "{library}"', baseline),
        compare(
            "maturebayes, all of miRBase 22",
            f"maturebayes {mirbase} -o {folder}/all.gff3",
            vienna_seconds(list(every.values()), ensemble=False),
        ),
        compare(
            "maturebayes, hairpins of worm chrI, piped",
            f"cat {folder}/worm.gff3 | maturebayes - -o {folder}/all.gff3",
            vienna_seconds(worm, ensemble=False),
        ),
    ]
    print_table("Matures", ["", "Seconds", "Against `RNA.fold`", "Two threads", "Peak MB"], rows)


def start_up(folder: Path) -> None:
    empty_cache = f"NUMBA_CACHE_DIR=$(mktemp -d -p {folder})"
    commands = {
        "`import typer`": "python -c 'import typer'",
        "`mirscout --help`": "mirscout --help",
        "`lscore-train` on miRBase 22": f"lscore-train {DATA}/mirbase/22/hairpin.fa.gz",
        "`maturebayes-train` on miRNA.dat": f"maturebayes-train {DATA}/mirbase/22/miRNA.dat.gz",
        "`mirscout` on EBV, compiling first": f"{empty_cache} mirscout {EBV} -o {folder}/out",
    }
    rows = [
        [title, *(f"{n:.{d}f}" for n, d in zip(shell(command), (2, 0), strict=True))]
        for title, command in commands.items()
    ]
    print_table("Other times", ["", "Seconds", "Peak MB"], rows)


def extremes(folder: Path) -> None:
    real = chromosome(HUMAN_20)[40_000_000:41_000_000]
    genomes = {
        "two unwrapped sequences of 500 Mb, mostly N": dict.fromkeys(
            "ab", real + "N" * 499_000_000
        ),
        "a million contigs of 50 nt": {f"contig{k}": real[k : k + 50] for k in range(1_000_000)},
        "5 Mb of (AT)n": {"a": "AT" * 2_500_000},
    }
    rows = []
    for title, records in genomes.items():
        taken, memory = shell(
            f"mirscout {write_fasta(folder / 'x.fa', records)} -o {folder}/out", repeats=1
        )
        rows.append([title, f"{taken:.1f}", f"{memory:.0f}"])
    print_table("Extreme genomes", ["mirscout on", "Seconds", "Peak MB"], rows)


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (scans, whole_job, large_genomes, scoring, matures, start_up, extremes)
    }
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
