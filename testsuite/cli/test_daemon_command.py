# SPDX-License-Identifier: GPL-2.0-or-later
"""What lbhoad does before it reaches a cluster."""

import os
import subprocess
from pathlib import Path

import pytest

STAGE = Path(os.environ.get("LBHOA_STAGE", Path(__file__).parents[2] / "build/stage"))


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["--help"], 0, "Usage: lbhoad"),
        (["--port=0"], 2, "1 to 65535"),
        (["--port", "65536"], 2, "1 to 65535"),
        (["--port", "\x1b[2J\n"], 2, '"?[2J?"'),
        (["--listen"], 2, "--help"),
        (["start"], 2, 'unexpected argument "start"'),
        ([], 1, "cannot read missing.conf"),
        (["--json"], 1, '"event":"fatal"'),
    ],
)
def test_command_line(words, status, message):
    result = subprocess.run(
        [STAGE / "bin/lbhoad", *words],
        env={"SLURM_CONF": "missing.conf"},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert result.returncode == status
    assert message in result.stdout + result.stderr
