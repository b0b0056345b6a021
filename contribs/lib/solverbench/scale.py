# SPDX-License-Identifier: GPL-2.0-or-later
"""Large generated arrays of independent tasks."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .case import Case, excess
from .instance import write_independent
from .markdown import percent, section
from .planner import Planner

SIZES = (10_000, 500), (100_000, 5_000)  # tasks, nodes
BUDGET_SEC = 1


@dataclass(frozen=True)
class Result:
    case: Case
    peak_mb: float


def measure(planner: Planner, scratch: Path, tasks: int, nodes: int) -> Result:
    rng = random.Random(f"scale {tasks} {nodes}")
    speeds = [round(rng.uniform(0.5, 4), 2) for _ in range(nodes)]
    work_sec = [round(rng.lognormvariate(4, 0.75), 3) for _ in range(tasks)]
    instance = write_independent(scratch / f"scale-{tasks}.json", speeds, work_sec)
    case = Case(f"{tasks:,} tasks on {nodes:,} nodes", instance)
    # A child of this process would inherit its peak, so GNU time is the parent.
    peak = scratch / "peak-kb"
    timed = Planner(["time", "--format=%M", f"--output={peak}", *planner.command])
    case.add(timed.run(instance, BUDGET_SEC))
    return Result(case, int(peak.read_text()) / 1024)


def _row(result: Result) -> list[str]:
    (run,) = result.case.runs
    return [
        result.case.name,
        percent(excess(run.makespan_sec, run.lower_bound_sec), 4),
        percent(excess(run.makespan_sec, result.case.instance.work_bound_sec()), 4),
        f"{run.seconds:.2f} s",
        f"{run.command_sec:.2f} s",
        f"{result.peak_mb:.0f} MB",
    ]


def sections(results: Sequence[Result]) -> Iterator[str]:
    header = ["Instance", "Gap to our bound", "Gap to the work bound"]
    yield section(
        "Scale",
        f"Log-normal work, speeds from 0.5 to 4, and a budget of {BUDGET_SEC} s."
        " The benchmark computes the work bound itself.",
        [*header, "Solver", "Whole command", "Peak memory"],
        map(_row, results),
    )
