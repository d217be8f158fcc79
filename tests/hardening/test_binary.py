"""What the built libraries import, export and execute."""

import ctypes
import hashlib
import re
import subprocess

import pytest

MEMORY_FUNCTIONS = {"memcpy", "memmove", "memset", "memcmp"}
WIDE_REGISTER = re.compile(r"%[yz]mm")
# Only the first sixteen registers have halves that SSE code must wait for.
WRITES_UPPER_HALF = re.compile(r"%[yz]mm(\d|1[0-5])(\{.*)?$")


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def symbols(path, *options):
    """Each symbol's name, with its type as nm gives it."""
    rows = map(str.split, output("llvm-nm", "--portability", *options, path).splitlines())
    return {row[0]: row[1] for row in rows if len(row) > 1}


@pytest.fixture(scope="module")
def static(build_dir):
    return build_dir / "libquern.a"


@pytest.fixture(scope="module")
def dynamic(build_dir):
    return build_dir / "libquern.so"


def test_imports(static, build_dir):
    lines = output("llvm-nm", "--undefined-only", "--print-file-name", static).splitlines()
    if "-ffreestanding" not in (build_dir / "CMakeCache.txt").read_text():
        # That file is the network part's way to the system's entropy.
        lines = [line for line in lines if ":hosted.c.o:" not in line]
    imports = {line.split()[-1] for line in lines if " U " in line}
    imports -= {"_GLOBAL_OFFSET_TABLE_", *symbols(static, "--defined-only")}
    # ARM's ABI has its own names for the same functions.
    imports = {re.sub(r"^__aeabi_(mem[a-z]+)\d?$", r"\1", name.replace("memclr", "memset"))
               for name in imports}
    assert imports and imports <= MEMORY_FUNCTIONS


def test_global_symbols_have_the_prefix(static):
    names = symbols(static, "--defined-only", "--extern-only")
    assert "quern_batch" in names
    assert [name for name in names if not name.startswith("quern_")] == []


def test_exports_are_the_public_functions(dynamic, root):
    headers = "".join(path.read_text() for path in (root / "include/quern").glob("*.h"))
    declared = re.findall(r"^QUERN_API\s[^(;]*?(\w+)\(", headers, re.MULTILINE)
    assert set(symbols(dynamic, "--dynamic", "--defined-only")) == set(declared)


def test_no_ifunc_or_constructor(static):
    assert "i" not in symbols(static, "--defined-only").values()
    sections = output("readelf", "--sections", "--wide", static)
    assert ".text" in sections
    assert not re.search(r"\.(init_array|fini_array|ctors|dtors)", sections)


def test_needs_only_libc(dynamic):
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", output("readelf", "--dynamic", dynamic))
    assert needed == ["libc.so.6"]


def test_no_segment_is_writable_and_executable(dynamic, quern):
    for path in dynamic, quern:
        segments = output("readelf", "--segments", "--wide", path)
        assert re.search(r"GNU_STACK .* RW ", segments)
        assert " RWE " not in segments


def test_first_call_after_dlopen(dynamic):
    library = ctypes.CDLL(str(dynamic))
    library.quern_alg_find.restype = ctypes.c_void_p
    digest = ctypes.create_string_buffer(32)
    algorithm = ctypes.c_void_p(library.quern_alg_find(b"sha256"))
    assert library.quern_hash(algorithm, digest, b"abc", ctypes.c_size_t(3)) == 32
    assert digest.raw == hashlib.sha256(b"abc").digest()


@pytest.fixture(scope="module")
def functions(dynamic):
    """A (name, {address: instruction}) pair for each function."""
    if "X86-64" not in output("readelf", "--file-header", dynamic):
        pytest.skip("the build is not for x86-64")
    listing = output("objdump", "--disassemble", "--no-show-raw-insn", "-j", ".text", dynamic)
    parts = re.split(r"^\w+ <(.+)>:$", listing, flags=re.MULTILINE)
    return [(name, dict(re.findall(r"^ *(\w+):\t([^#\n]*[^#\s])", body, re.MULTILINE)))
            for name, body in zip(parts[1::2], parts[2::2])]


def returns_dirty(code):
    """Whether some path leads from a wide write to a return, with no vzeroupper on the way."""
    following = dict(zip(code, list(code)[1:]))
    pending = [address for address, text in code.items() if WRITES_UPPER_HALF.search(text)]
    seen = set()
    while pending:
        address = pending.pop()
        if address in seen or address not in code:
            continue
        seen.add(address)
        operation, *operands = code[address].split()
        if operation == "ret":
            return True
        if operation.startswith("j"):
            pending.append(operands[0])
        if operation not in ("jmp", "vzeroupper", "vzeroall"):
            pending.append(following.get(address))
    return False


def test_a_dirty_return_is_noticed():
    code = {"0": "vpxor %ymm1,%ymm2,%ymm3", "4": "je 9 <f+9>", "6": "vzeroupper", "9": "ret"}
    assert returns_dirty(code)
    assert not returns_dirty({**code, "4": "je 6 <f+6>"})


def test_avx_code_clears_the_upper_halves(functions):
    assert any("vzeroupper" in code.values() for _, code in functions)
    assert [name for name, code in functions if returns_dirty(code)] == []


def test_sha_instructions_keep_away_from_wide_registers(functions):
    texts = [(name, "\n".join(code.values())) for name, code in functions]
    with_sha = [(name, text) for name, text in texts if re.search(r"sha(1|256)rnds", text)]
    assert with_sha
    assert [name for name, text in with_sha if WIDE_REGISTER.search(text)] == []
