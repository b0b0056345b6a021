# SPDX-License-Identifier: GPL-2.0-or-later
"""The files in /etc/slurm, which all hosts but the database share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .hosts import NODES, PROBE_PERIOD_SEC


@dataclass(frozen=True)
class Setup:
    """What can be changed on a running cluster."""

    stock: bool = False
    # A line replaces the standard one with the same key.
    slurm_conf: Sequence[str] = ()
    lbhoa_conf: Sequence[str] = ()
    # By node name; 1 for a node that is left out.
    weights: Mapping[str, int] = field(default_factory=dict)


_STOCK = {"SchedulerType": "sched/backfill", "SelectType": "select/cons_tres"}
_OURS = {
    "SchedulerType": "sched/lbhoa",
    "SelectType": "select/adaptive",
    "JobSubmitPlugins": "lbhoa",
}
_COMMON = {
    "SelectTypeParameters": "CR_Core_Memory",
    # Under stock too: the saved state names the select plugin that wrote it.
    "PluginDir": "/usr/local/lib/slurm:/usr/lib/slurm-stock",
    "ClusterName": "docker",
    "SlurmctldHost": "controller",
    "SlurmUser": "slurm",
    "AuthType": "auth/munge",
    "AuthAltTypes": "auth/jwt",
    "AuthAltParameters": "jwt_key=/etc/jwt/key",
    "StateSaveLocation": "/var/spool/slurmctld",
    "SlurmctldPidFile": "/run/slurm/slurmctld.pid",
    "SlurmdSpoolDir": "/var/spool/slurmd",
    "AccountingStorageType": "accounting_storage/slurmdbd",
    "AccountingStorageHost": "database",
    "AccountingStoreFlags": "job_comment",
    "AccountingStorageTRES": "ic/sysfs",
    "JobAcctGatherType": "jobacct_gather/linux",
    # A step's totals are those of its last sample, and jobs here are short.
    "JobAcctGatherFrequency": "task=2",
    "AcctGatherInterconnectType": "acct_gather_interconnect/sysfs",
    # An unprivileged container cannot make cgroups, and sees the host's CPUs.
    "ProctrackType": "proctrack/linuxproc",
    "TaskPlugin": "task/none",
    "SlurmdParameters": "config_overrides",
    # Without a default, each job would take all of a node's memory.
    "DefMemPerCPU": "100",
    "MpiDefault": "none",
    "MailProg": "/bin/true",
    "ReturnToService": "2",
}


def _slurm_conf(setup: Setup) -> Iterator[str]:
    given = {line.partition("=")[0].strip().lower() for line in setup.slurm_conf}
    for key, value in ((_STOCK if setup.stock else _OURS) | _COMMON).items():
        if key.lower() not in given:
            yield f"{key}={value}"
    for node in NODES:
        yield (
            f"NodeName={node.name} Sockets=1 CoresPerSocket={node.cpus}"
            f" ThreadsPerCore=1 RealMemory={node.memory_mb}"
            f" Weight={setup.weights.get(node.name, 1)}"
        )
    yield "PartitionName=main Nodes=ALL Default=YES"
    yield from setup.slurm_conf


def _lbhoa_conf(setup: Setup) -> Iterator[str]:
    yield "# Not slurm: in a container, the load average is the whole machine's."
    yield "LoadSources=agent,calendar,accounting,week"
    yield "AgentUser=lbhoa"
    yield "HttpAddress=0.0.0.0 Slurmrestd=127.0.0.1:6820"
    yield f"ProbePeriod=0:{PROBE_PERIOD_SEC}"
    for node in NODES:
        yield f"NodeName={node.name} Bandwidth={node.bandwidth_mbps}M"
    yield from setup.lbhoa_conf


def files(setup: Setup, slurm: str) -> dict[str, str]:
    """In the order of writing: the daemons wait for slurm.conf."""
    # 22.05 cannot do without a cgroup plugin, but this one stays idle, whatever
    # the machine's cgroup version.
    cgroup = "cgroup/v1" if slurm == "22.05" else "disabled"
    return {
        "acct_gather.conf": "SysfsInterfaces=eth0\n",
        "cgroup.conf": f"CgroupPlugin={cgroup}\n",
        "lbhoa.conf": "\n".join(_lbhoa_conf(setup)) + "\n",
        "slurm.conf": "\n".join(_slurm_conf(setup)) + "\n",
    }
