# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs OR-Tools CP-SAT, in its own Python, and costs its incumbents."""

import json
import os
import subprocess
from pathlib import Path

from .case import Attempt, Run
from .errors import Skipped
from .install import LIB
from .instance import Instance

NAME = "cp-sat"
# Near this size, it barely improves on its hint within seconds.
MAX_VARIABLES = 130_000


def run(python: Path, instance: Instance, limit_sec: float) -> Run:
    if instance.rates:
        raise Skipped("its model has no link rates")
    variables = (len(instance.work_sec) + len(instance.pairs)) * len(instance.lanes)
    if variables > MAX_VARIABLES:
        raise Skipped(f"(tasks + pairs) x lanes is above {MAX_VARIABLES:,}")
    result = subprocess.run(
        [python, "-m", "solverbench.cpsat_model", instance.path, str(limit_sec)],
        env={**os.environ, "PYTHONPATH": str(LIB)},
        stdout=subprocess.PIPE,
    )
    if result.returncode:
        raise Skipped(f"it failed with exit status {result.returncode}")
    answer = json.loads(result.stdout)
    incumbents: list[Attempt] = []
    for seconds, lanes in answer["incumbents"]:
        cost_sec = instance.makespan_sec([instance.lanes[lane] for lane in lanes])
        if not incumbents or cost_sec < incumbents[-1].makespan_sec:
            incumbents.append(Attempt(seconds, cost_sec))
    return Run(
        NAME,
        answer["seconds"],
        incumbents[-1].makespan_sec,
        answer["lower_bound"],
        answer["optimal"],
        limit_sec,
        incumbents=incumbents,
    )
