# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs real programs of known type on a local cluster, for its accounting."""

import random
from pathlib import Path

from localcluster import Cluster, Node, Spec

MB_PER_CPU = 1000
FIELDS = (
    "JobID,User,JobName,Comment,State,Submit,Start,End,ElapsedRaw,Timelimit,"
    "AllocTRES,NodeList,NTasks,TotalCPU,MaxRSS,TRESUsageInTot,TRESUsageOutTot"
)

TRANSFER = Path(__file__).with_name("transfer.py")
# For programs that would read their input for ever.
BRIEFLY = "timeout 3"
# Name: type, CPUs, command. gzip asks for a CPU that it does not use.
PROGRAMS = {
    "sha256": ("cpu", 1, "openssl speed -seconds 3 -bytes 8192 sha256"),
    "gzip": ("cpu", 2, f"{BRIEFLY} gzip -9 </dev/urandom"),
    "awk": ("cpu", 1, f"{BRIEFLY} awk 'BEGIN {{ for (;;) s += sin(i++) }}'"),
    "aes": ("parallel", 2, "openssl speed -multi 2 -seconds 3 -bytes 8192 aes-128-cbc"),
    "xz": ("parallel", 2, f"{BRIEFLY} xz -T2 -1 </dev/urandom"),
    "zstd": ("parallel", 2, f"{BRIEFLY} zstd -T2 -19 -B2M </dev/urandom"),
    "dd": ("mem", 1, "timeout 5 dd if=/dev/zero bs=1200M"),
    "tail": ("mem", 1, "yes | timeout 5 tail -c 1200M"),
    "scan": (
        "mem",
        1,
        "timeout 5 python3 -c 'b = b\"a\" * 10**9\nwhile True: b.count(0)'",
    ),
    "http": ("net", 1, f"python3 {TRANSFER} http"),
    "exchange": ("net", 2, f"python3 {TRANSFER} exchange"),
    "paced": ("net", 1, f"python3 {TRANSFER} paced"),
}

SPEC = Spec(
    nodes=[Node("n1", cpus=2, memory_mb=2 * MB_PER_CPU)],
    accounting=True,
    slurm_conf=[
        "JobAcctGatherType=jobacct_gather/linux",
        "JobAcctGatherFrequency=task=1,network=1",
        "AcctGatherInterconnectType=acct_gather_interconnect/sysfs",
        "AccountingStorageTRES=ic/sysfs",
        "AccountingStoreFlags=job_comment",
        "SchedulerParameters=batch_sched_delay=0",
    ],
    files={"acct_gather.conf": "SysfsInterfaces=lo\n"},
).stock()


def account(repeats: int, seed: int) -> str:
    """What sacct says after each program has run so often, in random order."""
    names = list(PROGRAMS) * repeats
    random.Random(seed).shuffle(names)
    with Cluster(SPEC) as slurm:
        for name in names:
            kind, cpus, command = PROGRAMS[name]
            memory_mb = 1500 if kind == "mem" else 500
            job = slurm.sbatch(
                *(f"-J{name}", f"-c{cpus}", f"--mem={memory_mb}", "-t1"),
                f"--comment=type:{kind}",
                script=f"#!/bin/sh\n{command} >/dev/null || [ $? = 124 ]\n",
            )
            slurm.wait_for_jobs(job)

        def sacct() -> str:
            return slurm.run("sacct", "-P", "-Snow-1days", f"-o{FIELDS}").stdout

        slurm.wait_for(
            lambda: "|Unknown|" not in sacct(), what="slurmdbd to have every end"
        )
        return sacct()
