"""Sharded runs under real launchers, on this machine alone, as docs/cluster.md gives them."""

import os
import subprocess

import pytest

NODES = 3
FILES = 90
# mpirun listens on every address and looks for X servers. It gets a network of its own, with
# loopback alone, and no search for graphics cards.
ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && "$@"', "sh"]
MPIRUN = ISOLATED + f"""
    env HWLOC_COMPONENTS=-gl,-opencl
    mpirun --allow-run-as-root --host localhost:{NODES} -n {NODES} --oversubscribe --bind-to none
    --mca plm isolated --mca oob_tcp_if_include lo --mca btl self,vader
    --mca odls_base_sigkill_timeout 0
""".split()
PARALLEL = ["parallel", "--will-cite", "--plain"]
SHARDS = [str(k) for k in range(1, NODES + 1)]
LISTS = [f"SUMS.{k}" for k in SHARDS]


@pytest.fixture(scope="module")
def can_isolate():
    return subprocess.run([*ISOLATED, "true"], capture_output=True).returncode == 0


@pytest.fixture
def run(tmp_path, can_isolate):
    """Runs a command beside a folder named archive, and checks its exit status."""
    for i in range(FILES):
        folder = tmp_path / "archive" / f"year {i % 4}"
        folder.mkdir(parents=True, exist_ok=True)
        name = ["plain", "new\nline", "back\\slash", os.fsdecode(b"\xff")][i % 5 % 4]
        (folder / f"{name}{i}").write_bytes(bytes([i]) * (1 + i * i))
    launchers = ("OMPI_", "PMI", "SLURM_")
    outside = {key: value for key, value in os.environ.items() if not key.startswith(launchers)}

    def run(*command, status=0, stdin=b"", **variables):
        if "mpirun" in command and not can_isolate:
            pytest.skip("mpirun is tested in a network namespace, which this user cannot make")
        environment = {**outside, "HOME": str(tmp_path), **variables}
        result = subprocess.run(
            command, cwd=tmp_path, env=environment, input=stdin, capture_output=True, timeout=120
        )
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(params=["mpirun", "parallel", "srun's variables"])
def on_every_node(request, run, quern, tmp_path):
    """Runs a subcommand once for each shard."""

    def launch(subcommand, *args):
        if request.param == "mpirun":
            # mpirun would mix the ranks' output in the middle of lines.
            apart = ["sh", "-c", '"$@" >rank.$OMPI_COMM_WORLD_RANK', "sh"]
            run(*MPIRUN, *apart, quern, subcommand, "--shard", "auto", *args)
            return b"".join(path.read_bytes() for path in tmp_path.glob("rank.*"))
        if request.param == "parallel":
            command = [quern, subcommand, "--shard", f"{{}}/{NODES}", *args]
            return run(*PARALLEL, "--quote", *command, ":::", *SHARDS).stdout
        return b"".join(
            run(
                quern, subcommand, "--shard", "auto", *args,
                SLURM_PROCID=str(rank), SLURM_STEP_NUM_TASKS=str(NODES),
            ).stdout
            for rank in range(NODES)
        )

    return launch


@pytest.fixture
def shares(run, quern, tmp_path):
    """The lines of each list that a run under mpirun wrote."""
    run(*MPIRUN, quern, "sum", "-r", "--shard", "auto", "-o", "SUMS.{}", "archive")
    return read_lists(tmp_path)


def read_lists(folder):
    return [(folder / name).read_bytes().splitlines() for name in LISTS]


def test_the_union_equals_a_single_run(run, quern, on_every_node, tmp_path):
    on_every_node("sum", "-r", "-o", "SUMS.{}", "archive")
    single = run(quern, "sum", "-r", "archive").stdout.splitlines()
    assert len(single) == FILES
    lists = read_lists(tmp_path)
    assert sorted(sum(lists, [])) == sorted(single)
    for k, lines in zip(SHARDS, lists):
        assert len(lines) > FILES / NODES / 2
        by_hand = run(quern, "sum", "-r", "--shard", f"{k}/{NODES}", "archive")
        assert lines == by_hand.stdout.splitlines()


def test_a_sharded_check_covers_each_file_once(run, quern, shares, on_every_node):
    single = run(quern, "check", *LISTS).stdout.splitlines()
    assert len(single) == FILES
    assert sorted(on_every_node("check", *LISTS).splitlines()) == sorted(single)


def test_an_audit_notices_a_missing_shard(run, quern, shares):
    run(quern, "check", "-q", "--audit", "archive", *LISTS)
    audit = ["check", "-q", "--audit", "archive", LISTS[0], LISTS[2]]
    result = run(quern, *audit, status=1)
    assert result.stdout.count(b": ADDED\n") == len(shares[1])
    assert f"2/{NODES}".encode() in result.stderr
    run(*MPIRUN, quern, *audit, "--shard", "auto", status=1)


def test_damage_on_one_node_fails_the_job(run, quern, shares, tmp_path):
    (tmp_path / "archive/year 0/plain0").write_bytes(b"x")
    by_mpirun = run(*MPIRUN, quern, "check", "-q", "--shard", "auto", *LISTS, status=1)
    command = [quern, "check", "-q", "--shard", f"{{}}/{NODES}", *LISTS]
    by_parallel = run(*PARALLEL, "--quote", *command, ":::", *SHARDS, status=1)
    assert by_mpirun.stdout == by_parallel.stdout == b"archive/year 0/plain0: FAILED\n"


def test_an_update_keeps_old_files_in_their_shares(run, quern, shares, tmp_path):
    (tmp_path / "archive/a new file").write_bytes(b"new")
    run(*MPIRUN, quern, "sum", "-r", "--shard", "auto", "--update", "SUMS.{}", "archive")
    updated = read_lists(tmp_path)
    assert all(set(old) <= set(new) for old, new in zip(shares, updated))
    assert sum(map(len, updated)) == FILES + 1
    run(quern, "check", "-q", "--audit", "archive", *LISTS)


def test_more_nodes_than_files(run, quern, tmp_path):
    (tmp_path / "small").mkdir()
    (tmp_path / "small/only").write_bytes(b"one")
    run(*MPIRUN, quern, "sum", "-r", "--shard", "auto", "-o", "SUMS.{}", "small")
    result = run(*MPIRUN, quern, "check", "--shard", "auto", "--audit", "small", *LISTS)
    assert result.stdout == b"small/only: OK\n"


@pytest.mark.parametrize(
    "args, stdin",
    [
        ([], b"data"),
        (["--files0-from", "-"], b"archive/year 0/plain0\0"),
        (["-r", "-o", "SUMS", "archive"], b""),
    ],
    ids=["only one rank gets the data", "only one rank gets the names", "ranks share an output"],
)
def test_what_cannot_be_shared_is_refused(run, quern, tmp_path, args, stdin):
    assert not run(*MPIRUN, quern, "sum", "--shard", "auto", *args, stdin=stdin, status=2).stdout
    assert not (tmp_path / "SUMS").exists()


def test_auto_needs_a_launcher(run, quern):
    result = run(quern, "sum", "-r", "--shard", "auto", "archive", status=2)
    assert b"mpirun" in result.stderr
