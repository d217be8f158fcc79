"""Files, and their checksum lines in each form, made with hashlib."""

import base64
import hashlib
import os
import subprocess
import textwrap

FILES = ("disk-1.0.iso", "2024 report (final).pdf", "docs/a, b: c.txt")
GNU = "{hex}  {name}\n"


def content(name):
    return hashlib.shake_128(os.fsencode(name)).digest(300)


def create(folder, names=FILES):
    for name in names:
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content(name))


def digest(name, algorithm="sha256"):
    algorithm, _, bits = algorithm.partition("/")
    if algorithm.startswith("shake"):
        return hashlib.new(algorithm, content(name)).digest(int(bits) // 8)
    size = {"digest_size": int(bits) // 8} if bits else {}
    return hashlib.new(algorithm, content(name), **size).digest()


def lines(template=GNU, algorithm="sha256", names=FILES):
    text = ""
    for name in names:
        raw = digest(name, algorithm)
        label = f"{name}: "
        groups = raw.hex(" ", -4).upper()
        text += template.format(
            name=name,
            windows=name.replace("/", "\\"),
            size=len(content(name)),
            hex=raw.hex(),
            HEX=raw.hex().upper(),
            md5=digest(name, "md5").hex(),
            pairs=raw.hex(" "),
            base64=base64.b64encode(raw).decode(),
            wrapped=raw.hex()[:68] + "\n" + 12 * " " + raw.hex()[68:],
            gpg=label + f"\n{len(label) * ' '}".join(textwrap.wrap(groups, 50)),
            groups="\n ".join(textwrap.wrap(groups, 79)),
        )
    return text


def clearsigned(text):
    return (
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n{text}"
        "-----BEGIN PGP SIGNATURE-----\nComment: filler\n\nQUJDRA==\n=AAAA\n"
        "-----END PGP SIGNATURE-----\n"
    )


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else os.fsencode(text))


def run(program, *arguments, cwd, stdin=b"", env=None):
    """Returns the exit status, standard output and standard error."""
    done = subprocess.run(
        [program, *arguments],
        cwd=cwd,
        input=os.fsencode(stdin),
        capture_output=True,
        env={**os.environ, "LC_ALL": "C", **(env or {})},
        timeout=120,
    )
    # A sanitizer's exit status is that of a failed check.
    assert b"Sanitizer" not in done.stderr, done.stderr
    return done.returncode, os.fsdecode(done.stdout), os.fsdecode(done.stderr)


def all_ok(names=FILES):
    return "".join(f"{name}: OK\n" for name in names)
