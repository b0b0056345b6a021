# SPDX-License-Identifier: GPL-2.0-or-later
"""The body of contribs/demo."""

import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Sequence

from localcluster import ClusterError

from . import console, gantt, workload
from .setups import SETUPS
from .trial import Trial, run_all
from .workload import Workload

SEED = 1
OPTIMUM_SEC = 30
LONG_TASKS = 3
BAR_WIDTH = 27
# For each set-up, its title and what it takes.
CAST = {
    "stock": ("Stock Slurm", "its default settings"),
    "best": (
        "Stock at its best",
        "Weight by speed, tuned scheduler, tasks sorted by hand",
    ),
    "plain": ("LBHOA", "two lines in slurm.conf, and each task's work as a hint"),
}


def _width() -> int:
    return min(shutil.get_terminal_size().columns - 1, 120)


def _title(trial: Trial) -> str:
    return CAST[trial.setup.name][0]


def _say(paragraph: str) -> None:
    print(textwrap.fill(paragraph, _width()), end="\n\n", flush=True)


def _introduce(array: Workload) -> None:
    speeds = sorted((node.speed for node in array.nodes), reverse=True)
    best = "The best possible time is" if array.proven else "It must take at least"
    print()
    _say(
        f"One array of {len(array.work_sec)} tasks, {LONG_TASKS} of them long, runs on"
        f" three private Slurm clusters at once. Each has {len(speeds)} nodes, of"
        f" speeds {', '.join(f'{speed:g}' for speed in speeds)}."
        f" {best} {array.bound_sec:g} s."
    )
    _say(
        "The daemons are real, but node speed is emulated: a task sleeps its work"
        " divided by its node's speed. This takes one to two minutes, and"
        " Ctrl-C removes everything."
    )


def _progress_line(trial: Trial) -> str:
    title, count = f"{_title(trial):18}", len(trial.workload.work_sec)
    if trial.error:
        return f"{title} failed"
    if trial.elapsed_sec is None:
        return f"{title} starting the cluster"
    bar = ("#" * (BAR_WIDTH * trial.tasks_ended // count)).ljust(BAR_WIDTH, ".")
    sec = trial.result.makespan_sec if trial.result else trial.elapsed_sec
    line = f"{title} [{bar}] {trial.tasks_ended:2}/{count} tasks {sec:5.1f} s"
    return line + ("  done" if trial.result else "")


def _progress(trials: Sequence[Trial]) -> Callable[[], None]:
    status = console.Status(sys.stdout)
    logged: set[tuple[Trial, int, bool]] = set()

    def tick() -> None:
        status.show([_progress_line(trial) for trial in trials])
        for trial in [] if status.live else trials:
            stage = trial, int((trial.elapsed_sec or 0) // 15), trial.over
            if stage not in logged:
                logged.add(stage)
                status.log(_progress_line(trial))

    return tick


def _draw(trial: Trial, end_sec: float) -> None:
    assert trial.result
    work = trial.workload.work_sec
    print(textwrap.fill(": ".join(CAST[trial.setup.name]), _width()))
    rows = gantt.chart(
        trial.workload.nodes,
        trial.result.spans,
        end_sec=end_sec,
        width=_width(),
        marked=sorted(range(len(work)), key=work.__getitem__)[-LONG_TASKS:],
        colour=console.is_terminal(sys.stdout) and not os.environ.get("NO_COLOR"),
    )
    print("\n".join(rows), end="\n\n")


def _conclude(array: Workload, trials: Sequence[Trial]) -> None:
    for trial in trials:
        if not trial.result:
            raise ClusterError(f"{_title(trial)}: {trial.error}")
    results = [trial.result for trial in trials if trial.result]
    print()
    _say("What ran, by node and speed. |7== is task 7, and ### marks a long task.")
    for trial in trials:
        _draw(trial, max(result.makespan_sec for result in results))
    bound = "the best possible" if array.proven else "the lower bound"
    rows = [
        ["", *map(_title, trials)],
        ["First start to last end", *(f"{r.makespan_sec:.1f} s" for r in results)],
        ["From submission", *(f"{r.from_submission_sec:.1f} s" for r in results)],
        [f"Times {bound}", *(f"{trial.ratio:.2f}" for trial in trials)],
    ]
    print(console.table(rows), end="\n\n")
    _say(
        "Every task ran exactly once. This is one run of one order of tasks:"
        " doc/benchmarks.md has means. To try your own jobs: contribs/cluster shell"
    )


def show() -> int:
    array = workload.mixed(SEED).scaled(OPTIMUM_SEC).shuffled(SEED)
    trials = [Trial(array, SETUPS[name], SEED) for name in CAST]
    _introduce(array)
    run_all(trials, len(trials), _progress(trials))
    _conclude(array, trials)
    return 0


if __name__ == "__main__":
    sys.exit(console.run_command("demo", show))
