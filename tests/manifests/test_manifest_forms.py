"""Every form of checksum file that `quern check` reads, and those that it must refuse."""

import random
import re

import pytest
from checksum_samples import (
    FILES, GNU, all_ok, clearsigned, content, create, digest, lines, run, save,
)

PLAIN = lines()
HEX = digest(FILES[0]).hex()
CERTUTIL_END = "CertUtil: -hashfile command completed successfully.\n"
TABLE = "\nAlgorithm       Hash        Path\n---------       ----        ----\n"
HASHDEEP = "%%%% HASHDEEP-1.0\n%%%% size,md5,tiger,sha256,filename\n## note\n"
HASHDEEP_ROW = "{size},{md5},00ff,{hex},{name}\n"

FORMS = {
    "gnu": PLAIN,
    "binary": lines("{hex} *{name}\n", "md5"),
    "one-space": lines("{hex} {name}\n", "sha1"),
    "tab": lines("{hex}\t{name}\n", "sha224"),
    "indented": lines(" \t{hex}  {name}\n", "sha384"),
    "base64": lines("{base64}  {name}\n", "sha512"),
    "base64-unpadded-by-length": lines("{base64}  {name}\n", "sha384"),
    "tagged": lines("SHA3-256 ({name}) = {hex}\n", "sha3_256"),
    "tagged-spaces": lines("md5   ({name}) = {hex}  \n", "md5"),
    "tagged-base64": lines("SHA256 ({name}) = {base64}\n"),
    "tagged-bits": lines("BLAKE2b-160 ({name}) = {hex}\n", "blake2b/160"),
    "tagged-shake": lines("SHAKE128 ({name}) = {hex}\n", "shake_128/4000"),
    "shasum": lines("SHA512/256 ({name}) = {hex}\n", "sha512_256"),
    "openssl": lines("SHA2-512({name})= {hex}\n", "sha512"),
    "openssl-blake2": lines("BLAKE2S-256({name})= {hex}\n", "blake2s"),
    "sri": lines("sha512-{base64}  {name}\n", "sha512"),
    "colon-prefix": lines("sha3-256:{hex}  {name}\n", "sha3_256"),
    "certutil": lines("SHA256 hash of {windows}:\n{hex}\n" + CERTUTIL_END),
    "certutil-old": lines("SHA1 hash of file {name}:\n{pairs}\n" + CERTUTIL_END, "sha1"),
    "certutil-between": lines("MD5 hash of file {name}:\n{hex}\n" + CERTUTIL_END, "md5"),
    "file-hash-table": TABLE + lines("SHA256          {HEX}    {windows}     \n") + "\n\n",
    "file-hash-list": lines("\nAlgorithm : SHA256\nHash      : {HEX}\nPath      : {name}\n"),
    "file-hash-wrapped": lines(
        "Algorithm : SHA512\nHash      : {wrapped}\nPath      : {name}\n\n", "sha512"
    ).replace("disk-", "disk-\n            "),
    "gpg": lines("{gpg}\n", "sha512"),
    "gpg-long-name": lines("{name}: \n{groups}\n", "sha512"),
    "gpg-md5": lines("{name}: {pairs}\n", "md5"),
    "hashdeep": HASHDEEP + lines(HASHDEEP_ROW),
    "comments": "; one\n\n  # two\n \t\n" + PLAIN + "#\n",
    "joined": "".join("\ufeff" + line for line in PLAIN.splitlines(keepends=True)),
    "clearsigned": "# note\n" + clearsigned(lines("- {hex}  {name}\n")),
    "mixed": (
        lines("{gpg}\n", "sha384", FILES[:1])
        + lines("MD5 hash of {name}:\n{hex}\n", "md5", FILES[1:2])
        + lines(GNU, "sha1", FILES[2:])
    ),
}


def swap_case(text):
    return re.sub(r"\b[0-9a-fA-F]{32,}\b", lambda match: match[0].swapcase(), text)


SAVINGS = {
    "lf": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no-final-newline": lambda text: text.rstrip("\n").encode(),
    "utf-8-bom": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: ("\ufeff" + text).replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "other-case": lambda text: swap_case(text).encode(),
}


@pytest.fixture
def check(quern, tmp_path):
    create(tmp_path)

    def check_text(text, name="list", *options):
        save(tmp_path / name, text)
        return run(quern, "check", *options, name, cwd=tmp_path)

    return check_text


@pytest.mark.parametrize("form", FORMS)
def test_form_passes_however_it_is_saved(check, form):
    for saving, encode in SAVINGS.items():
        assert check(encode(FORMS[form]))[:2] == (0, all_ok()), saving


@pytest.mark.parametrize("form", FORMS)
def test_form_notices_each_changed_file(check, tmp_path, form):
    for name in FILES:
        save(tmp_path / name, content(name)[:-1] + b"?")
        want = all_ok().replace(f"{name}: OK", f"{name}: FAILED")
        assert check(FORMS[form])[:2] == (1, want)
        create(tmp_path)


