"""The installed manual pages and shell completions against the command and the headers."""

import os
import re

import pytest

BASH = """
    . /usr/share/bash-completion/bash_completion
    . "$1/share/bash-completion/completions/quern"
    COMP_LINE=$2 COMP_POINT=${#2}
    read -ra COMP_WORDS <<<"${2//=/ = }"
    [[ $2 == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _quern
    printf '%s\\n' "${COMPREPLY[@]}"
"""


def test_command_pages_match_help(run, root, quern, prefix, tmp_path):
    run(root / "packaging/man/generate", quern, tmp_path)
    fresh, installed = (
        {page.name: page.read_text() for page in folder.iterdir()}
        for folder in (tmp_path, prefix / "share/man/man1")
    )
    assert installed == fresh, "run packaging/man/generate"


def test_each_function_leads_to_a_page_that_names_it(prefix):
    for header in (prefix / "include/quern").iterdir():
        functions = re.findall(r"^QUERN_API [^(]*?(quern_\w+)\(", header.read_text(), re.M)
        assert functions
        for function in functions:
            page = (prefix / f"share/man/man3/{function}.3").read_text()
            assert re.search(rf"^\.F[no] {function}\b", page, re.M), f"no page covers {function}"


def test_pages_are_well_formed(run, root):
    run("mandoc", "-Tlint", "-Werror", *(root / "packaging/man").glob("*.[13]"))


@pytest.fixture
def complete(run, root, prefix, tmp_path):
    """What a shell offers for the last word of a line."""
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    path = f"{prefix}/bin:{os.environ['PATH']}"
    fish = f"source {prefix}/share/fish/vendor_completions.d/quern.fish; complete -C $argv[1]"
    commands = {
        "bash": ["bash", "-c", BASH, "bash", prefix],
        "fish": ["fish", "--no-config", "-c", fish],
        "zsh": ["zsh", "-f", root / "tests/install/press_tab.zsh",
                prefix / "share/zsh/site-functions"],
    }

    def complete(shell, line):
        output = run(*commands[shell], line, cwd=tmp_path, timeout=120, PATH=path, HOME=tmp_path)
        offers = [offer.partition("\t")[0].rstrip(" /=,") for offer in output.splitlines()]
        return {re.split("[ =]", offer)[-1] for offer in offers}

    return complete


@pytest.mark.parametrize("shell", ["bash", "fish", "zsh"])
@pytest.mark.parametrize(
    "line, word",
    [
        ("quern self", "selftest"),
        ("quern sum --rec", "--recursive"),
        ("quern sum -a edonr5", "edonr512"),
        ("quern sum --algorithm md5,skein5", "md5,skein512"),
        ("quern sum --disk=h", "hdd"),
        ("quern sum -r fi", "file"),
        ("quern check --audit f", "folder"),
        ("quern list highway6", "highway64"),
    ],
)
def test_completion(complete, shell, line, word):
    assert complete(shell, line) == {word}


@pytest.mark.parametrize("shell", ["bash", "fish"])
def test_every_option_in_help_is_offered(run, quern, subcommands, complete, shell):
    for name in subcommands:
        options = re.findall(r"^ {2,6}(?:-\w, )?(--[\w-]+)", run(quern, name, "--help"), re.M)
        assert complete(shell, f"quern {name} --") == set(options)
