# SPDX-License-Identifier: GPL-2.0-or-later
"""Backfill, preemption and reservations decide as they do on stock Slurm."""

import re

from stock_support import (
    FOREVER,
    FREQUENT_PASSES,
    SPEEDS,
    ended,
    finish,
    occupy,
    submit,
    two_tiers,
    wait_for_state,
)

from localcluster import host, nodes_with_speeds


def test_short_array_backfills_and_long_array_does_not(cluster):
    slurm = cluster(nodes=nodes_with_speeds(SPEEDS), slurm_conf=[FREQUENT_PASSES])
    running = occupy(slurm, "-w", "n2", "--time=10")
    wide = slurm.submit_tasks(1, "-N3", "--time=10")
    long = submit(slurm, "--time=60", work=[1, 2])
    short = submit(slurm, "--time=1")

    finish(slurm, short)
    assert slurm.runs(wide, long) == []
    backfilled = re.search(r"backfilled jobs.*: (\d+)", slurm.run("sdiag").stdout)
    assert int(backfilled[1]) >= len(slurm.runs(short))

    slurm.run("scancel", running)
    first = finish(slurm, long, [0, 1])[0]
    assert slurm.runs(wide)[0].end <= first.start


def preempting_cluster(cluster, mode):
    return two_tiers(cluster, nodes_with_speeds(SPEEDS), mode, FREQUENT_PASSES)


def test_array_preempts_when_no_node_is_free(cluster):
    slurm = preempting_cluster(cluster, "CANCEL")
    victim = occupy(slurm, "-N3")
    finish(slurm, submit(slurm, "-p", "high"))
    assert slurm.job(victim)["JobState"] == "PREEMPTED"


def test_array_does_not_preempt_for_a_faster_node(cluster):
    slurm = preempting_cluster(cluster, "CANCEL")
    bystander = occupy(slurm, "-w", "n2")
    finish(slurm, submit(slurm, "-p", "high", work=[2, 6]), [0, 1])
    assert slurm.job(bystander)["JobState"] == "RUNNING"


def test_preempted_tasks_are_requeued_and_end_once(cluster):
    slurm = preempting_cluster(cluster, "REQUEUE")
    work = [FOREVER] * 3 + [FOREVER / 2] * 6
    array = submit(slurm, work=work)
    slurm.wait_for(lambda: len(slurm.runs(array)) == 3, what="a task on each node")
    victims = [run.index for run in slurm.runs(array)]
    for node in slurm.spec.nodes:
        slurm.set_speed(node.name, node.speed * FOREVER)

    urgent = slurm.submit_tasks(1, "-p", "high", "-N3")
    wait_for_state(slurm, urgent, "COMPLETED")
    for index in victims:
        # Slurm would keep a requeued job waiting for two minutes.
        slurm.scontrol("update", f"job={array}_{index}", "StartTime=now+2")
    slurm.wait_for_jobs(array)
    assert ended(slurm, array) == list(range(len(work)))
    assert len(slurm.runs(array)) == len(work) + len(victims)


def reserve(slurm, *words):
    slurm.scontrol("create", "reservation=kept", f"Users={host.user()}", *words)


def test_reservation_keeps_arrays_in_and_out(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 4, 2, 8]))
    reserve(slurm, "Nodes=n2", "StartTime=now", "Duration=60")
    inside = submit(slurm, "--reservation=kept", "--time=5")
    outside = submit(slurm, "--time=5")
    assert {run.node for run in finish(slurm, inside)} == {"n2"}
    assert "n2" not in {run.node for run in finish(slurm, outside)}


def test_tasks_do_not_run_into_a_coming_reservation(cluster):
    slurm = cluster(nodes=nodes_with_speeds(SPEEDS))
    reserve(slurm, "Nodes=n2", "StartTime=now+10minutes", "Duration=60")
    assert {run.node for run in finish(slurm, submit(slurm, "-t30"))} == {"n1", "n3"}
    assert "n2" in {run.node for run in finish(slurm, submit(slurm, "-t1"))}
