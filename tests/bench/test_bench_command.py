"""What `quern bench` prints. Nothing here depends on how fast the machine is."""

import json
import os
import pty
import subprocess

import pytest


def bench(quern, *arguments):
    return subprocess.run([quern, "bench", *arguments], capture_output=True, text=True)


def json_rows(quern, *arguments):
    run = bench(quern, "--json", *arguments)
    assert (run.returncode, run.stderr) == (0, "")
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.mark.parametrize("arguments", [
    "-a md5 siphash --size 100 1K",
    "-a md5,siphash --size=100,1K",
    "MD5 SipHash -s 100 1K",
    "-s 100 1K -- md5 siphash",
    "-s 100 -a md5 -s 1K --algorithm siphash",
])
def test_lists_select_algorithms_and_sizes(quern, arguments):
    rows = json_rows(quern, *arguments.split())
    chosen = [(row["algorithm"], row["size"], row["mode"]) for row in rows
              if row["kernel"] == "auto"]
    assert chosen == [(algorithm, size, mode) for algorithm in ("md5", "siphash")
                      for size in (100, 1024) for mode in ("stream", "batch")]


def test_the_kernels_are_those_that_selftest_checks(quern):
    checked = subprocess.check_output([quern, "selftest"], text=True).splitlines()
    timed = json_rows(quern, "-a", "sha256", "-s", "64")
    assert ([row["kernel"] for row in timed if row["mode"] == "batch"]
            == [line.split()[2] for line in checked if line.split()[1] == "sha256"])


def test_the_figures_agree_with_each_other(quern):
    for row in json_rows(quern, "-a", "blake3", "-s", "3000"):
        assert row["gb_per_s"] > 0
        assert (row["messages"] == 1) == (row["mode"] == "stream")
        assert row["cycles_per_call"] == pytest.approx(
            row["cycles_per_byte"] * 3000 * row["messages"], rel=0.01)
        assert "cycle" in row["cycle_source"]


def test_a_pipe_gets_the_cycle_source_and_no_bars(quern):
    text = bench(quern, "-a", "sha1", "-s", "1K").stdout
    assert text.startswith("Cycles come from ")
    assert "sha1, 1024 B" in text and "\033" not in text


def test_a_terminal_gets_bars(quern):
    reader, terminal = pty.openpty()
    subprocess.run([quern, "bench", "-a", "sha1", "-s", "1K"], stdout=terminal, check=True,
                   env={**os.environ, "TERM": "xterm"})
    os.write(terminal, b"END")
    text = b""
    while not text.endswith(b"END"):
        text += os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert b"\033[7m" in text


@pytest.mark.parametrize("arguments, cause", [
    ("-a sha257", "unknown algorithm 'sha257'"),
    ("-a md5,", "unknown algorithm ''"),
    ("--size 0", "--size"),
    ("--size 257M", "--size"),
    ("--size 4x", "4x"),
    ("--size " + ",".join(["1"] * 65), "at most 64"),
    ("blake2b-256", "only the default output length"),
    ("--short -a md5", "--short takes neither"),
])
def test_bad_arguments_name_their_cause(quern, arguments, cause):
    run = bench(quern, *arguments.split())
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


def test_short_times_the_network_candidates(quern):
    run = bench(quern, "--short")
    assert (run.returncode, run.stderr) == (0, "")
    assert "arx192" in run.stdout
    assert "arx192" in str(json_rows(quern, "--short"))
