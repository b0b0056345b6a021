# SPDX-License-Identifier: GPL-2.0-or-later
"""The Slurm cluster of contribs/docker, from Python. See doc/docker.md."""

from localcluster.errors import ClusterError

from .cluster import Cluster
from .config import Setup
from .hosts import HOME, HOSTS, NODES, USER, Node

__all__ = ["HOME", "HOSTS", "NODES", "USER", "Cluster", "ClusterError", "Node", "Setup"]
