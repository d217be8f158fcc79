import os
import shutil
import time

import pytest
from sealing import BLOCK, SEALED_AT, flip, noise, rot, set_time, sql, write

SECOND = 10**9


def test_each_kind_of_finding(lab):
    names = "intact damaged edited cut moving missing locked touched".split()
    _, damaged, edited, cut, moving, missing, locked, touched = lab.sealed(
        **dict.fromkeys(names, 5 * BLOCK + 10)
    )
    rot(damaged, 0, 2 * BLOCK, 4 * BLOCK - 1, 5 * BLOCK + 9)
    flip(edited, 1)
    write(cut, cut.read_bytes()[:-1])
    moving.rename(lab.dir / "moved")
    missing.unlink()
    locked.chmod(0)
    set_time(touched, SEALED_AT + SECOND)
    write(lab.dir / "new", noise(5 * BLOCK + 10))
    outcome = lab.scrub(as_user=True)
    assert outcome.code == 1
    assert outcome.found == {
        **{name: name for name in ("damaged", "edited", "moved", "missing", "new")},
        "cut": "edited",
        "locked": "unreadable",
    }
    assert outcome.ranges("damaged") == [(0, BLOCK), (2 * BLOCK, 2 * BLOCK), (5 * BLOCK, 10)]
    assert {"path": "moved", "status": "moved", "from": "moving"} in outcome.records
    assert outcome.summary["intact"] == outcome.summary["touched"] == 1
    lines = lab.run("scrub", lab.dir).text.splitlines()
    assert "damaged: damaged, bytes 0-4095, 8192-16383, 20480-20489" in lines
    assert lines[-2:] == ["Damaged files:", "  damaged"]


@pytest.mark.parametrize(
    "change, code, strict_code",
    [
        (lambda file: None, 0, 0),
        (lambda file: write(file.with_name("new"), b"x"), 0, 0),
        (lambda file: file.rename(file.with_name("moved")), 0, 0),
        (lambda file: flip(file, 0), 0, 1),
        (lambda file: rot(file, 0), 1, 1),
        (lambda file: file.unlink(), 1, 1),
        (lambda file: (file.unlink(), file.mkdir()), 1, 1),
        (lambda file: (file.unlink(), file.symlink_to("../copy/f")), 1, 1),
    ],
)
def test_exit_status(lab, change, code, strict_code):
    change(*lab.sealed(f=100))
    assert (lab.scrub().code, lab.scrub("--strict").code) == (code, strict_code)


@pytest.mark.parametrize("args", ["--percent 0", "--percent 101", "--percent 1,5", "--store absent",
                                  "--repair-from absent", "--nonsense", "second-folder"])
def test_wrong_usage(lab, args):
    lab.sealed(f=1)
    outcome = lab.scrub(*args.split())
    assert (outcome.code, outcome.text) == (2, "") and outcome.errors


def test_scrub_makes_no_store(lab):
    assert lab.scrub().code == 2 and os.listdir(lab.dir) == []


def test_part_of_a_sealed_folder_names_the_whole(lab):
    lab.sealed(**{"a/b/f": 1})
    outcome = lab.run("scrub", lab.dir / "a/b")
    assert outcome.code == 2 and f"sealed folder '{lab.dir}/'" in outcome.errors


