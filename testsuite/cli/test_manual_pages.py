# SPDX-License-Identifier: GPL-2.0-or-later
"""The man pages and the completion cover whatever the commands offer."""

import os
import re
import subprocess
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]
STAGE = TOP / "build/stage"
ENV = {**os.environ, "PATH": f"{STAGE}/bin:{os.environ['PATH']}", "LC_ALL": "C"}


def output(*words):
    return subprocess.check_output(words, env=ENV, text=True)


SUBCOMMANDS = re.findall(r"^  ([a-z]+) ", output("lbhoa", "--help"), re.M)
COMMANDS = [
    *(f"lbhoa {name}" for name in SUBCOMMANDS),
    "lbhoad",
    "lbhoa-agent",
    "lbhoa-probe",
]


def page(name):
    (path,) = STAGE.glob(f"share/man/man?/{name}.?")
    return re.sub(".\b", "", output("mandoc", "-Tascii", path))


def help_of(command):
    return output(*command.split(), "--help")


def complete(line):
    script = """
        . "$1"; shift
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        compopt() { echo FILES; }
        _lbhoa "$1" "${COMP_WORDS[-1]}"
        echo "${COMPREPLY[@]}"
    """
    words = line.replace("=", " = ").split(" ")
    path = STAGE / "share/bash-completion/completions" / words[0]
    return set(output("bash", "-c", script, "bash", path, *words).split())


def test_every_page_is_sound_roff():
    pages = list(STAGE.glob("share/man/man?/*"))
    assert len(pages) > len(COMMANDS)
    result = subprocess.run(
        ["mandoc", "-Tlint", "-Wwarning", *pages], capture_output=True, text=True
    )
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize("command", ["lbhoa", *COMMANDS])
def test_a_page_has_each_word_of_the_help(command):
    words = set(help_of(command).split()) - {"Usage:"}
    text = page(command.replace(" ", "-")).lower()
    assert {word for word in words if word.rstrip(":").lower() not in text} == set()


def test_each_plugin_and_file_has_a_page_with_its_part_of_the_manual():
    lines = (TOP / "doc/man/pages").read_text().splitlines()
    names = {line.split()[0][:-2] for line in lines if not line.startswith("#")}
    assert {path.stem for path in STAGE.glob("lib/slurm/*.so")} <= names
    for name in names:
        body = re.split("DESCRIPTION|DETAILS", page(name))[-1].partition("SEE ALSO")[0]
        assert len(body.split()) > 40, name
        assert not re.search(r"\]\(\w+\.md|\*\*\w|^ *\|.*\|$", body, re.M), name


def test_the_page_of_lbhoa_conf_keeps_what_roff_would_take_for_its_own():
    text = page("lbhoa.conf")
    assert r"\#" in text
    assert 'Comment="rule_download*"' in text
    assert "n[01-04,9],rack[1-2]n[1-8]" in text


def test_commands_are_completed():
    assert complete("lbhoa ") == set(SUBCOMMANDS)
    assert complete("lbhoa pl") == {"plan"}
    assert {"show", "forget", "import", "evaluate"} <= complete("lbhoa history ")


@pytest.mark.parametrize("command", [*COMMANDS, "lbhoa history evaluate"])
def test_each_option_is_completed(command):
    entries = re.findall(r"^ {2,6}(-.*?)(?:  |$)", help_of(command), re.M)
    listed = set(re.findall(r"--[a-z-]+", " ".join(entries)))
    assert {"--help", "--json"} <= listed
    assert complete(f"{command} --") == listed


@pytest.mark.parametrize(
    ("line", "choices"),
    [
        ("lbhoa plan ", {"FILES"}),
        ("lbhoa plan --work ", {"FILES"}),
        ("lbhoa report -o ", {"FILES"}),
        ("lbhoa plan --json ", {"FILES"}),
        ("lbhoa plan --seed ", set()),
        ("lbhoa app publish ", {"FILES"}),
        ("lbhoa app grant ", {"publisher", "deployer"}),
        ("lbhoa app grant deployer roo", {"root"}),
        ("lbhoa calibrate --only ", {"cpu", "network"}),
        ("lbhoa calibrate --only=n", {"network"}),
    ],
)
def test_values_are_completed_by_their_kind(line, choices):
    assert complete(line) == choices


def test_each_command_is_known_to_the_fuzzer():
    table = (TOP / "testsuite/fuzz/options.c").read_text()
    names = {command.removeprefix("lbhoa ") for command in COMMANDS}
    assert set(re.findall(r'\{"([a-z-]+)", \w+\}', table)) == names


def test_each_option_in_the_source_is_in_the_help():
    """The pages, the completion and the fuzzer all take their options from it."""
    commands = {
        "agent": "lbhoa-agent",
        "daemon": "lbhoad",
        "evaluate": "lbhoa history evaluate",
        "probe": "lbhoa-probe",
        "results": "lbhoa report",
    }
    known, listed = set(), set()
    for path in TOP.glob("src/**/*.c"):
        if options := re.findall(r'\{"([a-z-]+)",\s+\w+_argument', path.read_text()):
            command = commands.get(path.parent.name, f"lbhoa {path.parent.name}")
            known |= {(command, name) for name in options}
            listed |= {
                (command, o) for o in re.findall("--([a-z-]+)", help_of(command))
            }
    assert known and known - listed == set()
