# SPDX-License-Identifier: GPL-2.0-or-later
"""One measurement each, on a fresh controller."""

import os
import random
import re
import statistics
import time
from dataclasses import dataclass

from . import queues
from .large import LargeCluster

TIMEOUT_SEC = 1200
BACKFILL_TESTS = 200
BLOCKERS = 50
SMALL_ARRAYS = 10


@dataclass(frozen=True)
class Cost:
    each_ms: float  # what the trial measures, for one job
    planner_share: float  # of one core
    peak_mb: float
    holds_ms: list[float]


class _Meter:
    """Covers the time from its making."""

    def __init__(self, cluster: LargeCluster) -> None:
        self._cluster = cluster
        self._start_sec = time.monotonic()
        self._planner_sec = cluster.cpu_sec("lbhoa")
        self._all_sec = cluster.cpu_sec()

    def planner_sec(self) -> float:
        return self._cluster.cpu_sec("lbhoa") - self._planner_sec

    def others_sec(self) -> float:
        return self._cluster.cpu_sec() - self._all_sec - self.planner_sec()

    def cost(self, each_sec: float) -> Cost:
        return Cost(
            each_sec * 1000,
            self.planner_sec() / (time.monotonic() - self._start_sec),
            self._cluster.peak_mb(),
            self._cluster.holds_ms(),
        )


def _await_starts(cluster: LargeCluster, count: int) -> None:
    cluster.wait_for(
        lambda: len(cluster.events("start")) >= count, TIMEOUT_SEC, f"{count} starts"
    )


def _statistic(cluster: LargeCluster, label: str) -> int:
    return int(re.findall(rf"{label}:\s*(\d+)", cluster.run("sdiag").stdout)[0])


def placing(queue: str, nodes: int, stock: bool, starts: int) -> Cost:
    """The CPU of all threads but the planner's, from a job's start to its end."""
    with LargeCluster(nodes, stock, queues.saved(queue)) as cluster:
        meter = _Meter(cluster)
        cluster.set_partition("UP")
        _await_starts(cluster, starts)
        cluster.set_partition("DOWN")
        started = _statistic(cluster, "Jobs started")
        cluster.wait_for(
            lambda: len(cluster.events("end")) >= started, TIMEOUT_SEC, "the ends"
        )
        return meter.cost(meter.others_sec() / started)


def backfill(nodes: int, stock: bool) -> Cost:
    """Backfill's CPU for each typed job that it tests, on a full cluster."""
    settings = (f"SchedulerParameters=bf_interval=2,bf_max_job_test={BACKFILL_TESTS}",)
    with LargeCluster(nodes, stock, queues.saved("typed"), settings) as cluster:
        cluster.scontrol("create", "PartitionName=full", "Nodes=ALL")
        for number in range(BLOCKERS):
            width = len(range(number, nodes, BLOCKERS))
            options = ("-pfull", "--exclusive", f"-N{width}", f"-t{60 + 10 * number}")
            queues.Job((1e6,), options).submit(cluster)
        _await_starts(cluster, BLOCKERS)
        meter, before_sec = _Meter(cluster), cluster.cpu_sec("bckfl")
        cluster.run("sdiag", "--reset")
        cluster.set_partition("UP")

        def three_cycles() -> list[int]:
            text = cluster.run("sdiag").stdout.partition("Backfilling stats")[2]
            found = re.findall(
                r"(?:Total cycles|Depth Mean \(try depth\)): (\d+)", text
            )
            return list(map(int, found)) if int(found[0]) >= 3 else []

        cycles, depth = cluster.wait_for(three_cycles, TIMEOUT_SEC, "backfill")
        return meter.cost((cluster.cpu_sec("bckfl") - before_sec) / (cycles * depth))


def neighbour(nodes: int, stock: bool, crowded: bool) -> Cost:
    """The median time from sbatch to a small array's first start, in a partition
    of its own. If `crowded`, a huge array and awkward ones fill the rest."""
    rng = random.Random(1)
    settings = ("SchedulerParameters=batch_sched_delay=0,sched_interval=1",)
    with LargeCluster(nodes, stock, settings=settings) as cluster:
        cluster.scontrol("create", "PartitionName=small", "Nodes=n[1-10]")
        cluster.scontrol("update", "PartitionName=main", f"Nodes=n[11-{nodes}]")
        if crowded:
            queues.array(rng, 100_000, "--exclusive").submit(cluster)
            for _ in range(10):
                queues.array(rng, 2000, comm="groups100=1").submit(cluster)
            cluster.set_partition("UP")
            _await_starts(cluster, 100)
        meter, waits_sec = _Meter(cluster), []
        user = ("--uid=65534", "--chdir=/") if os.getuid() == 0 else ()
        for _ in range(SMALL_ARRAYS):
            submitted_sec = time.monotonic()
            job = queues.array(rng, 4, "-psmall", *user).submit(cluster)

            def first_start(job: int = job) -> list[float]:
                return [e.at_sec for e in cluster.events("start") if e.array == job]

            starts_sec = cluster.wait_for(first_start, TIMEOUT_SEC, "a small array")
            waits_sec.append(starts_sec[0] - submitted_sec)
        return meter.cost(statistics.median(waits_sec))