def test_rounded_times_count_as_unchanged(lab):
    rounded = {
        f"{step}-{up}": (SEALED_AT // step + up) * step
        for step in (100, 1000, 10**6, 10**7, SECOND, 2 * SECOND)
        for up in (0, 1)
    }
    rounded["through-a-double"] = int(SEALED_AT / SECOND * SECOND)
    shifts = (10**6, SECOND, -SECOND, 3600 * SECOND)
    moved = {f"by{shift}": SEALED_AT + shift for shift in shifts}
    moved["past-fat"] = 1_600_000_004 * SECOND
    moved["odd-second"] = 1_600_000_003 * SECOND
    for file in lab.sealed(**dict.fromkeys({**rounded, **moved}, 10)):
        flip(file, 0)
        set_time(file, {**rounded, **moved}[file.name])
    want = {**dict.fromkeys(rounded, "damaged"), **dict.fromkeys(moved, "edited")}
    assert lab.scrub().found == want


def test_edit_just_after_a_seal_where_times_are_whole_seconds(lab):
    while int(time.time()) % 2 == 0:
        time.sleep(0.05)
    file = write(lab.dir / "f", b"data", int(time.time()) * SECOND)
    lab.seal()
    write(file, b"edit", int(time.time()) * SECOND)
    assert lab.scrub().found == {"f": "edited"}


def test_a_new_time_does_not_hide_that_a_file_was_damaged(lab):
    (file,) = lab.sealed(f=10)
    rot(file, 0)
    lab.scrub()
    os.utime(file)
    assert lab.scrub().records[0]["cause"] == "it failed its last scrub"


@pytest.mark.parametrize("nanos", [0, -SECOND - 5, 2**33 * SECOND + 1])
def test_extreme_times(lab, nanos):
    file = write(lab.dir / "f", b"data", nanos)
    lab.seal()
    rot(file, 0)
    assert lab.scrub().found == {"f": "damaged"}


def test_moved_folder_with_twins_and_damage(lab):
    for name in "a", "b", "c":
        write(lab.dir / "old" / name, b"twin")
    write(lab.dir / "old/empty", b"")
    lab.sealed(**{"old/small": 10})
    rot(lab.dir / "old/small", 0)
    (lab.dir / "old").rename(lab.dir / "new")
    (lab.dir / "new/a").unlink()
    found = [(r["path"], r["status"], r.get("from")) for r in lab.scrub().records[:-1]]
    assert sorted(found) == [
        ("new/b", "moved", "old/b"),
        ("new/c", "moved", "old/c"),
        ("new/empty", "moved", "old/empty"),
        ("new/small", "damaged", "old/small"),
        ("old/a", "missing", None),
    ]


def test_stranger_of_the_same_size_and_time_is_not_a_moved_file(lab):
    for size in 10, 10 * BLOCK:
        write(lab.dir / f"v1/{size}", noise(size, 1), 0)
    lab.seal()
    shutil.rmtree(lab.dir / "v1")
    for size in 10, 10 * BLOCK:
        write(lab.dir / f"v2/{size}", noise(size, 2), 0)
    assert sorted(lab.scrub().found.values()) == ["missing", "missing", "new", "new"]


def test_unreadable_folder_hides_only_its_own_files(lab):
    lab.sealed(**dict.fromkeys(["a.x", "a/b/c", "a/d", "a0", "e/f"], 10))
    (lab.dir / "a0").unlink()
    (lab.dir / "a").chmod(0)
    (lab.dir / "e").chmod(0o400)
    (lab.dir / "lost+found").mkdir(0)
    found = lab.scrub(as_user=True).found
    assert found == {**dict.fromkeys(["a", "a/b/c", "a/d", "e/f"], "unreadable"), "a0": "missing"}


@pytest.mark.parametrize("sealed_size", [100, 3 * BLOCK])
@pytest.mark.parametrize("size", [0, 99, 101, BLOCK + 1, 9 * BLOCK])
def test_another_size_is_an_edit_and_the_same_time_is_pointed_out(lab, sealed_size, size):
    same_time, new_time = lab.sealed(a=sealed_size, b=sealed_size)
    for file in same_time, new_time:
        os.truncate(file, size)
    set_time(same_time, SEALED_AT)
    for outcome in lab.scrub(), lab.seal():
        assert outcome.code == 0 and outcome.records[:-1] == [
            {"path": "a", "status": "edited", "cause": "its size changed and its time did not"},
            {"path": "b", "status": "edited"},
        ]


@pytest.mark.parametrize("fault", [{"EIO": 512}, {"END": 0}, {"END": 512}])
def test_file_of_one_block_that_cannot_be_read_whole(lab, fault):
    (file,) = lab.sealed(f=BLOCK)
    outcome = lab.scrub(fault={"FILE": file, **fault})
    assert (outcome.code, outcome.found) == (1, {"f": "unreadable"})


def test_read_errors_have_ranges_and_hide_no_damage(lab):
    (file,) = lab.sealed(f=10 * BLOCK)
    fault = {"FILE": file, "EIO": 3 * BLOCK + 512}
    outcome = lab.scrub(fault=fault)
    assert (outcome.code, outcome.ranges("f", "unreadable")) == (1, [(3 * BLOCK, BLOCK)])
    rot(file, 8 * BLOCK)
    assert lab.scrub(fault=fault).ranges("f") == [(3 * BLOCK, BLOCK), (8 * BLOCK, BLOCK)]


@pytest.mark.parametrize("end", [0, 4 * BLOCK])
def test_early_end_is_no_pass(lab, end):
    (file,) = lab.sealed(f=10 * BLOCK)
    assert lab.scrub(fault={"FILE": file, "END": end}).found == {"f": "unreadable"}


@pytest.mark.parametrize("size", [BLOCK, 10 * BLOCK])
@pytest.mark.parametrize(
    "meddle, status",
    [(lambda f: flip(f, f.stat().st_size - 1), "edited"), (lambda f: f.chmod(0o640), "damaged")],
)
def test_change_during_the_scrub(lab, size, meddle, status):
    (file,) = lab.sealed(f=size)
    if status == "damaged":
        rot(file, 0)
    process = lab.start_stopped("scrub", "--json", lab.dir, fault={"FILE": file, "STOP": 512})
    meddle(file)
    assert lab.finish(process).found == {"f": status}


def test_read_only_store(lab):
    (file,) = lab.sealed(f=10)
    lab.store.chmod(0o400)
    lab.dir.chmod(0o500)
    assert lab.scrub("--drop-cache", as_user=True).code == 0
    rot(file, 0)
    assert lab.scrub(as_user=True).code == 1
    for outcome in (lab.seal(as_user=True), lab.repair(as_user=True),
                    lab.scrub("--percent", 5, as_user=True)):
        assert outcome.code == 2 and "store" in outcome.errors


def test_percent_goes_round_the_oldest_parts(lab):
    run = 128 * BLOCK
    (big,) = lab.sealed(big=4 * run)
    small = lab.sealed(**{f"s{i:03}": BLOCK for i in range(128)})
    first = lab.scrub("--percent", 20)
    assert (first.code, first.summary["bytes_read"]) == (0, run)
    rot(big, 5, run + 5, 3 * run + 5)
    assert lab.scrub("--percent", 20).ranges("big") == [(run, BLOCK)]
    # Known damage is read again each time, on top of the share.
    assert len(lab.scrub("--percent", 20).ranges("big")) == 3
    rot(big, 5, run + 5, 3 * run + 5)
    rot(small[-1], 0)
    assert lab.scrub("--percent", 20).code == 0
    assert lab.scrub("--percent", "20%").found == {"s127": "damaged"}
    rot(small[-1], 0)
    assert lab.scrub().code == 0
    assert lab.scrub("--percent", 0.5).summary["bytes_read"] == run


def test_percent_reads_separate_stretches_of_one_file(lab):
    run = 128 * BLOCK
    (big,) = lab.sealed(big=4 * run)
    sql(lab.store, "UPDATE runs SET checked = iif(id % 2, 1, checked)")
    rot(big, 0, run, 2 * run, 4 * run - 1)
    assert lab.scrub("--percent", 50).ranges("big") == [(run, BLOCK), (4 * run - BLOCK, BLOCK)]


def test_percent_says_how_old_the_oldest_check_is(lab):
    lab.sealed(a=10, b=10, c=10)
    day = 86400 * SECOND
    for name, age in (b"a", 3 * day), (b"b", 40 * day), (b"c", 9 * day):
        sql(lab.store, "UPDATE files SET checked = checked - ? WHERE path = ?", age, name)
    for age in 9, 3:
        assert f"oldest check is {age} days old" in lab.run("scrub", "--percent=30", lab.dir).text
