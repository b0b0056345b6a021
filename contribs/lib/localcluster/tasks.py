# SPDX-License-Identifier: GPL-2.0-or-later
"""Emulated tasks: their batch scripts, and the record of how they ran."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# Seconds on a node of speed 1, by array index. A sequence counts from 0.
Work = Mapping[int, float] | Sequence[float]


@dataclass(frozen=True)
class Run:
    """One start of a task. Times are seconds since the epoch."""

    job: int  # for a task of an array, the array's id
    index: int | None  # None outside an array
    node: str
    start: float
    end: float | None  # None while it runs, and if it was killed


def by_index(work: Work) -> dict[int, float]:
    return dict(work) if isinstance(work, Mapping) else dict(enumerate(work))


def array_option(work: Work) -> str:
    indices = sorted(by_index(work))
    if indices[-1] - indices[0] + 1 == len(indices):
        return f"--array={indices[0]}-{indices[-1]}"
    return "--array=" + ",".join(map(str, indices))


def work_hint_lines(work: Work) -> str:
    """The #LBHOA lines that announce this work."""
    entries = [
        f"{k}={w:.6f}".rstrip("0").rstrip(".") for k, w in by_index(work).items()
    ]
    return "".join(
        f"#LBHOA work:{','.join(entries[i : i + 20])}\n"
        for i in range(0, len(entries), 20)
    )


def install(root: Path) -> None:
    shutil.copy(Path(__file__).with_name("emulated-task"), root / "bin")
    (root / "runs").touch()


def set_speed(root: Path, node: str, speed: float) -> None:
    (root / "speeds" / node).write_text(f"{speed:.6f}\n")


def script(root: Path, work: Work | float, header: str) -> str:
    if isinstance(work, int | float):
        table, argument = "", f"{work:.6f}"
    else:
        table = " ".join(f"[{k}]={w:.6f}" for k, w in by_index(work).items())
        table, argument = f"work=({table})\n", '"${work[SLURM_ARRAY_TASK_ID]}"'
    return f"#!/bin/bash\n{header}\n{table}. {root}/bin/emulated-task {argument}\n"


def read_runs(root: Path) -> list[Run]:
    """Every run so far, in order of starting."""
    runs = {}
    # What follows the last newline may still be being written.
    for line in (root / "runs").read_text().split("\n")[:-1]:
        pid, job, index, node, start, *end = line.split()
        runs[pid, start] = Run(
            job=int(job),
            index=None if index == "-" else int(index),
            node=node,
            start=float(start),
            end=float(end[0]) if end else None,
        )
    return sorted(runs.values(), key=lambda run: run.start)


def makespan_sec(runs: Iterable[Run]) -> float:
    """From the first start to the last end, of the runs that ended."""
    spans = [(run.start, run.end) for run in runs if run.end is not None]
    return max(end for _, end in spans) - min(start for start, _ in spans)
