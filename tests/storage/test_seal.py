import base64
import mmap
import os
import time

import pytest
from sealing import BLOCK, SEALED_AT, STORE, flip, noise, rot, set_time, sql, write


def test_store_is_private_salted_and_portable(lab):
    write(lab.dir / "a/b", b"data")
    assert lab.run("seal", lab.dir, umask=0).code == 0
    assert sorted(os.listdir(lab.dir)) == [STORE, "a"]
    assert lab.store.stat().st_mode & 0o777 == 0o600
    assert sql(lab.store, "SELECT algorithm, block_size FROM seal") == [("blake3", 131072)]
    assert sql(lab.store, "SELECT path FROM files") == [(b"a/b",)]
    other = lab.dir.parent / "other.db"
    assert lab.run("seal", "--store", other, lab.dir).code == 0
    for query in "SELECT salt FROM seal", "SELECT digest FROM files":
        assert sql(lab.store, query) != sql(other, query)
    lab.dir = lab.dir.rename(lab.dir.with_name("elsewhere"))
    assert lab.scrub().summary["intact"] == 1


@pytest.mark.parametrize("name", ["tree/sub/seal.db", ":memory:", "file:x?mode=ro"])
def test_store_by_another_name(lab, name):
    write(lab.dir / "sub/a", b"data")
    options = {"cwd": lab.dir.parent}
    assert lab.seal("--store", name, fault={"HURRY": 1}, **options).summary["new"] == 1
    outcome = lab.scrub("--store", name, **options)
    assert (outcome.code, outcome.found) == (0, {}) and not lab.store.exists()
    assert (lab.dir.parent / name).is_file()


def test_every_algorithm(lab):
    table = lab.run("list").text.partition("\n\n")[0]
    names = [line.split()[0] for line in table.splitlines()[1:]]
    assert {"blake3", "skein1024", "edonr224", "md5", "siphash", "shake128"} <= set(names)
    file = lab.dir / "f"
    for name in names + ["skein", "edonr"]:
        write(file, noise(3 * BLOCK + 5))
        assert lab.seal("-a", name, fault={}).code == 0
        rot(file, 3 * BLOCK + 4)
        assert lab.scrub(fault={}).ranges("f") == [(3 * BLOCK, 5)], name
        lab.store.unlink()


def test_sealing_again_reads_only_new_and_edited_files(lab):
    same, edited, grown, touched = lab.sealed(same=50000, edited=9000, grown=10, touched=7)
    flip(edited, 5)
    write(grown, bytes(20))
    set_time(touched, SEALED_AT + 10**10)
    write(lab.dir / "new", bytes(300))
    outcome = lab.seal()
    assert (outcome.code, outcome.found) == (0, {"edited": "edited", "grown": "edited"})
    counts = [outcome.summary[key] for key in ("bytes_read", "unchanged", "new", "touched")]
    assert counts == [9327, 1, 1, 1]
    assert lab.scrub("--strict").summary["intact"] == 5
    assert sql(lab.store, "SELECT count(*) FROM runs") == [(2,)]


@pytest.mark.parametrize("time_now", [SEALED_AT, 1_600_000_002 * 10**9])
def test_sealing_never_blesses_damage(lab, time_now):
    (file,) = lab.sealed(f=20000)
    rot(file, 0)
    set_time(file, time_now)
    assert lab.seal("--prune").summary["bytes_read"] == 0
    assert lab.scrub().found == {"f": "damaged"}


def test_missing_files_are_forgotten_only_on_request(lab):
    gone, twin = lab.sealed(gone=20000, twin=1)
    write(twin, gone.read_bytes())
    lab.seal()
    gone.unlink()
    outcome = lab.seal()
    assert (outcome.code, outcome.found) == (0, {"gone": "missing"})
    assert lab.scrub().found == {"gone": "missing"}
    assert lab.seal("--prune").found == {"gone": "pruned"}
    assert lab.scrub().code == 0
    assert sql(lab.store, "SELECT count(*) FROM runs") == [(1,)]


def test_checksums_follow_moved_files(lab):
    sound, harmed = lab.sealed(sound=20000, harmed=30000)
    rot(harmed, 0)
    sound.rename(lab.dir / "x")
    harmed.rename(lab.dir / "y")
    outcome = lab.seal("--prune")
    assert (outcome.code, outcome.found) == (1, {"x": "moved", "y": "damaged"})
    assert outcome.summary["new"] == 0
    assert lab.scrub().found == {"y": "damaged"}


def test_unreadable_files_keep_their_records(lab):
    _, locked = lab.sealed(**{"shut/a": 10, "locked": 10})
    flip(locked, 0)
    for path in locked, lab.dir / "shut":
        path.chmod(0)
    outcome = lab.seal("--prune", as_user=True)
    assert outcome.code == 1
    assert outcome.found == dict.fromkeys(["locked", "shut", "shut/a"], "unreadable")
    for path in locked, lab.dir / "shut":
        path.chmod(0o700)
    assert lab.scrub().found == {"locked": "edited"}


