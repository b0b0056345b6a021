# SPDX-License-Identifier: GPL-2.0-or-later
"""What a cluster is to look like."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

_TOP = Path(__file__).resolve().parents[3]
STAGE = Path(os.environ.get("LBHOA_STAGE", _TOP / "build/stage"))
DEFAULT_SPEEDS = (1.0, 0.5, 2.0, 4.0, 1.0, 2.0)


@dataclass(frozen=True)
class Node:
    """One slurmd. Its resources are declared, and its speed is emulated."""

    name: str
    cpus: int = 1
    memory_mb: int = 1000
    speed: float = 1.0
    weight: int = 1
    features: str = ""  # as in slurm.conf: "avx,big"
    gres: str = ""  # as in slurm.conf: "gpu:2" or "gpu:a100:1,nic:4"
    threads: int = 1  # CPUs in each core
    # From 1 to 253: a host name and a loopback address for the nodes with that
    # number, which report `load` and `free_mb` instead of this machine's.
    host: int = 0
    load: float = 0.0  # the load average
    free_mb: int | None = None  # None stands for all its memory

    @property
    def hostname(self) -> str:
        return f"host{self.host}" if self.host else "localhost"

    @property
    def address(self) -> str:
        return f"127.0.0.{self.host + 1}"


def nodes_with_speeds(speeds: Iterable[float], **common: Any) -> list[Node]:
    """Nodes n1, n2, ... that differ only in speed."""
    return [Node(f"n{i}", speed=s, **common) for i, s in enumerate(speeds, 1)]


def speed_lines(nodes: Iterable[Node]) -> str:
    """The lines of lbhoa.conf that give the nodes' true speeds."""
    return "".join(f"NodeName={node.name} Speed={node.speed}\n" for node in nodes)


@dataclass(frozen=True)
class Spec:
    """A cluster. Scheduler parameters are Slurm's defaults unless given."""

    nodes: Sequence[Node] = tuple(nodes_with_speeds(DEFAULT_SPEEDS))
    scheduler: str = "sched/lbhoa"
    select: str = "select/adaptive"
    # More lines for slurm.conf. Each replaces our line for the same key.
    slurm_conf: Sequence[str] = ()
    # Each is what follows "PartitionName=".
    partitions: Sequence[str] = ("main Nodes=ALL Default=YES",)
    # None stands for the nodes' speeds and LoadSources=none.
    lbhoa_conf: str | None = None
    # More files beside slurm.conf, by name.
    files: Mapping[str, str] = field(default_factory=dict)
    # Whether to run slurmdbd, with a MariaDB of its own.
    accounting: bool = False
    # Whether to accept tokens and run slurmrestd.
    rest: bool = False
    # Whether slurm.conf names a backup controller, for start_backup().
    backup: bool = False
    # Where contribs/build has put bin/lbhoa and lib/slurm.
    stage: Path = STAGE

    def node(self, name: str) -> Node:
        return {node.name: node for node in self.nodes}[name]

    def stock(self) -> "Spec":
        """The same cluster on Slurm's own plugins."""
        return replace(self, scheduler="sched/backfill", select="select/cons_tres")

    def our_plugins(self) -> list[Path]:
        """The files of this project's plugins that the cluster names."""
        names = [n for n in (self.scheduler, self.select) if _is_ours(n)]
        for line in self.slurm_conf:
            if line.lower().startswith("jobsubmitplugins=") and _is_ours(line):
                names.append("job_submit/lbhoa")
        return [self.stage / f"lib/slurm/{n.replace('/', '_')}.so" for n in names]


def _is_ours(text: str) -> bool:
    return "lbhoa" in text or "adaptive" in text
