# SPDX-License-Identifier: GPL-2.0-or-later
"""The scenarios, set-ups and targets, as doc/evaluation.md fixes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dockercluster import NODES, Setup

QUOTAS = {node.name: node.quota_cores for node in NODES}
LOADED_NODE = max(QUOTAS, key=lambda name: QUOTAS[name])
LOAD_PROCESSES = 4
PAUSE_BETWEEN_RUNS_SEC = 60
TUNING = ("SchedulerParameters=batch_sched_delay=0", "Epilog=/bin/true")


@dataclass(frozen=True)
class Size:
    name: str
    repeats: int
    ideal_sec: float
    small_tasks: int
    stream_jobs: int
    job_cpu_sec: float


FULL = Size("full", 3, 40, 24, 40, 1)
QUICK = Size("quick", 1, 30, 24, 24, 1)
SMOKE = Size("smoke", 1, 1.5, 5, 8, 0.1)


def weight(quota_cores: float) -> int:
    """Slurm prefers the lowest. scripts/feeder has the same scale."""
    return round(100 / quota_cores)


@dataclass(frozen=True)
class Contender:
    name: str
    description: str
    ours: bool = False
    tuned: bool = True
    weighted: bool = False
    sorts: bool = False
    feeds: bool = False
    hints: bool = True
    # The workload runs twice, and the second run counts.
    learns: bool = False

    def setup(self, quotas: Mapping[str, float]) -> Setup:
        weights = {node: weight(cores) for node, cores in quotas.items()}
        return Setup(
            stock=not self.ours,
            slurm_conf=TUNING if self.tuned else (),
            # No other run may profit from those before it.
            lbhoa_conf=[] if self.learns else ["Learn=none"],
            weights=weights if self.weighted else {},
        )


STOCK = Contender("stock", "Slurm's defaults.", tuned=False)
BEST = Contender(
    "best",
    "Stock at its best: node weights by quota, a tuned scheduler, and an array's"
    " tasks sorted longest first.",
    weighted=True,
    sorts=True,
)
FEEDER = Contender(
    "feeder",
    "Stock with a tuned scheduler, and a script that every 2 s sets each node's"
    " weight from its quota and measured outside load.",
    weighted=True,
    feeds=True,
)
FEEDER_SORTED = Contender(
    "feeder-sorted",
    "The same, with the tasks sorted longest first.",
    weighted=True,
    sorts=True,
    feeds=True,
)
LBHOA = Contender(
    "lbhoa",
    "The plugins with the tuned scheduler, no weights and measured speeds. Arrays"
    " take their work from the inputs' sizes; other jobs state their type.",
    ours=True,
)
FIRST_RUN = Contender(
    "first-run",
    "The plugins with Slurm's default scheduler settings, no hints and no history.",
    ours=True,
    tuned=False,
    hints=False,
)
HINTED = Contender(
    "hinted",
    "The same, with each task's work from its input's size.",
    ours=True,
    tuned=False,
)
SECOND_RUN = Contender(
    "second-run",
    f"No hints, {PAUSE_BETWEEN_RUNS_SEC} s after the end of the array's first run.",
    ours=True,
    tuned=False,
    hints=False,
    learns=True,
)


@dataclass(frozen=True)
class Scenario:
    name: str
    description: str
    # The baseline, the rival and the subject.
    contenders: Sequence[Contender]
    # The share by which the subject should beat each of the others.
    targets: Mapping[Contender, float]
    is_stream: bool = False
    has_outside_load: bool = False
    by_default: bool = True
    quotas: Mapping[str, float] = field(default_factory=lambda: QUOTAS)


SCENARIOS = {
    scenario.name: scenario
    for scenario in (
        Scenario(
            "array",
            "An array of hmmsearch tasks with skewed inputs, each on a whole node.",
            (STOCK, BEST, LBHOA),
            {STOCK: 0.35, BEST: 0.10},
        ),
        Scenario(
            "load",
            f"The array, with {LOAD_PROCESSES} busy processes outside Slurm on"
            f" {LOADED_NODE}, the fastest node, from half the idle cluster's ideal"
            " makespan to the end.",
            (FEEDER, FEEDER_SORTED, LBHOA),
            {FEEDER: 0.25},
            has_outside_load=True,
        ),
        Scenario(
            "stream",
            "Poisson arrivals of four types of job: hmmsearch with one thread (cpu)"
            " or two (parallel), getorf on an input staged in memory (mem), and"
            " seqret with its output sent over the network (net).",
            (STOCK, BEST, LBHOA),
            {STOCK: 0.20},
            is_stream=True,
        ),
        Scenario(
            "equal",
            "The array on equal, idle nodes. No gain over best is expected.",
            (STOCK, BEST, LBHOA),
            {},
            quotas=dict.fromkeys(QUOTAS, 0.25),
        ),
        Scenario(
            "learn",
            "The array with no hints, planned from accounting's record of one run.",
            (FIRST_RUN, HINTED, SECOND_RUN),
            {HINTED: -0.10},
            by_default=False,
        ),
    )
}