@pytest.mark.parametrize("form", FORMS)
def test_damage_never_hides_a_file(check, tmp_path, form):
    """With one file changed, no single slip in the list may turn the failure into a pass."""
    save(tmp_path / FILES[1], b"changed")
    rng = random.Random(form)
    for _ in range(12):
        text = FORMS[form]
        at = rng.randrange(len(text))
        damaged = text[:at] + rng.choice(["", "x", " ", "\n", "\0", ":"]) + text[at + 1:]
        assert check(damaged)[0] == 1, repr(damaged)


@pytest.mark.parametrize("template", ["{hex}\n", " {HEX}  ", "sha256-{base64}\n", "{groups}\n"])
@pytest.mark.parametrize("suffix", [".sha256", ".SHA256.txt", ".sha256sum", ".hash"])
def test_bare_digest_checks_the_file_beside_it(check, template, suffix):
    assert check(lines(template, names=FILES[2:]), FILES[2] + suffix) == (0, all_ok(FILES[2:]), "")


@pytest.mark.parametrize(
    "name, algorithm",
    [
        ("B2SUMS", "blake2b"),
        ("b2sums.txt", "blake2b/256"),
        ("x.blake2s", "blake2s/128"),
        ("SHA3SUMS.asc", "sha3_384"),
        ("release-1.0.SHA3-256", "sha3_256"),
        ("v1-sha512-256sum", "sha512_256"),
        ("md5/list.txt", "sha256"),
    ],
)
def test_name_gives_the_algorithm(check, name, algorithm):
    assert check(lines(GNU, algorithm), name) == (0, all_ok(), "")


def test_tag_outranks_name_and_option(check):
    text = lines("MD5 ({name}) = {hex}\n", "md5")
    assert check(text, "SHA256SUMS", "-a", "sha1") == (0, all_ok(), "")


def test_no_second_guess(check):
    status, out, err = check(lines(GNU, "sha3_256"))
    assert (status, out.count("FAILED")) == (1, 3)
    assert re.search("SHA3-256.*BLAKE3|BLAKE3.*SHA3-256", err) and "BLAKE2b-256" in err
    assert check(lines(GNU, "sha3_256"), "list", "-a", "sha3")[0] == 0
    assert "BLAKE3" not in check(PLAIN + lines(GNU, "sha3_256"))[2]


def test_odd_names(check, tmp_path):
    names = ["back\\slash", "new\nline", "cr\r", "caf\udce9", " lead", "*star", "trail ", "#hash"]
    create(tmp_path, names)
    assert check(lines("{hex}  {name}\0", names=names))[0] == 0
    escaped = "".join(
        "\\%s  %s\n" % (digest(name).hex(), repr(name)[1:-1].replace("\\udce9", "\udce9"))
        for name in names
    )
    assert check(escaped)[:2] == (0, all_ok(names).replace("new\nline", "\\new\\nline"))


def test_windows_names(check, tmp_path):
    create(tmp_path, ["a\\b", "a/b"])
    assert check(lines(names=["a\\b"]))[:2] == (0, "a\\b: OK\n")
    assert check(f"{HEX}  C:\\Users\\me\\{FILES[0]}\n")[:2] == (0, all_ok(FILES[:1]))
    assert check(f"{HEX}  C:\\{'folder' * 50}\\{FILES[0]}\n")[:2] == (0, all_ok(FILES[:1]))
    assert check(f"{HEX}  /no/such/{FILES[0]}\n")[0] == 1
    assert check(f"{HEX}  no\\{FILES[0]}\n")[:2] == (1, f"no\\{FILES[0]}: FAILED open or read\n")


def test_stray_blanks_after_a_name_are_explained(check):
    status, _, err = check(PLAIN.replace(".iso", ".iso \t"), "list", "--ignore-missing")
    assert status == 1 and "line 1: the blanks that end the line" in err


def test_hashdeep_checks_every_column(check):
    row = lines(HASHDEEP_ROW, names=FILES[:1])
    md5 = digest(FILES[0], "md5").hex()
    for right, wrong in ((md5, "0" * 32), (HEX, "0" * 64), ("300,", "3,")):
        assert check(HASHDEEP + row.replace(right, wrong))[:2] == (1, f"{FILES[0]}: FAILED\n")


def test_signature_is_said_to_be_unverified(check):
    assert "signature was not verified" in check(clearsigned(PLAIN))[2]


