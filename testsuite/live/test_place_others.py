# SPDX-License-Identifier: GPL-2.0-or-later
"""A better node for one job costs no start that stock would have given."""

import pytest
from place_support import (
    SLEEP,
    always_busy,
    equal_nodes,
    lands_on,
    nodes_of,
    running,
    start,
    start_cluster,
    try_job,
)

from localcluster import Node, host

FAST_N2 = "NodeName=n2 Speed=2\n"
TYPED = "--comment=type:cpu"


@pytest.mark.parametrize(
    ("conf", "option"),
    [(FAST_N2, TYPED), (FAST_N2, "-N1"), (always_busy(n1=100), "-N1")],
    ids=["type", "speed", "load"],
)
def test_part_of_a_heterogeneous_job_leaves_the_next_its_node(cluster, conf, option):
    slurm = start_cluster(cluster, [Node("n1"), Node("n2", features="rare")], conf)
    parts = f"#SBATCH {option}\n#SBATCH hetjob\n#SBATCH -Crare\n"
    job = slurm.sbatch(script=f"#!/bin/sh\n{parts}sleep 3000\n")
    assert running(slurm, 2) == {"n1": 1, "n2": 1}
    assert nodes_of(slurm, f"{job}+1") == "n2"


@pytest.mark.parametrize(
    ("conf", "options"),
    [
        (FAST_N2, [TYPED]),
        (FAST_N2, ["--array=0", "--comment=work:0=9"]),
        (always_busy(n1=100), []),
    ],
    ids=["type", "array", "load"],
)
def test_counted_feature_leaves_the_next_its_node(cluster, conf, options):
    nodes = [Node("n1", features="a"), Node("n2", features="a,b")]
    slurm = start_cluster(cluster, nodes, conf)
    assert lands_on(slurm, "-N2", "-C[a*1&b*1]", *options) == "n[1-2]"


def test_array_waits_for_no_fast_node_that_it_may_not_use(cluster):
    nodes = [Node("slow", features="a"), Node("other", features="b"), *equal_nodes(2)]
    slurm = start_cluster(
        cluster,
        nodes,
        "NodeName=n[1-2] Speed=20\n",
        partitions=[
            "main Nodes=ALL Default=YES",
            "long Nodes=slow",
            "owner Nodes=slow PriorityTier=2",
            "fast Nodes=n[1-2]",
            "short Nodes=n[1-2] MaxTime=1",
            "wide Nodes=n[1-2] MinNodes=2",
            "small Nodes=n[1-2] MaxMemPerNode=10",
            "theirs Nodes=n[1-2] AllowAccounts=others",
        ],
    )
    array = "--array=0", "--comment=work:0=600", "-t60", "--mem-per-cpu=99"
    assert lands_on(slurm, *array, "-plong,fast") in ("n1", "n2")
    wishes = [["-C[a|b]", "-xother"], ["-powner,fast"]]
    wishes += [[f"-plong,{barred}"] for barred in ("short", "wide", "small", "theirs")]
    for wish in wishes:
        job = try_job(slurm, *array, *wish)
        assert job["NodeList"] == "slow"
        assert "not planned" in job["SystemComment"]


@pytest.mark.parametrize(
    "choice",
    [["-pone,two"], ["-phigh", "-C[a|b]"], ["-phigh"]],
    ids=["partition", "feature", "reservation"],
)
def test_job_that_load_holds_preempts_nothing_on_its_other_nodes(cluster, choice):
    high = "PriorityTier=2 PreemptMode=OFF"
    slurm = start_cluster(
        cluster,
        [Node("n1", features="a"), Node("n2", features="b")],
        always_busy(n1=100) + "MaxLoadDelay=0:05\n",
        "PreemptType=preempt/partition_prio",
        "PreemptMode=CANCEL",
        partitions=[
            "low Nodes=ALL Default=YES",
            "one Nodes=n1 PriorityTier=3 PreemptMode=OFF",
            f"two Nodes=n2 {high}",
            f"high Nodes=ALL {high}",
        ],
    )
    guest = start(slurm, "-wn2")
    if choice == ["-phigh"]:
        when = "starttime=now", "duration=60", f"users={host.user()}"
        slurm.scontrol("create", "reservation=r", "nodes=n1", "flags=magnetic", *when)
        choice = [*choice, "-t5"]
    assert nodes_of(slurm, start(slurm, *choice)) == "n1"
    assert slurm.job(guest)["JobState"] == "RUNNING"


