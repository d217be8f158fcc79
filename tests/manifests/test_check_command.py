"""The options and output of `quern check`."""

import base64
import hashlib
import hmac
import json
import os
import pty
import subprocess

import pytest
from checksum_samples import FILES, GNU, all_ok, content, create, digest, lines, run, save

ISO, PDF, DOC = FILES


@pytest.fixture
def check(quern, tmp_path):
    create(tmp_path)
    save(tmp_path / "SUMS", lines())
    return lambda *arguments, **more: run(quern, "check", *arguments, cwd=tmp_path, **more)


def test_failures_are_repeated_at_the_end(check, tmp_path):
    save(tmp_path / ISO, b"changed")
    (tmp_path / PDF).unlink()
    save(tmp_path / "SUMS", lines() + "junk\n")
    assert check("SUMS") == (
        1,
        f"{ISO}: FAILED\n{PDF}: FAILED open or read\n{DOC}: OK\n",
        f"quern check: '{PDF}': No such file or directory\n"
        "quern check: SUMS: line 4: not a checksum line of any known form\n"
        "quern check: 3 failures:\n"
        f"  {ISO}: FAILED\n"
        f"  '{PDF}': FAILED open or read\n"
        "  SUMS: line 4: not a checksum line of any known form\n"
        "quern check: WARNING: 1 line is improperly formatted\n"
        "quern check: WARNING: 1 listed file could not be read\n"
        "quern check: WARNING: 1 computed checksum did NOT match\n",
    )


def test_recap_is_bounded(check):
    status, out, err = check(stdin=f"{'0' * 32}  {ISO}\n" * 150)
    assert (status, out.count("FAILED"), err.count("FAILED")) == (1, 150, 100)
    assert "and 50 more" in err


def test_quiet_and_status(check, tmp_path):
    assert check("--quiet", "SUMS") == check("--status", "SUMS") == (0, "", "")
    save(tmp_path / ISO, b"changed")
    assert check("--quiet", "SUMS")[:2] == (1, f"{ISO}: FAILED\n")
    assert check("--status", "SUMS") == (1, "", "")


def test_ignore_missing(check, tmp_path):
    (tmp_path / ISO).unlink()
    assert check("--ignore-missing", "SUMS") == (0, all_ok(FILES[1:]), "")
    status, _, err = check("--ignore-missing", "--only", ISO, "SUMS")
    assert status == 1 and "no file was verified" in err
    (tmp_path / ISO).mkdir()
    assert check("--ignore-missing", "SUMS")[0] == 1


def test_only(check, tmp_path):
    save(tmp_path / ISO, b"changed")
    assert check("--only", f"./{DOC}", "--only", PDF, "SUMS") == (0, all_ok(FILES[1:]), "")
    assert check("--only", DOC, stdin=lines("{hex} *.\\{windows}\n")) == (0, f"./{DOC}: OK\n", "")
    status, _, err = check("--only", PDF, "--only", "typo", "SUMS")
    assert status == 1 and "typo: no entry has this name" in err


def test_directory(quern, tmp_path):
    create(tmp_path / "tree")
    save(tmp_path / "outside", lines())
    save(tmp_path / "tree/inside", lines())
    save(tmp_path / f"sums/{ISO}.md5", digest(ISO, "md5").hex())
    for manifest in ("outside", "tree/inside", "inside"):
        assert run(quern, "check", "-C", "tree", manifest, cwd=tmp_path) == (0, all_ok(), "")
    assert run(quern, "check", "-C", "tree", f"sums/{ISO}.md5", cwd=tmp_path)[1] == all_ok([ISO])
    assert run(quern, "check", "-C", "nowhere", "outside", cwd=tmp_path)[0] == 1


@pytest.mark.parametrize("template", [GNU, "{hex} *.\\{windows}\n"])
def test_files_beside_the_manifest_get_one_hint(quern, tmp_path, template):
    def errors(*options):
        status, _, err = run(quern, "check", *options, "my photos/SUMS", cwd=tmp_path)
        assert status == 1
        return err

    save(tmp_path / "my photos/SUMS", lines(template))
    assert "beside" not in errors()
    create(tmp_path / "my photos")
    hint = "missing files are beside the manifest; use -C 'my photos'"
    assert errors().endswith(f"{hint}\n") and errors().count(hint) == 1
    assert errors("--ignore-missing").endswith(f"{hint}\n")
    assert errors("--audit", "my photos").endswith(f"{hint} --audit .\n")
    advised = ["-C", "my photos", "--audit", ".", "my photos/SUMS"]
    assert run(quern, "check", *advised, cwd=tmp_path)[0] == 0


