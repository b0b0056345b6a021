# SPDX-License-Identifier: GPL-2.0-or-later
"""A private Slurm cluster on loopback, for trying, testing and measuring.

with Cluster(Spec(nodes=nodes_with_speeds([1, 4]))) as cluster:
    job = cluster.submit_tasks([8, 2, 2], hints=[8, 2, 2])
    cluster.wait_for_jobs(job)
    print(cluster.runs(job))
"""

from .cluster import Cluster
from .errors import ClusterError
from .spec import STAGE, Node, Spec, nodes_with_speeds, speed_lines
from .tasks import Run, Work, makespan_sec, work_hint_lines

__all__ = [
    "STAGE",
    "Cluster",
    "ClusterError",
    "Node",
    "Run",
    "Spec",
    "Work",
    "makespan_sec",
    "nodes_with_speeds",
    "speed_lines",
    "work_hint_lines",
]
