# SPDX-License-Identifier: GPL-2.0-or-later
"""The ways of configuring Slurm and submitting the array that are compared."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from localcluster import Spec, work_hint_lines

from .workload import Workload

# Stock Slurm leaves a node idle for about 2 s between tasks without these. The
# end of an epilog calls the scheduler.
FAST_SETTINGS = ("SchedulerParameters=batch_sched_delay=0", "Epilog=/bin/true")
DEFAULT_MAX_ARRAY_SIZE = 1001
BYTES_PER_SEC = 1e6

# What the user believes the array to be.
Belief = Callable[[Workload, random.Random], Workload]


def _exact(truth: Workload, _: random.Random) -> Workload:
    return truth


def _off_by_30(truth: Workload, rng: random.Random) -> Workload:
    return replace(truth, work_sec=[w * rng.choice((0.7, 1.3)) for w in truth.work_sec])


def _shuffled(truth: Workload, rng: random.Random) -> Workload:
    return replace(truth, work_sec=rng.sample(truth.work_sec, len(truth.work_sec)))


def _in_bytes(truth: Workload, _: random.Random) -> Workload:
    return truth.scaled(truth.bound_sec * BYTES_PER_SEC)


@dataclass(frozen=True)
class Setup:
    name: str
    description: str
    stock: bool = False
    fast: bool = True
    weights: bool = False
    longest_first: bool = False
    belief: Belief | None = None

    def spec(self, workload: Workload) -> Spec:
        nodes = workload.nodes
        if self.weights:
            # Slurm takes the lowest weight first.
            speeds = sorted({node.speed for node in nodes}, reverse=True)
            nodes = [replace(n, weight=speeds.index(n.speed) + 1) for n in nodes]
        lines = list(FAST_SETTINGS) if self.fast else []
        if len(workload.work_sec) > DEFAULT_MAX_ARRAY_SIZE:
            lines.append(f"MaxArraySize={len(workload.work_sec)}")
        spec = Spec(nodes=nodes, slurm_conf=lines)
        return spec.stock() if self.stock else spec

    def hint_lines(self, workload: Workload, seed: int) -> str:
        if not self.belief:
            return ""
        told = self.belief(workload, random.Random(f"hints {seed}"))
        return work_hint_lines(told.work_sec) + "".join(
            f"#LBHOA comm:{a}+{b}={cost:.6f}\n" for a, b, cost in told.pairs
        )


SETUPS = {
    setup.name: setup
    for setup in (
        Setup("stock", "stock Slurm with its defaults", stock=True, fast=False),
        Setup(
            "weights",
            "stock, fast settings, Weight by speed",
            stock=True,
            weights=True,
        ),
        Setup(
            "best",
            "stock, fast settings, Weight by speed, longest task first",
            stock=True,
            weights=True,
            longest_first=True,
        ),
        Setup(
            "plain", "lbhoa, Slurm's defaults, exact hints", fast=False, belief=_exact
        ),
        Setup("exact", "lbhoa, fast settings, exact hints", belief=_exact),
        Setup("unit", "lbhoa, fast settings, hints in another unit", belief=_in_bytes),
        Setup("noisy", "lbhoa, fast settings, each hint 30% off", belief=_off_by_30),
        Setup("shuffled", "lbhoa, fast settings, shuffled hints", belief=_shuffled),
        Setup("none", "lbhoa, fast settings, no hints"),
    )
}
