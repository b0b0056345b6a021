# SPDX-License-Identifier: GPL-2.0-or-later
"""Where the plan's view of room is not Slurm's, an array runs as under stock."""

from place_support import equal_nodes, lands_on, running, start, start_cluster
from plan_support import passes, release, started, submit_blocked, wait_for_note

from localcluster import Node


def test_default_memory_for_each_gpu_is_not_all_memory(cluster):
    nodes = equal_nodes(2, cpus=4, gres="gpu:4")
    slurm = start_cluster(cluster, nodes, "", "DefMemPerCPU=0", "DefMemPerGPU=100")
    start(slurm, "-wn2", "--gres=gpu:1", "-t2-0")
    array = submit_blocked(slurm, [600] * 20, "--gres=gpu:1")
    assert running(slurm, 8) == {"n1": 4, "n2": 4}
    first = next(run for run in started(slurm, array, 7) if run.node == "n2")
    release(slurm, f"{array}_{first.index}")
    wait_for_note(slurm, array, "12 tasks on 2 nodes")


def test_short_array_backfills_where_an_earlier_one_is_planned(cluster):
    slurm = start_cluster(cluster, [*equal_nodes(2, cpus=4), Node("spare", cpus=2)])
    # It is expected to end soon, though its time limit leaves room to backfill.
    started(slurm, submit_blocked(slurm, [20], "-wn2", "-t50"))
    start(slurm, "-wspare", "-t2-0")
    whole = submit_blocked(slurm, [100] * 99, "--exclusive", "-t600")
    wait_for_note(slurm, whole, "on 2 nodes")
    submit_blocked(slurm, [60] * 20, "-t5")
    assert running(slurm, 7) == {"n1": 1, "n2": 4, "spare": 2}


def test_many_nodes_that_only_seem_free_hold_an_array_for_two_tries(cluster):
    nodes = [Node("slow", cpus=4, threads=2), *equal_nodes(8, cpus=4, threads=2)]
    slurm = start_cluster(cluster, nodes, "NodeName=n[1-8] Speed=20\n")
    start(slurm, "-wn[1-8]", "-N8", "-t2-0")
    before = passes(slurm)
    # With a thread on each core, it needs both.
    array = submit_blocked(slurm, [600], "-c2", "--threads-per-core=1")
    assert [run.node for run in started(slurm, array)] == ["slow"]
    assert passes(slurm) - before < 12


def test_array_takes_the_slow_node_that_it_prefers(cluster):
    nodes = [Node("slow", features="liked"), Node("fast")]
    slurm = start_cluster(cluster, nodes, "NodeName=fast Speed=20\n")
    array = "--array=0", "--comment=work:0=600"
    assert lands_on(slurm, *array) == "fast"
    assert lands_on(slurm, *array, "--prefer=liked") == "slow"
