"""Programs built against Quern: the examples, through each way of finding the library."""

import hashlib
import os
import shlex
import shutil
import sys

import pytest


def check_hash_files(run, program, tree, **variables):
    files = sorted(tree.iterdir())
    want = "".join(f"{hashlib.sha3_256(f.read_bytes()).hexdigest()}  {f}\n" for f in files)
    assert run(program, "sha3-256", *files, **variables) == want


@pytest.fixture(scope="module")
def flags(run, libdir):
    text = run("pkg-config", "--cflags", "--libs", "quern", PKG_CONFIG_LIBDIR=libdir / "pkgconfig")
    return shlex.split(text)


@pytest.fixture(scope="module")
def examples(run, prefix, tmp_path_factory):
    """The installed examples, built through find_package."""
    folder = tmp_path_factory.mktemp("examples")
    source = prefix / "share/doc/quern/examples"
    run("cmake", "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", folder)
    return folder


@pytest.mark.parametrize("linking", [[], ["-static"]], ids=["shared", "static"])
def test_pkg_config(run, root, flags, libdir, tree, tmp_path, linking):
    run("cc", root / "examples/hash_files.c", "-o", tmp_path / "program", *linking, *flags)
    check_hash_files(run, tmp_path / "program", tree, LD_LIBRARY_PATH=libdir)


def test_every_header_links_from_cpp(run, flags, libdir, tmp_path):
    source = """
        #include <quern/net.h>
        #include <quern/quern.h>
        #include <quern/zfs.h>
        int main() {
            return quern_ctx_size() != sizeof(quern_ctx) || quern_net_size() != sizeof(quern_net) ||
                   quern_zfs_size() != sizeof(quern_zfs);
        }
    """
    strict = ["-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Wold-style-cast", "-Werror"]
    run("c++", *strict, "-xc++", "-", "-o", tmp_path / "program", *flags, input=source)
    run(tmp_path / "program", LD_LIBRARY_PATH=libdir)


def test_find_package(run, examples, tree):
    assert "libquern.so.0" in run("readelf", "-d", examples / "hash_files")
    check_hash_files(run, examples / "hash_files", tree)


def test_fetch_content(run, root, tree, tmp_path):
    origin = tmp_path / "origin"
    for folder in "cmake", "include", "src":
        shutil.copytree(root / folder, origin / folder)
    shutil.copy(root / "CMakeLists.txt", origin)
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in "init -b main", "add .", "commit -m test":
        run(*git, *step.split(), GIT_CONFIG_GLOBAL=os.devnull)

    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(user C)
        include(FetchContent)
        FetchContent_Declare(quern GIT_REPOSITORY {origin.as_uri()} GIT_TAG main)
        FetchContent_MakeAvailable(quern)
        add_executable(program {root}/examples/hash_files.c)
        target_link_libraries(program PRIVATE quern::quern)
        install(TARGETS program)
    """)
    build = tmp_path / "build"
    run("cmake", "-S", tmp_path, "-B", build, "-DQUERN_VECTORS=OFF")
    run("cmake", "--build", build, "-j", "2")
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    installed = [path for path in (tmp_path / "prefix").rglob("*") if path.is_file()]
    assert installed == [tmp_path / "prefix/bin/program"]
    check_hash_files(run, installed[0], tree)


def test_zfs_example(run, examples, tmp_path):
    (tmp_path / "salt").write_bytes(bytes(32))
    blocks = [f"{i:04}" * 1024 for i in range(70)] + ["short" * 100]
    printed = run(examples / "zfs_blocks", "sha256", tmp_path / "salt", input="".join(blocks))
    want = [hashlib.sha256(block.encode()).hexdigest() for block in blocks]
    assert printed.replace(":", "").split() == want


def test_isn_example(run, examples):
    rows = [line.split() for _ in range(2) for line in run(examples / "tcp_isn").splitlines()[1:]]
    assert len({now for _, now, _ in rows}) == 8
    for _, now, later in rows:
        assert 0 < (int(later) - int(now)) % 2**32 < 2**31


def test_ctypes_example(run, root, libdir):
    lines = ["x\0" * i for i in range(100)]
    printed = run(
        sys.executable, root / "examples/batch.py", "blake2b", input="\n".join(lines),
        LD_LIBRARY_PATH=libdir,
    )
    assert printed.split() == [hashlib.blake2b(line.encode()).hexdigest() for line in lines]
