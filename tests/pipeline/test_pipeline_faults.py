"""Under any fault: the right digest or a clear error, and never a hang."""

import hashlib
import os
import resource
import shutil
import signal

import pytest
from trees import KIB, MIB, line, lines, make_tree, output, run, write

HARMLESS = [
    {"SHORT": 2}, {"EINTR": 2}, {"THREAD": 1}, {"THREAD": 2, "SHORT": 9}, {"MISS": 1}, {"MISS": 5},
    {"BLIND": 1}, {"MISS": 40, "SPINS": 1}, {"BLIND": 1, "SPINS": 1},
]


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    names = make_tree(folder / "tree")
    return folder, names, lines(folder, names, "md5")


@pytest.fixture
def faulty(build_dir, tmp_path):
    """Runs a program with faults, and checks that one struck."""
    def start(faults, *arguments, program="faulty_sum", must_strike=True, **options):
        log = tmp_path / "fault-log"
        env = {f"FAULT_{name}": str(value) for name, value in (faults | {"LOG": log}).items()}
        if "ALLOC" in faults or "ALLOC_AT" in faults:
            env["ASAN_OPTIONS"] = "detect_leaks=0"  # running out of memory exits on the spot
            env["TSAN_OPTIONS"] = "report_thread_leaks=0:atexit_sleep_ms=0"
        result = run(build_dir / "tests/pipeline" / program, *arguments, env=env, **options)
        result.struck = log.exists() and int(log.read_text()) > 0
        assert result.struck or not (faults and must_strike), result.stderr
        log.unlink(missing_ok=True)
        return result
    return start


def outcome(result):
    return result.returncode, result.stderr, result.stdout


@pytest.mark.parametrize("faults", HARMLESS, ids=str)
def test_faults_that_must_not_show(faulty, tree, faults):
    folder, _, expected = tree
    assert outcome(faulty(faults, "sum", "-r", "-j4", "-amd5", "tree", cwd=folder)) == (
        0, "", expected)


@pytest.mark.parametrize("faults", [{"SHORT": 2}, {"EINTR": 2}, {"THREAD": 1}], ids=str)
def test_a_pipe_and_a_lone_file(faulty, quern, tmp_path, faults):
    data = write(tmp_path / "big", 10 * MIB).read_bytes()
    digest = hashlib.md5(data).hexdigest()
    assert outcome(faulty(faults, "sum", "-amd5", "-j2", input=data)) == (0, "", f"{digest}  -\n")
    for alg in "md5", "blake3":
        expected = output(quern, "sum", "-j1", "-a", alg, "big", cwd=tmp_path)
        assert outcome(faulty(faults, "sum", "-j3", "-a", alg, "big", cwd=tmp_path)) == (
            0, "", expected)


@pytest.mark.parametrize("size, alg, options", [
    (5000, "md5", []), (300 * KIB, "md5", []), (12 * MIB, "md5", []), (12 * MIB, "blake3", []),
    (3 * MIB, "md5", ["--disk=hdd"]),
])
@pytest.mark.parametrize("fault", ["EIO_AT", "CUT_AT", "GROW_AT"])
def test_a_file_that_fails_or_changes(faulty, quern, tmp_path, size, alg, options, fault):
    for name in "a", "z":
        write(tmp_path / name, 100)
    victim = write(tmp_path / "victim", size)
    command = ["sum", "-j4", "-a", alg, *options]
    result = faulty({"INODE": victim.stat().st_ino, fault: size * 3 // 4},
                    *command, "a", "victim", "z", cwd=tmp_path)
    # A small file is simply read again, and one that grows is read to its new end.
    if fault == "GROW_AT" or (fault == "CUT_AT" and size == 5000):
        assert outcome(result) == (0, "", output(quern, *command, "a", "victim", "z", cwd=tmp_path))
    else:
        cause = os.strerror(5) if fault == "EIO_AT" else "File shrank while it was read"
        assert outcome(result) == (1, f"quern sum: victim: {cause}\n",
                                   output(quern, *command, "a", "z", cwd=tmp_path))


def test_each_allocation_fails_in_turn(faulty, quern, tmp_path):
    for name, size in {"a": 10, "b/c": 200 * KIB, "d": 5 * MIB + 5}.items():
        write(tmp_path / "tree" / name, size)
    command = ["sum", "-r", "-j2", "-ablake3", "tree"]
    expected = output(quern, *command, cwd=tmp_path)
    statuses = set()
    for call in range(1, 200):
        (tmp_path / "SUMS").write_text("old")
        result = faulty({"ALLOC_AT": call}, *command, "-oSUMS", cwd=tmp_path, must_strike=False)
        assert (result.returncode, result.stderr, (tmp_path / "SUMS").read_text()) in [
            (0, "", expected), (1, "quern sum: out of memory\n", "old")]
        assert sorted(os.listdir(tmp_path)) == ["SUMS", "tree"]
        statuses.add(result.returncode)
        if not result.struck:
            break
    assert statuses == {0, 1} and not result.struck


@pytest.mark.parametrize("rate", [20, 60, 150])
def test_allocations_fail_at_random(faulty, tree, rate):
    folder, names, expected = tree
    result = faulty({"ALLOC": rate}, "sum", "-j4", "-amd5", *names, cwd=folder)
    assert expected.startswith(result.stdout)
    assert outcome(result) in [(0, "", expected), (1, "quern sum: out of memory\n", result.stdout)]


@pytest.mark.parametrize("option", ["--output", "--update"])
def test_a_full_disk_keeps_the_old_manifest(faulty, quern, tree, tmp_path, option):
    folder, names, _ = tree
    manifest = tmp_path / "SUMS"
    manifest.write_text(line(folder, names[0], "md5"))
    command = ["sum", "-r", "-amd5", option, manifest, "tree"]

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (8 * KIB, 8 * KIB))

    for result, cause in [
        (faulty({"ENOSPC": 1}, *command, cwd=folder), "No space left on device"),
        (run(quern, *command, cwd=folder, preexec_fn=limit_file_size), "File too large"),
    ]:
        assert outcome(result) == (1, f"quern sum: {manifest}: {cause}\n", "")
    assert os.listdir(tmp_path) == ["SUMS"]
    assert manifest.read_text() == line(folder, names[0], "md5")


