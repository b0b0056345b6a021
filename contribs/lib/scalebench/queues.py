# SPDX-License-Identifier: GPL-2.0-or-later
"""The queues to measure. Each is submitted once, and Slurm's saved state kept."""

import random
import shutil
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from localcluster import STAGE, Cluster, host

from .large import LargeCluster

JOBS = 10_000
TYPES = ("cpu", "mem", "parallel", "net")
WORK_SEC = (1.0, 4.0)


@dataclass(frozen=True)
class Job:
    work_sec: tuple[float, ...]  # an array's tasks take these in turn
    options: tuple[str, ...] = ()
    hints: str = ""

    def submit(self, cluster: Cluster) -> int:
        options = ("-c4", "--mem=4000", "-t10", "--export=NONE", *self.options)
        script = f"#!/bin/sh\n{self.hints}true\n"
        return cluster.sbatch(
            *options, "/dev/stdin", *map(str, self.work_sec), script=script
        )


def _work(rng: random.Random, count: int) -> tuple[float, ...]:
    return tuple(round(rng.uniform(*WORK_SEC), 2) for _ in range(count))


def array(rng: random.Random, tasks: int, *options: str, comm: str = "") -> Job:
    """An array with true hints of its work."""
    work = _work(rng, min(tasks, 997))
    hints = "".join(f"#LBHOA work:{t}={work[t % len(work)]}\n" for t in range(tasks))
    if comm:
        hints += f"#LBHOA comm:{comm}\n"
    return Job(work, (f"--array=0-{tasks - 1}", *options), hints)


def _submit(cluster: Cluster, jobs: Iterable[Job]) -> None:
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: job.submit(cluster), jobs))


def _untyped(cluster: Cluster, rng: random.Random) -> None:
    _submit(cluster, (Job(_work(rng, 1)) for _ in range(JOBS)))


def _typed(cluster: Cluster, rng: random.Random) -> None:
    """Gives types to the untyped queue, which is quicker than another sbatch each."""
    types = {job: rng.choice(TYPES) for job in cluster.states()}
    for name in TYPES:
        jobs = ",".join(job for job in types if types[job] == name)
        cluster.scontrol("update", f"JobId={jobs}", f"Comment=type:{name}")


def _arrays(cluster: Cluster, rng: random.Random) -> None:
    _submit(cluster, (array(rng, 100) for _ in range(100)))


def _huge(cluster: Cluster, rng: random.Random) -> None:
    array(rng, 100_000).submit(cluster)


QUEUES = {"untyped": _untyped, "typed": _typed, "arrays": _arrays, "huge": _huge}


def saved(name: str) -> Path:
    """The files to put in StateSaveLocation for that queue."""
    version = ".".join(map(str, host.slurm_version()))
    folder = STAGE.parent / "scale" / version / name
    if folder.exists():
        return folder
    draft = folder.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    settings = ("SchedulerParameters=defer,sched_interval=3600,bf_interval=-1",)
    before = saved("untyped") if name == "typed" else None
    with LargeCluster(1, True, before, settings) as cluster:
        QUEUES[name](cluster, random.Random(1))
        cluster.stop_controller()
        state = cluster.root / "state"
        for path in [state / "job_state", *state.glob("hash.*")]:
            shutil.move(path, draft)
    return draft.rename(folder)
