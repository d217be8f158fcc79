"""What the tests of zfs, seal, scrub and dedup share."""

import json
import os
import random
import sqlite3
import subprocess
from contextlib import closing

import pytest

STORE = ".quern-seal.db"
BLOCK = 4096
# Long ago, and with every digit in use.
SEALED_AT = 1_600_000_001_234_567_891


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def set_time(path, nanos):
    os.utime(path, ns=(nanos, nanos))


def write(path, data, nanos=SEALED_AT):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    set_time(path, nanos)
    return path


def flip(path, *offsets):
    """An edit, which leaves the size alone."""
    with open(path, "r+b") as file:
        for offset in offsets:
            file.seek(offset)
            byte = file.read(1)[0]
            file.seek(offset)
            file.write(bytes([byte ^ 0x40]))


def rot(path, *offsets):
    before = path.stat().st_mtime_ns
    flip(path, *offsets)
    set_time(path, before)


def sql(store, statement, *args):
    with closing(sqlite3.connect(store)) as db, db:
        return db.execute(statement, args).fetchall()


class Outcome:
    def __init__(self, code, stdout, stderr):
        self.code, self.text, self.errors = code, os.fsdecode(stdout), os.fsdecode(stderr)

    @property
    def records(self):
        return [json.loads(line) for line in self.text.split("\n")[:-1]]

    @property
    def summary(self):
        assert self.records[-1]["summary"]
        return self.records[-1]

    @property
    def found(self):
        """The last word on each path."""
        return {r["path"]: r["status"] for r in self.records if "status" in r}

    def ranges(self, path, status="damaged"):
        (record,) = [r for r in self.records if (r.get("path"), r.get("status")) == (path, status)]
        return [(r["offset"], r["length"]) for r in record["ranges"]]


class Lab:
    """Runs quern on one folder, with JSON output unless asked."""

    def __init__(self, quern, faults, folder, stride):
        self.quern, self.faults = quern, faults
        self.stride = stride  # sweeps of faults try one case in this many
        self.dir = folder / "tree"
        self.copy = folder / "copy"
        self.store = self.dir / STORE
        self.dir.mkdir()

    def start(self, *args, fault=None, as_user=False, **options):
        command = [self.quern, *map(str, args)]
        if as_user and os.geteuid() == 0:
            command = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", *command]
        env = dict(os.environ, **options.pop("env", {}))
        if fault is not None:
            env.update({f"FAULT_{name}": str(value) for name, value in fault.items()})
            env["LD_PRELOAD"] = str(self.faults)
            env["ASAN_OPTIONS"] = env.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        options.setdefault("stdin", subprocess.PIPE)
        return subprocess.Popen(
            command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
        )

    @staticmethod
    def finish(process, data=None):
        stdout, stderr = process.communicate(data, timeout=120)
        assert b"Sanitizer" not in stderr and b"runtime error" not in stderr, stderr
        return Outcome(process.returncode, stdout, stderr)

    def run(self, *args, data=None, **options):
        return self.finish(self.start(*args, **options), data)

    def start_stopped(self, *args, **options):
        """Returns once a read has reached FAULT_STOP. `finish` lets it go on."""
        process = self.start(*args, **options)
        assert process.stderr.readline() == b"paused\n"
        return process

    def seal(self, *args, **options):
        return self.run("seal", "--json", "--block-size", BLOCK, *args, self.dir, **options)

    def scrub(self, *args, **options):
        return self.run("scrub", "--json", *args, self.dir, **options)

    def repair(self, **options):
        return self.scrub("--repair-from", self.copy, **options)

    def sealed(self, **sizes):
        """Makes and seals files of those sizes, with copies. Returns their paths."""
        for name, size in sizes.items():
            write(self.dir / name, noise(size, name))
            write(self.copy / name, noise(size, name))
        assert self.seal().code == 0
        return [self.dir / name for name in sizes]


@pytest.fixture(name="lab")
def lab_fixture(quern, build_dir, tmp_path, sanitizers):
    faults = build_dir / "tests/storage/libstorage_faults.so"
    return Lab(quern, faults, tmp_path.resolve(), stride=5 if sanitizers else 1)
