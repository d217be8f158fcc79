import os
import shutil

from sealing import BLOCK, SEALED_AT, flip, noise, rot, write


def is_whole(file):
    stat = file.stat()
    return file.read_bytes() == noise(stat.st_size, file.name) and stat.st_mtime_ns == SEALED_AT


def test_only_damaged_blocks_are_written_then_synced(lab):
    file, small = lab.sealed(f=200 * BLOCK + 7, small=5)
    rot(file, BLOCK, 200 * BLOCK)
    rot(small, 4)
    log = lab.dir.parent / "log"
    outcome = lab.repair(fault={"LOG": log})
    assert (outcome.code, outcome.summary["repaired"], outcome.summary["damaged"]) == (0, 2, 0)
    assert is_whole(file) and is_whole(small)
    assert outcome.ranges("f", "repaired") == [(BLOCK, BLOCK), (200 * BLOCK, 7)]
    steps = [line.split("\t") for line in log.read_text().splitlines()]
    own = [(call, int(at), int(size)) for call, path, at, size in steps if path == str(file)]
    assert [step[1:] for step in own if step[0] == "write"] == [(BLOCK, BLOCK), (200 * BLOCK, 7)]
    assert [step[0] for step in own[-3:]] == ["write", "time", "sync"]
    calls = [(call, path) for call, path, _, _ in steps]
    assert calls.index(("sync", str(lab.store))) < calls.index(("write", str(file)))


def test_two_copies_heal_each_other(lab):
    (file,) = lab.sealed(f=10 * BLOCK)
    shutil.copy(lab.store, lab.copy)
    rot(file, 0)
    rot(lab.copy / "f", 5 * BLOCK)
    assert lab.repair().code == 0
    assert lab.run("scrub", "--repair-from", lab.dir, lab.copy).code == 0
    assert is_whole(file) and is_whole(lab.copy / "f")


def test_wrong_bytes_are_never_written(lab):
    file, absent, short, fifo = lab.sealed(f=10 * BLOCK, absent=9, short=9, fifo=9)
    rot(file, 0, 5 * BLOCK)
    rot(lab.copy / "f", 1)
    for path in absent, short, fifo:
        rot(path, 0)
        (lab.copy / path.name).unlink()
    write(lab.copy / "short", noise(9, "short")[:8])
    os.mkfifo(lab.copy / "fifo")
    outcome = lab.repair()
    assert (outcome.code, outcome.summary["damaged"]) == (1, 4)
    assert outcome.ranges("f", "unrepaired") == lab.scrub().ranges("f") == [(0, BLOCK)]
    causes = {r["path"]: r["cause"] for r in outcome.records if "cause" in r}
    assert "sealed bytes" in causes["f"] and "at this path" in causes["absent"]
    rot(file, 0)
    assert is_whole(file)


def test_each_copy_gives_what_it_has(lab):
    (file,) = lab.sealed(f=2 * BLOCK)
    second = shutil.copytree(lab.copy, lab.copy.with_name("second"))
    rot(file, 0, BLOCK)
    rot(lab.copy / "f", 0)
    rot(second / "f", BLOCK)
    assert lab.scrub("--repair-from", lab.copy, "--repair-from", second).code == 0
    assert is_whole(file)


def test_edited_files_are_left_alone(lab):
    (file,) = lab.sealed(f=2 * BLOCK)
    flip(file, 0)
    before = file.read_bytes(), file.stat().st_ctime_ns
    assert lab.repair().found == {"f": "edited"}
    assert (file.read_bytes(), file.stat().st_ctime_ns) == before


def test_edit_while_the_repair_is_under_way(lab):
    (file,) = lab.sealed(f=2 * BLOCK)
    rot(file, 0)
    for read_of_copy in 1, 2:
        fault = {"FILE": lab.copy / "f", "STOP": 0, "STOP_AT": read_of_copy}
        process = lab.start_stopped("scrub", "--repair-from", lab.copy, lab.dir, fault=fault)
        flip(file, 9)
        edited = file.read_bytes(), file.stat().st_mtime_ns
        assert "changed during the repair" in lab.finish(process).text
        assert lab.repair().found == {"f": "edited"}
        assert (file.read_bytes(), file.stat().st_mtime_ns) == edited
        write(file, edited[0])


def test_edit_while_the_repair_syncs_keeps_its_time(lab):
    (file,) = lab.sealed(f=2 * BLOCK)
    rot(file, 0)
    fault = {"FILE": file, "STOP_SYNC": 1}
    process = lab.start_stopped("scrub", "--repair-from", lab.copy, lab.dir, fault=fault)
    flip(file, BLOCK)
    assert lab.finish(process).code == 1
    assert lab.repair().found == {"f": "edited"}


def test_file_with_a_writer_is_left_alone(lab):
    (file,) = lab.sealed(f=10)
    rot(file, 0)
    with open(file, "r+b"):
        assert lab.repair().found == {"f": "unrepaired"}
    assert not is_whole(file)


def test_modes_and_hard_links_survive(lab):
    write(lab.dir / "f", b"")
    os.link(lab.dir / "f", lab.dir / "link")
    (file,) = lab.sealed(f=2 * BLOCK)
    rot(file, 0)
    file.chmod(0o4555)
    assert lab.repair(as_user=True).summary["repaired"] == 2
    assert is_whole(file) and (file.stat().st_mode & 0o7777, file.stat().st_nlink) == (0o4555, 2)


def test_moved_file_is_repaired_from_its_old_place(lab):
    (file,) = lab.sealed(f=4 * BLOCK)
    rot(file, 0)
    (lab.dir / "sub").mkdir()
    file = file.rename(lab.dir / "sub/f")
    assert lab.repair().code == 0 and is_whole(file)
    assert lab.scrub().found == {}


def test_unreadable_block_is_rewritten(lab):
    (file,) = lab.sealed(f=4 * BLOCK)
    outcome = lab.repair(fault={"FILE": file, "EIO": BLOCK})
    assert (outcome.code, outcome.ranges("f", "repaired")) == (0, [(BLOCK, BLOCK)])
    assert is_whole(file)
