"""Files for the pipeline's tests, and their digests by hashlib."""

import hashlib
import os
import random
import subprocess

KIB = 1 << 10
MIB = 1 << 20

# Each side of every size at which the pipeline changes its way of reading.
EDGES = [size + step for size in (1, 64, 4 * KIB, *(32 * KIB << shift for shift in range(6)))
         for step in (-1, 0, 1)]


def write(path, size):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(random.Random(size).randbytes(size))
    return path


def make_tree(root):
    """Returns the paths, relative to the root's parent and in byte order."""
    rng = random.Random(1)
    sizes = EDGES + [10 * MIB + 1] + [rng.randrange(100 * KIB, 300 * KIB) for _ in range(40)]
    sizes += [rng.randrange(6000) for _ in range(300)]
    paths = [write(root / f"d{rng.randrange(9)}" / f"f{i}", size) for i, size in enumerate(sizes)]
    return sorted(str(path.relative_to(root.parent)) for path in paths)


def line(folder, name, alg="sha256"):
    return f"{hashlib.new(alg, (folder / name).read_bytes()).hexdigest()}  {name}\n"


def lines(folder, names, alg="sha256"):
    return "".join(line(folder, name, alg) for name in names)


def run(*command, env=None, **options):
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options.setdefault("stdout", subprocess.PIPE)
    result = subprocess.run([str(word) for word in command], stderr=subprocess.PIPE, timeout=120,
                            env=os.environ | (env or {}), **options)
    result.stdout = os.fsdecode(result.stdout or b"")
    result.stderr = os.fsdecode(result.stderr)
    return result


def output(*command, **options):
    result = run(*command, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout
