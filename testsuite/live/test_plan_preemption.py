# SPDX-License-Identifier: GPL-2.0-or-later
"""A plan costs no job that stock would have spared."""

import pytest
from place_support import always_busy, start
from plan_support import (
    SLOW_AND_FAST,
    nodes_of,
    passes,
    release,
    started,
    submit_blocked,
    wait_for_note,
    waiting_array,
)
from stock_support import finish, two_tiers

from localcluster import nodes_with_speeds
from localcluster.spec import speed_lines

OFTEN = "SchedulerParameters=bf_interval=1,sched_interval=1"


def test_plan_preempts_only_when_stock_would(cluster):
    slurm = two_tiers(cluster, SLOW_AND_FAST, "CANCEL")
    # Its hint says that n2 is about to be free, so the plan wants that node.
    bystander = submit_blocked(slurm, [200], "-w", "n2")
    started(slurm, bystander)
    job = submit_blocked(slurm, [1200], "-p", "high")
    wait_for_note(slurm, job, "0>n2")
    # This takes a pass in which the array is refused beside a free node.
    assert nodes_of(started(slurm, slurm.submit_tasks(0.1, "-p", "high"))) == ["n1"]
    release(slurm)
    finish(slurm, job, [0])
    finish(slurm, bystander, [0])


def test_job_on_a_declined_node_is_not_preempted_for_it(cluster):
    slurm = two_tiers(cluster, SLOW_AND_FAST, "CANCEL", OFTEN)
    job = waiting_array(slurm, "-phigh")
    guest = submit_blocked(slurm, 1)
    assert nodes_of(started(slurm, guest)) == ["n1"]
    before = passes(slurm)
    slurm.wait_for(lambda: passes(slurm) > before + 3, what="more passes")
    assert slurm.job(guest)["JobState"] == "RUNNING"

    assert nodes_of(started(slurm, submit_blocked(slurm, 1, "-phigh", "-t5"))) == ["n1"]
    release(slurm)
    finish(slurm, job, [0, 1, 2])


@pytest.mark.parametrize(
    "leader", ["", "#SBATCH -paside\n#SBATCH hetjob\n"], ids=["plain", "heterogeneous"]
)
def test_victims_grace_time_costs_no_second_job(cluster, leader):
    """Slurm preempts again after KillWait and MessageTimeout."""
    slurm = two_tiers(
        cluster,
        nodes_with_speeds([1, 20, 20, 1]),
        "CANCEL",
        *(OFTEN, "KillWait=1", "MessageTimeout=4"),
        low="GraceTime=600",
    )
    slurm.scontrol("create", "PartitionName=lowest", "Nodes=n1", "PriorityTier=0")
    slurm.scontrol("update", "PartitionName=high", "Nodes=n[1-3]")
    slurm.scontrol("create", "PartitionName=aside", "Nodes=n4", "GraceTime=600")
    header = f"#!/bin/sh\n{leader}#SBATCH -plow -wn3\n"
    victim = slurm.sbatch(script=header + "trap '' TERM; sleep 3000\n")
    slurm.wait_for(lambda: slurm.job(victim)["JobState"] == "RUNNING")
    slurm.scontrol("update", "NodeName=n3", "State=DRAIN", "Reason=test")
    waiting_array(slurm, "-phigh")
    spared = start(slurm, "-plowest")
    slurm.scontrol("update", "NodeName=n3", "State=RESUME")
    slurm.wait_for(lambda: slurm.job(victim)["PreemptTime"] != "None")
    before = passes(slurm)
    slurm.wait_for(lambda: passes(slurm) > before + 9, what="more passes")
    assert set(slurm.states(spared, victim).values()) == {"RUNNING"}


@pytest.mark.parametrize("load", ["", always_busy(n1=100)], ids=["slow", "closed"])
def test_array_takes_the_node_that_it_preempted_for(cluster, load):
    speeds = f"LoadSources=calendar\n{speed_lines(SLOW_AND_FAST)}"
    slurm = two_tiers(cluster, SLOW_AND_FAST, "CANCEL", lbhoa_conf=speeds)
    victim = submit_blocked(slurm, 1, "-wn1")
    # Its hint says that n2 is about to be free, so the plan wants that node.
    peer = submit_blocked(slurm, [200], "-phigh", "-wn2")
    for job in victim, peer:
        started(slurm, job)
    slurm.reconfigure(lbhoa_conf=speeds + load)
    following = submit_blocked(slurm, 1, "-wn1")
    job = submit_blocked(slurm, [1200], "-phigh")
    slurm.wait_for(lambda: slurm.job(victim)["JobState"] == "PREEMPTED")
    slurm.wait_for(lambda: slurm.runs(job, following), 15, "a start on n1")
    assert (nodes_of(slurm.runs(job)), slurm.runs(following)) == (["n1"], [])


def test_array_preempts_nothing_in_one_partition_beside_room_in_another(cluster):
    slurm = two_tiers(cluster, SLOW_AND_FAST, "CANCEL")
    for name, node in ("slow", "n1"), ("fast", "n2"):
        tier = "PriorityTier=2", "PreemptMode=OFF"
        slurm.scontrol("create", f"PartitionName={name}", f"Nodes={node}", *tier)
    # Its hint says that n2 is about to be free.
    started(slurm, bystander := submit_blocked(slurm, [200], "-wn2"))
    job = submit_blocked(slurm, [1200], "-pslow,fast")
    assert nodes_of(started(slurm, job)) == ["n1"]
    assert set(slurm.states(bystander).values()) == {"RUNNING"}
