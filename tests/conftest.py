"""Fixtures for every test of the command. docs/testing.md describes the variables."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture(scope="session")
def build_dir():
    return (ROOT / os.environ.get("QUERN_BUILD", "build")).resolve()


@pytest.fixture(scope="session")
def quern(build_dir):
    """The path of the command under test."""
    command = build_dir / "quern"
    if not command.is_file():
        pytest.fail(f"{command} is not built", pytrace=False)
    return command


@pytest.fixture(scope="session")
def sanitizers(build_dir):
    """The build's sanitizers, such as {"address", "undefined"}."""
    for line in (build_dir / "CMakeCache.txt").read_text().splitlines():
        if line.startswith("QUERN_SANITIZE:"):
            return set(filter(None, line.partition("=")[2].split(",")))
    return set()


@pytest.fixture(scope="session")
def shared():
    """The folder of public test files."""
    folder = Path(os.environ.get("QUERN_SHARED_DIR", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip(f"the public test files are not in {folder}")
    return folder
