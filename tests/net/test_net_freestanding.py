"""src/net with no C library and no vector state, as kernels and firmware build it."""

import platform
import shutil
import subprocess

import pytest

FLAGS = "-std=c11 -Wall -Wextra -Werror -ffreestanding -fno-stack-protector -fno-pie".split()
NO_VECTORS = "-mgeneral-regs-only"
ISN_CALLS = ["net_init", "net_rekey", "net_prehash6", "tcp_seq4", "tcp_seq6"]


def run(folder, *command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.check_output(command, cwd=folder, text=True)


def build(root, folder, compiler):
    """Returns the objects, having checked that together they import nothing."""
    sources = [path for path in (root / "src/net").glob("*.c") if path.name != "hosted.c"]
    flags = [f"-I{root}/include", f"-I{root}/src", "-ffunction-sections", "-fdata-sections"]
    run(folder, *compiler, *FLAGS, *flags, "-c", *sources)
    objects = list(folder.glob("*.o"))
    run(folder, "ld.lld", "-r", *objects, "-o", "whole")
    assert run(folder, "nm", "--undefined-only", "whole") == ""
    assert "quern_cookie_check6" in run(folder, "nm", "--defined-only", "whole")
    return objects


@pytest.mark.parametrize(
    "triple, flags, emulator",
    [
        ("x86_64-linux-gnu", ["-O2", "-mno-red-zone"], "qemu-x86_64"),
        ("i686-linux-gnu", ["-O2"], "qemu-i386"),
        ("aarch64-linux-gnu", ["-O2", "-mno-outline-atomics"], "qemu-aarch64"),
        ("arm-linux-gnueabihf", ["-Os"], "qemu-arm"),
    ],
)
def test_imports_nothing_and_follows_the_formulas(root, tmp_path, triple, flags, emulator):
    compiler = f"{triple}-gcc"
    objects = build(root, tmp_path, [compiler, NO_VECTORS, *flags])
    sources = [f"tests/net/{name}.c" for name in ("formulas", "fixture", "model")]
    sources += [f"tests/support/{name}.c" for name in ("check", "guard", "hex")]
    sources += ["src/base/cpu.c", "-Dquern_cpu_allow=quern_cpu_set_allowed"]
    options = "-static -D_GNU_SOURCE -Iinclude -Isrc -Itests"
    program = tmp_path / "formulas"
    run(root, compiler, *options.split(), *sources, *objects, "-o", program)
    launcher = [] if triple.startswith(platform.machine()) else [emulator]
    assert "kernel chaskey" in run(root, *launcher, program)


@pytest.mark.parametrize(
    "compiler",
    [
        f"arm-linux-gnueabihf-gcc -mcpu=cortex-m3 -mthumb -mfloat-abi=soft {NO_VECTORS}",
        "clang --target=thumbv7m-none-eabi -mfloat-abi=soft",
    ],
    ids=["gcc", "clang"],
)
def test_isn_fits_in_4_kib_of_cortex_m_code(root, tmp_path, compiler):
    objects = build(root, tmp_path, [*compiler.split(), "-Os"])
    roots = [f"--undefined=quern_{name}" for name in ISN_CALLS]
    image = tmp_path / "isn.elf"
    run(root, "ld.lld", "--gc-sections", "--entry=quern_net_init", *roots, *objects, "-o", image)
    assert "quern_net_chaskey" in run(root, "nm", image)
    text, data, bss = map(int, run(root, "size", image).splitlines()[1].split()[:3])
    print(f"{text} bytes of code and constants")
    assert text <= 4096
    assert data == bss == 0


def test_header_is_valid_cxx(root):
    flags = "-std=c++11 -Wall -Wextra -Wpedantic -Werror -Iinclude -fsyntax-only -x c++"
    assert run(root, "clang", *flags.split(), "include/quern/net.h") == ""