@pytest.mark.parametrize("name", FILES)
def test_json_is_named_as_the_cause(quern, check, tmp_path, name):
    status, out, err = check(stdin=run(quern, "sum", "--json", name, cwd=tmp_path)[1])
    assert (status, out) == (1, "") and "line 1: JSON, not a checksum line" in err


def test_strict_changes_nothing(check):
    for text in (lines(), lines() + "junk\n"):
        assert check("--strict", stdin=text) == check(stdin=text)


def test_help_is_laid_out_like_the_others(check):
    out = check("--help")[1]
    assert "--audit=DIR " in out and "\nExit status:\n" in out


@pytest.mark.parametrize(
    "template", ["{hex}", " {HEX}\r\n", "{pairs}", "{base64}", "sha256-{base64}", "SHA256: {hex}"]
)
def test_expect(check, template):
    pasted = lines(template, names=[ISO])
    assert check("--expect", pasted, ISO) == (0, all_ok([ISO]), "")
    assert check("--expect", pasted, "-", stdin=content(ISO)) == (0, "-: OK\n", "")
    assert check("--expect", pasted, PDF)[:2] == (1, f"{PDF}: FAILED\n")


def test_expect_with_algorithm(check):
    pasted = digest(ISO, "blake2s").hex()
    assert "BLAKE2s" in check("--expect", pasted, ISO)[2]
    assert check("-a", "blake2s", "--expect", pasted, ISO)[0] == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["--bogus"],
        ["-a", "nosuch"],
        ["-j", "0"],
        ["--disk", "tape"],
        ["--shard", "3/2"],
        ["--exclude", "x"],
        ["--audit", "."],
        ["--audit", ".", "--only", "x", "SUMS"],
        ["--audit", ".", "--audit", "docs", "SUMS"],
        ["--expect", "0" * 64],
        ["--expect", "0" * 64, ISO, PDF],
        ["--expect", "0" * 62, ISO],
        ["--expect", "", ISO],
        ["--expect", "# " + "0" * 64, ISO],
    ],
)
def test_bad_usage(check, arguments):
    status, out, err = check(*arguments)
    assert (status, out) == (2, "") and "quern check --help" in err


def test_one_bad_list_does_not_stop_the_others(check, tmp_path):
    save(tmp_path / "empty", "")
    for bad in ("absent", "docs", "empty"):
        status, out, err = check(bad, "SUMS")
        assert (status, out) == (1, all_ok()) and err.startswith(f"quern check: {bad}: ")


def test_own_entry_is_skipped(check, tmp_path):
    own = f"{'0' * 64}  ./SUMS\n"
    save(tmp_path / "SUMS", own + lines())
    status, out, err = check("SUMS")
    assert (status, out) == (0, all_ok()) and "skipped" in err
    save(tmp_path / "SUMS", own)
    assert check("SUMS")[0] == 1


def test_standard_input_is_read_once_for_several_digests(check, tmp_path):
    text = "".join(f"{digest(ISO, name).hex()}  -\n" for name in ("md5", "sha512"))
    save(tmp_path / "SUMS", text)
    assert check("SUMS", stdin=content(ISO)) == (0, "-: OK\n-: OK\n", "")
    assert check(stdin=f"{hashlib.sha256().hexdigest()}  -\n")[0] == 1


def test_keyed(check, tmp_path):
    save(tmp_path / "key", b"secret\n")
    mac = hmac.new(b"secret\n", content(ISO), "sha256").hexdigest()
    blake = hashlib.blake2b(content(ISO), key=b"secret\n").hexdigest()
    text = f"{mac}  {ISO}\nBLAKE2b ({ISO}) = {blake}\n"
    assert check("--key-file", "key", stdin=text) == (0, all_ok([ISO, ISO]), "")
    assert check(stdin=text)[1].count("FAILED") == 2


def test_json_carries_any_name(check, tmp_path):
    names = ['q"\\\x1b\n\x7f\u009b\u2028', "caf\u00e9\U0001f600", "a\udcff", "\udced\udca0\udc80"]
    create(tmp_path, names)
    text = lines("{hex}  {name}\0", names=names) + f"{'0' * 32}  {ISO}\0{'0' * 32}  gone\0junk\0"
    status, out, _ = check("--json", stdin=text)
    records = [json.loads(line.encode()) for line in out.splitlines()]
    assert status == 1
    assert [r["status"] for r in records] == ["ok"] * 4 + ["failed", "missing", "malformed"]
    assert [r["line"] for r in records] == list(range(1, 8))
    assert [r["path"] for r in records[:2]] == names[:2]
    assert [os.fsdecode(base64.b64decode(r["path_base64"])) for r in records[2:4]] == names[2:]
    assert records[4] == {
        "path": ISO,
        "status": "failed",
        "algorithm": "md5",
        "expected": "0" * 32,
        "digest": digest(ISO, "md5").hex(),
        "size": 300,
        "manifest": "standard input",
        "line": 5,
    }


