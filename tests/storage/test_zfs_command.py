import hashlib
import struct
from collections import defaultdict

import pytest
from sealing import noise, write

SALT = bytes(range(200, 232))


def words(digest, order=">"):
    return ":".join(f"{word:016x}" for word in struct.unpack(order + "4Q", digest))


def sums(outcome):
    assert outcome.code == 0, outcome.errors
    return [line.split()[0] for line in outcome.text.splitlines()]


def check_vectors(lab, path):
    cases = defaultdict(list)
    for line in path.read_text().splitlines():
        if line and not line.startswith("#"):
            algorithm, salt, order, data, want = line.split()
            kind, _, name = data.partition(":")
            block = path.parent / name if kind == "file" else lab.dir / name
            if kind == "pat" and not block.exists():
                write(block, (bytes(range(251)) * (int(name) // 251 + 1))[: int(name)])
            cases[algorithm, salt, order].append((block, want))
    assert len(cases) >= 14
    for (algorithm, salt, order), blocks in cases.items():
        options = ["-a", algorithm, "--salt", salt] + ["--byteswap"] * (order == "byteswap")
        got = sums(lab.run("zfs", "--block", *options, *(block for block, _ in blocks)))
        assert got == [want for _, want in blocks], (algorithm, order)


def test_known_answers(lab, root):
    check_vectors(lab, root / "tests/storage/zfs-answers.txt")


def test_public_vectors(lab, shared):
    check_vectors(lab, shared / "vectors/zfs.txt")


@pytest.mark.parametrize("size", [0, 1, 512, 513, 4095, 4096, 4097, 8192, 3_000_001])
def test_records_are_padded_as_in_zfs(lab, size):
    data = noise(size)
    padded = data + bytes(-size % (512 if size <= 4096 else 4096))
    offsets = range(0, size, 4096)
    want = [words(hashlib.sha256(padded[at:at + 4096]).digest()) for at in offsets]
    command = ["zfs", "-a", "sha256", "--record-size", "4K"]
    assert sums(lab.run(*command, data=data)) == want
    records = lab.run(*command, "--json", write(lab.dir / "f", data)).records
    assert [(r["offset"], r["checksum"]) for r in records] == list(zip(offsets, want))


def test_default_record_size(lab):
    data = noise(2 * 131072)
    want = words(hashlib.new("sha512_256", data[131072:]).digest(), "<")
    assert lab.run("zfs", "-a", "sha512", data=data).text.splitlines()[1] == f"{want}  131072  -"


@pytest.mark.parametrize(
    "saved",
    [
        SALT,
        SALT.hex().encode(),
        SALT.hex().upper().encode() + b"\r\n",
        (SALT.hex() + "\r\n").encode("utf-16"),
        (SALT.hex() + "\n").encode("utf-8-sig"),
        f"\t\torg.illumos:checksum_salt = {SALT.hex()}\n".encode(),
    ],
)
def test_salt_files(lab, saved):
    command = ["zfs", "-a", "skein", write(lab.dir / "f", b"data")]
    want = sums(lab.run(*command, "--salt", SALT.hex()))
    assert sums(lab.run(*command, "--salt-file", write(lab.dir / "salt", saved))) == want


@pytest.mark.parametrize("saved", [SALT + b"\n", SALT[1:], SALT.hex()[1:].encode(), b"0" * 66])
def test_bad_salt_files(lab, saved):
    outcome = lab.run("zfs", "-a", "edonr", "--salt-file", write(lab.dir / "salt", saved))
    assert outcome.code == 2 and "32 bytes or 64 hex digits" in outcome.errors


@pytest.mark.parametrize(
    "args, cause",
    [
        ("", "-a"),
        ("-a md5", "no checksum"),
        ("-a blake3", "salt"),
        ("-a skein --salt 00", "64 hex digits"),
        ("-a skein --salt-file -", "standard input"),
        ("-a sha256 --record-size 1000", "power of two"),
        ("-a sha256 --record-size 32M", "power of two"),
        ("-a sha256 --record-size 4K --block", "not both"),
    ],
)
def test_wrong_usage(lab, args, cause):
    outcome = lab.run("zfs", *args.split())
    assert (outcome.code, outcome.text) == (2, "") and cause in outcome.errors


def test_bad_blocks_spare_their_neighbours(lab):
    good = write(lab.dir / "good", noise(512))
    odd = write(lab.dir / "odd", noise(510))
    long = write(lab.dir / "long", bytes((16 << 20) + 512))
    command = ["zfs", "-a", "fletcher4", "--block"]
    outcome = lab.run(*command, odd, good, long, lab.dir / "absent", good)
    assert outcome.code == 1 and outcome.text == 2 * lab.run(*command, good).text != ""
    for cause in "multiple of 4", "16 MiB", "No such file":
        assert cause in outcome.errors


def test_endless_block_is_refused(lab):
    outcome = lab.run("zfs", "-a", "fletcher2", "--block", "/dev/zero")
    assert outcome.code == 1 and outcome.errors.count("16 MiB") == 1
