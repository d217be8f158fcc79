"""lwIP with Quern's ISNs against Linux, each test in a network namespace of its own."""

import ctypes
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# The PID namespace ends whatever a scenario leaves running.
UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child"]
SCENARIOS = Path(__file__).with_name("lwip_scenarios.py")
TICK_NS = 256

Entropy = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)


@pytest.fixture(scope="module")
def scenario(build_dir):
    if not (build_dir / "lwip-server").exists():
        pytest.skip("the lwIP programs are not in this build")
    for tool in ("unshare", "ip", "curl"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    probe = [*UNSHARE, "ip", "tuntap", "add", "probe", "mode", "tun"]
    result = subprocess.run(probe, capture_output=True, text=True)
    if result.returncode:
        pytest.skip(f"no privilege for a namespace with a TUN device: {result.stderr.strip()}")

    def run(name, program, *args):
        command = [*UNSHARE, sys.executable, SCENARIOS, name, build_dir / program, *args]
        return json.loads(subprocess.check_output(command, timeout=120))

    return run


def isn_under_known_entropy(build_dir, tuple_bytes, now_ns):
    library = ctypes.CDLL(str(build_dir / "libquern.so"))
    entropy = Entropy(lambda _, out, size: ctypes.memset(out, 0x5A, size) and 0)
    config = (ctypes.c_void_p * 8)(ctypes.cast(entropy, ctypes.c_void_p))
    net = (ctypes.c_uint64 * (library.quern_net_size() // 8))()
    assert library.quern_net_init(net, config) == 0
    call = library.quern_tcp_seq4 if len(tuple_bytes) == 12 else library.quern_tcp_seq6
    seq = (ctypes.c_uint32 * 2)()
    assert call(net, seq, tuple_bytes, ctypes.c_size_t(1), ctypes.c_uint64(now_ns)) == 0
    return seq[0]


@pytest.mark.parametrize("version", "46")
def test_syn_ack_carries_our_isn(scenario, build_dir, version):
    seen = scenario("fetch", "tests/net/lwip_known_server", version)
    syn_ack = next(segment for segment in seen["segments"] if segment["flags"] == "SA")
    assert seen["page"] == f"ISN {syn_ack['seq']}\n"
    earliest = isn_under_known_entropy(build_dir, bytes.fromhex(syn_ack["tuple"]), seen["before"])
    assert (syn_ack["seq"] - earliest) % 2**32 <= (seen["after"] - seen["before"]) // TICK_NS + 1


def test_example_server_runs(scenario):
    assert scenario("fetch", "lwip-server", "4")["page"].startswith("ISN ")


def first_exchange(attempt):
    syn, reply = attempt["segments"][:2]
    assert syn["flags"] == "S"
    return syn, reply


@pytest.mark.parametrize("version", "46")
def test_linux_accepts_a_reconnect_across_each_rekey(scenario, version):
    """Twenty rekeys also take the four-bit count round its wrap."""
    attempts = scenario("reconnect", "tests/net/lwip_client", version, *"k" * 20)
    jumps = []
    for earlier, later in zip(attempts, attempts[1:]):
        old_syn, _ = first_exchange(earlier)
        syn, reply = first_exchange(later)
        assert later["time_wait"] and syn["tuple"] == old_syn["tuple"]
        assert reply["flags"] == "SA"
        jumps.append((syn["seq"] - old_syn["seq"]) % 2**32)
    assert sum(jumps) > 19 * 2**28


def test_linux_refuses_an_isn_that_steps_back(scenario):
    """The control: the test above would notice a rekey that broke the order."""
    _, attempt = scenario("reconnect", "tests/net/lwip_client", "4", "b")
    assert attempt["time_wait"]
    assert first_exchange(attempt)[1]["flags"] == "A"
