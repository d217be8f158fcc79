import json
import os
import subprocess

import pytest

ALGORITHMS = set(
    """md5 sha1 sha224 sha256 sha384 sha512 sha512-224 sha512-256 sha3-224 sha3-256 sha3-384
    sha3-512 shake128 shake256 blake2b blake2s blake2bp blake2sp blake3 skein256 skein512 skein1024
    edonr224 edonr256 edonr384 edonr512 shabal192 shabal224 shabal256 shabal384 shabal512
    highway64 highway128 highway256 siphash siphash13""".split()
)


def selftest(command, *arguments, **environment):
    return subprocess.run([command, "selftest", *arguments], capture_output=True, text=True,
                          env={**os.environ, **environment})


def results(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.fixture
def wrong_answer_quern(build_dir):
    return build_dir / "tests/bench/wrong_answer_quern"


def test_every_algorithm_passes_with_a_line_for_each_kernel(quern):
    run = selftest(quern)
    *lines, summary = run.stdout.splitlines()
    assert (run.returncode, run.stderr) == (0, "")
    assert summary.startswith(f"{len(lines)} passed, 0 failed")
    rows = [tuple(line.split()) for line in lines]
    assert len(set(rows)) == len(rows)
    assert {verdict for verdict, _, _ in rows} == {"ok"}
    assert {name for _, name, kernel in rows if kernel == "auto"} == ALGORITHMS
    assert {name for _, name, kernel in rows if kernel != "auto"} == ALGORITHMS


def test_masked_kernels_are_counted_as_skipped(quern):
    def counts(features):
        summary = selftest(quern, QUERN_CPU=features).stdout.splitlines()[-1]
        return [int(word) for word in summary.split() if word.isdigit()]

    everything, masked = counts("all"), counts("none")
    assert sum(everything) == sum(masked)
    assert masked[0] <= everything[0] and masked[1] == 0


@pytest.mark.parametrize("call, algorithm, fault", [
    ("hash", "sha256", "one-shot call, plain"),
    ("final", "sha256", "stream, plain"),
    ("batch", "md5", "batch, plain"),
    ("crossed lanes", "blake2b", "batch, plain"),
    ("final_many", "skein1024", "many streams, plain"),
    ("siphash", "siphash", "direct call, keyed"),
    ("derive_key", "blake3", "stream, derive-key"),
])
def test_a_wrong_bit_in_any_call_fails(wrong_answer_quern, call, algorithm, fault):
    run = selftest(wrong_answer_quern, FAULTY_CALL=call, FAULTY_KERNEL="auto", QUERN_CPU="none")
    assert run.returncode == 1
    assert "wrong answers" in run.stderr
    assert f"FAILED  {algorithm:11} auto: {fault}" in run.stdout


def test_only_the_faulty_kernel_is_blamed(wrong_answer_quern):
    healthy = results(selftest(wrong_answer_quern, "--json"))
    assert all(row["ok"] and row["answers"] >= 2 for row in healthy)
    kernel = [row["kernel"] for row in healthy if row["algorithm"] == "sha256"][-2]
    run = selftest(wrong_answer_quern, "--json", FAULTY_CALL="batch", FAULTY_KERNEL=kernel)
    assert run.returncode == 1
    assert [row["ok"] for row in results(run)] == [row["kernel"] != kernel for row in healthy]


@pytest.mark.parametrize("argument", ["sha256", "--quick"])
def test_unknown_arguments_are_refused(quern, argument):
    run = selftest(quern, argument)
    assert (run.returncode, run.stdout) == (2, "")
    assert argument in run.stderr
