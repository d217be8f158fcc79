"""The figures in the docs are what the tools print, and `bench --short` runs the real functions."""

import json
import re
import subprocess

import pytest

MASK = 2**32 - 1
COOL_TURNS = 4001
SECRET = [(i + 1) * 0x9E3779B9 & MASK for i in range(32)]


@pytest.fixture
def tool(build_dir):
    def run(name):
        program = build_dir / "tools/net" / name
        if not program.exists():
            pytest.skip(f"{name} is not in this build")
        return subprocess.check_output([program], text=True)

    return run


def test_order_and_wrap_table(tool, root):
    table = tool("isn_order")
    assert table.count("\n") == 11
    assert table in (root / "docs/network-security.md").read_text()


def test_avalanche_tables(tool, root):
    tables = tool("avalanche").strip().split("\n\n")
    assert len(tables) == 3
    for table in tables:
        assert table in (root / "docs/network-candidates.md").read_text()


def test_search_finds_the_constants_in_use(tool, root):
    constants = tool("arx192_search").splitlines()[-1]
    assert constants in (root / "docs/network-candidates.md").read_text()


def rol(word, bits):
    return (word << bits | word >> 32 - bits) & MASK


def arx192(x, rotations, t0, t1):
    key = [*SECRET[:6], 0x1BD11BDA]
    for word in SECRET[:6]:
        key[6] ^= word
    tweak = [t0, t1, t0 ^ t1]
    x = x[:6]
    for number in range(10):
        extra = [0, 0, 0, tweak[number % 3], tweak[(number + 1) % 3], number]
        x = [(x[i] + key[(number + i) % 7] + extra[i]) & MASK for i in range(6)]
        for step in range(4 * number, min(4 * number + 4, 36)):
            for i in (0, 2, 4):
                x[i] = (x[i] + x[i + 1]) & MASK
                x[i + 1] = rol(x[i + 1], rotations[step % 8 * 3 + i // 2]) ^ x[i]
            x[1], x[3], x[5] = x[3], x[5], x[1]
    return x[1]


def half_shabal(m):
    a, c = SECRET[:6], SECRET[14:22]
    b = [(SECRET[6 + i] + m[i]) & MASK for i in range(8)]
    for _ in range(4):
        a[0] ^= 1
        b = [rol(word, 17) for word in b]
        for i in range(24):
            u = 3 * (a[i % 6] ^ 5 * rol(a[(i - 1) % 6], 15) ^ c[(4 - i) % 8])
            a[i % 6] = (u ^ b[(i + 7) % 8] ^ b[(i + 5) % 8] & ~b[(i + 3) % 8] ^ m[i % 8]) & MASK
            b[i % 8] = ~(rol(b[i % 8], 1) ^ a[i % 6]) & MASK
        for i in range(18):
            a[i % 6] = (a[i % 6] + c[(i + 3) % 8]) & MASK
        b, c = c, b
    return c[7]


def check_value(function):
    check = 0
    for _ in range(COOL_TURNS):
        check = (check + function([0x020200C0, check, 0x500000C0, 0] * 2)) & MASK
    return f"{check:08x}"


@pytest.fixture(scope="module")
def rows(quern):
    output = subprocess.check_output([quern, "bench", "--short", "--json"], text=True)
    return {row["function"]: row for row in map(json.loads, output.splitlines())}


def test_short_bench_reports_every_column(rows):
    assert {"half-md4", "sha1", "chacha8", "quern-siphash-ipv6", "quern-chaskey-ipv4"} < set(rows)
    for row in rows.values():
        assert row["hot_cycles"] > 0 and row["chained_cycles"] > 0 and row["cool_cycles"] >= 0
        assert row["code_bytes"] > 100
        assert row["check"] != "00000000"
    assert rows["md5"]["check"] == rows["md5-array"]["check"] == rows["md5-prescheduled"]["check"]


def test_unanalysed_candidates_match_their_definitions(rows, root):
    page = (root / "docs/network-candidates.md").read_text()
    rotations = [int(n) for n in re.findall(r"\d+", re.search(r"^\{.*\}$", page, re.M)[0])]
    tweaked = check_value(lambda x: arx192(x, rotations, *SECRET[6:8]))
    assert rows["arx192-unrolled"]["check"] == rows["arx192-rolled"]["check"] == tweaked
    assert rows["half-shabal"]["check"] == check_value(half_shabal)
