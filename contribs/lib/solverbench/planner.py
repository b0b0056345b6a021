# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs `lbhoa plan` and checks its answer."""

import json
import math
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .case import OURS, TOLERANCE, Run
from .errors import BenchError, Skipped, reading
from .instance import Instance, Lane

BASELINES = "greedy", "lpt", "min-min", "wlca", "ltga", "paper"


def _check_times(instance: Instance, plan: Sequence[Lane], answer: Any) -> None:
    """Each task takes its time, on a lane that is free by then."""
    slack_sec = TOLERANCE * answer["makespan"]
    durations = instance.durations_sec(answer["assignment"])
    free_sec = {lane: instance.ready_sec(lane) for lane in plan}
    spans = zip(answer["start"], answer["end"], range(len(plan)), strict=True)
    for start, end, task in sorted(spans):
        if not (
            free_sec[plan[task]] - slack_sec <= start
            and end <= answer["makespan"] + slack_sec
            and abs(end - start - durations[task]) <= slack_sec
        ):
            raise BenchError(f"task {task} cannot run from {start} to {end} s")
        free_sec[plan[task]] = end


def _checked_cost_sec(instance: Instance, answer: Any) -> float:
    plan = list(zip(answer["assignment"], answer["lane"], strict=True))
    cost_sec = instance.makespan_sec(plan)
    if not math.isclose(cost_sec, answer["makespan"], rel_tol=TOLERANCE):
        raise BenchError(f"the plan costs {cost_sec} s, not {answer['makespan']} s")
    if not math.isfinite(answer["lower_bound"]):
        raise BenchError(f"the lower bound is {answer['lower_bound']}")
    _check_times(instance, plan, answer)
    return cost_sec


@dataclass(frozen=True)
class Planner:
    command: Sequence[str]  # the words before "plan"

    def run(
        self,
        instance: Instance,
        budget_sec: float,
        algorithm: str = OURS,
        seed: int = 1,
    ) -> Run:
        words = [*self.command, "plan", str(instance.path.absolute()), "--json"]
        words += [f"--budget={budget_sec:f}s", f"--algorithm={algorithm}"]
        start = time.monotonic()
        result = subprocess.run([*words, f"--seed={seed}"], capture_output=True)
        command_sec = time.monotonic() - start
        message = result.stderr.decode(errors="replace").strip()
        if algorithm == "paper" and result.returncode == 1 and "at most" in message:
            raise Skipped("it refuses an instance of this size")
        with reading(f"{instance.path}: {algorithm}, {budget_sec:g} s, seed {seed}"):
            if result.returncode:
                raise BenchError(message or f"exit status {result.returncode}")
            answer = json.loads(result.stdout)
            cost_sec = _checked_cost_sec(instance, answer)
            return Run(
                algorithm,
                answer["seconds"],
                cost_sec,
                # A claim of optimality is a bound, and is checked as one.
                max(answer["lower_bound"], cost_sec if answer["optimal"] else 0),
                answer["optimal"],
                budget_sec,
                seed,
                command_sec,
            )
