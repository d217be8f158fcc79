"""The provider under its real clients: the openssl command and Python's hashlib and hmac."""

import hashlib
import hmac
import os
import re
import subprocess
import sys
import textwrap

import pytest

DIGEST_NAMES = {("skein1024", 64): "skein1024-512"}
MAC_NAMES = {"siphash": "siphash24"}
SKEIN1024_512 = (
    "skein1024 - - e2943eb0bc0efabd49503a76edf7cfcf072db25bad94ed44fe537284163f3119"
    "c47ac6f78699b4272255966e0aba65c75a0a64bd23df6996d1bc3174afd9fa8b"
)


@pytest.fixture(scope="module")
def module(build_dir, sanitizers):
    if sanitizers:
        pytest.skip("openssl and Python cannot load a sanitized module")
    path = build_dir / "ossl-modules/quern.so"
    assert path.is_file(), "the provider is not built"
    return path


@pytest.fixture(scope="module")
def configured(module, root, tmp_path_factory):
    """An environment with the configuration file that the manual gives."""
    manual = (root / "docs/openssl.md").read_text()
    config = tmp_path_factory.mktemp("provider") / "openssl.cnf"
    config.write_text(re.search(r"```ini\n(.*?)```", manual, re.S)[1])
    return {**os.environ, "OPENSSL_CONF": str(config), "OPENSSL_MODULES": str(module.parent)}


@pytest.fixture(scope="module")
def openssl(module):
    """Runs a subcommand with Quern as its only provider."""

    def run(subcommand, *args, data=b""):
        loading = ["-provider-path", module.parent, "-provider", "quern"]
        command = ["openssl", subcommand, *loading, *args]
        return subprocess.run(command, input=data, capture_output=True)

    return run


@pytest.fixture(scope="module")
def answers(root):
    """The last known answer for each algorithm, keyed and not, and output length."""
    cases = {}
    for line in [SKEIN1024_512, *(root / "tests/lib/answers/known.txt").read_text().splitlines()]:
        if line and not line.startswith("#"):
            alg, key, message, digest = line.split()
            cases[alg, key != "-", len(digest)] = (alg, decode(key), decode(message), digest)
    return list(cases.values())


def decode(field):
    kind, _, count = field.partition(":")
    if count:
        return bytes(i % 251 if kind == "pat" else 0 for i in range(int(count)))
    return bytes.fromhex(field.strip("-"))


def digest_of(result):
    assert result.returncode == 0, result.stderr
    return result.stdout.split()[-1].decode().lower()


