"""quern sum and quern list, as a user runs them."""

import base64
import hashlib
import hmac
import json
import os
import pty
import re
import resource
import signal
import subprocess
import time

import pytest
from trees import KIB, MIB, line, lines, make_tree, output, run, write


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sum")
    return folder, make_tree(folder / "tree")


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def listed(text):
    return [row.split("  ", 1)[1] for row in text.splitlines()]


def descriptors(limit):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))


@pytest.mark.parametrize("options", [["-j1"], ["-j2"], ["-j16"], ["--disk=hdd"], ["--disk=ssd"]])
def test_a_tree_whatever_the_threads(quern, tree, options):
    folder, names = tree
    assert output(quern, "sum", "-r", *options, "tree", cwd=folder) == lines(folder, names)


def test_operands_keep_their_order(quern, tree):
    folder, names = tree
    names = names[::-1] + names[:20]
    assert output(quern, "sum", *names, cwd=folder) == lines(folder, names)
    assert output(quern, "sum", "--files0-from=-", input="\0".join(names).encode(),
                  cwd=folder) == lines(folder, names)


def test_several_algorithms(quern, tree):
    folder, names = tree
    tags = {"MD5": hashlib.md5, "SHA1": hashlib.sha1,
            "BLAKE2b-256": lambda data: hashlib.blake2b(data, digest_size=32)}
    assert output(quern, "sum", "-r", "-a", "md5,sha1,md5", "-ablake2b-256", "tree",
                  cwd=folder) == "".join(
        f"{tag} ({name}) = {new((folder / name).read_bytes()).hexdigest()}\n"
        for name in names for tag, new in tags.items())


def test_several_algorithms_share_one_file_between_threads(quern, tmp_path):
    data = write(tmp_path / "f", 10 * MIB + 3).read_bytes()
    algs = ["md5", "sha1", "sha256"]
    text = output(quern, "sum", "-j4", "-a", ",".join(algs), "f", "-", input=data)
    assert text.split()[3::4] == [hashlib.new(alg, data).hexdigest() for alg in algs] * 2


@pytest.mark.parametrize("size", [10, 200 * KIB])
def test_a_long_digest(quern, tmp_path, size):
    digest = hashlib.shake_128(write(tmp_path / "f", size).read_bytes()).hexdigest(1000)
    assert output(quern, "sum", "-ashake128-8000", "f", "f") == (
        f"SHAKE128-8000 (f) = {digest}\n" * 2)


@pytest.mark.parametrize("size", [3 * MIB, 6 * MIB, 6 * MIB + 1, 9 * MIB - 1])
def test_blake3_over_threads_equals_one_stream(quern, tmp_path, size):
    data = write(tmp_path / "f", size).read_bytes()
    assert output(quern, "sum", "-ablake3", "-j4", "f").split()[-1] == (
        output(quern, "sum", "-ablake3", "-j1", input=data).split()[-1])


def test_more_files_than_the_window_holds(quern, tmp_path):
    """Long digests fill the window with few files."""
    names = [write(tmp_path / f"f{size}", size).name for size in (5, 130 * KIB, 0, 300)] * 120
    digests = {name: hashlib.shake_128((tmp_path / name).read_bytes()).hexdigest(65536)
               for name in set(names)}
    rows = output(quern, "sum", "-ashake128-524288", "-j3", *names).splitlines()
    assert len(rows) == len(names)
    assert all(row.endswith(f"({name}) = {digests[name]}") for row, name in zip(rows, names))


def test_the_walk_sorts_by_whole_path_and_takes_only_regular_files(quern, tmp_path):
    names = ["a b", "a.c", "a/b", "a/c/d", "a0", "b", "\xe9"]
    for name in names:
        write(tmp_path / "t" / name, 1)
    os.symlink("b", "t/link")
    os.symlink("..", "t/loop")
    os.mkfifo("t/fifo")
    with open("t/SUMS", "wb") as redirected:
        output(quern, "sum", "-r", "t/", stdout=redirected)
    assert listed((tmp_path / "t/SUMS").read_text()) == [f"t/{name}" for name in names]
    assert listed(output(quern, "sum", "-r", "t/link")) == ["t/link"]
    assert listed(output(quern, "sum", "-r", cwd="t/a")) == ["./b", "./c/d"]


@pytest.mark.parametrize("glob, left", [
    ("*.o", "a.c sub/build"), ("build", "a.c a.o sub/x.o"), ("build/", "a.c a.o sub/build sub/x.o"),
    ("sub/*", "a.c a.o build/b.o"), ("t/sub", "a.c a.o build/b.o"),
    ("./a.?", "build/b.o sub/build sub/x.o"),
])
def test_exclude(quern, tmp_path, glob, left):
    for name in "a.c", "a.o", "build/b.o", "sub/build", "sub/x.o":
        write(tmp_path / "t" / name, 1)
    assert listed(output(quern, "sum", "-r", "--exclude", glob, "t")) == [
        f"t/{name}" for name in left.split()]


