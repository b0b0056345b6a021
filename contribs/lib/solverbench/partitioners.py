# SPDX-License-Identifier: GPL-2.0-or-later
"""METIS and Scotch: a part for each node, sized by its speed and slots.

They balance work and cut few pairs. They know nothing of ready times, anchors
or link rates, but their plans are costed with them.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .case import Attempt, Run
from .errors import Skipped
from .instance import Instance

# Both add weights up in 32 bits.
TOTAL_WEIGHT = 10**7
TIMEOUT_SEC = 60


def _whole(values: Iterable[float]) -> list[int]:
    values = list(values)
    total = sum(values) or 1
    return [max(1, round(TOTAL_WEIGHT * value / total)) for value in values]


class Graph:
    def __init__(self, instance: Instance) -> None:
        self.work = _whole(instance.work_sec)
        self.shares = _whole(n.speed * len(n.ready_sec) for n in instance.nodes)
        self.edge_count = len(instance.pairs)
        self.edges: list[list[tuple[int, int]]] = [[] for _ in self.work]
        costs = _whole(instance.pairs.values())
        for (a, b), cost in zip(instance.pairs, costs, strict=True):
            self.edges[a].append((b, cost))
            self.edges[b].append((a, cost))


def _write(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines))


def _timed(folder: Path, command: Sequence[str], label: str) -> float:
    """Returns the time that the program prints after the label."""
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "SCOTCH_PTHREAD_NUMBER": "1"},
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SEC,
        )
    except subprocess.TimeoutExpired as error:
        raise Skipped(f"{command[0]} took over {TIMEOUT_SEC} s") from error
    found = re.search(rf"{label}\s+([0-9.e+-]+)", result.stdout)
    if result.returncode or not found:
        raise Skipped(f"{command[0]} failed with exit status {result.returncode}")
    return float(found[1])


def _metis(graph: Graph, folder: Path, setting: str) -> tuple[float, list[int]]:
    rows = [
        " ".join([str(work), *(f"{other + 1} {cost}" for other, cost in edges)])
        for work, edges in zip(graph.work, graph.edges, strict=True)
    ]
    _write(folder / "graph", [f"{len(rows)} {graph.edge_count} 011", *rows])
    total, parts = sum(graph.shares), len(graph.shares)
    _write(
        folder / "shares", (f"{i}={s / total:.9f}" for i, s in enumerate(graph.shares))
    )
    command = ["gpmetis", *setting.split(), "-tpwgts=shares", "graph", str(parts)]
    seconds = _timed(folder, command, "Partitioning:")
    return seconds, list(map(int, (folder / f"graph.part.{parts}").read_text().split()))


def _scotch(graph: Graph, folder: Path, setting: str) -> tuple[float, list[int]]:
    rows = [
        " ".join([f"{work} {len(edges)}", *(f"{c} {other}" for other, c in edges)])
        for work, edges in zip(graph.work, graph.edges, strict=True)
    ]
    header = "0", f"{len(rows)} {2 * graph.edge_count}", "0 011"
    _write(folder / "graph", [*header, *rows])
    _write(folder / "target", ["cmpltw", *map(str, [len(graph.shares), *graph.shares])])
    command = ["scotch_gmap", "graph", "target", "map", "-Cd", "-vt", *setting.split()]
    seconds = _timed(folder, command, "Mapping")
    numbers = list(map(int, (folder / "map").read_text().split()))
    placed = sorted(zip(numbers[1::2], numbers[2::2], strict=True))
    return seconds, [node for _, node in placed]


@dataclass(frozen=True)
class Partitioner:
    name: str  # of its Debian package too
    program: str
    partition: Callable[[Graph, Path, str], tuple[float, list[int]]]
    settings: Sequence[str]

    def run(self, instance: Instance) -> Run:
        """The best plan of all settings, in the time of all."""
        if not instance.pairs or len(instance.nodes) < 2:
            raise Skipped("there are no pairs to cut")
        if instance.allowed:
            raise Skipped("it cannot keep a task off a node")
        graph, tried = Graph(instance), {}
        with tempfile.TemporaryDirectory() as folder:
            for setting in self.settings:
                seconds, assignment = self.partition(graph, Path(folder), setting)
                cost_sec = instance.makespan_sec(instance.deal(assignment))
                tried[setting] = Attempt(seconds, cost_sec)
        return Run(
            self.name,
            sum(each.seconds for each in tried.values()),
            min(each.makespan_sec for each in tried.values()),
            settings=tried,
        )


PARTITIONERS = {
    "metis": Partitioner(
        "metis",
        "gpmetis",
        _metis,
        [f"-ptype={kind} -ufactor={u}" for kind in ("kway", "rb") for u in (1, 30)],
    ),
    "scotch": Partitioner(
        "scotch", "scotch_gmap", _scotch, ["-cq -b0.01", "-cq -b0.05", "-cbq -b0.01"]
    ),
}