@pytest.mark.parametrize("options", [[], [TYPED]], ids=["speed", "type"])
def test_backfill_waits_for_no_faster_node_that_is_completing(
    cluster, tmp_path, options
):
    linger, epilog = tmp_path / "linger", tmp_path / "epilog"
    epilog.write_text(f"#!/bin/sh\nwhile [ -e {linger} ]; do /bin/sleep 0.1; done\n")
    epilog.chmod(0o755)
    slurm = start_cluster(cluster, equal_nodes(3), FAST_N2, f"Epilog={epilog}")
    start(slurm, "-wn3", "-t60")
    linger.touch()
    try:
        ended = slurm.sbatch("-wn2", "--wrap=true")
        slurm.wait_for(lambda: slurm.job(ended)["JobState"] == "COMPLETING")
        # Only backfill starts a job behind this one.
        slurm.sbatch("-N3", "-t60", SLEEP)
        assert nodes_of(slurm, start(slurm, "-t1", *options)) == "n1"
    finally:
        linger.unlink()


@pytest.mark.parametrize(
    ("partition", "slurm_conf", "options"),
    [
        ("ExclusiveUser=YES", [], []),
        ("", [], ["--exclusive=user"]),
        ("", ["MCSPlugin=mcs/user", "MCSParameters=enforced,select"], []),
    ],
    ids=["partition", "job", "mcs"],
)
def test_jobs_that_close_their_nodes_to_others_fill_one_first(
    cluster, partition, slurm_conf, options
):
    slurm = start_cluster(
        cluster,
        equal_nodes(4, cpus=8),
        "",
        *slurm_conf,
        partitions=[f"main Nodes=ALL Default=YES {partition}"],
    )
    for kind in "cpu", "mem", "parallel":
        start(slurm, *options, f"--comment=type:{kind}")
    slurm.sbatch(*options, "--array=0-3", "--comment=work:0=9,1=8,2=7,3=6", SLEEP)
    assert list(running(slurm, 7).values()) == [7]
    assert lands_on(slurm, *options, "-c2", TYPED) not in running(slurm, 7)


def test_owner_shares_no_cpu_with_itself_beside_a_free_node(cluster):
    shared = "main Nodes=ALL Default=YES ExclusiveUser=YES OverSubscribe=FORCE:2"
    slurm = start_cluster(cluster, equal_nodes(2), partitions=[shared])
    for _ in range(2):
        start(slurm, "--mem=10", TYPED)
    assert running(slurm, 2) == {"n1": 1, "n2": 1}


def test_owners_job_with_no_type_goes_by_weight_and_then_packs(cluster):
    nodes = [*equal_nodes(2, cpus=4), Node("gpu", cpus=4, weight=100)]
    own = "main Nodes=ALL Default=YES ExclusiveUser=YES"
    slurm = start_cluster(cluster, nodes, FAST_N2, partitions=[own])
    start(slurm, "-wgpu")
    assert lands_on(slurm) == "n2"
    start(slurm, "-wn1")
    assert lands_on(slurm) == "n1"


def test_array_with_brackets_takes_the_fastest_free_node(cluster):
    nodes = [Node("n1", features="a,b"), Node("n2", features="a,b", weight=2)]
    slurm = start_cluster(cluster, nodes, FAST_N2)
    assert lands_on(slurm, "--array=0", "-C[a|b]") == "n2"


@pytest.mark.parametrize("constraint", ["a", "[a|b]"])
def test_array_is_packed_on_equal_nodes_beside_a_faster_one(cluster, constraint):
    nodes = [*equal_nodes(3, cpus=4, features="a,b"), Node("fast")]
    slurm = start_cluster(cluster, nodes, "NodeName=fast Speed=2\n")
    slurm.sbatch("--array=0-2", f"-C{constraint}", SLEEP)
    assert list(running(slurm, 3).values()) == [3]