@pytest.mark.parametrize(
    "line, cause",
    [
        ("junk", "not a checksum line"),
        ("<html>", "HTML"),
        (f"\x1b[32m{HEX}  x", "colour codes"),
        (f"{HEX}\u00a0 x", "no-break"),
        (f"{HEX[:-1]}  x", "odd number of hex digits"),
        (f"{HEX[:-2]}  x", "62 hex digits"),
        (f"{HEX[:9]}g{HEX[10:]}  x", "character 10 of the digest"),
        (HEX, "only entry"),
        (f"\\{HEX}  a\\tb", "escape"),
        (f"\\{HEX}  a\\", "escape"),
        (f"{HEX}  a\0b", "NUL"),
        (f"# note\0\0{HEX}  x", "NUL"),
        (f"# note\r{HEX}  x", "stray line end"),
        (f"NOSUCH (x) = {HEX}", "unknown algorithm 'NOSUCH'"),
        (f"MD5 (x) = {HEX}", "does not fit MD5"),
        (f"BLAKE2b (x) = {HEX}", "does not fit BLAKE2b"),
        (f"BLAKE3 (x) = {HEX[:32]}", "does not fit BLAKE3"),
        (f"SHA256 () = {HEX}", "name is missing"),
        (f"SIPHASH (x) = {HEX[:16]}", "key is missing"),
        ("SHA256 hash of x:", "no digest follows"),
        ("CertUtil: -hashfile command FAILED: 0x80070002", "certutil failed"),
        (f"Algorithm : SHA256\nHash      : {HEX}", "no Path line"),
        ("x: 01234567 89ABCDEF", "16 hex digits"),
    ],
)
def test_malformed_line_is_named_and_the_rest_checked(check, line, cause):
    status, out, err = check(PLAIN + line + "\n" + PLAIN)
    assert (status, out) == (1, all_ok() * 2)
    assert re.match(f"quern check: list: line 4: .*{cause}", err)
    assert err.endswith("WARNING: 1 line is improperly formatted\n")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "no checksum lines"),
        ("# nothing\n", "no checksum lines"),
        (HEX, "no file name"),
        (TABLE + f"SHA256 {HEX} C:\\Users\\me\\disk-...\n", "cut this line short"),
        (TABLE + f"SHA512 {HEX}\u2026 C:\\disk\n", "cut this line short"),
        (HASHDEEP + "300,00,x\n", "does not fit MD5"),
        ("%%%% size,tiger,filename\n300,00,x\n", "no algorithm that Quern has"),
        (PLAIN + clearsigned(PLAIN), "line 1: outside the PGP signed text"),
        (clearsigned(PLAIN) + PLAIN, "outside the PGP signed text"),
        (clearsigned(PLAIN).replace("SHA512\n\n", "SHA512\n"), "blank line"),
        (clearsigned(PLAIN).replace("=AAAA\n", PLAIN), "inside the PGP signature"),
        (clearsigned(PLAIN).partition("-----BEGIN PGP SIGNATURE")[0], "cut off"),
        (PLAIN.encode("utf-16-le"), "UTF-16 with no byte order mark"),
        (PLAIN.encode("utf-16-be"), "UTF-16 with no byte order mark"),
        (PLAIN.encode("utf-16")[:-1], "UTF-16 text is damaged"),
        (PLAIN.encode("utf-16") + b"\x00\xdc\n\x00", "UTF-16 text is damaged"),
        (lines("{hex}  {name}\0") + "# x\n" + PLAIN + "\0", "mixed"),
        (bytes(4096), "binary data"),
        (random.Random(1).randbytes(1 << 21), "binary data"),
        ("a line of a log\n" * 5000, "line 1001: not a checksum file"),
        (PLAIN + "#" * (2**20 + 1) + "\n", "line 4: the line is longer than 1 MiB"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_hopeless_file_is_refused_with_the_cause(check, text, cause):
    status, _, err = check(text)
    assert status == 1 and cause in err


def test_endless_input_is_refused(quern, tmp_path):
    status, _, err = run(quern, "check", "/dev/zero", cwd=tmp_path)
    assert status == 1 and "binary data" in err


def test_comments_may_hold_anything(check):
    text = b"# \xff\0\xfe\n" + PLAIN.encode() + b"#" * 2**20 + b"\r\n"
    assert check(text) == (0, all_ok(), "")


@pytest.mark.parametrize("ending, encoding", [("\n", "utf-8"), ("\0", "utf-8"), ("\r\n", "utf-16")])
def test_list_longer_than_the_read_buffer(quern, tmp_path, ending, encoding):
    names = ["\U0001f600" * 60 + "a", "\u20ac" * 80]
    create(tmp_path, names)
    text = lines("{hex}  {name}" + ending, names=names) * 4000
    assert run(quern, "check", cwd=tmp_path, stdin=text.encode(encoding)) == (
        0, all_ok(names) * 4000, ""
    )
    if ending == "\0":
        assert run(quern, "check", "-q", cwd=tmp_path, stdin=text[:-1])[0] == 1


def test_more_kinds_of_digest_than_contexts(check):
    kinds = [(family, bits) for family in "bs" for bits in range(8, 257, 8)]
    kinds += [("b", bits) for bits in range(264, 513, 8)]
    text = "".join(
        lines(f"BLAKE2{family}-{bits} ({{name}}) = {{hex}}\n", f"blake2{family}/{bits}", FILES[:1])
        for family, bits in kinds
    )
    assert check(text * 2) == (0, all_ok(FILES[:1]) * 2 * len(kinds), "")
