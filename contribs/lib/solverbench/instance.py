# SPDX-License-Identifier: GPL-2.0-or-later
"""The problem and its cost function, written apart from the solver's."""

import itertools
import json
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import BenchError, reading

Lane = tuple[int, int]  # a node, and a slot of it


@dataclass(frozen=True)
class Node:
    speed: float
    ready_sec: Sequence[float]  # of each lane
    group: str


def _node(given: dict[str, Any]) -> Node:
    ready = given.get("ready") or 0
    if not isinstance(ready, list):
        ready = [ready] * int(given.get("slots") or 1)
    if not given["speed"] > 0:
        raise BenchError("a speed must be above 0")
    return Node(given["speed"], ready, str(given.get("group", "")))


class Instance:
    """A JSON file for `lbhoa plan`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path):
            self._read(json.loads(path.read_bytes()))

    def _read(self, data: dict[str, Any]) -> None:
        self.nodes = [_node(node) for node in data["nodes"]]
        self.work_sec = [float(task["work"]) for task in data["tasks"]]
        if not self.nodes:
            raise BenchError("there are no nodes")
        self.setup_sec: float = data.get("setup") or 0
        self.lanes: list[Lane] = [
            (i, slot)
            for i, node in enumerate(self.nodes)
            for slot in range(len(node.ready_sec))
        ]
        self.pairs: dict[tuple[int, int], float] = defaultdict(float)
        for a, b, cost_sec in data.get("comm") or []:
            if a != b and cost_sec:
                self.pairs[int(min(a, b)), int(max(a, b))] += cost_sec
        self.rates: dict[frozenset[str], float] = {
            frozenset((str(a), str(b))): rate for a, b, rate in data.get("links") or []
        }

        self._read_places(data)

    def _read_places(self, data: dict[str, Any]) -> None:
        names = {str(node.get("name")): i for i, node in enumerate(data["nodes"])}

        def index(node: str | int) -> int:
            return names[node] if isinstance(node, str) else int(node)

        def indices(given: Any) -> set[int]:
            return set(map(index, given if isinstance(given, list) else [given]))

        self.anchors: dict[int, list[tuple[int, float]]] = {}
        for task, node, cost_sec in data.get("anchors") or []:
            self.anchors.setdefault(int(task), []).append((index(node), cost_sec))
        self.allowed: dict[int, set[int]] = {}
        for k, task in enumerate(data["tasks"]):
            if task.get("only") is not None:
                self.allowed[k] = indices(task["only"])
            if task.get("avoid") is not None:
                allowed = self.allowed.setdefault(k, set(range(len(self.nodes))))
                allowed -= indices(task["avoid"])

    def may_use(self, task: int, node: int) -> bool:
        return task not in self.allowed or node in self.allowed[task]

    def ready_sec(self, lane: Lane) -> float:
        return self.nodes[lane[0]].ready_sec[lane[1]]

    def link_scale(self, i: int, j: int) -> float:
        if i == j:
            return 0
        if not self.rates:
            return 1
        a, b = self.nodes[i].group, self.nodes[j].group
        for groups in (a, b), (a, "*"), (b, "*"), ("*", "*"):
            if rate := self.rates.get(frozenset(groups)):
                return 1 / rate
        return 1

    def alone_sec(self, task: int, node: int) -> float:
        """A task's time on a node, without its pairs."""
        time_sec = self.setup_sec + self.work_sec[task] / self.nodes[node].speed
        for other, cost_sec in self.anchors.get(task, ()):
            time_sec += cost_sec * self.link_scale(node, other)
        return time_sec

    def durations_sec(self, assignment: Sequence[int]) -> list[float]:
        """Refuses an assignment that the model does not allow."""
        if len(assignment) != len(self.work_sec):
            raise BenchError(f"{len(assignment)} of {len(self.work_sec)} tasks placed")
        for task, node in enumerate(assignment):
            if node not in range(len(self.nodes)) or not self.may_use(task, node):
                raise BenchError(f"task {task} may not use node {node}")
        durations = list(itertools.starmap(self.alone_sec, enumerate(assignment)))
        for (a, b), cost_sec in self.pairs.items():
            paid_sec = cost_sec * self.link_scale(assignment[a], assignment[b])
            durations[a] += paid_sec
            durations[b] += paid_sec
        return durations

    def makespan_sec(self, plan: Sequence[Lane]) -> float:
        """Costs a plan from each task's lane alone. Every solver is judged by it."""
        durations = self.durations_sec([node for node, _ in plan])
        loads: dict[Lane, float] = defaultdict(float)
        for lane, duration_sec in zip(plan, durations, strict=True):
            loads[lane] += duration_sec
        if unknown := loads.keys() - set(self.lanes):
            raise BenchError("node {} has no lane {}".format(*min(unknown)))
        return max((self.ready_sec(k) + load for k, load in loads.items()), default=0)

    def deal(self, assignment: Sequence[int]) -> list[Lane]:
        """Gives each node's tasks, longest first, to its lane that is free first."""
        durations = self.durations_sec(assignment)
        free_sec = [list(node.ready_sec) for node in self.nodes]
        plan = [(node, 0) for node in assignment]
        for task in sorted(range(len(plan)), key=lambda task: -durations[task]):
            own = free_sec[assignment[task]]
            slot = own.index(min(own))
            own[slot] += durations[task]
            plan[task] = assignment[task], slot
        return plan

    def work_bound_sec(self) -> float:
        """No plan ends sooner: the k longest tasks use at best the k fastest lanes."""
        speeds = sorted((self.nodes[i].speed for i, _ in self.lanes), reverse=True)
        longest = itertools.accumulate(sorted(self.work_sec, reverse=True))
        prefixes = zip(longest, itertools.accumulate(speeds), strict=False)
        spread_sec = math.fsum(self.work_sec) / math.fsum(speeds)
        return max([spread_sec, *(work / speed for work, speed in prefixes)])

    def communication_ratio(self) -> float:
        """All pair costs, as both tasks pay them, over all work at the mean speed."""
        speed = sum(self.nodes[i].speed for i, _ in self.lanes) / len(self.lanes)
        cost_sec = 2 * sum(self.pairs.values())
        cost_sec += sum(cost for own in self.anchors.values() for _, cost in own)
        work_sec = sum(self.work_sec) / speed
        return cost_sec / work_sec if work_sec else math.inf if cost_sec else 0


def write_independent(
    path: Path, speeds: Sequence[float], work_sec: Sequence[float]
) -> Instance:
    """Saves an instance whose tasks do not communicate."""
    nodes = [{"speed": speed} for speed in speeds]
    tasks = [{"work": work} for work in work_sec]
    path.write_text(json.dumps({"nodes": nodes, "tasks": tasks}))
    return Instance(path)
