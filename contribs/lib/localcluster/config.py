# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes a cluster's configuration files."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from . import host
from .errors import ClusterError
from .spec import Node, Spec, speed_lines

CLUSTER_NAME = "local"
# Slurm wants a device for each GPU, and does not mind which.
GPU_DEVICES = ("null", "zero", "full", "random", "urandom")
# With a backup, each controller knows itself by a host name that is its address.
PRIMARY_ADDRESS = "127.0.0.1"
BACKUP_ADDRESS = "127.0.1.2"


def _settings(spec: Spec, root: Path, ports: Mapping[str, int]) -> dict[str, object]:
    settings: dict[str, object] = {
        "ClusterName": CLUSTER_NAME,
        "SchedulerType": spec.scheduler,
        "SelectType": spec.select,
        "SelectTypeParameters": "CR_Core_Memory",
        # Without a default, each job would take all of a node's memory.
        "DefMemPerCPU": min([100] + [n.memory_mb // n.cpus for n in spec.nodes]),
        "SlurmctldHost": "localhost(127.0.0.1)",
        "SlurmctldPort": ports["slurmctld"],
        "CommunicationParameters": "NoInAddrAny,NoCtldInAddrAny",
        "SlurmUser": host.user(),
        "SlurmdUser": host.user(),
        "AuthType": "auth/munge",
        "AuthInfo": f"socket={root}/munge.sock",
        "StateSaveLocation": root / "state",
        "SlurmdSpoolDir": root / "spool/%n",
        "SlurmctldPidFile": root / "slurmctld.pid",
        "SlurmdPidFile": root / "spool/%n.pid",
        "SlurmctldLogFile": root / "log/slurmctld.log",
        "SlurmdLogFile": root / "log/%n.log",
        "TmpFS": root / "work",
        "SlurmdParameters": "config_overrides",
        "ProctrackType": "proctrack/linuxproc",
        "TaskPlugin": "task/none",
        "MpiDefault": "none",
        "MailProg": "/bin/true",
        "ReturnToService": 2,
    }
    if types := {name for node in spec.nodes for name, _, _ in _gres(node)}:
        settings["GresTypes"] = ",".join(sorted(types))
    if spec.accounting:
        settings |= {
            "AccountingStorageType": "accounting_storage/slurmdbd",
            "AccountingStorageHost": "127.0.0.1",
            "AccountingStoragePort": ports["slurmdbd"],
            "AccountingStoragePass": root / "munge.sock",
        }
    if spec.rest:
        settings |= {
            "AuthAltTypes": "auth/jwt",
            "AuthAltParameters": f"jwt_key={root}/jwt.key",
        }
    return settings


def _node_line(node: Node, port: int) -> str:
    return (
        f"NodeName={node.name} NodeHostname={node.hostname} NodeAddr={node.address}"
        f" Port={port} Sockets=1 CoresPerSocket={node.cpus // node.threads}"
        f" ThreadsPerCore={node.threads}"
        f" RealMemory={node.memory_mb} Weight={node.weight}"
        + (f" Features={node.features}" if node.features else "")
        + (f" Gres={node.gres}" if node.gres else "")
    )


def _slurm_conf(
    spec: Spec, root: Path, ports: Mapping[str, int], staged: bool
) -> Iterator[str]:
    settings = _settings(spec, root, ports)
    if staged:
        settings["PluginDir"] = f"{spec.stage}/lib/slurm:{host.stock_plugin_dir()}"
    if spec.backup:
        del settings["SlurmctldHost"]
        yield from (f"SlurmctldHost={a}" for a in (PRIMARY_ADDRESS, BACKUP_ADDRESS))
    given = {line.partition("=")[0].strip().lower() for line in spec.slurm_conf}
    if "defmempernode" in given:
        given.add("defmempercpu")
    yield from (f"{k}={v}" for k, v in settings.items() if k.lower() not in given)
    yield from (_node_line(node, ports[node.name]) for node in spec.nodes)
    yield from (f"PartitionName={partition}" for partition in spec.partitions)
    yield from spec.slurm_conf


def _gres(node: Node) -> Iterator[tuple[str, str, int]]:
    """The name, type and count of each generic resource."""
    for entry in filter(None, node.gres.split(",")):
        name, *rest = entry.split(":")
        count = int(rest.pop()) if rest and rest[-1].isdigit() else 1
        yield name, "".join(rest), count


def _gres_conf(spec: Spec) -> Iterator[str]:
    yield "AutoDetect=off"
    for node in spec.nodes:
        devices = list(GPU_DEVICES)
        for name, kind, count in _gres(node):
            line = f"NodeName={node.name} Name={name}" + (kind and f" Type={kind}")
            if name != "gpu":
                yield f"{line} Count={count}"
            elif count > len(devices):
                raise ClusterError(f"{node.name} has more than {len(GPU_DEVICES)} GPUs")
            else:
                yield from (f"{line} File=/dev/{devices.pop(0)}" for _ in range(count))


def write(spec: Spec, root: Path, ports: Mapping[str, int], staged: bool) -> None:
    """With `staged`, the folder of our plugins comes first in PluginDir."""
    for name in ("bin", "log", "speeds", "spool", "state", "work"):
        (root / name).mkdir(exist_ok=True)
    for node in spec.nodes:
        (root / "spool" / node.name).mkdir(exist_ok=True)
    # 22.05 cannot do without a cgroup plugin, but this one stays idle.
    cgroup = "cgroup/v1" if host.slurm_version() < (24, 5) else "disabled"
    lbhoa_conf = spec.lbhoa_conf
    if lbhoa_conf is None:
        lbhoa_conf = "LoadSources=none\n" + speed_lines(spec.nodes)
    files = {
        "slurm.conf": "\n".join(_slurm_conf(spec, root, ports, staged)) + "\n",
        "gres.conf": "\n".join(_gres_conf(spec)) + "\n",
        "cgroup.conf": f"CgroupPlugin={cgroup}\n",
        "lbhoa.conf": lbhoa_conf,
        **spec.files,
    }
    if spec.backup:
        # Its own pid file and log.
        files["backup.conf"] = files["slurm.conf"].replace("/slurmctld.", "/backup.")
    for name, text in files.items():
        # A daemon may still be answering the last reconfigure.
        draft = root / f"{name}.draft"
        draft.write_text(text)
        draft.replace(root / name)


def write_private(path: Path, content: bytes) -> None:
    path.touch(0o600)
    path.write_bytes(content)
