# SPDX-License-Identifier: GPL-2.0-or-later
"""Cases in which following a plan could do worse than stock."""

import pytest
from plan_support import (
    DECLINING,
    SLOW_AND_FAST,
    nodes_of,
    release,
    started,
    submit_blocked,
    wait_for_note,
    waiting_array,
)

from localcluster import Node, nodes_with_speeds

POWER_SAVING = [
    "SuspendProgram=/bin/true",
    "ResumeProgram=/bin/true",
    "SuspendTime=3600",
    "SuspendTimeout=1",
    "ResumeTimeout=600",
]


@pytest.mark.parametrize("obstacle", ["--time=60", "--licenses=only"])
def test_array_that_cannot_start_keeps_no_node_from_others(cluster, obstacle):
    slurm = cluster(
        nodes=[*SLOW_AND_FAST, Node("n3")],
        partitions=["main Nodes=n[1-2] Default=YES MaxTime=10", "side Nodes=n3"],
        slurm_conf=["Licenses=only:1"],
    )
    started(slurm, submit_blocked(slurm, 1, "-pside", "--licenses=only"))
    submit_blocked(slurm, [4000], obstacle)
    job = submit_blocked(slurm, [100] * 3, "--time=5")
    slurm.wait_for(lambda: "n2" in nodes_of(slurm.runs(job)), 20, "a task on n2")


@pytest.mark.parametrize("kind", ["--comment=", "--comment=type:cpu", "--array=0-2"])
def test_job_that_lacks_a_licence_blocks_no_other(cluster, kind):
    slurm = cluster(
        nodes=[*SLOW_AND_FAST, Node("n3")],
        slurm_conf=["Licenses=only:1", "SchedulerParameters=bf_interval=600"],
    )
    started(slurm, submit_blocked(slurm, 1, "--licenses=only"))
    line = "sbatch", "--parsable", "-o/dev/null", "--wrap=true"
    waiting = slurm.run(*line, kind, "--licenses=only").stdout.strip()
    slurm.wait_for(lambda: slurm.job(waiting)["Reason"] == "Licenses", what="its cause")
    started(slurm, submit_blocked(slurm, 1))


def test_backfill_reserves_a_node_that_small_jobs_keep_busy(cluster):
    slurm = cluster(
        nodes=nodes_with_speeds([1, 1], cpus=2),
        slurm_conf=["SchedulerParameters=bf_interval=1"],
    )
    small = ["-wn2", "--time=10", "--nice=1000"]
    first = [submit_blocked(slurm, 1, *small) for _ in range(2)]
    for job in first:
        started(slurm, job)
    array = submit_blocked(slurm, [1000] * 4, "-c2", "-N1", "--time=30")
    started(slurm, array)
    slurm.wait_for(
        lambda: slurm.job(array).get("SchedNodeList") == "n2", 20, "n2's reservation"
    )


def test_declining_wakes_no_sleeping_node(cluster):
    slurm = cluster(nodes=[*SLOW_AND_FAST, Node("n3")], slurm_conf=POWER_SAVING)
    slurm.stop_slurmd("n3")
    slurm.scontrol("update", "node=n3", "state=power_down")
    slurm.wait_for(lambda: "POWERED_DOWN" in slurm.scontrol("show", "node", "n3"))
    job = waiting_array(slurm)
    release(slurm)
    slurm.wait_for_jobs(job, timeout_sec=20)
    assert nodes_of(slurm.runs(job)) == ["n2"] * 3


def test_long_name_allows_dynamic_nodes(cluster):
    slurm = cluster(
        nodes=SLOW_AND_FAST,
        select="select/adaptive_cons_tres",
        slurm_conf=["MaxNodeCount=8", "TreeWidth=65533"],
    )
    job = waiting_array(slurm)
    slurm.scontrol("create", "NodeName=extra", "CPUs=1", "State=FUTURE")
    assert "not enforced" not in wait_for_note(slurm, job, DECLINING)
    release(slurm)
    slurm.wait_for_jobs(job)
    assert nodes_of(slurm.runs(job)) == ["n2"] * 3


@pytest.mark.parametrize("where", ["comment", "script"])
def test_billions_of_pairs_are_refused_and_stall_nothing(cluster, where):
    slurm = cluster(
        nodes=SLOW_AND_FAST, slurm_conf=["MaxArraySize=100000", "MaxJobCount=200000"]
    )
    hint = "comm:groups100000=1"  # 5 billion pairs
    option, header = (
        (f"--comment={hint}", "") if where == "comment" else ("-Jx", f"#LBHOA {hint}\n")
    )
    job = slurm.submit_tasks(600, "--array=0-99999%1", option, header=header)
    wait_for_note(slurm, job, "more than 1000000 pairs")
    started(slurm, job)
    started(slurm, submit_blocked(slurm, 1))
