# SPDX-License-Identifier: GPL-2.0-or-later
"""Emulates pair costs.

A task sleeps the cost of each partner that has already started on another node.
Where the others will run is not known yet, so that part is owed, and is added
to the task's lane after the run.
"""

from collections.abc import Mapping
from pathlib import Path

from .workload import Workload

# Adds this task's costs to its work, which emulated-task divides by the speed.
_PAY = r"""
work=$(LC_ALL=C awk -v me="$SLURM_ARRAY_TASK_ID" -v node="$SLURMD_NODENAME" '
	FILENAME == ARGV[1] { speed = $1 }
	FILENAME == ARGV[2] && $1 == me { if (NF == 2) work = $2; else cost[$2] = $3 }
	FILENAME == ARGV[3] && NF == 5 && $4 != node { paid += cost[$3] }
	END {
		print me, paid + 0 >> "paid"
		printf "%.6f", work + paid * speed
	}' "../speeds/$SLURMD_NODENAME" costs ../runs)
. ../bin/emulated-task "$work"
"""


def script(workload: Workload, work_dir: Path, header: str) -> str:
    """The batch script. The table that it reads is written to work_dir."""
    lines = [f"{k} {work}\n" for k, work in enumerate(workload.work_sec)]
    lines += [f"{a} {b} {cost}\n{b} {a} {cost}\n" for a, b, cost in workload.pairs]
    (work_dir / "costs").write_text("".join(lines))
    return f"#!/bin/bash\n{header}{_PAY}"


def owed_sec(
    workload: Workload, work_dir: Path, node: Mapping[int, str]
) -> list[float]:
    """For each task, the costs that it did not sleep."""
    owed = [0.0] * len(workload.work_sec)
    if not workload.pairs:
        return owed
    for a, b, cost in workload.pairs:
        if node[a] != node[b]:
            owed[a] += cost
            owed[b] += cost
    for line in (work_dir / "paid").read_text().splitlines():
        index, paid = line.split()
        owed[int(index)] -= float(paid)
    return owed
