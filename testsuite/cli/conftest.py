# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs the staged `lbhoa` in an empty folder."""

import os
import subprocess
from pathlib import Path

import pytest

STAGE = Path(os.environ.get("LBHOA_STAGE", Path(__file__).parents[2] / "build/stage"))
COMMAND = (STAGE / "bin/lbhoa").resolve()


@pytest.fixture
def lbhoa(tmp_path):
    """lbhoa("plan", ...) checks the exit status and returns the process."""
    clean = {k: v for k, v in os.environ.items() if not k.startswith("SBATCH_")}

    def run(*words, status=0, stdin="", env=(), stdout=subprocess.PIPE):
        result = subprocess.run(
            [COMMAND, *map(str, words)],
            cwd=tmp_path,
            env={**clean, "COLUMNS": "80", **dict(env)},
            input=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        assert result.returncode == status, result.stderr
        return result

    return run
