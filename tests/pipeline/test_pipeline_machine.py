"""What the pipeline learns of the machine, from a mock /sys in a mount namespace of its own."""

import os

import pytest
from trees import KIB, run, write


@pytest.fixture
def counted(build_dir, tmp_path):
    """Hashes some files under a script's /sys, and returns whether the fault counted anything."""
    for index in range(100):
        write(tmp_path / "tree" / str(index), KIB)
    if run("unshare", "-rm", "mount", "-t", "tmpfs", "none", "/sys").returncode != 0:
        pytest.skip("mount namespaces are not allowed here")

    def start(script, env, **options):
        result = run("unshare", "-rm", "sh", "-ec",
                     f'mount -t tmpfs none /sys; cd /sys; {script}; exec "$@"', "sh",
                     build_dir / "tests/pipeline/faulty_sum", "sum", "-r", tmp_path / "tree",
                     env=env | {"FAULT_LOG": str(tmp_path / "log")}, **options)
        assert (result.returncode, result.stderr, result.stdout.count("\n")) == (0, "", 100)
        return int((tmp_path / "log").read_text()) > 0
    return start


@pytest.mark.parametrize("limit, cpus, wants_threads", [
    ("max 100000", 2, True), ("150000 100000", 2, True), ("100000 100000", 2, False),
    ("max 100000", 1, False),
])
def test_threads_follow_the_quota_and_the_affinity(counted, limit, cpus, wants_threads):
    allowed = sorted(os.sched_getaffinity(0))[:cpus]
    if len(allowed) < cpus:
        pytest.skip("this machine has one CPU")
    quota, period = limit.replace("max", "-1").split()
    script = (f"mkdir -p fs/cgroup/cpu; cd fs/cgroup; echo {limit} >cpu.max; "
              f"echo {quota} >cpu/cpu.cfs_quota_us; echo {period} >cpu/cpu.cfs_period_us")
    assert counted(script, {"FAULT_THREAD": "1"},
                   preexec_fn=lambda: os.sched_setaffinity(0, allowed)) == wants_threads


@pytest.mark.parametrize("device, below, spins", [
    ("ata/sda", None, True), ("ata/sda/sda1", None, True), ("pci/nvme0n1", None, False),
    ("virtio1/vda", None, False), ("virtual/dm-0", "sda", True), ("virtual/dm-0", "vda", False),
])
def test_which_disks_spin(counted, tmp_path, device, below, spins):
    number = tmp_path.stat().st_dev
    script = "mkdir -p dev/block class/block ata/sda/sda1 virtual/dm-0/slaves"
    for disk, claim in ("ata/sda", 1), ("pci/nvme0n1", 0), ("virtio1/vda", 1), ("virtual/dm-0", 1):
        script += (f"; mkdir -p {disk}/queue; echo {claim} >{disk}/queue/rotational"
                   f"; ln -s /sys/{disk} class/block")
    script += f"; ln -s /sys/{device} dev/block/{os.major(number)}:{os.minor(number)}"
    script += f"; touch {device}/slaves/{below}" if below else ""
    assert counted(script, {"FAULT_REAL_DISK": "1"}) == spins
