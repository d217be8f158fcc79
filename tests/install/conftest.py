import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def run():
    """Runs a command that must succeed and gives its output. Upper-case keywords are variables."""

    def run(*command, **keywords):
        variables = {name: str(keywords.pop(name)) for name in list(keywords) if name.isupper()}
        result = subprocess.run(
            command, env={**os.environ, **variables}, capture_output=True, text=True, **keywords
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run


@pytest.fixture(scope="session")
def prefix(run, build_dir, sanitizers, tmp_path_factory):
    """An installation that has been moved since, so nothing may depend on where it was."""
    if sanitizers:
        pytest.skip("a sanitized build is not one to install")
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", build_dir, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="session")
def libdir(prefix):
    return next(prefix.rglob("libquern.a")).parent


@pytest.fixture(scope="session")
def subcommands(run, quern):
    listing = run(quern, "--help").partition("Commands:\n")[2].partition("\n\n")[0]
    names = [line.split()[0] for line in listing.splitlines()]
    assert "sum" in names
    return names


@pytest.fixture
def tree(tmp_path):
    """More files than any kernel has lanes, of many sizes."""
    folder = tmp_path / "tree"
    folder.mkdir()
    for i in range(40):
        (folder / f"file {i:02}").write_bytes(bytes([i]) * i**3 * 3)
    return folder
