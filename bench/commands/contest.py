"""Running commands against each other, and comparing their digests."""

import os
import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

CORES = len(os.sched_getaffinity(0))

PEERS = {
    "md5": ["md5sum", "rhash --md5", "openssl dgst -r -md5"],
    "sha1": ["sha1sum", "rhash --sha1", "openssl dgst -r -sha1"],
    "sha224": ["sha224sum", "rhash --sha224", "openssl dgst -r -sha224"],
    "sha256": ["sha256sum", "rhash --sha256", "openssl dgst -r -sha256"],
    "sha384": ["sha384sum", "rhash --sha384", "openssl dgst -r -sha384"],
    "sha512": ["sha512sum", "rhash --sha512", "openssl dgst -r -sha512"],
    "sha3-256": ["rhash --sha3-256", "openssl dgst -r -sha3-256"],
    "blake2b": ["b2sum", "rhash --blake2b", "openssl dgst -r -blake2b512"],
    "blake3": ["b3sum", "b3sum --num-threads 1", "b3sum --num-threads 1 --no-mmap"],
    "md5+sha1+sha256": ["rhash --md5 --sha1 --sha256 --bsd"],
}

DIGEST = re.compile(rb"^\\?([0-9a-f]{32,}) |= ([0-9a-f]{32,})$", re.MULTILINE)


@dataclass
class Runner:
    name: str
    script: str
    seconds: float = float("inf")
    output: bytes = field(default=b"", repr=False)

    def run(self) -> None:
        with tempfile.TemporaryFile("a+b") as output:
            start = time.perf_counter()
            subprocess.run(self.script, shell=True, check=True, stdout=output,
                           stdin=subprocess.DEVNULL)
            self.seconds = min(self.seconds, time.perf_counter() - start)
            output.seek(0)
            self.output = output.read()

    def digests(self) -> list[bytes]:
        return sorted(first or second for first, second in DIGEST.findall(self.output))


def peer_runners(alg: str, path: Path, file_count: int, piped: bool = False) -> list[Runner]:
    """Each peer on every core. Batches are small enough to share the work out evenly."""
    name = shlex.quote(str(path))
    runners = []
    for peer in PEERS[alg]:
        if piped:
            script = f"cat {name} | {peer} -"
        elif path.is_file():
            script = f"exec {peer} {name}"
        else:
            batch = max(1, file_count // (CORES * 8))
            script = f"find {name} -type f -print0 | xargs -0 -P {CORES} -n {batch} {peer}"
        runners.append(Runner(peer.split()[0], script))
    return runners


def race(ours: list[Runner], peers: list[Runner], rounds: int,
         prepare: Callable[[], None] = lambda: None) -> Runner:
    """Interleaves the runs, and returns the best peer. One far behind runs only once."""
    for _ in range(rounds):
        best = min(peer.seconds for peer in peers)
        for runner in ours + [peer for peer in peers if peer.seconds <= best * 1.1]:
            prepare()
            runner.run()
    return min(peers, key=lambda peer: peer.seconds)


def compare_digests(ours: Runner, peers: list[Runner]) -> None:
    """Parallel runs of openssl tear each other's lines, so the first peer is the reference."""
    if not ours.digests() or ours.digests() != peers[0].digests():
        raise SystemExit(f"the digests differ:\n  {ours.script}\n  {peers[0].script}")


def peak_mib(script: str) -> float:
    """GNU time is small enough not to count itself, which Python would."""
    result = subprocess.run(["time", "-f", "%M", "sh", "-c", script], check=True, text=True,
                            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return int(result.stderr.split()[-1]) / 1024
