"""What `cmake --install`, the Debian package and tools/quickstart deliver."""

import hashlib
import os
import re
import subprocess

import pytest

DROP_INS = "b2sum b3sum md5sum sha1sum sha224sum sha256sum sha384sum sha3sum sha512sum".split()


def manifest_of(tree):
    files = sorted(tree.iterdir())
    return "".join(f"{hashlib.sha256(f.read_bytes()).hexdigest()}  {f}\n" for f in files)


@pytest.fixture(scope="module")
def package(run, prefix, build_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "--config", build_dir / "CPackConfig.cmake", "-B", folder, cwd=folder)
    (deb,) = folder.glob("quern_*.deb")
    return deb


@pytest.fixture(scope="module")
def usr(run, package):
    run("dpkg-deb", "--extract", package, package.parent / "root")
    return package.parent / "root/usr"


def test_nothing_shadows_coreutils(prefix, usr):
    assert os.listdir(prefix / "bin") == os.listdir(usr / "bin") == ["quern"]
    assert all(page.startswith("quern") for page in os.listdir(prefix / "share/man/man1"))


def test_each_drop_in_link_acts_as_its_tool(run, prefix, usr, build_dir):
    installed = "libexec/quern/drop-in"
    for folder in build_dir / "drop-in", prefix / installed, usr / installed:
        assert sorted(os.listdir(folder)) == DROP_INS
        digests = {run(name, input="abc", PATH=folder) for name in DROP_INS}
        assert len(digests) == len(DROP_INS)
        assert hashlib.md5(b"abc").hexdigest() + "  -\n" in digests


def test_the_shared_library_exports_exactly_the_headers(run, prefix, libdir):
    library = libdir / "libquern.so"
    assert "soname: [libquern.so.0]" in run("readelf", "-d", library, LC_ALL="C")
    headers = "".join(path.read_text() for path in (prefix / "include/quern").iterdir())
    declared = re.findall(r"^QUERN_API [^(]*?(quern_\w+)\(", headers, re.M)
    assert sorted(run("nm", "-D", "--defined-only", "-j", library).split()) == sorted(declared)


def test_the_package_hashes_a_tree(run, usr, tree):
    assert run(usr / "bin/quern", "sum", "-r", tree, cwd="/") == manifest_of(tree)


def test_the_package_puts_files_where_debian_looks(run, package, usr):
    modules = run("openssl", "info", "-modulesdir").strip().removeprefix("/usr/")
    digest = run(
        "openssl", "dgst", "-provider", "quern", "-r", "-edonr224", input="abc",
        OPENSSL_MODULES=usr / modules,
    )
    assert digest.startswith("5663c4939520faf6123165a466f25601952ea9e424ddc96befd04094")
    for path in "doc/quern/copyright", "zsh/vendor-completions/_quern", "man/man3/quern_batch.3.gz":
        assert (usr / "share" / path).is_file()
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert "libc6" in depends and "libsqlite3-0" in depends


def test_the_library_alone_needs_no_other_package(run, root, tmp_path):
    run("cmake", "-S", root, "-B", tmp_path, "-DQUERN_CLI=OFF", "-DQUERN_PROVIDER=OFF")
    assert not re.search("sqlite3|libcrypto", (tmp_path / "CMakeCache.txt").read_text(), re.I)


def test_quickstart_refuses_a_missing_folder_before_it_builds(root, tmp_path):
    result = subprocess.run([root / "tools/quickstart", tmp_path / "no"], capture_output=True)
    assert (result.returncode, result.stdout) == (2, b"")
    assert b"is not a folder" in result.stderr