def python(environment, program):
    command = [sys.executable, "-c", textwrap.dedent(program)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def test_dgst_gives_known_answers_for_every_digest(openssl, answers):
    listed = openssl("list", "-digest-algorithms").stdout.decode()
    offered = [line for line in listed.lower().splitlines() if line.endswith("@ quern")]
    matched = set()
    for alg, key, message, digest in answers:
        size = len(digest) // 2
        if key:
            continue
        if alg in ("shake128", "shake256", "blake3"):
            name = alg.replace("blake3", "blake3-xof")
            result = openssl("dgst", f"-{name}", "-xoflen", str(size), data=message)
            assert digest_of(result) == digest
            matched.add(name)
        name = DIGEST_NAMES.get((alg, size), alg)
        if name != "skein1024":
            got = digest_of(openssl("dgst", f"-{name}", data=message))
            if len(got) == len(digest):
                assert got == digest, name
                matched.add(name)
    assert len(matched) == len(offered) > 30


def test_mac_gives_known_answers(openssl, answers):
    keyed = [case for case in answers if case[1]]
    assert len(keyed) > 20
    for alg, key, message, digest in keyed:
        options = ["-macopt", f"hexkey:{key.hex()}", "-macopt", f"size:{len(digest) // 2}"]
        assert digest_of(openssl("mac", *options, MAC_NAMES.get(alg, alg), data=message)) == digest


def test_salt_and_personalisation(openssl):
    options = ["-macopt", "key:k", "-macopt", "salt:pepper", "-macopt", "custom:me"]
    want = hashlib.blake2s(b"abc", key=b"k", salt=b"pepper", person=b"me").hexdigest()
    assert digest_of(openssl("mac", *options, "blake2s", data=b"abc")) == want


@pytest.mark.parametrize(
    "options, name, cause",
    [
        ([], "blake3", "no key set"),
        (["key:short"], "blake3", "invalid key length"),
        (["key:"], "skein512", "invalid key length"),
        (["key:k", "size:65"], "blake2b", "1 to 64 bytes"),
        (["key:k", "size:0"], "blake2b", "1 to 64 bytes"),
        (["key:k", "salt:ninebytes"], "blake2s", "salt"),
        (["key:k", "salt:s"], "sha256", "salt"),
    ],
)
def test_mac_refusals_name_the_cause(openssl, options, name, cause):
    result = openssl("mac", *(word for option in options for word in ("-macopt", option)), name)
    assert result.returncode != 0 and not result.stdout
    assert cause in result.stderr.decode()


@pytest.mark.parametrize(
    "command",
    [
        "dgst -r -shake128",
        "dgst -r -shake256",
        "dgst -r -sha512-224",
        "dgst -r -sha3-384 -hmac key",
        "mac -macopt key:0123456789abcdef siphash",
        "kdf -keylen 40 -kdfopt digest:sha1 -kdfopt pass:p -kdfopt salt:s -kdfopt iter:9 pbkdf2",
        "cms -digest_create -md sha256",
        "cms -digest_create -md md5",
    ],
)
def test_preferring_quern_changes_no_result(configured, command):
    subcommand, *args = command.split()
    outputs = [
        subprocess.check_output(["openssl", subcommand, *extra, *args], input=b"abc", env=env)
        for extra, env in (([], None), (["-propquery", "?provider=quern"], configured))
    ]
    assert outputs[0] == outputs[1]


def test_hashlib_streams_and_copies(configured, answers):
    cases = [c for c in answers if c[0] in ("skein512", "edonr512") and len(c[3]) == 128]
    cases = [case for case in cases if not case[1]]
    assert len(cases) == 2
    for alg, _, message, digest in cases:
        program = f"""
            import hashlib
            message = {message!r}
            first = hashlib.new({alg!r}, message[:1])
            second = first.copy()
            first.update(b"something else")
            first.digest()
            second.update(message[1:])
            print(second.hexdigest(), hashlib.new({alg!r}, message).hexdigest())
        """
        assert python(configured, program) == [digest, digest]


@pytest.mark.parametrize("name", ["skein512", "skein1024-512", "edonr256", "blake3", "blake2sp"])
def test_hmac_through_openssl_follows_the_definition(configured, name):
    program = f"""
        import hashlib, hmac
        key = bytes(range(200))
        # Given a function, Python builds HMAC itself; given a name, it asks OpenSSL.
        for digest in lambda data=b"": hashlib.new({name!r}, data), {name!r}:
            mac = hmac.new(key, b"ab", digest)
            copy = mac.copy()
            mac.update(b"x")
            copy.update(b"c")
            print(copy.hexdigest())
        print(hmac.digest(key, b"abc", {name!r}).hex())
        print(hashlib.pbkdf2_hmac({name!r}, key, b"salt", 1).hex())
        print(hmac.digest(key, b"salt\\0\\0\\0\\1", {name!r}).hex())
    """
    by_python, by_openssl, one_shot, pbkdf2, first_block = python(configured, program)
    assert by_python == by_openssl == one_shot
    assert pbkdf2 == first_block


def test_hmac_under_the_empty_key(openssl):
    want = hmac.digest(b"", b"abc", "sha256").hex()
    assert digest_of(openssl("mac", "-macopt", "key:", "sha256", data=b"abc")) == want


def test_only_the_entry_point_is_exported(module):
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", module], text=True)
    assert symbols.split() == ["OSSL_provider_init"]
