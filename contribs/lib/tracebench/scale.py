# SPDX-License-Identifier: GPL-2.0-or-later
"""The simulator's time and memory on made-up traces of growing length."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from .simulator import SLOTS, simulate

HEAD = ("Load", "Jobs", "Policy", "Time", "CPU time", "CPU time for each job", "Memory")
SPEEDS = (0.5, 1, 1.5, 2)
WIDTHS = (1,) * 10 + (2, 4, 4, 8, 16, 16, 32, 64)
MEAN_WORK_SEC = 3600
USERS = 500


def _write_trace(path: Path, jobs: int, nodes: int, load: float) -> None:
    """Poisson arrivals that offer this share of the cluster's capacity."""
    draw = random.Random(1)
    capacity = nodes * SLOTS * fmean(SPEEDS)
    gap_sec = fmean(WIDTHS) * MEAN_WORK_SEC / capacity / load
    at_sec = 0.0
    with path.open("w") as out:
        for job in range(1, jobs + 1):
            at_sec += draw.expovariate(1 / gap_sec)
            cpus = draw.choice(WIDTHS)
            work = 1 + int(draw.expovariate(1 / MEAN_WORK_SEC))
            limit = int(work * draw.uniform(2, 10))
            out.write(
                f"{job} {int(at_sec)} 0 {work} {cpus} -1 -1 {cpus} {limit} -1 1"
                f" {draw.randrange(USERS)} 1 1 1 1 -1 -1\n"
            )


def _write_arrays(path: Path, jobs: int, nodes: int, load: float, tasks: int) -> None:
    gap_sec = tasks * MEAN_WORK_SEC / (nodes * SLOTS * fmean(SPEEDS)) / load
    path.write_text(
        f"Job=j Count={max(jobs // tasks, 1)} Gap=exp({gap_sec}) Tasks={tasks}"
        f" Work=exp({MEAN_WORK_SEC}) LimitSec={30 * MEAN_WORK_SEC} Hints=no\n"
    )


def rows(
    sizes: Sequence[int],
    nodes: int,
    loads: Sequence[float],
    policies: Sequence[str],
    tasks: int,
) -> Iterator[list[str]]:
    speeds = [SPEEDS[i % len(SPEEDS)] for i in range(nodes)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "made-up")
        for load in loads:
            for jobs in sizes:
                if tasks > 0:
                    _write_arrays(path, jobs, nodes, load, tasks)
                else:
                    _write_trace(path, jobs, nodes, load)
                for policy in policies:
                    run = simulate(path, speeds, f"--policy={policy}")
                    yield [
                        f"{load:.0%}",
                        f"{run.report['jobs']:,}",
                        policy,
                        f"{run.wall_sec:.1f} s",
                        f"{run.cpu_sec:.1f} s",
                        f"{1e6 * run.cpu_sec / jobs:.0f} µs",
                        f"{run.peak_mb:.0f} MB",
                    ]
