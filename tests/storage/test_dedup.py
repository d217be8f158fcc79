import os
from collections import Counter

import pytest
from sealing import BLOCK, noise, rot, write

HEAD = f"""\
Simulated DDT histogram:

bucket              allocated                       referenced{" " * 10}
______   ______________________________   ______________________________
refcnt   blocks   LSIZE   PSIZE   DSIZE   blocks   LSIZE   PSIZE   DSIZE
------   ------   -----   -----   -----   ------   -----   -----   -----
"""
# What zdb -S of OpenZFS 2.4.4 prints for a pool with the same six files.
ZDB_ROWS = """\
     1        2      5K      5K      5K        2      5K      5K      5K
     2      250    997K    997K    997K      596   2.32M   2.32M   2.32M
     4        2      8K      8K      8K        8     32K     32K     32K
    16        1      4K      4K      4K       20     80K     80K     80K
 Total      255   1014K   1014K   1014K      626   2.44M   2.44M   2.44M

dedup = 2.46, compress = 1.00, copies = 1.00, dedup * compress / copies = 2.46

"""


def sets(outcome):
    return [[os.path.basename(f["path"]) for f in r["files"]] for r in outcome.records[:-1]]


@pytest.mark.parametrize("algorithm", ["blake3", "sha256", "sha512", "skein", "edonr"])
def test_output_equals_zdb(lab, algorithm):
    for i, size in enumerate([2457600, 10000, 1000, 1000, 700]):
        write(lab.dir / str(i), (bytes(range(251)) * 10000)[:size])
    write(lab.dir / "zeros", bytes(81920))
    outcome = lab.run("dedup", "-a", algorithm, "--record-size", "4K", lab.dir)
    assert (outcome.code, outcome.text, outcome.errors) == (0, HEAD + ZDB_ROWS, "")


def test_no_blocks(lab):
    write(lab.dir / "empty", b"")
    assert lab.run("dedup", lab.dir).text == HEAD + "\n"


@pytest.mark.parametrize(
    "size, shown", [(512, "512B"), (1536, "1.50K"), (10752, "10.5K"), (1048064, "1024K")]
)
def test_numbers_are_shortened_as_in_zdb(lab, size, shown):
    file = write(lab.dir / "f", bytes(size))
    assert lab.run("dedup", "--record-size", "1M", file).text.splitlines()[6].split()[2] == shown


def test_histogram_against_a_model(lab):
    blocks = Counter()
    for i in range(300):
        data = b"".join(noise(512, (i * j) % 97) for j in range(i % 9)) + noise(i % 4 * 100, i % 7)
        write(lab.dir / f"{i % 5}/{i}", data)
        blocks.update(data[at:at + 512].ljust(512, b"\0") for at in range(0, len(data), 512))
    rows = lab.run("dedup", "--json", "--record-size=512", lab.dir).summary["histogram"]
    want = Counter(1 << count.bit_length() - 1 for count in blocks.values())
    assert {row["refcnt"]: row["allocated_blocks"] for row in rows} == want
    assert sum(row["referenced_bytes"] for row in rows) == 512 * blocks.total()


def test_each_file_counts_once(lab):
    for i in range(300):
        os.link(write(lab.dir / f"sub/{i}", noise(9, i)), lab.dir / f"link{i}")
    single = write(lab.dir / "sub/single", b"x")
    (lab.dir / "symlink").symlink_to(single)
    lab.seal()
    for paths in [lab.dir], [lab.dir, lab.dir / "sub", single]:
        outcome = lab.run("dedup", "--json", "--files", *paths)
        assert (outcome.summary["referenced_blocks"], sets(outcome)) == (301, [])


@pytest.mark.parametrize("algorithm", ["blake3", "edonr"])
def test_identical_files(lab, algorithm):
    long = noise(3 * BLOCK)
    contents = {"a": long, "b": b"x", "c": long, "d": b"x\0", "e": long[:-1] + b"!", "f": b"x",
                "g": long, "h": b"", "i": b"", "j": long[BLOCK:] + long[:BLOCK]}
    before = {name: write(lab.dir / name, data).stat() for name, data in contents.items()}
    command = ["dedup", "--files", "-a", algorithm, "--record-size", BLOCK, "."]
    assert sets(lab.run(*command, "--json", cwd=lab.dir)) == [["a", "c", "g"], ["b", "f"]]
    assert "Identical files of 1 byte:\n  ./b\n  ./f\n\n" in lab.run(*command, cwd=lab.dir).text
    after = {file.name: file.stat().st_ctime_ns for file in lab.dir.iterdir()}
    assert after == {name: stat.st_ctime_ns for name, stat in before.items()}


@pytest.mark.parametrize("algorithm", ["edonr", "edonr512", "md5"])
def test_matches_are_confirmed_byte_for_byte(lab, algorithm):
    """A block that changes after it was hashed stands in for a collision."""
    _, second, _ = [write(lab.dir / name, noise(2 * BLOCK)) for name in "abc"]
    process = lab.start_stopped(
        "dedup", "--json", "--files", "-a", algorithm, "--record-size", BLOCK, lab.dir,
        fault={"FILE": second, "STOP": BLOCK, "STOP_AT": 2},
    )
    rot(second, BLOCK)
    outcome = lab.finish(process)
    assert (sets(outcome), outcome.summary["allocated_blocks"]) == ([["a", "c"]], 3)


def test_unreadable_paths_are_reported_and_the_rest_is_counted(lab):
    write(lab.dir / "locked", b"x").chmod(0)
    write(lab.dir / "open", b"x")
    os.mkfifo(lab.dir / "fifo")
    outcome = lab.run("dedup", "--json", lab.dir, "absent", lab.dir / "fifo", as_user=True)
    assert (outcome.code, outcome.summary["referenced_blocks"]) == (1, 1)
    assert len(outcome.errors.splitlines()) == 3


def test_table_spills_to_a_nameless_file(lab):
    with open(lab.dir / "sparse", "wb") as file:
        file.truncate(200_000 * 512)
    command = ["dedup", "--json", "--record-size=512", lab.dir]
    lab.copy.mkdir()
    assert lab.run(*command, env={"TMPDIR": str(lab.copy)}).summary["dedup"] == 200_000
    assert os.listdir(lab.copy) == []
    full = lab.run(*command, fault={"FULL": 1})
    assert (full.code, full.text) == (1, "") and "No space left" in full.errors
