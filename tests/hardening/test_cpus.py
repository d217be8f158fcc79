"""The release binaries on emulated CPUs, where a wrong feature bit is an illegal instruction."""

import platform
import random
import re
import subprocess

import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 build")

ALGORITHMS = ("md5,sha1,sha256,sha512,sha3-256,blake2b,blake2s,blake2bp,blake2sp,blake3,"
              "skein256,skein512,skein1024,edonr256,edonr512,shabal256").split(",")
ENTRIES = "hash highway update subtree md5-batch md5-update-many md5-final-many".split()


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("cpu", ["qemu64", "Conroe", "Nehalem", "Haswell"])
def test_same_digests_on_older_cpus(quern, tmp_path, cpu):
    rng = random.Random(1)
    for i in range(40):
        (tmp_path / str(i)).write_bytes(rng.randbytes(rng.randrange(2 << i % 17)))
    command = [quern, "sum", "-r", "-a", ",".join(ALGORITHMS), tmp_path]
    here = output(*command)
    assert len(here.splitlines()) == 40 * len(ALGORITHMS)
    assert output("qemu-x86_64", "-cpu", cpu, *command) == here


@pytest.mark.parametrize("entry", ENTRIES)
def test_first_call_takes_the_fast_path(build_dir, tmp_path, entry):
    """QEMU logs each piece of code as it first runs, with its function's name."""
    def kernels_run(*options):
        log = tmp_path / "log"
        output("qemu-x86_64", "-cpu", "Haswell", "-d", "in_asm", "-D", log,
               build_dir / "tests/hardening/first_call", entry, *options)
        return set(re.findall(r"^IN: (\w*avx2\w*)", log.read_text(), re.MULTILINE))

    assert kernels_run()
    assert not kernels_run("portable")
