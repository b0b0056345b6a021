# SPDX-License-Identifier: GPL-2.0-or-later
"""An array and its nodes, scaled to a chosen optimum."""

import json
import random
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from localcluster import STAGE, ClusterError, Node

BUILT_IN = "mixed"
MAX_NODES = 256
MAX_TASKS = 9000  # Slurm's default MaxJobCount is 10,000.
PLAN_BUDGET = "5s"

Pair = tuple[int, int, float]


@dataclass(frozen=True)
class Workload:
    name: str
    nodes: Sequence[Node]
    work_sec: Sequence[float]
    pairs: Sequence[Pair]
    # The optimum if it is proven, or else a lower bound on it.
    bound_sec: float
    proven: bool

    def in_order(self, order: Sequence[int]) -> "Workload":
        """The same array, with task order[k] at index k."""
        index = {old: new for new, old in enumerate(order)}
        return replace(
            self,
            work_sec=[self.work_sec[k] for k in order],
            pairs=[(index[a], index[b], cost) for a, b, cost in self.pairs],
        )

    def longest_first(self) -> "Workload":
        tasks = range(len(self.work_sec))
        return self.in_order(sorted(tasks, key=lambda k: -self.work_sec[k]))

    def shuffled(self, seed: int) -> "Workload":
        """Stock Slurm takes tasks and nodes in order, so neither is left fixed."""
        rng = random.Random(f"order {seed}")
        nodes = rng.sample(self.nodes, len(self.nodes))
        nodes = [replace(node, name=f"n{i}") for i, node in enumerate(nodes, 1)]
        count = len(self.work_sec)
        return replace(self, nodes=nodes).in_order(rng.sample(range(count), count))

    def scaled(self, bound_sec: float) -> "Workload":
        factor = bound_sec / self.bound_sec
        return replace(
            self,
            work_sec=[work * factor for work in self.work_sec],
            pairs=[(a, b, cost * factor) for a, b, cost in self.pairs],
            bound_sec=bound_sec,
        )


def _plan(file: str, text: str = "", budget: str = PLAN_BUDGET) -> Any:
    command = STAGE / "bin/lbhoa"
    if not command.exists():
        raise ClusterError(f"{command} is missing: run contribs/build")
    result = subprocess.run(
        [command, "plan", "--json", f"--budget={budget}", "--", file],
        input=text,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        raise ClusterError(result.stderr.strip() or f"lbhoa plan failed on {file}")
    return json.loads(result.stdout)


def _solved(
    name: str, nodes: Sequence[Node], work: Sequence[float], pairs: Sequence[Pair]
) -> Workload:
    instance = {
        "nodes": [{"speed": node.speed, "slots": node.cpus} for node in nodes],
        "tasks": [{"work": each} for each in work],
        "comm": pairs,
    }
    plan = _plan("-", json.dumps(instance))
    bound_sec = plan["makespan" if plan["optimal"] else "lower_bound"]
    if bound_sec <= 0:
        raise ClusterError(f"{name} has no work to run")
    return Workload(name, nodes, work, pairs, bound_sec, plan["optimal"])


def mixed(seed: int) -> Workload:
    """Three long tasks among 24 short ones, on six nodes of four speeds."""
    rng = random.Random(f"work {seed}")
    work = [48, 36, 28, *(rng.randint(3, 10) for _ in range(24))]
    nodes = [Node("", speed=speed) for speed in (1, 0.5, 2, 4, 1, 2)]
    return _solved(BUILT_IN, nodes, work, [])


def read(path: Path) -> Workload:
    """A file for `lbhoa plan`. Every node starts idle, whatever its "ready"."""
    _plan(str(path.absolute()), budget="0")  # for its messages about a bad file
    try:
        data = json.loads(path.read_bytes())
    except ValueError as error:
        raise ClusterError(f"{path}: {error}") from error
    nodes = [
        Node("", cpus=int(node.get("slots") or 1), speed=node["speed"])
        for node in data["nodes"]
    ]
    work = [task["work"] for task in data["tasks"]]
    if len(nodes) > MAX_NODES or len(work) > MAX_TASKS:
        raise ClusterError(
            f"{path} has {len(nodes)} nodes and {len(work)} tasks:"
            f" a local cluster takes at most {MAX_NODES} and {MAX_TASKS}"
        )
    # Slots that no task can fill change nothing, and a node's memory is small.
    nodes = [replace(n, cpus=min(n.cpus, len(work) or 1)) for n in nodes]
    nodes = [replace(n, memory_mb=max(n.memory_mb, n.cpus)) for n in nodes]
    # In a file repeated pairs add up, but in hints the later one wins.
    costs: dict[tuple[int, int], float] = {}
    for *tasks, cost in data.get("comm") or []:
        key = int(min(tasks)), int(max(tasks))
        costs[key] = costs.get(key, 0) + cost
    return _solved(path.stem, nodes, work, [(*k, c) for k, c in costs.items() if c])
