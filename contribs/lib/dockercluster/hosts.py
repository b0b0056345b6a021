# SPDX-License-Identifier: GPL-2.0-or-later
"""The cluster's hosts and their sizes."""

from dataclasses import dataclass

USER = "user"
HOME = "/home/user"
HTTP_PORT = 6838
PROBE_PERIOD_SEC = 10
# With the kernel's 100 ms, a small node would stand still for 92 ms at a time.
# The kernel takes no quota below 1 ms.
CFS_PERIOD_USEC = 20_000
MIN_QUOTA_CORES = 1000 / CFS_PERIOD_USEC


@dataclass(frozen=True)
class Node:
    name: str
    quota_cores: float
    memory_mb: int
    bandwidth_mbps: int
    cpus: int = 2
    hmmsearch: bool = False


NODES = (
    Node("n1", 0.15, 512, 100, hmmsearch=True),
    Node("n2", 0.08, 384, 20),
    Node("n3", 0.30, 2048, 50, hmmsearch=True),
    Node("n4", 0.60, 512, 20),
    Node("n5", 0.15, 384, 100),
    Node("n6", 0.30, 768, 1000, hmmsearch=True),
)
NODE_NAMES = tuple(node.name for node in NODES)
HOSTS = ("login", "controller", "database", "web", *NODE_NAMES)


def quota_usec(cores: float) -> int:
    return round(cores * CFS_PERIOD_USEC)


def shares(cores: float) -> int:
    """Keeps the nodes' ratios on a machine too busy to grant every quota."""
    return round(cores * 12800)
