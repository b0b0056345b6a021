# SPDX-License-Identifier: GPL-2.0-or-later
"""One run: submits the jobs, waits for them, and checks what they wrote."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from dockercluster import Cluster, ClusterError

from .scenarios import LOAD_PROCESSES, LOADED_NODE, Contender, Scenario, weight
from .stage import LOAD_FILE, wait_for
from .workloads import JOB_NAME, Arrival, Job
from .workspace import Workspace

# Time in which to start the helpers before the first submission.
LEAD_SEC = 1.0
# The whole array on the slowest node takes 20 times the ideal.
STALL_SEC = 900


@dataclass(frozen=True)
class Outcome:
    """In the terms of a results file."""

    jobs: Sequence[dict[str, Any]]
    outside_load: Sequence[dict[str, Any]]
    cpu_used: Mapping[str, float]
    # Whether a feeder made the loaded node less attractive.
    load_was_fed: bool


def granted_share(outcome: Outcome, quotas: Mapping[str, float]) -> float:
    """Of the CPU time that an array's tasks were due, what the nodes got."""
    due_sec = sum(quotas[j["nodes"][0]] * (j["end"] - j["start"]) for j in outcome.jobs)
    cores = sum(quotas[node] * used for node, used in outcome.cpu_used.items())
    return float(cores * max(job["end"] for job in outcome.jobs) / due_sec)


def read_output(job: Job, job_id: str, text: str) -> tuple[str, float, float]:
    """The node, start and end, if the job gave the right answer."""
    lines = text.splitlines()
    try:
        node, start = lines[0].split()
        times = float(start), float(lines[-1])
        if sorted(lines[1:-1]) == list(job.input.answer):
            return node, *times
    except (IndexError, ValueError):
        pass
    raise ClusterError(
        f"job {job_id} ({job.type}, {job.input.path}) did not write the"
        f" {len(job.input.answer)} lines expected. Its output of {len(lines)} lines"
        " ends:\n" + "\n".join(lines[-10:])
    )


def _submitted(
    arrivals: Sequence[Arrival], files: Mapping[str, str]
) -> Iterator[tuple[str, float, Job]]:
    """Each job, with its id and the time of its submission."""
    for number, arrival in enumerate(arrivals):
        when, *said = files.get(f"submitted.{number}", "").splitlines() or [""]
        if len(said) != 1 or not said[0].isdigit():
            raise ClusterError(f"{arrival.command[0]} failed: {' '.join(said)}")
        for index, job in enumerate(arrival.jobs):
            suffix = f"_{index}" if len(arrival.jobs) > 1 else ""
            yield said[0] + suffix, float(when), job


def _require_completed(space: Workspace, job_ids: Sequence[str]) -> None:
    states: dict[str, str] = {}

    def all_recorded() -> bool:
        text = space.run("sacct", "-XnP", "-oJobID,State", "-j", ",".join(job_ids))
        states.update(line.partition("|")[::2] for line in text.splitlines())
        return all(states.get(i) not in (None, "PENDING", "RUNNING") for i in job_ids)

    wait_for("the jobs' accounting records", all_recorded)
    if bad := [f"{i} is {states[i]}" for i in job_ids if states[i] != "COMPLETED"]:
        raise ClusterError(f"not every job completed: {', '.join(bad)}")


def _cpu_used_sec(cluster: Cluster, nodes: Sequence[str]) -> dict[str, float]:
    with ThreadPoolExecutor(len(nodes)) as pool:
        return dict(zip(nodes, pool.map(cluster.cpu_used_sec, nodes), strict=True))


def _await_jobs(space: Workspace, count: int, show: Callable[[int, int], None]) -> None:
    ended, deadline = 0, time.monotonic() + STALL_SEC
    while True:
        show(ended, count)
        now_ended, *over = space.run("./progress", str(count), JOB_NAME).split()
        if over:
            return
        if int(now_ended) > ended:
            ended, deadline = int(now_ended), time.monotonic() + STALL_SEC
        elif time.monotonic() > deadline:
            raise ClusterError(f"no job ended in {STALL_SEC} s:\n{space.run('squeue')}")


def _outcome(
    space: Workspace,
    scenario: Scenario,
    arrivals: Sequence[Arrival],
    cpu_used: Mapping[str, float],
) -> Outcome:
    files = space.read_folder("run")
    submitted = list(_submitted(arrivals, files))
    zero = min(when for _, when, _ in submitted)
    jobs: list[dict[str, Any]] = []
    for job_id, when, job in submitted:
        node, start, end = read_output(job, job_id, files.get(f"{job_id}.out", ""))
        times = {"submit": when, "start": start, "end": end}
        jobs.append(
            {"name": job.name, "id": job_id, "type": job.type, "cpus": job.cpus}
            | {key: round(value - zero, 3) for key, value in times.items()}
            | {"nodes": [node]}
        )
    _require_completed(space, [job["id"] for job in jobs])
    load = []
    if scenario.has_outside_load:
        if "load-start" not in files:
            raise ClusterError("the outside load did not start")
        start = round(float(files["load-start"]) - zero, 3)
        end = max(start, *(job["end"] for job in jobs))
        load.append({"node": LOADED_NODE, "start": start, "end": end})
    fed = (
        int(line.rpartition("=")[2])
        for line in files["weights"].splitlines()
        if f"={LOADED_NODE} " in line
    )
    idle = weight(scenario.quotas[LOADED_NODE])
    return Outcome(jobs, load, cpu_used, max(fed, default=0) > 1.5 * idle)


def run_trial(
    space: Workspace,
    scenario: Scenario,
    contender: Contender,
    arrivals: Sequence[Arrival],
    load_after_sec: float,
    show: Callable[[int, int], None],
) -> Outcome:
    quotas, nodes = scenario.quotas, list(scenario.quotas)
    space.shell(
        "rm -rf run; mkdir run; touch run/ended run/weights; cat >run/arrivals",
        stdin="".join(f"{a.offset_sec:.3f} {' '.join(a.command)}\n" for a in arrivals),
    )
    with contextlib.ExitStack() as helpers:
        if contender.feeds:
            pairs = (f"{node}={cores}" for node, cores in quotas.items())
            helpers.enter_context(
                space.background("controller", "./feeder", LOAD_FILE, *pairs, root=True)
            )
        before = _cpu_used_sec(space.cluster, nodes)
        start = f"{space.now() + LEAD_SEC:.3f}"
        began = time.monotonic() + LEAD_SEC
        if scenario.has_outside_load:
            load = "./outside-load", start, str(load_after_sec), str(LOAD_PROCESSES)
            helpers.enter_context(space.background(LOADED_NODE, *load))
        helpers.enter_context(space.background("login", "./submit", start))
        _await_jobs(space, sum(len(arrival.jobs) for arrival in arrivals), show)
        after = _cpu_used_sec(space.cluster, nodes)
        span_sec = time.monotonic() - began
    used = {n: round((after[n] - before[n]) / quotas[n] / span_sec, 3) for n in nodes}
    return _outcome(space, scenario, arrivals, used)
