# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs `lbhoa simulate`."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from localcluster import STAGE

SLOTS = 16


@dataclass(frozen=True)
class Outcome:
    report: dict[str, Any]
    wall_sec: float
    cpu_sec: float
    peak_mb: float


def simulate(workload: Path, speeds: Sequence[float], *options: str) -> Outcome:
    """On a node of SLOTS CPUs for each speed."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as nodes:
        json.dump({"nodes": [{"speed": s, "slots": SLOTS} for s in speeds]}, nodes)
        nodes.flush()
        words = [str(STAGE / "bin/lbhoa"), "simulate", "--json", *options]
        words += ["--nodes", nodes.name, "--", str(workload)]
        began = time.monotonic()
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise OSError(f"{workload} could not be simulated")
    return Outcome(
        json.loads(output),
        time.monotonic() - began,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / 1024,
    )
