"""Kills, full disks, rival runs and damaged stores."""

import itertools
import os
import shutil
import signal

import pytest
from sealing import BLOCK, SEALED_AT, STORE, flip, noise, rot, sql, write

RUN = 128 * BLOCK
NO_FAULT = {}  # which still skips the waits for the disk


def each_fault(lab, kind, command):
    """Runs the command on the folder as it is now, once for each step that can go wrong."""
    start = shutil.copytree(lab.dir, lab.dir.with_name("start"))
    log = lab.dir.with_name("log")
    command(fault={"HURRY": 1, "LOG": log})
    steps = len(log.read_text().splitlines())
    assert steps > 20
    for step in range(1, steps + 1, lab.stride):
        shutil.rmtree(lab.dir)
        shutil.copytree(start, lab.dir)
        outcome = command(fault={"HURRY": 1, kind: step})
        if kind == "KILL":
            assert outcome.code == -signal.SIGKILL
        else:
            assert outcome.code >= 0 and "damaged (" not in outcome.errors
        yield outcome


@pytest.mark.parametrize("kind", ["KILL", "FULL"])
def test_first_seal_resumes_from_any_point(lab, kind):
    write(lab.dir / "a", noise(100))
    write(lab.dir / "big", noise(2 * RUN + 100))
    left_to_read = []
    for outcome in each_fault(lab, kind, lab.seal):
        if lab.store.exists():
            scrubbed = lab.scrub(fault=NO_FAULT)
            assert scrubbed.code == 0 and set(scrubbed.found.values()) <= {"new"}
        left_to_read.append(lab.seal(fault=NO_FAULT).summary["bytes_read"])
        assert outcome.code != 0 or left_to_read[-1] == 0
        assert sorted(os.listdir(lab.dir)) == [STORE, "a", "big"]
        (lab.dir / "big").rename(lab.dir / "moved")  # so that its digest is checked too
        assert lab.scrub(fault=NO_FAULT).found == {"moved": "moved"}
    assert left_to_read == sorted(left_to_read, reverse=True)
    stages = {2 * RUN + 200, 2 * RUN + 100, RUN + 100, 100, 0}
    assert set(left_to_read) == stages or (lab.stride > 1 and set(left_to_read) < stages)


def test_file_changed_after_an_interruption_is_read_afresh(lab):
    big = write(lab.dir / "big", noise(3 * RUN))
    for step in itertools.count(1, 3):
        assert lab.seal(fault={"HURRY": 1, "KILL": step}).code == -signal.SIGKILL
        if lab.store.exists() and sql(lab.store, "SELECT 1 FROM runs"):
            break
    rot(big, 0)
    assert lab.seal().summary["bytes_read"] == 3 * RUN
    assert lab.scrub().code == 0
    assert sql(lab.store, "SELECT count(*) FROM runs") == [(3,)]


@pytest.mark.parametrize("kind", ["KILL", "FULL"])
def test_interrupted_seal_hides_no_damage(lab, kind):
    damaged, edited, moving = lab.sealed(damaged=9, edited=2 * BLOCK, moving=4 * BLOCK)
    rot(damaged, 0)
    rot(moving, 0)
    moving.rename(lab.dir / "moved")
    write(edited, noise(3 * BLOCK))
    for _ in each_fault(lab, kind, lambda **options: lab.seal("--prune", **options)):
        found = lab.scrub(fault=NO_FAULT).found
        assert found.pop("edited", "edited") == "edited" and found.pop("damaged") == "damaged"
        assert found in ({"moved": "damaged"}, {"moving": "missing"})
        lab.seal("--prune", fault=NO_FAULT)
        assert lab.scrub(fault=NO_FAULT).found == {"damaged": "damaged", "moved": "damaged"}


def damage_for_repair(lab):
    """Two blocks that the copy can mend, in each half, and one that it cannot."""
    (file,) = lab.sealed(f=6 * BLOCK)
    rot(file, 0, BLOCK - 1, 2 * BLOCK, 3 * BLOCK - 1, 5 * BLOCK)
    rot(lab.copy / "f", 5 * BLOCK + 1)
    return file


@pytest.mark.parametrize("kind", ["KILL", "FULL"])
@pytest.mark.parametrize("next_run", ["seal", "scrub"])
def test_interrupted_repair_leaves_damage_as_damage(lab, kind, next_run):
    file = damage_for_repair(lab)
    times = set()
    for outcome in each_fault(lab, kind, lab.repair):
        assert outcome.code != 0
        times.add(file.stat().st_mtime_ns)
        getattr(lab, next_run)(fault=NO_FAULT)
        assert file.stat().st_mtime_ns == SEALED_AT
        assert lab.repair(fault=NO_FAULT).ranges("f", "unrepaired") == [(5 * BLOCK, BLOCK)]
        assert file.read_bytes()[: 5 * BLOCK] == noise(6 * BLOCK, "f")[: 5 * BLOCK]
    assert kind == "FULL" or lab.stride > 1 or len(times) > 1


def kill_while_writing(lab, file):
    for step in itertools.count(1):
        assert lab.repair(fault={"KILL": step}).code == -signal.SIGKILL
        if file.stat().st_mtime_ns != SEALED_AT:
            return


@pytest.mark.parametrize("offset", [10, 2 * BLOCK + 10, 4 * BLOCK, 5 * BLOCK + 10])
def test_edit_after_an_interrupted_repair_is_kept(lab, offset):
    file = damage_for_repair(lab)
    kill_while_writing(lab, file)
    flip(file, offset)
    edited = file.read_bytes(), file.stat().st_mtime_ns
    assert lab.repair().found == {"f": "edited"}
    assert (file.read_bytes(), file.stat().st_mtime_ns) == edited


