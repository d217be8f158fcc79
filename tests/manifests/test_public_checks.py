"""Runs the public acceptance scripts, when they are there."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize("script", ["dropin.py", "manifests.py"])
def test_public_check(quern, shared, script):
    path = shared / "checks" / script
    if not path.is_file():
        pytest.skip(f"{path} is not there")
    done = subprocess.run([sys.executable, path, quern], capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0, done.stderr
