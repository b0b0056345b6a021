# SPDX-License-Identifier: GPL-2.0-or-later
"""Ranks, plans and caps cost no job its start under a limit on what it is given."""

import pytest
from move_support import MOVABLE, Site
from place_support import (
    POWER_SAVING,
    SLEEP,
    always_busy,
    equal_nodes,
    held,
    lands_on,
    needs,
    nodes_of,
    power_down,
    running,
    set_conf,
    start,
    start_cluster,
    try_job,
)
from plan_support import placement, started, submit_blocked

from localcluster import Node, host

SPEEDS = "NodeName=n3 Speed=2\n"
ENFORCE = "AccountingStorageEnforce=associations,limits,qos"
TYPED = "--comment=type:parallel"


def set_limits(slurm, qos, account=()):
    slurm.sacctmgr("add", "qos", "capped", *qos)
    slurm.sacctmgr("add", "account", "lab", *account)
    user = host.user(), "account=lab", "qos=capped", "defaultqos=capped"
    slurm.sacctmgr("add", "user", *user)
    slurm.wait_for(
        lambda: not slurm.run("srun", "-Alab", "true", check=False).returncode
    )


def limited_cluster(cluster, conf, qos, account):
    nodes = equal_nodes(3, cpus=4)
    slurm = start_cluster(cluster, nodes, conf, ENFORCE, accounting=True)
    set_limits(slurm, qos, account)
    return slurm


@pytest.mark.parametrize(
    ("qos", "account"),
    [
        (["MaxTRESPerUser=node=1"], []),
        (["MaxTRESPerAccount=node=1"], []),
        (["GrpTRES=node=1"], []),
        ([], ["GrpTRES=node=1"]),
        (["LimitFactor=0.5"], ["GrpTRES=node=2"]),
    ],
    ids=["user", "account", "qos", "association", "factor"],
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


@pytest.mark.parametrize(
    ("limit", "option", "node"),
    [
        ("MaxTRESPerUser=cpu=4", "--exclusive", "n2"),
        ("GrpTRES=mem=2000", "--mem=0", "n2"),
        ("MaxTRESPerJob=billing=4", "--exclusive", "n2"),
        # Its size does not tell that n2 has too many.
        ("MaxTRESPerJob=gres/gpu=1", "--exclusive", "n1"),
    ],
    ids=["cpus", "memory", "billing", "gres"],
)
def test_job_takes_no_node_that_is_too_large_for_a_limit(cluster, limit, option, node):
    nodes = [
        Node("n1", cpus=2, gres="gpu:1"),
        Node("n2", cpus=2, gres="gpu:2", weight=2),
        Node("n3", cpus=8, memory_mb=8000, gres="gpu:2", weight=3),
    ]
    speeds = "NodeName=n2 Speed=2\nNodeName=n3 Speed=4\n"
    conf = ENFORCE, "AccountingStorageTRES=gres/gpu"
    slurm = start_cluster(cluster, nodes, speeds, *conf, accounting=True)
    set_limits(slurm, [limit])
    assert lands_on(slurm, "-Alab", TYPED) == "n3"
    assert lands_on(slurm, "-Alab", TYPED, option) == node
    array = slurm.submit_tasks([1, 1], "-Alab", option, "--comment=work:0=1,1=1")
    slurm.wait_for_jobs(array)
    assert len(slurm.runs(array)) == 2


def test_wide_job_keeps_within_a_limit_for_each_node(cluster):
    nodes = [Node(f"n{i}", cpus=cpus) for i, cpus in enumerate([4, 4, 8, 8], 1)]
    speeds = "NodeName=n[3-4] Speed=2\n"
    slurm = start_cluster(cluster, nodes, speeds, ENFORCE, accounting=True)
    set_limits(slurm, ["MaxTRESPerNode=cpu=4"])
    wide = "-Alab", "-N2", "-n6", TYPED
    assert lands_on(slurm, *wide) == "n[3-4]"
    assert lands_on(slurm, *wide, "--exclusive") == "n[1-2]"


def test_node_taken_for_a_limit_gets_the_shortest_task(cluster):
    nodes = [Node("small"), Node("big", cpus=4, weight=2)]
    speeds = "NodeName=big Speed=20\n"
    slurm = start_cluster(cluster, nodes, speeds, ENFORCE, accounting=True)
    set_limits(slurm, ["MaxTRESPerUser=cpu=2"])
    array = submit_blocked(slurm, [600, 500, 700], "-Alab", "--exclusive")
    assert placement(started(slurm, array)) == {1: "small"}


def test_backfill_starts_jobs_under_limits(cluster):
    slurm = limited_cluster(cluster, SPEEDS, ["MaxTRESPerUser=node=9"], [])
    start(slurm, "-Alab", "-wn1", "-t60")
    slurm.sbatch("-Alab", "-N3", "--exclusive", "-t60", SLEEP)
    for options in [TYPED], [], ["--array=0", "--comment=work:0=9"]:
        job = try_job(slurm, "-Alab", "-t1", *options)
        assert (job["Scheduler"], job["NodeList"]) == ("Backfill", "n3")


def test_job_preempts_if_a_limit_bars_the_node_that_load_holds(cluster):
    slurm = start_cluster(
        cluster,
        equal_nodes(2, cpus=2),
        always_busy(n1=100),
        *(ENFORCE, "PreemptType=preempt/partition_prio", "PreemptMode=CANCEL"),
        partitions=[
            "low Nodes=n2 Default=YES",
            "one Nodes=n1 PriorityTier=3 PreemptMode=OFF",
            "two Nodes=n2 PriorityTier=2 PreemptMode=OFF",
        ],
        accounting=True,
    )
    slurm.sacctmgr("add", "qos", "tiny", "GrpTRES=cpu=1")
    set_limits(slurm, [])
    slurm.scontrol("update", "PartitionName=one", "QOS=tiny")
    start(slurm, "-Alab", "-c2")
    assert nodes_of(slurm, start(slurm, "-Alab", "-pone,two", "--exclusive")) == "n2"


def test_job_is_not_moved_to_a_node_that_a_limit_would_refuse(cluster):
    nodes = [Node(f"n{i}", cpus=2, weight=i) for i in (1, 2)]
    site = Site(cluster, nodes, slurm_conf=[ENFORCE], accounting=True)
    set_limits(site.slurm, ["MaxTRESPerUser=node=1"])
    site.start("-Alab")
    job = site.start("-Alab", MOVABLE)
    site.load(n1=100)
    site.stays(job, "a limit could keep it from starting again")
    site.slurm.sacctmgr("modify", "qos", "capped", "set", "MaxTRESPerUser=node=2")
    site.logged(f"moving JobId={job} from n1 (100% busy) to n2")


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
