# SPDX-License-Identifier: GPL-2.0-or-later
"""Ranks, plans and caps cost no job its start under a limit on the number of nodes."""

import pytest
from place_support import (
    POWER_SAVING,
    SLEEP,
    always_busy,
    equal_nodes,
    held,
    needs,
    nodes_of,
    power_down,
    running,
    set_conf,
    start,
    start_cluster,
)

from localcluster import host

SPEEDS = "NodeName=n3 Speed=2\n"
TYPED = "--comment=type:parallel"


def limited_cluster(cluster, conf, qos, account):
    enforce = "AccountingStorageEnforce=associations,limits,qos"
    slurm = start_cluster(
        cluster, equal_nodes(3, cpus=4), conf, enforce, accounting=True
    )
    slurm.sacctmgr("add", "qos", "capped", *qos)
    slurm.sacctmgr("add", "account", "lab", *account)
    user = host.user(), "account=lab", "qos=capped", "defaultqos=capped"
    slurm.sacctmgr("add", "user", *user)
    slurm.wait_for(
        lambda: not slurm.run("srun", "-Alab", "true", check=False).returncode
    )
    return slurm


@pytest.mark.parametrize(
    ("qos", "account"),
    [
        (["MaxTRESPerUser=node=1"], []),
        (["MaxTRESPerAccount=node=1"], []),
        (["GrpTRES=node=1"], []),
        ([], ["GrpTRES=node=1"]),
    ],
    ids=["user", "account", "qos", "association"],
)
def test_jobs_fill_the_one_node_that_a_limit_allows(cluster, qos, account):
    slurm = limited_cluster(cluster, SPEEDS, qos, account)
    start(slurm, "-Alab", "-wn1")
    for options in [TYPED], [], ["--array=0", "--comment=work:0=9"]:
        slurm.sbatch("-Alab", *options, SLEEP)
    assert running(slurm, 4) == {"n1": 4}
    # Slurm's own reason, which holds up nobody else's jobs.
    fifth = slurm.sbatch("-Alab", TYPED, SLEEP)
    slurm.wait_for(lambda: "Node" in slurm.job(fifth)["Reason"], what="the limit")


def test_ranks_count_below_a_limit_and_load_holds_a_job_at_it(cluster):
    # A QOS's limit comes before an association's.
    slurm = limited_cluster(cluster, SPEEDS, ["GrpTRES=node=2"], ["GrpTRES=node=1"])
    start(slurm, "-Alab", "-wn1")
    assert nodes_of(slurm, start(slurm, "-Alab", TYPED)) == "n3"
    set_conf(slurm, always_busy(n1=100))
    assert nodes_of(slurm, start(slurm, "-Alab", TYPED)) == "n3"
    set_conf(slurm, always_busy(n1=100, n3=100) + "MaxLoadDelay=0:05\n")
    assert nodes_of(slurm, held(slurm, "-Alab")) in ("n1", "n3")


@needs(24, 5)
def test_job_that_may_wake_no_node_is_held_only_for_a_time(cluster):
    slurm = start_cluster(
        cluster,
        equal_nodes(2),
        always_busy(n1=100) + "MaxLoadDelay=0:05\n",
        *POWER_SAVING,
    )
    power_down(slurm, "n2")
    limit = "SlurmctldParameters=max_powered_nodes=1"
    slurm.reconfigure(slurm_conf=[*slurm.spec.slurm_conf, limit])
    assert nodes_of(slurm, held(slurm)) == "n1"
