# SPDX-License-Identifier: GPL-2.0-or-later
"""A job's type chooses its node."""

import os

import pytest
from place_support import (
    SLEEP,
    always_busy,
    cancel,
    equal_nodes,
    lands_on,
    nodes_of,
    running,
    set_conf,
    start,
    start_cluster,
    try_job,
)

from localcluster import Node

# Stock takes "plain", and each other node is the best in one way.
NODES = [
    Node("plain", cpus=2, features="old", gres="gpu:1"),
    Node("fast", cpus=2, weight=2),
    Node("wide", cpus=16, memory_mb=2000, weight=2),
    Node("big", cpus=2, memory_mb=8000, weight=2),
    Node("linked", cpus=2, weight=2),
]
CONF = "NodeName=fast Speed=3\nNodeName=big Speed=2\nNodeName=linked Bandwidth=10G\n"
BEST = {"cpu": "fast", "parallel": "wide", "mem": "big", "net": "linked"}


@pytest.mark.parametrize("scheduler", ["sched/lbhoa", "sched/backfill"])
def test_each_type_goes_to_its_node(cluster, scheduler):
    slurm = start_cluster(cluster, NODES, CONF, scheduler=scheduler)
    for kind, node in BEST.items():
        job = try_job(slurm, f"--comment=type:{kind}")
        assert job["NodeList"] == node
        assert f"type {kind} from comment, chose {node} with" in job["SystemComment"]
    aliases = ["TYPE:CPU_SPEED", "Type:cpu_total", "a type:Free_Mem;b", "type:BAND"]
    jobs = [slurm.sbatch(f"--comment={alias}", SLEEP) for alias in aliases]
    assert [nodes_of(slurm, job) for job in jobs] == list(BEST.values())
    untyped = try_job(slurm)
    assert (untyped["NodeList"], untyped.get("SystemComment")) == ("plain", None)


def test_hard_requests_win_and_the_next_best_is_taken(cluster):
    slurm = start_cluster(cluster, NODES, CONF)
    cpu = "--comment=type:cpu"
    for option, node in {
        "--gpus=1": "plain",
        "--mem=3000": "big",
        "-wlinked": "linked",
        "-xfast": "big",
        "-Cold": "plain",
        "-c4": "wide",
        "-N2": "fast,big",
    }.items():
        assert set(lands_on(slurm, cpu, option).split(",")) == set(node.split(","))
    assert set(lands_on(slurm, cpu, "-N2", "-wplain").split(",")) == {"plain", "fast"}
    jobs = [slurm.sbatch(cpu, SLEEP) for _ in range(3)]
    assert [nodes_of(slurm, job) for job in jobs] == ["fast", "fast", "big"]


def test_site_settings_change_the_ranking(cluster):
    slurm = start_cluster(cluster, NODES, CONF + "Heuristic=mem\n")
    job = try_job(slurm, "--comment=type:cpu")
    assert job["NodeList"] == lands_on(slurm) == "big"
    assert "type mem forced by the site" in job["SystemComment"]

    set_conf(slurm, CONF + "WeightFirst=yes\n")
    assert lands_on(slurm, "--comment=type:cpu") == "plain"
    assert lands_on(slurm, "--comment=type:cpu", "-xplain") == "fast"

    set_conf(slurm, CONF + always_busy(fast=50))
    assert lands_on(slurm, "--comment=type:cpu") == "big"

    set_conf(slurm, CONF + "SkipAboveJobs=0\n")
    start(slurm, "-wfast")
    assert lands_on(slurm, "--comment=type:cpu") == "big"
    assert lands_on(slurm, "--comment=type:cpu", "-xplain,wide,big,linked") == "fast"


