# SPDX-License-Identifier: GPL-2.0-or-later
"""The jobs of a run, and the commands that submit them."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from .inputs import Input, Inputs
from .scenarios import QUOTAS, Contender, Size

JOB_NAME = "lbhoa-evaluation"
LARGE_TASKS = (48, 36, 28)
STREAM_LOAD_SHARE = 0.35
# Beside it, the smallest node still has the default memory of one more job.
MEM_JOB_MB = 256
_OPTIONS = "--parsable", f"--job-name={JOB_NAME}", "--no-requeue"


@dataclass(frozen=True)
class Job:
    name: str
    type: str
    cpus: int
    input: Input


@dataclass(frozen=True)
class Arrival:
    """One submission: a job, or an array of them."""

    offset_sec: float
    command: Sequence[str]  # words without white space
    jobs: Sequence[Job]


class Workload(Protocol):
    def arrivals(self, contender: Contender, seed: int) -> list[Arrival]: ...

    def ideal_sec(self, quotas: Mapping[str, float]) -> float | None: ...


class Array:
    def __init__(self, inputs: Inputs, size: Size) -> None:
        rng = random.Random("work 1")
        units = [*LARGE_TASKS, *(rng.randint(3, 10) for _ in range(size.small_tasks))]
        self._units = sorted(units, reverse=True)
        self._unit_cpu_sec = size.ideal_sec / self._ideal_units(QUOTAS)
        files = {
            count: inputs.proteins(f"size{count}.fa", count * self._unit_cpu_sec)
            for count in set(units)
        }
        self._longest_first = [
            Job(
                f"size {n}",
                "large task" if n in LARGE_TASKS else "small task",
                2,
                files[n],
            )
            for n in self._units
        ]

    def _ideal_units(self, quotas: Mapping[str, float]) -> float:
        return max(
            sum(self._units) / sum(quotas.values()),
            self._units[0] / max(quotas.values()),
        )

    def ideal_sec(self, quotas: Mapping[str, float]) -> float:
        """A lower bound, without Slurm's own CPU time and the gaps it leaves."""
        return self._ideal_units(quotas) * self._unit_cpu_sec

    def arrivals(self, contender: Contender, seed: int) -> list[Arrival]:
        jobs = self._longest_first
        if not contender.sorts:
            jobs = random.Random(f"order {seed}").sample(jobs, len(jobs))
        files = [job.input.path for job in jobs]
        command = ["sbatch"]
        if contender.ours and contender.hints:
            command = ["lbhoa", "sbatch", "--work-from-sizes", *files]
        command += [*_OPTIONS, "--output=run/%A_%a.out", "-c2"]
        command += [f"--array=0-{len(jobs) - 1}", "job", "parallel", *files]
        return [Arrival(0, command, jobs)]


class Stream:
    def __init__(self, inputs: Inputs, size: Size) -> None:
        self._size = size
        proteins = inputs.proteins("stream.fa", size.job_cpu_sec)
        self._inputs = {
            "cpu": proteins,
            "parallel": proteins,
            "mem": inputs.contigs(size.job_cpu_sec),
            "net": inputs.reads(size.job_cpu_sec),
        }

    def ideal_sec(self, quotas: Mapping[str, float]) -> None:
        return None

    def arrivals(self, contender: Contender, seed: int) -> list[Arrival]:
        rng = random.Random(f"stream {seed}")
        types = list(self._inputs) * (self._size.stream_jobs // len(self._inputs))
        rng.shuffle(types)
        per_sec = STREAM_LOAD_SHARE * sum(QUOTAS.values()) / self._size.job_cpu_sec
        arrivals, offset_sec = [], 0.0
        for number, kind in enumerate(types, 1):
            cpus = 2 if kind == "parallel" else 1
            job = Job(f"job {number}", kind, cpus, self._inputs[kind])
            command = ["sbatch", *_OPTIONS, "--output=run/%j.out", f"-c{cpus}"]
            if kind == "mem":
                command.append(f"--mem={MEM_JOB_MB}")
            if contender.ours:
                command.append(f"--comment=type:{kind}")
            command += ["job", kind, job.input.path]
            arrivals.append(Arrival(offset_sec, command, [job]))
            offset_sec += rng.expovariate(per_sec)
        return arrivals
