# SPDX-License-Identifier: GPL-2.0-or-later
"""A job gets what it asks for, however fast the nodes are that lack it."""

import pytest
from stock_support import (
    FREQUENT_PASSES,
    SPEEDS,
    finish,
    most_at_once,
    occupy,
    output,
    submit,
)

from localcluster import Node, nodes_with_speeds

GPU_NODES = [
    Node("n1", cpus=4, speed=1, gres="gpu:2"),
    Node("n2", cpus=4, speed=2, gres="gpu:1"),
    Node("n3", cpus=4, speed=8),
]
SHOW_GPUS = "echo $CUDA_VISIBLE_DEVICES"
SHOW_NODES = "srun printenv SLURMD_NODENAME"


@pytest.mark.parametrize("option", ["--gres=gpu:1", "--gpus=1", "--gpus-per-task=1"])
def test_each_task_has_a_gpu_to_itself(cluster, option):
    slurm = cluster(nodes=GPU_NODES)
    job = submit(slurm, option, "-n1", header=SHOW_GPUS)
    by_gpu = {}
    for run in finish(slurm, job):
        (gpu,) = output(slurm, job, run.index)
        by_gpu.setdefault((run.node, gpu), []).append(run)
    assert set(by_gpu) == {("n1", "0"), ("n1", "1"), ("n2", "0")}
    assert {most_at_once(runs) for runs in by_gpu.values()} == {1}


def test_job_gets_two_gpus(cluster):
    slurm = cluster(nodes=GPU_NODES)
    job = slurm.submit_tasks(0.1, "--gres=gpu:2", header=SHOW_GPUS)
    slurm.wait_for_jobs(job)
    assert [run.node for run in slurm.runs(job)] == ["n1"]
    assert output(slurm, job) == ["0,1"]


@pytest.mark.parametrize("option", ["--mem=1500", "--mem-per-cpu=1500"])
def test_memory_limits_the_tasks_on_a_node(cluster, option):
    slurm = cluster(
        nodes=[
            Node("n1", cpus=4, memory_mb=4000, speed=1),
            Node("n2", cpus=4, memory_mb=2000, speed=2),
            Node("n3", cpus=4, memory_mb=1000, speed=8),
        ]
    )
    runs = finish(slurm, submit(slurm, option))
    assert [most_at_once(runs, node) for node in ("n1", "n2", "n3")] == [2, 1, 0]


@pytest.mark.parametrize("option", ["--mem=5000", "--gres=gpu:3", "-c5"])
def test_array_that_fits_nowhere_is_refused(cluster, option):
    slurm = cluster(nodes=GPU_NODES)
    result = slurm.run(
        *("sbatch", option, "-N1", "--array=0-1", "--comment=work:0=1,1=9"),
        "--wrap=true",
        check=False,
    )
    assert "node configuration is not available" in result.stderr
    assert "PENDING" not in slurm.states().values()


def test_exclusive_tasks_share_with_nobody(cluster):
    slurm = cluster(nodes=nodes_with_speeds(SPEEDS, cpus=4))
    occupy(slurm, "-w", "n2")
    job = submit(slurm, "--exclusive", header="echo $SLURM_CPUS_ON_NODE")
    runs = finish(slurm, job)
    assert [most_at_once(runs, node) for node in ("n1", "n2", "n3")] == [1, 0, 1]
    assert all(output(slurm, job, run.index) == ["4"] for run in runs)


@pytest.mark.parametrize(
    ("option", "allowed"),
    [
        ("--constraint=old", {"n1", "n3"}),
        ("--exclude=n2", {"n1", "n3"}),
        ("--nodelist=n3", {"n3"}),
        ("--partition=small", {"n1", "n3"}),
    ],
)
def test_tasks_stay_on_the_nodes_asked_for(cluster, option, allowed):
    slurm = cluster(
        nodes=[
            Node("n1", speed=2, features="old"),
            Node("n2", speed=16),
            Node("n3", speed=4, features="old"),
        ],
        partitions=["main Nodes=ALL Default=YES", "small Nodes=n1,n3"],
    )
    assert {run.node for run in finish(slurm, submit(slurm, option))} == allowed


def test_multi_node_job_runs_beside_an_array(cluster):
    slurm = cluster(nodes=nodes_with_speeds(SPEEDS))
    array = submit(slurm)
    wide = slurm.sbatch("-N3", "--wrap", SHOW_NODES)
    finish(slurm, array)
    slurm.wait_for_jobs(wide)
    assert sorted(output(slurm, wide)) == ["n1", "n2", "n3"]


def test_multi_node_tasks_get_their_nodes(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 4, 2, 4]))
    job = submit(slurm, "-N2", header=SHOW_NODES)
    runs = finish(slurm, job)
    nodes = {run: set(output(slurm, job, run.index)) for run in runs}
    assert {len(names) for names in nodes.values()} == {2}
    for node in slurm.spec.nodes:
        assert most_at_once([run for run in runs if node.name in nodes[run]]) == 1


@pytest.mark.parametrize("event", [None, "reconfigure", "restart_controller"])
def test_heterogeneous_job_runs(cluster, event):
    slurm = cluster(nodes=GPU_NODES, slurm_conf=[FREQUENT_PASSES])
    if event:
        getattr(slurm, event)()
    array = submit(slurm)
    job = slurm.sbatch(
        script="#!/bin/sh\n#SBATCH --gres=gpu:2\n#SBATCH hetjob\n#SBATCH -w n3\n"
        "srun --het-group=0,1 printenv SLURMD_NODENAME\n"
    )
    slurm.wait_for_jobs(job)
    assert sorted(output(slurm, job)) == ["n1", "n3"]
    finish(slurm, array)
