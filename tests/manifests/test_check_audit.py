"""`quern check --audit`."""

import json
import os

import pytest
from checksum_samples import GNU, content, create, lines, run, save

NAMES = [f"tree/{name}" for name in ("a", "b", "c", "sub/d", "sub/e")]


@pytest.fixture
def audit(quern, tmp_path):
    create(tmp_path, NAMES)
    save(tmp_path / "SUMS", lines(names=NAMES))
    return lambda *arguments: run(quern, "check", "-q", "--audit", *arguments, cwd=tmp_path)


def disturb(folder):
    save(folder / "tree/a", b"changed")
    (folder / "tree/b").unlink()
    (folder / "tree/c").rename(folder / "tree/sub/c2")
    save(folder / "tree/new", b"new")


@pytest.mark.parametrize(
    "text",
    [
        lines(names=NAMES),
        lines("{md5}  {name}\n{hex}  {name}\n", names=NAMES),
        lines(GNU, "sha1", NAMES) + lines(GNU, "sha512", NAMES),
        "%%%% size,md5,sha256,filename\n" + lines("{size},{md5},{hex},{name}\n", names=NAMES),
    ],
    ids=["one-digest", "two-digests", "two-passes", "hashdeep"],
)
def test_each_difference_counts_once(audit, tmp_path, text):
    save(tmp_path / "SUMS", text)
    assert audit("tree", "SUMS") == (0, "", "")
    disturb(tmp_path)
    status, out, err = audit("tree", "SUMS")
    assert (status, out) == (
        1, "tree/a: FAILED\ntree/new: ADDED\ntree/sub/c2: MOVED from tree/c\ntree/b: MISSING\n"
    )
    assert err.endswith("audit: 2 OK, 1 changed, 1 added, 1 missing, 1 moved\n")


def test_json(audit, tmp_path):
    disturb(tmp_path)
    records = [json.loads(line) for line in audit("tree", "--json", "SUMS")[1].splitlines()]
    assert records[0]["status"] == "failed"
    assert records[1:] == [
        {"path": "tree/new", "status": "added"},
        {"path": "tree/sub/c2", "status": "moved", "from": "tree/c"},
        {"path": "tree/b", "status": "missing"},
    ]


def test_any_spelling_of_a_path_is_the_same_file(audit, tmp_path):
    (tmp_path / "link").symlink_to("tree")
    for root in ("./tree/", str(tmp_path / "tree"), "link", "tree/sub/..", "."):
        assert audit(root, "SUMS") == (0, "", ""), root
    save(tmp_path / "SUMS", lines("{hex} *.\\{windows}\r\n", names=NAMES))
    assert audit("tree", "SUMS") == audit(".", "-C", "tree/..", "SUMS") == (0, "", "")


def test_copies_and_hard_links_are_added(audit, tmp_path):
    save(tmp_path / "tree/copy", content("tree/a"))
    os.link(tmp_path / "tree/b", tmp_path / "tree/hard")
    assert audit("tree", "SUMS")[:2] == (1, "tree/copy: ADDED\ntree/hard: ADDED\n")
    assert audit("tree", "--exclude", "copy", "--exclude", "h*", "SUMS") == (0, "", "")


def test_equal_files_pair_off(quern, audit, tmp_path):
    for name in "xyz":
        save(tmp_path / "same/old" / name, b"")
    save(tmp_path / "SUMS", run(quern, "sum", "-r", "same", cwd=tmp_path)[1])
    (tmp_path / "same/old").rename(tmp_path / "same/new")
    (tmp_path / "same/new/z").unlink()
    assert audit("same", "SUMS")[1] == (
        "same/new/x: MOVED from same/old/x\nsame/new/y: MOVED from same/old/y\n"
        "same/old/z: MISSING\n"
    )


def test_move_needs_every_digest_to_agree(audit, tmp_path):
    save(tmp_path / "SUMS", lines(names=NAMES) + f"{'0' * 32}  tree/a\n")
    (tmp_path / "tree/a").rename(tmp_path / "tree/a2")
    assert audit("tree", "SUMS")[1] == "tree/a2: ADDED\ntree/a: MISSING\n"


def test_folder_must_exist(audit):
    assert audit("nowhere", "SUMS")[0] == audit("tree/a", "SUMS")[0] == 1


def test_missing_shard_is_named(quern, audit, tmp_path):
    create(tmp_path, [f"tree/many/{i}" for i in range(60)])
    for k in range(1, 5):
        save(tmp_path / f"{k}", run(quern, "sum", "-r", f"--shard={k}/4", "tree", cwd=tmp_path)[1])
    save(tmp_path / "idle", "")
    assert audit("tree", "1", "2", "3", "4", "idle") == (0, "", "")
    status, out, err = audit("tree", "1", "2", "4")
    assert (status, out.count("ADDED")) == (1, (tmp_path / "3").read_text().count("\n"))
    assert "shard 3/4 is missing" in err and err.count("is missing") == 1

    save(tmp_path / "tree/new", b"new")
    status, _, err = audit("tree", "1", "2", "3", "4")
    assert status == 1 and "shard" not in err
    outputs = [audit("tree", f"--shard={k}/3", "1", "2", "3", "4")[1] for k in (1, 2, 3)]
    assert "".join(outputs) == "tree/new: ADDED\n"
