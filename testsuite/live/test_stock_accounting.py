# SPDX-License-Identifier: GPL-2.0-or-later
"""With slurmdbd and MariaDB, limits hold and each task is recorded rightly."""

import pytest
from stock_support import SPEEDS, WORK, most_at_once, submit

from localcluster import host, nodes_with_speeds

SPARSE_WORK = dict(zip([1, 2, 3, 10, 11, 40, 41, 99], WORK, strict=True))


# Slurm checks the first limit before choosing nodes. It checks the others
# afterwards, when a plan has already picked a task that then may not start.
@pytest.mark.parametrize(
    "limit", ["MaxJobsPerUser=2", "MaxTRESPerUser=cpu=2", "GrpTRES=node=2"]
)
def test_every_task_is_recorded_once_under_a_qos_limit(cluster, limit):
    slurm = cluster(
        nodes=nodes_with_speeds(SPEEDS),
        accounting=True,
        slurm_conf=["AccountingStorageEnforce=associations,limits,qos"],
    )
    slurm.sacctmgr("add", "qos", "capped", limit)
    slurm.sacctmgr("add", "account", "lab")
    slurm.sacctmgr("add", "user", host.user(), "account=lab", "qos=capped")
    slurm.wait_for(lambda: "Account=lab" in slurm.scontrol("show", "assoc_mgr"))

    # Each task exits with its index, which ties its row to what really ran.
    job = submit(
        slurm,
        *("--account=lab", "--qos=capped"),
        work=SPARSE_WORK,
        header="trap 'exit $SLURM_ARRAY_TASK_ID' EXIT",
    )
    slurm.wait_for_jobs(job)
    runs = slurm.runs(job)
    assert sorted(run.index for run in runs) == list(SPARSE_WORK)
    assert most_at_once(runs) == 2

    def rows():
        columns = "--format=JobID,NodeList,QOS,ExitCode"
        return slurm.run("sacct", "-nPXD", "-j", job, columns).stdout.splitlines()

    slurm.wait_for(
        lambda: sum(not row.endswith("|0:0") for row in rows()) >= len(runs),
        what="sacct to show every end",
    )
    expected = [f"{job}_{r.index}|{r.node}|capped|{r.index}:0" for r in runs]
    assert sorted(rows()) == sorted(expected)
