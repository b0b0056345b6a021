# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs a stream of jobs on clusters whose nodes report the load that it causes."""

import json
import math
import random
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from arraybench.setups import FAST_SETTINGS
from localcluster import Cluster, ClusterError, Node, Spec, makespan_sec

CPUS = 4
NODES = [Node(f"n{i}", cpus=CPUS, host=i) for i in (1, 2, 3)]
# The short timeout makes Slurm ask for the load often enough for a short run.
SPEC = Spec(nodes=NODES, slurm_conf=[*FAST_SETTINGS, "SlurmdTimeout=30"], lbhoa_conf="")
AVERAGE_SEC = 300
STEP_SEC = 0.5
SLOWEST_START_SEC = 5


@dataclass(frozen=True)
class Job:
    sec: float
    whole_node: bool


@dataclass(frozen=True)
class Result:
    makespan_sec: float
    load: float  # the highest cpu_load that Slurm had for a node at the end


def waves(count: int, job_sec: float, seed: int) -> list[Job]:
    """Each wave has two one-core jobs for each core, then one for each node."""
    rng = random.Random(seed)
    wave = [False] * (2 * CPUS * len(NODES)) + [True] * len(NODES)
    return [Job(job_sec * rng.uniform(0.5, 1.5), whole) for whole in wave * count]


class _Trial:
    def __init__(self, cluster: Cluster, jobs: Sequence[Job]) -> None:
        """Queues the jobs, and lets none start."""
        self.cluster = cluster
        self.cpus: dict[int, int] = {}  # by job id
        cluster.scontrol("update", "PartitionName=main", "State=DOWN")
        for job in jobs:
            options = ["--time=5", *(["--exclusive"] if job.whole_node else [])]
            job_id = cluster.submit_tasks(job.sec, *options)
            self.cpus[job_id] = CPUS if job.whole_node else 1

    def report_load(self) -> bool:
        """Gives each node the average that it would have if the tasks that ran
        there had computed on all their CPUs. Says whether all have ended."""
        runs, now = self.cluster.runs(), time.time()
        loads = {node.name: 0.0 for node in NODES}
        for run in runs:
            loads[run.node] += self.cpus[run.job] * (
                math.exp(((run.end or now) - now) / AVERAGE_SEC)
                - math.exp((run.start - now) / AVERAGE_SEC)
            )
        for node, load in loads.items():
            self.cluster.set_load(node, load)
        self.cluster.check_alive()
        return sum(run.end is not None for run in runs) >= len(self.cpus)

    def result(self) -> Result:
        runs = self.cluster.runs()
        if sorted(run.job for run in runs) != sorted(self.cpus):
            raise ClusterError("a job did not run exactly once")
        if self.cluster.spec.our_plugins():
            nodes = json.loads(self.cluster.run("lbhoa", "nodes", "--json").stdout)
            if {node["busy"]["source"] for node in nodes["nodes"]} != {"slurm"}:
                raise ClusterError("the plugin did not use every node's cpu_load")
        loads = self.cluster.run("sinfo", "-hN", "-o%O").stdout.split()
        return Result(makespan_sec(runs), max(map(float, loads)))


def side_by_side(specs: Sequence[Spec], jobs: Sequence[Job]) -> list[Result]:
    """At the same time, so that the machine's other work slows all alike."""
    with ExitStack() as stack:
        clusters = [stack.enter_context(Cluster(spec)) for spec in specs]
        # A new controller starts no batch job for some seconds.
        for cluster in clusters:
            cluster.wait_for_jobs(cluster.sbatch("--wrap=true"))
        trials = [_Trial(cluster, jobs) for cluster in clusters]
        for cluster in clusters:
            cluster.scontrol("update", "PartitionName=main", "State=UP")
        clusters[0].wait_for(
            lambda: sum(trial.report_load() for trial in trials) == len(trials),
            60 + sum(job.sec + SLOWEST_START_SEC for job in jobs),
            "the end of the stream",
            STEP_SEC,
        )
        return [trial.result() for trial in trials]
