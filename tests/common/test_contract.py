"""What every command promises about its streams, files and exit codes."""

import gzip
import os
import signal
import subprocess
import sys
import time
from functools import partial

import pysam
import pytest

from commands import NAMES, call, error_of, executable, output_of, outside, records, rows
from mirscout import __version__
from samples import GENOME, HAIRPINS, fasta, real_letters


@pytest.mark.parametrize("name", NAMES)
def test_help_has_an_example_and_imports_nothing_heavy(name):
    result = call(name, "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert f"Example:\n    {name} " in result.stdout
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "scipy", "RNA", "rich", "lightgbm"}
    assert output_of(name, "--version") == f"{name} {__version__}\n"


@pytest.mark.parametrize("name", NAMES)
def test_errors_are_one_line(name, tmp_path):
    assert "Missing argument" in error_of(name, code=2)
    assert "--threads" in error_of(name, GENOME, "-o", tmp_path / "x", "--threads", 0, code=2)
    assert "absent.fa: No such file" in error_of(name, "absent.fa", "-o", tmp_path / "x")
    assert "Traceback" in call(name, "absent.fa", "-o", tmp_path / "x", "--debug").stderr


def test_the_summary_is_one_line_on_standard_error():
    assert call("lscore", HAIRPINS).stderr.count("\n") == 1
    assert call("lscore", HAIRPINS, "--quiet").stderr == ""


@pytest.mark.parametrize("kind", ["gff3", "bed", "fasta", "tsv"])
def test_nothing_found_is_a_valid_empty_result(kind, write):
    found = output_of("hairpin-find", "-", "--format", kind, stdin=">a\nACGU\n>empty\n")
    assert not (rows(found) if kind == "tsv" else records(found))
    if kind != "tsv":
        assert records(output_of("lscore", write(found))) == []


def test_a_failed_run_leaves_the_old_output_and_nothing_else(write, tmp_path):
    genome = write(fasta({"a": real_letters() * 3}) + ">a\nACGT\n")
    output = write("old", "out.gff3")
    assert "duplicate" in error_of("hairpin-find", genome, "-o", output, "--threads", 2)
    assert output.read_text() == "old"
    assert sorted(tmp_path.iterdir()) == [genome, output]


def test_an_input_is_never_overwritten(write):
    hairpins = write(HAIRPINS.read_text())
    assert "also an input" in error_of("lscore", hairpins, "-o", hairpins, code=2)
    assert hairpins.read_text() == HAIRPINS.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    assert "No space left" in error_of("hairpin-find", GENOME, "-o", "/dev/full")


def test_a_closed_pipe_ends_quietly():
    command = [executable("hairpin-find"), GENOME]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_stopped_run_leaves_no_file(write, tmp_path, number):
    genome = write(fasta({"a": real_letters() * 200}))
    command = [executable("hairpin-find"), genome, "-o", tmp_path / "out", "--threads", "2"]
    # Tests that run in the background would pass on an ignored SIGINT.
    listen = partial(signal.signal, number, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=listen) as process:
        while process.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*")):
            time.sleep(0.05)
        process.send_signal(number)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 128 + number
    assert list(tmp_path.iterdir()) == [genome]


def test_gz_output_is_bgzip_that_tabix_can_index(tmp_path, found_gff3):
    packed = tmp_path / "found.gff3.gz"
    output_of("hairpin-find", GENOME, "-o", packed)
    assert gzip.decompress(packed.read_bytes()) == found_gff3.read_bytes()
    pysam.tabix_index(str(packed), preset="gff")
    with pysam.TabixFile(str(packed)) as indexed:
        assert len(list(indexed.fetch("chr20_slice"))) == len(records(found_gff3.read_text()))


def test_names_stay_text_in_every_format(write):
    hairpins = write(fasta({"=1+1;a,b%20": HAIRPINS.read_text().split()[1]}))
    outside("gt", "gff3validator", write(output_of("lscore", hairpins), "out.gff3"))
    assert rows(output_of("lscore", hairpins, "--format", "tsv"))[0]["seqid"] == "%3D1+1;a,b%20"
    assert output_of("lscore", hairpins, "--format", "bed").startswith("=1+1;a,b%20\t0\t")


def test_a_newer_result_format_is_refused(found_gff3):
    newer = found_gff3.read_text().replace("mirscout-format 1", "mirscout-format 2")
    assert "result format 2" in error_of("lscore", "-", stdin=newer)


@pytest.mark.parametrize("features", ["", "+avx2"])
def test_other_processors_give_the_same_results_within_array_bounds(tmp_path, features):
    from llvmlite.binding import get_host_cpu_features

    if features and not get_host_cpu_features().get("avx2"):
        pytest.skip("this processor has no AVX2")
    other = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features, "NUMBA_BOUNDSCHECK": "1"}
    other["NUMBA_CACHE_DIR"] = os.fspath(tmp_path / "cache")
    genome = fasta({"a": real_letters()[:20_000], "b": "G" * 100 + "C" * 100})
    for name, env in (("here", {}), ("there", other)):
        output_of("mirscout", "-", "-o", tmp_path / name, "--min-score", -9, stdin=genome, env=env)
    assert (tmp_path / "here/candidates.tsv").read_text() == (
        tmp_path / "there/candidates.tsv"
    ).read_text()


def test_a_failure_earlier_in_a_pipe_stops_the_next_command(write):
    genome, output = write(fasta({"a": real_letters() * 3}) + ">a\nACGT\n"), write("old", "out")
    for source, cause in ((genome, "command that wrote it failed"), ("absent.fa", "is empty")):
        assert cause in error_of(
            "lscore", "-", "-o", output, stdin=call("hairpin-find", source).stdout
        )
    assert output.read_text() == "old"
