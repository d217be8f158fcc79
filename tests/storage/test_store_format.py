"""The store against docs/store-format.md, and a version 1 store that every release must open."""

import hashlib
import shutil
import struct

import pytest
from sealing import BLOCK, SEALED_AT, rot, sql, write

# version-1.db was made from these with --block-size 512. A seal was killed after one run of
# "unfinished", and then a repair of "folder/runs" after writing its first block.
FIXTURE_FILES = {"empty": 0, "one block": 100, "\udcff\n": 513, "folder/runs": 70000}
UNFINISHED_SIZE = 140000


def contents(size):
    return hashlib.shake_128(b"%d" % size).digest(size)


@pytest.fixture
def version_1(lab, root):
    for name, size in FIXTURE_FILES.items():
        write(lab.dir / name, contents(size))
        write(lab.copy / name, contents(size))
    shutil.copyfile(root / "tests/storage/version-1.db", lab.store)
    return lab


def test_version_1_scrubs_clean(version_1):
    outcome = version_1.scrub("--strict")
    assert (outcome.code, outcome.found, outcome.summary["intact"]) == (0, {}, 4)


def test_version_1_finishes_its_repair(version_1):
    file = version_1.dir / "folder/runs"
    rot(file, 69999)
    write(file, file.read_bytes(), SEALED_AT + 10**15)
    assert version_1.repair().ranges("folder/runs", "repaired") == [(69632, 368)]
    assert (file.read_bytes(), file.stat().st_mtime_ns) == (contents(70000), SEALED_AT)


def test_version_1_can_be_sealed_again(version_1):
    write(version_1.dir / "unfinished", contents(UNFINISHED_SIZE))
    summary = version_1.run("seal", "--json", version_1.dir).summary
    assert (summary["unchanged"], summary["new"]) == (4, 1)
    assert version_1.scrub().summary["intact"] == 5


def keyed_sum(lab, algorithm, key, data):
    options = ["--key-file", write(lab.copy / "key", key)] if key else []
    line = lab.run("sum", "--tag", "-a", algorithm, *options, data=data).text
    return bytes.fromhex(line.split()[-1])


def guard(lab, blobs, integers):
    key = bytes(16)
    for blob in blobs:
        key = keyed_sum(lab, "siphash13", key, blob) + bytes(8)
    packed = struct.pack(f"<{len(integers)}q", *integers)
    return struct.unpack("<q", keyed_sum(lab, "siphash13", key, packed))[0]


def test_guards_and_digests_are_as_documented(version_1):
    lab = version_1
    ((name, salt, *numbers, own, _),) = sql(lab.store, "SELECT * FROM seal")
    assert own == guard(lab, [name.encode(), salt], numbers)
    files = sql(lab.store, "SELECT * FROM files")
    assert (numbers[-1] - sum(row[7] for row in files)) % 2**64 == 0
    for path, digest, *numbers, own, _, _ in files:
        assert own == guard(lab, [path, digest], numbers)
        if path == b"folder/runs":
            runs = sql(lab.store, "SELECT sums FROM runs WHERE id - ? IN (0, 1)", numbers[0])
            assert digest == keyed_sum(lab, "blake3", None, runs[0][0] + runs[1][0])
    for run, own, _, sums in sql(lab.store, "SELECT * FROM runs"):
        assert own == guard(lab, [sums], [run])
    ((path, *numbers, own),) = sql(lab.store, "SELECT * FROM partial")
    assert own == guard(lab, [path], numbers)
    (path, *numbers, own, sectors), _ = sql(lab.store, "SELECT * FROM repairs")
    assert own == guard(lab, [path, sectors], numbers)


def as_zfs(lab, algorithm, salt, block):
    line = lab.run("zfs", "-a", algorithm, "--salt", salt.hex(), "--block", data=block).text
    return struct.pack("<4Q", *(int(word, 16) for word in line.split()[0].split(":")))


@pytest.mark.parametrize(
    "algorithm, define",
    [
        ("blake3", None),
        ("skein", None),
        ("edonr", None),
        ("blake2b", lambda salt, data: hashlib.blake2b(data, key=salt, digest_size=32).digest()),
        ("sha256", lambda salt, data: hashlib.sha256(salt + bytes(32) + data).digest()),
        ("sha512", lambda salt, data: hashlib.sha512(salt + bytes(96) + data).digest()[:32]),
        ("md5", lambda salt, data: hashlib.md5(salt + bytes(32) + data).digest() + bytes(16)),
        ("shake128", lambda salt, data: hashlib.shake_128(salt + bytes(136) + data).digest(32)),
    ],
)
def test_block_checksums_are_as_documented(lab, algorithm, define):
    data = contents(BLOCK + 5)
    write(lab.dir / "f", data)
    lab.seal("-a", algorithm)
    ((salt, sums),) = sql(lab.store, "SELECT salt, sums FROM seal, runs")
    define = define or (lambda salt, block: as_zfs(lab, algorithm, salt, block))
    assert sums == define(salt, data[:BLOCK]) + define(salt, data[BLOCK:])