def test_errors_keep_their_place(quern, tmp_path):
    write(tmp_path / "a", 1)
    os.mkdir("d")
    result = subprocess.run([quern, "sum", "a", "no such", "d", "/proc/self/mem", "a"], text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 1
    assert result.stdout == (line(tmp_path, "a") +
                             "quern sum: 'no such': No such file or directory\n"
                             "quern sum: d: Is a directory (-r hashes its files)\n"
                             f"quern sum: /proc/self/mem: {os.strerror(5)}\n" + line(tmp_path, "a"))


def test_files_whose_size_is_no_guide(quern, tmp_path):
    names = [name for name in ("/proc/version", "/sys/devices/system/cpu/online", "/dev/null")
             if os.path.exists(name)]
    assert output(quern, "sum", *names) == lines(tmp_path, names)


def test_standard_input_is_read_from_where_it_stands(quern, tmp_path):
    data = write(tmp_path / "f", 3 * MIB).read_bytes()
    with open("f", "rb", buffering=0) as file:
        file.seek(1000)
        assert output(quern, "sum", "-", "-", stdin=file).split()[::2] == [
            hashlib.sha256(part).hexdigest() for part in (data[1000:], b"")]
        assert file.tell() == len(data)


def test_pipes_are_opened_one_at_a_time(quern):
    for name in "pq":
        os.mkfifo(name)
    with subprocess.Popen("head -c 300000 /dev/zero >p; echo q >q; echo p >p", shell=True):
        assert output(quern, "sum", "-j4", "p", "q", "p").split()[::2] == [
            hashlib.sha256(data).hexdigest() for data in (bytes(300000), b"q\n", b"p\n")]


def test_twelve_descriptors(quern, tree, tmp_path):
    folder, names = tree
    output(quern, "sum", "-r", "-j8", "-o", tmp_path / "SUMS", "tree", cwd=folder,
           preexec_fn=descriptors(12))
    assert (tmp_path / "SUMS").read_text() == lines(folder, names)


def test_paths_longer_than_the_system_takes(quern, tmp_path):
    part = "d" * 250
    for _ in range(40):
        os.mkdir(part)
        os.chdir(part)
    expected = ""
    for name, data in ("large", bytes(MIB)), ("small", b"x"):
        with open(name, "wb") as file:
            file.write(data)
        expected += f"{hashlib.sha256(data).hexdigest()}  {(part + '/') * 40}{name}\n"
    os.chdir(tmp_path)
    assert output(quern, "sum", "-r", part, preexec_fn=descriptors(12)) == expected
    assert output(quern, "sum", *listed(expected)) == expected


@pytest.mark.slow
def test_a_file_over_4_gib(quern):
    with open("f", "wb") as file:
        file.seek((4 << 30) + MIB)
        file.write(b"end")
    with open("f", "rb") as file:
        assert output(quern, "sum", "f")[:64] == hashlib.file_digest(file, "sha256").hexdigest()
    with open("f", "rb") as file:
        assert output(quern, "sum", "-ablake3", "-j4", "f").split()[-1] == (
            output(quern, "sum", "-ablake3", stdin=file).split()[-1])


def test_names_survive_every_form(quern, tmp_path):
    name = os.fsdecode(b"a\\b\n\xff")
    digest = hashlib.sha256(write(tmp_path / name, 3).read_bytes()).hexdigest()
    assert output(quern, "sum", name) == f"\\{digest}  a\\\\b\\n\udcff\n"
    assert output(quern, "sum", "--tag", "-z", name) == f"SHA256 ({name}) = {digest}\0"
    good, bad = map(json.loads, run(quern, "sum", "--json", name, "gone").stdout.splitlines())
    assert base64.b64decode(good.pop("path_base64")) == os.fsencode(name)
    assert good == {"path": "a\\b\n\ufffd", "size": 3, "algorithm": "sha256", "digest": digest}
    assert bad == {"path": "gone", "error": "No such file or directory"}


@pytest.mark.parametrize("manifest", ["SUMS", "B3SUMS", "x.sha512"])
def test_every_output_passes_check(quern, tmp_path, manifest):
    write(tmp_path / "f", 5000)
    for alg in "sha256", "sha512", "blake3", "blake2b-256", "sha3-256", "shake256", "md5,blake2s":
        output(quern, "sum", "-a", alg, "-o", manifest, "f")
        assert run(quern, "check", manifest).returncode == 0, alg


def test_keys(quern, tmp_path):
    key, data = write(tmp_path / "key", 32).read_bytes(), write(tmp_path / "f", 99).read_bytes()
    assert output(quern, "sum", "--key-file=key", "-asha256,blake2b", "f").split()[3::4] == [
        hmac.digest(key, data, "sha256").hex(), hashlib.blake2b(data, key=key).hexdigest()]


@pytest.mark.parametrize("arguments, cause", [
    ("-a sha3", "unknown algorithm"), ("-a md5,", "unknown algorithm"), ("-j0", "--jobs"),
    ("-a blake3-128", "too short"), ("--disk tape", "hdd"), ("--json --tag", "--json"),
    ("--files0-from f f", "operands"), ("--update M", "paths"), ("--key-file -", "both"),
    ("-a blake3 --key-file f f", "32 bytes"), ("--derive-key x -a md5", "blake3"),
    ("--shard 0/2", "K/N"), ("--shard 3/2", "K/N"), ("--shard auto", "mpirun"),
    ("-c f", "quern check"),
])
def test_bad_usage(quern, tmp_path, arguments, cause):
    write(tmp_path / "f", 5)
    result = run(quern, "sum", *arguments.split())
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


def test_output_replaces_the_file_behind_a_link_and_keeps_its_mode(quern, tmp_path):
    write(tmp_path / "f", 5)
    write(tmp_path / "SUMS", 9).chmod(0o640)
    os.symlink("SUMS", "link")
    output(quern, "sum", "-r", "-o", "link", ".")
    assert (tmp_path / "SUMS").read_text() == line(tmp_path, "./f")
    assert os.stat("SUMS").st_mode & 0o777 == 0o640
    assert sorted(os.listdir()) == ["SUMS", "f", "link"] and os.path.islink("link")


@pytest.mark.parametrize("operand", ["mistyped", "precious"])
def test_output_is_not_replaced_by_nothing(quern, tmp_path, operand):
    (tmp_path / "precious").write_text("old")
    assert run(quern, "sum", "-o", "precious", operand).returncode == 1
    assert os.listdir() == ["precious"] and (tmp_path / "precious").read_text() == "old"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_half_written_file(quern, tmp_path, number):
    (tmp_path / "SUMS").write_text("old")
    with subprocess.Popen([quern, "sum", "-o", "SUMS"], stdin=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        process.stdin.write(bytes(200 * KIB))  # more than the pipe holds, so it is running
        assert len(os.listdir()) == 2
        process.send_signal(number)
    assert process.returncode == -number
    assert os.listdir() == ["SUMS"] and (tmp_path / "SUMS").read_text() == "old"


@pytest.mark.parametrize("old, added", [
    ("# mine\n{md5}  ./t//a\n", "{md5}  t/b\n"),
    ("{md5} *t/a\r\n{md5} *gone", "\r\n{md5} *t/b\r\n"),
    ("MD5 (t/a) = {md5}\nSHA1 (t/a) = {sha1}\n", "MD5 (t/b) = {md5}\nSHA1 (t/b) = {sha1}\n"),
    ("{md5}  t\\a\n", "{md5}  t/b\n"),
    ("{sha1}  t/a\0", "{sha1}  t/b\0"),
    ("{md5}  t/a\n{md5}  t/b", ""),
])
def test_update_only_appends_in_the_manifests_own_form(quern, tmp_path, old, added):
    write(tmp_path / "t/a", 7)  # not what the manifest says
    data = write(tmp_path / "t/b", 9).read_bytes()
    digests = {alg: hashlib.new(alg, data).hexdigest() for alg in ("md5", "sha1")}
    (tmp_path / "t/SUMS").write_bytes(old.format(**digests).encode())
    output(quern, "sum", "-r", "--update", "t/SUMS", "t", tmp_path / "t/../t")
    assert (tmp_path / "t/SUMS").read_bytes().decode() == (old + added).format(**digests)


def test_update_starts_a_manifest_by_its_name(quern, tree, tmp_path):
    folder, names = tree
    output(quern, "sum", "--update", tmp_path / "MD5SUMS", *names[:200], cwd=folder)
    output(quern, "sum", "--update", tmp_path / "MD5SUMS", "-r", "tree", cwd=folder)
    assert (tmp_path / "MD5SUMS").read_text() == lines(folder, names, "md5")


@pytest.mark.parametrize("old, cause", [
    (b"0" * 32 + b"  a\nnot a line\n", "SUMS: 2:"),
    (("0" * 32 + "  a\n").encode("utf-16"), "UTF-16"),
])
def test_update_refuses_what_it_cannot_extend(quern, tmp_path, old, cause):
    write(tmp_path / "f", 1)
    (tmp_path / "SUMS").write_bytes(old)
    result = run(quern, "sum", "--update", "SUMS", "f")
    assert result.returncode == 1 and cause in result.stderr
    assert (tmp_path / "SUMS").read_bytes() == old and len(os.listdir()) == 2


def test_update_refuses_a_manifest_made_in_another_folder(quern, tmp_path):
    write(tmp_path / "t/a", 7)
    output(quern, "sum", "-o", "SUMS", "a", cwd=tmp_path / "t")
    old = (tmp_path / "t/SUMS").read_bytes()
    result = run(quern, "sum", "-r", "--update", "t/SUMS", "t")
    assert result.returncode == 1 and "relative to its own folder" in result.stderr
    assert (tmp_path / "t/SUMS").read_bytes() == old


@pytest.mark.parametrize("form", ["--tag", "--json", "-z", "-ablake3"])
def test_output_replaces_an_operand_only_if_it_is_a_list(quern, tmp_path, form):
    data = write(tmp_path / "a", 700).read_bytes()
    write(tmp_path / "b", 9)
    result = run(quern, "sum", form, "-o", "a", "a", "b")
    assert result.returncode == 1 and "the input is also the output" in result.stderr
    assert (tmp_path / "a").read_bytes() == data
    (tmp_path / "SUMS").touch()
    for name in "ab":
        output(quern, "sum", form, "-o", "SUMS", "SUMS", name)
        assert (tmp_path / "SUMS").read_text() == output(quern, "sum", form, name)


def test_update_yields_to_another_writer(quern, tmp_path):
    os.mkfifo("p")
    with subprocess.Popen([quern, "sum", "--update", "SUMS", "p"], stderr=subprocess.PIPE) as sums:
        with open("p", "wb"):
            (tmp_path / "SUMS").write_text("theirs")
        assert b"another program" in sums.stderr.read()
    assert sums.returncode == 1 and (tmp_path / "SUMS").read_text() == "theirs"


def test_shards_divide_the_files(quern, tree, tmp_path):
    folder, names = tree
    command = [quern, "sum", "-r", "-amd5"]
    shards = [output(*command, f"--shard={k}/3", "tree", cwd=folder) for k in (1, 2, 3)]
    assert sorted(listed("".join(shards))) == names
    assert all(len(listed(shard)) > len(names) / 4 for shard in shards)
    assert output(*command, "--shard=2/3", "./tree", cwd=folder).replace("./", "") == shards[1]
    for env in ({"OMPI_COMM_WORLD_RANK": "1", "OMPI_COMM_WORLD_SIZE": "3"},
                {"SLURM_PROCID": "1", "SLURM_STEP_NUM_TASKS": "3"}):
        output(*command, "--shard=auto", "-o", tmp_path / "part{}", "tree", cwd=folder, env=env)
        assert (tmp_path / "part2").read_text() == shards[1]
        for arguments in ["-osame"], ["-"], ["--files0-from=/dev/stdin"]:
            assert run(*command, "--shard=auto", *arguments, env=env).returncode == 2


@pytest.mark.parametrize("options, shown", [([], True), (["--no-progress"], False)])
def test_progress_shows_on_a_terminal_and_is_erased(quern, tmp_path, options, shown):
    write(tmp_path / "f", 100 * KIB)
    ours, theirs = pty.openpty()
    with subprocess.Popen([quern, "sum", *options, "-", "f"], stdin=subprocess.PIPE, stderr=theirs,
                          stdout=subprocess.PIPE, env=os.environ | {"TERM": "xterm"}) as process:
        process.stdin.write(bytes(200 * KIB))
        time.sleep(0.6)
        assert listed(process.communicate(bytes(200 * KIB))[0].decode()) == ["-", "f"]
    os.write(theirs, b"$")
    screen = b""
    while not screen.endswith(b"$"):
        screen += os.read(ours, 4096)
    assert re.fullmatch(rb"\r.*iB/s.*\r\x1b\[K\$" if shown else rb"\$", screen, re.DOTALL)


def test_list(quern):
    rows = {row["algorithm"]: row
            for row in map(json.loads, output(quern, "list", "--json").splitlines())}
    assert rows["md5"]["standing"] == "broken for collisions"
    assert rows["sha256"]["standing"] == "recommended" and rows["sha256"]["bits"] == 256
    assert [row.split()[0] for row in output(quern, "list").splitlines()[1:-2]] == list(rows)
    masked = json.loads(output(quern, "list", "--json", "sha256", env={"QUERN_CPU": "none"}))
    available = {kernel["name"]: kernel["needs"] for kernel in masked["kernels"]
                 if kernel["available"]}
    assert set(available.values()) == {"none"} and masked["many_files"] in available
    assert masked["one_file"] in output(quern, "list", "--kernels", "sha256")
