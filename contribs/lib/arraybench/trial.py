# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs trials, each on a cluster of its own."""

import os
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from localcluster import Cluster, ClusterError

from . import pairs, timeline
from .setups import Setup
from .timeline import Span
from .workload import Workload

TICK_SEC = 0.25
QUEUE_CHECK_SEC = 5
SLOWEST_START_SEC = 5
# Clusters that start together would take CPU time from those being measured.
_starting = threading.Lock()


@dataclass(frozen=True)
class Result:
    spans: Sequence[Span]
    first_start_sec: float  # counted from submission
    load: float  # the machine's one-minute load average at the end

    @property
    def makespan_sec(self) -> float:
        return max(span.end_sec for span in self.spans)

    @property
    def from_submission_sec(self) -> float:
        return self.first_start_sec + self.makespan_sec


class Trial:
    """One array under one set-up. Other threads may read its progress."""

    def __init__(self, workload: Workload, setup: Setup, seed: int) -> None:
        self.workload = workload.longest_first() if setup.longest_first else workload
        self.setup = setup
        self.seed = seed
        self.elapsed_sec: float | None = None  # None until a task has started
        self.tasks_ended = 0
        self.result: Result | None = None
        self.error = ""

    @property
    def over(self) -> bool:
        return bool(self.result or self.error)

    @property
    def ratio(self) -> float:
        assert self.result
        return self.result.makespan_sec / self.workload.bound_sec

    def run(self, cancel: threading.Event) -> None:
        """Sets either result or error."""
        cluster = Cluster(self.setup.spec(self.workload))
        try:
            with _starting:
                _check(cancel)
                cluster.start()
            self.result = self._measure(cluster, cancel)
        except (ClusterError, OSError, subprocess.TimeoutExpired) as error:
            self.error = str(error)
        finally:
            cluster.stop()

    def _measure(self, cluster: Cluster, cancel: threading.Event) -> Result:
        # A new controller starts no batch job for some seconds.
        first = cluster.sbatch("--wrap=true")
        _follow(
            cluster,
            first,
            cancel,
            120,
            (cluster.work_dir / f"slurm-{first}.out").exists,
        )

        count = len(self.workload.work_sec)
        script = self._script(cluster)
        submitted = time.time()
        job = cluster.sbatch(f"--array=0-{count - 1}", script=script)
        _follow(cluster, job, cancel, self._timeout_sec(), lambda: self._look(cluster))

        runs = cluster.runs(job)
        timeline.check_ran_once(runs, count)
        nodes = {run.index or 0: run.node for run in runs}
        owed_sec = pairs.owed_sec(self.workload, cluster.work_dir, nodes)
        spans = timeline.lay_out(runs, owed_sec)
        return Result(spans, runs[0].start - submitted, os.getloadavg()[0])

    def _script(self, cluster: Cluster) -> str:
        header = self.setup.hint_lines(self.workload, self.seed)
        if self.workload.pairs:
            return pairs.script(self.workload, cluster.work_dir, header)
        return cluster.task_script(self.workload.work_sec, header)

    def _timeout_sec(self) -> float:
        """More than all tasks would take in a row on the slowest node."""
        work, nodes = self.workload.work_sec, self.workload.nodes
        sleep_sec = sum(work) / min(node.speed for node in nodes)
        sleep_sec += 2 * sum(cost for _, _, cost in self.workload.pairs)
        return 60 + sleep_sec + SLOWEST_START_SEC * len(work)

    def _look(self, cluster: Cluster) -> bool:
        """Updates the progress, and says whether every task has ended."""
        if runs := cluster.runs():
            self.elapsed_sec = time.time() - runs[0].start
            self.tasks_ended = sum(run.end is not None for run in runs)
        return self.tasks_ended >= len(self.workload.work_sec)


def _check(cancel: threading.Event) -> None:
    if cancel.is_set():
        raise ClusterError("interrupted")


def _follow(
    cluster: Cluster,
    job: int,
    cancel: threading.Event,
    timeout_sec: float,
    looks_done: Callable[[], bool],
) -> None:
    """Waits for a job to leave the queue. Asks Slurm seldom until it looks done,
    because squeue costs CPU time and takes the controller's locks."""
    asked = time.monotonic()

    def gone() -> bool:
        nonlocal asked
        _check(cancel)
        if not looks_done() and time.monotonic() < asked + QUEUE_CHECK_SEC:
            return False
        asked = time.monotonic()
        return not cluster.run("squeue", "-h", "-o%i").stdout

    cluster.wait_for(gone, timeout_sec, f"the end of job {job}", TICK_SEC)


def run_all(trials: Sequence[Trial], parallel: int, tick: Callable[[], None]) -> None:
    """Calls tick as they go. However it ends, no cluster is left."""
    cancel = threading.Event()
    with ThreadPoolExecutor(parallel) as pool:
        try:
            pending = {pool.submit(trial.run, cancel) for trial in trials}
            while pending:
                ended, pending = wait(pending, TICK_SEC)
                for future in ended:
                    future.result()
                tick()
        finally:
            cancel.set()