def test_interrupted_repair_that_cannot_be_finished_is_no_edit(lab):
    file = damage_for_repair(lab)
    kill_while_writing(lab, file)
    file.chmod(0)
    for outcome in lab.seal(as_user=True), lab.scrub(as_user=True):
        assert (outcome.code, outcome.found) == (1, {"f": "unreadable"})
    file.chmod(0o600)
    assert lab.scrub().found == {"f": "damaged"}


def test_scrub_gives_its_verdict_on_a_full_disk(lab):
    file, _ = lab.sealed(f=10, g=10)
    assert lab.scrub(fault={"FULL": 1}).code == 0
    assert lab.scrub("--percent", 10, fault={"FULL": 1}).code == 2
    rot(file, 0)
    outcome = lab.scrub(fault={"FULL": 1})
    assert (outcome.code, outcome.found) == (1, {"f": "damaged"}) and "full" in outcome.errors


def test_second_run_is_kept_out(lab):
    lab.sealed(old=10)
    write(lab.dir / "a", b"committed first")
    os.link(lab.store, lab.dir / "b")  # opening and closing this would drop the lock
    file = write(lab.dir / "c", noise(10))
    fault = {"HURRY": 1, "FILE": file, "STOP": 0}
    first = lab.start_stopped("seal", lab.dir, fault=fault)
    rivals = [lab.start(command, lab.dir) for command in ("seal", "scrub")]
    outcomes = [lab.finish(rival) for rival in rivals]
    assert all(outcome.code == 2 and "another run" in outcome.errors for outcome in outcomes)
    assert lab.finish(first).code == 0
    assert lab.scrub().summary["intact"] == 3


def test_runs_that_start_together_make_one_store(lab):
    for i in range(50):
        write(lab.dir / str(i), noise(i * 500, i))
    runs = [lab.start("seal", "--json", lab.dir) for _ in range(4)]
    outcomes = [lab.finish(run) for run in runs]
    assert all(outcome.code == 0 or "another run" in outcome.errors for outcome in outcomes)
    assert sum(outcome.summary["new"] for outcome in outcomes if outcome.code == 0) == 50
    assert lab.scrub().summary["intact"] == 50


def assert_refused(lab, cause):
    before = lab.store.read_bytes()
    for outcome in lab.scrub(), lab.seal("--prune"), lab.repair():
        assert (outcome.code, outcome.found) == (2, {}) and cause in outcome.errors
    assert lab.store.read_bytes() == before


@pytest.mark.parametrize(
    "statement, cause",
    [
        ("PRAGMA user_version = 2", "newer"),
        ("PRAGMA application_id = 0", "not a seal store"),
        ("UPDATE seal SET salt = zeroblob(32)", "store is damaged"),
        ("UPDATE seal SET block_size = 8192", "store is damaged"),
        ("UPDATE seal SET algorithm = 'skein'", "store is damaged"),
        ("DELETE FROM seal", "store is damaged"),
        ("UPDATE files SET digest = zeroblob(32)", "store is damaged"),
        ("UPDATE files SET mtime = mtime + 9", "store is damaged"),
        ("UPDATE files SET path = x'7a' WHERE size = 10", "store is damaged"),
        ("DELETE FROM files WHERE size = 10", "store is damaged"),
        ("UPDATE runs SET sums = zeroblob(length(sums))", "store is damaged"),
        ("UPDATE runs SET id = id + 1", "store is damaged"),
        ("DROP TABLE runs", "store is damaged"),
        ("INSERT INTO repairs VALUES(x'61', 0, 0, 0, 0, x'')", "store is damaged"),
    ],
)
def test_altered_store_is_refused(lab, statement, cause):
    lab.sealed(a=10, b=3 * BLOCK)
    sql(lab.store, statement)
    assert_refused(lab, cause)


@pytest.mark.parametrize("keep", [0, 50, 4096, -4096, -1])
def test_truncated_store_is_refused(lab, keep):
    lab.sealed(a=10, b=3 * BLOCK)
    lab.store.write_bytes(lab.store.read_bytes()[:keep])
    assert_refused(lab, "damaged")


def test_foreign_file_is_not_taken_for_a_store(lab):
    lab.sealed(a=10)
    lab.store.write_bytes(b"my only copy of a letter\n" * 100)
    assert_refused(lab, "not a seal store")


def test_flipped_bits_in_the_store_never_blame_the_data(lab):
    lab.sealed(big=RUN + BLOCK, **{f"file{i}": 10 + i for i in range(60)})
    sound = lab.store.read_bytes()
    used = [at for at in range(len(sound)) if sound[at]]
    page_heads = [page + at for page in range(0, len(sound), 4096) for at in (0, 4, 8, 11)]
    codes = []
    for at in (used[:: len(used) // 150] + page_heads)[:: lab.stride]:
        lab.store.write_bytes(sound[:at] + bytes([sound[at] ^ 1 << at % 8]) + sound[at + 1:])
        outcome = lab.scrub(fault=NO_FAULT)
        assert outcome.found == {}, at
        assert outcome.code == 2 or outcome.summary["intact"] == 61, at
        codes.append(outcome.code)
    assert set(codes) <= {0, 2} and codes.count(2) > len(codes) / 2
