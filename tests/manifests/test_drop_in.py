"""The drop-in names, against hashlib and against the tools that they replace."""

import hashlib
import os
import random
import shutil

import pytest
from checksum_samples import FILES, GNU, all_ok, content, create, lines, run, save

ALGORITHMS = {
    "md5sum": "md5",
    "sha1sum": "sha1",
    "sha224sum": "sha224",
    "sha256sum": "sha256",
    "sha384sum": "sha384",
    "sha512sum": "sha512",
    "b2sum": "blake2b",
    "sha3sum": "sha3_224",
}
ODD = ["back\\slash", "new\nline", "it's", "caf\udce9"]


@pytest.fixture(scope="module")
def links(quern, tmp_path_factory):
    folder = tmp_path_factory.mktemp("links")
    for tool in [*ALGORITHMS, "b3sum"]:
        (folder / tool).symlink_to(quern)
    return folder


@pytest.fixture
def tool(links, tmp_path):
    create(tmp_path)
    return lambda name, *arguments, **more: run(links / name, *arguments, cwd=tmp_path, **more)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_prints_and_checks(tool, name):
    text = lines(GNU, ALGORITHMS[name])
    assert tool(name, *FILES) == (0, text, "")
    assert tool(name, "-c", stdin=text + tool(name, "--tag", *FILES)[1]) == (0, all_ok() * 2, "")
    other = lines("SHA512/256 ({name}) = {hex}\n", "sha512_256")
    assert tool(name, "-c", stdin=other)[:2] == (1, "")


def test_reads_lines_that_gnu_skips(tool):
    assert tool("sha256sum", "-c", stdin="\ufeff" + lines()) == (0, all_ok(), "")
    assert tool("sha256sum", "-c", stdin=lines("{hex}  {name}\0")) == (0, all_ok(), "")
    assert tool("sha256sum", "-c", stdin=lines().encode("utf-16")) == (0, all_ok(), "")


def test_b2sum_takes_the_authors_options(tool):
    assert tool("b2sum", "-a", "blake2s", "-l", "128", *FILES)[1] == lines(GNU, "blake2s/128")
    tagged = tool("b2sum", "-a", "blake2bp", "--tag", *FILES)[1]
    plain = tool("b2sum", "-a", "blake2sp", *FILES)[1]
    assert tagged.startswith("BLAKE2bp (")
    assert tool("b2sum", "-a", "blake2sp", "-c", stdin=tagged + plain) == (0, all_ok() * 2, "")
    assert tool("b2sum", "-c", stdin=plain)[0] == 1
    assert tool("b2sum", "-l", "512", "-a", "blake2s")[0] == tool("b2sum", "-a", "md5")[0] == 1


def test_sha3sum_modes(tool, tmp_path):
    data = content("x")
    save(tmp_path / "bits", " ".join(f"{byte:08b}" for byte in data))
    save(tmp_path / "text", b"ab\r\ncd\ref\n" * 999)
    unix = b"ab\ncd\nef\n" * 999
    want = f"{hashlib.sha3_224(data).hexdigest()} ^bits\n"
    want += f"{hashlib.sha3_224(unix).hexdigest()} Utext\n"
    assert tool("sha3sum", "-0", "bits")[1] + tool("sha3sum", "-U", "text")[1] == want
    assert tool("sha3sum", "-c", stdin=want) == (0, "bits: OK\ntext: OK\n", "")


def test_b3sum_output_options(tool):
    empty = "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"
    assert tool("b3sum", "--tag") == (0, f"BLAKE3 (-) = {empty}\n", "")
    long = tool("b3sum", "--no-names", "-l", "40000")[1]
    assert long.startswith(empty) and len(long) == 80001
    assert tool("b3sum", "--seek", "39990", "-l", "10")[1] == long[-21:-1] + "  -\n"
    assert os.fsencode(tool("b3sum", "--raw", "-l", "40000")[1]).hex() + "\n" == long


def test_b3sum_refusals(tool):
    good = tool("b3sum", FILES[0])[1]
    assert tool("b3sum", "-c", stdin=good + "junk\n")[:2] == (1, all_ok(FILES[:1]))
    assert tool("b3sum", "-c", stdin=tool("b3sum", "-l", "31", FILES[0])[1])[0] == 1
    assert tool("b3sum", "-c", stdin="")[0] == 1
    assert tool("b3sum", "--keyed", "-", stdin="k" * 32)[:2] == (1, "")
    assert "final newline" in tool("b3sum", "--keyed", FILES[0], stdin="k" * 32 + "\n")[2]


def compare(tool, tmp_path, name, *arguments, stdin=b""):
    original = shutil.which(name, path=os.defpath)
    if not original:
        pytest.skip(f"{name} is not installed")
    status, out, err = run(original, *arguments, cwd=tmp_path, stdin=stdin)
    assert tool(name, *arguments, stdin=stdin) == (status, out, err.replace(original, name))


@pytest.mark.parametrize(
    "command",
    [
        "sha256sum -bz ODD",
        "sha256sum --tag ODD absent docs",
        "sha256sum --ignore-missing",
        "sha256sum -cz",
        "sha256sum --s",
        "sha256sum -l 8",
        "sha256sum -c LIST",
        "sha256sum -c --strict --status -w LIST absent",
        "sha256sum -c -w --quiet --ignore-missing LIST",
        "b2sum -l 256 --tag ODD",
        "b2sum -l 521",
        "sha3sum -a 256000 ODD absent",
        "sha3sum -c -w LIST",
        "sha3sum -b -U",
        "sha3sum --tag -0",
        "sha3sum --bogus -Q",
        "sha3sum -s",
        "b3sum --derive-key context -l 70 absent docs disk-1.0.iso",
        "b3sum --keyed --no-names disk-1.0.iso",
    ],
)
def test_equals_the_original(tool, tmp_path, command):
    create(tmp_path, ODD)
    save(tmp_path / "LIST", lines(names=[*FILES, "gone"]) + f"junk\n{'0' * 64}  {FILES[0]}\n")
    words = [name for word in command.split() for name in (ODD if word == "ODD" else [word])]
    compare(tool, tmp_path, *words, stdin=b"k" * 32)


def test_names_are_quoted_as_gnu_does(tool, tmp_path):
    characters = [os.fsdecode(bytes([byte])) for byte in range(1, 256) if byte != ord("-")]
    names = [form.replace("?", c) for c in characters for form in ("?", "a?", "?a", "a'?b")]
    compare(tool, tmp_path, "md5sum", *names)


@pytest.mark.parametrize("mode", ["-U", "-0"])
def test_sha3sum_modes_equal_the_original(tool, tmp_path, mode):
    rng = random.Random(3)
    alphabets = [b"01\r\n", b"01\r\n\0", b"01\r\n\xff\x01", b"01abcdefgh\r\n\xe9"]
    samples = [bytes(rng.choices(a, k=n)) for a in alphabets for n in (0, 9, 511, 513, 20000)]
    samples += [("\u20ac\u20ac1\r\n" * n).encode() for n in (5, 100)]
    for index, sample in enumerate(samples):
        save(tmp_path / str(index), sample)
    compare(tool, tmp_path, "sha3sum", mode, *map(str, range(len(samples))))