def test_bursts_spread(cluster):
    slurm = start_cluster(cluster, equal_nodes(3, cpus=40, memory_mb=4000))
    for kind in "mem", "net", "parallel":
        for _ in range(6):
            slurm.sbatch(f"--comment=type:{kind}", SLEEP)
        assert running(slurm, 6) == {"n1": 2, "n2": 2, "n3": 2}
        cancel(slurm)
    slurm.sbatch("-a1-6", SLEEP)
    assert running(slurm, 6) == {"n1": 6}
    cancel(slurm)

    # Allocations that launch nothing. Chance fails this once in 10 million runs.
    set_conf(slurm, "Heuristic=random\n")
    jobs = 45
    for _ in range(jobs):
        slurm.run("salloc", "--no-shell")
    assert len(running(slurm, jobs)) == 3
    order = slurm.run("squeue", "-h", "-Si", "-o%N").stdout.split()
    assert order[3:] != order[:-3]


def test_rules_give_types(cluster):
    rules = """
        DefaultType=none JobName=shell
        DefaultType=mem Partition=fat
        DefaultType=cpu JobName=hmm*
        DefaultType=net Comment=rule_download*
    """
    partitions = ["main Nodes=ALL Default=YES", "fat Nodes=ALL"]
    slurm = start_cluster(cluster, NODES, CONF + rules, partitions=partitions)
    for options, node, origin in (
        (["-pfat"], "big", "by partition rule"),
        (["-Jhmmsearch"], "fast", "by job name rule"),
        (["--comment=rule_download_wildcards_a"], "linked", "by comment rule"),
        (["-pfat", "--comment=type:parallel"], "wide", "from comment"),
    ):
        job = try_job(slurm, *options)
        assert job["NodeList"] == node
        assert origin in job["SystemComment"]
    assert lands_on(slurm, "-pfat", "-Jshell") == "plain"


def test_rule_gives_a_type_by_qos(cluster):
    slurm = start_cluster(
        cluster, NODES[:2], CONF + "DefaultType=cpu QOS=Quick\n", accounting=True
    )
    slurm.sacctmgr("add", "qos", "quick")
    slurm.wait_for(lambda: "quick" in slurm.scontrol("show", "assoc_mgr", "flags=qos"))
    job = try_job(slurm, "--qos=quick")
    assert job["NodeList"] == "fast"
    assert "by QOS rule" in job["SystemComment"]
    assert lands_on(slurm) == "plain"


def test_other_tools_comments_are_not_hints(cluster):
    nodes = [Node("plain", cpus=8), Node("fast", cpus=8, memory_mb=2000, weight=2)]
    slurm = start_cluster(cluster, nodes, "NodeName=fast Speed=3 Bandwidth=10G\n")
    comments = [
        b'{"type":"mem","work":3}',
        b"https://example.org/type:cpu?type:net",
        b"this type of job needs mem: lots, prototype:cpu",
        b"rule_type_mem_wildcards_type:cpu",
        b"%s%n" * 255,
        bytes(b for b in range(1, 256) if b != ord("\n")) * 4,
    ]
    jobs = [slurm.sbatch("--comment=" + os.fsdecode(c), SLEEP) for c in comments]
    for job, comment in zip(jobs, comments, strict=True):
        assert nodes_of(slurm, job) == "plain"
        assert "SystemComment" not in slurm.job(job)
        slurm.run("sh", "-c", f"squeue -h -j{job} -o%k >comment")
        assert (slurm.work_dir / "comment").read_bytes() == comment + b"\n"

    misspelt = try_job(slurm, "--comment=type:memory")
    assert (misspelt["NodeList"], misspelt["Comment"]) == ("plain", "type:memory")
    assert all(kind in misspelt["SystemComment"] for kind in BEST)


def test_advice_is_recorded_and_not_followed(cluster):
    conf = CONF + "Mode=advise\n" + always_busy(plain=100)
    slurm = start_cluster(cluster, NODES, conf)
    job = try_job(slurm, "--comment=type:mem")
    assert job["NodeList"] == "plain"
    assert "advice only, type mem from comment, chose big" in job["SystemComment"]
    job = try_job(slurm, "-wplain")
    assert "advice only, held by load" in job["SystemComment"]