@pytest.mark.parametrize("size", [BLOCK, 300 * BLOCK])
def test_read_error_records_nothing(lab, size):
    file = write(lab.dir / "f", noise(size))
    outcome = lab.seal(fault={"FILE": file, "EIO": size * 3 // 4})
    assert (outcome.code, outcome.found) == (1, {"f": "unreadable"})
    assert sql(lab.store, "SELECT 1 FROM files UNION ALL SELECT 1 FROM runs") == []


@pytest.mark.parametrize("keep_time", [False, True])
def test_file_written_during_the_seal_is_not_recorded(lab, keep_time):
    file = write(lab.dir / "f", noise(20 * BLOCK))
    time.sleep(0.02)  # until the change time can differ
    fault = {"FILE": file, "STOP": 10 * BLOCK}
    process = lab.start_stopped("seal", "--json", "--block-size", BLOCK, lab.dir, fault=fault)
    (rot if keep_time else flip)(file, 0, 19 * BLOCK)
    outcome = lab.finish(process)
    assert (outcome.code, outcome.found) == (1, {"f": "busy"})
    assert lab.scrub().found == {"f": "new"}
    assert lab.seal().code == 0 and lab.scrub().summary["intact"] == 1


@pytest.mark.parametrize("keep_time", [False, True])
def test_file_of_one_block_is_read_again_after_a_write(lab, keep_time):
    file = write(lab.dir / "f", noise(BLOCK))
    time.sleep(0.02)
    fault = {"FILE": file, "STOP": BLOCK // 2}
    process = lab.start_stopped("seal", "--json", "--block-size", BLOCK, lab.dir, fault=fault)
    (rot if keep_time else flip)(file, 0, BLOCK - 1)
    assert lab.finish(process).summary["new"] == 1
    assert lab.scrub().summary["intact"] == 1


@pytest.mark.parametrize("options", ["-j 1", "-j 4", "--disk hdd"])
def test_new_files_of_every_size_are_recorded_once(lab, options):
    sizes = [0, 1, BLOCK, BLOCK + 1, 3 * BLOCK] * 300
    for index, size in enumerate(sizes):
        write(lab.dir / f"{index // 50}/{index}", noise(size, index))
    summary = lab.seal(*options.split()).summary
    assert (summary["new"], summary["bytes_read"]) == (len(sizes), sum(sizes))
    assert lab.scrub("--strict", *options.split()).summary["intact"] == len(sizes)


def test_file_mapped_for_writing_is_not_recorded(lab):
    file = write(lab.dir / "f", noise(BLOCK))
    with open(file, "r+b") as handle, mmap.mmap(handle.fileno(), 0) as memory:
        memory[0] = 1
        assert lab.seal().found == {"f": "busy"}
        memory[0] = 2  # the page is already dirty, so the time stays
    assert lab.seal().code == 0 and lab.scrub().code == 0


def test_seal_outlasts_a_coarse_time(lab):
    """Otherwise an edit in the same second would keep the time, and look like damage."""
    second = int(time.time()) | 1
    write(lab.dir / "f", b"data", second * 10**9)
    assert lab.seal().code == 0
    assert time.time() > second + 1 or time.time() < second - 1


def test_odd_names_and_kinds(lab):
    names = ["new\nline", "'; DROP TABLE files; --", "\udcff\udcfe", "a", "a.b/c", "a0", "-x", "é"]
    for name in names:
        write(lab.dir / name, os.fsencode(name))
    write(lab.dir / "empty", b"")
    (lab.dir / "link").symlink_to("a")
    os.mkfifo(lab.dir / "fifo")
    assert lab.seal().summary["new"] == len(names) + 1
    for name in names:
        rot(lab.dir / name, 0)
    got = [
        base64.b64decode(r["path_base64"]) if "path_base64" in r else r["path"].encode()
        for r in lab.scrub().records[:-1]
    ]
    assert got == sorted(map(os.fsencode, names))
    assert len(lab.run("scrub", lab.dir).text.splitlines()) == 2 * len(names) + 2


@pytest.mark.parametrize(
    "args, cause",
    [
        ("-a skein", "new store"),
        ("--block-size 8K", "new store"),
        ("-a fletcher4", "no salt"),
        ("-a nonsense", "unknown algorithm"),
        ("--block-size 100", "power of two"),
        ("--store /", "regular file"),
        ("another", "one folder"),
    ],
)
def test_wrong_usage(lab, args, cause):
    lab.sealed(f=1)
    outcome = lab.seal(*args.split())
    assert outcome.code == 2 and cause in outcome.errors
