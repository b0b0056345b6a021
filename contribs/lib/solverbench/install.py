# SPDX-License-Identifier: GPL-2.0-or-later
"""Installs the tools that only this benchmark needs."""

import shutil
import subprocess
import sys
from pathlib import Path

from .errors import BenchError

LIB = Path(__file__).resolve().parents[1]
BUILD = LIB.parents[1] / "build"
PINS = LIB / "solverbench/requirements.txt"


def _run(what: str, *command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        raise BenchError(f"could not install {what}")


def _package(name: str) -> None:
    script = '. "$1" && install_packages "$2"'
    _run(name, "bash", "-c", script, "solver", LIB / "debian.sh", name)


def program(name: str, package: str) -> None:
    if not shutil.which(name):
        _package(package)


def ortools() -> Path:
    """Returns a Python that has it."""
    venv = BUILD / "venv-ortools"
    stamp, python = venv / "installed", venv / "bin/python"
    if not (python.exists() and stamp.exists()) or (
        stamp.read_bytes() != PINS.read_bytes()
    ):
        _package("python3-venv")
        print(f"solver: installing OR-Tools in {venv}", file=sys.stderr)
        _run("OR-Tools", sys.executable, "-m", "venv", "--clear", venv)
        pip = "-m", "pip", "-q", "install", "--only-binary=:all:"
        _run("OR-Tools", python, *pip, "-r", PINS)
        shutil.copyfile(PINS, stamp)
    return python
