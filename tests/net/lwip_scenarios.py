"""The part of test_net_lwip.py that runs inside a new network namespace. Prints JSON."""

import json
import socket
import struct
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

DEVICE = "quern0"
LINUX = {"4": "192.0.2.1", "6": "2001:db8::1"}
URLS = {"4": "http://192.0.2.2/", "6": "http://[2001:db8::2]/"}
SERVER_PORT = 8080
ETH_P_ALL = 3
TIME_WAIT = "06"


def ip(command):
    return subprocess.check_output(["ip", *command.split()], text=True)


def make_device():
    if ip("-o address"):
        sys.exit("this namespace has addresses, so it is not a new one")
    ip(f"tuntap add {DEVICE} mode tun")
    ip(f"address add {LINUX['4']}/24 dev {DEVICE}")
    ip(f"address add {LINUX['6']}/64 dev {DEVICE} nodad")
    ip(f"link set {DEVICE} up")


@contextmanager
def running(program):
    """Yields the process once Linux can send to it, and a socket that sees the device's packets."""
    with socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(ETH_P_ALL)) as tap:
        tap.bind((DEVICE, ETH_P_ALL))
        tap.setblocking(False)
        with subprocess.Popen(
            [program, DEVICE], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as process:
            try:
                assert process.stdout.readline()
                while "state DOWN" in ip(f"link show {DEVICE}"):
                    time.sleep(0.01)
                yield process, tap
            finally:
                process.kill()


def segments(tap):
    """The TCP segments since the last call. Each tuple is as its sender sees it."""
    found = []
    while True:
        try:
            packet = tap.recv(2048)
        except BlockingIOError:
            return found
        if packet[0] >> 4 == 4:
            protocol, addresses, tcp = packet[9], packet[12:20], packet[(packet[0] & 15) * 4:]
        else:
            protocol, addresses, tcp = packet[6], packet[8:40], packet[40:]
        if protocol == socket.IPPROTO_TCP:
            flags = "".join(name for bit, name in enumerate("FSRPA") if tcp[13] >> bit & 1)
            (seq,) = struct.unpack("!I", tcp[4:8])
            found.append({"tuple": (addresses + tcp[:4]).hex(), "seq": seq, "flags": flags})


def fetch(program, version):
    with running(program) as (_, tap):
        before = time.monotonic_ns()
        curl = ["curl", "-q", "--noproxy", "*", "-gsS", "--max-time", "60", URLS[version]]
        page = subprocess.check_output(curl, text=True)
        after = time.monotonic_ns()
        return {"page": page, "before": before, "after": after, "segments": segments(tap)}


def in_time_wait(version):
    table = Path("/proc/net/tcp" if version == "4" else "/proc/net/tcp6").read_text()
    return any(line.split()[3] == TIME_WAIT for line in table.splitlines()[1:])


def reconnect(program, version, *commands):
    """Connects once, and then again after each command. Linux always closes first."""
    family = socket.AF_INET if version == "4" else socket.AF_INET6
    attempts = []
    with running(program) as (client, tap):
        with socket.create_server((LINUX[version], SERVER_PORT), family=family) as server:
            server.settimeout(60)
            for command in ["", *commands]:
                waiting = in_time_wait(version)
                client.stdin.write((command + version).encode())
                server.accept()[0].close()
                assert client.stdout.readline() == b"closed\n"
                attempts.append({"time_wait": waiting, "segments": segments(tap)})
    return attempts


if __name__ == "__main__":
    make_device()
    print(json.dumps({"fetch": fetch, "reconnect": reconnect}[sys.argv[1]](*sys.argv[2:])))