def test_terminal_shows_control_characters_escaped(quern, tmp_path):
    names = ["red\x1b[31m", "c1\u009b", "flip\u202e", "caf\u00e9"]
    create(tmp_path, names)
    save(tmp_path / "SUMS", lines(names=names + ["gone\x1b"]))
    screen, terminal = pty.openpty()
    subprocess.run(
        [quern, "check", "--no-progress", "SUMS"],
        cwd=tmp_path, stdout=terminal, stderr=terminal, env={**os.environ, "LC_ALL": "C.UTF-8"},
    )
    os.write(terminal, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert "'red'$'\\033''[31m': OK" in shown.decode() and "caf\u00e9: OK" in shown.decode()
    assert not set(shown.decode()) & set("\x1b\u009b\u202e")


def test_write_error(quern, check, tmp_path):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [quern, "check", "SUMS"], cwd=tmp_path, stdout=full, stderr=subprocess.PIPE
        )
    assert done.returncode == 1 and b"write error: No space left" in done.stderr


def test_shards_check_each_entry_once(check, tmp_path):
    names = [f"many/{i}" for i in range(40)]
    create(tmp_path, names)
    save(tmp_path / "SUMS", lines(names=names))
    outputs = [check("--shard", f"{k}/3", "SUMS") for k in (1, 2, 3)]
    assert all(status == 0 and out for status, out, _ in outputs)
    assert sorted("".join(o[1] for o in outputs).splitlines()) == sorted(all_ok(names).splitlines())
    rank = {"OMPI_COMM_WORLD_RANK": "1", "OMPI_COMM_WORLD_SIZE": "3"}
    assert check("--shard", "auto", "SUMS", env=rank) == outputs[1]


def test_shard_with_no_entry_passes(check):
    one = lines(names=[ISO])
    assert sorted(check("--shard", f"{k}/2", stdin=one) for k in (1, 2)) == [
        (0, "", ""), (0, all_ok([ISO]), "")
    ]
    assert check("--shard", "1/2", stdin="")[0] == 1


@pytest.mark.parametrize(
    "options",
    [["-a", "blake3"], ["-a", "md5,sha3-256,shake128"], ["--tag"], ["-z"], ["-a", "skein1024"]],
)
def test_reads_what_sum_writes(quern, check, tmp_path, options):
    create(tmp_path, ["back\\slash", "new\nline", "cr\r", "caf\udce9", "(1) = x"])
    status, text, _ = run(quern, "sum", "-r", *options, ".", cwd=tmp_path)
    assert status == 0 and check("--audit", ".", "-", stdin=text)[0] == 0


def test_entry_point(quern, tmp_path):
    assert "check" in run(quern, "--help", cwd=tmp_path)[1]
    assert run(quern, "--version", cwd=tmp_path)[1].startswith("quern ")
    assert run(quern, "help", "check", cwd=tmp_path) == run(quern, "check", "-h", cwd=tmp_path)
    assert run(quern, cwd=tmp_path)[0] == run(quern, "nosuch", cwd=tmp_path)[0] == 2


def test_cpu_mask(quern, check, tmp_path):
    for mask in ("none", "-avx512,-sha", "ssse3, avx2", ""):
        assert check("SUMS", env={"QUERN_CPU": mask}) == (0, all_ok(), "")
    status, _, err = check("SUMS", env={"QUERN_CPU": "mmx"})
    assert status == 2 and "QUERN_CPU" in err


@pytest.mark.slow
def test_ten_million_lines_in_constant_memory(quern, check, tmp_path):
    def peak_kib(thousands):
        block = lines(GNU, names=FILES[:2]).encode() * 500
        with subprocess.Popen([quern, "check", "-q"], cwd=tmp_path, stdin=subprocess.PIPE) as child:
            for _ in range(thousands):
                child.stdin.write(block)
            with open(f"/proc/{child.pid}/status") as status:
                peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        assert child.returncode == 0
        return peak

    assert peak_kib(10_000) < peak_kib(1_000) + 4096
