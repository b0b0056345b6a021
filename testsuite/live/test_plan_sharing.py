# SPDX-License-Identifier: GPL-2.0-or-later
"""A planned array among other jobs: who gets a node, and how long it waits."""

import pytest
from plan_support import (
    DECLINING,
    RARE_PASSES,
    SLOW_AND_FAST,
    THREE_LONG,
    nodes_of,
    note,
    release,
    started,
    submit_blocked,
    wait_for_note,
    waiting_array,
)
from stock_support import finish, most_at_once

from localcluster import nodes_with_speeds
from localcluster.spec import speed_lines


def backfilled(slurm):
    lines = slurm.run("sdiag").stdout.splitlines()
    return sum(int(x.split()[-1]) for x in lines if "Total backfilled jobs" in x)


@pytest.mark.parametrize("settings", [[], [RARE_PASSES]], ids=["default", "rare"])
def test_declined_node_goes_to_the_next_jobs(cluster, settings):
    slurm = cluster(nodes=SLOW_AND_FAST, slurm_conf=settings)
    array = waiting_array(slurm)
    for _ in range(2):
        job = slurm.submit_tasks(0.1)
        assert nodes_of(started(slurm, job)) == ["n1"]
    if settings:
        assert backfilled(slurm) == 0
    assert len(slurm.runs(array)) == 1
    release(slurm)
    finish(slurm, array, range(3))
    assert "ReqNodeList=n" not in slurm.scontrol("show", "job")


def test_declined_node_goes_past_two_waiting_arrays(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 100]), slurm_conf=[RARE_PASSES])
    first = submit_blocked(slurm, [500] * 3)
    second = submit_blocked(slurm, [500] * 2)
    plain = submit_blocked(slurm, 1)
    assert nodes_of(started(slurm, plain)) == ["n1"]
    assert (nodes_of(started(slurm, first)), slurm.runs(second)) == (["n2"], [])


def test_jobs_behind_do_not_take_the_wanted_node(cluster):
    slurm = cluster(nodes=SLOW_AND_FAST, slurm_conf=[RARE_PASSES])
    array = slurm.submit_tasks([20] * 4, hints=[20] * 4)
    behind = [slurm.submit_tasks(0.3) for _ in range(12)]
    runs = finish(slurm, array, range(4))
    assert nodes_of(runs) == ["n2"] * 4
    meanwhile = [run for run in slurm.runs(*behind) if run.start < runs[-1].start]
    assert set(nodes_of(meanwhile)) == {"n1"}


def test_arrays_and_jobs_start_in_priority_order(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 2]), slurm_conf=[RARE_PASSES])
    blocker = submit_blocked(slurm, 1, "-N2")
    started(slurm, blocker)
    work = [0.5] * 4
    queue = [
        slurm.submit_tasks(work, hints=work),
        slurm.submit_tasks(0.5),
        slurm.submit_tasks(work, hints=work),
        slurm.submit_tasks(0.5),
    ][::-1]
    for place, job in enumerate(queue):
        slurm.scontrol("update", f"job={job}", f"priority={1000 - place}")
    release(slurm)
    slurm.wait_for_jobs()
    assert len(slurm.runs(*queue)) == 10
    # An array may pass n1 over, but nobody has a better node than n2 to await.
    places = [queue.index(r.job) for r in slurm.runs(*queue) if r.node == "n2"]
    assert places == sorted(places)
    assert {1, 3} <= set(places)


def test_array_waits_for_another_whose_tasks_have_all_started(cluster):
    slurm = cluster(nodes=SLOW_AND_FAST, slurm_conf=[RARE_PASSES])
    first = submit_blocked(slurm, [400])
    assert nodes_of(started(slurm, first)) == ["n2"]
    # It has no time limit: only its hint tells that n2 will soon be free.
    second = submit_blocked(slurm, [1200])
    wait_for_note(slurm, second, "plan puts")
    release(slurm, first)
    assert nodes_of(started(slurm, second)) == ["n2"]


def test_wait_for_own_late_task_ends_at_max_plan_wait(cluster):
    nodes = nodes_with_speeds([1, 1000])
    conf = "MaxPlanWait=0:02\n" + speed_lines(nodes)
    slurm = cluster(nodes=nodes, lbhoa_conf=conf, slurm_conf=[RARE_PASSES])
    # Rescaling keeps n1 a thousand times worse, however late the task is.
    job = submit_blocked(slurm, [100] * 3)
    assert [run.node for run in started(slurm, job, 2)] == ["n2", "n1"]


def test_wait_ends_though_others_keep_taking_the_node(cluster):
    nodes = nodes_with_speeds([1, 1000])
    slurm = cluster(
        nodes=nodes,
        lbhoa_conf="MaxPlanWait=0:08\n" + speed_lines(nodes),
        slurm_conf=[RARE_PASSES, "PriorityType=priority/basic"],
    )
    rivals, notes = [], []

    def keep_rivals_coming():
        """Each takes a second, so n2 always looks worth waiting for."""
        while len(rivals) < len(slurm.runs()) + 3:
            rivals.append(slurm.submit_tasks([1000], "-w", "n2", hints=[1000]))

    def has_started():
        keep_rivals_coming()
        notes.append(note(slurm, job))
        return slurm.runs(job)

    keep_rivals_coming()
    job = submit_blocked(slurm, [1e6] * 2, "--nice=1000")
    assert nodes_of(slurm.wait_for(has_started, what="the array")) == ["n1"]
    assert any(DECLINING in text for text in notes)


@pytest.mark.parametrize("limit", ["--array=0-4%2", "--licenses=seat"])
def test_no_node_is_declined_under_a_limit(cluster, limit):
    nodes = nodes_with_speeds([1, 20, 1])
    slurm = cluster(nodes=nodes, slurm_conf=["Licenses=seat:2", RARE_PASSES])
    job = submit_blocked(slurm, [1, 1, *THREE_LONG], limit)
    assert "n2" in nodes_of(started(slurm, job, 2))
    slurm.wait_for(
        lambda: slurm.job(job)["Reason"] in ("Licenses", "JobArrayTaskLimit")
    )
    for index in (0, 1):
        release(slurm, f"{job}_{index}")
    # With no limit, the long tasks would all wait for n2.
    slurm.wait_for(
        lambda: sum(run.index > 1 for run in slurm.runs(job)) == 2,
        what="a long task on a slow node",
    )


@pytest.mark.parametrize("limit", ["--array=0-2%1", "--licenses=seat"])
def test_one_task_at_a_time_takes_the_fast_node(cluster, limit):
    slurm = cluster(nodes=SLOW_AND_FAST, slurm_conf=["Licenses=seat:1", RARE_PASSES])
    job = slurm.submit_tasks([10] * 3, limit, hints=[10] * 3)
    runs = finish(slurm, job, range(3))
    assert most_at_once(runs) == 1
    assert runs[0].node == "n2"
