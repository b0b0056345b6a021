# SPDX-License-Identifier: GPL-2.0-or-later
"""Describes the cluster to Docker Compose, version 1.27 or later."""

import json
import shutil
from collections.abc import Sequence
from typing import Any

from localcluster.errors import ClusterError

from . import engine
from .hosts import (
    CFS_PERIOD_USEC,
    HTTP_PORT,
    NODE_NAMES,
    NODES,
    Node,
    quota_usec,
    shares,
)

SLURM_LABEL = "lbhoa.slurm"


def container(project: str, host: str) -> str:
    return f"{project}-{host}"


def _mount(volume: str, target: str, read_only: bool = False) -> dict[str, Any]:
    # Hosts that start together would race to fill a volume from the image.
    return {
        "type": "volume",
        "source": volume,
        "target": target,
        "read_only": read_only,
        "volume": {"nocopy": True},
    }


def _shared(read_only: bool = True) -> list[dict[str, Any]]:
    return [
        _mount("munge", "/etc/munge", read_only),
        _mount("config", "/etc/slurm", read_only),
        _mount("home", "/home"),
    ]


def _node(node: Node) -> dict[str, Any]:
    return {
        "command": ["slurmd", "lbhoa-agent", "lbhoa-probe"],
        "volumes": _shared(),
        "cpu_period": CFS_PERIOD_USEC,
        "cpu_quota": quota_usec(node.quota_cores),
        "cpu_shares": shares(node.quota_cores),
        "mem_limit": f"{node.memory_mb}m",
        "memswap_limit": f"{node.memory_mb}m",
        # jobacct_gather/linux drops a process whose /proc/PID/io it cannot read.
        "cap_add": ["NET_ADMIN", "SYS_PTRACE"],
        "environment": {
            "BANDWIDTH_BPS": str(node.bandwidth_mbps * 10**6),
            "HMMSEARCH": "yes" if node.hmmsearch else "no",
        },
    }


def _web() -> dict[str, Any]:
    """Docker publishes no port of an internal network, so this host relays it."""
    relay = f"TCP-LISTEN:{HTTP_PORT},fork,reuseaddr,backlog=256,nodelay"
    return {
        "entrypoint": ["tini", "-g", "--", "socat"],
        "command": [relay, f"TCP:controller:{HTTP_PORT},nodelay"],
        "user": "nobody",
        "cap_drop": ["ALL"],
        "networks": ["default", "page"],
        # Any free port, so that several clusters can be up.
        "ports": [f"127.0.0.1::{HTTP_PORT}"],
    }


def document(project: str, image: str, slurm: str) -> dict[str, Any]:
    hosts: dict[str, dict[str, Any]] = {
        "controller": {
            "command": ["slurmctld", "lbhoad", "slurmrestd"],
            "volumes": [
                *_shared(False),
                _mount("jwt", "/etc/jwt"),
                _mount("state", "/var/spool/slurmctld"),
            ],
            # slurmctld looks up the nodes' addresses once, when it starts.
            "depends_on": ["database", *NODE_NAMES],
        },
        "database": {
            "command": ["mariadbd", "slurmdbd"],
            "volumes": [
                _mount("munge", "/etc/munge", True),
                _mount("jwt", "/etc/jwt", True),
                _mount("database", "/srv/database"),
            ],
        },
        "login": {"volumes": _shared()},
        "web": _web(),
        **{node.name: _node(node) for node in NODES},
    }
    common = {
        "image": image,
        "security_opt": ["no-new-privileges:true"],
        # Slurm closes every possible descriptor, and some engines allow 2^30.
        "ulimits": {"nofile": 4096},
        "logging": {"driver": "json-file", "options": {"max-size": "20m"}},
    }
    labels = {"labels": {SLURM_LABEL: slurm}}
    return {
        "services": {
            name: {"container_name": container(project, name), "hostname": name}
            | common
            | own
            for name, own in hosts.items()
        },
        "networks": {
            "default": {"internal": True},
            "page": {
                "driver_opts": {
                    "com.docker.network.bridge.enable_ip_masquerade": "false"
                }
            },
        },
        "volumes": dict.fromkeys(
            ("munge", "jwt", "config", "home", "state", "database"), labels
        ),
    }


def program() -> list[str]:
    if engine.docker("compose", "version", check=False).returncode == 0:
        return ["docker", "compose"]
    if shutil.which("docker-compose"):
        return ["docker-compose"]
    raise ClusterError(
        "this needs Docker Compose, as docker compose or docker-compose"
        " (Debian: apt install docker-compose)"
    )


def run(project: str, image: str, slurm: str, arguments: Sequence[str]) -> None:
    file = engine.WORK / project / "compose.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(document(project, image, slurm), indent=2) + "\n")
    engine.run([*program(), "-p", project, "-f", str(file), *arguments])
