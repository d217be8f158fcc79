"""The benchmark's files. They are made once, with seeded sizes, and kept for later runs."""

import math
import os
import random
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

KIB = 1 << 10
MIB = 1 << 20
HOME = Path(os.environ.get("QUERN_BENCH_DATA", Path(tempfile.gettempdir()) / "quern-bench-data"))
REAL_TREE = Path(os.environ.get("QUERN_BENCH_TREE", "/usr/share"))


def write_file(path: Path, size: int, noise: bytes, rng: random.Random) -> None:
    with path.open("wb", buffering=0) as file:
        while size > 0:
            start = rng.randrange(len(noise) - MIB)
            size -= file.write(memoryview(noise)[start:start + min(size, MIB)])


def write_tree(root: Path, count: int, per_folder: int, suffix: str,
               draw_size: Callable[[random.Random], float]) -> None:
    rng = random.Random(count)
    noise = rng.randbytes(8 * MIB)
    folders = [root]
    root.mkdir()
    for index in range(count):
        if rng.randrange(per_folder) == 0:
            folders.append(rng.choice(folders[:len(folders) // 4 + 1]) / f"folder{len(folders)}")
            folders[-1].mkdir()
        name = f"{rng.getrandbits(24):06x}_{index}{suffix}"
        write_file(folders[-1] / name, int(draw_size(rng)), noise, rng)


def spread(median: int, sigma: float, most: int) -> Callable[[random.Random], float]:
    """Log-normal, as real files' sizes roughly are."""
    def draw(rng: random.Random) -> float:
        while (size := rng.lognormvariate(math.log(median), sigma)) > most:
            pass
        return size
    return draw


def write_one(path: Path, size: int) -> None:
    rng = random.Random(size)
    write_file(path, size, rng.randbytes(8 * MIB), rng)


def link_ten_times(root: Path, name: str) -> None:
    for copy in range(10):
        shutil.copytree(path_of(name), root / str(copy), copy_function=os.link)


MAKERS: dict[str, Callable[[Path], None]] = {
    "tiny": lambda path: write_one(path, 100),
    "big": lambda path: write_one(path, 300 * MIB),
    "source": lambda path: write_tree(path, 30000, 14, ".c", spread(4 * KIB, 1.4, 2 * MIB)),
    "home": lambda path: write_tree(path, 3000, 20, ".dat", spread(24 * KIB, 2.5, 40 * MIB)),
    "photos": lambda path: write_tree(path, 250, 50, ".jpg", lambda rng: rng.uniform(2, 5) * MIB),
    "few": lambda path: write_tree(path, 4, 50, ".mov", lambda rng: rng.uniform(58, 62) * MIB),
    "big x10": lambda path: write_one(path, 3000 * MIB),
    "source x10": lambda path: link_ten_times(path, "source"),
    "photos x10": lambda path: link_ten_times(path, "photos"),
}


def path_of(name: str) -> Path:
    if name == "real":
        return REAL_TREE
    path = HOME / name.replace(" ", "-")
    if not path.exists():
        HOME.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=HOME) as scratch:
            draft = Path(scratch) / "draft"
            MAKERS[name](draft)
            draft.rename(path)
        os.sync()  # write-back would disturb the timings, and dirty pages cannot be evicted
    return path


def files_of(path: Path) -> list[str]:
    if path.is_file():
        return [str(path)]
    found = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    return sorted(name for name in found if os.path.isfile(name) and not os.path.islink(name))


def evict(files: list[str]) -> None:
    """Drops the files' contents from the page cache. Folders and inodes stay cached."""
    for name in files:
        descriptor = os.open(name, os.O_RDONLY)
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
        os.close(descriptor)