def test_a_full_standard_output(quern, tree):
    with open("/dev/full", "wb") as full:
        result = run(quern, "sum", "-r", "-amd5", *["tree"] * 5, cwd=tree[0], stdout=full)
    assert outcome(result) == (1, "quern sum: write error: No space left on device\n", "")


def block_lines(name, data, block, pad=0, first=0, count=None):
    end = len(data) if count is None else min(len(data), (first + count) * block)
    for offset in range(first * block, end, block):
        piece = data[offset:offset + block]
        if pad:
            piece += bytes(-len(piece) % (pad if len(data) < block else block))
        yield f"{name} {offset // block} {hashlib.md5(piece).hexdigest()}\n"
    yield f"{name} end {end}\n"


@pytest.mark.parametrize("block, pad, flags, faults", [
    (512, 0, [], {}), (4 * KIB, 512, ["-c"], {"SHORT": 2}), (1000, 0, [], {"MISS": 3}),
    (128 * KIB, 512, [], {"EINTR": 2}), (128 * KIB, 0, [], {"MISS": 30, "SPINS": 1}),
    (MIB, 512, ["-c"], {"THREAD": 1}), (16 * MIB, 512, [], {"BLIND": 1}),
])
def test_blocks(faulty, tree, block, pad, flags, faults):
    folder, names, _ = tree
    piped = bytes(range(256)) * 9001
    result = faulty(faults, "-b", block, "-p", pad, *flags, *names, "-", program="faulty_blocks",
                    cwd=folder, input=piped)
    inputs = [(name, (folder / name).read_bytes()) for name in names] + [("-", piped)]
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines(True) == [
        text for name, data in inputs for text in block_lines(name, data, block, pad)]


@pytest.mark.parametrize("first, count",
                         [(3, None), (0, 1), (5, 270), (319, 1), (319, 2), (399, 4)])
def test_a_range_of_blocks(faulty, tmp_path, first, count):
    data = write(tmp_path / "f", 20 * MIB + 9).read_bytes()
    result = faulty({}, "-b", 64 * KIB, "-f", first, "-n", count or 0, "f", cwd=tmp_path,
                    program="faulty_blocks")
    assert result.stdout == "".join(block_lines("f", data, 64 * KIB, 0, first, count))


def test_blocks_of_a_file_that_fails_or_changes(faulty, tmp_path):
    original = write(tmp_path / "original", 9 * MIB)
    expected = list(block_lines("f", original.read_bytes(), 64 * KIB))

    def blocks(fault, *flags):
        inode = os.stat(shutil.copy(original, tmp_path / "f")).st_ino
        return faulty({"INODE": inode, fault: 100 * 64 * KIB + 7}, "-b", 64 * KIB, *flags, "f",
                      program="faulty_blocks", cwd=tmp_path).stdout.splitlines(True)

    assert blocks("EIO_AT", "-s") == expected[:100] + ["f 100 bad\n"] + expected[101:]
    assert blocks("EIO_AT") == expected[:100] + [f"f error {os.strerror(5)}\n"]
    assert blocks("CUT_AT", "-s")[-1] == "f error File shrank while it was read\n"
    # Another thread may have read the last part before the file grew.
    assert blocks("GROW_AT")[-1] in [f"f end {size * MIB} changed\n" for size in (9, 18)]
